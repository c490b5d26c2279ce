package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Writer is a Service whose objects can be written. An object appears whole or not at all.
type Writer interface {
	Lister
	// Put fails with an fs.ErrExist if the condition does not hold.
	Put(ctx context.Context, url string, content *io.SectionReader, when Condition) error
	Copy(ctx context.Context, url, from string) error
	// Delete does not mind an object that is gone.
	Delete(ctx context.Context, url string) error

	// Begin starts an object that comes in parts, which are numbered from 1.
	Begin(ctx context.Context, url string) (UploadID, error)
	PutPart(ctx context.Context, upload UploadID, number int, content *io.SectionReader) (tag string, err error)
	CopyPart(ctx context.Context, upload UploadID, number int, from string, r Range) (tag string, err error)
	// Complete succeeds again if it has before.
	Complete(ctx context.Context, upload UploadID, tags []string) error
	Abort(ctx context.Context, upload UploadID) error
	// AbortTwins ends the uploads of the same URL that were begun since an upload's first attempt, and got no part.
	AbortTwins(ctx context.Context, upload UploadID) error
	// AbortBelow ends the uploads into a folder, as far as the server lists them.
	AbortBelow(ctx context.Context, folder string) error
}

// Condition is what must be at a URL for it to be written. The zero Condition always holds.
type Condition struct {
	Absent bool
	Tag    string
}

// Bucket writes objects, and repeats the requests that fail for a while. Its errors name their URLs.
type Bucket struct {
	fsys   *remoteFS
	writer Writer
	limit  *memory.Ledger
}

// OpenBucket returns the writer of a URL's scheme. Its listings count against limit.
func OpenBucket(ctx context.Context, url string, limit *memory.Ledger) (*Bucket, error) {
	if err := localpath.CheckURL(url); err != nil {
		return nil, err
	}
	if localpath.IsWeb(url) {
		return nil, urlError(url, errors.New("of URLs, only s3:// can be written"))
	}
	_, key := localpath.SplitURL(strings.TrimSuffix(url, "/"))
	isOdd := func(name string) bool { return name == "" || name == "." || name == ".." }
	if key != "" && slices.ContainsFunc(strings.Split(key, "/"), isOdd) {
		return nil, urlError(url, errors.New("gqc writes no key with two slashes in a row, or with dots for a name"))
	}
	b := &Bucket{fsys: Remote(ctx).remote(), limit: limit}
	service, err := b.fsys.service(url)
	if err != nil {
		return nil, urlError(url, err)
	}
	b.writer = service.(Writer)
	return b, nil
}

// Look gives a function the objects as they are from now on. It fails if a request got no answer, even if that was ignored.
func (b *Bucket) Look(ctx context.Context, look func(fs.FS) error) error {
	s := Remote(ctx)
	end := s.StartListing(b.limit)
	err := look(s.FS())
	return cmp.Or(end(), err)
}

// Get returns a small object, and its tag. Like Put, it waits behind no other request, since a lock may depend on it.
func (b *Bucket) Get(ctx context.Context, url string) (content []byte, tag string, err error) {
	const longest = 1 << 30
	service := b.writer.(Service)
	err = retryAtOnce(ctx, func() error {
		entry, err := service.Stat(ctx, url)
		content, tag = nil, entry.Tag
		if err != nil || entry.Length == 0 {
			return err
		}
		body, err := service.Get(ctx, url, tag, Range{Size: min(entry.Length, longest)})
		if errors.Is(err, ErrReplaced) {
			return &TransientError{Err: err}
		}
		if err != nil {
			return err
		}
		defer func() { _ = body.Close() }()
		content, err = io.ReadAll(body)
		if err != nil {
			return &TransientError{Err: err}
		}
		return nil
	})
	return content, tag, urlError(url, err)
}

// Put writes a small object.
func (b *Bucket) Put(ctx context.Context, url, content string) error {
	return b.put(ctx, url, content, Condition{})
}

// Swap is Put for an object that has a tag, or with "" is absent. Else it fails with an fs.ErrExist,
// as it also may if an attempt whose answer was lost has done the work.
func (b *Bucket) Swap(ctx context.Context, url, content, tag string) error {
	return b.put(ctx, url, content, Condition{Absent: tag == "", Tag: tag})
}

func (b *Bucket) put(ctx context.Context, url, content string, when Condition) error {
	section := io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
	return urlError(url, retryAtOnce(ctx, func() error { return b.writer.Put(ctx, url, section, when) }))
}

// Delete removes an object, if it is there. Unless the tag is "", it leaves one that has another.
func (b *Bucket) Delete(ctx context.Context, url, tag string) error {
	return urlError(url, Retry(ctx, func() error {
		if tag != "" {
			entry, err := b.writer.(Service).Stat(ctx, url)
			if errors.Is(err, fs.ErrNotExist) || err == nil && entry.Tag != tag {
				return nil
			}
			if err != nil {
				return err
			}
		}
		return b.writer.Delete(ctx, url)
	}))
}

// Clear removes everything below a folder, whole or not.
func (b *Bucket) Clear(ctx context.Context, folder string) error {
	token := ""
	for {
		var page Page
		err := Retry(ctx, func() (err error) {
			page, err = b.writer.List(ctx, folder, true, token)
			return err
		})
		deletions, ctx := errgroup.WithContext(ctx)
		for _, entry := range page.Entries {
			deletions.Go(func() error { return b.Delete(ctx, folder+"/"+entry.Path, "") })
		}
		if err := cmp.Or(urlError(folder, err), deletions.Wait()); err != nil {
			return err
		}
		if page.Next == "" {
			break
		}
		token = page.Next
	}
	return urlError(folder, Retry(ctx, func() error { return b.writer.AbortBelow(ctx, folder) }))
}

// CheckFile refuses to write one file where that would do harm, or is bound to fail.
func (b *Bucket) CheckFile(ctx context.Context, url string, checkFolder func(fsys fs.FS, folder string) error) error {
	if isBucket(url) || strings.HasSuffix(url, "/") {
		return fmt.Errorf("cannot write %s: that is the name of a folder", url)
	}
	return b.Look(ctx, func(fsys fs.FS) error {
		if info, err := fs.Stat(fsys, url); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", url)
		}
		return checkFolder(fsys, localpath.Dir(url))
	})
}
