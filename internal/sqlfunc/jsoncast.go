package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/internal/scalar/zone"
	"github.com/gqc-dev/gqc/ir"
)

func isJSONList(t ir.Type) bool { return t.Kind == ir.List && t.Element().Type.Kind == ir.JSON }

// isJSONCast reports whether a cast reads or writes JSON. To VARCHAR it does neither.
func isJSONCast(from, to ir.Type) bool {
	hasJSON := from.Kind == ir.JSON || to.Kind == ir.JSON || from.Kind == ir.Varchar && isJSONList(to)
	return hasJSON && from.Kind != ir.Null && !to.Covers(from)
}

// castsNullJSON reports whether a cast makes a NULL of a JSON null.
func castsNullJSON(from, to ir.Type) bool { return from.Kind == ir.JSON && isJSONCast(from, to) }

// jsonCastCall completes a call for which isJSONCast holds.
func jsonCastCall(cast *ir.Expr) (*ir.Expr, error) {
	from := cast.Args[0].Type
	cast.Name = "cast_text"
	if cast.Type.Kind == ir.JSON {
		return cast, checkToJSON(from)
	}
	cast.Nullable = cast.Nullable || castsNullJSON(from, cast.Type)
	return cast, checkFromJSON(cast.Type)
}

func checkFromJSON(t ir.Type) error {
	if t.Has(func(part ir.Type) bool { return part.Kind == ir.Null }) {
		return fmt.Errorf("reading JSON as a %s is not supported", t)
	}
	return nil
}

// commonWithJSON is commonOfTwo where one type is JSON. It is read as the other to be compared, and else takes that in.
func commonWithJSON(a, b ir.Type, comparing bool) (ir.Type, bool) {
	if b.Kind == ir.JSON {
		a, b = b, a
	}
	if comparing {
		return WithNulls(b, true), checkFromJSON(b) == nil
	}
	return a, checkToJSON(b) == nil
}

// castJSON is a cast for which isJSONCast holds. It makes c.live false for a null.
func (c *call) castJSON(v Value, to ir.Type) *ir.Value {
	switch {
	case to.Kind == ir.JSON && v.Type.Kind == ir.Varchar:
		c.requireJSON(v.Data)
		return v.Data
	case to.Kind == ir.JSON && isJSONList(v.Type):
		return c.cast(v, ir.Varchar.Type())
	case to.Kind == ir.JSON:
		return c.toJSON(v)
	}
	root := c.jsonRoot(v.Data)
	if v.Type.Kind == ir.JSON {
		return jsonConversion{isStrict: true, fails: !functions[c.expr.Name].tries, isCast: true}.convert(c, root, to)
	}
	c.fail(c.Not(c.startsWith(root, '[')), "a string is not a JSON array")
	return c.collect(to, func(add func(Value)) {
		c.eachChild(root, '[', func(_, element jsonPlace) { add(Value{ir.JSON.Type(), c.minified(element, 0), c.Bool(true)}) })
	})
}

// FromJSON binds from_json, or its strict form, whose structure has been read as a type.
func FromJSON(document *ir.Expr, t ir.Type, strict bool, pos ir.Pos) (*ir.Expr, error) {
	call := &ir.Expr{Kind: ir.Call, Name: "transform_json", Nullable: true, Pos: pos}
	if strict {
		call.Name = "transform_json_strict"
	}
	return bindCall(call, func([]*ir.Expr) ([]ir.Type, ir.Type, error) {
		doc, err := documentType(document)
		if err != nil {
			return nil, t, fmt.Errorf("from_json takes JSON, and not a %s", document.Type)
		}
		return []ir.Type{doc}, t, checkFromJSON(t)
	}, []*ir.Expr{document})
}

func transforming(how jsonConversion) func(*call, []Value) *ir.Value {
	return func(c *call, args []Value) *ir.Value {
		return how.convert(c, c.jsonRoot(args[0].Data), c.expr.Type)
	}
}

// jsonConversion makes SQL values of JSON. A part that does not suit its type is NULL, unless it fails.
type jsonConversion struct {
	// isStrict takes fewer spellings of numbers in strings, and needs each field of a struct once.
	isStrict bool
	fails    bool
	// isCast refuses the members that a struct has no field for.
	isCast bool

	*call
	// keepsNumbers reads numbers as it reads strings. DuckDB does that to all of them, so that a DECIMAL loses no digit.
	keepsNumbers bool
}

// convert makes c.live false where the result is NULL.
func (j jsonConversion) convert(c *call, p jsonPlace, to ir.Type) *ir.Value {
	j.call = c.on(Value{Valid: c.live})
	j.keepsNumbers = to.Has(func(t ir.Type) bool { return t.Kind == ir.Decimal })
	v := j.value(p, to)
	c.live = c.And(c.live, v.Valid)
	return v.Data
}

