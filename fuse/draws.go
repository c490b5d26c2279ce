package fuse

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// identifyDraws gives each call of random or uuid the identity of its row: columns that tell it from the operator's other rows, and are
// the same whenever it is made again. The call is then a function like any other, which later passes may move, repeat or drop.
func identifyDraws(u *unit) {
	d := &drawIdentifier{plan: u.plan, known: map[ir.Node][]*ir.Expr{}, counted: map[*ir.Recursion]bool{}}
	for _, root := range u.plan.Roots() {
		if ir.AnyExpr(*root, sqlfunc.HasDraw) {
			d.visit(*root, nil, nil)
		}
	}
}

type drawIdentifier struct {
	plan *ir.Plan
	// known has the identities that operators have been given columns for.
	known map[ir.Node][]*ir.Expr
	// counted has the recursions whose last column is the number of a row's turn.
	counted map[*ir.Recursion]bool
}

// visit takes the identity of the outer rows that n is run for, and the recursions whose steps it is within.
func (d *drawIdentifier) visit(n ir.Node, outer []*ir.Expr, within []*ir.Recursion) {
	switch n := n.(type) {
	case *ir.Recursion:
		d.visit(n.Base.Input, outer, within)
		d.visit(n.Step.Input, outer, append(slices.Clip(within), n))
	case *ir.Join:
		d.visit(n.Left, outer, within)
		own := outer
		if ir.AnyExpr(n.Right, sqlfunc.HasDraw) && len(setOf(ir.FreeColumns(n.Right)).among(n.Left)) > 0 {
			own = slices.Concat(outer, d.identityOf(&n.Left))
		}
		d.visit(n.Right, own, within)
	default:
		for _, input := range n.Inputs() {
			d.visit(*input, outer, within)
		}
	}
	if !slices.ContainsFunc(n.Exprs(), func(e **ir.Expr) bool { return sqlfunc.HasDraw(*e) }) {
		return
	}
	identify := func(inputs []*ir.Node, exprs []**ir.Expr) {
		identity := slices.Clone(outer)
		for _, input := range inputs {
			identity = append(identity, d.identityOf(input)...)
		}
		for _, recursion := range within {
			d.countTurns(recursion)
			identity = append(identity, d.withTurn(inputs[0], recursion))
		}
		for _, e := range exprs {
			*e = withIdentity(*e, identity)
		}
	}
	switch n := n.(type) {
	case *ir.Limit: // whose numbers use no column
	case *ir.Union:
		for i := range n.Branches {
			for j, e := range n.Branches[i].Values {
				if sqlfunc.HasDraw(e) {
					identify([]*ir.Node{&n.Branches[i].Input}, []**ir.Expr{&n.Branches[i].Values[j]})
				}
			}
		}
	default:
		identify(n.Inputs(), n.Exprs())
	}
}

func withIdentity(e *ir.Expr, identity []*ir.Expr) *ir.Expr {
	e = e.MapArgs(func(arg *ir.Expr) *ir.Expr { return withIdentity(arg, identity) })
	if sqlfunc.IsDraw(e) {
		e.Args = append(e.Args, identity...)
	}
	return e
}

// identityOf returns BIGINTs that are never NULL. It adds to the operators what those need.
func (d *drawIdentifier) identityOf(place *ir.Node) []*ir.Expr {
	d.plan.StopIfCancelled()
	identity, isKnown := d.known[*place]
	if !isKnown {
		identity = d.newIdentity(place)
		d.known[*place] = identity
	}
	return identity
}

func (d *drawIdentifier) newIdentity(place *ir.Node) []*ir.Expr {
	switch n := (*place).(type) {
	case *ir.OneRow:
		return nil
	case *ir.Scan:
		rows, number := numbered(d.plan, n)
		*place = rows
		return []*ir.Expr{number}
	case *ir.Filter, *ir.Project, *ir.Sort, *ir.Limit, *ir.Window:
		return d.identityOf(n.Inputs()[0])
	case *ir.Series:
		return append(slices.Clip(d.identityOf(&n.Input)), n.Number.Ref())
	case *ir.Join:
		return d.identityOfPairs(n)
	case *ir.Union:
		return d.identityInUnion(n)
	case *ir.Reference:
		return d.identityOfShared(n)
	case *ir.Aggregate:
		if len(n.Keys) == 0 && n.Sets == nil {
			return nil
		}
		keys := slices.DeleteFunc(ir.ColumnsOf(n), func(c *ir.Column) bool { return definedBy(n.Aggregates)[c] })
		return d.rankBy(place, keys)
	}
	return d.rankBy(place, ir.ColumnsOf(*place))
}

