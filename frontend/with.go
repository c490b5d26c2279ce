package frontend

import (
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

// namedQuery is a CTE or a view. It is bound when it is first used.
type namedQuery struct {
	environment
	name    string
	tree    ast.QueryNode
	aliases []string
	hint    ast.CTEMaterialize
	view    *View
	// lastTurn is set in place of a tree for a recursive CTE, as its own second side sees it.
	lastTurn func(at ast.Node) relation
	// recurring is also set if it has USING KEY, and gives the rows that it has kept so far.
	recurring func(at ast.Node) relation

	// isBinding is set while a view's own text is bound.
	isBinding bool
	// drawsAnew is set if each use has random values of its own, and so is bound again.
	drawsAnew bool

	first relation
	reuse ir.Reuse
}

func (env environment) with(entries []ast.CTEMapEntry) environment {
	for _, entry := range entries {
		env.cte = &namedQuery{environment: env, name: entry.Name, tree: entry.CTE.Query, aliases: entry.CTE.Aliases, hint: entry.CTE.Materialized}
	}
	return env
}

// namedQuery returns nil if the name is not a CTE's or a view's.
func (env environment) namedQuery(name string) *namedQuery {
	for cte := env.cte; cte != nil; cte = cte.cte {
		if strings.EqualFold(cte.name, name) {
			return cte
		}
	}
	view := env.catalog.View(name)
	if view != nil && env.views[view] == nil {
		env.views[view] = &namedQuery{environment: environment{binder: env.binder}, name: name, tree: view.info.Query.Node, aliases: view.info.Aliases, view: view}
	}
	return env.views[view]
}

func (q *namedQuery) use(at ast.Node) relation {
	if q.lastTurn != nil {
		return q.lastTurn(at)
	}
	if q.isBinding {
		q.errorf(at, "the view %s uses itself", q.name)
		return brokenRelation
	}
	if q.reuse == nil || q.drawsAnew {
		earlierDraws := q.draws
		q.isBinding = q.view != nil
		q.first = q.bind(at)
		q.isBinding = false
		q.drawsAnew = q.draws > earlierDraws && (q.view != nil || q.hint == ast.CTEMaterializeNever)
		q.reuse = q.plan.Share(q.first.node, q.first.supportedColumns(), q.hint == ast.CTEMaterializeAlways)
	}
	switch {
	case q.first.broken:
		return brokenRelation
	case q.hint == ast.CTEMaterializeNever:
		return q.first.mapped(q.plan.Clone(q.first.node, nil))
	}
	return q.first.mapped(q.reuse())
}

func (q *namedQuery) bind(at ast.Node) relation {
	if q.view != nil {
		previous := q.enter(q.view.statement, at)
		defer q.returnTo(previous)
	}
	r := q.table(q.tree)
	return q.rename(at, r, q.name, q.aliases[:min(len(q.aliases), len(r.columns))])
}
