package state

import (
	"cmp"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// Flush hands on the rows of a state that nothing has read yet, and drops it.
func (set *Set) Flush(declared *ir.State, to exec.Outlet) error {
	defer set.Drop(declared)
	if s := set.states[declared]; s != nil {
		return set.empty(s, to)
	}
	return nil
}

// TextBytes counts those of a state's long strings. It leaves out any that the state has borrowed.
func (set *Set) TextBytes(declared *ir.State) int64 {
	if s := set.states[declared]; s != nil {
		return s.arena.textBytes()
	}
	return 0
}

// empty hands on a state's rows, and keeps their room.
func (set *Set) empty(s *State, to exec.Outlet) error {
	if s.isSorted() && s.count > s.window.End {
		set.config.ReadAhead.MakeWay(s.bytes())
		set.prune(s)
	}
	hand := set.emptyAsRows
	if set.isWorthPacking(s.count) && to.Route().Parts <= abi.MostParts {
		hand = set.emptyPacked
	}
	err := hand(s, to)
	set.clear(s)
	return cmp.Or(err, set.queue.Wait())
}

// emptyAsRows leaves it to the host to make columns of the rows, and to partition them.
func (set *Set) emptyAsRows(s *State, to exec.Outlet) error {
	// Each mover packs its batch's strings on the device, so batches are small where memory is short.
	batchBytes := min(set.config.SpillBlockBytes(), set.moverRoom(maxMovers))
	bytesPerRow := s.rowBytes() + s.arena.textBytes()/max(s.count, 1)
	batchRows := max(batchBytes/bytesPerRow, 1)
	return set.moveInParallel(int(device.CeilDiv(s.count, batchRows)), func(m *mover, i int) error {
		first := int64(i) * batchRows
		count := min(batchRows, s.count-first)
		text := packText(m.queue, s, s.rowAt(first), count)
		defer m.queue.Free(text.Start)
		rows, err := m.download(s, s.rowAt(first), count, text)
		if err != nil {
			return err
		}
		return to.Add(rows.batch(s))
	})
}

// packText moves the long strings of some rows, wherever they lie, into a new buffer, which it returns.
func packText(q *device.Queue, s *State, rows cuda.Ptr, count int64) device.Extent {
	if len(s.textWords()) == 0 {
		return device.Extent{}
	}
	args := abi.PackArgs{TextRows: uploadTextRows(q, s, rows, count)}
	args.Used = q.AllocZeroed(8)
	defer q.Free(args.TextRows.TextWords, args.Used)
	// With no arena, the kernel only counts the bytes.
	q.LaunchOver("move.cu", "pack_text", count, abi.Words(args))
	size, _ := device.Fetch[int64](q, args.Used) // the queue keeps the error
	if size == 0 {
		return device.Extent{}
	}
	args.Arena = q.Alloc(size)
	q.Zero(args.Used, 8)
	q.LaunchOver("move.cu", "pack_text", count, abi.Words(args))
	return device.Extent{Start: args.Arena, Size: size}
}

// uploadTextRows tells a kernel where the strings of some rows are. The caller frees TextWords.
func uploadTextRows(q *device.Queue, s *State, rows cuda.Ptr, count int64) abi.TextRows {
	words := s.textWords()
	return abi.TextRows{
		Rows:      rows,
		RowWords:  s.rowWords(),
		Count:     count,
		TextWords: q.Upload(abi.Bytes(words...)),
		TextCount: int64(len(words)),
	}
}
