package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

var joinKinds = map[ast.JoinType]ir.JoinKind{
	ast.JoinInner: ir.Inner, ast.JoinLeft: ir.Left, ast.JoinRight: ir.Left, ast.JoinFull: ir.Full, ast.JoinSemi: ir.Semi, ast.JoinAnti: ir.Anti,
}

func (env environment) join(ref *ast.JoinRef) relation {
	env.countJoin()
	kind, known := joinKinds[ref.JoinType]
	if !known || ref.Sample != nil || !slices.Contains([]ast.JoinRefType{ast.JoinRefRegular, ast.JoinRefCross, ast.JoinRefNatural}, ref.RefType) {
		return env.refuse(ref.Right, "a join of the kind "+string(ref.RefType))
	}
	left, lateral := env.from(ref.Left), env
	if ref.JoinType != ast.JoinRight && ref.JoinType != ast.JoinFull {
		lateral.outer = &scope{environment: env, input: left}
	}
	right := lateral.from(ref.Right)
	if left.broken || right.broken {
		return relation{&ir.OneRow{}, slices.Concat(left.columns, right.columns), true}
	}
	n := &ir.Join{Kind: kind, Left: left.node, Right: right.node}
	s := scope{environment: env, input: relation{node: n, columns: slices.Concat(left.columns, right.columns)}}
	if ref.Condition != nil {
		n.Conditions = s.in("ON").condition(ref.Condition).Conjuncts()
	}
	pairs := s.usingPairs(ref, left, right)
	for _, pair := range pairs {
		n.Conditions = append(n.Conditions, s.call(ref.Right, "=", s.use(ref.Right, left.columns[pair[0]]), s.use(ref.Right, right.columns[pair[1]])))
	}
	joined := s.shapeJoin(ref, n, left, right)
	if kind != ir.Semi && kind != ir.Anti {
		joined = s.mergeUsing(ref, joined, pairs, len(left.columns))
	}
	if ref.Alias != "" {
		joined.columns = joined.find("", "")
		return env.rename(ref, joined, ref.Alias, ref.ColumnNameAlias)
	}
	return joined
}

// shapeJoin gives the columns of each side that may be missing their nullable stand-ins.
func (b *binder) shapeJoin(ref *ast.JoinRef, n *ir.Join, left, right relation) relation {
	var node ir.Node = n
	switch ref.JoinType {
	case ast.JoinInner:
		if slices.ContainsFunc(n.Conditions, hasSubquery) { // which may need both sides
			node = &ir.Filter{Input: n, Conditions: slices.DeleteFunc(slices.Clone(n.Conditions), func(e *ir.Expr) bool { return !hasSubquery(e) })}
			n.Conditions = slices.DeleteFunc(n.Conditions, hasSubquery)
		}
	case ast.JoinLeft:
		right, n.PaddedRight = b.pad(right)
	case ast.JoinRight:
		n.Left, n.Right = n.Right, n.Left
		left, n.PaddedRight = b.pad(left)
	case ast.JoinFull:
		left, n.PaddedLeft = b.pad(left)
		right, n.PaddedRight = b.pad(right)
	default:
		right.columns = nil
	}
	return relation{node: node, columns: slices.Concat(left.columns, right.columns)}
}

func (b *binder) pad(r relation) (_ relation, padded []ir.Definition) {
	copies := ir.Substitution{}
	for _, c := range r.columns {
		if c.column != nil && copies[c.column] == nil {
			padded = append(padded, b.plan.Pad(c.column))
			copies[c.column] = padded[len(padded)-1].Column.Ref()
		}
	}
	return r.mapped(r.node, copies), padded
}

// usingPairs returns the index in each side of the columns that USING or NATURAL equates.
func (s scope) usingPairs(ref *ast.JoinRef, left, right relation) (pairs [][2]int) {
	names := ref.UsingColumns
	if ref.RefType == ast.JoinRefNatural {
		for _, c := range left.find("", "") {
			if len(right.find("", c.name)) > 0 {
				names = append(names, c.name)
			}
		}
		if len(names) == 0 {
			s.errorf(ref.Right, "the two sides of this NATURAL join have no column in common")
		}
	}
	for _, name := range names {
		if len(left.find("", name)) != 1 || len(right.find("", name)) != 1 {
			s.errorf(ref.Right, "each side of this join needs exactly one column named %q", name)
			continue
		}
		named := func(c namedColumn) bool { return !c.merged && strings.EqualFold(c.name, name) }
		if pair := [2]int{slices.IndexFunc(left.columns, named), slices.IndexFunc(right.columns, named)}; !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// mergeUsing makes one column of each pair, in the place of the left one.
func (s scope) mergeUsing(ref *ast.JoinRef, r relation, pairs [][2]int, firstRight int) relation {
	for _, pair := range pairs {
		left, right := &r.columns[pair[0]], &r.columns[firstRight+pair[1]]
		if right.merged = true; ref.JoinType == ast.JoinInner || ref.JoinType == ast.JoinLeft {
			continue
		}
		value := s.use(ref.Right, *right)
		if ref.JoinType == ast.JoinFull {
			value = s.call(ref.Right, "coalesce", s.use(ref.Right, *left), value)
		}
		merged, replaced := s.define(left.name, value), *left
		replaced.merged, *left = true, namedColumn{name: left.name, column: merged.Column}
		r.node, r.columns = &ir.Project{Input: r.node, Columns: []ir.Definition{merged}}, append(r.columns, replaced)
	}
	return r
}
