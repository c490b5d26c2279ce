package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// recursive binds a UNION in a WITH RECURSIVE. Its columns have the types of the first side, as in DuckDB.
func (env environment) recursive(n *ast.RecursiveCTENode) relation {
	if len(n.KeyTargets) > 0 {
		return env.refuse(n, "USING KEY")
	}
	env.asTable = false
	base := env.query(n.Left)
	if base.broken {
		return brokenRelation
	}
	recursion := env.plan.NewRecursion()
	recursion.Distinct = !n.UnionAll
	r := relation{node: recursion}
	for _, c := range base.columns {
		column := env.plan.NewColumn(ir.Field{Name: c.name, Type: withAnyNulls(c.column.Type), Nullable: true})
		recursion.Columns, r.columns = append(recursion.Columns, column), append(r.columns, namedColumn{name: c.name, column: column})
	}

	isUsed := false
	inStep := env
	inStep.cte = &namedQuery{environment: env, name: n.CTEName, lastTurn: func(at ast.Node) relation {
		isUsed = true
		working, copies := &ir.Working{ID: recursion.ID}, ir.Substitution{}
		for _, c := range recursion.Columns {
			working.Columns = append(working.Columns, env.plan.NewColumn(c.Field))
			copies[c] = working.Columns[len(working.Columns)-1].Ref()
		}
		return env.rename(at, r.mapped(working, copies), n.CTEName, n.Aliases[:min(len(n.Aliases), len(r.columns))])
	}}
	draws := env.draws
	step := inStep.query(n.Right)
	if step.broken {
		return brokenRelation
	}
	union := &ast.SetOperationNode{SetOpType: ast.SetOpUnion, SetOpAll: n.UnionAll, Inputs: []ast.QueryNode{n.Left, n.Right}}
	*union.ModifiersRef() = *n.ModifiersRef()
	env.positions[union] = env.pos(n)
	switch {
	case !isUsed:
		return env.combine(union, []relation{base, step})
	case recursion.Distinct && env.draws > draws:
		return env.refuse(n, "random, uuid or a sample with no seed in the step of a recursion without ALL")
	case len(*n.ModifiersRef()) > 0:
		env.errorf(n, "a recursive CTE takes no ORDER BY or LIMIT")
		return brokenRelation
	}
	branches, _ := env.byPosition(union, []relation{base, step})
	if branches == nil {
		return brokenRelation
	}
	for _, branch := range branches {
		for i, c := range recursion.Columns {
			branch.Values[i] = env.cast(n.Right, branch.Values[i], c.Type)
		}
	}
	recursion.Base, recursion.Step = branches[0], branches[1]
	if recursion.Distinct {
		scope{environment: env}.refuseIntervals(env.pos(n), "in a UNION without ALL", recursion.Base.Values...)
	}
	return r
}

// withAnyNulls returns a type all of whose parts can be NULL. That of a bare NULL is an INTEGER.
func withAnyNulls(t ir.Type) ir.Type {
	t = t.MapLeaves(func(leaf ir.Type) ir.Type {
		if leaf.Kind == ir.Null {
			return ir.Integer.Type()
		}
		return leaf
	})
	if loose, ok := ir.ParseType(t.String()); ok {
		return loose
	}
	return t
}
