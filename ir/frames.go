package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Frames lets the pipeline that reads some sorted rows see the others too, as a window function does.
// The rows may be read in several parts, each with indices of its own.
type Frames struct {
	// Keys counts the first fields. Rows that agree in them are in one part, and the order keeps them together.
	Keys      int
	Summaries []Summary
}

// SummaryKind is what a Summary gives for a range of rows.
type SummaryKind uint8

// The kinds of summary. The last field of a Lowest, a Highest or a Comoment is a bool, and rows count only where it is true.
const (
	Total     SummaryKind = iota // the sum of a number, which wraps around
	Lowest                       // the index of the first row with the least integer or string, or -1
	Highest                      // likewise, with the greatest
	Comoment                     // of two floats: the sum of the products of their distances from their means
	WideTotal                    // the sum of an i64, as an i128
	// These two total a one or a zero for each row.
	Trues  // one where a bool is true
	Starts // one for the first row, and for each that differs from the row before in any of the fields
	// Ordering is for the ops below and nth alone. Its field is an i64 from 0 to the number of rows.
	Ordering
)

var summaryNames = [...]string{"total", "lowest", "highest", "comoment", "widetotal", "trues", "starts", "ordering"}

// Summary is a value that any range of rows has, and that the fold op finds in at most logarithmic time.
type Summary struct {
	Kind   SummaryKind
	Fields []int
}

func (m Summary) String() string {
	return fmt.Sprintf("%s [%s]", summaryNames[m.Kind], join(m.Fields, func(field int) string { return fmt.Sprint(field) }))
}

// Rep returns the type of the summary of a state with these fields.
func (m Summary) Rep(fields []Rep) Rep {
	switch m.Kind {
	case Lowest, Highest, Trues, Starts:
		return I64
	case WideTotal:
		return I128
	}
	return fields[m.Fields[0]]
}

// takes returns the types that each of the summary's fields may have.
func (m Summary) takes() []repSet {
	const ordered, flag = integers | 1<<Str, 1 << Bool
	switch m.Kind {
	case Total:
		return []repSet{numbers}
	case Lowest, Highest:
		return []repSet{ordered, flag}
	case Comoment:
		return []repSet{1 << F64, 1 << F64, flag}
	case WideTotal, Ordering:
		return []repSet{1 << I64}
	case Trues:
		return []repSet{flag}
	}
	return slices.Repeat([]repSet{ordered | flag}, max(len(m.Fields), 1))
}

// HasOrdering reports whether any summary is one.
func (f *Frames) HasOrdering() bool {
	return slices.ContainsFunc(f.Summaries, func(m Summary) bool { return m.Kind == Ordering })
}

func verifyFrames(s *State) error {
	if s.Kind != Rows || s.Window != nil || len(s.Order) == 0 || s.Frames.Keys > len(s.Fields) || slices.Contains(s.Fields[:s.Frames.Keys], F64) {
		return errors.New("frames are for all of some rows that are sorted by their keys")
	}
	suits := func(field int, reps repSet) bool { return field < len(s.Fields) && reps>>s.Fields[field]&1 == 1 }
	for _, m := range s.Frames.Summaries {
		if !slices.EqualFunc(m.Fields, m.takes(), suits) {
			return fmt.Errorf("there is no summary %s", m)
		}
	}
	return nil
}

// frameSignature is the verifier's signature for an op that sees frames.
func frameSignature(s *State, v *Value) (args []Rep, result Rep, ok bool) {
	within := func(n int) bool { return 0 <= v.Index && v.Index < n }
	switch operand := v.Op.Info().Operand; {
	case s == nil || s.Frames == nil:
	case operand == NoOperand:
		return nil, I64, true
	case v.Op == OpJoin:
		return []Rep{I64, I64, Str}, Str, within(len(s.Fields)-1) && s.Fields[v.Index] == Str && s.Fields[v.Index+1] == Bool
	case operand == FieldOperand && within(len(s.Fields)):
		return []Rep{I64}, s.Fields[v.Index], true
	case operand == OrderOperand && within(len(s.Order)):
		return []Rep{I64, I64, s.Fields[s.Order[v.Index].Field]}, I64, true
	case operand == SummaryOperand && within(len(s.Frames.Summaries)):
		m := s.Frames.Summaries[v.Index]
		if v.Op == OpBelow || v.Op == OpNth || m.Kind == Ordering {
			return []Rep{I64, I64, I64}, I64, m.Kind == Ordering && v.Op >= OpBelow
		}
		counts := m.Kind == Trues || m.Kind == Starts || m.Kind == Total && m.Rep(s.Fields) == I64
		return []Rep{I64, I64}, m.Rep(s.Fields), v.Op == OpFold || counts
	}
	return nil, Void, false
}
