package snapshot

import (
	"math"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Cache keeps what was read of logs, and which rows are deleted. It gives way to its ledger's other uses.
type Cache struct {
	account *memory.Account
	// room is the most that it keeps.
	room int64

	mu     sync.Mutex
	recent *simplelru.LRU[cacheKey, *cached]
}

type cacheKey struct {
	store weak.Pointer[store.Identity]
	// within is the store's confinement, so that nothing that was read with wider rights is seen with narrower ones.
	within, name string
}

type cached struct {
	value   any
	bytes   int64
	cleanup runtime.Cleanup
}

// NewCache returns an empty cache, whose entries count against limit.
func NewCache(limit *memory.Ledger) *Cache {
	const mostKept = 1 << 30
	c := &Cache{account: limit.Open(), room: min(limit.Limit/4, mostKept)}
	c.recent, _ = simplelru.NewLRU(math.MaxInt, c.release) // fails only for a size below 1
	return c
}

func keyOf(s *store.Store, name string) cacheKey {
	return cacheKey{weak.Make(s.Identity()), strings.Join(s.Address().Within, "\x00"), name}
}

func (c *Cache) get(s *store.Store, name string) any {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, ok := c.recent.Get(keyOf(s, name))
	if !ok {
		return nil
	}
	return known.value
}

// put keeps a value, if there is room.
func (c *Cache) put(s *store.Store, name string, value any, bytes int64) {
	const entryBytes = 600
	key := keyOf(s, name)
	entry := &cached{value: value, bytes: entryBytes + int64(len(name)) + bytes}
	c.forget(key)
	if entry.bytes > c.room || c.account.Take(entry.bytes) != nil { // not under the lock, since the ledger may call Evict
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.Identity() != nil {
		entry.cleanup = runtime.AddCleanup(s.Identity(), c.forget, key)
	}
	c.recent.Remove(key)
	c.recent.Add(key, entry)
	for c.account.Used() > c.room && c.recent.Len() > 1 {
		c.recent.RemoveOldest()
	}
}

// release is called, under the lock, for each entry that leaves.
func (c *Cache) release(_ cacheKey, entry *cached) {
	entry.cleanup.Stop()
	c.account.Give(entry.bytes)
}

func (c *Cache) forget(key cacheKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Remove(key)
}

// Idle implements memory.Cache.
func (c *Cache) Idle() int64 { return c.account.Used() }

// Evict implements memory.Cache.
func (c *Cache) Evict() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _, evicted := c.recent.RemoveOldest()
	return evicted
}
