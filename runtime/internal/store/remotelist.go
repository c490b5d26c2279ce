package store

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// An object store has keys and no folders. A folder is there if some key starts with its path and a slash.

var errNoListing = errors.New("a web server's files cannot be listed: name each by its own URL")

// Stat describes an object, or else a folder.
func (r *remoteFS) Stat(url string) (fs.FileInfo, error) {
	known := r.listing()
	found, isKnown, err := known.stat(url)
	if !isKnown {
		found, err = r.lookUp(url)
		known.noteStat(url, found, err)
	}
	if err != nil {
		return nil, urlError(url, err)
	}
	return found, nil
}

func (r *remoteFS) lookUp(url string) (*entryInfo, error) {
	service, err := r.service(url)
	if err != nil {
		return nil, err
	}
	if _, canList := service.(Lister); !canList {
		return r.statObject(r.ctx, url)
	}
	findFolder := sync.OnceValue(func() error { return r.findFolder(url) })
	object, objectErr := (*entryInfo)(nil), fs.ErrNotExist
	if !strings.HasSuffix(url, "/") && !isBucket(url) {
		var early sync.WaitGroup
		defer early.Wait()
		if path.Ext(strings.TrimPrefix(path.Base(url), ".")) == "" { // it is likely to be a folder
			early.Go(func() { _ = findFolder() })
		}
		object, objectErr = r.statObject(r.ctx, url)
	}
	switch {
	case objectErr == nil && object.Length > 0: // some tools make an empty object for each folder
		return object, nil
	case objectErr != nil && !IsAnswer(objectErr):
		return nil, objectErr
	}
	switch err := findFolder(); {
	case err == nil:
		return &entryInfo{Entry{Path: url, IsFolder: true}}, nil
	case objectErr == nil && IsAnswer(err):
		return object, nil
	case errors.Is(err, fs.ErrNotExist) && errors.Is(objectErr, fs.ErrPermission):
		return nil, objectErr
	default:
		return nil, err
	}
}

// IsAnswer reports whether an error is what the service had to say, and not a failure to hear that.
func IsAnswer(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

// findFolder asks for one page, which is remembered if it is all of the folder.
func (r *remoteFS) findFolder(url string) error {
	_, err := r.list(url, firstPage)
	return err
}

// ReadDir lists a folder, a page at a time.
func (r *remoteFS) ReadDir(url string) ([]fs.DirEntry, error) {
	known := r.listing()
	listed, err := known.folder(url)
	if listed == nil && err == nil {
		listed, err = r.list(url, ownEntries)
		known.noteFailure(urlError(url, err))
	}
	if err == nil && listed.hasNameless {
		err = errors.New("a key below it has two slashes in a row, which no folder can stand for: name such files one by one")
	}
	if err != nil {
		return nil, urlError(url, err)
	}
	entries := make([]fs.DirEntry, len(listed.entries))
	for i, entry := range listed.entries {
		entries[i] = entry
	}
	return entries, nil
}

// ListBelow has a listing that is under way learn of everything below a folder, with a request for each page
// and not for each folder.
func (s *Store) ListBelow(folder string) {
	r := s.remote()
	known := r.listing()
	listed, err := known.folder(folder)
	if known == nil || err != nil || listed != nil && !slices.ContainsFunc(listed.entries, isVisibleFolder) {
		return
	}
	_, err = r.list(folder, everythingBelow)
	known.noteFailure(urlError(folder, err))
}

func isVisibleFolder(e *entryInfo) bool { return e.IsFolder && !localpath.IsHidden(e.Path) }

// reach is how much of a folder a listing asks for.
type reach int

const (
	// firstPage is enough to tell that the folder is there.
	firstPage reach = iota
	ownEntries
	everythingBelow
)

// list returns nil if the folder has more than was asked for.
func (r *remoteFS) list(url string, asked reach) (*remoteFolder, error) {
	service, err := r.service(url)
	if err != nil {
		return nil, err
	}
	lister, canList := service.(Lister)
	if !canList {
		return nil, errNoListing
	}
	url = strings.TrimSuffix(url, "/")
	known := r.listing()
	tree := folderTree{url: {}}
	flat := asked == everythingBelow
	var page Page
	isEmpty := true
	for more := true; more; more = page.Next != "" {
		if asked == firstPage && !isEmpty {
			return nil, nil
		}
		token := page.Next
		err := Retry(r.ctx, func() (err error) {
			page, err = lister.List(r.ctx, url, flat, token)
			return err
		})
		if err == nil && page.Next != "" && page.Next == token {
			err = errors.New("the server's listing does not move on")
		}
		if err := cmp.Or(err, known.charge(page.Entries)); err != nil {
			return nil, err
		}
		isEmpty = isEmpty && len(page.Entries) == 0
		for _, entry := range page.Entries {
			tree.add(url, entry, flat)
		}
	}
	if isEmpty && !isBucket(url) {
		return nil, fs.ErrNotExist
	}
	tree.sort()
	known.noteFolders(tree)
	return tree[url], nil
}

// remoteFolder is a whole listing of one folder.
type remoteFolder struct {
	// entries have only their names as paths, and are sorted. A file comes before a folder of the same name.
	entries     []*entryInfo
	hasNameless bool
}

func (f *remoteFolder) find(name string, onlyFolder bool) *entryInfo {
	i, _ := slices.BinarySearchFunc(f.entries, name, func(e *entryInfo, name string) int { return strings.Compare(e.Path, name) })
	for ; i < len(f.entries) && f.entries[i].Path == name; i++ {
		if f.entries[i].IsFolder || !onlyFolder {
			return f.entries[i]
		}
	}
	return nil
}

// folderTree has folders by their URLs.
type folderTree map[string]*remoteFolder

// add puts an entry of a folder's listing in its place. Only a flat listing shows what is in the folders on the way.
func (t folderTree) add(url string, entry Entry, flat bool) {
	for rest := entry.Path; rest != ""; {
		folder := t[url]
		name, below, isFolder := strings.Cut(rest, "/")
		if name == "" {
			folder.hasNameless = true
			return
		}
		if !isFolder {
			entry.Path = name
			folder.entries = append(folder.entries, &entryInfo{entry})
			return
		}
		url, rest = url+"/"+name, below
		if t[url] == nil {
			folder.entries = append(folder.entries, &entryInfo{Entry{Path: name, IsFolder: true}})
		}
		if !flat {
			return
		}
		if t[url] == nil {
			t[url] = &remoteFolder{}
		}
	}
}

// sort also drops the empty objects that stand for folders.
func (t folderTree) sort() {
	for _, folder := range t {
		slices.SortFunc(folder.entries, func(a, b *entryInfo) int {
			return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Type(), b.Type()))
		})
		kept := folder.entries[:0]
		for _, entry := range folder.entries {
			last := len(kept) - 1
			if last >= 0 && kept[last].Path == entry.Path && kept[last].Length == 0 {
				kept = kept[:last]
			}
			kept = append(kept, entry)
		}
		folder.entries = kept
	}
}
