package inmemory

import (
	"container/list"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Keeper holds an engine's Kept tables: in up to half of its memory, and otherwise on disk. It is a
// memory.Cache, which gives way by moving its oldest chunks to disk.
type Keeper struct {
	account *memory.Account
	folder  string
	// inMemory counts the bytes of the chunks in movable.
	inMemory atomic.Int64

	mu      sync.Mutex
	movable list.List // of *keptChunk, the oldest first
	tables  map[*Kept]bool
}

// keptChunk is one column of one split.
type keptChunk struct {
	format.Chunk
	table *Kept
	// batch has the one column. It is nil once that is in onDisk.
	batch  atomic.Pointer[column.Batch]
	onDisk spill.Block
	place  *list.Element // among the keeper's movable
}

// chunkOverhead is about what a keptChunk takes wherever its values are, beside the text of its bounds.
const chunkOverhead = 320

// NewKeeper returns a keeper that charges an account, and spills to a folder.
func NewKeeper(account *memory.Account, folder string) *Keeper {
	return &Keeper{account: account, folder: folder, tables: map[*Kept]bool{}}
}

// put takes over a batch of one column.
func (k *Keeper) put(c *keptChunk, batch *column.Batch) (err error) {
	overhead := chunkOverhead + int64(len(c.Stats.Min.Str)+len(c.Stats.Max.Str))
	if err := k.account.Take(overhead); err != nil {
		return fmt.Errorf("cannot keep track of the temporary table's rows: %w", err)
	}
	c.table.overhead.Add(overhead)
	if !k.admit(c, batch) {
		c.onDisk, err = c.table.disk.Put(batch)
	}
	return err
}

func (k *Keeper) admit(c *keptChunk, batch *column.Batch) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.inMemory.Load()+c.RawSize > k.account.Limit()/2 || !k.account.TakeFree(c.RawSize) {
		return false
	}
	k.inMemory.Add(c.RawSize)
	c.batch.Store(batch)
	c.place = k.movable.PushBack(c)
	return true
}

// Idle implements memory.Cache. A chunk may move while it is read, so all are idle.
func (k *Keeper) Idle() int64 { return k.inMemory.Load() }

// Evict implements memory.Cache.
func (k *Keeper) Evict() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.movable.Len() == 0 {
		return false
	}
	c := k.movable.Front().Value.(*keptChunk)
	block, err := c.table.disk.Put(c.batch.Load())
	if err != nil {
		return false // the chunk stays, and whoever wanted its room is short of memory
	}
	c.onDisk = block
	k.letGo(c)
	return true
}

func (k *Keeper) letGo(c *keptChunk) {
	if c.batch.Swap(nil) != nil {
		k.movable.Remove(c.place)
		k.inMemory.Add(-c.RawSize)
		k.account.Give(c.RawSize)
	}
}

// free gives back a table's memory and files. Nothing may be reading or writing it.
func (k *Keeper) free(t *Kept) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, split := range t.splits {
		for i := range split {
			k.letGo(&split[i])
		}
	}
	t.disk.Close()
	k.account.Give(t.overhead.Swap(0))
	delete(k.tables, t)
}

// Close frees every table. No query may be running.
func (k *Keeper) Close() {
	k.mu.Lock()
	tables := k.tables
	k.tables = nil
	k.mu.Unlock()
	for t := range tables {
		k.free(t)
	}
}

func (c *keptChunk) read() (column.Column, error) {
	if batch := c.batch.Load(); batch != nil {
		return batch.Columns[0], nil
	}
	if c.onDisk.Read == nil { // its engine was closed under a query of another
		return column.Column{}, ErrDropped
	}
	batch, err := c.onDisk.Read()
	if err != nil {
		return column.Column{}, err
	}
	return batch.Columns[0], nil
}