// check fails for a misfit, if the conversion does.
func (j jsonConversion) check(isMisfit *ir.Value, message string) {
	if j.fails {
		j.FailIf(j.And(j.live, isMisfit), message)
	}
}

// trying returns a call whose live turns false where it would fail.
func (j jsonConversion) trying() *call {
	return &call{Lowerer: j.Lowerer, expr: &ir.Expr{Kind: ir.Call, Name: "try_cast"}, live: j.Bool(true)}
}

func (j jsonConversion) value(p jsonPlace, to ir.Type) Value {
	var data, suits *ir.Value
	switch {
	case to.Kind == ir.Map:
		data, suits = j.entries(p, to)
	case to.IsList():
		data, suits = j.elements(p, to)
	case to.Kind == ir.Struct:
		data, suits = j.fields(p, to)
	case to.Rep() == ir.Str:
		data, suits = j.spelled(p, to), j.Bool(true)
	case to.Kind == ir.Boolean:
		data, suits = j.boolean(p)
	case to.IsNumeric():
		data, suits = j.number(p, to)
	default:
		data, suits = j.parsedString(p, to)
	}
	filled := j.isFilled(p)
	j.check(j.And(filled, j.Not(suits)), fmt.Sprintf("a JSON value is not a valid %s", to))
	if to.Kind == ir.Struct && !to.IsTuple() { // whose fields are all NULL if it is no object
		return Value{to, data, filled}
	}
	return Value{to, data, j.And(filled, suits)}
}

// item is value for a part of a nested type. wanted is false where the whole is NULL.
func (j jsonConversion) item(p jsonPlace, to ir.Field, wanted *ir.Value) Value {
	v := j.value(p, to.Type)
	if !to.Nullable {
		j.FailIf(j.And(j.live, wanted, j.Not(v.Valid)), unwantedNull)
	}
	return v
}

func (j jsonConversion) elements(p jsonPlace, to ir.Type) (data, suits *ir.Value) {
	suits = j.startsWith(p, '[')
	if to.Kind == ir.Array {
		suits = j.Op(ir.OpEq, j.Op(ir.OpJSONLength, p.doc, p.start), j.Int(int64(to.Length())))
	}
	return j.collect(to, func(add func(Value)) {
		j.eachChild(p, '[', func(_, element jsonPlace) { add(j.item(element, to.Element(), suits)) })
	}), suits
}

func (j jsonConversion) entries(p jsonPlace, to ir.Type) (data, suits *ir.Value) {
	keyField, valueField := entryOf(to)
	suits = j.startsWith(p, '{')
	if keyField.Type.Rep() != ir.Str || keyField.Type.IsNested() {
		unread := j.countMembers(p, func(key jsonPlace) *ir.Value { return j.Not(j.value(key, keyField.Type).Valid) })
		lacksKey := j.Op(ir.OpGt, unread, j.Int(0))
		j.FailIf(j.And(j.live, j.Bool(j.isStrict), lacksKey), fmt.Sprintf("a key of a JSON object is not a valid %s", keyField.Type))
		suits = j.And(suits, j.Not(lacksKey))
	}
	p.start = j.Select(suits, p.start, j.Int(json.Missing))
	data = j.collect(to, func(add func(Value)) {
		j.eachChild(p, '{', func(key, value jsonPlace) {
			add(j.entry(to, j.value(key, keyField.Type), j.item(value, valueField, suits)))
		})
	})
	distinct := j.trying()
	distinct.requireDistinctKeys(Value{to, data, suits})
	j.check(j.Not(distinct.live), repeatedKey)
	return data, j.And(suits, distinct.live)
}

func (j jsonConversion) fields(p jsonPlace, to ir.Type) (data, suits *ir.Value) {
	suits = j.startsWith(p, '{')
	if to.IsTuple() {
		suits = j.startsWith(p, '[')
	}
	var items []Value
	hasAll := j.Bool(true)
	for i, field := range to.Fields() {
		var found jsonPlace
		if to.IsTuple() {
			found = j.jsonElement(p, i)
		} else {
			found = j.jsonMember(p, field.Name)
		}
		hasAll = j.And(hasAll, j.isFound(found))
		items = append(items, j.item(found, field, j.isFilled(p)))
	}
	if j.fails && !to.IsTuple() {
		j.check(j.And(suits, j.Not(hasAll)), fmt.Sprintf("a JSON object lacks a key of %s", to))
		j.checkKeys(p, to)
	}
	return j.nest(to, items...), suits
}

// checkKeys is for an object that has a member for each field.
func (j jsonConversion) checkKeys(p jsonPlace, to ir.Type) {
	message := fmt.Sprintf("a JSON object repeats a key of %s", to)
	if j.isCast {
		message += ", or has another"
	}
	count := j.countMembers(p, func(key jsonPlace) *ir.Value {
		if j.isCast {
			return j.Bool(true)
		}
		name, isField := j.minified(key, json.Unquoted), j.Bool(false)
		for _, field := range to.Fields() {
			isField = j.Or(isField, j.Op(ir.OpEq, name, j.text(field.Name)))
		}
		return isField
	})
	j.check(j.Op(ir.OpGt, count, j.Int(int64(len(to.Fields())))), message)
}

