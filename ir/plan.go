package ir

import "fmt"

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
}

// TableColumn is a column as its table declares it.
type TableColumn struct {
	Field
	// Unsupported names the column's type if it has no Type. Only using the column is an error.
	Unsupported string
}

// Param is a parameter of a query. A list's elements have Type and are never NULL.
type Param struct {
	Field
	List bool
}

// Plan is a bound and typed query.
type Plan struct {
	Name   string
	File   string // the name that positions refer to
	Params []Param
	Root   Node
	Output []Output
}

// Output is one column of a plan's result.
type Output struct {
	Name   string
	Column *Column
}

// Column is a value that an operator gives each of its rows. Its identity is its address.
type Column struct {
	Field
	ID int // unique in its plan; for printing
}

// Node is a relational operator.
type Node interface {
	// Inputs returns the places that hold the operator's children, so that passes can replace them.
	Inputs() []*Node
	// Exprs returns the places that hold the operator's expressions.
	Exprs() []**Expr
}

// Scan reads the named columns of a table.
type Scan struct {
	Table   string
	Columns []*Column
	// Hints are conditions that a later Filter applies. Rows that fail one may be left out.
	Hints []*Expr
}

// OneRow is the input of a SELECT without FROM.
type OneRow struct{}

// Filter keeps the rows for which every condition is true, testing them in order.
type Filter struct {
	Input      Node
	Conditions []*Expr
}

// Definition gives a column its value.
type Definition struct {
	Column *Column
	Expr   *Expr
}

// Project adds computed columns to its input's.
type Project struct {
	Input   Node
	Columns []Definition
}

// Aggregate gives one row for each distinct key, or exactly one row if it has no keys.
type Aggregate struct {
	Input      Node
	Keys       []Definition
	Aggregates []Definition // each an AggregateCall
}

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Expr                   *Expr
	Descending, NullsFirst bool
}

// Sort orders its input. The order of ties is unspecified.
type Sort struct {
	Input Node
	Keys  []SortKey
	// Carried are the input's columns that later operators use.
	Carried []*Column
}

// Limit skips Offset rows and passes on at most Count. Both are BIGINTs that use no column,
// and NULL where the query has none.
type Limit struct {
	Input         Node
	Count, Offset *Expr
}

func (*Scan) Inputs() []*Node        { return nil }
func (*OneRow) Inputs() []*Node      { return nil }
func (n *Filter) Inputs() []*Node    { return []*Node{&n.Input} }
func (n *Project) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Aggregate) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Sort) Inputs() []*Node      { return []*Node{&n.Input} }
func (n *Limit) Inputs() []*Node     { return []*Node{&n.Input} }

func (n *Scan) Exprs() []**Expr    { return places(n.Hints) }
func (*OneRow) Exprs() []**Expr    { return nil }
func (n *Filter) Exprs() []**Expr  { return places(n.Conditions) }
func (n *Project) Exprs() []**Expr { return definitionPlaces(n.Columns) }
func (n *Limit) Exprs() []**Expr   { return []**Expr{&n.Count, &n.Offset} }

func (n *Aggregate) Exprs() []**Expr {
	return append(definitionPlaces(n.Keys), definitionPlaces(n.Aggregates)...)
}

func (n *Sort) Exprs() (all []**Expr) {
	for i := range n.Keys {
		all = append(all, &n.Keys[i].Expr)
	}
	return all
}

func places(exprs []*Expr) (all []**Expr) {
	for i := range exprs {
		all = append(all, &exprs[i])
	}
	return all
}

func definitionPlaces(definitions []Definition) (all []**Expr) {
	for i := range definitions {
		all = append(all, &definitions[i].Expr)
	}
	return all
}

// WalkNodes calls visit on n and then on every operator below it.
func WalkNodes(n Node, visit func(Node)) {
	visit(n)
	for _, input := range n.Inputs() {
		WalkNodes(*input, visit)
	}
}

// ColumnsOf returns the columns that n's rows have.
func ColumnsOf(n Node) []*Column {
	var columns []*Column
	define := func(definitions []Definition) {
		for _, d := range definitions {
			columns = append(columns, d.Column)
		}
	}
	switch n := n.(type) {
	case *Scan:
		return append(columns, n.Columns...)
	case *Sort:
		return append(columns, n.Carried...)
	case *Project:
		columns = ColumnsOf(n.Input)
		define(n.Columns)
	case *Aggregate:
		define(n.Keys)
		define(n.Aggregates)
	default:
		for _, input := range n.Inputs() {
			columns = append(columns, ColumnsOf(*input)...)
		}
	}
	return columns
}
