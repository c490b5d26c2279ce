package frontend

import (
	"fmt"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/fuse/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func (env environment) setOperation(n *ast.SetOperationNode) relation {
	if n.SetOpType == ast.SetOpUnionByName || n.SetOpAll && n.SetOpType != ast.SetOpUnion {
		return env.refuse(n, "UNION BY NAME, INTERSECT ALL or EXCEPT ALL")
	}
	env.asTable = false
	var branches []ir.Branch
	var names []string
	for i, input := range n.Inputs {
		r := env.query(input)
		if r.broken {
			return brokenRelation
		}
		branch := ir.Branch{Input: r.node}
		for _, c := range r.columns {
			if branch.Values = append(branch.Values, c.column.Ref()); i == 0 {
				names = append(names, c.name)
			}
		}
		if branches = append(branches, branch); len(r.columns) != len(names) {
			env.errorf(input, "this side of %s has %d columns, and the first has %d", n.SetOpType, len(r.columns), len(names))
			return brokenRelation
		}
	}
	s := scope{environment: env, input: env.union(n, branches, names)}
	if n.SetOpType != ast.SetOpUnion && !s.input.broken {
		s.input = env.compareBranches(n, s.input)
	}
	var list selection
	for i := range s.input.columns {
		list.items, list.exprs = append(list.items, selectItem{tree: &ast.StarExpression{}, starred: &s.input.columns[i]}), append(list.exprs, s.input.columns[i].column.Ref())
	}
	mods := s.in("the ORDER BY of a "+string(n.SetOpType)).modifiers(n.Modifiers, list, !n.SetOpAll)
	return s.project(s.input.node, list, mods)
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
		n.Columns, r.columns = append(n.Columns, column), append(r.columns, namedColumn{name: name, column: column})
	}
	return r
}

// compareBranches keeps the rows of a union's first branch that are in all the others, or in none.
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
		first.Input = join
	}
	union.Branches = []ir.Branch{first}
	return r
}

func (env environment) values(ref *ast.ExpressionListRef) relation {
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
