package textfile

import (
	"fmt"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Spelling is how a column writes its numbers or its dates.
type Spelling struct {
	// Point and Group are as a cell.Rule's.
	Point, Group byte
	Layout       string
}

// Plain is the spelling that a cast takes.
var Plain = Spelling{Point: '.', Group: cell.None}

// ruleOf reports false for a type that no text is read as.
func ruleOf(t ir.Type, s Spelling) (r cell.Rule, ok bool) {
	r = cell.Rule{Point: s.Point, Group: s.Group, Scale: t.Scale}
	switch {
	case t.IsInteger():
		r.Kind = cell.Integer
	case t.IsTime():
		r.Kind = cell.Time
	case t.IsTemporal() && t.IsZoned():
		r.Kind = cell.ZonedTimestamp
	case t.IsTemporal() && t.Kind != ir.Date:
		r.Kind = cell.Timestamp
	default:
		r.Kind, ok = cellKinds[t.Kind]
		if !ok {
			return r, false
		}
	}
	if r.Kind >= cell.Time {
		r.Layout, r.Scale = s.Layout, 6
	}
	if t.InNanos() {
		r.Scale = 9
	}
	if r.Kind >= cell.Time || t.IsExact() {
		r.Least, r.Greatest = t.Range()
	}
	return r, true
}

var cellKinds = map[ir.Kind]int{
	ir.Varchar: cell.Text, ir.JSON: cell.Document, ir.Boolean: cell.Boolean, ir.Decimal: cell.Decimal,
	ir.Float: cell.Float, ir.Double: cell.Double, ir.UUID: cell.UUID, ir.Date: cell.Date,
}

// Fault places an error in the column, in the record that starts at a place.
func (c *Column) Fault(at int, err error) error {
	return &Fault{At: int64(at), Column: ir.PathText(c.Name), Err: err}
}

// BadValue is the Fault for a text that the column's rule refuses.
func (c *Column) BadValue(at int, text string) error {
	return c.Fault(at, fmt.Errorf("%w%s", NotA(c.Type, c.Rule, text), c.Advice))
}

// NotA says that a text is no value of a type.
func NotA(t ir.Type, r cell.Rule, text string) error {
	var spelled string
	switch {
	case r.Layout != "":
		spelled = " in the format " + r.Layout
	case r.Point != '.' && t.IsNumeric():
		spelled = " with a decimal comma"
	}
	if t.IsNested() {
		return fmt.Errorf("%s cannot be read as %s", Excerpt(text), format.TypeInError(t))
	}
	return fmt.Errorf("%s is not a valid %s%s", Excerpt(text), t, spelled)
}

// array converts a batch's texts into memory of its own. A blank one is NULL. bad is the first row that is no value, or -1.
type array func(rule *cell.Rule, texts []string, valid []bool) (values column.Values, bad int)

func newArray(t ir.Type, rows int) array {
	switch t.Rep() {
	case ir.Bool:
		return arrayOf(rows, func(v int128.Int) bool { return v.Lo != 0 })
	case ir.I64:
		return arrayOf(rows, func(v int128.Int) int64 { return int64(v.Lo) })
	case ir.I128:
		return arrayOf(rows, func(v int128.Int) int128.Int { return v })
	case ir.F64:
		return arrayOf(rows, func(v int128.Int) float64 { return math.Float64frombits(v.Lo) })
	}
	return func(_ *cell.Rule, texts []string, _ []bool) (column.Values, int) {
		return column.Array[string](texts), -1
	}
}

func arrayOf[T column.Element](rows int, element func(int128.Int) T) array {
	values := make(column.Array[T], rows)
	return func(rule *cell.Rule, texts []string, valid []bool) (column.Values, int) {
		for row, text := range texts {
			v, isValue, isBad := cell.Parse(rule, text)
			if isBad {
				return nil, row
			}
			values[row], valid[row] = element(v), isValue
		}
		return values[:len(texts)], -1
	}
}
