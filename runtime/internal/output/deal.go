package output

import (
	"encoding/binary"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// dealer splits rows by the values of their keys. Goroutines may share it.
type dealer struct {
	fields       []ir.Field
	keys, values []int // indices into fields
}

// piece is the rows of one partition among some that were dealt.
type piece struct {
	// identity is the same for the pieces of one partition, and for no others.
	identity string
	// keys has the keys' values in the row first.
	keys  []column.Column
	first int
	rows  *column.Batch // without the keys
}

// deal returns pieces that have their rows in the batch's order.
func (d *dealer) deal(batch *column.Batch) []piece {
	pieces, owners := d.findPieces(pick(batch.Columns, d.keys), batch.Rows)
	values := &column.Batch{Rows: batch.Rows, Columns: pick(batch.Columns, d.values)}
	if len(pieces) == 1 {
		pieces[0].rows = values
		return pieces
	}
	// This is a counting sort of the rows by their pieces.
	next := make([]int32, len(pieces)+1)
	for _, owner := range owners {
		next[owner+1]++
	}
	for i := range pieces {
		next[i+1] += next[i]
	}
	sorted := make([]int32, batch.Rows)
	for row, owner := range owners {
		sorted[next[owner]] = int32(row)
		next[owner]++
	}
	var start int32
	for i := range pieces {
		pieces[i].rows = values.Take(sorted[start:next[i]])
		start = next[i]
	}
	return pieces
}

// findPieces returns the pieces without their rows, and the index of each row's piece.
func (d *dealer) findPieces(keys []column.Column, rows int) (pieces []piece, owners []int32) {
	spellers := make([]format.Speller, len(keys))
	for i, key := range keys {
		spellers[i] = format.NewSpeller(d.fields[d.keys[i]].Type, key, "")
	}
	owners = make([]int32, rows)
	known := map[string]int32{}
	var identity []byte
	for row := range owners {
		identity = appendIdentity(identity[:0], keys, spellers, row)
		owner, found := known[string(identity)]
		if !found {
			owner = int32(len(pieces))
			pieces = append(pieces, piece{identity: string(identity), keys: keys, first: row})
			known[pieces[owner].identity] = owner
		}
		owners[row] = owner
	}
	return pieces, owners
}

// appendIdentity spells the keys, as a folder's name does. After each comes its length plus one, or 0 for NULL.
func appendIdentity(dst []byte, keys []column.Column, spellers []format.Speller, row int) []byte {
	for i := range keys {
		start, mark := len(dst), 0
		if keys[i].Validity.Has(row) {
			dst = spellers[i](dst, row)
			mark = 1 + len(dst) - start
		}
		dst = binary.LittleEndian.AppendUint32(dst, uint32(mark))
	}
	return dst
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = all[index]
	}
	return picked
}
