package frontend

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// chosenColumn is one that a COLUMNS stands for.
type chosenColumn struct {
	item selectItem
	name string
	// groups are what \0, \1 and so on mean in an alias.
	groups []string
}

func isColumns(tree ast.Expr) bool {
	star, isStar := tree.(*ast.StarExpression)
	return isStar && star.Columns && !isAll(star)
}

// expandColumns returns an item for each column that the COLUMNS in an expression stands for, or else the expression's own.
func (s scope) expandColumns(tree ast.Expr) []selectItem {
	alias := tree.GetAlias()
	chosen, isPattern := s.chosenByPattern(tree)
	if !isPattern && s.statement.notes.hasColumns {
		tree, chosen = s.findColumns(tree)
	}
	if !isPattern && chosen == nil {
		return []selectItem{{tree: tree, alias: alias}}
	}
	var items []selectItem
	for _, c := range chosen {
		item := c.item
		if !isPattern && !isColumns(tree) {
			item = selectItem{tree: s.withColumn(tree, c), alias: c.name}
		}
		if alias != "" {
			item = selectItem{tree: s.withColumn(tree, c), alias: s.fillAlias(tree, alias, c.groups)}
		}
		items = append(items, item)
	}
	return items
}

// expandEach is expandColumns for a clause that names nothing.
func (s scope) expandEach(trees ...ast.Expr) (expanded []ast.Expr) {
	if !s.statement.notes.hasColumns {
		return trees
	}
	for _, tree := range trees {
		tree, chosen := s.findColumns(tree)
		if chosen == nil {
			expanded = append(expanded, tree)
		}
		for _, c := range chosen {
			expanded = append(expanded, s.withColumn(tree, c))
		}
	}
	return expanded
}

// expandCondition makes one hold for all the columns of a COLUMNS. Each side of an AND may have its own.
func (s scope) expandCondition(tree ast.Expr) ast.Expr {
	if !s.statement.notes.hasColumns {
		return tree
	}
	if and, ok := tree.(*ast.ConjunctionExpression); ok && and.Type == ast.ConjunctionAnd {
		return mapOperands(and, s.expandCondition)
	}
	return allOf(tree, s.expandEach(tree)...)
}

func allOf(at ast.Node, conditions ...ast.Expr) ast.Expr {
	and := &ast.ConjunctionExpression{Type: ast.ConjunctionAnd, Operands: conditions}
	and.SetSpan(ast.Span{Start: at.Pos(), End: at.End()})
	return and
}

// findColumns returns the tree with each *COLUMNS spread among the arguments around it, and what any other COLUMNS in it stands for.
func (s scope) findColumns(tree ast.Expr) (_ ast.Expr, chosen []chosenColumn) {
	var visit func(ast.Expr) ast.Expr
	visit = func(n ast.Expr) ast.Expr {
		s.countTerms(1)
		if !isColumns(n) {
			return mapOperands(s.unpackedIn(n), visit)
		}
		found := s.choose(n.(*ast.StarExpression))
		if len(found) == 0 { // which has been reported
			return nodeOf(n, invalid)
		}
		if chosen != nil && !slices.EqualFunc(chosen, found, isSameColumn) {
			s.errorf(n, "each COLUMNS in one expression must stand for the same columns")
		}
		chosen = found
		return n
	}
	return visit(tree), chosen
}

func isSameColumn(a, b chosenColumn) bool {
	if a.item.starred == nil || b.item.starred == nil {
		return a.item.tree == b.item.tree && a.name == b.name
	}
	return *a.item.starred == *b.item.starred
}

func unpackedOf(tree ast.Expr) (inner ast.Expr, is bool) {
	n, ok := tree.(*ast.OperatorExpression)
	if !ok || n.Type != ast.OperatorUnpack {
		return nil, false
	}
	return n.Operands[0], true
}

