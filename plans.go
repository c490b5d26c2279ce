package gqc

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// These bound the memory of a Context that is given ever new SQL. A plan takes some ten times its text.
const (
	keptPlans    = 1024
	keptPlanText = 8 << 20
)

// planCache keeps the plans that were used last. Any number of goroutines may use it at once.
type planCache struct {
	mu     sync.Mutex
	recent *simplelru.LRU[planKey, *plan]
	text   int
}

func newPlanCache() *planCache {
	c := &planCache{}
	c.recent, _ = simplelru.NewLRU(keptPlans, func(_ planKey, p *plan) { c.text -= p.text }) // fails only for a size below 1
	return c
}

// get returns nil if there is none.
func (c *planCache) get(key planKey) *plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	p, _ := c.recent.Get(key)
	return p
}

func (c *planCache) put(key planKey, p *plan) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Remove(key)
	c.recent.Add(key, p)
	c.text += p.text
	for c.text > keptPlanText && c.recent.Len() > 1 {
		c.recent.RemoveOldest()
	}
}
