package snapshot

import (
	"strings"

	"github.com/gqc-dev/gqc/runtime/internal/cache/lru"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// Cache keeps what was read of logs, and which rows are deleted. It gives way to its ledger's other uses.
type Cache struct {
	recent  *lru.Cache[cacheKey, any]
	account *memory.Account
	// room is the most that it keeps.
	room int64
}

type cacheKey struct {
	// within is the store's confinement, so that nothing that was read with wider rights is seen with narrower ones.
	within, name string
}

// NewCache returns an empty cache, whose entries count against limit.
func NewCache(limit *memory.Ledger) *Cache {
	const mostKept = 1 << 30
	c := &Cache{account: limit.Open(), room: min(limit.Limit/4, mostKept)}
	c.recent = lru.New[cacheKey, any](c.account, c.room, nil)
	return c
}

func keyOf(s *store.Store, name string) cacheKey {
	return cacheKey{strings.Join(s.Address().Within, "\x00"), name}
}

func (c *Cache) get(s *store.Store, name string) any { return c.recent.Get(s, keyOf(s, name)) }

// put keeps a value, if there is room.
func (c *Cache) put(s *store.Store, name string, value any, bytes int64) {
	const entryBytes = 600
	bytes += entryBytes + int64(len(name))
	key := keyOf(s, name)
	c.recent.Remove(s, key) // so that the value before makes room for this one
	if bytes <= c.room && c.account.Take(bytes) == nil {
		c.recent.Add(s, key, value, bytes)
	}
}

// Idle implements memory.Cache.
func (c *Cache) Idle() int64 { return c.recent.Idle() }

// Evict implements memory.Cache.
func (c *Cache) Evict() bool { return c.recent.Evict() }

// Clear lets go of everything.
func (c *Cache) Clear() { c.recent.Clear() }
