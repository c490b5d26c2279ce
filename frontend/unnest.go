package frontend

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

func isUnnest(name string) bool {
	return strings.EqualFold(name, "unnest") || strings.EqualFold(name, "unlist")
}

func hasUnnest(e *ir.Expr) bool { return e.Find(ir.Unnest) != nil }

// unnestedValue binds a call of unnest as far as it opens lists. It also returns how many levels of structs are then to be opened.
func (s scope) unnestedValue(n *ast.FunctionExpression) (e *ir.Expr, structLevels int) {
	levels, ok := unnestLevels(n)
	if !ok {
		return s.errorf(n, "unnest takes one value, and then recursive := true or max_depth := a number above 0"), 0
	}
	e = s.expr(n.Arguments[0].Expr)
	switch {
	case e == invalid:
		return invalid, 0
	case hasUnnest(e):
		return s.errorf(n, "unnest cannot take another; write unnest(list, recursive := true), or use a subquery"), 0
	case e.Type.Kind == ir.Null:
		e, levels = s.call(n, "list_slice", e, ir.BigIntLiteral(1), ir.BigIntLiteral(0)), 1
	case !e.Type.IsList() && e.Type.Kind != ir.Struct:
		return s.errorf(n, "unnest takes a list or a struct, and not a %s", e.Type), 0
	}
	for ; levels > 0 && e.Type.IsList(); levels-- {
		e = s.elementOf(n, e)
	}
	if e.Type.Kind != ir.Struct {
		levels = 0
	}
	return e, levels
}

func unnestLevels(n *ast.FunctionExpression) (levels int, ok bool) {
	if len(n.Arguments) == 0 || n.Arguments[0].Name != "" || n.Distinct || n.Filter != nil || len(n.OrderBys) > 0 {
		return 0, false
	}
	recursive, most := 1, 0
	for _, option := range n.Arguments[1:] {
		name, value, isBoolean := booleanOption(option)
		depth, isConstant := option.Expr.(*ast.ConstantExpression)
		switch {
		case name == "max_depth" && isConstant && depth.Literal.Kind == ast.LiteralInteger && depth.Value.Int64 > 0:
			most = int(min(depth.Value.Int64, ir.MaxDepth))
		case name != "recursive" || !isBoolean:
			return 0, false
		case value:
			recursive = math.MaxInt
		}
	}
	return cmp.Or(most, recursive), true
}

func (s scope) elementOf(at ast.Node, list *ir.Expr) *ir.Expr {
	if place := cmp.Or(s.noAggregates, s.noWindows); place != "" && place != "GROUP BY" {
		return s.errorf(at, "unnest is not allowed in %s", place)
	}
	element := list.Type.Element()
	return &ir.Expr{Kind: ir.Unnest, Name: "unnest", Type: element.Type, Nullable: element.Nullable || s.zips, Pos: s.pos(at), Args: []*ir.Expr{list}}
}

// unnest binds a call that is part of an expression.
func (s scope) unnest(n *ast.FunctionExpression) *ir.Expr {
	e, structLevels := s.unnestedValue(n)
	if structLevels > 0 {
		return s.errorf(n, "unnest of a struct gives several columns, so it must stand alone in the SELECT list")
	}
	return e
}

// subscripts binds generate_subscripts(list, 1).
func (s scope) subscripts(n *ast.FunctionExpression, args []*ir.Expr) *ir.Expr {
	zero, one := ir.BigIntLiteral(0), ir.BigIntLiteral(1)
	places := s.call(n, "series_list", one, s.call(n, "array_length", args...), zero, zero, one, ir.BooleanLiteral(true))
	if places == invalid {
		return invalid
	}
	return s.elementOf(n, places)
}

// unnestedStruct returns the items that one of a SELECT list stands for, or nil unless it is an unnest that opens a struct.
func (s scope) unnestedStruct(tree ast.Expr) []selectItem {
	call, ok := tree.(*ast.FunctionExpression)
	if !ok || !isUnnest(call.FunctionName) {
		return nil
	}
	// The list's aliases are not known yet, so a mistake is left for when the item is bound.
	mistakes := len(s.found)
	e, levels := s.unnestedValue(undotted(call))
	s.found = s.found[:mistakes]
	if levels == 0 {
		return nil
	}
	return fieldItems(selectItem{tree: call}, e.Type, levels)
}

// fieldItem binds an item that has a path.
func (s scope) fieldItem(item selectItem) *ir.Expr {
	var e *ir.Expr
	if call, isUnnest := item.tree.(*ast.FunctionExpression); isUnnest {
		e, _ = s.unnestedValue(undotted(call))
	} else {
		e = s.expr(item.tree)
	}
	for _, index := range item.path {
		if e != invalid {
			e = sqlfunc.Field(e, index)
		}
	}
	return e
}

