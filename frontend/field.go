package frontend

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// fields takes each field in turn, from a struct or from a map.
func (s scope) fields(at ast.Node, e *ir.Expr, names []string) *ir.Expr {
	for _, name := range names {
		key := sqlfunc.TextLiteral(name)
		key.Untyped = true
		switch {
		case e.Type.Kind == ir.Map:
			e = s.call(at, "map_extract_value", e, key)
		case e.Type.Kind == ir.JSON:
			e = s.jsonField(at, e, name)
		case e.Type.Kind != ir.Struct:
			e = s.refuseField(at, e)
		case e.Type.FieldIndex(name) < 0:
			e = s.errorf(at, "there is no field %q in %s%s", name, e.Type, suggest(name, fieldNames(e.Type)))
		default:
			e = sqlfunc.Field(e, e.Type.FieldIndex(name))
		}
	}
	return e
}

func fieldNames(t ir.Type) (names []string) {
	for _, field := range t.Fields() {
		names = append(names, field.Name)
	}
	return names
}

func (s scope) dot(n *ast.OperatorExpression) *ir.Expr {
	name, ok := n.Operands[1].(*ast.ConstantExpression)
	if !ok {
		return s.unsupported(n, "a field that is not named")
	}
	return s.fields(n, s.expr(n.Operands[0]), []string{name.Literal.Text})
}

// wholeRow returns the struct of a table's columns, or nil if this query has no such table.
func (s scope) wholeRow(at ast.Node, table string) *ir.Expr {
	var args []*ir.Expr
	for _, c := range s.input.columnsOf(table) {
		args = append(args, sqlfunc.TextLiteral(c.name), s.use(at, c))
	}
	if args == nil {
		return nil
	}
	return s.call(at, "struct_pack", args...)
}

// namedCall binds a function that takes values with names. A column has its own.
func (s scope) namedCall(n *ast.FunctionExpression, name string, firstNamed int) *ir.Expr {
	var args []*ir.Expr
	for i, arg := range n.Arguments {
		ref, isColumn := arg.Expr.(*ast.ColumnRefExpression)
		if bound, isBound := arg.Expr.(*boundNode); isBound {
			ref, isColumn = &bound.ColumnRefExpression, true
		}
		switch {
		case i < firstNamed:
		case arg.Name != "":
			args = append(args, sqlfunc.TextLiteral(arg.Name))
		case isColumn:
			args = append(args, sqlfunc.TextLiteral(ref.ColumnNames[len(ref.ColumnNames)-1]))
		default:
			return s.errorf(arg.Expr, "this value needs a name, as in %s(name := value)", name)
		}
		args = append(args, s.expr(arg.Expr))
	}
	return s.call(n, name, args...)
}

// starredStruct returns the items that name.* stands for, or nil unless that names a struct.
func (s scope) starredStruct(star *ast.StarExpression) []selectItem {
	ref := &ast.ColumnRefExpression{ColumnNames: strings.Split(star.RelationName, ".")}
	ref.SetSpan(star.Span)
	e := s.named(ref)
	switch {
	case e == nil:
		return nil
	case e.Type.Kind != ir.Struct:
		s.refuseField(star, e)
		return []selectItem{}
	}
	return fieldItems(selectItem{tree: ref}, e.Type, 1)
}

// fieldItems returns an item for each field of another, which is a struct. It opens so many levels of structs.
func fieldItems(whole selectItem, t ir.Type, levels int) (items []selectItem) {
	for i, field := range t.Fields() {
		item := selectItem{tree: whole.tree, alias: field.Name, path: append(slices.Clone(whole.path), i)}
		if field.Name == "" {
			item.alias = "element" + strconv.Itoa(i+1)
		}
		if levels > 1 && field.Type.Kind == ir.Struct {
			items = append(items, fieldItems(item, field.Type, levels-1)...)
		} else {
			items = append(items, item)
		}
	}
	return items
}

func (b *binder) refuseField(at ast.Node, of *ir.Expr) *ir.Expr {
	if of == invalid {
		return invalid
	}
	return b.errorf(at, "a value of the type %s has no fields", of.Type)
}
