package state

import (
	"errors"
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// Consumer takes the rows of a query's result.
type Consumer struct {
	Columns []ir.Field
	// Deliver is given the next rows, in order. Wanted returns how many more it takes.
	Deliver func(*column.Batch) error
	Wanted  func() int64
	// Host is charged for a batch while it is being delivered, and MaxBytes bounds one.
	Host     *memory.Account
	MaxBytes int64
}

// maxResultBytes bounds the rows, and the strings, that come back at once.
const maxResultBytes = 16 << 20

// Deliver is Run for a pipeline whose sink is the result. It runs the kernel on a slice of the input at
// a time, and hands on each slice's rows in the order of the input. A slice that gives too much has had
// no other effect, so it is run again in halves.
func (l *Launcher) Deliver(call Call, to Consumer) error {
	s := l.target
	segments := call.Segments
	l.progress.left = totalRows(segments) + call.LaterRows
	s.maxBytes = max(min(to.MaxBytes, maxResultBytes, l.set.uncharged()/8, to.Host.Available()/8), 1)
	if s.sliceRows == 0 {
		s.sliceRows = max(min(to.Wanted(), maxResultBytes/s.rowBytes()), 4*abi.Block)
		l.expectRows(min(l.progress.left, s.sliceRows))
	}
	for len(segments) > 0 {
		slice, rest := splitFront(segments, s.sliceRows, 1)
		rows := totalRows(slice)
		l.whenFull = nil
		if rows == 1 { // it cannot be halved, and its rows need no order
			l.whenFull = func() error { return l.drain(to) }
		}
		err := l.launch(call, slice)
		if errors.Is(err, errFull) {
			s.sliceRows = rows / 2
			l.set.clear(s)
			continue
		}
		if err != nil {
			return err
		}
		gaveLittle := max(s.count*s.rowBytes(), s.arena.textBytes()) < s.maxBytes/4
		if rows == s.sliceRows && gaveLittle && s.count < to.Wanted() {
			s.sliceRows = min(2*rows, maxLaunchRows)
		}
		if err := l.drain(to); err != nil {
			return err
		}
		segments = rest
	}
	return nil
}

// expectRows gives a new result the room that it would otherwise stall for, once or more. A pipeline that reads
// a state mostly gives a row for each, and of a scan little can be said.
func (l *Launcher) expectRows(rows int64) {
	const likelyTextBytes = 32
	s := l.target
	if l.set.config.TinyStates || l.step.State == nil {
		return
	}
	rows = min(rows, s.maxBytes/s.rowBytes())
	if rows > s.capacity {
		l.set.resize(s, rows)
	}
	textBytes := rows * int64(len(s.textWords())) * likelyTextBytes
	if textBytes > 0 && s.arena.current.Size == 0 && s.maxBytes >= leastArenaChunk {
		l.growArena(min(textBytes, s.maxBytes/4))
	}
}

// drain delivers the rows that the result holds, and clears it.
func (l *Launcher) drain(to Consumer) error {
	s := l.target
	defer l.set.clear(s)
	if s.count == 0 {
		return nil
	}
	held := memory.Holding{Account: to.Host}
	defer held.Release()
	if err := held.Set(2*s.count*s.rowBytes() + s.arena.textBytes()); err != nil {
		return err
	}
	s.deliveredBytes += s.count*s.rowBytes() + s.arena.textBytes()
	if s.deliveredBytes >= largeResultBytes && l.set.narrowsOnDevice(s) {
		result, err := l.set.resultColumns(s, to.Columns)
		if err != nil {
			return err
		}
		if result != nil {
			return to.Deliver(result)
		}
	}
	defer l.set.mover.release()
	rows, err := l.set.mover.download(s, s.rows, s.count, s.arena.usedParts()...)
	if err != nil {
		return err
	}
	rows.restoreOrder()
	result, err := rows.result(s, to.Columns)
	if err != nil {
		return err
	}
	return to.Deliver(result)
}

// restoreOrder is a radix sort by each row's first word, which is its row in the source.
func (h *hostRows) restoreOrder() {
	const digitBits = 11
	keys := make([]uint64, len(h.order))
	for i := range keys {
		keys[i] = h.words[i*h.rowWords]
	}
	if slices.IsSorted(keys) {
		return
	}
	least := slices.Min(keys)
	span := slices.Max(keys) - least
	sorted := make([]int32, len(h.order))
	for shift := 0; span>>shift != 0; shift += digitBits {
		digit := func(row int32) uint64 { return (keys[row] - least) >> shift % (1 << digitBits) }
		// next is where the next row with each digit goes.
		var next [1<<digitBits + 1]int32
		for _, row := range h.order {
			next[digit(row)+1]++
		}
		for i := 1; i < len(next); i++ {
			next[i] += next[i-1]
		}
		for _, row := range h.order {
			sorted[next[digit(row)]] = row
			next[digit(row)]++
		}
		h.order, sorted = sorted, h.order
	}
}
