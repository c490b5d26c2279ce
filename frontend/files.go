package frontend

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
)

func (b *binder) storedTable(ref *ast.BaseTableRef) relation {
	name := ref.TableName
	table, err := b.catalog.Table(name)
	if table == nil && err == nil && strings.ContainsAny(name, `./\*`) {
		table, err = b.catalog.Files(Files{Paths: []string{name}})
		name, _, _ = strings.Cut(filepath.Base(localpath.Redact(name)), ".")
	}
	switch {
	case err != nil:
		b.errorf(ref, "%w", err)
	case table == nil:
		b.errorf(ref, "no table %q%s", name, suggest(name, b.catalog.TableNames()))
	default:
		return b.rename(ref, b.scan(table), cmp.Or(ref.Alias, name), ref.ColumnNameAlias)
	}
	return brokenRelation
}

// fileReaders are the table functions that read files.
var fileReaders = []string{
	"read_parquet", "parquet_scan",
	"read_csv", "read_csv_auto",
	"read_json", "read_json_auto", "read_ndjson", "read_ndjson_auto",
	"delta_scan", "iceberg_scan",
}

// readFiles binds a call of one of the fileReaders. The catalog knows their options.
func (b *binder) readFiles(ref *ast.TableFunctionRef, call *ast.FunctionExpression) relation {
	files := Files{Reader: strings.ToLower(call.FunctionName)}
	args := call.Arguments
	if len(args) > 0 {
		if args[0].Name != "" {
			b.errorf(ref, "%s takes its paths first, without a name", files.Reader)
			return brokenRelation
		}
		for _, arg := range args[1:] {
			option, ok := fileOption(arg)
			if !ok {
				return b.refuse(arg.Expr, "an option of "+files.Reader+" that is not a name and a constant")
			}
			if slices.ContainsFunc(files.Options, func(other FileOption) bool { return other.Name == option.Name }) {
				b.errorf(arg.Expr, "the option %s is given twice", option.Name)
				return brokenRelation
			}
			files.Options = append(files.Options, option)
		}
		args = args[:1]
		if list, ok := args[0].Expr.(*ast.FunctionExpression); ok && list.FunctionName == "list_value" {
			args = list.Arguments
		}
	}
	for _, arg := range args {
		path, ok := arg.Expr.(*ast.ConstantExpression)
		if !ok || path.Literal.Kind != ast.LiteralString {
			return b.refuse(arg.Expr, "a path that is not a string constant")
		}
		files.Paths = append(files.Paths, path.Literal.Text)
	}
	if len(files.Paths) == 0 {
		b.errorf(ref, "%s needs at least one path", files.Reader)
		return brokenRelation
	}
	table, err := b.catalog.Files(files)
	if err != nil {
		b.errorf(ref, "%w", err)
		return brokenRelation
	}
	return b.rename(ref, b.scan(table), cmp.Or(ref.Alias, call.FunctionName), ref.ColumnNameAlias)
}

// FileOption is an option of a table function that reads files.
type FileOption struct {
	// Name is in lower case.
	Name string
	// Values has a constant as it was typed, or the items of a list or of a struct. Keys has the names of a struct's.
	Values, Keys []string
}

// fileOption reads name = value or name := value.
func fileOption(arg ast.FunctionArgument) (option FileOption, ok bool) {
	if equation, ok := arg.Expr.(*ast.ComparisonExpression); ok && equation.Type == ast.CompareEqual {
		if name, ok := equation.Left.(*ast.ColumnRefExpression); ok {
			arg = ast.FunctionArgument{Name: strings.Join(name.ColumnNames, "."), Expr: equation.Right}
		}
	}
	option.Name = strings.ToLower(arg.Name)
	items := []ast.FunctionArgument{{Expr: arg.Expr}}
	if call, ok := arg.Expr.(*ast.FunctionExpression); ok && (call.FunctionName == "list_value" || call.FunctionName == "struct_pack") {
		items = call.Arguments
	}
	for _, item := range items {
		value := item.Expr
		if typed, ok := value.(*ast.CastExpression); ok { // as in TIMESTAMP '2024-01-01'
			value = typed.Child
		}
		constant, ok := value.(*ast.ConstantExpression)
		if !ok || constant.Literal.Kind == ast.LiteralNull {
			return option, false
		}
		option.Values = append(option.Values, constant.Literal.Text)
		if item.Name != "" {
			option.Keys = append(option.Keys, item.Name)
		}
	}
	return option, option.Name != ""
}

// booleanOption is fileOption for true or false.
func booleanOption(arg ast.FunctionArgument) (name string, value, ok bool) {
	option, ok := fileOption(arg)
	if !ok || len(option.Values) != 1 {
		return "", false, false
	}
	value, err := strconv.ParseBool(strings.ToLower(option.Values[0]))
	return option.Name, value, err == nil
}

func (b *binder) scan(table *ir.Table) relation {
	scan := &ir.Scan{Table: table.Name, Rows: table.Rows}
	r := relation{node: scan}
	for _, declared := range table.Columns {
		named := namedColumn{name: declared.Name, unsupported: declared.Unsupported}
		if declared.Unsupported == "" {
			named.column = b.plan.NewColumn(declared.Field)
			named.column.Statistics = declared.Statistics
			scan.Columns = append(scan.Columns, named.column)
		}
		r.columns = append(r.columns, named)
	}
	return r
}
