package frontend

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

var nestedTypeNames = []string{"LIST", "ARRAY", "MAP", "STRUCT", "TUPLE"}

// maxArrayLength is DuckDB's.
const maxArrayLength = 100_000

// resolveNested is resolveType for one of the nestedTypeNames. All that is in it can be NULL.
func resolveNested(name string, args []ast.Expr) (t ir.Type, unsupported string, err error) {
	length := 0
	if name == "ARRAY" && len(args) == 2 {
		c, ok := args[1].(*ast.ConstantExpression)
		if !ok || c.Literal.Kind != ast.LiteralInteger || c.Value.Int64 < 1 || c.Value.Int64 > maxArrayLength {
			return t, "", fmt.Errorf("an array has from 1 to %d elements", maxArrayLength)
		}
		length, args = int(c.Value.Int64), args[:1]
	}
	fields, unsupported, err := resolveFields(args)
	switch {
	case err != nil || unsupported != "":
		return t, unsupported, err
	case name == "LIST" && len(fields) == 1:
		t = ir.ListType(fields[0].Type, true)
	case name == "ARRAY" && length > 0:
		t = ir.ArrayType(fields[0].Type, true, length)
	case name == "MAP" && len(fields) == 2:
		t = ir.MapType(fields[0].Type, fields[1].Type, true)
	case (name == "STRUCT" || name == "TUPLE") && len(fields) > 0:
		t = ir.StructType(fields...)
	default:
		return t, "", errors.New("write the type as INTEGER[], INTEGER[3], MAP(VARCHAR, INTEGER) or STRUCT(a INTEGER)")
	}
	if t.Depth() > ir.MaxDepth {
		return ir.Type{}, "", sqlfunc.ErrTooDeep
	}
	return t, "", nil
}

func resolveFields(args []ast.Expr) (fields []ir.Field, unsupported string, err error) {
	taken := map[string]bool{}
	for _, arg := range args {
		spelled, ok := arg.(*ast.TypeExpression)
		if !ok {
			return nil, "", errors.New("a list, a map or a struct is made of types")
		}
		field := ir.Field{Name: spelled.GetAlias(), Nullable: true}
		field.Type, unsupported, err = resolveType(spelled)
		if err != nil || unsupported != "" {
			return nil, unsupported, err
		}
		if field.Name != "" && taken[strings.ToLower(field.Name)] {
			return nil, "", fmt.Errorf("the field %q is declared twice", field.Name)
		}
		taken[strings.ToLower(field.Name)] = true
		fields = append(fields, field)
	}
	return fields, "", nil
}

func isBareNull(t ir.Type) bool { return t.Kind == ir.Null }
