package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"time"
)

// Service speaks one scheme of URLs. Each call is one attempt: the store repeats those that fail with a
// TransientError. No error of a service holds a URL or a credential.
type Service interface {
	// Stat describes an object. If there is none, the error is an fs.ErrNotExist.
	Stat(ctx context.Context, url string) (Entry, error)
	// Get returns a range of the version that has a tag, or else ErrReplaced.
	Get(ctx context.Context, url, tag string, r Range) (io.ReadCloser, error)
}

// Lister is a Service whose objects can be listed.
type Lister interface {
	// List returns the page that a token stands for, or with none the first. A flat listing has the objects
	// at any depth below the folder, and another has the folder's own entries.
	List(ctx context.Context, folder string, flat bool, token string) (Page, error)
}

// Page is some of a listing.
type Page struct {
	// Entries have paths that start in the listed folder. That of a folder ends in a slash.
	Entries []Entry
	// Next is the token of the next page, or "".
	Next string
}

// Access is what a service may know of the store that uses it.
type Access struct {
	// Reveal returns the URL that a redacted one stands for.
	Reveal func(url string) string
	// Allows reports whether the store may reach a URL.
	Allows func(url string) bool
}

// services has the schemes whose package the program imports.
var services = map[string]func(Access) Service{}

// Install makes a scheme's URLs usable. It is for a package's init. Each store gets a service of its own.
func Install(scheme string, newService func(Access) Service) { services[scheme] = newService }

// ErrReplaced is a service's error for a version that is gone.
var ErrReplaced = errors.New("the file changed while the query ran")

// Entry describes an object, or a folder.
type Entry struct {
	Path string
	// Tag tells the object's versions apart, as an ETag does.
	Tag      string
	Length   int64
	Modified time.Time
	IsFolder bool
}

// entryInfo is an Entry as a file system shows it.
type entryInfo struct{ Entry }

func (e *entryInfo) Name() string               { return path.Base(e.Path) }
func (e *entryInfo) Size() int64                { return e.Length }
func (e *entryInfo) ModTime() time.Time         { return e.Modified }
func (e *entryInfo) IsDir() bool                { return e.IsFolder }
func (e *entryInfo) Sys() any                   { return nil }
func (e *entryInfo) Type() fs.FileMode          { return e.Mode().Type() }
func (e *entryInfo) Info() (fs.FileInfo, error) { return e, nil }

func (e *entryInfo) Mode() fs.FileMode {
	if e.IsFolder {
		return fs.ModeDir | 0o555
	}
	return 0o444
}
