package frontend

import (
	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// recursive binds a UNION in a WITH RECURSIVE. Its columns have the types of the first side, as in DuckDB.
func (env environment) recursive(n *ast.RecursiveCTENode) relation {
	env.asTable = false
	base := env.query(n.Left)
	if base.broken {
		return brokenRelation
	}
	recursion := env.plan.NewRecursion()
	recursion.Distinct = !n.UnionAll
	r := relation{node: recursion}
	for _, c := range base.columns {
		t := sqlfunc.WithNulls(c.column.Type.MapLeaves(orInteger), true) // a later turn may have a NULL anywhere
		column := env.plan.NewColumn(ir.Field{Name: c.name, Type: t, Nullable: true})
		recursion.Columns = append(recursion.Columns, column)
		r.columns = append(r.columns, namedColumn{name: c.name, column: column})
	}

	named := func(at ast.Node, rows relation) relation {
		return env.rename(at, rows, n.CTEName, n.Aliases[:min(len(n.Aliases), len(r.columns))])
	}
	isUsed := false
	use := func(at ast.Node, rows ir.Branch) relation {
		isUsed = true
		copies := ir.Substitution{}
		for i, e := range rows.Values {
			copies[recursion.Columns[i]] = e
		}
		return named(at, r.mapped(rows.Input, copies))
	}
	inStep := env
	inStep.cte = &namedQuery{environment: env, name: n.CTEName, lastTurn: func(at ast.Node) relation {
		working := env.plan.LastTurn(recursion)
		rows := ir.Branch{Input: working}
		for _, c := range working.Columns {
			rows.Values = append(rows.Values, c.Ref())
		}
		return use(at, rows)
	}}
	var keyed *keyedRecursion
	if len(n.KeyTargets) > 0 {
		keyed = env.newKeyedRecursion(n, recursion, named(n, r))
		if keyed == nil {
			return brokenRelation
		}
		inStep.cte.lastTurn = func(at ast.Node) relation { return use(at, keyed.flagged(workFlag)) }
		inStep.cte.recurring = func(at ast.Node) relation { return use(at, keyed.flagged(keptFlag)) }
	}
	draws := env.draws
	step := inStep.query(n.Right)
	if step.broken {
		return brokenRelation
	}
	union := &ast.SetOperationNode{SetOpType: ast.SetOpUnion, SetOpAll: n.UnionAll, Inputs: []ast.QueryNode{n.Left, n.Right}}
	*union.ModifiersRef() = *n.ModifiersRef()
	env.positions[union] = env.pos(n)
	switch {
	case !isUsed && keyed != nil:
		return env.refuse(n, "USING KEY in a CTE that does not use itself")
	case !isUsed:
		return env.combine(union, []relation{base, step})
	case recursion.Distinct && keyed == nil && env.draws > draws:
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
		for i, c := range recursion.Columns[:len(r.columns)] {
			branch.Values[i] = env.cast(n.Right, branch.Values[i], c.Type)
		}
	}
	if keyed != nil {
		r.node = keyed.finish(branches[0], branches[1])
		return r
	}
	recursion.Base, recursion.Step = branches[0], branches[1]
	if recursion.Distinct {
		env.refuseIntervals(env.pos(n), "in a UNION without ALL", recursion.Base.Values...)
	}
	return r
}
