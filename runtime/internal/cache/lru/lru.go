// Package lru keeps what was read from stores, for as long as a ledger has room for it.
package lru

import (
	"math"
	"runtime"
	"sync"
	"weak"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Cache has a value for each store and name. It is a memory.Cache, which lets go of the least recently used first.
// It keeps no store alive, and drops the values of one that is gone. Goroutines may share it.
type Cache[Name comparable, Value any] struct {
	account *memory.Account
	room    int64
	dropped func(Value)

	mu     sync.Mutex
	recent *simplelru.LRU[key[Name], entry[Value]]
}

type key[Name comparable] struct {
	store weak.Pointer[store.Identity]
	name  Name
}

type entry[Value any] struct {
	value   Value
	bytes   int64
	cleanup runtime.Cleanup
}

// New returns an empty cache, which drops values while its account holds more than room.
// Unless it is nil, dropped is called for each value that leaves, and must not use the cache.
func New[Name comparable, Value any](account *memory.Account, room int64, dropped func(Value)) *Cache[Name, Value] {
	c := &Cache[Name, Value]{account: account, room: room, dropped: dropped}
	c.recent, _ = simplelru.NewLRU(math.MaxInt, c.release) // fails only for a size below 1
	return c
}

func keyOf[Name comparable](s *store.Store, name Name) key[Name] {
	return key[Name]{weak.Make(s.Identity()), name}
}

// Get returns the zero Value if there is none.
func (c *Cache[Name, Value]) Get(s *store.Store, name Name) Value {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, _ := c.recent.Get(keyOf(s, name))
	return known.value
}

// Add keeps a value in place of any other of that name. The caller has taken its bytes from the account,
// and the cache gives them back.
func (c *Cache[Name, Value]) Add(s *store.Store, name Name, value Value, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	k, added := keyOf(s, name), entry[Value]{value: value, bytes: bytes}
	if s.Identity() != nil {
		added.cleanup = runtime.AddCleanup(s.Identity(), c.remove, k)
	}
	c.recent.Remove(k) // to overwrite it would not release it
	c.recent.Add(k, added)
	for c.account.Used() > c.room && c.recent.Len() > 1 {
		c.recent.RemoveOldest()
	}
}

// Remove drops a value, if there is one.
func (c *Cache[Name, Value]) Remove(s *store.Store, name Name) { c.remove(keyOf(s, name)) }

func (c *Cache[Name, Value]) remove(k key[Name]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Remove(k)
}

// release is called, under the lock, for each entry that leaves.
func (c *Cache[Name, Value]) release(_ key[Name], left entry[Value]) {
	left.cleanup.Stop()
	c.account.Give(left.bytes)
	if c.dropped != nil {
		c.dropped(left.value)
	}
}

// Idle implements memory.Cache.
func (c *Cache[Name, Value]) Idle() int64 { return c.account.Used() }

// Evict implements memory.Cache.
func (c *Cache[Name, Value]) Evict() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _, evicted := c.recent.RemoveOldest()
	return evicted
}

// Clear drops every value. Until then, a store that the program still has keeps the cache alive.
func (c *Cache[Name, Value]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Purge()
}
