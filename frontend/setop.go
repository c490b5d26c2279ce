package frontend

import (
	"fmt"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func (env environment) setOperation(n *ast.SetOperationNode) relation {
	env.asTable = false
	var sides []relation
	for _, input := range n.Inputs {
		side := env.query(input)
		if side.broken {
			return brokenRelation
		}
		sides = append(sides, side)
	}
	return env.combine(n, sides)
}

// combine takes the sides of a set operation, once they are bound.
func (env environment) combine(n *ast.SetOperationNode, sides []relation) relation {
	align := env.byPosition
	if n.SetOpType == ast.SetOpUnionByName {
		align = env.byName
	}
	branches, names := align(n, sides)
	if branches == nil {
		return brokenRelation
	}
	r := env.union(n, branches, names)
	if (n.SetOpType == ast.SetOpExcept || n.SetOpType == ast.SetOpIntersect) && !r.broken {
		r = env.compareBranches(n, r)
	}
	s := scope{environment: env, input: newNamespace(r)}
	var items []selectItem
	for i := range r.columns {
		items = append(items, selectItem{tree: &ast.StarExpression{}, starred: &r.columns[i]})
	}
	list := s.newSelection(items)
	for _, c := range r.columns {
		list.exprs = append(list.exprs, c.column.Ref())
	}
	mods := s.in("the ORDER BY of a "+string(n.SetOpType)).modifiers(n.Modifiers, list, !n.SetOpAll)
	return s.project(s.input.node, list, mods)
}

func (b *binder) byPosition(n *ast.SetOperationNode, sides []relation) (branches []ir.Branch, names []string) {
	for _, c := range sides[0].columns {
		names = append(names, c.name)
	}
	for i, side := range sides {
		if len(side.columns) != len(names) {
			b.errorf(n.Inputs[i], "this side of %s has %d columns, and the first has %d", n.SetOpType, len(side.columns), len(names))
			return nil, nil
		}
		branches = append(branches, ir.Branch{Input: side.node})
		for _, c := range side.columns {
			branches[i].Values = append(branches[i].Values, c.column.Ref())
		}
	}
	return branches, names
}

// byName gives a side NULL for the columns that it lacks.
func (b *binder) byName(n *ast.SetOperationNode, sides []relation) (branches []ir.Branch, names []string) {
	known := nameIndex{}
	for _, side := range sides {
		for _, c := range side.columns {
			if known.find(c.name) == nil {
				known.add(c.name, len(names))
				names = append(names, c.name)
			}
		}
	}
	for i, side := range sides {
		b.plan.StopIfCancelled()
		branches = append(branches, ir.Branch{Input: side.node})
		columns := newNamespace(side)
		for _, name := range names {
			value, matches := ir.NullLiteral(ir.Null.Type()), columns.find("", name)
			if len(matches) > 1 {
				b.errorf(n.Inputs[i], "this side of UNION BY NAME has two columns named %q", name)
				return nil, nil
			}
			if len(matches) == 1 {
				value = matches[0].column.Ref()
			}
			branches[i].Values = append(branches[i].Values, value)
		}
	}
	return branches, names
}

// union gives each column the type that holds its value in every branch.
func (b *binder) union(at ast.Node, branches []ir.Branch, names []string) relation {
	n := &ir.Union{Branches: branches}
	r := relation{node: n}
	for i, name := range names {
		var values []*ir.Expr
		for _, branch := range branches {
			values = append(values, branch.Values[i])
		}
		t, err := sqlfunc.CommonType(values, false)
		if err != nil {
			b.errorf(at, "column %q: %v", name, err)
			return brokenRelation
		}
		column := b.plan.NewColumn(ir.Field{Name: name, Type: t})
		for _, branch := range branches {
			branch.Values[i] = b.cast(at, branch.Values[i], t)
			column.Nullable = column.Nullable || branch.Values[i].Nullable
		}
		n.Columns = append(n.Columns, column)
		r.columns = append(r.columns, namedColumn{name: name, column: column})
	}
	return r
}

// compareBranches keeps the rows of a union's first branch that are in all the others, or in none.
// With ALL, the nth copy of a row is compared with the nth copy there.
func (b *binder) compareBranches(n *ast.SetOperationNode, r relation) relation {
	union, kind := r.node.(*ir.Union), ir.Semi
	if n.SetOpType == ast.SetOpExcept {
		kind = ir.Anti
	}
	first := union.Branches[0]
	for _, other := range union.Branches[1:] {
		join := &ir.Join{Kind: kind, Left: first.Input, Right: other.Input}
		for i, value := range first.Values {
			join.Conditions = append(join.Conditions, b.call(n, "not_distinct", value, other.Values[i]))
		}
		if n.SetOpAll {
			left, right := sqlfunc.MustWindow(ir.Over{Partition: first.Values}, "row_number"), sqlfunc.MustWindow(ir.Over{Partition: other.Values}, "row_number")
			join.Left, join.Right = b.plan.Windowed(join.Left, &left), b.plan.Windowed(join.Right, &right)
			join.Conditions = append(join.Conditions, sqlfunc.Must("=", left, right))
		}
		first.Input = join
	}
	union.Branches = []ir.Branch{first}
	return r
}

// valuesList binds VALUES, as a union with a branch for each row.
func (env environment) valuesList(ref *ast.ExpressionListRef) relation {
	s := scope{environment: env}.in("VALUES")
	var branches []ir.Branch
	for i, row := range ref.Values {
		branch := ir.Branch{Input: &ir.OneRow{}}
		for _, e := range s.exprs(row...) {
			if e == invalid {
				return brokenRelation
			}
			if i == 0 { // only the literals of later rows adapt
				e = s.cast(ref, e, e.Type)
			}
			branch.Values = append(branch.Values, e)
		}
		branches = append(branches, branch)
	}
	names := make([]string, len(ref.Values[0]))
	for i := range names {
		names[i] = fmt.Sprintf("col%d", i)
	}
	return env.union(ref, branches, names)
}
