package frontend

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// arrow binds document -> path, which the parser takes for a lambda.
func (s scope) arrow(n *ast.LambdaExpression) *ir.Expr {
	return s.arrowTo(n, s.expr(n.LHS), n.Expr)
}

// arrowTo reads a -> (b ->> c), as the parser groups it, from left to right. So does DuckDB, even if the parentheses are written.
func (s scope) arrowTo(at ast.Node, document *ir.Expr, path ast.Expr) *ir.Expr {
	if n, ok := path.(*ast.FunctionExpression); ok && n.FunctionName == "->>" && len(n.Arguments) == 2 {
		s.countTerms(1)
		return s.call(n, "json_extract_string", s.arrowTo(at, document, n.Arguments[0].Expr), s.expr(n.Arguments[1].Expr))
	}
	return s.call(at, "json_extract", document, s.expr(path))
}

func (b *binder) jsonField(at ast.Node, document *ir.Expr, name string) *ir.Expr {
	return b.typed(at, []*ir.Expr{document}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.JSONField(document, name, pos) })
}

func (b *binder) jsonSubscript(at ast.Node, document, index *ir.Expr) *ir.Expr {
	return b.typed(at, []*ir.Expr{document, index}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.JSONSubscript(document, index, pos) })
}

// jsonForm binds one of sqlfunc.JSONForms.
func (s scope) jsonForm(n *ast.FunctionExpression, name string) *ir.Expr {
	wanted := 2
	if name == "json_group_array" {
		wanted = 1
	}
	switch {
	case !isPlain(n):
		return s.errorf(n, "%s takes no DISTINCT, FILTER, ORDER BY or named argument", name)
	case len(n.Arguments) != wanted:
		return s.errorf(n, "%s takes %s", name, [...]string{1: "one argument", 2: "two arguments"}[wanted])
	case strings.HasPrefix(name, "json_group_"):
		return s.jsonGroup(n)
	}
	args := s.exprs(argumentsOf(n)...)
	return s.typed(n, args, func(pos ir.Pos) (*ir.Expr, error) {
		structure := sqlfunc.Fold(args[1])
		if structure.Kind == ir.Literal && structure.Value.Null {
			return ir.NullLiteral(ir.Null.Type()), nil
		}
		if structure.Kind != ir.Literal || !ir.Varchar.Type().Covers(structure.Type) || json.Check(structure.Value.Str) != json.Valid {
			return nil, fmt.Errorf(`the structure that %s takes is a constant of JSON, as in '{"a": "INTEGER"}'`, name)
		}
		t, err := structureType(strings.TrimSpace(structure.Value.Str))
		if err != nil {
			return nil, err
		}
		return sqlfunc.FromJSON(args[0], t, strings.HasSuffix(name, "_strict"), pos)
	})
}

// jsonGroup binds json_group_array or json_group_object, which string their items together.
func (s scope) jsonGroup(n *ast.FunctionExpression) *ir.Expr {
	args := s.in("another aggregate").exprs(argumentsOf(n)...)
	varchar := ir.Varchar.Type()
	opening, closing, maker := "[", "]", "json_array"
	if len(args) == 2 {
		opening, closing, maker = "{", "}", "json_object"
		args[0] = s.cast(n, args[0], varchar)
	}
	item := s.call(n, "[]", s.cast(n, s.call(n, maker, args...), varchar), ir.BigIntLiteral(2), ir.BigIntLiteral(-2))
	items := s.aggregateOf(n, "string_agg", s.ordered(n, "string_agg", []*ir.Expr{item}, nil, false))
	whole := s.call(n, "||", s.call(n, "||", sqlfunc.TextLiteral(opening), items), sqlfunc.TextLiteral(closing))
	return s.cast(n, whole, ir.JSON.Type())
}

// structureType reads valid JSON in which a string names a type, an array of one stands for a list, and an object for a struct.
func structureType(structure string) (t ir.Type, err error) {
	if structure[0] == '"' {
		return ParseType(json.Unquote(structure))
	}
	var children []string
	for at := json.Next(structure, 1); at >= 0; at = json.Next(structure, json.End(structure, at)) {
		children = append(children, structure[at:json.End(structure, at)])
	}
	switch {
	case structure[0] == '[' && len(children) == 1:
		t, err = structureType(children[0])
		t = ir.ListType(t, true)
	case structure[0] == '{' && len(children) > 0:
		t, err = structureOfMembers(children)
	default:
		err = errors.New("a JSON structure is made of the names of types, arrays of one element, and objects that are not empty")
	}
	return t, err
}

func structureOfMembers(keysAndValues []string) (ir.Type, error) {
	var fields []ir.Field
	taken := map[string]bool{"": true}
	for member := range slices.Chunk(keysAndValues, 2) {
		name := json.Unquote(member[0])
		if taken[strings.ToLower(name)] {
			return ir.Type{}, fmt.Errorf("the key %q of a JSON structure is empty, or is given twice", name)
		}
		taken[strings.ToLower(name)] = true
		t, err := structureType(member[1])
		if err != nil {
			return t, err
		}
		fields = append(fields, ir.Field{Name: name, Type: t, Nullable: true})
	}
	return ir.StructType(fields...), nil
}
