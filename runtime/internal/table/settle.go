package table

import (
	"hash/maphash"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gqc-dev/gqc/runtime/internal/commit"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// A listing takes several steps, and a whole write can go by between two of them, markers and all. The listing then has
// only some of that write's files. So it stands only once the next one agrees with it.

// settledListings remembers those that stood, so that a table which has not changed is listed once for each query.
type settledListings struct {
	seed   maphash.Seed
	hashes *lru.Cache[uint64, struct{}]
}

func newSettledListings() settledListings {
	hashes, _ := lru.New[uint64, struct{}](4096) // fails only for a size below 1
	return settledListings{maphash.MakeSeed(), hashes}
}

func (s settledListings) hash(l *listing) uint64 {
	var h maphash.Hash
	h.SetSeed(s.seed)
	for _, f := range l.files {
		maphash.WriteComparable(&h, f.object.Path)
	}
	return h.Sum64()
}

// settle lists until what it finds shows each write whole, or not at all.
func (o *Opener) settle(from *store.Store, list func() (*listing, error)) (*listing, error) {
	const mostListings = 100
	var earlier *listing
	for range mostListings {
		found, err := list()
		if err != nil {
			return nil, err
		}
		hash := o.settled.hash(found)
		if _, isSettled := o.settled.hashes.Get(hash); isSettled {
			return found, nil
		}
		if earlier != nil && agrees(earlier, found) {
			o.settled.hashes.Add(hash, struct{}{})
			return found, nil
		}
		if earlier == nil && !o.mayBeTorn(from, found) {
			return found, nil
		}
		earlier = found
		if from.IsRemote() {
			from.ForgetFolders()
		}
	}
	return nil, commit.ErrMovedOn
}

// mayBeTorn is false if a write that went by would fail the query anyway, by having removed a file that is yet to be opened.
// A remote file that is cached may never be.
func (o *Opener) mayBeTorn(from *store.Store, l *listing) bool {
	return slices.ContainsFunc(l.files, func(f *File) bool {
		return commit.IsWritten(f.object.Path) || from.IsRemote() && o.cached(f) != nil
	})
}

// agrees reports whether no file has gone between two listings, and none of ours has come. Other writers promise nothing.
func agrees(earlier, later *listing) bool {
	isGone := map[string]bool{}
	for _, f := range earlier.files {
		isGone[f.object.Path] = true
	}
	for _, f := range later.files {
		if _, wasListed := isGone[f.object.Path]; !wasListed && commit.IsWritten(f.object.Path) {
			return false
		}
		isGone[f.object.Path] = false
	}
	return !slices.ContainsFunc(earlier.files, func(f *File) bool { return isGone[f.object.Path] })
}
