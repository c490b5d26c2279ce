// Package ledger counts large allocations against a limit.
package ledger

import (
	"errors"
	"fmt"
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

	mu   sync.Mutex
	used int64
}

// Account is one owner's share of a ledger: a query's, or a cache's.
type Account struct {
	ledger     *Ledger
	used, peak int64
}

// Open starts an account.
func (l *Ledger) Open() *Account { return &Account{ledger: l} }

// Take counts n more bytes. It never waits: what does not fit is an error.
func (a *Account) Take(n int64) error {
	l := a.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	if n > 0 && n > l.Limit-l.used {
		return fmt.Errorf("%w: %s more is needed, with %s in use and a limit of %s (--%s)", ErrLimit,
			humanize.IBytes(uint64(n)), humanize.IBytes(uint64(l.used)), humanize.IBytes(uint64(l.Limit)), l.Flag)
	}
	l.used += n
	a.used += n
	a.peak = max(a.peak, a.used)
	return nil
}

// Give returns n bytes.
func (a *Account) Give(n int64) { _ = a.Take(-n) }

// Transfer moves n bytes to another account of the same ledger.
func (a *Account) Transfer(to *Account, n int64) {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	a.used -= n
	to.used += n
	to.peak = max(to.peak, to.used)
}

// Used returns what the account holds.
func (a *Account) Used() int64 {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return a.used
}

// Peak returns the most that the account has held.
func (a *Account) Peak() int64 {
	a.ledger.mu.Lock()
	defer a.ledger.mu.Unlock()
	return a.peak
}

// Close returns all that the account holds. Nothing else may be using it.
func (a *Account) Close() { a.Give(a.Used()) }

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

// Release records that the thing is gone.
func (h *Holding) Release() { _ = h.Set(0) }
