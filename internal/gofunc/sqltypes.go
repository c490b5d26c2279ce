package gofunc

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
)

var sqlKinds = map[scalar]ir.Kind{
	scalars[types.Bool]: ir.Boolean, scalars[types.String]: ir.Varchar, scalars[types.Float32]: ir.Float, scalars[types.Float64]: ir.Double,
	scalars[types.Int8]: ir.TinyInt, scalars[types.Int16]: ir.SmallInt, scalars[types.Int32]: ir.Integer, scalars[types.Int64]: ir.BigInt,
	scalars[types.Uint8]: ir.UTinyInt, scalars[types.Uint16]: ir.USmallInt, scalars[types.Uint32]: ir.UInteger, scalars[types.Uint64]: ir.UBigInt,
}

// sqlField describes the values that SQL has for a Go type, which lies within so many others.
func (t *translator) sqlField(name string, of types.Type, depth int, at ast.Node) ir.Field {
	field := ir.Field{Name: name, Nullable: runtimeType(of, "Null") != nil}
	if depth > ir.MaxDepth {
		t.refuse(at, "SQL cannot pass or take a type that holds itself, or is nested more than %d deep", ir.MaxDepth)
	}
	inner := withoutNull(of)
	switch u := inner.Underlying().(type) {
	case *types.Basic:
		if u.Kind() != types.Uintptr && scalars[u.Kind()].rep != ir.Void {
			field.Type = sqlKinds[scalars[u.Kind()]].Type()
		}
	case *types.Slice:
		element := t.sqlField("", u.Elem(), depth+1, at)
		field.Type = ir.ListType(element.Type, element.Nullable)
	case *types.Array:
		if u.Len() > 0 && u.Len() <= maxCells {
			element := t.sqlField("", u.Elem(), depth+1, at)
			field.Type = ir.ArrayType(element.Type, element.Nullable, int(u.Len()))
		}
	case *types.Struct:
		field.Type = t.sqlStruct(inner, depth, at)
	}
	if field.Type.Kind == ir.Null {
		t.refuse(at, "SQL cannot pass or take a %s; it has numbers, bool, string and runtime.Date, and structs, slices, short arrays and runtime.Nulls of those", typeName(of))
	}
	return field
}

// sqlStruct returns no type for a struct that has no field for SQL.
func (t *translator) sqlStruct(of types.Type, depth int, at ast.Node) ir.Type {
	if runtimeType(of, "Date") != nil {
		return ir.Date.Type()
	}
	var fields []ir.Field
	for _, member := range sqlMembers(of) {
		if slices.ContainsFunc(fields, func(f ir.Field) bool { return strings.EqualFold(f.Name, member.name) }) {
			t.refuse(at, "two fields of %s are named %q in SQL", typeName(of), member.name)
		}
		fields = append(fields, t.sqlField(member.name, member.of, depth+1, at))
	}
	if len(fields) == 0 || runtimeType(of, "Null") != nil {
		return ir.Type{}
	}
	return ir.StructType(fields...)
}

// member is a field of a Go struct that SQL sees. index counts the others too.
type member struct {
	name  string
	of    types.Type
	index int
}

// sqlMembers names the exported fields as a result is scanned into them, except that an embedded struct is a field like any other.
func sqlMembers(of types.Type) (members []member) {
	structure := of.Underlying().(*types.Struct)
	for i := range structure.NumFields() {
		field := structure.Field(i)
		name, isHidden := govalue.SQLName(field.Name(), reflect.StructTag(structure.Tag(i)))
		if field.Exported() && !isHidden {
			members = append(members, member{name, field.Type(), i})
		}
	}
	return members
}

func withoutNull(of types.Type) types.Type {
	if named := runtimeType(of, "Null"); named != nil {
		return named.TypeArgs().At(0)
	}
	return of
}

func elementType(of types.Type) types.Type {
	return of.Underlying().(interface{ Elem() types.Type }).Elem()
}

// runtimeType returns nil for any other type than that one of gqc's runtime.
func runtimeType(of types.Type, name string) *types.Named {
	named, ok := types.Unalias(of).(*types.Named)
	if !ok || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != runtimePath || named.Obj().Name() != name {
		return nil
	}
	return named
}
