// Package web reads files from HTTPS and HTTP servers. It also has what the package s3 needs of HTTP.
//
// A file is read by ranges if its server takes those, and names its versions: by a strong ETag, or else by a time
// that is past. Any other file is downloaded once, to a temporary file (download.go).
//
// What must hold:
//
//   - Every response is checked to be of the version and the range that were asked for, whatever the request said.
//   - A redirect is followed only where the store allows, and never from HTTPS to HTTP.
//   - No error holds a URL, or any text that a server chose.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Transport carries all the requests. Tests give it their own certificates.
var Transport = NewTransport(nil)

type service struct {
	access store.Access

	mu        sync.Mutex
	downloads map[string]*download // by URL
}

// New returns the service of one store.
func New(access store.Access) store.Service {
	return &service{access: access, downloads: map[string]*download{}}
}

// refusal is the error for a redirect that is not followed.
type refusal struct{ error }

func (s *service) checkRedirect(next *http.Request, before []*http.Request) error {
	const mostRedirects = 10
	next.Header.Del("Referer") // which would have the query
	switch {
	case len(before) > mostRedirects:
		return refusal{errors.New("the server redirects too often")}
	case next.URL.Scheme != "https" && next.URL.Scheme != before[len(before)-1].URL.Scheme:
		return refusal{errors.New("the server redirects to a URL that is not HTTPS")}
	case !s.access.Allows(next.URL.String()):
		return refusal{fmt.Errorf("the server redirects to another URL: %w", store.ErrOutside)}
	}
	return nil
}

func (s *service) get(ctx context.Context, url string, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.access.Reveal(url), nil)
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	request.Header = header
	header.Set("User-Agent", "gqc")
	header.Set("Accept-Encoding", "identity")
	response, err := (&http.Client{Transport: Transport, CheckRedirect: s.checkRedirect}).Do(request)
	if refused, ok := errors.AsType[refusal](err); ok {
		return nil, refused.error
	}
	if err != nil {
		return nil, TransportError(err)
	}
	return response, nil
}

// Stat asks for the first byte, since a URL that is signed for GET takes no HEAD.
func (s *service) Stat(ctx context.Context, url string) (store.Entry, error) {
	if kept := s.downloaded(url); kept != nil {
		return kept.entry, nil
	}
	entry, isRecent, err := s.probe(ctx, url)
	if isRecent { // a second write in the same second would get the same time
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
		entry, _, err = s.probe(ctx, url)
	}
	if err != nil || entry.Tag != "" {
		return entry, err
	}
	response, err := s.get(ctx, url, http.Header{})
	if err != nil {
		return entry, err
	}
	defer func() { _ = response.Body.Close() }()
	return s.download(url, response)
}

// probe returns an entry with no tag if the file has to be downloaded, and has not been yet.
func (s *service) probe(ctx context.Context, url string) (entry store.Entry, isRecent bool, err error) {
	response, err := s.get(ctx, url, http.Header{"Range": {RangeHeader(store.Range{Size: 1})}})
	if err != nil {
		return entry, false, err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable: // the file is empty
		return entry, false, nil
	case http.StatusPartialContent:
	default:
		entry, err = s.download(url, response)
		return entry, false, err
	}
	_, _ = io.CopyN(io.Discard, response.Body, 2) // so that the connection is used again
	_, total, ok := ParseRange(response.Header.Get("Content-Range"))
	entry.Modified, _ = http.ParseTime(response.Header.Get("Last-Modified"))
	now, _ := http.ParseTime(response.Header.Get("Date"))
	switch {
	case !ok || isEncoded(response):
	case strongETag(response) != "" || !entry.Modified.IsZero() && now.After(entry.Modified):
		entry.Length, entry.Tag = total, tagOf(response, total)
	default:
		isRecent = !now.IsZero() && now.Equal(entry.Modified)
	}
	return entry, isRecent, nil
}

func strongETag(response *http.Response) string {
	if tag := response.Header.Get("ETag"); strings.HasPrefix(tag, `"`) {
		return tag
	}
	return ""
}

func isEncoded(response *http.Response) bool {
	encoding := response.Header.Get("Content-Encoding")
	return encoding != "" && encoding != "identity"
}

// tagOf is the file's length, a space, and its ETag or else its time.
func tagOf(response *http.Response, length int64) string {
	validator := strongETag(response)
	if validator == "" {
		validator = response.Header.Get("Last-Modified")
	}
	return strconv.FormatInt(length, 10) + " " + validator
}

func (s *service) Get(ctx context.Context, url, tag string, r store.Range) (io.ReadCloser, error) {
	if kept := s.downloaded(url); kept != nil && kept.entry.Tag == tag {
		return kept.section(r), nil
	}
	header := http.Header{"Range": {RangeHeader(r)}}
	if _, validator, _ := strings.Cut(tag, " "); strings.HasPrefix(validator, `"`) {
		header.Set("If-Match", validator)
	}
	response, err := s.get(ctx, url, header)
	if err != nil {
		return nil, err
	}
	if err := turnTo(response, tag, r.Offset); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response.Body, nil
}

// turnTo makes sure that a response's next byte is the one at an offset of a version.
func turnTo(response *http.Response, tag string, offset int64) error {
	start, total := int64(0), response.ContentLength
	switch response.StatusCode {
	case http.StatusOK: // as a cache may answer that has yet to get the file
	case http.StatusPartialContent:
		var ok bool
		start, total, ok = ParseRange(response.Header.Get("Content-Range"))
		if !ok || start > offset {
			return ErrWrongRange
		}
	case http.StatusRequestedRangeNotSatisfiable:
		return store.ErrReplaced
	default:
		err := StatusError(response, "")
		if errors.Is(err, fs.ErrNotExist) {
			return store.ErrReplaced
		}
		return err
	}
	if tagOf(response, total) != tag || isEncoded(response) {
		return store.ErrReplaced
	}
	if _, err := io.CopyN(io.Discard, response.Body, offset-start); err != nil {
		return TransportError(err)
	}
	return nil
}
