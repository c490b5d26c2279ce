package ir

import (
	"fmt"
	"slices"
)

// Program is the queries of one SQL file.
type Program struct {
	Queries []*Query
}

// Query is a sequence of pipelines. A state is complete once a pipeline reads or probes it.
type Query struct {
	Name      string
	File      string // the name that positions refer to
	Zone      string // the session's time zone, which is empty for UTC
	Params    []Param
	Lists     []*ValueList
	Columns   []Field // of the result
	States    []*State
	Pipelines []*Pipeline
	Repeats   []*Repeat
}

// ParamIndex returns the index of the parameter with this name, or -1.
func (q *Query) ParamIndex(name string) int {
	return slices.IndexFunc(q.Params, func(p Param) bool { return p.Name == name })
}

// ValueList is a set of values: those of a list parameter, or constants.
type ValueList struct {
	Rep    Rep
	Param  string  // empty for constants
	Values []Const // in ascending order
}

// StateKind is how a state holds rows.
type StateKind uint8

// The kinds of state.
const (
	// Groups holds one row of Fields, its keys, then Accumulators, for each distinct key.
	// With no keys it holds exactly one row.
	Groups StateKind = iota
	// Rows holds what was appended. It is read in its Order and through its Window.
	Rows
	// Result hands its Window of what is appended to the caller, in the source's order.
	// Each of the query's Columns takes one field, and a second for validity if it is nullable.
	Result
	// Lookup is a table: it holds what was inserted, to be found by its first Keys fields.
	// A pipeline that reads it sees one more field, whether the row was marked.
	Lookup
)

var stateKindNames = [...]string{"groups", "rows", "result", "table"}

// State is what one pipeline leaves for later ones.
type State struct {
	ID           int // its index in Query.States
	Kind         StateKind
	Fields       []Rep
	Keys         int // of a table
	Accumulators []Accumulator
	Order        []OrderKey
	Frames       *Frames
	// Window, if any, yields how many rows to skip and how many to keep, from parameters alone.
	Window *Region
	// Estimate is the compiler's guess at its rows. It is for people, and is not stored.
	Estimate float64
}

func (s *State) String() string { return fmt.Sprintf("s%d", s.ID) }

// IsSorted reports whether s is rows that are read in an order, or through a window.
func (s *State) IsSorted() bool { return s.Kind == Rows && (len(s.Order) > 0 || s.Window != nil) }

// KeyCount returns how many of the first fields are keys.
func (s *State) KeyCount() int {
	switch {
	case s.Kind == Groups:
		return len(s.Fields)
	case s.Frames != nil:
		return s.Frames.Keys
	}
	return s.Keys
}

// RowReps returns the types of the fields that a pipeline reading s sees.
func (s *State) RowReps() []Rep {
	reps := slices.Concat(s.Fields, AccumulatorReps(s.Accumulators))
	if s.Kind == Lookup {
		reps = append(reps, Bool)
	}
	return reps
}

// OrderKey sorts by one field that is not a float.
type OrderKey struct {
	Field      int
	Descending bool
}

// Pipeline runs Body for each row of a table or of a state, or else Count times, or else once.
type Pipeline struct {
	ID    int // its index in Query.Pipelines
	Scan  *TableScan
	State *State
	// Count yields a number of rows that have no columns, from parameters alone. It is below PositionsPerPipeline.
	Count *Region
	Body  *Region
}

// TableScan is a pipeline's source in a table.
type TableScan struct {
	Table   string
	Columns []Field
	// Keep, if any, yields false for a row group none of whose rows could have an effect.
	Keep     *Region
	Estimate float64 // as State's
}

// Sink returns the state that the pipeline writes to. It is nil if it only marks rows, or if no row can reach one.
func (p *Pipeline) Sink() (sink *State) {
	p.Body.Walk(func(v *Value) {
		if v.Op.Writes() {
			sink = v.State
		}
	})
	return sink
}

// Probed returns the tables that the pipeline looks rows up in, in the order of their first use.
func (p *Pipeline) Probed() (tables []*State) {
	p.Body.Walk(func(v *Value) {
		if v.Op.IsProbe() && !slices.Contains(tables, v.State) {
			tables = append(tables, v.State)
		}
	})
	return tables
}

