package frontend

import "testing"

func TestAGoTypeFollowsWhatPicksAValue(t *testing.T) {
	schema, err := ParseSchema(File{Text: "CREATE TABLE t (\nid BIGINT, -- go=ID\nn BIGINT);"})
	if err != nil {
		t.Fatal(err)
	}
	for expression, follows := range map[string]bool{
		"max(id)": true, "first(id)": true, "last(id ORDER BY n)": true, "any_value(id ORDER BY n)": true, "arg_max(id, n)": true,
		"max(id) OVER ()": true, "first_value(id) OVER (ORDER BY n)": true,
		"first(n ORDER BY id)": false, "arg_max(n, id)": false, "count(id) OVER ()": false, "id + 1": false,
	} {
		statements, err := Parse(File{Text: "SELECT " + expression + " FROM t"})
		if err != nil {
			t.Fatal(err)
		}
		types, err := BindGoTypes(t.Context(), statements[0], schema)
		if err != nil || (types.Columns[0] != nil) != follows {
			t.Errorf("%s has the type %v, %v", expression, types.Columns, err)
		}
	}
}
