package ir

import "slices"

// Node is a relational operator. Its expressions may use its inputs' columns and, until fuse has
// decorrelated the plan, those of the left input of any Join that it is on the right of.
type Node interface {
	// Inputs returns the places that hold the operator's children, so that passes can replace them.
	Inputs() []*Node
	// Exprs returns the places that hold the operator's expressions.
	Exprs() []**Expr
	// Defines returns the places that hold the columns that the operator makes.
	Defines() []**Column
	// shallow copies the operator, so that none of the copy's places is the original's.
	shallow() Node
}

// Scan reads the named columns of a table.
type Scan struct {
	Table   string
	Rows    int64 // as Table.Rows
	Columns []*Column
	// Hints are conditions that a later Filter applies. Rows that fail one may be left out.
	Hints []*Expr
}

// OneRow is the input of a SELECT without FROM.
type OneRow struct {
	_ byte // so that each has an address of its own, as every other operator has
}

// Series repeats each row of its input Count times, a BIGINT that counts as 0 if it is NULL. Number counts the copies from 0.
// They are in that order if the input is OneRow and Count uses no column.
type Series struct {
	Input  Node
	Count  *Expr
	Number *Column
}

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
	// Sets, if any, lists keys by their indices, longest first. Each groups all the rows by those alone, with NULL
	// for the others, and with its own index in the column Set.
	Sets [][]int
	Set  *Column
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
	// Carried are the input's columns that later operators use, once columns are pruned.
	Carried []*Column
}

// Limit skips Offset rows and passes on at most Count. Both are BIGINTs that use no column,
// and NULL where the query has none.
type Limit struct {
	Input         Node
	Count, Offset *Expr
	// Per, if any, has the rows of each of its distinct values counted apart.
	Per []*Expr
}

// JoinKind says what a Join makes of the pairs of rows that match.
type JoinKind uint8

// The kinds of join.
const (
	Inner JoinKind = iota // each pair
	Left                  // and each left row that is in none
	Full                  // and each row of either side that is in none
	Semi                  // each left row that is in any
	Anti                  // each left row that is in none
	Mark                  // each left row, and whether it is in any
)

// Join matches the pairs of rows that have equal Keys and meet every condition.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Conditions  []*Expr
	// These stand for the columns of a side that may be missing, and are NULL where it is.
	PaddedLeft, PaddedRight []Definition
	Mark                    *Column

	// The rest is decided by fuse. One side is built into a table, and the other probes it.
	BuildLeft bool
	Keys      []JoinKey
	Carried   []*Column // of the side that is built
}

// JoinKey is a value of each side, of one type.
type JoinKey struct {
	Left, Right *Expr
	NullsMatch  bool
}

// Union gives the rows of each branch in turn.
type Union struct {
	Branches []Branch
	Columns  []*Column
}

// Branch has a value for each column of its Union.
type Branch struct {
	Input  Node
	Values []*Expr
}

// Shared is rows that are computed once for several References. It uses no column from outside.
type Shared struct {
	ID    int
	Input Node
	// Carried are the input's columns that references use, once columns are pruned.
	Carried []*Column
	// Pinned forbids computing it once for each reference.
	Pinned bool
	// Ordered is set by fuse if references must read the rows in the order of Input.
	Ordered bool
}

// Reference reads a Shared. Each definition is a plain column of that one's input.
type Reference struct {
	Shared  *Shared
	Columns []Definition
}

func (*Scan) Inputs() []*Node        { return nil }
func (*OneRow) Inputs() []*Node      { return nil }
func (*Reference) Inputs() []*Node   { return nil }
func (n *Series) Inputs() []*Node    { return []*Node{&n.Input} }
func (n *Filter) Inputs() []*Node    { return []*Node{&n.Input} }
func (n *Project) Inputs() []*Node   { return []*Node{&n.Input} }
func (n *Aggregate) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Sort) Inputs() []*Node      { return []*Node{&n.Input} }
func (n *Limit) Inputs() []*Node     { return []*Node{&n.Input} }
func (n *Join) Inputs() []*Node      { return []*Node{&n.Left, &n.Right} }
func (n *Union) Inputs() []*Node {
	return within(n.Branches, func(b *Branch) *Node { return &b.Input })
}

