package sqlfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// "struct_pack" and its kin take a name before each value, which the frontend makes of the syntax name := value.
// Every struct is made by "make_struct", whose type has the names, and taken apart by "field", which takes an index.
func structFunctions() map[string]function {
	return map[string]function{
		"make_struct": {general: lowerItems, nullable: never, internal: true},
		"field":       {typing: typeField, general: lowerField, nullable: fieldNullable, internal: true},

		"row":               {expand: expandRow},
		"struct_pack":       {expand: func(x *expander, args []*ir.Expr) *ir.Expr { return x.makeStruct(namedValues(args)) }},
		"struct_extract":    {expand: expandStructExtract, folds: true},
		"struct_extract_at": {expand: expandStructExtractAt, folds: true},
		"struct_insert":     {expand: amending(false)},
		"struct_update":     {expand: amending(true)},
		"struct_concat":     {expand: expandStructConcat},
		"struct_keys":       {expand: expandStructKeys},
		"struct_values":     {expand: expandStructValues},
	}
}

// TakesNames reports whether the function with this name takes named values, and from which argument on.
func TakesNames(name string) (from int, ok bool) {
	from, ok = map[string]int{"struct_pack": 0, "struct_insert": 1, "struct_update": 1}[name]
	return from, ok
}

type namedValue struct {
	name  string
	value *ir.Expr
}

func namedValues(args []*ir.Expr) (all []namedValue) {
	for pair := range slices.Chunk(args, 2) {
		all = append(all, namedValue{pair[0].Value.Str, pair[1]})
	}
	return all
}

func (x *expander) makeStruct(values []namedValue) *ir.Expr {
	return x.try(func() (*ir.Expr, error) {
		if len(values) == 0 {
			return nil, errors.New("a struct with no fields is not supported")
		}
		var fields []ir.Field
		var args []*ir.Expr
		for _, v := range values {
			fields, args = append(fields, fieldFor(v.name, v.value)), append(args, v.value)
		}
		return bindCall(&ir.Expr{Kind: ir.Call, Name: "make_struct", Pos: x.pos}, func([]*ir.Expr) ([]ir.Type, ir.Type, error) {
			return typesOf(args), ir.StructType(fields...), checkNames(fields)
		}, args)
	})
}

func expandRow(x *expander, args []*ir.Expr) *ir.Expr {
	values := make([]namedValue, len(args))
	for i, arg := range args {
		values[i].value = arg
	}
	return x.makeStruct(values)
}

// Field returns the one of a struct that has an index.
func Field(of *ir.Expr, index int) *ir.Expr {
	if of.IsCall("make_struct") && !of.Nullable { // a grouping set makes a key's fields NULL with it
		return of.Args[index]
	}
	e := Must("field", of, ir.BigIntLiteral(int64(index)))
	e.Pos = of.Pos
	return e
}

// FieldIndex returns the index that a call of "field" takes.
func FieldIndex(call *ir.Expr) int { return int(call.Args[1].Value.Int()) }

func fieldOf(args []*ir.Expr) ir.Field { return args[0].Type.Fields()[args[1].Value.Int()] }

func typeField(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return typesOf(args), fieldOf(args).Type, nil
}

func fieldNullable(args []*ir.Expr) bool { return args[0].Nullable || fieldOf(args).Nullable }

func lowerField(c *call) Value { return c.field(c.Lower(c.expr.Args[0]), FieldIndex(c.expr)) }

func expandStructExtract(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 2 || args[0].Type.Kind != ir.Struct {
		return nil
	}
	t, key := args[0].Type, args[1]
	switch {
	case t.IsTuple():
		return expandStructExtractAt(x, args)
	case key.Kind != ir.Literal || key.Type.Kind != ir.Varchar:
		return x.refuse(errors.New("a field of a struct is named by a string constant"))
	case t.FieldIndex(key.Value.Str) < 0:
		return x.refuse(fmt.Errorf("there is no field %q in %s", key.Value.Str, t))
	}
	return Field(args[0], t.FieldIndex(key.Value.Str))
}

func expandStructExtractAt(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 2 || args[0].Type.Kind != ir.Struct {
		return nil
	}
	count, place := len(args[0].Type.Fields()), args[1]
	if place.Kind != ir.Literal || !place.Type.IsInteger() || place.Value.Int() < 1 || place.Value.Int() > int64(count) {
		return x.refuse(fmt.Errorf("this takes a constant from 1 to %d, for a field of %s", count, args[0].Type))
	}
	return Field(args[0], int(place.Value.Int())-1)
}

func valuesOf(of *ir.Expr) (values []namedValue) {
	for i, field := range of.Type.Fields() {
		values = append(values, namedValue{field.Name, Field(of, i)})
	}
	return values
}

// amending adds fields to a struct, or perhaps replaces some. One that is NULL counts as having only NULLs.
func amending(replaces bool) expansion {
	return func(x *expander, args []*ir.Expr) *ir.Expr {
		if len(args) < 2 || args[0].Type.Kind != ir.Struct || args[0].Type.IsTuple() {
			return nil
		}
		values := valuesOf(args[0])
		for _, added := range namedValues(args[1:]) {
			if i := args[0].Type.FieldIndex(added.name); replaces && i >= 0 {
				values[i] = added
			} else {
				values = append(values, added)
			}
		}
		return x.makeStruct(values)
	}
}

func expandStructConcat(x *expander, args []*ir.Expr) *ir.Expr {
	var values []namedValue
	for _, arg := range args {
		if arg.Type.Kind != ir.Struct || arg.Type.IsTuple() != args[0].Type.IsTuple() {
			return nil
		}
		values = append(values, valuesOf(arg)...)
	}
	return x.makeStruct(values)
}

// unlessNull is a value wherever another is not NULL.
func (x *expander) unlessNull(tested, value *ir.Expr) *ir.Expr {
	if !tested.Nullable {
		return value
	}
	return x.call("case", x.call("is_null", tested), ir.NullLiteral(value.Type), value)
}

func expandStructKeys(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 1 || args[0].Type.Kind != ir.Struct || args[0].Type.IsTuple() {
		return nil
	}
	var names []*ir.Expr
	for _, field := range args[0].Type.Fields() {
		names = append(names, TextLiteral(field.Name))
	}
	return x.unlessNull(args[0], x.call("list_value", names...))
}

func expandStructValues(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 1 || args[0].Type.Kind != ir.Struct {
		return nil
	}
	fields := slices.Clone(args[0].Type.Fields())
	for i := range fields {
		fields[i].Name = ""
	}
	return x.cast(args[0], ir.StructType(fields...))
}
