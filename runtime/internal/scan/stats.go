package scan

import (
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// Stats is what a footer says of a column's values, as far as it can be trusted.
type Stats struct {
	Bounded  bool
	Min, Max ir.Const // of the file's type; a float's Max leaves NaN out
	// AnyNull and AnyFilled are false only if the opposite is certain.
	AnyNull, AnyFilled bool
	Distinct           int64 // 0 if unknown
}

func (c *Column) statsOf(s *format.Statistics, rows int64) Stats {
	// A null count of zero cannot be told from a missing one.
	stats := Stats{AnyNull: c.Nullable, AnyFilled: !c.Nullable || s.NullCount != rows, Distinct: s.DistinctCount}
	least, greatest := s.MinValue, s.MaxValue
	// The deprecated fields were compared as signed values, which is right only for these.
	if least == nil && greatest == nil && (c.Storage == Signed32 || c.Storage == Signed64) && !c.Type.IsUnsigned() {
		least, greatest = s.Min, s.Max
	}
	var okMin, okMax bool
	stats.Min, okMin = c.decodeBound(least)
	stats.Max, okMax = c.decodeBound(greatest)
	stats.Bounded = okMin && okMax && ir.Compare(stats.Min, stats.Max) <= 0
	return stats
}

func (c *Column) decodeBound(b []byte) (ir.Const, bool) {
	if c.stored != nil || c.Storage == Int96 {
		return ir.Const{}, false
	}
	if c.Type.Rep() == ir.Str {
		return ir.StrConst(string(b)), b != nil
	}
	if len(b) != max(c.Width, 1) {
		return ir.Const{}, false
	}
	v := vec.New(c.Type.Rep(), 1)
	if err := (&plainDecoder{column: c, bytes: b}).decode(v, 1); err != nil {
		return ir.Const{}, false
	}
	bound := v.At(0)
	return bound, bound.Rep != ir.F64 || !math.IsNaN(bound.Float())
}

// Merge returns the statistics of two runs of rows together.
func (s Stats) Merge(other Stats) Stats {
	s.AnyNull = s.AnyNull || other.AnyNull
	switch {
	case !other.AnyFilled:
	case !s.AnyFilled:
		s.AnyFilled, s.Bounded, s.Min, s.Max = true, other.Bounded, other.Min, other.Max
	case s.Bounded && other.Bounded:
		if ir.Compare(other.Min, s.Min) < 0 {
			s.Min = other.Min
		}
		if ir.Compare(other.Max, s.Max) > 0 {
			s.Max = other.Max
		}
	default:
		s.Bounded = false
	}
	return s
}
