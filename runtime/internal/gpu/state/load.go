package state

import (
	"cmp"
	"sync"

	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// Load fills a new table or state of rows from the host, in order.
func (set *Set) Load(declared *ir.State, rows spill.RowSet) error {
	size := rows.Size()
	set.config.ReadAhead.MakeWay(Footprint(declared, size))
	s, err := set.open(declared, max(size.Rows, 1))
	if err != nil {
		return err
	}
	set.mayBorrow = false
	s.count = size.Rows
	if size.Text > 0 {
		s.arena.current = device.Extent{Start: set.queue.Alloc(size.Text), Size: size.Text}
		s.arena.used = size.Text
	}
	err = set.upload(s, rows)
	if declared.Kind == ir.Lookup {
		set.hashRows(s)
	}
	return cmp.Or(err, set.queue.Err())
}

// upload copies the rows to a state that has room for them, a part on each mover.
func (set *Set) upload(s *State, rows spill.RowSet) error {
	load := (*mover).layOutRows
	partBytes := int64(device.CopyBytes)
	if set.isWorthUnpacking(rows) { // each mover's part then lies on the device twice
		load = (*mover).unpack
		partBytes = min(set.moverRoom(maxMovers), 2*device.CopyBytes)
	}
	parts := rows.Chunks(func(size spill.Size) bool { return size.Bytes <= partBytes })
	starts := make([]spill.Size, len(parts)+1)
	for i, part := range parts {
		starts[i+1] = starts[i].Plus(part.Size())
	}
	var merging sync.Mutex
	return set.moveInParallel(len(parts), func(m *mover, i int) error {
		bounds, err := load(m, s, parts[i], starts[i])
		merging.Lock()
		defer merging.Unlock()
		s.keyBounds.merge(bounds)
		return err
	})
}

// layOutRows is unpack, done by the host.
func (m *mover) layOutRows(s *State, rows spill.RowSet, before spill.Size) (keyBounds, error) {
	b := &rowBuilder{
		state:       s,
		words:       m.hostWords(rows.Size().Rows * s.rowWords()),
		textAddress: device.At(s.arena.current.Start, before.Text),
	}
	clear(b.words)
	err := rows.Each(b.add)
	m.queue.WriteBytes(s.rowAt(before.Rows), abi.Bytes(b.words...))
	m.queue.WriteBytes(b.textAddress, b.text)
	return b.keyBounds, err
}

// hashRows gives a table's rows the headers that inserting them would have.
func (set *Set) hashRows(s *State) {
	args := abi.HashArgs{
		TextRows: uploadTextRows(set.queue, s, s.rows, s.count),
		KeyWords: int64(s.layout.KeyWords),
		HashMask: s.hashMask,
	}
	set.queue.LaunchOver("move.cu", "hash_rows", s.count, abi.Words(args))
	set.queue.Free(args.TextRows.TextWords)
}

// Marks reports for each row of a table that was loaded whether it has been marked since.
func (set *Set) Marks(declared *ir.State) ([]bool, error) {
	s, err := set.Complete(declared)
	if err != nil {
		return nil, err
	}
	q := set.queue
	args := abi.MarksArgs{Rows: s.rows, RowWords: s.rowWords(), Count: s.count, To: q.Alloc(s.count)}
	defer q.Free(args.To)
	q.LaunchOver("move.cu", "copy_marks", s.count, abi.Words(args))
	marked := make([]bool, s.count)
	return marked, q.Download(abi.Bytes(marked...), args.To)
}
