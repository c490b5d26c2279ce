package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// remoteFS is the objects that URLs name. Its paths are whole URLs, redacted.
type remoteFS struct {
	// ctx is that of the calls of an fs.FS, which take none.
	ctx context.Context
	// within is the prefixes that may be reached, if confined is set.
	confined bool
	within   []string

	mu       sync.Mutex
	secrets  map[string]string // whole URLs, by their redacted ones
	services map[string]Service
	known    *knownObjects // nil unless a listing is under way
}

// Remote is the objects that URLs name. Its FS works until ctx ends, and a handle until its own context does.
func Remote(ctx context.Context) *Store {
	return &Store{fsys: &remoteFS{ctx: ctx, secrets: map[string]string{}, services: map[string]Service{}}}
}

// ConfinedRemote is Remote, but reaches nothing that is not below one of the allowed URLs.
func ConfinedRemote(ctx context.Context, allowed []string) *Store {
	s := Remote(ctx)
	r := s.remote()
	r.confined = true
	for _, prefix := range allowed {
		if localpath.IsURL(prefix) && localpath.CheckPrefix(prefix) == nil {
			r.within = append(r.within, prefix)
		}
	}
	return s
}

// remote is nil for any other store, and for none.
func (s *Store) remote() *remoteFS {
	if s == nil {
		return nil
	}
	r, _ := s.fsys.(*remoteFS)
	return r
}

// IsRemote reports whether each read is a request, so that reads should be few, large and side by side. s may be nil.
func (s *Store) IsRemote() bool { return s.remote() != nil }

// Admit returns the path that a remote store knows a user's URL by, which holds no credential.
func (s *Store) Admit(url string) (path string, err error) {
	if err := localpath.CheckURL(url); err != nil {
		return "", err
	}
	r := s.remote()
	path = localpath.Redact(url)
	if path != url {
		r.mu.Lock()
		r.secrets[path] = url
		r.mu.Unlock()
	}
	if _, err := r.service(path); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return path, nil
}

// HasSecrets reports whether some of the store's URLs have parts that must stay in this process. s may be nil.
func (s *Store) HasSecrets() bool {
	r := s.remote()
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.secrets) > 0
}

func (r *remoteFS) reveal(path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if url, ok := r.secrets[path]; ok {
		return url
	}
	return path
}

func (r *remoteFS) allows(url string) bool { return !r.confined || localpath.IsBelow(url, r.within) }

// service is the only way to a request, so it is where confinement is kept.
func (r *remoteFS) service(url string) (Service, error) {
	if !localpath.IsURL(url) {
		return nil, fmt.Errorf("%w: a table that is at a URL can have no local file", fs.ErrNotExist)
	}
	if err := localpath.CheckURL(url); err != nil {
		return nil, err
	}
	if !r.allows(url) {
		return nil, ErrOutside
	}
	scheme := localpath.Scheme(url)
	if services[scheme] == nil {
		return nil, localpath.ErrNotLinked
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.services[scheme] == nil {
		r.services[scheme] = services[scheme](Access{Reveal: r.reveal, Allows: r.allows})
	}
	return r.services[scheme], nil
}

// urlError is an fs.PathError that names no operation.
func urlError(url string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", localpath.Redact(url), err)
}

// statObject asks the service, whatever a listing has said.
func (r *remoteFS) statObject(ctx context.Context, url string) (*entryInfo, error) {
	service, err := r.service(url)
	if err != nil {
		return nil, err
	}
	found := &entryInfo{}
	err = Retry(ctx, func() (err error) {
		found.Entry, err = service.Stat(ctx, url)
		return err
	})
	if err != nil {
		return nil, err
	}
	found.Path = url
	return found, nil
}

// latest describes an object, as the listing that is under way has it, if any does.
func (r *remoteFS) latest(ctx context.Context, url string) (*entryInfo, error) {
	if found, _, _ := r.listing().stat(url); found != nil && found.Tag != "" {
		return found, nil
	}
	found, err := r.statObject(ctx, url)
	return found, urlError(url, err)
}

// Open opens a file, and no folder.
func (r *remoteFS) Open(url string) (fs.File, error) {
	found, err := r.latest(r.ctx, url)
	if err != nil {
		return nil, err
	}
	return &remoteFile{fsys: r, ctx: r.ctx, url: url, info: found}, nil
}

// requestBytes is the most that one request asks for. One connection is slower than several.
const requestBytes = 8 << 20

// fetch fills p from one version of an object.
func (r *remoteFS) fetch(ctx context.Context, url, tag string, p []byte, offset int64) error {
	if len(p) <= requestBytes {
		return r.request(ctx, url, tag, p, offset)
	}
	parts, ctx := errgroup.WithContext(ctx)
	parts.SetLimit(MostInFlight)
	for start := 0; start < len(p); start += requestBytes {
		parts.Go(func() error {
			return r.request(ctx, url, tag, p[start:min(start+requestBytes, len(p))], offset+int64(start))
		})
	}
	return parts.Wait()
}

// request goes on from where a connection was cut.
func (r *remoteFS) request(ctx context.Context, url, tag string, p []byte, offset int64) error {
	const leastProgress = 16 << 10
	service, err := r.service(url)
	if err != nil {
		return err
	}
	return Retry(ctx, func() error {
		body, err := service.Get(ctx, url, tag, Range{offset, int64(len(p))})
		if err != nil {
			return err
		}
		defer func() { _ = body.Close() }()
		n, err := io.ReadFull(body, p)
		p, offset = p[n:], offset+int64(n)
		switch {
		case err == nil:
			return nil
		case n >= leastProgress:
			return errProgress
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			err = errors.New("the connection was cut")
		}
		return &TransientError{Err: err}
	})
}

// isBucket reports whether a URL has no path.
func isBucket(url string) bool {
	_, rest := localpath.SplitURL(url)
	return strings.Trim(rest, "/") == ""
}