// rankBy numbers rows that have no place of their own. Only equal rows tie, so it does not matter in which order they come.
func (d *drawIdentifier) rankBy(place *ir.Node, columns []*ir.Column) []*ir.Expr {
	var over ir.Over
	for _, c := range columns {
		over.Order = append(over.Order, ir.SortKey{Expr: c.Ref()})
	}
	number := sqlfunc.MustWindow(over, "row_number")
	*place = d.plan.Windowed(*place, &number)
	return []*ir.Expr{number}
}

func (d *drawIdentifier) identityOfPairs(n *ir.Join) []*ir.Expr {
	padded := func(side *ir.Node, columns *[]ir.Definition) (identity []*ir.Expr) {
		for _, e := range append(slices.Clip(d.identityOf(side)), ir.BigIntLiteral(0)) { // so that even a lone row differs from none
			definition := d.plan.Define(e)
			definition.Column.Nullable = true
			*columns = append(*columns, definition)
			identity = append(identity, sqlfunc.Must("coalesce", definition.Column.Ref(), ir.BigIntLiteral(-1)))
		}
		return identity
	}
	switch n.Kind {
	case ir.Inner:
		return slices.Concat(d.identityOf(&n.Left), d.identityOf(&n.Right))
	case ir.Left:
		return slices.Concat(d.identityOf(&n.Left), padded(&n.Right, &n.PaddedRight))
	case ir.Full:
		return slices.Concat(padded(&n.Left, &n.PaddedLeft), padded(&n.Right, &n.PaddedRight))
	}
	return d.identityOf(&n.Left)
}

// identityInUnion is the number of a row's branch, and its identity there.
func (d *drawIdentifier) identityInUnion(n *ir.Union) (identity []*ir.Expr) {
	owns, width := make([][]*ir.Expr, len(n.Branches)), 0
	for i := range n.Branches {
		owns[i] = append([]*ir.Expr{ir.BigIntLiteral(int64(i))}, d.identityOf(&n.Branches[i].Input)...)
		width = max(width, len(owns[i]))
	}
	for i, own := range owns {
		n.Branches[i].Values = slices.Concat(n.Branches[i].Values, own, slices.Repeat([]*ir.Expr{ir.BigIntLiteral(0)}, width-len(own)))
	}
	for range width {
		column := d.plan.NewColumn(ir.Field{Type: ir.BigInt.Type()})
		n.Columns = append(n.Columns, column)
		identity = append(identity, column.Ref())
	}
	return identity
}

func (d *drawIdentifier) identityOfShared(n *ir.Reference) (identity []*ir.Expr) {
	project := &ir.Project{}
	for _, e := range d.identityOf(&n.Shared.Input) {
		if e.Kind != ir.ColumnRef {
			project.Columns = append(project.Columns, d.plan.Define(e))
			e = project.Columns[len(project.Columns)-1].Column.Ref()
		}
		read := d.plan.Define(e)
		n.Columns = append(n.Columns, read)
		identity = append(identity, read.Column.Ref())
	}
	if len(project.Columns) > 0 {
		project.Input, n.Shared.Input = n.Shared.Input, project
	}
	return identity
}

// countTurns gives a recursion a last column with the number of the turn that made each row. The frontend sees to it that this is a UNION ALL.
func (d *drawIdentifier) countTurns(r *ir.Recursion) {
	if d.counted[r] {
		return
	}
	d.counted[r] = true
	field := ir.Field{Type: ir.BigInt.Type(), Nullable: true}
	r.Columns = append(r.Columns, d.plan.NewColumn(field))
	ir.WalkNodes(r.Step.Input, func(n ir.Node) {
		if working, ok := n.(*ir.Working); ok && working.ID == r.ID {
			working.Columns = append(working.Columns, d.plan.NewColumn(field))
		}
	})
	r.Base.Values = append(r.Base.Values, ir.BigIntLiteral(0))
	r.Step.Values = append(r.Step.Values, d.withTurn(&r.Step.Input, r))
}

// withTurn joins some rows of a recursion's step to the number of the turn that is being run.
func (d *drawIdentifier) withTurn(place *ir.Node, r *ir.Recursion) *ir.Expr {
	working := d.plan.LastTurn(r)
	last := groupRows(d.plan, working)
	turn := last.call("max", working.Columns[len(working.Columns)-1].Ref())
	*place = &ir.Join{Left: *place, Right: last.node}
	return sqlfunc.Must("+", sqlfunc.Must("coalesce", turn, ir.BigIntLiteral(0)), ir.BigIntLiteral(1))
}
