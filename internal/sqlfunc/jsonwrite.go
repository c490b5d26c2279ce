package sqlfunc

import (
	"errors"
	"fmt"
	"math"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
)

// checkToJSON refuses a type with a part that has no text.
func checkToJSON(t ir.Type) error {
	if t.Has(func(part ir.Type) bool { return part.Kind == ir.Blob }) {
		return fmt.Errorf("making JSON of a %s is not supported", t)
	}
	return nil
}

// typeToJSON takes one value, whose type must pass a test if there is one.
func typeToJSON(accepts func(ir.Type) bool) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 1 || accepts != nil && args[0].Type.Kind != ir.Null && !accepts(args[0].Type) {
			return nil, ir.Type{}, errNoMatch
		}
		return typeJSONArray(args)
	}
}

func typeJSONArray(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	for _, arg := range args {
		if err := checkToJSON(arg.Type); err != nil {
			return nil, ir.Type{}, err
		}
	}
	return typesOf(args), ir.JSON.Type(), nil
}

func typeJSONObject(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args)%2 != 0 {
		return nil, ir.Type{}, errors.New("json_object takes a key and a value in turn")
	}
	params, result, err := typeJSONArray(args)
	for i := 0; i < len(args) && err == nil; i += 2 {
		if args[i].Type.Kind != ir.Varchar && (args[i].Type.Kind != ir.Null || isNull(args[i])) {
			return nil, result, fmt.Errorf("a key of json_object is a VARCHAR, and not a %s; add a cast", args[i].Type)
		}
		params[i] = ir.Varchar.Type()
	}
	return params, result, err
}

func lowerToJSON(c *call, args []Value) *ir.Value { return c.toJSON(args[0]) }

func lowerJSONArray(c *call) Value {
	items := c.lowerArguments()
	return Value{c.expr.Type, c.writeText(func(w textWriter) { w.jsonItems(items) }), c.Bool(true)}
}

func lowerJSONObject(c *call) Value {
	items := c.lowerArguments()
	return Value{c.expr.Type, c.writeText(func(w textWriter) {
		w.put(w.text("{"))
		for i := 0; i < len(items); i += 2 {
			w.fail(w.Not(items[i].Valid), "a key of json_object cannot be NULL")
			w.putIf(w.Bool(i > 0), w.text(","))
			w.jsonMember(items[i], items[i+1])
		}
		w.put(w.text("}"))
	}), c.Bool(true)}
}

// toJSON means nothing for a NULL.
func (c *call) toJSON(v Value) *ir.Value {
	const digitsOfDouble = 15
	switch t := v.Type; {
	case t.IsNested():
		v.Valid = c.live
		return c.writeText(func(w textWriter) { w.json(v) })
	case t.Kind == ir.Null:
		return c.text("null")
	case t.Kind == ir.JSON:
		return c.respelled(v.Data, 0)
	case t.IsFloat():
		return c.doubleToJSON(v.Data)
	case t.Kind == ir.Decimal && t.Precision <= digitsOfDouble:
		return c.doubleToJSON(c.exactToFloat(v.Data, t, ir.Double.Type()))
	case t.IsExact() || t.Kind == ir.Boolean:
		return c.toText(v)
	}
	return c.buildJSON(ir.OpJSONQuote, c.cast(v, ir.Varchar.Type()))
}

func (c *call) doubleToJSON(x *ir.Value) *ir.Value {
	spelled := c.Op(ir.OpJSONMinify, c.Op(ir.OpSpellFloat, x, c.Bool(false)), c.Int(0), c.Int(0))
	for _, special := range []struct {
		value float64
		name  string
	}{{math.NaN(), "NaN"}, {math.Inf(1), "Infinity"}, {math.Inf(-1), "-Infinity"}} {
		spelled = c.Select(c.Op(ir.OpEq, x, c.Float(special.value)), c.text(special.name), spelled)
	}
	return spelled
}

// json puts a value, which may be NULL.
func (w textWriter) json(v Value) {
	w.putIf(w.Not(v.Valid), w.text("null"))
	w.When(v.Valid, func() {
		v.Valid = w.Bool(true)
		switch {
		case v.Type.HasElements():
			w.jsonElements(v)
		case v.Type.Kind == ir.Struct:
			w.jsonFields(v)
		default:
			w.put(w.on(v).toJSON(v))
		}
	})
}

func (w textWriter) jsonElements(v Value) {
	opening, closing := v.Type.Brackets()
	w.put(w.text(opening))
	w.eachElement(v, func(element Value, index *ir.Value) {
		w.putIf(w.Op(ir.OpGt, index, w.Int(0)), w.text(","))
		if v.Type.Kind == ir.Map {
			w.jsonMember(w.field(element, 0), w.field(element, 1))
		} else {
			w.json(element)
		}
	})
	w.put(w.text(closing))
}

func (w textWriter) jsonFields(v Value) {
	var fields []Value
	for i := range v.Type.Fields() {
		fields = append(fields, w.field(v, i))
	}
	if v.Type.IsTuple() {
		w.jsonItems(fields)
		return
	}
	separator := "{"
	for i, field := range v.Type.Fields() {
		w.put(w.text(separator + string(json.AppendQuoted(nil, field.Name)) + ":"))
		w.json(fields[i])
		separator = ","
	}
	w.put(w.text("}"))
}

func (w textWriter) jsonItems(items []Value) {
	w.put(w.text("["))
	for i, item := range items {
		w.putIf(w.Bool(i > 0), w.text(","))
		w.json(item)
	}
	w.put(w.text("]"))
}

func (w textWriter) jsonMember(key, value Value) {
	of := w.on(key)
	w.put(of.buildJSON(ir.OpJSONQuote, of.cast(key, ir.Varchar.Type())))
	w.put(w.text(":"))
	w.json(value)
}
