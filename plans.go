package gqc

import (
	"context"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// planKey has what a plan depends on of its parameters' values: which are NULL, and which need a type of their own.
// Sessions that have defined nothing share their plans.
type planKey struct {
	sql, nullParams, ownTypes, timeZone string
	definitions                         uint64
}

// plan is a compiled statement, good for as long as its tables keep their columns.
type plan struct {
	name    string
	params  []ir.Param
	program *runtime.Program
	isValid func(*session.Catalog) bool
	// text is the length of its SQL and its IR.
	text int
}

func newPlan(ctx context.Context, parse func() (*frontend.Statement, error), catalog *session.Catalog, options compiler.Options) (*plan, error) {
	statement, err := parse()
	if err != nil {
		return nil, err
	}
	unit, err := compiler.Compile(ctx, statement, catalog, options)
	if err != nil {
		return nil, err
	}
	text := compiler.IR(unit)
	return &plan{
		name: unit.Query.Name, params: unit.Query.Params, program: runtime.NewProgram(text, ""),
		isValid: catalog.Recorded(), text: len(statement.File.Text) + len(text),
	}, nil
}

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
