package vec

import "github.com/gqc-dev/gqc/ir"

// Batch is rows held as one vector for each field.
type Batch struct {
	Rows   int
	Fields []Vector
}

// NewBatch returns an empty batch.
func NewBatch(reps []ir.Rep) *Batch { return &Batch{Fields: NewAll(reps, 0)} }

// Empty returns a batch with the same types, and room for some rows.
func (b *Batch) Empty(room int) *Batch {
	empty := &Batch{Fields: make([]Vector, len(b.Fields))}
	for i, field := range b.Fields {
		empty.Fields[i] = New(field.Rep(), room)
		empty.Fields[i].Resize(0)
	}
	return empty
}

// Append copies the first n rows of fields.
func (b *Batch) Append(fields []Vector, n int) {
	for i, field := range b.Fields {
		field.Append(fields[i], n)
	}
	b.Rows += n
}

// AppendAt copies the rows of fields at index.
func (b *Batch) AppendAt(fields []Vector, index []int32) {
	for i, field := range b.Fields {
		field.AppendAt(fields[i], index)
	}
	b.Rows += len(index)
}

// Slice returns a view of the rows in [from, to).
func (b *Batch) Slice(from, to int) *Batch {
	view := b.Empty(0)
	for i, field := range view.Fields {
		field.View(b.Fields[i], from, to)
	}
	view.Rows = to - from
	return view
}

// Bytes is the memory that the batch owns.
func (b *Batch) Bytes() (total int64) {
	for _, field := range b.Fields {
		total += field.Bytes()
	}
	return total
}

// TextBytes counts the bytes of all its strings.
func (b *Batch) TextBytes() (total int64) {
	for _, field := range b.Fields {
		if texts, ok := field.(*Of[string]); ok {
			for _, text := range texts.Values[:b.Rows] {
				total += int64(len(text))
			}
		}
	}
	return total
}

// Width returns the bytes that a row takes, less those of its strings.
func Width(reps []ir.Rep) (total int64) {
	for _, rep := range reps {
		total += [...]int64{ir.Bool: 1, ir.I64: 8, ir.F64: 8, ir.I128: 16, ir.Str: 16}[rep]
	}
	return total
}

// Reps returns the types of its fields.
func (b *Batch) Reps() []ir.Rep {
	reps := make([]ir.Rep, len(b.Fields))
	for i, field := range b.Fields {
		reps[i] = field.Rep()
	}
	return reps
}

// CompareRows orders row i of some fields and row j of others.
func CompareRows(order []ir.OrderKey, a []Vector, i int, b []Vector, j int) int {
	for _, key := range order {
		if c := a[key.Field].Compare(i, b[key.Field], j); c != 0 {
			if key.Descending {
				return -c
			}
			return c
		}
	}
	return 0
}