// unpackedIn spreads each *COLUMNS or UNPACK among a call's own arguments.
func (s scope) unpackedIn(tree ast.Expr) ast.Expr {
	spread := func(arg ast.Expr) []ast.Expr {
		inner, isUnpacked := unpackedOf(arg)
		if star, isStar := inner.(*ast.StarExpression); isStar && star.Pos() < 0 { // the parser gives it no place, like the ALL of ORDER BY
			placed := *star
			placed.SetSpan(ast.Span{Start: max(tree.Pos(), 0), End: tree.End()})
			inner = &placed
		}
		if isUnpacked {
			return s.expandEach(inner)
		}
		return []ast.Expr{arg}
	}
	switch n := tree.(type) {
	case *ast.FunctionExpression:
		call := *n
		call.Arguments = nil
		for _, arg := range n.Arguments {
			for _, e := range spread(arg.Expr) {
				call.Arguments = append(call.Arguments, ast.FunctionArgument{Name: arg.Name, Expr: e})
			}
		}
		return &call
	case *ast.OperatorExpression:
		if !slices.Contains([]ast.ExpressionType{ast.OperatorCoalesce, ast.ArrayConstructor, ast.CompareIn, ast.CompareNotIn}, n.Type) {
			break
		}
		operator := *n
		operator.Operands = nil
		for _, operand := range n.Operands {
			operator.Operands = append(operator.Operands, spread(operand)...)
		}
		return &operator
	}
	return tree
}

// withColumn puts a column in the place of each COLUMNS, or of a whole * LIKE.
func (s scope) withColumn(tree ast.Expr, c chosenColumn) ast.Expr {
	s.countTerms(1)
	if isColumns(tree) || patternStar(tree) != nil {
		return newBoundNode(tree, c.name, func(s scope) *ir.Expr { return s.item(c.item) })
	}
	return mapOperands(tree, func(operand ast.Expr) ast.Expr { return s.withColumn(operand, c) })
}

var aliasEscape = regexp.MustCompile(`(?s)\\.?`)

