package gofunc

import (
	"go/ast"
	"go/types"
	"slices"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// userFunction translates a function with the values that SQL passes, and those that it takes back.
func (t *translator) userFunction(declared *types.Func, at ast.Node) *ir.UserFunction {
	signature := declared.Signature()
	results := signature.Results()
	canFail := results.Len() == 2 && t.isError(results.At(1).Type())
	switch {
	case t.functions[declared] == nil || t.functions[declared].Body == nil:
		t.refuse(at, "a function that SQL calls needs a body in Go, and a name of its own")
	case signature.Recv() != nil || signature.TypeParams() != nil || signature.Variadic():
		t.refuse(at, "a function that SQL calls cannot be a method, generic or variadic; call that from one that is not")
	case results.Len() != 1 && !canFail:
		t.refuse(at, "a function that SQL calls returns one value, or one and an error; for NULL, return a runtime.Null")
	}
	t.enter(t.functions[declared], at, 0)() // so that a mistake in its signature is reported as such

	result := results.At(0).Type()
	user := &ir.UserFunction{Gives: t.sqlField(results.At(0).Name(), result, 0, at)}
	if user.Gives.Type.Has(func(part ir.Type) bool { return part.Kind == ir.List }) {
		t.refuse(at, "a function that SQL calls cannot return a slice; return an array or a struct")
	}
	var params []*ir.Value
	var args aggregate
	for parameter := range signature.Params().Variables() {
		field := t.sqlField(parameter.Name(), parameter.Type(), 0, at)
		given := ir.NewParams(ir.ResultReps([]ir.Field{field}))
		user.Takes, params = append(user.Takes, field), append(params, given...)
		value := sqlfunc.Value{Type: field.Type, Data: given[0], Valid: t.Bool(true)}
		if field.Nullable {
			value.Valid = given[1]
		}
		args = append(args, t.fromSQL(value, parameter.Type(), at))
	}
	returned := t.inline(t.declaredFunction(declared, nil, at), args, at)
	if canFail {
		t.failOnError(returned[1].(*ir.Value))
	}
	value := t.toSQL(returned[0], result, user.Gives.Type, t.Bool(true), at)
	yields := []*ir.Value{value.Data}
	if user.Gives.Nullable {
		yields = append(yields, value.Valid)
	}
	user.Function = t.finish(t.name, params, yields)
	return user
}

func (t *translator) sql() *sqlfunc.Lowerer { return &sqlfunc.Lowerer{Builder: t.Builder} }

// fromSQL gives the zero value for a NULL, and for all that is in one.
func (t *translator) fromSQL(v sqlfunc.Value, of types.Type, at ast.Node) node {
	if runtimeType(of, "Null") != nil {
		return aggregate{t.fromSQL(v, withoutNull(of), at), v.Valid}
	}
	switch v.Type.Kind {
	case ir.UBigInt:
		return t.Convert(t.sql().OrZero(v), ir.I64)
	case ir.Date:
		date := t.apply(t.standIn(runtimePath, "dateOfDays"), aggregate{t.sql().OrZero(v)}, at)[0]
		return mapLeaves(date, func(part *ir.Value) node { return t.Select(v.Valid, part, t.Zero(part.Rep)) })
	case ir.Struct:
		fields := t.zero(of, at).(aggregate)
		for i, member := range sqlMembers(of) {
			fields[member.index] = t.fromSQL(t.sql().FieldOf(v, i), member.of, at)
		}
		return fields
	case ir.Array:
		elements := make(aggregate, v.Type.Length())
		for i := range elements {
			element := t.sql().ElementOf(v, t.Int(int64(i)))
			element.Valid = t.And(v.Valid, element.Valid)
			elements[i] = t.fromSQL(element, elementType(of), at)
		}
		return elements
	case ir.List:
		count := t.sql().LengthOf(v)
		view := &slice{new(aggregate), aggregate{t.Int(0), count, count}}
		t.lists[view.memory] = func(index *ir.Value) node { return t.fromSQL(t.sql().ElementOf(v, index), elementType(of), at) }
		return view
	}
	return t.sql().OrZero(v)
}

// toSQL checks only what is wanted, which nothing in a NULL is.
func (t *translator) toSQL(value node, of types.Type, as ir.Type, wanted *ir.Value, at ast.Node) sqlfunc.Value {
	v := sqlfunc.Value{Type: as, Valid: t.Bool(true)}
	if runtimeType(of, "Null") != nil {
		value, v.Valid, of = value.(aggregate)[0], value.(aggregate)[1].(*ir.Value), withoutNull(of)
	}
	wanted = t.And(wanted, v.Valid)
	v.Data, _ = value.(*ir.Value)
	var items []sqlfunc.Value
	switch as.Kind {
	case ir.UBigInt:
		v.Data = t.Op(ir.OpLow, t.Convert(v.Data, ir.I128))
	case ir.Date:
		counted := leaves(t.apply(t.standIn(runtimePath, "daysOfDate"), aggregate{value}, at))
		t.panicIf(t.And(wanted, t.Not(counted[1])), at, "the result is not a day of the calendar")
		v.Data = counted[0]
	case ir.Varchar:
		if t.mayBreakText(v.Data) {
			t.panicIf(t.And(wanted, t.Not(t.Op(ir.OpIsUTF8, v.Data))), at, "the result is not valid UTF-8")
		}
	case ir.Struct:
		for i, member := range sqlMembers(of) {
			items = append(items, t.toSQL(value.(aggregate)[member.index], member.of, as.Fields()[i].Type, wanted, at))
		}
		v.Data = t.sql().Nest(as, items...)
	case ir.Array:
		for _, element := range value.(aggregate) {
			items = append(items, t.toSQL(element, elementType(of), as.Element().Type, wanted, at))
		}
		v.Data = t.sql().Nest(as, items...)
	}
	return v
}

// mayBreakText reports whether the function cuts a string at a byte, or has a constant that is not UTF-8.
func (t *translator) mayBreakText(result *ir.Value) bool {
	isBroken := func(v *ir.Value) bool { return v.Op == ir.OpBetween || !utf8.ValidString(v.Const.Str) }
	breaks := isBroken(result)
	t.Region().Walk(func(v *ir.Value) {
		if v.Op != ir.OpEq { // with which a string that is too long is found
			breaks = breaks || slices.ContainsFunc(v.Args, isBroken)
		}
		for _, region := range v.Regions {
			breaks = breaks || slices.ContainsFunc(region.Yields, isBroken)
		}
	})
	return breaks
}

func (t *translator) failOnError(number *ir.Value) {
	t.When(t.Op(ir.OpNe, number, t.Int(0)), func() {
		for i, message := range t.messages {
			t.FailIf(t.Op(ir.OpEq, number, t.Int(int64(i+1))), message)
		}
	})
}
