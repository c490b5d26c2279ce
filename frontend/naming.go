package frontend

import (
	"fmt"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
)

// itemName is the name of a column of the result.
func (s scope) itemName(item selectItem) string {
	if item.starred != nil {
		return item.starred.name
	}
	if item.alias != "" {
		return item.alias
	}
	if bound, ok := item.tree.(*boundNode); ok {
		return bound.ColumnNames[0]
	}
	if ref, ok := item.tree.(*ast.ColumnRefExpression); ok {
		name := ref.ColumnNames[len(ref.ColumnNames)-1]
		if matches := s.input.find("", name); len(matches) > 0 && strings.EqualFold(matches[0].name, name) {
			return matches[0].name
		}
		return name
	}
	return s.spell(item.tree)
}

// spell names an expression that has no alias: as DuckDB does for calls and operators, and by its
// own text for the rest.
func (b *binder) spell(tree ast.Expr) string {
	switch n := tree.(type) {
	case *boundNode:
		return QuoteIdentifier(n.ColumnNames[0])
	case *ast.FunctionExpression:
		args := b.spellAll(argumentsOf(n))
		for i, arg := range n.Arguments {
			if arg.Name != "" {
				args[i] = QuoteIdentifier(arg.Name) + " := " + args[i]
			}
		}
		switch {
		case n.Filter != nil || len(n.OrderBys) > 0:
		case n.IsOperator && len(args) == 1:
			return fmt.Sprintf("(%s(%s))", n.FunctionName, args[0])
		case n.IsOperator && len(args) == 2:
			return fmt.Sprintf("(%s %s %s)", args[0], n.FunctionName, args[1])
		case n.Distinct:
			return fmt.Sprintf("%s(DISTINCT %s)", strings.ToLower(n.FunctionName), strings.Join(args, ", "))
		case intervalUnit(n) == "":
			return fmt.Sprintf("%s(%s)", strings.Join(append(qualifiers(n), strings.ToLower(n.FunctionName)), "."), strings.Join(args, ", "))
		}
	case *ast.LambdaExpression:
		if n.SyntaxType != ast.LambdaKeyword {
			return fmt.Sprintf("(%s -> %s)", b.spell(n.LHS), b.spell(n.Expr))
		}
	case *ast.ComparisonExpression:
		if name := comparisonNames[n.Type]; name != "" && n.Type != ast.CompareNotDistinctFrom {
			return fmt.Sprintf("(%s %s %s)", b.spell(n.Left), strings.Replace(name, "<>", "!=", 1), b.spell(n.Right))
		}
	}
	start, end := extent(tree)
	return strings.Join(strings.Fields(b.statement.SQL[min(start, end):end]), " ")
}

func (b *binder) spellAll(trees []ast.Expr) (spelled []string) {
	for _, tree := range trees {
		spelled = append(spelled, b.spell(tree))
	}
	return spelled
}
