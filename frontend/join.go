package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/ir"
)

var joinKinds = map[ast.JoinType]ir.JoinKind{
	ast.JoinInner: ir.Inner, ast.JoinLeft: ir.Left, ast.JoinRight: ir.Left, ast.JoinFull: ir.Full, ast.JoinSemi: ir.Semi, ast.JoinAnti: ir.Anti,
}

func (env environment) join(ref *ast.JoinRef) relation {
	env.countJoin()
	kind, known := joinKinds[ref.JoinType]
	switch {
	case !known:
		return env.refuse(ref.Right, "a join of the type "+string(ref.JoinType))
	case !slices.Contains([]ast.JoinRefType{ast.JoinRefRegular, ast.JoinRefCross, ast.JoinRefNatural, ast.JoinRefAsof, ast.JoinRefPositional}, ref.RefType):
		return env.refuse(ref.Right, "a join of the kind "+string(ref.RefType))
	}
	left, lateral := env.from(ref.Left), env
	isAsOf, isPositional := ref.RefType == ast.JoinRefAsof, ref.RefType == ast.JoinRefPositional
	if ref.JoinType != ast.JoinRight && ref.JoinType != ast.JoinFull && !isAsOf && !isPositional {
		lateral.outer = &scope{environment: env, input: newNamespace(left)}
	}
	right := lateral.from(ref.Right)
	if left.broken || right.broken {
		return relation{&ir.OneRow{}, slices.Concat(left.columns, right.columns), true}
	}
	n := &ir.Join{Kind: kind, Left: left.node, Right: right.node}
	s := scope{environment: env, input: newNamespace(relation{node: n, columns: slices.Concat(left.columns, right.columns)})}
	if ref.Condition != nil {
		n.Conditions = s.in("ON").condition(ref.Condition).Conjuncts()
	}
	pairs := s.usingPairs(ref, newNamespace(left), newNamespace(right))
	for i, pair := range pairs {
		x, y := s.use(ref.Right, left.columns[pair[0]]), s.use(ref.Right, right.columns[pair[1]])
		if isAsOf && i == len(pairs)-1 {
			n.Conditions = append(n.Conditions, s.call(ref.Right, ">=", x, y))
		} else {
			n.Conditions = append(n.Conditions, s.equality(ref.Right, "=", x, y))
		}
	}
	var joined relation
	switch {
	case isAsOf:
		joined = s.asOf(ref, n.Conditions, left, right)
	case isPositional:
		joined = s.joinByPosition(left, right)
	default:
		joined = s.shapeJoin(ref, n, left, right)
	}
	if joined.broken {
		return joined
	}
	if kind != ir.Semi && kind != ir.Anti {
		joined = s.mergeUsing(ref, joined, pairs, len(left.columns))
	}
	if ref.Alias != "" {
		joined.columns = joined.columnsOf("")
		return env.rename(ref, joined, ref.Alias, ref.ColumnNameAlias)
	}
	return joined
}

// shapeJoin gives the columns of each side that may be missing their nullable stand-ins.
func (b *binder) shapeJoin(ref *ast.JoinRef, n *ir.Join, left, right relation) relation {
	var node ir.Node = n
	switch ref.JoinType {
	case ast.JoinInner:
		others, plain := ir.Partition(n.Conditions, hasSubquery)
		if len(others) > 0 { // which may need both sides
			n.Conditions = plain
			node = &ir.Filter{Input: n, Conditions: others}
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
	if ref.JoinType != ast.JoinInner && needsBothSides(n) {
		node = b.asLateral(n)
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
func (s scope) usingPairs(ref *ast.JoinRef, left, right namespace) (pairs [][2]int) {
	names := ref.UsingColumns
	if ref.RefType == ast.JoinRefNatural {
		for _, c := range left.columnsOf("") {
			if len(right.find("", c.name)) > 0 {
				names = append(names, c.name)
			}
		}
		if len(names) == 0 {
			s.errorf(ref.Right, "the two sides of this NATURAL join have no column in common")
		}
	}
	paired := map[int]bool{}
	for _, name := range names {
		inLeft, inRight := left.positions("", name), right.positions("", name)
		switch {
		case len(inLeft) != 1 || len(inRight) != 1:
			s.errorf(ref.Right, "each side of this join needs exactly one column named %q", name)
		case !paired[inLeft[0]]:
			paired[inLeft[0]] = true
			pairs = append(pairs, [2]int{inLeft[0], inRight[0]})
		}
	}
	return pairs
}

// mergeUsing makes one column of each pair, in the place of the left one.
func (s scope) mergeUsing(ref *ast.JoinRef, r relation, pairs [][2]int, firstRight int) relation {
	project := &ir.Project{Input: r.node}
	for _, pair := range pairs {
		left, right := &r.columns[pair[0]], &r.columns[firstRight+pair[1]]
		right.merged = true
		if ref.JoinType == ast.JoinInner || ref.JoinType == ast.JoinLeft {
			continue
		}
		value := s.use(ref.Right, *right)
		if ref.JoinType == ast.JoinFull {
			value = s.call(ref.Right, "coalesce", s.use(ref.Right, *left), value)
		}
		merged := s.define(left.name, value)
		replaced := *left
		replaced.merged = true
		*left = namedColumn{name: left.name, column: merged.Column}
		project.Columns = append(project.Columns, merged)
		r.node = project
		r.columns = append(r.columns, replaced)
	}
	return r
}
