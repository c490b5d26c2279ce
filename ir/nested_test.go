package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/ir"
)

func TestNestedTypesAreSpelledAndReadBack(t *testing.T) {
	for exact, plain := range map[string]string{
		"INTEGER NOT NULL[] NOT NULL[3]":                                              "INTEGER[][3]",
		`STRUCT(a DECIMAL(4,1) NOT NULL, "b, ""c""" TIME WITH TIME ZONE[], "1" NULL)`: `STRUCT(a DECIMAL(4,1), "b, ""c""" TIME WITH TIME ZONE[], "1" NULL)`,
		"MAP(VARCHAR[], TUPLE(TIME, TIME_NS NOT NULL) NOT NULL)":                      "MAP(VARCHAR[], TUPLE(TIME, TIME_NS))",
	} {
		first, ok := ir.ParseType(exact)
		second, _ := ir.ParseType(exact)
		loose, _ := ir.ParseType(plain)
		if !ok || first != second || first.Exact() != exact || first.String() != plain || first == loose || !loose.Covers(first) || first.Covers(loose) {
			t.Errorf("%s is read as %s, or %s", exact, first.Exact(), first)
		}
	}
	for _, wrong := range []string{"LIST", "INTEGER[0]", "INTEGER NOT NULL", "STRUCT(INTEGER)", "STRUCT(a INTEGER", "MAP(INTEGER)", "INTEGER" + strings.Repeat("[]", ir.MaxDepth+1)} {
		if parsed, ok := ir.ParseType(wrong); ok {
			t.Errorf("%s is read as %s", wrong, parsed)
		}
	}
}

// Generated IR holds such constants, so their bytes must never change.
func TestNestedValuesKeepTheirLayout(t *testing.T) {
	number, text := func(n int64) ir.Datum { return ir.Datum{Const: ir.IntConst(n)} }, ir.Datum{Const: ir.StrConst("ab")}
	for _, c := range []struct {
		sqlType string
		items   []ir.Datum
		bytes   string
	}{
		{"SMALLINT[]", []ir.Datum{number(-2), ir.NullDatum(ir.SmallInt.Type()), number(258)}, "\xfe\xff\x00\x00\x02\x01\x05"},
		{"VARCHAR[]", nil, ""},
		{"TUPLE(VARCHAR, DATE, UTINYINT)", []ir.Datum{text, ir.NullDatum(ir.Date.Type()), number(255)}, "\x10\x00\x00\x00\x12\x00\x00\x00\x12\x00\x00\x80\x13\x00\x00\x00ab\xff"},
	} {
		sqlType, _ := ir.ParseType(c.sqlType)
		if got := sqlType.Nest(c.items...).Str; got != c.bytes || !slices.Equal(sqlType.Items(got), c.items) {
			t.Errorf("a %s is %q, and holds %v", sqlType, got, sqlType.Items(got))
		}
	}
}

// The ops are total, since they are also given the placeholders of NULLs.
func FuzzNestedOps(f *testing.F) {
	f.Add(`[a, 'b\'', [1, "]"], null]`, "[]")
	f.Add("{a=1, b={c=2}}", "{}=")
	f.Add("\x0c\x00\x00\x00\x0d\x00\x00\x00\xff\x00\x00\x80ab", "")
	texts := ir.ListType(ir.Varchar.Type(), true)
	f.Fuzz(func(t *testing.T, text, marks string) {
		given := ir.StrConst(text)
		ir.Eval(ir.OpOrder, ir.Str, given, ir.BoolConst(true), ir.BoolConst(false))
		ir.Eval(ir.OpFirsts, ir.Str, given)
		ir.Eval(ir.OpPairSum, ir.F64, given, ir.StrConst(marks), ir.IntConst(int64(len(marks))))
		ir.Eval(ir.OpParseItems, ir.Str, given, ir.StrConst(marks))

		list := texts.Nest(ir.Datum{Const: given}, ir.NullDatum(ir.Varchar.Type()), ir.Datum{Const: ir.StrConst(marks)})
		if back := ir.Eval(ir.OpParseItems, ir.Str, ir.StrConst(texts.Text(list)), ir.StrConst("[]")); back != list {
			t.Errorf("%s is read back as %q", texts.Text(list), back.Str)
		}
	})
}
