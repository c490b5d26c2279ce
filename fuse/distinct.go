package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// maxSeparatePasses bounds how often one aggregate has its input scanned.
const maxSeparatePasses = 32

// purpose is the calls of an aggregate that can share a first step.
type purpose struct {
	// argument is the one whose distinct values they take, or nil for the calls that take all rows.
	argument *ir.Expr
	// isSketch is set for approx_count_distinct, whose first step keeps only the least hash in each register.
	isSketch bool
	// isHistogram is set for that, whose first step also counts each value.
	isHistogram bool
	calls       []ir.Definition
	// values are the first step's columns: the argument, perhaps with its count, or a register and its hash, or one for each call.
	values []*ir.Expr
}

// expandDistinct computes DISTINCT aggregates in two steps, of which the first groups by their arguments too.
// The second sees rows that each serve one purpose, with NULL for the others' values.
// No aggregate counts a row whose first argument is NULL.
func expandDistinct(plan *ir.Plan, node ir.Node) ir.Node {
	n, ok := node.(*ir.Aggregate)
	if !ok || !slices.ContainsFunc(n.Aggregates, func(d ir.Definition) bool { return d.Expr.Distinct }) {
		return node
	}
	purposes := purposesOf(n.Aggregates)
	var keys []*ir.Expr
	if scansForEach(plan, n, len(purposes)) {
		n.Input, keys = separateSteps(plan, n, purposes)
	} else {
		n.Input, keys = commonStep(plan, n, purposes)
	}
	for i, key := range keys {
		n.Keys[i].Expr = key
	}
	n.Aggregates = nil
	project := &ir.Project{Input: n}
	for _, p := range purposes {
		for i, d := range p.calls {
			project.Columns = append(project.Columns, ir.Definition{Column: d.Column, Expr: orEmpty(d.Expr, p.finish(grouping{plan, n}, i))})
		}
	}
	return project
}

func purposesOf(calls []ir.Definition) (purposes []*purpose) {
	for _, d := range calls {
		own := &purpose{isSketch: d.Expr.Name == "approx_count_distinct", isHistogram: d.Expr.Name == "histogram"}
		if d.Expr.Distinct {
			own.argument = d.Expr.Args[0]
		}
		i := slices.IndexFunc(purposes, own.isSame)
		if i < 0 {
			i = len(purposes)
			purposes = append(purposes, own)
		}
		purposes[i].calls = append(purposes[i].calls, d)
	}
	return purposes
}

func (p *purpose) isSame(other *purpose) bool {
	if p.argument == nil || other.argument == nil {
		return p.argument == other.argument
	}
	return p.isSketch == other.isSketch && p.isHistogram == other.isHistogram && p.argument.Equal(other.argument)
}

// scansForEach reports whether each purpose should scan the input for itself. It then reads only its own columns, into
// groups that have only its own keys and accumulators.
func scansForEach(plan *ir.Plan, n *ir.Aggregate, purposes int) bool {
	// The second step's code is repeated for each purpose.
	const mostRepeatedCalls = 2048
	if purposes == 1 || purposes > maxSeparatePasses || purposes*len(n.Aggregates) > mostRepeatedCalls {
		return false
	}
	return passesPay(plan, n.Input, nil, 1) && isCheaperToRepeat(n.Input, estimatorOf(plan, n.Input), nil)
}

// separateSteps returns the union of a first step for each purpose, and its keys.
func separateSteps(plan *ir.Plan, n *ir.Aggregate, purposes []*purpose) (ir.Node, []*ir.Expr) {
	union := &ir.Union{}
	for _, key := range n.Keys {
		union.Columns = append(union.Columns, plan.Define(key.Expr).Column)
	}
	keys := references(union.Columns)
	for _, p := range purposes {
		rows, copies := plan.Clone(n.Input, nil)
		first := groupRows(plan, rows)
		union.Branches = append(union.Branches, ir.Branch{Input: first.node, Values: first.keys(applyAll(copies, exprsOf(n.Keys)))})
		p.start(first, copies.Apply, copies.Apply)
	}
	for own, p := range purposes {
		for i, value := range p.values {
			for b := range union.Branches {
				given := ir.NullLiteral(value.Type)
				if b == own {
					given = value
				}
				union.Branches[b].Values = append(union.Branches[b].Values, given)
			}
			column := plan.Pad(value.Column).Column
			union.Columns = append(union.Columns, column)
			p.values[i] = column.Ref()
		}
	}
	return union, keys
}

