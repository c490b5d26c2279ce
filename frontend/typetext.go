package frontend

import (
	"context"
	"fmt"

	"github.com/sqlc-dev/darkwing/ast"
	"github.com/sqlc-dev/darkwing/parser"

	"github.com/gqc-dev/gqc/ir"
)

// ParseType reads a type as a cast takes it.
func ParseType(text string) (ir.Type, error) {
	tree, _ := parser.ParseStatement(context.Background(), "CREATE TABLE t (c "+text+"\n)")
	create, isCreate := tree.(*ast.CreateStatement)
	if !isCreate {
		return ir.Type{}, fmt.Errorf("%q is not a type", text)
	}
	info := create.Info.(*ast.CreateTableInfo)
	if len(info.Columns) != 1 || len(info.Constraints) > 0 || info.Columns[0].Type == nil {
		return ir.Type{}, fmt.Errorf("%q is not a type", text)
	}
	t, unsupported, err := resolveType(info.Columns[0].Type)
	if err == nil && unsupported != "" {
		err = fmt.Errorf("the type %s is not supported", unsupported)
	}
	return t, err
}