func (s scope) fillAlias(at ast.Node, alias string, groups []string) string {
	return aliasEscape.ReplaceAllStringFunc(alias, func(escape string) string {
		switch number := int(escape[len(escape)-1]) - '0'; {
		case escape == `\\`:
			return `\`
		case number < 0 || number > 9:
			s.errorf(at, `in the alias of a COLUMNS, a backslash comes before a digit or another backslash`)
		case number < len(groups):
			return groups[number]
		}
		return ""
	})
}

func (s scope) allColumns(star *ast.StarExpression) (all []chosenColumn) {
	plain := *star
	plain.Columns, plain.Expr, plain.Alias = false, nil, ""
	for _, item := range s.expandStar(&plain) {
		name := s.itemName(item)
		all = append(all, chosenColumn{item, name, []string{name}})
	}
	return all
}

// choose returns no column only with a mistake.
func (s scope) choose(star *ast.StarExpression) []chosenColumn {
	mistakes := len(s.found)
	chosen := s.allColumns(star)
	if filter, isFilter := star.Expr.(*ast.FunctionExpression); isFilter && filter.FunctionName == "list_filter" && filter.Pos() < 0 {
		chosen = s.chooseByLambda(chosen, filter.Arguments[1].Expr.(*ast.LambdaExpression))
	} else if star.Expr != nil {
		chosen = s.chooseByValue(chosen, star.Expr)
	}
	if len(chosen) == 0 && len(s.found) == mistakes && !s.input.broken && !s.expansion.isWithinTrial() {
		s.errorf(star, "this COLUMNS matches no column")
	}
	return chosen
}

// constant binds what must be known before any row is.
func (s scope) constant(tree ast.Expr, of string) *ir.Expr {
	alone := scope{environment: environment{binder: s.binder, expansion: s.expansion}, variables: s.variables}
	e := sqlfunc.Fold(alone.in(of).expr(tree))
	if e.Kind != ir.Literal {
		return s.errorf(tree, "%s must be a constant", of)
	}
	return e
}

// chooseByTest keeps the columns for whose names a condition is true.
func (s scope) chooseByTest(all []chosenColumn, test func(name *ir.Expr) *ir.Expr) []chosenColumn {
	return slices.DeleteFunc(all, func(c chosenColumn) bool { return !test(sqlfunc.TextLiteral(c.name)).Equal(ir.BooleanLiteral(true)) })
}

func (s scope) chooseByLambda(all []chosenColumn, lambda *ast.LambdaExpression) []chosenColumn {
	ref, isPlainName := lambda.LHS.(*ast.ColumnRefExpression)
	if !isPlainName || lambda.SyntaxType != ast.LambdaKeyword {
		s.errorf(lambda, "this should be a lambda of a column's name, as in lambda c: c LIKE 'a%%'")
		return nil
	}
	return s.chooseByTest(all, func(name *ir.Expr) *ir.Expr {
		s.variables = []variable{{ref.ColumnNames[0], name}}
		return s.constant(lambda.Expr, "the test of a column's name")
	})
}

// chooseByValue takes a regular expression or a list of names. A * in either is the list of all names.
func (s scope) chooseByValue(all []chosenColumn, tree ast.Expr) []chosenColumn {
	var listed func(ast.Expr) ast.Expr
	listed = func(n ast.Expr) ast.Expr {
		star, isStar := n.(*ast.StarExpression)
		if !isStar || star.Columns {
			return mapOperands(n, listed)
		}
		var names []*ir.Expr
		for _, c := range s.allColumns(star) {
			names = append(names, sqlfunc.TextLiteral(c.name))
		}
		return nodeOf(n, s.call(n, "list_value", names...))
	}
	switch value := s.constant(listed(tree), "the argument of COLUMNS"); {
	case value == invalid:
	case value.Type.Kind == ir.Varchar && !value.Value.Null:
		return s.chooseByRegexp(tree, all, value.Value.Str)
	case value.Type.IsList() && value.Type.Element().Type.Kind == ir.Varchar && !value.Value.Null:
		return s.chooseByNames(tree, all, value.Type.Items(value.Value.Str))
	default:
		s.errorf(tree, "COLUMNS takes *, a regular expression, a list of names or a lambda")
	}
	return nil
}

func (s scope) chooseByRegexp(at ast.Node, all []chosenColumn, text string) (chosen []chosenColumn) {
	pattern, err := regexp.Compile(text)
	if err != nil {
		s.errorf(at, "%v", err)
		return nil
	}
	for _, c := range all {
		s.plan.StopIfCancelled()
		if match := pattern.FindStringSubmatch(c.name); match != nil {
			c.groups = append(c.groups, match[1:]...)
			chosen = append(chosen, c)
		}
	}
	return chosen
}

func (s scope) chooseByNames(at ast.Node, all []chosenColumn, names []ir.Datum) []chosenColumn {
	known, wanted := nameIndex{}, nameIndex{}
	for i, c := range all {
		known.add(c.name, i)
	}
	for i, name := range names {
		if known.find(name.Str) == nil && !s.input.broken {
			s.errorf(at, "no column %q for COLUMNS", name.Str)
		}
		wanted.add(name.Str, i)
	}
	return slices.DeleteFunc(all, func(c chosenColumn) bool { return wanted.find(c.name) == nil })
}

// patternStar returns the * of "* LIKE pattern" and the like, or nil.
func patternStar(tree ast.Expr) *ast.StarExpression {
	if not, ok := tree.(*ast.OperatorExpression); ok && not.Type == ast.OperatorNot {
		tree = not.Operands[0]
	}
	call, ok := tree.(*ast.FunctionExpression)
	if !ok || len(call.Arguments) < 2 || !strings.Contains(call.FunctionName, "~~") && !slices.Contains(patternFunctions, call.FunctionName) {
		return nil
	}
	if star, ok := call.Arguments[0].Expr.(*ast.StarExpression); ok && !star.Columns {
		return star
	}
	return nil
}

var patternFunctions = []string{"regexp_full_match", "like_escape", "ilike_escape"}

func (s scope) chosenByPattern(tree ast.Expr) (chosen []chosenColumn, isPattern bool) {
	star := patternStar(tree)
	if star == nil {
		return nil, false
	}
	chosen = s.chooseByTest(s.allColumns(star), func(name *ir.Expr) *ir.Expr {
		var named func(ast.Expr) ast.Expr
		named = func(n ast.Expr) ast.Expr {
			if n == ast.Expr(star) {
				return nodeOf(n, name)
			}
			return mapOperands(n, named)
		}
		return s.constant(named(tree), "the pattern after *")
	})
	if call, ok := tree.(*ast.FunctionExpression); ok && call.FunctionName == "regexp_full_match" && len(call.Arguments) == 2 && len(chosen) > 0 {
		chosen = s.chooseByRegexp(tree, chosen, s.constant(call.Arguments[1].Expr, "the pattern after *").Value.Str) // for its groups
	}
	if len(chosen) == 0 && len(s.found) == 0 {
		s.errorf(tree, "this pattern matches no column")
	}
	return chosen, true
}
