package state

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// isWorthUnpacking reports whether the device should be given some rows as they are encoded.
func (set *Set) isWorthUnpacking(rows spill.RowSet) bool {
	return set.isWorthPacking(rows.Size().Rows) && slices.ContainsFunc(rows, func(b spill.Block) bool { return b.Packed != nil })
}

// unpack has the device make a state's rows of some blocks, after those of a size. It returns the bounds of a table's one integer key.
func (m *mover) unpack(s *State, rows spill.RowSet, before spill.Size) (keyBounds, error) {
	q := m.queue
	reps, places := exec.FlushedReps(s.declared), s.runPlaces()
	var stored []spill.Run
	var runs []abi.PackedRun
	var count, wordBytes int64
	for _, block := range rows {
		own, err := block.Runs(reps)
		if err != nil {
			return keyBounds{}, err
		}
		for _, run := range own {
			runs = append(runs, abi.PackedRun{First: count, Count: block.Rows, Base: uint64(run.Base), Width: int64(run.Width)})
			wordBytes += int64(len(run.Words))
		}
		stored = append(stored, own...)
		count += block.Rows
	}

	// The words all go before the strings, so that each kind crosses in few copies.
	words := q.Alloc(wordBytes)
	defer q.Free(words)
	next := words
	for i, run := range stored {
		runs[i].Words = next
		q.WriteBytes(next, run.Words)
		next = device.At(next, int64(len(run.Words)))
	}
	next = device.At(s.arena.current.Start, before.Text)
	for i, run := range stored {
		runs[i].Text = next
		q.WriteBytes(next, run.Text)
		next = device.At(next, int64(len(run.Text)))
	}

	placed := abi.PlacedRows{Rows: s.rowAt(before.Rows), RowWords: s.rowWords(), Places: q.Upload(abi.Bytes(places...)), PlaceCount: int64(len(places))}
	args := abi.RunsArgs{PlacedRows: placed, Runs: q.Upload(abi.Bytes(runs...))}
	defer q.Free(placed.Places, args.Runs)
	q.Zero(placed.Rows, count*s.rowBytes())
	q.Launch(q.Builtin(packFile, "unpack_runs"), int64(len(runs)), abi.Words(args))

	// Keys that cannot be found count too, which only widens the range.
	var bounds keyBounds
	if s.declared.Keys != 1 || reps[0] != ir.I64 {
		return bounds, q.Err()
	}
	err := q.Download(abi.Bytes(runs...), args.Runs)
	for i := 0; i < len(runs); i += len(places) {
		bounds.merge(keyBounds{least: runs[i].Least, greatest: runs[i].Greatest})
	}
	return bounds, err
}
