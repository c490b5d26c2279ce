// Package memory counts large allocations against a limit. It allocates nothing itself.
//
// An engine has a [Ledger] for host memory, and one for each GPU. Each query and each cache has an
// [Account] in it, and takes bytes from that before it allocates them. A [Holding] follows one buffer
// that grows and shrinks. Nothing waits for memory: what does not fit, once every idle [Cache] has
// given way, is an [ErrLimit], and the caller spills or fails.
package memory

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/dustin/go-humanize"
)

// ErrLimit is wrapped by the error for memory that a limit does not allow.
var ErrLimit = errors.New("out of memory")

// Ledger counts the bytes in one kind of memory, for a whole engine.
type Ledger struct {
	// Limit and the flag that sets it.
	Limit int64
	Flag  string
	// Cache, if any, gives way to other uses. Once the ledger is in use, only [Account.AddCache] changes it.
	Cache Cache

	mu   sync.Mutex
	used int64
	// cached is what the accounts that have added a cache hold.
	cached int64
}

// Cache holds memory that is not always in use.
type Cache interface {
	// Idle returns the bytes that Evict could free.
	Idle() int64
	// Evict frees something, and is false if nothing is idle.
	Evict() bool
}

// Account is one owner's share of a ledger: a query's, or a cache's.
type Account struct {
	limit      int64
	ledger     *Ledger
	used, peak int64
	setAside   int64
	// peakWithCaches is the most that used and the ledger's cached have been together.
	peakWithCaches int64
	hasCache       bool
}

// Open starts an account.
func (l *Ledger) Open() *Account { return &Account{ledger: l, limit: math.MaxInt64} }

// Lower reduces the limit of a ledger that may be in use. What is held already stays held.
func (l *Ledger) Lower(limit int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Limit = min(l.Limit, limit)
}

// Held returns what all of the ledger's accounts hold, and its limit.
func (l *Ledger) Held() (used, limit int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.used, l.Limit
}

// Cap lowers the most that the account may hold.
func (a *Account) Cap(limit int64) {
	defer a.lock()()
	a.limit = min(a.limit, limit)
}

// Limit returns the most that the account may hold.
func (a *Account) Limit() int64 {
	defer a.lock()()
	return min(a.limit, a.ledger.Limit)
}

// SetAside keeps up to n bytes from all other accounts, for as long as this one is open.
func (a *Account) SetAside(n int64) {
	defer a.lock()()
	a.ledger.used -= a.charged()
	a.setAside = min(n, a.ledger.Limit-a.ledger.used)
	a.ledger.used += a.charged()
}

func (a *Account) lock() (unlock func()) {
	a.ledger.mu.Lock()
	return a.ledger.mu.Unlock
}

func (a *Account) charged() int64 { return max(a.used, a.setAside) }

func (a *Account) add(n int64) {
	a.ledger.used -= a.charged()
	a.used += n
	a.ledger.used += a.charged()
	a.peak = max(a.peak, a.used)
	if a.hasCache {
		a.ledger.cached += n
	}
	a.peakWithCaches = max(a.peakWithCaches, a.used+a.ledger.cached)
}

func (a *Account) free(evictable int64) int64 {
	return min(a.ledger.Limit-a.ledger.used+a.charged()+evictable, a.limit) - a.used
}

// AddCache gives the account's ledger another cache, which gives way before those that it has.
// The account is the one that the cache charges, and has no other.
func (a *Account) AddCache(cache Cache) {
	defer a.lock()()
	a.hasCache = true
	a.ledger.cached += a.used
	if a.ledger.Cache != nil {
		cache = Caches{cache, a.ledger.Cache}
	}
	a.ledger.Cache = cache
}

func (a *Account) cache() Cache {
	defer a.lock()()
	return a.ledger.Cache
}

// Available returns how much the account can take.
func (a *Account) Available() int64 {
	var idle int64
	if cache := a.cache(); cache != nil {
		idle = cache.Idle()
	}
	defer a.lock()()
	return a.free(idle)
}

// Unused returns how much the account can take without evicting anything.
func (a *Account) Unused() int64 {
	defer a.lock()()
	return a.free(0)
}

// TakeFree counts n more bytes if that evicts nothing.
func (a *Account) TakeFree(n int64) bool {
	defer a.lock()()
	if n > 0 && n > a.free(0) {
		return false
	}
	a.add(n)
	return true
}

// Take counts n more bytes. It never waits: what does not fit is an error.
func (a *Account) Take(n int64) error {
	for !a.TakeFree(n) {
		if cache := a.cache(); cache == nil || n > a.Available() || !cache.Evict() {
			return fmt.Errorf("%w: %s more is needed, with %s free and a limit of %s (--%s)", ErrLimit,
				humanize.IBytes(uint64(n)), humanize.IBytes(uint64(max(a.Available(), 0))), humanize.IBytes(uint64(a.Limit())), a.ledger.Flag)
		}
	}
	return nil
}

// Give returns n bytes.
func (a *Account) Give(n int64) { a.TakeFree(-n) }

// Transfer moves n bytes to another account of the same ledger.
func (a *Account) Transfer(to *Account, n int64) {
	defer a.lock()()
	a.add(-n)
	to.add(n)
}

// Used returns what the account holds.
func (a *Account) Used() int64 {
	defer a.lock()()
	return a.used
}

// Peak returns the most that the account has held.
func (a *Account) Peak() int64 {
	defer a.lock()()
	return a.peak
}

// PeakWithCaches is Peak for a query's account, together with what those that have added a cache held at the time.
// Their two peaks would add up to more, since caches give way to the query.
func (a *Account) PeakWithCaches() int64 {
	defer a.lock()()
	return max(a.peakWithCaches, a.used+a.ledger.cached)
}

// Close returns all that the account holds. Nothing else may be using it.
func (a *Account) Close() {
	a.Give(a.Used())
	a.SetAside(0)
}

// Holding follows the size of one thing that grows and shrinks.
type Holding struct {
	Account *Account
	size    int64
}

// Set records the current size.
func (h *Holding) Set(size int64) error {
	if size == h.size {
		return nil
	}
	if err := h.Account.Take(size - h.size); err != nil {
		return err
	}
	h.size = size
	return nil
}

// Size returns what was last recorded.
func (h *Holding) Size() int64 { return h.size }

// Release records that the thing is gone.
func (h *Holding) Release() { _ = h.Set(0) }