func (j jsonConversion) isKind(p jsonPlace, kind int64) *ir.Value {
	return j.Op(ir.OpEq, j.Op(ir.OpJSONKind, j.jsonText(p)), j.Int(kind))
}

// isReal holds for a number that is first read as a double.
func (j jsonConversion) isReal(p jsonPlace) *ir.Value {
	return j.And(j.Bool(!j.keepsNumbers), j.isKind(p, json.KindReal))
}

func (j jsonConversion) double(p jsonPlace) Value {
	return Value{ir.Double.Type(), j.trying().fromText(j.jsonText(p), ir.Double.Type()), j.Bool(true)}
}

// spelled makes a VARCHAR, a BLOB or JSON.
func (j jsonConversion) spelled(p jsonPlace, to ir.Type) *ir.Value {
	style := int64(0)
	if j.keepsNumbers {
		style = json.KeepingNumbers
	}
	if to.Kind == ir.JSON {
		return j.minified(p, style)
	}
	return j.either(j.isReal(p), func() *ir.Value {
		x := j.double(p)
		return j.Select(j.isFinite(x.Data), j.toText(x), j.jsonText(p))
	}, func() *ir.Value { return j.minified(p, style|json.Unquoted) })
}

// scalarText is that of a string, or a scalar as it is spelled. An array or an object has none.
func (j jsonConversion) scalarText(p jsonPlace) *ir.Value {
	return j.minified(j.onlyScalar(p), json.Unquoted|json.KeepingNumbers)
}

func (j jsonConversion) boolean(p jsonPlace) (data, suits *ir.Value) {
	isNumber := j.And(j.Bool(!j.keepsNumbers), j.Or(j.isKind(p, json.KindUnsigned), j.isKind(p, json.KindSigned), j.isReal(p)))
	results := j.If(isNumber, func() []*ir.Value {
		x := j.double(p).Data
		return []*ir.Value{j.Op(ir.OpNe, x, j.Float(0)), j.isFinite(x)}
	}, func() []*ir.Value {
		s, try := j.scalarText(p), j.trying()
		value := try.fromText(s, ir.Boolean.Type())
		if j.isStrict {
			letter := j.Op(ir.OpBitOr, j.Op(ir.OpByteAt, s, j.Int(0)), j.Int('a'-'A'))
			isShort := j.Op(ir.OpEq, j.Op(ir.OpSize, s), j.Int(1))
			try.fail(j.And(isShort, j.Op(ir.OpNe, letter, j.Int('t')), j.Op(ir.OpNe, letter, j.Int('f'))), "")
		}
		return []*ir.Value{value, try.live}
	})
	return results[0], results[1]
}

func (j jsonConversion) number(p jsonPlace, to ir.Type) (data, suits *ir.Value) {
	results := j.If(j.And(j.Bool(to.Kind != ir.Double), j.isReal(p)), func() []*ir.Value {
		try := j.trying()
		value := try.cast(j.double(p), to)
		return []*ir.Value{value, try.live}
	}, func() []*ir.Value {
		s, try := j.asNumeral(p), j.trying()
		value := try.fromText(s, to)
		if j.isStrict && to.Kind != ir.Decimal {
			try.fail(j.Not(j.Op(ir.OpJSONStrict, s, j.Bool(to.IsFloat()))), "")
		}
		return []*ir.Value{value, try.live}
	})
	return results[0], results[1]
}

// asNumeral is scalarText, but for the values that are other numbers than their text is.
func (j jsonConversion) asNumeral(p jsonPlace) *ir.Value {
	s := j.scalarText(p)
	isZero := j.Or(j.startsWith(p, 'f'), j.And(j.Bool(!j.keepsNumbers), j.startsWith(p, '-'), j.Op(ir.OpEq, s, j.text("-0"))))
	return j.Select(j.startsWith(p, 't'), j.text("1"), j.Select(isZero, j.text("0"), s))
}

// parsedString makes a date, a time or the like.
func (j jsonConversion) parsedString(p jsonPlace, to ir.Type) (data, suits *ir.Value) {
	isString := j.startsWith(p, '"')
	s, try := j.scalarText(p), j.trying()
	if to.Kind == ir.TimeTZ { // another offset is a value to DuckDB, and so must not become NULL
		moment := j.Op(ir.OpParseMoment, s, j.Int(momentForm(to)), j.Bool(to.InNanos()))
		j.RefuseIf(j.And(j.live, isString, j.isWide(moment, notation.Unusual)), otherOffset)
	}
	data = try.fromTextIn(s, to, zone.UTC) // as in DuckDB, whatever the session's
	return data, j.And(isString, try.live)
}
