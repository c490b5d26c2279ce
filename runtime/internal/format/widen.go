package format

import (
	"fmt"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Conversion is the arithmetic that turns integers of one type into values of another.
type Conversion struct {
	From, To ir.Type
	// Cast reports whether it takes the value.
	Cast cast
	// Refusal gives the error for a value that Cast does not take.
	Refusal func(value string) error
	// Stats converts what a footer says of the values.
	Stats func(Stats) Stats
}

// Widening returns how a column is read as a declared type, which has to be as wide as its own.
// The conversion is nil if the values need none.
func (c *StoredColumn) Widening(declared ir.Type) (*Conversion, error) {
	if c.Unsupported == "" && (!c.Type.IsNested() && !declared.IsNested() || declared.MapLeaves(withoutZone).Covers(c.Type.MapLeaves(withoutZone))) {
		if hasSameBits(c.Type, declared) {
			return nil, nil
		}
		if convert := castOf(c.Type, declared); convert != nil {
			return widening(c.Type, declared, convert), nil
		}
	}
	return nil, fmt.Errorf("column %q is %s in the file, and %s in the schema", c.Name, c.TypeName(), TypeInError(declared))
}

// withoutZone is for a timestamp in a nested value, whose ticks are read as they are stored.
func withoutZone(t ir.Type) ir.Type {
	if t.IsTemporal() && t.IsZoned() {
		return ir.TimestampType(false, t.InNanos())
	}
	return t
}

func widening(from, to ir.Type, convert cast) *Conversion {
	return &Conversion{
		From: from, To: to, Cast: convert,
		Refusal: func(value string) error { return fmt.Errorf("the %s %s is out of range for %s", from, value, to) },
		Stats: func(s Stats) Stats {
			var okMin, okMax bool
			s.Min, okMin = convert(s.Min.Bits)
			s.Max, okMax = convert(s.Max.Bits)
			keepsOrder := !to.IsFloat() || from.Scale == 0 // two roundings need not
			s.Bounded = s.Bounded && okMin && okMax && keepsOrder
			return s
		},
	}
}

// Value converts one value.
func (c *Conversion) Value(v int128.Int) (ir.Const, error) {
	converted, ok := c.Cast(v)
	if !ok {
		return ir.Const{}, c.Refusal(c.From.Text(ir.WideConst(c.From.Rep(), v)))
	}
	return converted, nil
}

// Column converts so many rows of any layout, into a new array.
func (c *Conversion) Column(from column.Column, rows int) (column.Column, error) {
	return column.Collect(c.To, rows, func(row int) (ir.Datum, error) {
		if from.IsNull(row) {
			return ir.NullDatum(c.To), nil
		}
		value, err := c.Value(from.At(row, ir.I128).Bits)
		return ir.Datum{Const: value}, err
	})
}

// hasSameBits reports whether values stored as one type can be read as another without any arithmetic.
func hasSameBits(stored, declared ir.Type) bool {
	return declared.Covers(stored) && declared.Scale == stored.Scale ||
		stored.Rep() == ir.Str && declared.Rep() == ir.Str || // old writers leave text unmarked
		areMoments(stored, declared) && stored.TicksPerDay() == declared.TicksPerDay() // every zone is UTC
}

func areMoments(a, b ir.Type) bool {
	return a.IsTemporal() && b.IsTemporal() || a.IsTime() && b.IsTime()
}

// A cast reports whether the value is in range.
type cast = func(int128.Int) (ir.Const, bool)

// castOf returns nil unless the types widen by arithmetic.
func castOf(from, to ir.Type) cast {
	switch {
	case from.IsExact() && to.IsFloat():
		return func(v int128.Int) (ir.Const, bool) { return ir.FloatConst(ToFloat(v, from.Scale, to)), true }
	case from.IsExact() && (to.Covers(from) || isWidest(to) && to.Scale >= from.Scale):
		return scaling(int128.Pow10(to.Scale-from.Scale), to)
	case areMoments(from, to) && to.TicksPerDay() > from.TicksPerDay():
		scale := scaling(int128.From64(to.TicksPerDay()/from.TicksPerDay()), to)
		return func(v int128.Int) (ir.Const, bool) {
			ticks := v.Int64()
			if from.IsTemporal() && (ticks == from.Infinity() || ticks == -from.Infinity()) {
				return ir.IntConst(ticks / from.Infinity() * to.Infinity()), true
			}
			return scale(v)
		}
	}
	return nil
}

// isWidest reports whether a type is a decimal with no digits to spare. It takes any value that fits,
// since no type would cover both it and one of a smaller scale.
func isWidest(t ir.Type) bool { return t.Kind == ir.Decimal && t.Precision == ir.MaxPrecision }

func scaling(factor int128.Int, to ir.Type) cast {
	lo, hi := to.Range()
	return func(v int128.Int) (ir.Const, bool) {
		scaled := v.Mul(factor)
		return ir.WideConst(to.Rep(), scaled), !v.MulOverflows(factor) && !scaled.Less(lo) && !hi.Less(scaled)
	}
}

// ToFloat rounds as the SQL cast does, which converts the whole part of a long decimal apart.
func ToFloat(v int128.Int, scale int, to ir.Type) float64 {
	round := func(f float64) float64 { return f }
	exact := int64(1 << 53) // the greatest integer up to which the type holds all
	if to.Kind == ir.Float {
		round = func(f float64) float64 { return float64(float32(f)) }
		exact = 1 << 24
	}
	convert := func(v int128.Int) float64 {
		if to.Kind == ir.Float && v.IsInt64() {
			return float64(float32(v.Int64()))
		}
		return round(v.Float64())
	}
	divisor := round(math.Pow10(scale))
	if scale == 0 || v.IsInt64() && -exact <= v.Int64() && v.Int64() <= exact {
		return round(convert(v) / divisor)
	}
	whole, fraction := v.DivRem(int128.Pow10(scale))
	return round(convert(whole) + round(convert(fraction)/divisor))
}

// FromFloat16 is exact. It moves the exponent and the fraction to a float32's places, and corrects the bias.
func FromFloat16(half uint16) float32 {
	bits := uint32(half&0x8000)<<16 | uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 {
		return math.Float32frombits(bits | 0x7f800000)
	}
	return math.Float32frombits(bits) * 0x1p112
}

// CommonType returns the type that DuckDB gives a column that has two, or else the first.
func CommonType(a, b ir.Type) ir.Type {
	switch {
	case a == b || a.IsNested() || b.IsNested():
	case a.Rep() == ir.Str && b.Rep() == ir.Str:
		if a.Kind == ir.Blob || b.Kind == ir.Blob {
			return ir.Blob.Type()
		}
		return ir.Varchar.Type()
	case a.IsTemporal() && b.IsTemporal():
		return ir.TimestampType(a.IsZoned() || b.IsZoned(), a.InNanos() || b.InNanos())
	case a.IsTime() && b.IsTime() && !a.InNanos() && b.Kind != ir.Time:
		return b
	case a.IsNumeric() && b.IsNumeric():
		return commonNumber(a, b)
	}
	return a
}

func commonNumber(a, b ir.Type) ir.Type {
	switch {
	case a.Kind == ir.Double || b.Kind == ir.Double:
		return ir.Double.Type()
	case a.IsFloat() || b.IsFloat():
		return ir.Float.Type()
	case a.IsInteger() && b.IsInteger():
		for _, kind := range []ir.Kind{a.Kind, b.Kind, ir.SmallInt, ir.Integer, ir.BigInt} {
			if t := kind.Type(); t.Covers(a) && t.Covers(b) {
				return t
			}
		}
		return ir.HugeInt.Type()
	}
	a, b = a.AsDecimal(), b.AsDecimal()
	whole, scale := max(a.Precision-a.Scale, b.Precision-b.Scale), max(a.Scale, b.Scale)
	return ir.DecimalType(min(whole+scale, ir.MaxPrecision), scale)
}
