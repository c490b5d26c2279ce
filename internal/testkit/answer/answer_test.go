package answer

import (
	"slices"
	"strings"
	"testing"
)

func TestTypeNames(t *testing.T) {
	spelled := []string{`STRUCT("key" INTEGER, "a) b" "NULL", "NULL" TIME WITH TIME ZONE)`, `"NULL"[]`, "TIME WITH TIME ZONE[]", "TIME", "MAP(NULL, DECIMAL(4,1))"}
	if got := splitTypes(strings.Join(spelled, " ")); !slices.Equal(got, spelled) {
		t.Errorf("split into %q", got)
	}
	want := []string{`STRUCT(key INTEGER, "a) b" INTEGER, NULL TIME WITH TIME ZONE)`, "INTEGER[]", "TIME WITH TIME ZONE[]", "TIME", "MAP(INTEGER, DECIMAL(4,1))"}
	for i, name := range spelled {
		if got := TypeName(name); got != want[i] {
			t.Errorf("%s became %s", name, got)
		}
	}
}

func TestOnlyFloatsMayDifferWithinNestedValues(t *testing.T) {
	const mixed = "STRUCT(s VARCHAR, m DECIMAL(20,12), d DOUBLE[])"
	for _, c := range []struct {
		sqlType, a, b string
		close         bool
	}{
		{"DOUBLE[]", `"[1.0, NULL, nan]"`, `"[1.000000000001, NULL, -nan]"`, true},
		{"DOUBLE[]", "[1.0]", "[1.001]", false},
		{"DOUBLE[]", "[1.0]", `"[1.0, 1.0]"`, false},
		{"DOUBLE[]", "[]", "", false},
		{"MAP(VARCHAR, DOUBLE)", `{'a=\'b'=1.0}`, `{'a=\'b'=1.000000000001}`, true},
		{mixed, `"{'s': 1.0, 'm': 1.0, 'd': [1.0]}"`, `"{'s': 1.0, 'm': 1.0, 'd': [1.000000000001]}"`, true},
		{mixed, `"{'s': 1.0, 'm': 1.0, 'd': [1.0]}"`, `"{'s': 1.0, 'm': 1.000000000001, 'd': [1.0]}"`, false},
		{mixed, `"{'s': 1.0, 'm': 1.0, 'd': [1.0]}"`, `"{'s': 1.000000000001, 'm': 1.0, 'd': [1.0]}"`, false},
	} {
		err := Answer{[]string{c.sqlType}, []string{c.a}}.Check(Answer{[]string{c.sqlType}, []string{c.b}})
		if (err == nil) != c.close {
			t.Errorf("%s and %s: %v", c.a, c.b, err)
		}
	}
}