func (n *Scan) Exprs() []**Expr      { return places(n.Hints) }
func (*OneRow) Exprs() []**Expr      { return nil }
func (*Reference) Exprs() []**Expr   { return nil }
func (n *Series) Exprs() []**Expr    { return []**Expr{&n.Count} }
func (n *Filter) Exprs() []**Expr    { return places(n.Conditions) }
func (n *Project) Exprs() []**Expr   { return exprsOf(n.Columns) }
func (n *Aggregate) Exprs() []**Expr { return exprsOf(n.Keys, n.Aggregates) }
func (n *Sort) Exprs() []**Expr      { return within(n.Keys, func(k *SortKey) **Expr { return &k.Expr }) }
func (n *Limit) Exprs() []**Expr     { return append(places(n.Per), &n.Count, &n.Offset) }

func (n *Join) Exprs() []**Expr {
	all := append(places(n.Conditions), exprsOf(n.PaddedLeft, n.PaddedRight)...)
	for i := range n.Keys {
		all = append(all, &n.Keys[i].Left, &n.Keys[i].Right)
	}
	return all
}

func (n *Union) Exprs() (all []**Expr) {
	for _, b := range n.Branches {
		all = append(all, places(b.Values)...)
	}
	return all
}

func (n *Scan) Defines() []**Column      { return places(n.Columns) }
func (*OneRow) Defines() []**Column      { return nil }
func (n *Reference) Defines() []**Column { return columnsOf(n.Columns) }
func (n *Series) Defines() []**Column    { return []**Column{&n.Number} }
func (*Filter) Defines() []**Column      { return nil }
func (n *Project) Defines() []**Column   { return columnsOf(n.Columns) }
func (*Sort) Defines() []**Column        { return nil }
func (*Limit) Defines() []**Column       { return nil }
func (n *Union) Defines() []**Column     { return places(n.Columns) }

func (n *Aggregate) Defines() []**Column {
	if n.Set != nil {
		return append(columnsOf(n.Keys, n.Aggregates), &n.Set)
	}
	return columnsOf(n.Keys, n.Aggregates)
}

func (n *Join) Defines() []**Column {
	if n.Kind == Mark {
		return []**Column{&n.Mark}
	}
	return columnsOf(n.PaddedLeft, n.PaddedRight)
}

func (n *Scan) shallow() Node {
	return &Scan{n.Table, n.Rows, slices.Clone(n.Columns), slices.Clone(n.Hints)}
}
func (n *OneRow) shallow() Node    { return n }
func (n *Reference) shallow() Node { return &Reference{n.Shared, slices.Clone(n.Columns)} }
func (n *Series) shallow() Node    { return new(*n) }
func (n *Filter) shallow() Node    { return &Filter{n.Input, slices.Clone(n.Conditions)} }
func (n *Project) shallow() Node   { return &Project{n.Input, slices.Clone(n.Columns)} }
func (n *Aggregate) shallow() Node {
	return &Aggregate{n.Input, slices.Clone(n.Keys), slices.Clone(n.Aggregates), n.Sets, n.Set}
}
func (n *Sort) shallow() Node  { return &Sort{Input: n.Input, Keys: slices.Clone(n.Keys)} }
func (n *Limit) shallow() Node { return &Limit{n.Input, n.Count, n.Offset, slices.Clone(n.Per)} }

func (n *Join) shallow() Node {
	copied := *n
	copied.Conditions = slices.Clone(n.Conditions)
	copied.Keys = slices.Clone(n.Keys)
	copied.PaddedLeft = slices.Clone(n.PaddedLeft)
	copied.PaddedRight = slices.Clone(n.PaddedRight)
	return &copied
}

func (n *Union) shallow() Node {
	copied := &Union{Columns: slices.Clone(n.Columns)}
	for _, b := range n.Branches {
		copied.Branches = append(copied.Branches, Branch{b.Input, slices.Clone(b.Values)})
	}
	return copied
}

func within[T, Place any](items []T, place func(*T) Place) (all []Place) {
	for i := range items {
		all = append(all, place(&items[i]))
	}
	return all
}

func places[T any](items []T) []*T { return within(items, func(item *T) *T { return item }) }

func exprsOf(lists ...[]Definition) (all []**Expr) {
	for _, list := range lists {
		all = append(all, within(list, func(d *Definition) **Expr { return &d.Expr })...)
	}
	return all
}

func columnsOf(lists ...[]Definition) (all []**Column) {
	for _, list := range lists {
		all = append(all, within(list, func(d *Definition) **Column { return &d.Column })...)
	}
	return all
}
