package ir

import (
	"fmt"
	"slices"
)

// BoundKind says where a frame starts or ends.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded    BoundKind = iota // at the partition's edge
	CurrentRow                    // at this row
	Peers                         // at the edge of the rows that tie with it
	RowsBefore                    // Value rows before it
	RowsAfter                     // Value rows after it
	GroupsBefore                  // at the edge of the run of peers that is Value runs before its own
	GroupsAfter                   // likewise, after its own
	ValueBefore                   // at the edge of the rows whose only order key is Value, which is not after this row's
	ValueAfter                    // likewise, where Value is not before it
)

var boundNames = [...]string{"unbounded", "row", "peers", "before", "after", "groups before", "groups after", "back to", "on to"}

// Bound is one end of a frame.
type Bound struct {
	Kind  BoundKind
	Value *Expr
}

// Exclusion is the rows that are left out of a frame.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNothing Exclusion = iota
	ExcludeRow               // the current one
	ExcludeGroup             // that and its peers
	ExcludeTies              // only its peers
)

var exclusionNames = [...]string{"", " less the row", " less the group", " less the ties"}

// Over is the rows that a window function sees.
type Over struct {
	Partition   []*Expr
	Order       []SortKey
	Start, End  Bound
	Exclude     Exclusion
	IgnoreNulls bool
	// Within is the call's own ORDER BY, in which it takes the rows of each frame.
	Within []SortKey
}

// overShape is an Over without its expressions. Those are arguments of the call, so that every rewrite finds them.
type overShape struct {
	partition     int
	order, within string // a byte for each key
	start, end    BoundKind
	exclude       Exclusion
	ignoreNulls   bool
}

const descendingBit, nullsFirstBit = 1, 2

// Call returns the call f, of an aggregate or a window function, over these rows.
func (o Over) Call(f *Expr) *Expr {
	call := *f
	call.Kind = WindowCall
	call.Args = slices.Concat(f.Args, o.Partition)
	call.over = &overShape{partition: len(o.Partition), start: o.Start.Kind, end: o.End.Kind, exclude: o.Exclude, ignoreNulls: o.IgnoreNulls}
	add := func(keys []SortKey) (directions string) {
		for _, key := range keys {
			var bits rune
			if key.Descending {
				bits |= descendingBit
			}
			if key.NullsFirst {
				bits |= nullsFirstBit
			}
			call.Args = append(call.Args, key.Expr)
			directions += string(bits)
		}
		return directions
	}
	call.over.order = add(o.Order)
	call.over.within = add(o.Within)
	for _, bound := range []Bound{o.Start, o.End} {
		if bound.Kind >= RowsBefore {
			call.Args = append(call.Args, bound.Value)
		}
	}
	return &call
}

// Window is the inverse of Over.Call. f is an AggregateCall, whatever its function.
func (e *Expr) Window() (f *Expr, o Over) {
	call := *e
	last := func(n int) (taken []*Expr) {
		at := len(call.Args) - n
		call.Args, taken = call.Args[:at:at], slices.Clone(call.Args[at:])
		return taken
	}
	o = Over{Start: Bound{Kind: e.over.start}, End: Bound{Kind: e.over.end}, Exclude: e.over.exclude, IgnoreNulls: e.over.ignoreNulls}
	for _, bound := range []*Bound{&o.End, &o.Start} {
		if bound.Kind >= RowsBefore {
			bound.Value = last(1)[0]
		}
	}
	lastKeys := func(directions string) (keys []SortKey) {
		for i, key := range last(len(directions)) {
			keys = append(keys, SortKey{key, directions[i]&descendingBit != 0, directions[i]&nullsFirstBit != 0})
		}
		return keys
	}
	o.Within = lastKeys(e.over.within)
	o.Order = lastKeys(e.over.order)
	o.Partition, call.Kind, call.over = last(e.over.partition), AggregateCall, nil
	return &call, o
}

// IsWhole reports whether the frame is always the whole partition.
func (o Over) IsWhole() bool {
	reaches := func(b Bound) bool { return b.Kind == Unbounded || b.Kind == Peers && len(o.Order) == 0 }
	return reaches(o.Start) && reaches(o.End) && o.Exclude == ExcludeNothing
}

func (o Over) String() string {
	text := fmt.Sprintf("over (by [%s] order [%s] from %s to %s%s)", list(o.Partition), list(o.Order), o.Start, o.End, exclusionNames[o.Exclude])
	if len(o.Within) > 0 {
		text = fmt.Sprintf("in the order [%s] %s", list(o.Within), text)
	}
	if o.IgnoreNulls {
		return "ignoring nulls " + text
	}
	return text
}

func (b Bound) String() string {
	if b.Value == nil {
		return boundNames[b.Kind]
	}
	return boundNames[b.Kind] + " " + b.Value.String()
}

// Window adds a column for each call, which is a WindowCall, to its input's.
type Window struct {
	Input Node
	Calls []Definition
	// Carried are the input's columns that later operators use, once columns are pruned.
	Carried []*Column
}

func (n *Window) Inputs() []*Node     { return []*Node{&n.Input} }
func (n *Window) Exprs() []**Expr     { return exprsOf(n.Calls) }
func (n *Window) Defines() []**Column { return columnsOf(n.Calls) }
func (n *Window) shallow() Node       { return &Window{Input: n.Input, Calls: slices.Clone(n.Calls)} }

// Windowed replaces the window calls in some expressions by columns, and returns input with those added.
// Calls in the arguments of others are computed first.
func (p *Plan) Windowed(input Node, exprs ...**Expr) Node {
	n := &Window{}
	var replace func(e *Expr) *Expr
	replace = func(e *Expr) *Expr {
		if e.Find(WindowCall) == nil {
			return e
		}
		if e.Kind != WindowCall {
			return e.MapArgs(replace)
		}
		i := slices.IndexFunc(n.Calls, func(d Definition) bool { return d.Expr.Equal(e) })
		if i < 0 {
			i = len(n.Calls)
			n.Calls = append(n.Calls, p.Define(e.Copy())) // whose arguments are replaced below
		}
		return n.Calls[i].Column.Ref()
	}
	for _, e := range exprs {
		*e = replace(*e)
	}
	if len(n.Calls) == 0 {
		return input
	}
	var args []**Expr
	for _, call := range n.Calls {
		args = append(args, places(call.Expr.Args)...)
	}
	n.Input = p.Windowed(input, args...)
	n.reuseCalls(input)
	return n
}

// reuseCalls copies the value of each call that a Window between n and some input has too. Two sorts could leave ties in different orders.
func (n *Window) reuseCalls(input Node) {
	var earlier []Definition
	for below := n.Input; below != input; below = *below.Inputs()[0] {
		if window, ok := below.(*Window); ok {
			earlier = append(earlier, window.Calls...)
		}
	}
	copies := &Project{Input: n.Input}
	n.Calls = slices.DeleteFunc(n.Calls, func(call Definition) bool {
		i := slices.IndexFunc(earlier, func(d Definition) bool { return d.Expr.Equal(call.Expr) })
		if i >= 0 {
			copies.Columns = append(copies.Columns, Definition{call.Column, earlier[i].Column.Ref()})
		}
		return i >= 0
	})
	if len(copies.Columns) > 0 {
		n.Input = copies
	}
}
