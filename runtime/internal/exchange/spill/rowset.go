package spill

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// Size describes some rows. Bytes is what they take in memory, of which Text is their strings.
type Size struct{ Rows, Bytes, Text int64 }

// Plus adds two sizes.
func (s Size) Plus(t Size) Size { return Size{s.Rows + t.Rows, s.Bytes + t.Bytes, s.Text + t.Text} }

// SizeOf measures a batch.
func SizeOf(batch *column.Batch) Size {
	return Size{int64(batch.Rows), batch.Bytes(), batch.TextBytes()}
}

// RowBytes is what a row of some machine types takes, besides the bytes of its strings.
func RowBytes(reps []ir.Rep) int64 {
	return (&vec.Builder{Rows: 1, Fields: vec.NewAll(reps, 1)}).Batch().Bytes()
}

// Block is at least one row.
type Block struct {
	Size
	// Read may be called from any goroutine, and its batch must not be changed.
	Read func() (*column.Batch, error)
	// Packed, if set, returns what Encode would make of that batch, without the work.
	Packed func() ([]byte, error)

	free func()
	// bucket is set if all the rows are known to have hashes in one range.
	bucket bucket
}

// Encoded returns the block's rows as Encode makes them.
func (b Block) Encoded() ([]byte, error) {
	if b.Packed != nil {
		return b.Packed()
	}
	batch, err := b.Read()
	if err != nil {
		return nil, err
	}
	return Encode(batch), nil
}

// HeldPacked returns a block of an encoded batch that no store counts.
func HeldPacked(size Size, packed []byte) Block {
	return packedBlock(size, func() ([]byte, error) { return packed, nil }, nil)
}

func packedBlock(size Size, packed func() ([]byte, error), free func()) Block {
	read := func() (*column.Batch, error) {
		encoded, err := packed()
		if err != nil {
			return nil, err
		}
		return Decode(encoded)
	}
	return Block{Size: size, Read: read, Packed: packed, free: free}
}

// Held returns a block of a batch that no store counts.
func Held(batch *column.Batch) Block {
	return Block{Size: SizeOf(batch), Read: func() (*column.Batch, error) { return batch, nil }}
}

// RowSet is rows with the same fields.
type RowSet []Block

// Size adds up the blocks.
func (set RowSet) Size() (total Size) {
	for _, b := range set {
		total = total.Plus(b.Size)
	}
	return total
}

// Free gives up the blocks' room in their store. Views of them free nothing.
func (set RowSet) Free() {
	for _, b := range set {
		if b.free != nil {
			b.free()
		}
	}
}

// Share returns the row set for so many owners. Its room is given up once each has freed its own.
func (set RowSet) Share(owners int) []RowSet {
	shares := make([]RowSet, owners)
	for _, b := range set {
		left := new(atomic.Int64)
		left.Store(int64(owners))
		for i := range shares {
			own := b
			own.free = sync.OnceFunc(func() {
				if left.Add(-1) == 0 {
					RowSet{b}.Free()
				}
			})
			shares[i] = append(shares[i], own)
		}
	}
	return shares
}

// Each reads the blocks in order.
func (set RowSet) Each(visit func(*column.Batch) error) error {
	for _, b := range set {
		batch, err := b.Read()
		if err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Chunks cuts the row set into runs of blocks, each as long as fits allows but at least one block.
func (set RowSet) Chunks(fits func(Size) bool) (chunks []RowSet) {
	for len(set) > 0 {
		n, size := 1, set[0].Size
		for n < len(set) && fits(size.Plus(set[n].Size)) {
			size = size.Plus(set[n].Size)
			n++
		}
		chunks = append(chunks, set[:n])
		set = set[n:]
	}
	return chunks
}

// mapped returns a view in which each batch is changed, given the number of its first row.
func (set RowSet) mapped(change func(batch *column.Batch, first int64) *column.Batch) RowSet {
	view := make(RowSet, len(set))
	var rows int64
	for i, b := range set {
		first := rows
		read := func() (*column.Batch, error) {
			batch, err := b.Read()
			if err != nil {
				return nil, err
			}
			return change(batch, first), nil
		}
		view[i] = Block{Size: b.Size, Read: read, bucket: b.bucket}
		rows += b.Rows
	}
	return view
}

// Slice returns a view of the rows in [from, to). Its sizes in bytes may be too large.
func (set RowSet) Slice(from, to int64) RowSet {
	part := func(first, rows int64) (int, int) {
		return int(min(max(from-first, 0), rows)), int(min(max(to-first, 0), rows))
	}
	view := set.mapped(func(batch *column.Batch, first int64) *column.Batch {
		return batch.Slice(part(first, int64(batch.Rows)))
	})
	var first int64
	for i, b := range set {
		begin, end := part(first, b.Rows)
		view[i].Rows = int64(end - begin)
		first += b.Rows
	}
	return slices.DeleteFunc(view, func(b Block) bool { return b.Rows <= 0 })
}

// WithField returns a view that keeps the first fields, and adds one that follows from each row's number.
func WithField[T column.Machine](set RowSet, kept int, value func(row int64) T) RowSet {
	return set.mapped(func(batch *column.Batch, first int64) *column.Batch {
		added := make(column.Array[T], batch.Rows)
		for i := range added {
			added[i] = value(first + int64(i))
		}
		return &column.Batch{Rows: batch.Rows, Columns: append(batch.Columns[:kept:kept], column.Column{Values: added})}
	})
}

// Batches reads all the blocks.
func (set RowSet) Batches() (batches []*column.Batch, err error) {
	err = set.Each(func(batch *column.Batch) error {
		batches = append(batches, batch)
		return nil
	})
	return batches, err
}
