package inmemory

import (
	"context"
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// keptDecoder is a column of a Kept table, or a field within one, as a scan reads it.
type keptDecoder struct {
	table *Kept
	index int
	match *format.Match
}

// Decoder implements format.Layout.
func (t *Kept) Decoder(index int, as ir.Field) (format.Decoder, error) {
	match, err := t.schema.Columns[index].Match(as)
	return &keptDecoder{t, index, match}, err
}

func (d *keptDecoder) Chunk(_ format.Chunks, split int) format.Chunk {
	chunk := d.table.splits[split][d.index].Chunk
	switch {
	case len(d.match.Route) > 0:
		chunk.Stats = format.Stats{AnyNull: true, AnyFilled: true}
	case d.match.Conversion != nil:
		chunk.Stats = d.match.Conversion.Stats(chunk.Stats)
	}
	return chunk
}

func (d *keptDecoder) read(split int) (column.Column, error) {
	rows := int(d.table.splitRows[split])
	c, err := d.table.splits[split][d.index].read()
	if err == nil && len(d.match.Route) > 0 {
		c, err = fieldOf(c, rows, d.match)
	}
	m := d.match
	switch {
	case err != nil:
		return c, err
	case m.Conversion != nil:
		return m.Conversion.Column(c, rows)
	case !m.Type.IsNested() || servesAs(m.Stored.Type, m.Type):
		return c, nil
	}
	return column.Collect(m.Type, rows, func(row int) (ir.Datum, error) {
		if c.IsNull(row) {
			return ir.NullDatum(m.Type), nil
		}
		return convert(ir.Datum{Const: c.At(row, ir.Str)}, m)
	})
}

// fieldOf takes the field that a match's route leads to out of a column of structs.
func fieldOf(c column.Column, rows int, m *format.Match) (column.Column, error) {
	var fields column.Unnester
	fields.Reset(m.Stored.Type)
	for row := range rows {
		item, valid := c.StringAt(row), !c.IsNull(row)
		for i := 0; valid && i < len(m.Route); i++ {
			item, valid = nested.Varying.Item(item, m.Route[i])
		}
		if !valid {
			item = ""
		}
		fields.Add(item, valid)
	}
	return fields.Column()
}

// servesAs reports whether values of one type can be given as they are to a scan that reads another.
// A field whose type is that of a bare NULL is never looked at, so its bytes may stay.
func servesAs(stored, wanted ir.Type) bool {
	if stored == wanted {
		return true
	}
	if !stored.IsNested() || stored.Kind != wanted.Kind || stored.Length() != wanted.Length() || len(stored.Fields()) != len(wanted.Fields()) {
		return false
	}
	for i, to := range wanted.Fields() {
		from := stored.Fields()[i]
		isIgnored := wanted.Kind == ir.Struct && to.Type.Kind == ir.Null
		if !isIgnored && (to.Name != from.Name || from.Nullable && !to.Nullable || !servesAs(from.Type, to.Type)) {
			return false
		}
	}
	return true
}

// convert gives a value the type that a schema file declares for it.
func convert(value ir.Datum, m *format.Match) (_ ir.Datum, err error) {
	switch {
	case value.Null && !m.Nullable:
		return value, format.ErrNull
	case value.Null:
		return ir.NullDatum(m.Type), nil
	case m.Conversion != nil:
		value.Const, err = m.Conversion.Value(value.Bits)
		return value, err
	case !m.Type.IsNested():
		return value, nil
	}
	stored := m.Stored.Type.Items(value.Str)
	if m.Type.Kind == ir.Array && len(stored) != m.Type.Length() {
		return value, fmt.Errorf("a list has %d elements, and the schema says %s", len(stored), format.TypeInError(m.Type))
	}
	items := stored
	if m.Type.Kind == ir.Struct {
		items = make([]ir.Datum, len(m.Items))
	}
	for i := 0; i < len(items) && err == nil; i++ {
		switch {
		case m.Type.Kind != ir.Struct:
			items[i], err = convert(stored[i], &m.Items[0])
		case m.Items[i].Stored == nil:
			items[i].Null = true
		default:
			items[i], err = convert(stored[m.Items[i].Stored.Index], &m.Items[i])
		}
	}
	if err != nil {
		return value, err
	}
	return ir.Datum{Const: m.Type.Nest(items...)}, nil
}

// keptReader keeps the last split that it has read, since the next span is often of the same.
type keptReader struct {
	options format.ReadOptions
	split   format.Split
	columns []column.Column
}

// NewReader implements format.Layout.
func (*Kept) NewReader(options format.ReadOptions) format.Reader {
	return &keptReader{options: options}
}

func (r *keptReader) Read(ctx context.Context, span *format.Span, visit func(*column.Batch) error) error {
	if span.Split != r.split {
		if err := r.load(span.Split); err != nil {
			return err
		}
	}
	columns := make([]column.Column, len(r.columns))
	for i, c := range r.columns {
		if c.Values != nil {
			columns[i] = c.Slice(int(span.First), int(span.First+span.Count))
		}
	}
	return format.Deliver(ctx, span, columns, &r.options, visit)
}

func (r *keptReader) load(split format.Split) (err error) {
	columns := make([]column.Column, len(split.File.Columns))
	for i, c := range split.File.Columns {
		if c.Constant != nil {
			continue
		}
		columns[i], err = c.Decoder.(*keptDecoder).read(split.Index)
		if err != nil {
			return split.Wrap(i, err)
		}
	}
	r.split, r.columns = split, columns
	return nil
}

func (*keptReader) Close() {}
