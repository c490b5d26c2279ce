package textfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Declare gives columns the names and the types that the options have, and returns which got a type.
func Declare(columns []format.StoredColumn, options *format.TextOptions) (typed []bool, err error) {
	if count := max(len(options.Names), len(options.TypesInOrder)); count > len(columns) {
		return nil, fmt.Errorf("%d columns are given, and the file has %d", count, len(columns))
	}
	typed = make([]bool, len(columns))
	declare := func(i int, name string) error {
		t, ok := ir.ParseType(name)
		if !ok {
			return fmt.Errorf("%q is no type; spell it as gqc schema does, such as BIGINT or DECIMAL(15,2)", name)
		}
		columns[i] = format.StoredColumn{TableColumn: ir.TableColumn{Field: ir.Field{Name: columns[i].Name, Type: t, Nullable: true}}}
		typed[i] = true
		return nil
	}
	for i, name := range options.Names {
		columns[i].Name = name
	}
	for i, name := range options.TypesInOrder {
		if err := declare(i, name); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(options.Types)) {
		i := slices.IndexFunc(columns, func(c format.StoredColumn) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 {
			return nil, fmt.Errorf("a type is given for the column %q, which the file lacks", name)
		}
		if err := declare(i, options.Types[name]); err != nil {
			return nil, err
		}
	}
	return typed, nil
}
