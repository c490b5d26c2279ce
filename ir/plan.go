package ir

import (
	"context"
	"fmt"
)

// Pos is a place in SQL text, counted from 1. The zero Pos is nowhere.
type Pos struct{ Line, Column int }

func (p Pos) String() string { return fmt.Sprintf("%d:%d", p.Line, p.Column) }

// Field is a named and typed column of a table or of a result.
type Field struct {
	Name     string
	Type     Type
	Nullable bool
}

// Table is what the compiler knows of a table.
type Table struct {
	Name    string
	Columns []TableColumn
	Rows    int64 // an estimate, or 0 if there is none
}

// Statistics are estimates of a column's values. They choose plans, and never change answers.
type Statistics struct {
	Distinct int64 // 0 if unknown
	Bounded  bool
	Min, Max Const
}

// ParseStatistics takes the bounds of a number, a date or a timestamp as text.
func ParseStatistics(t Type, least, greatest string, distinct int64) Statistics {
	s := Statistics{Distinct: distinct}
	if t.IsNumeric() || t.IsTemporal() {
		var badMin, badMax error
		s.Min, _, badMin = t.ParseText(least)
		s.Max, _, badMax = t.ParseText(greatest)
		s.Bounded = badMin == nil && badMax == nil
	}
	return s
}

// TableColumn is a column as its table declares it.
type TableColumn struct {
	Field
	// Unsupported names the column's type if it has no Type. Only using the column is an error.
	Unsupported string
	Statistics  Statistics
}

// Param is a parameter of a query. A list's elements have Type and are never NULL.
type Param struct {
	Field
	List bool
	// Clock is set for the TIMESTAMPTZ at which a run starts, which the runtime gives.
	Clock bool
	Model ModelUse
	// Zone is set for a BLOB with the rules of that time zone, or of zone.All, which the runtime gives.
	Zone string
	// Seed is set for a HUGEINT of random bits, which the runtime gives each run.
	Seed    bool
	Pattern PatternUse
}

// ModelUse is what a query asks of a parameter that is a model: a BLOB that holds a forest.Model.
type ModelUse struct {
	// Features is 0 for any other parameter, or AnyFeatures.
	Features int
	// OneValue is set if the model must predict a single value.
	OneValue bool
	// File is set if the SQL names that, and no parameter.
	File string
}

// AnyFeatures is for a model that is given a list, whose length the query checks for each row.
const AnyFeatures = -1

// IsModel reports whether p is one.
func (p Param) IsModel() bool { return p.Model.Features != 0 }

// IsWritten reports whether the SQL has p as a $parameter.
func (p Param) IsWritten() bool {
	return !p.Clock && p.Model.File == "" && p.Zone == "" && !p.Seed && !p.IsPattern()
}

// Plan is a bound and typed query.
type Plan struct {
	Name   string
	File   string // the name that positions refer to
	Params []Param
	Root   Node
	Output []Output
	// Zone is the session's time zone, as Query has it.
	Zone string
	// Context, if set, ends the work on the plan.
	Context context.Context

	columns, shared int // how many have been made
}

// Output is one column of a plan's result.
type Output struct {
	Name   string
	Column *Column
}

// Column is a value that an operator gives each of its rows. Its identity is its address.
type Column struct {
	Field
	ID         int        // unique in its plan; for printing
	Statistics Statistics // of a Scan's column
}

// maxColumns keeps nested copies from taking all memory.
const maxColumns = 1 << 18

// NewColumn returns a column with an ID of its own.
func (p *Plan) NewColumn(field Field) *Column {
	p.StopIfCancelled()
	Count(&p.columns, 1, maxColumns, "columns once its subqueries are expanded")
	return &Column{Field: field, ID: p.columns}
}

// Define makes a column for the value of e. If e is a column, the new one has its name.
func (p *Plan) Define(e *Expr) Definition {
	field := Field{Type: e.Type, Nullable: e.Nullable}
	if e.Kind == ColumnRef {
		field.Name = e.Column.Name
	}
	return Definition{p.NewColumn(field), e}
}

// Pad makes a column for a value on the optional side of an outer join.
func (p *Plan) Pad(c *Column) Definition {
	d := p.Define(c.Ref())
	d.Column.Nullable = true
	return d
}
