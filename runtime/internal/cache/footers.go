package cache

import (
	"sync"

	"github.com/gqc-dev/gqc/runtime/internal/cache/lru"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Footers remembers the footer that was last read at each path, and the indexes that were read to prune its splits.
type Footers struct {
	recent  *lru.Cache[footerKey, cachedFooter]
	account *memory.Account
	// room is the most that it keeps.
	room int64

	mu sync.Mutex
	// users counts the recent footers that have each schema. A schema is paid for once.
	users map[*format.Schema]int
}

type footerKey struct {
	path string
	// isIndex is set for one of the file's indexes, and not for its footer.
	isIndex bool
	index   table.IndexKey
}

// cachedFooter has a footer, or else an index.
type cachedFooter struct {
	described *table.Described
	index     *cachedIndex
}

type cachedIndex struct {
	index   *format.Index
	version store.Version
}

// NewFooters returns an empty cache, whose footers count against limit.
func NewFooters(limit *memory.Ledger) *Footers {
	const mostKept = 512 << 20 // a long-lived process would otherwise fill its memory with files that are gone
	c := &Footers{account: limit.Open(), room: min(limit.Limit/2, mostKept), users: map[*format.Schema]int{}}
	c.recent = lru.New[footerKey](c.account, c.room, c.releaseSchema)
	return c
}

// Get implements table.Footers.
func (c *Footers) Get(s *store.Store, path string) *table.Described {
	return c.recent.Get(s, footerKey{path: path}).described
}

// GetIndex implements table.Footers.
func (c *Footers) GetIndex(o *store.Object, key table.IndexKey) *format.Index {
	known := c.recent.Get(o.Store, keyOfIndex(o, key)).index
	if known == nil || !known.version.IsSame(o.Version) {
		return nil
	}
	return known.index
}

func keyOfIndex(o *store.Object, key table.IndexKey) footerKey {
	return footerKey{path: o.Path, isIndex: true, index: key}
}

// entryBytes is about what an entry takes besides its path and its contents.
const entryBytes = 900

// Put keeps a footer, if there is room.
func (c *Footers) Put(s *store.Store, path string, d *table.Described) {
	bytes := int64(entryBytes+len(path)) + d.Bytes()
	// The schema is paid for before it is known to be new, since the ledger may call Evict, which takes the lock.
	needed := bytes + d.Footer.Schema.Bytes()
	if needed > c.room || c.account.Take(needed) != nil {
		return
	}
	c.holdSchema(d.Footer.Schema)
	c.recent.Add(s, footerKey{path: path}, cachedFooter{described: d}, bytes)
}

// PutIndex keeps an index, if that takes no memory from anything but older entries.
func (c *Footers) PutIndex(o *store.Object, key table.IndexKey, index *format.Index) {
	bytes := int64(entryBytes+len(o.Path)) + index.Bytes
	if bytes > c.room/16 || !c.account.TakeFree(bytes) {
		return
	}
	c.recent.Add(o.Store, keyOfIndex(o, key), cachedFooter{index: &cachedIndex{index, o.Version}}, bytes)
}

// holdSchema takes one that has just been paid for, and gives that back if another footer has it already.
func (c *Footers) holdSchema(schema *format.Schema) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.users[schema] > 0 {
		c.account.Give(schema.Bytes())
	}
	c.users[schema]++
}

// releaseSchema is called for each entry that leaves.
func (c *Footers) releaseSchema(left cachedFooter) {
	if left.described == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	schema := left.described.Footer.Schema
	c.users[schema]--
	if c.users[schema] == 0 {
		delete(c.users, schema)
		c.account.Give(schema.Bytes())
	}
}

// Idle implements memory.Cache.
func (c *Footers) Idle() int64 { return c.recent.Idle() }

// Evict implements memory.Cache.
func (c *Footers) Evict() bool { return c.recent.Evict() }

// Clear lets go of every footer.
func (c *Footers) Clear() { c.recent.Clear() }
