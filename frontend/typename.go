package frontend

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

var typeSynonyms = map[string]ir.Kind{
	"BOOL": ir.Boolean, "LOGICAL": ir.Boolean,
	"INT1": ir.TinyInt, "INT2": ir.SmallInt, "INT16": ir.SmallInt, "SHORT": ir.SmallInt,
	"INT": ir.Integer, "INT4": ir.Integer, "INT32": ir.Integer, "SIGNED": ir.Integer,
	"INT8": ir.BigInt, "INT64": ir.BigInt, "LONG": ir.BigInt, "INT128": ir.HugeInt,
	"UINT8": ir.UTinyInt, "UINT16": ir.USmallInt, "UINT32": ir.UInteger, "UINT64": ir.UBigInt,
	"REAL": ir.Float, "FLOAT4": ir.Float, "FLOAT8": ir.Double,
	"DATETIME": ir.Timestamp, "TIMESTAMP_US": ir.Timestamp, "TIMESTAMPTZ": ir.TimestampTZ, "TIMETZ": ir.TimeTZ,
	"BYTEA": ir.Blob, "BINARY": ir.Blob, "VARBINARY": ir.Blob, "GUID": ir.UUID,
	"TEXT": ir.Varchar, "STRING": ir.Varchar, "CHAR": ir.Varchar, "BPCHAR": ir.Varchar, "NVARCHAR": ir.Varchar,
}

// otherTypes are DuckDB's types that gqc cannot read. A table may have columns of them.
var otherTypes = map[string]bool{
	"TIMESTAMP_MS": true, "TIMESTAMP_S": true,
	"UHUGEINT": true, "BIT": true, "BIGNUM": true, "UNION": true, "ENUM": true, "VARIANT": true, "GEOMETRY": true,
}

// ParseType reads a type that is given as a string, as an option of read_csv is. Like DuckDB, it reads a column's declaration.
func ParseType(text string) (ir.Type, error) {
	unknown := fmt.Errorf("unknown type %q", text)
	statements, err := Parse(File{Text: "CREATE TABLE t (c " + text + "\n)"})
	if err != nil || len(statements) != 1 || statements[0].notes.hasLayout {
		return ir.Type{}, unknown
	}
	table := statements[0].tree.(*ast.CreateStatement).Info.(*ast.CreateTableInfo)
	if len(table.Columns) != 1 || table.Columns[0].Type == nil || len(table.Constraints)+len(table.Options) > 0 {
		return ir.Type{}, unknown
	}
	return supportedType(table.Columns[0].Type)
}

// supportedType is resolveType where one of the otherTypes is a mistake.
func supportedType(spelled *ast.TypeExpression) (ir.Type, error) {
	t, unsupported, err := resolveType(spelled)
	switch {
	case err != nil:
		return t, err
	case unsupported != "":
		return t, fmt.Errorf("the type %s is not supported", unsupported)
	}
	return t, checkModifiers(spelled, t)
}

// resolveType returns a type, or else the name of one of the otherTypes.
func resolveType(t *ast.TypeExpression) (resolved ir.Type, unsupported string, err error) {
	if path := typeQualifiers(t); !isBuiltIn(path) {
		return ir.Type{}, "", fmt.Errorf("unknown type %q", strings.Join(append(path, t.TypeName), "."))
	}
	name := strings.ToUpper(t.TypeName)
	if slices.Contains(nestedTypeNames, name) {
		return resolveNested(name, t.Args)
	}
	if name == "FLOAT" && len(t.Args) == 1 && isDoublePrecision(t.Args[0]) {
		name = "DOUBLE"
	}
	if (name == "TIMESTAMP" || name == "DATETIME") && len(t.Args) > 0 {
		name = timestampWithDigits(t.Args[0])
	}
	if kind, ok := typeSynonyms[name]; ok {
		return kind.Type(), "", nil
	}
	if resolved, ok := ir.ParseType(name); ok && resolved.Kind != ir.Null && !resolved.IsNested() && !otherTypes[name] {
		return resolved, "", nil
	}
	switch {
	case name == "DECIMAL" || name == "NUMERIC" || name == "DEC":
		resolved, err = decimalType(t.Args)
		return resolved, "", err
	case otherTypes[name]:
		return ir.Type{}, name, nil
	}
	return ir.Type{}, "", fmt.Errorf("unknown type %q", t.TypeName)
}

func typeQualifiers(t *ast.TypeExpression) []string {
	return qualifiers(&ast.FunctionExpression{Catalog: t.Catalog, Schema: t.Schema, Qualification: t.Qualification})
}

// isDoublePrecision reports whether FLOAT(bits) asks for more than a single has.
func isDoublePrecision(bits ast.Expr) bool {
	c, ok := bits.(*ast.ConstantExpression)
	return ok && c.Literal.Kind == ast.LiteralInteger && c.Value.Int64 > 24
}

// checkModifiers refuses what stands in parentheses after a type that has no use for it.
// A text's length is allowed and means nothing, as in DuckDB.
func checkModifiers(spelled *ast.TypeExpression, t ir.Type) error {
	if len(spelled.Args) == 0 || t.Kind == ir.Decimal || t.IsNested() {
		return nil
	}
	name := strings.ToUpper(spelled.TypeName)
	if t.Kind != ir.Varchar && name != "FLOAT" && name != "TIMESTAMP" && name != "DATETIME" {
		return fmt.Errorf("the type %s takes nothing in parentheses", name)
	}
	c, ok := spelled.Args[0].(*ast.ConstantExpression)
	if !ok || len(spelled.Args) > 1 || c.Literal.Kind != ast.LiteralInteger {
		return fmt.Errorf("the type %s takes one whole number in parentheses", name)
	}
	if name == "FLOAT" && (c.Value.Int64 < 1 || c.Value.Int64 > 53) {
		return errors.New("FLOAT takes from 1 to 53 bits")
	}
	return nil
}

// timestampWithDigits names the type that TIMESTAMP(digits) stands for.
func timestampWithDigits(digits ast.Expr) string {
	c, ok := digits.(*ast.ConstantExpression)
	if !ok || c.Literal.Kind != ast.LiteralInteger || c.Value.Int64 < 0 || c.Value.Int64 > 9 {
		return ""
	}
	return [...]string{"TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP", "TIMESTAMP_NS"}[(c.Value.Int64+2)/3]
}

func decimalType(args []ast.Expr) (ir.Type, error) {
	if len(args) == 0 {
		return ir.DecimalType(18, 3), nil
	}
	numbers := []int{-1, 0}
	for i, arg := range args {
		c, ok := arg.(*ast.ConstantExpression)
		if !ok || i > 1 || c.Literal.Kind != ast.LiteralInteger {
			numbers[0] = -1
			break
		}
		numbers[i] = int(c.Value.Int64)
	}
	if !ir.ValidDecimal(numbers[0], numbers[1]) {
		return ir.Type{}, fmt.Errorf("DECIMAL takes a precision from 1 to %d, and a scale no greater", ir.MaxPrecision)
	}
	return ir.DecimalType(numbers[0], numbers[1]), nil
}

// typeName binds typeof(x).
func (s scope) typeName(tree ast.Expr) *ir.Expr {
	e := s.expr(tree)
	if e == invalid {
		return invalid
	}
	// DuckDB types a bare NULL in ways of its own, and the others change how many rows there are.
	if e.Type.Has(isBareNull) || hasAggregate(e) || hasUnnest(e) {
		return s.unsupported(tree, "typeof of a bare NULL, an aggregate or an unnest")
	}
	return sqlfunc.TextLiteral(e.Type.Spell(QuoteIdentifier))
}
