package server

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqc-dev/gqc/runtime"
)

// mostWaitingTickets is for each session. Past it the oldest is dropped, since some tools ask for tickets only to see their schemas.
const mostWaitingTickets = 64

// ticket is a result that a client may fetch once, on any connection.
type ticket struct {
	// A ticket has a query, or else the answer to a question about the catalog.
	query  *runtime.Query
	answer arrow.RecordBatch

	id     string
	owner  *session
	issued time.Time
	// cancel is set once it is being fetched.
	cancel context.CancelFunc
}

// tickets has those that wait or are being fetched. Any number of goroutines may use it at once.
type tickets struct {
	mu      sync.Mutex
	byID    map[string]*ticket
	waiting map[*session][]*ticket // the oldest first
}

func newTickets() *tickets {
	return &tickets{byID: map[string]*ticket{}, waiting: map[*session][]*ticket{}}
}

func (all *tickets) issue(owner *session, t *ticket) {
	t.id, t.owner, t.issued = rand.Text(), owner, time.Now()
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.waiting[owner]) == mostWaitingTickets {
		all.drop(all.waiting[owner][0])
	}
	all.byID[t.id] = t
	all.waiting[owner] = append(all.waiting[owner], t)
}

// take returns nil unless the ticket is waiting. It must be finished.
func (all *tickets) take(id string, cancel context.CancelFunc) *ticket {
	all.mu.Lock()
	defer all.mu.Unlock()
	t := all.byID[id]
	if t == nil || t.cancel != nil {
		return nil
	}
	t.cancel = cancel
	all.endWait(t)
	return t
}

func (all *tickets) finish(t *ticket) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byID, t.id)
}

// cancel is false if there is no such ticket, as when its rows have all been sent.
func (all *tickets) cancel(id string) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	t := all.byID[id]
	switch {
	case t == nil:
	case t.cancel != nil:
		t.cancel()
	default:
		all.drop(t)
	}
	return t != nil
}

func (all *tickets) dropAllOf(owner *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for len(all.waiting[owner]) > 0 {
		all.drop(all.waiting[owner][0])
	}
}

// anySince reports whether one that was issued after some moment is still waiting.
func (all *tickets) anySince(moment time.Time) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, list := range all.waiting {
		if list[len(list)-1].issued.After(moment) {
			return true
		}
	}
	return false
}

func (all *tickets) drop(t *ticket) {
	all.endWait(t)
	delete(all.byID, t.id)
	if t.query != nil {
		t.query.Cursor(context.Background()).Close() // which runs nothing, and lets go of its temporary tables
	}
}

func (all *tickets) endWait(t *ticket) {
	all.waiting[t.owner] = slices.DeleteFunc(all.waiting[t.owner], func(other *ticket) bool { return other == t })
	if len(all.waiting[t.owner]) == 0 {
		delete(all.waiting, t.owner)
	}
}