// commonStep returns one first step for all purposes, which takes each row once for each of them, and its keys.
func commonStep(plan *ir.Plan, n *ir.Aggregate, purposes []*purpose) (ir.Node, []*ir.Expr) {
	rows, only := repeatRows(plan, n.Input, len(purposes))
	first := groupRows(plan, rows)
	keys := first.keys(exprsOf(n.Keys))
	for i, p := range purposes {
		own := func(e *ir.Expr) *ir.Expr { return only(i, e) }
		p.start(first, own, func(call *ir.Expr) *ir.Expr {
			restricted := call.Copy()
			restricted.Nullable = call.Name != "count"
			if len(call.Args) == 0 {
				restricted.Args = []*ir.Expr{ir.BigIntLiteral(1)}
			}
			restricted.Args[0] = own(restricted.Args[0])
			return restricted
		})
	}
	return first.node, keys
}

// start adds what the purpose needs to a first step. The functions put an argument and a call in terms of that step's input.
func (p *purpose) start(first grouping, argument, call func(*ir.Expr) *ir.Expr) {
	switch {
	case p.argument == nil:
		for _, d := range p.calls {
			p.values = append(p.values, first.add(call(d.Expr)))
		}
	case p.isSketch:
		register, hash := sqlfunc.SketchEntry(argument(p.argument))
		p.values = []*ir.Expr{first.key(register), first.call("min", hash)}
	case p.isHistogram:
		p.values = []*ir.Expr{first.key(argument(p.argument)), first.call("count", argument(p.argument))}
	default:
		p.values = []*ir.Expr{first.key(argument(p.argument))}
	}
}

// finish computes one of the calls in the second step.
func (p *purpose) finish(second grouping, index int) *ir.Expr {
	switch {
	case p.argument == nil: // only one of a group's rows from the first step has a value, or a count above 0
		return second.add(sqlfunc.Must("max", p.values[index]))
	case p.isSketch:
		hash := onlyIf(isKnown(p.values[0]), p.values[1])
		return sqlfunc.Must("sketch_estimate", second.call("count", hash), second.call("sum", hash))
	case p.isHistogram:
		count, _ := sqlfunc.Cast(sqlfunc.Must("coalesce", p.values[1], ir.BigIntLiteral(0)), ir.UBigInt.Type(), ir.Pos{}) // as any integer can be
		args := []*ir.Expr{onlyIf(isKnown(p.values[0]), ir.BooleanLiteral(true)), sqlfunc.Must("row", p.values[0], count), ir.BooleanLiteral(false)}
		order := sqlfunc.OrderArguments([]ir.SortKey{{Expr: sqlfunc.SortKey(p.values[0])}})
		return sqlfunc.Must("as_map", second.call("list", append(args, order...)...))
	}
	call := p.calls[index].Expr.Copy()
	call.Distinct = false
	for i, arg := range call.Args {
		if i > 0 && !isRowless(arg) { // a key of its order, which can only be the first again
			call.Args[i] = sqlfunc.SortKey(p.values[0])
		}
	}
	call.Args[0] = p.values[0]
	return second.add(call)
}

// repeatRows gives each row several times. only makes a value NULL in all but one of the copies.
func repeatRows(plan *ir.Plan, input ir.Node, times int) (_ ir.Node, only func(copyNumber int, e *ir.Expr) *ir.Expr) {
	if times == 1 {
		return input, func(_ int, e *ir.Expr) *ir.Expr { return e }
	}
	number := plan.Define(ir.BigIntLiteral(0)).Column
	numbers := &ir.Union{Columns: []*ir.Column{number}}
	for i := range times {
		numbers.Branches = append(numbers.Branches, ir.Branch{Input: &ir.OneRow{}, Values: []*ir.Expr{ir.BigIntLiteral(int64(i))}})
	}
	return &ir.Join{Left: input, Right: numbers}, func(copyNumber int, e *ir.Expr) *ir.Expr {
		return onlyIf(sqlfunc.Must("=", number.Ref(), ir.BigIntLiteral(int64(copyNumber))), e)
	}
}
