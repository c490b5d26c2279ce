package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// knownObjects is what a listing has learnt, so that nothing is asked twice. Its methods take nil for no listing.
type knownObjects struct {
	account *memory.Account

	mu      sync.Mutex
	folders folderTree
	stats   map[string]statResult
	// failure is the first request that got no answer. Some who look for a file take any error for its absence.
	failure error
}

type statResult struct {
	found *entryInfo
	err   error
}

// StartListing has a remote store remember what it is told, and count that, until end is called.
// end fails if some request got no answer, so that no table is made of a part of the truth.
func (s *Store) StartListing(limit *memory.Ledger) (end func() error) {
	r := s.remote()
	known := &knownObjects{account: limit.Open(), folders: folderTree{}, stats: map[string]statResult{}}
	r.setListing(known)
	return func() error {
		r.setListing(nil)
		known.account.Close()
		return known.failure
	}
}

func (r *remoteFS) setListing(known *knownObjects) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.known = known
}

func (r *remoteFS) listing() *knownObjects {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.known
}

// ForgetFolders makes a remote store list again.
func (s *Store) ForgetFolders() { s.remote().listing().forget(false) }

// Forget is for a reader that has met a write.
func (r *remoteFS) Forget() { r.listing().forget(true) }

func (k *knownObjects) forget(statsToo bool) {
	if k == nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	clear(k.folders)
	if statsToo {
		clear(k.stats)
	}
	k.account.Give(k.account.Used())
}

func (k *knownObjects) charge(entries []Entry) error {
	if k == nil {
		return nil
	}
	const perEntry = 160
	var bytes int
	for i := range entries {
		bytes += perEntry + len(entries[i].Path) + len(entries[i].Tag)
	}
	if err := k.account.Take(int64(bytes)); err != nil {
		return fmt.Errorf("cannot hold the listing: %w", err)
	}
	return nil
}

// stat answers from what was said of the URL, or from the listing of a folder above it.
func (k *knownObjects) stat(url string) (found *entryInfo, isKnown bool, err error) {
	if k == nil || !localpath.IsURL(url) {
		return nil, false, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if result, ok := k.stats[url]; ok {
		return result.found, true, result.err
	}
	name, onlyFolder := strings.CutSuffix(url, "/")
	for isOwn := true; !isBucket(name); isOwn = false {
		slash := strings.LastIndexByte(name, '/')
		if parent := k.folders[name[:slash]]; parent != nil && !parent.hasNameless {
			found = parent.find(name[slash+1:], onlyFolder || !isOwn)
			if found == nil {
				return nil, true, fs.ErrNotExist
			}
			if isOwn {
				return found, true, nil
			}
			break
		}
		name = name[:slash]
	}
	return nil, false, nil
}

// folder returns neither a listing nor an error if it does not know.
func (k *knownObjects) folder(url string) (*remoteFolder, error) {
	if k == nil {
		return nil, nil
	}
	if _, isKnown, err := k.stat(url); isKnown && errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.folders[strings.TrimSuffix(url, "/")], nil
}

func (k *knownObjects) noteStat(url string, found *entryInfo, err error) {
	if k == nil {
		return
	}
	k.noteFailure(urlError(url, err))
	k.mu.Lock()
	defer k.mu.Unlock()
	k.stats[url] = statResult{found, err}
}

func (k *knownObjects) noteFolders(tree folderTree) {
	if k == nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	maps.Copy(k.folders, tree)
}

func (k *knownObjects) noteFailure(err error) {
	if k == nil || err == nil || IsAnswer(err) || errors.Is(err, errNoListing) {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.failure = cmp.Or(k.failure, err)
}
