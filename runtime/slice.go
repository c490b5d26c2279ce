package runtime

import (
	"fmt"
	"reflect"

	"github.com/gqc-dev/gqc/runtime/internal/format/structs"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// Slice is a table with a row for each struct, or pointer to one. It copies the rows before it returns,
// so every query sees them as they were then.
//
// Each exported field is a column. Its name is that of its gqc, db or json tag, or else its own in snake case.
// A slice is a list, an array an array, a map a map and a struct a struct. A nil slice or map is empty.
// A pointer or a Null may be NULL. A value that does not fit the schema's type fails the queries that read
// its column, with an error that names the row and the field.
func Slice[Row any](rows []Row) Source {
	name := reflect.TypeOf(rows).String()
	described, err := structs.Describe(reflect.ValueOf(rows), ownTypes)
	if err != nil {
		return table.Failed(fmt.Errorf("%s: %w", name, err))
	}
	return table.FromMemory(name, described)
}

var ownTypes = structs.OwnTypes{
	Decimal:  reflect.TypeFor[Decimal](),
	Date:     reflect.TypeFor[Date](),
	Interval: reflect.TypeFor[Interval](),
	SpanOf: func(v reflect.Value) structs.Span {
		i, _ := reflect.TypeAssert[Interval](v)
		return structs.Span(i)
	},
	NumberOf: func(v reflect.Value) structs.Number {
		d, _ := reflect.TypeAssert[Decimal](v)
		return structs.Number{Unscaled: d.unscaled, Scale: d.scale}
	},
	DayOf: func(v reflect.Value) structs.Day {
		d, _ := reflect.TypeAssert[Date](v)
		return structs.Day{Year: int64(d.Year), Month: int64(d.Month), Day: int64(d.Day)}
	},
}