// Marked returns the tables whose rows the pipeline may mark.
func (p *Pipeline) Marked() (tables []*State) {
	p.Body.Walk(func(v *Value) {
		if v.Op == OpMark {
			tables = append(tables, v.Args[0].State)
		}
	})
	return tables
}

// States returns those that the pipeline probes, reads and writes.
func (p *Pipeline) States() []*State {
	return slices.DeleteFunc(append(p.Probed(), p.State, p.Sink()), func(s *State) bool { return s == nil })
}

// IsAlwaysTrue reports whether r does nothing but yield true.
func (r *Region) IsAlwaysTrue() bool {
	return len(r.Values) == 0 && r.Yields[0].IsConst(BoolConst(true))
}

// HasEffect reports whether anything in r has one.
func (r *Region) HasEffect() (has bool) {
	r.Walk(func(v *Value) { has = has || v.Op.Info().Effect })
	return has
}

// Region is a sequence of values, and those that it hands to its owner.
type Region struct {
	Values []*Value
	Yields []*Value
}

// Value is one op and its result. Constants belong to no region.
type Value struct {
	Op   Op
	Rep  Rep
	Args []*Value
	Pos  Pos

	Const    Const
	Index    int // see Operand
	State    *State
	Text     string
	IsLimit  bool      // of a fail: it is for a limit of gqc's, and not for a bad value. The IR's text leaves this out.
	Regions  []*Region // of an if, a probe, a series, a block, a loop or a collect
	Results  []*Value  // of an if, an any, a block, a loop, a collect or a call
	Carried  []*Value  // of a loop; of a series, the number of its turn
	Function *Function
}

// IsConst reports whether v is the constant c.
func (v *Value) IsConst(c Const) bool { return v.Op == OpConst && v.Const == c }

// AppendsConstants reports whether v adds a row of constants to a state other than the result.
func (v *Value) AppendsConstants() bool {
	return v.Op == OpAppend && v.State.Kind == Rows && !slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Op != OpConst })
}

// IsArray reports whether v chooses among constants.
func (v *Value) IsArray() bool {
	return v.Op == OpChoose && !slices.ContainsFunc(v.Args[1:], func(arg *Value) bool { return arg.Op != OpConst })
}

// Walk calls visit on each value of r, and after each on those of its regions.
func (r *Region) Walk(visit func(*Value)) {
	for _, v := range r.Values {
		visit(v)
		for _, inner := range v.Regions {
			inner.Walk(visit)
		}
	}
}

// Numbers gives each value of r that has a result a number from 1, in the order of their text.
func (r *Region) Numbers() map[*Value]int {
	numbers := map[*Value]int{}
	r.Walk(func(v *Value) {
		if v.Rep != Void {
			numbers[v] = len(numbers) + 1
		}
		for _, result := range slices.Concat(v.Results, v.Carried) {
			numbers[result] = len(numbers) + 1
		}
	})
	return numbers
}

// Failures returns the fail ops of r in the order of their text.
func (r *Region) Failures() (failures []*Value) {
	r.Walk(func(v *Value) {
		if v.Op == OpFail {
			failures = append(failures, v)
		}
	})
	return failures
}

// Regions returns the places that hold the query's outermost regions.
func (q *Query) Regions() (regions []**Region) {
	for _, s := range q.States {
		if s.Window != nil {
			regions = append(regions, &s.Window)
		}
	}
	for _, p := range q.Pipelines {
		if p.Scan != nil && p.Scan.Keep != nil {
			regions = append(regions, &p.Scan.Keep)
		}
		if p.Count != nil {
			regions = append(regions, &p.Count)
		}
		regions = append(regions, &p.Body)
	}
	return regions
}

// ResultReps returns the fields that a Result state has for these columns.
func ResultReps(columns []Field) (reps []Rep) {
	for _, c := range columns {
		reps = append(reps, c.Type.Rep())
		if c.Nullable {
			reps = append(reps, Bool)
		}
	}
	return reps
}