// unnestsByLevel returns the distinct ones in some expressions, by how many others they lie within.
// So, as in DuckDB, it is the outermost that go side by side, however deep each goes.
func unnestsByLevel(exprs []*ir.Expr) (levels [][]*ir.Expr) {
	var visit func(e *ir.Expr, depth int)
	visit = func(e *ir.Expr, depth int) {
		if e.Kind == ir.Unnest {
			if depth == len(levels) {
				levels = append(levels, nil)
			}
			if !slices.ContainsFunc(levels[depth], e.Equal) {
				levels[depth] = append(levels[depth], e)
			}
			depth++
		}
		for _, arg := range e.Args {
			visit(arg, depth)
		}
	}
	for _, e := range exprs {
		visit(e, 0)
	}
	return levels
}

func hasSeveralUnnests(exprs []*ir.Expr) bool {
	return slices.ContainsFunc(unnestsByLevel(exprs), func(level []*ir.Expr) bool { return len(level) > 1 })
}

// unnested replaces the unnests in some expressions by columns, and returns input with a row for each element.
// The lists of one level go side by side, and the shorter ones end in NULLs.
func (s scope) unnested(input ir.Node, places []**ir.Expr) ir.Node {
	for {
		var exprs []*ir.Expr
		for _, e := range places {
			exprs = append(exprs, *e)
		}
		levels := unnestsByLevel(exprs)
		if len(levels) == 0 {
			return input
		}
		deepest := len(levels) - 1
		level := levels[deepest]
		if len(level) > 1 && !s.zips {
			s.errorAt(level[1].Pos, "an unnest that is not in the SELECT list is not supported beside another")
		}
		var elements []*ir.Expr
		input, elements, _ = s.eachElement(input, level)
		var replace func(e *ir.Expr, depth int) *ir.Expr
		replace = func(e *ir.Expr, depth int) *ir.Expr {
			if e.Kind == ir.Unnest {
				if depth == deepest {
					return elements[slices.IndexFunc(level, e.Equal)]
				}
				depth++
			}
			return e.MapArgs(func(arg *ir.Expr) *ir.Expr { return replace(arg, depth) })
		}
		for _, e := range places {
			if hasUnnest(*e) {
				*e = replace(*e, 0)
			}
		}
	}
}

// eachElement returns the rows for some unnests that go side by side, with their values and the index of those.
func (b *binder) eachElement(input ir.Node, unnests []*ir.Expr) (rows ir.Node, elements []*ir.Expr, index *ir.Expr) {
	lists, values := &ir.Project{Input: input}, &ir.Project{}
	series := &ir.Series{Input: lists, Number: b.define("index", ir.BigIntLiteral(0)).Column}
	index = series.Number.Ref()
	var lengths []*ir.Expr
	for _, e := range unnests {
		list := b.plan.Define(e.Args[0])
		value := sqlfunc.Must("element", list.Column.Ref(), index)
		if len(unnests) > 1 {
			value = sqlfunc.Must("list_extract", list.Column.Ref(), sqlfunc.Must("+", index, ir.BigIntLiteral(1)))
		}
		element := b.define("", value)
		lists.Columns = append(lists.Columns, list)
		values.Columns = append(values.Columns, element)
		lengths = append(lengths, sqlfunc.Must("array_length", list.Column.Ref()))
		elements = append(elements, element.Column.Ref())
	}
	series.Count, values.Input = sqlfunc.Must("greatest", lengths...), series
	return values, elements, index
}

// unnestTable binds unnest in FROM, where it opens one list, and no struct.
func (env environment) unnestTable(ref *ast.TableFunctionRef, call *ast.FunctionExpression) relation {
	if len(call.Arguments) != 1 || !isPlain(call) {
		env.errorf(ref, "in FROM, unnest takes one list and no options")
		return brokenRelation
	}
	s := scope{environment: env}
	list := s.in("FROM").expr(call.Arguments[0].Expr)
	if list.Type.Kind == ir.Null {
		list = s.call(call, "list_slice", list, ir.BigIntLiteral(1), ir.BigIntLiteral(0))
	}
	if !list.Type.IsList() {
		if list != invalid {
			s.errorf(ref, "in FROM, unnest takes a list, and not a %s", list.Type)
		}
		return brokenRelation
	}
	rows, elements, index := s.eachElement(&ir.OneRow{}, []*ir.Expr{s.elementOf(call, list)})
	return s.tableOfOneColumn(ref, "unnest", rows, elements[0].Column, index)
}

// tableOfOneColumn names the rows of a table function. An alias for the table names the column too.
func (b *binder) tableOfOneColumn(ref *ast.TableFunctionRef, name string, rows ir.Node, c *ir.Column, index *ir.Expr) relation {
	r := relation{node: rows, columns: []namedColumn{{name: name, column: c}}}
	if ref.Alias != "" && len(ref.ColumnNameAlias) == 0 {
		r.columns[0].name, r.columns[0].synonym = ref.Alias, name
	}
	if ref.WithOrdinality {
		place := b.define("ordinality", sqlfunc.Must("+", index, ir.BigIntLiteral(1)))
		r.node = &ir.Project{Input: rows, Columns: []ir.Definition{place}}
		r.columns = append(r.columns, namedColumn{name: place.Column.Name, column: place.Column})
	}
	return b.rename(ref, r, cmp.Or(ref.Alias, name), ref.ColumnNameAlias)
}
