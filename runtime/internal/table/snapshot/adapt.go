package snapshot

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// widening returns how the values of a flat field are read as a type. It is nil if they need no arithmetic.
func (f *Field) widening(as ir.Type) (*format.Conversion, error) {
	own := format.StoredColumn{TableColumn: ir.TableColumn{Field: ir.Field{Name: f.Name, Type: f.Type}, Unsupported: f.Unsupported}}
	return own.Widening(as)
}

// convert returns a value of the field as one of a type that the field can be read as.
func (f *Field) convert(v Value, as ir.Type) (ir.Datum, error) {
	if !v.Filled || as.Kind == ir.Null {
		return ir.NullDatum(as), nil
	}
	if as.IsNested() {
		return f.convertNested(v, as)
	}
	conversion, err := f.widening(as)
	if conversion != nil {
		v.Const, err = conversion.Value(v.Const.Bits)
	}
	v.Const.Rep = as.Rep()
	return ir.Datum{Const: v.Const}, err
}

func (f *Field) convertNested(v Value, as ir.Type) (_ ir.Datum, err error) {
	items := make([]ir.Datum, len(v.Items))
	if as.Kind == ir.Struct {
		items = make([]ir.Datum, len(as.Fields()))
	}
	if as.Kind == ir.Array && len(items) != as.Length() {
		return ir.Datum{}, fmt.Errorf("the default of %q has %d elements, and the schema says %s", f.Name, len(items), format.TypeInError(as))
	}
	for i := range items {
		wanted := as.ItemField(i)
		if as.Kind != ir.Struct {
			items[i], err = f.Items[0].convert(v.Items[i], wanted.Type)
		} else if item := f.itemOf(as, i); item != nil {
			items[i], err = item.convert(v.Items[f.indexOf(item)], wanted.Type)
		} else {
			items[i] = ir.NullDatum(wanted.Type)
		}
		if err == nil && items[i].Null && !wanted.Nullable && wanted.Type.Kind != ir.Null {
			err = fmt.Errorf("the default of %q: %w", f.Name, format.ErrNull)
		}
		if err != nil {
			return ir.Datum{}, err
		}
	}
	return ir.Datum{Const: as.Nest(items...)}, nil
}

// adaptFlat covers the ways in which tables' writers store a type that plain files may not be read in.
// After an update, deltalake leaves a number in the type of the expression that gave it.
func adaptFlat(wanted ir.Type, stored *format.StoredColumn) (read ir.Type, _ Adapter) {
	own := stored.Type
	_, misfit := stored.Widening(wanted)
	switch {
	case misfit == nil || stored.Unsupported != "":
	case wanted.Kind == ir.UUID && own.Kind == ir.Blob:
		return own, uuidOfBytes
	case wanted == ir.TimestampType(wanted.IsZoned(), false) && own.IsTemporal() && own.InNanos():
		return own, func(c ir.Const) (ir.Datum, error) {
			return ir.Datum{Const: ir.IntConst(calendar.FloorDiv(c.Int(), wanted.NanosPerTick()))}, nil
		}
	case wanted.Kind == ir.Float && own.Kind == ir.Double:
		return own, func(c ir.Const) (ir.Datum, error) {
			return ir.Datum{Const: ir.FloatConst(float64(float32(c.Float())))}, nil
		}
	case wanted.IsExact() && own.IsExact():
		return own, narrowing(own, wanted)
	}
	return wanted, nil
}

func uuidOfBytes(c ir.Const) (ir.Datum, error) {
	id, err := uuid.FromBytes([]byte(c.Str))
	return ir.Datum{Const: ir.UUIDConst(id)}, err
}

// narrowing takes the values that the other type holds exactly.
func narrowing(from, to ir.Type) Adapter {
	factor, divisor := int128.Pow10(max(to.Scale-from.Scale, 0)), int128.Pow10(max(from.Scale-to.Scale, 0))
	return func(c ir.Const) (ir.Datum, error) {
		value, rest := c.Bits.Mul(factor).DivRem(divisor)
		if c.Bits.MulOverflows(factor) || rest != (int128.Int{}) || !to.Holds(value) {
			return ir.Datum{}, fmt.Errorf("the file has %s, which the table's %s cannot hold", from.Text(c), to)
		}
		return ir.Datum{Const: ir.WideConst(to.Rep(), value)}, nil
	}
}

// itemChanges is what the host has to do to the items of a nested value. Both slices are nil if that is nothing.
type itemChanges struct {
	wanted ir.Type
	// These have an element, which may be nil, for each of the type's Fields.
	adapters []Adapter
	defaults []*ir.Datum
}

func (c *itemChanges) begin() {
	if c.adapters == nil {
		c.adapters = make([]Adapter, len(c.wanted.Fields()))
		c.defaults = make([]*ir.Datum, len(c.wanted.Fields()))
	}
}

func (c *itemChanges) adapt(index int, adapt Adapter) {
	if adapt != nil {
		c.begin()
		c.adapters[index] = adapt
	}
}

// leaveUnread returns what to read in place of an item that the file lacks, or that is not wanted. Its field may be nil.
func (c *itemChanges) leaveUnread(index int, f *Field) (ir.Field, error) {
	wanted := c.wanted.Fields()[index]
	unread := ir.Field{Name: fmt.Sprintf("unread %d", index), Nullable: true} // with no type, which says so
	if c.wanted.Kind != ir.Struct {
		return wanted, nil
	}
	if f == nil || wanted.Type.Kind == ir.Null {
		return unread, nil
	}
	value, err := constant(wanted, f, f.Default)
	if err == nil && !value.Constant.Null {
		c.begin()
		c.defaults[index] = value.Constant
	}
	return unread, err
}

// adapter takes the type that is read. It returns nil if that has the bytes of the wanted one.
func (c *itemChanges) adapter(read ir.Type) Adapter {
	if c.adapters == nil {
		return nil
	}
	return func(value ir.Const) (_ ir.Datum, err error) {
		items := read.Items(value.Str)
		for i, item := range items {
			index := min(i, len(c.adapters)-1) // a list's elements all have the first
			switch {
			case c.defaults[index] != nil:
				items[i] = *c.defaults[index]
			case c.adapters[index] != nil && !item.Null:
				items[i], err = c.adapters[index](item.Const)
			}
			if err != nil {
				return ir.Datum{}, err
			}
		}
		return ir.Datum{Const: c.wanted.Nest(items...)}, nil
	}
}
