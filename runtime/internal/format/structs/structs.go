// Package structs makes a table of a Go slice of structs.
//
// [Describe] copies every field at once, so that nothing the program does to the slice later shows. A copy
// (values.go) keeps its Go values whole. They become a column, and are checked, when a query says what
// type it wants: a Decimal has a scale of its own in each row, and a time.Time has more digits than most timestamps.
// The copy of a slice, a map or a struct is made of those of its parts (nested.go).
package structs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/inmemory"
)

// Describe copies a slice of structs, or of pointers to them.
func Describe(rows reflect.Value, own OwnTypes) (format.Header, error) {
	rowType := rows.Type().Elem()
	isPointer := rowType.Kind() == reflect.Pointer
	if isPointer {
		rowType = rowType.Elem()
	}
	if rowType.Kind() != reflect.Struct || own.isValue(rowType) {
		return format.Header{}, errors.New("its elements are not structs of columns")
	}
	for i := 0; isPointer && i < rows.Len(); i++ {
		if rows.Index(i).IsNil() {
			return format.Header{}, fmt.Errorf("row %d is nil", i)
		}
	}
	var splitRows []int64
	for left := rows.Len(); left > 0; left -= inmemory.SplitRows {
		splitRows = append(splitRows, int64(min(left, inmemory.SplitRows)))
	}
	var columns []inmemory.Column
	all := own.structCopyFor(rowType, nil)
	for i, values := range all.fields {
		f := &field{all.declared[i], values}
		columns = append(columns, f.copyFrom(rows, splitRows))
	}
	if len(columns) == 0 {
		return format.Header{}, errors.New("its elements have no exported fields")
	}
	return inmemory.Describe(columns, splitRows), nil
}

// part is the values of a field, or the elements of lists, any of which may be NULL.
type part struct {
	nullable bool
	// values is nil if their type is not supported.
	values valueCopy
	nulls  []bool
}

func (own OwnTypes) partFor(t reflect.Type, outer []reflect.Type) *part {
	valueType, nullable := govalue.Unwrap(t)
	return &part{nullable: nullable || valueType == jsonType, values: own.copyFor(valueType, outer)}
}

func (p *part) grow(rows int) {
	p.values.grow(rows)
	p.nulls = slices.Grow(p.nulls, rows)
}

func (p *part) add(v reflect.Value) {
	valid := true
	if p.nullable {
		v, valid = govalue.Inside(v)
	}
	if !valid || p.nullable && v.Type() == jsonType && v.IsNil() {
		p.addNull()
		return
	}
	p.values.add(v)
	p.nulls = append(p.nulls, false)
}

func (p *part) addNull() {
	p.values.skip()
	p.nulls = append(p.nulls, true)
}

func (p *part) addField(structure reflect.Value, declared *govalue.Field) {
	if v, isThere := declared.In(structure); isThere {
		p.add(v)
	} else {
		p.addNull()
	}
}

func (p *part) at(row int, as ir.Type) (ir.Datum, error) {
	if p.nulls[row] {
		return ir.NullDatum(as), nil
	}
	value, err := p.values.at(row, as)
	return ir.Datum{Const: value}, err
}

// follow returns the field that some names lead to through structs, or nil. It is NULL in the rows where any of those is.
func (p *part) follow(names []string) *part {
	for _, name := range names {
		outer, isStruct := p.values.(*structCopy)
		if !isStruct {
			return nil
		}
		index := outer.match(ir.StructType(ir.Field{Name: name}))[0]
		if index < 0 {
			return nil
		}
		p = outer.fields[index]
	}
	return p
}

func isBehindPointer(rowType reflect.Type, index []int) bool {
	for depth := 1; depth < len(index); depth++ {
		if rowType.FieldByIndex(index[:depth]).Type.Kind() == reflect.Pointer {
			return true
		}
	}
	return false
}

// field is a struct's field that is a column.
type field struct {
	govalue.Field
	*part
}

func (f *field) copyFrom(rows reflect.Value, splitRows []int64) inmemory.Column {
	c := inmemory.Column{}
	c.Name = f.SQLName
	c.Nullable = f.nullable
	if f.values == nil {
		c.Unsupported = "Go " + f.Type.String()
		return c
	}
	f.grow(rows.Len())
	for row := range rows.Len() {
		f.addField(reflect.Indirect(rows.Index(row)), &f.Field)
	}
	c.Type = f.values.sqlType()
	c.Load = func(stored *format.StoredColumn, as ir.Field) ([]column.Column, error) {
		inner := f.follow(ir.SplitPath(as.Name)[1:])
		if inner == nil {
			return nil, fmt.Errorf("field %s is a %s, which has no %s", f.Name, f.Type, ir.PathText(as.Name))
		}
		if !inner.values.readsAs(as.Type) {
			path := strings.Join(append([]string{stored.Name}, ir.SplitPath(as.Name)[1:]...), ".")
			place, declared := findMisfit(inner.values, as.Type, path)
			return nil, fmt.Errorf("field %s is a %s, and column %q is %s in the schema", f.Name, f.Type, place, format.TypeInError(declared))
		}
		return (&field{f.Field, inner}).load(as, splitRows)
	}
	return c
}

func (f *field) load(as ir.Field, splitRows []int64) (splits []column.Column, _ error) {
	first := 0
	for _, rows := range splitRows {
		split, err := column.Collect(as.Type, int(rows), func(row int) (ir.Datum, error) {
			value, err := f.at(first+row, as.Type)
			if value.Null && !as.Nullable {
				err = format.ErrNull
			}
			if err != nil {
				return value, fmt.Errorf("row %d, field %s: %w", first+row, f.Name, err)
			}
			return value, nil
		})
		if err != nil {
			return nil, err
		}
		splits = append(splits, split)
		first += int(rows)
	}
	return splits, nil
}
