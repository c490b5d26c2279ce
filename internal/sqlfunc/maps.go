package sqlfunc

import "github.com/gqc-dev/gqc/ir"

// A map is a list of entries, in the order in which they were given.
func mapFunctions() map[string]function {
	return map[string]function{
		"map":               {typing: typeMap, strict: lowerMap},
		"map_from_entries":  {typing: typeFromEntries, strict: lowerFromEntries},
		"map_entries":       {typing: ofMap(func(t ir.Type) ir.Type { return listOf(t.Element()) }), strict: lowerUnchanged},
		"cardinality":       {typing: ofMap(gives(ir.UBigInt.Type())), strict: lowerCardinality},
		"map_extract_value": {typing: typeLookUp(valueType), general: lowerMapValue, nullable: always},
		"map_extract":       {typing: typeLookUp(valueList), general: lowerMapExtract, nullable: firstNullable, synonyms: []string{"element_at"}},
		"map_contains":      {typing: typeLookUp(gives(ir.Boolean.Type())), strict: lowerMapContains},
		"map_concat":        {typing: typeMapConcat, general: lowerMapConcat, nullable: allNullable},
		// "as_map" takes entries whose keys are known to differ.
		"as_map": {typing: typeFromEntries, strict: lowerUnchanged, internal: true},

		"map_keys":           {expand: ofEntries(0)},
		"map_values":         {expand: ofEntries(1)},
		"map_contains_value": {expand: expandContainsValue},
		"map_contains_entry": {expand: expandContainsEntry},
	}
}

// asMap is like asList.
func asMap(e *ir.Expr) (ir.Type, error) {
	switch e.Type.Kind {
	case ir.Null:
		return ir.MapType(e.Type, e.Type, false), nil
	case ir.Map:
		return e.Type, nil
	}
	return ir.Type{}, errNoMatch
}

func ofMap(result func(ir.Type) ir.Type) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 1 {
			return nil, ir.Type{}, errNoMatch
		}
		t, err := asMap(args[0])
		if err != nil {
			return nil, t, err
		}
		return []ir.Type{t}, result(t), nil
	}
}

func typeMap(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.MapType(ir.Null.Type(), ir.Null.Type(), false), nil
	}
	keys, err := asList(args[0])
	values, otherErr := asList(args[len(args)-1])
	if len(args) != 2 || err != nil || otherErr != nil {
		return nil, ir.Type{}, errNoMatch
	}
	return []ir.Type{keys, values}, ir.MapType(elementType(keys), elementType(values), values.Element().Nullable), nil
}

func (c *call) entry(of ir.Type, key, value Value) Value {
	return Value{elementType(of), c.nest(elementType(of), key, value), c.Bool(true)}
}

const (
	nullKey     = "a key of a map cannot be NULL"
	repeatedKey = "the keys of a map must differ"
)

func lowerMap(c *call, args []Value) *ir.Value {
	if len(args) == 0 {
		return c.text("")
	}
	c.fail(c.Op(ir.OpNe, c.itemCount(args[0]), c.itemCount(args[1])), "a map is given more keys than values, or fewer")
	entries := c.collect(c.expr.Type, func(add func(Value)) {
		c.eachElement(args[0], func(key Value, index *ir.Value) {
			c.fail(c.Not(key.Valid), nullKey)
			add(c.entry(c.expr.Type, key, c.element(args[1], index)))
		})
	})
	c.requireDistinctKeys(Value{c.expr.Type, entries, c.live})
	return entries
}

func (c *call) keyFirsts(entries Value) Value {
	return c.firstsOf(func(add func(Value)) {
		c.eachElement(entries, func(entry Value, _ *ir.Value) { add(c.field(entry, 0)) })
	})
}

func (c *call) requireDistinctKeys(entries Value) {
	firsts := c.keyFirsts(entries)
	repeats := c.foldIndices(c.itemCount(entries), []*ir.Value{c.Bool(false)}, func(index *ir.Value, none []*ir.Value, stop stopper) []*ir.Value {
		stop(c.Op(ir.OpNe, c.element(firsts, index).Data, index), c.Bool(true))
		return none
	})
	c.fail(repeats[0], repeatedKey)
}

func typeFromEntries(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := ofList(itself)(args)
	if err != nil {
		return nil, ir.Type{}, err
	}
	entry := elementType(params[0])
	if entry.Kind == ir.Null {
		entry = ir.StructType(ir.Field{Type: entry}, ir.Field{Type: entry})
	}
	fields := entry.Fields()
	if entry.Kind != ir.Struct || len(fields) != 2 {
		return nil, entry, errNoMatch
	}
	return []ir.Type{ir.ListType(entry, params[0].Element().Nullable)}, ir.MapType(fields[0].Type, fields[1].Type, fields[1].Nullable), nil
}

func lowerFromEntries(c *call, args []Value) *ir.Value {
	c.eachElement(args[0], func(entry Value, _ *ir.Value) { c.fail(c.Not(c.field(entry, 0).Valid), nullKey) })
	c.requireDistinctKeys(args[0])
	return args[0].Data
}

func lowerCardinality(c *call, args []Value) *ir.Value {
	return c.Convert(c.itemCount(args[0]), ir.I128)
}

func valueType(t ir.Type) ir.Type {
	_, value := entryOf(t)
	return value.Type
}

func valueList(t ir.Type) ir.Type {
	_, value := entryOf(t)
	return listOf(value)
}

// typeLookUp leaves the map as it is. Its keys are cast as they are compared.
func typeLookUp(result func(ir.Type) ir.Type) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != 2 {
			return nil, ir.Type{}, errNoMatch
		}
		t, err := asMap(args[0])
		if err != nil {
			return nil, t, err
		}
		key, _ := entryOf(t)
		sought, err := CommonType([]*ir.Expr{{Type: key.Type}, args[1]}, true)
		return []ir.Type{t, sought}, result(t), err
	}
}

// lookUp returns the index of the entry that has a key, or -1.
func (c *call) lookUp(entries, key Value) *ir.Value {
	return c.search(elements{count: c.itemCount(entries), at: func(index *ir.Value) (Value, *ir.Value) {
		return c.castItem(c.field(c.element(entries, index), 0), ir.Field{Type: key.Type, Nullable: true}, nil), key.Valid
	}}, key)
}

func lowerMapValue(c *call) Value {
	entries := c.Lower(c.expr.Args[0])
	return c.field(c.elementOrNull(entries, c.lookUp(entries, c.Lower(c.expr.Args[1]))), 1)
}

func lowerMapExtract(c *call) Value {
	entries := c.Lower(c.expr.Args[0])
	entry := c.elementOrNull(entries, c.lookUp(entries, c.Lower(c.expr.Args[1])))
	return Value{c.expr.Type, c.collect(c.expr.Type, func(add func(Value)) {
		c.When(entry.Valid, func() { add(c.field(entry, 1)) })
	}), entries.Valid}
}

func lowerMapContains(c *call, args []Value) *ir.Value {
	return c.Op(ir.OpGe, c.lookUp(args[0], args[1]), c.Int(0))
}

func typeMapConcat(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	var maps []*ir.Expr
	for _, arg := range args {
		t, err := asMap(arg)
		if err != nil {
			return nil, t, err
		}
		maps = append(maps, &ir.Expr{Type: t})
	}
	if len(maps) < 2 {
		return nil, ir.Type{}, errNoMatch
	}
	t, err := CommonType(maps, false)
	return repeat(t, args), t, err
}

// lowerMapConcat puts each key where it first stands, with its last value.
func lowerMapConcat(c *call) Value {
	var maps []Value
	valid := c.Bool(false)
	for i, arg := range c.expr.Args {
		maps = append(maps, c.Lower(arg))
		valid = c.Or(valid, maps[i].Valid)
	}
	all := Value{c.expr.Type, lowerConcatenated(c, maps), valid}
	count := c.itemCount(all)
	mirrored := func(index *ir.Value) *ir.Value { return c.minus(c.plus(count, -1), index) }
	firsts := c.keyFirsts(all)
	lasts := c.firstsOf(func(add func(Value)) {
		c.eachIndex(count, func(index *ir.Value) { add(c.field(c.element(all, mirrored(index)), 0)) })
	})
	return Value{all.Type, c.collect(all.Type, func(add func(Value)) {
		c.eachIndex(count, func(index *ir.Value) {
			c.When(c.Op(ir.OpEq, c.element(firsts, index).Data, index), func() {
				add(c.element(all, mirrored(c.element(lasts, mirrored(index)).Data)))
			})
		})
	}), valid}
}

// ofEntries gives the list of a map's keys, or of its values.
func ofEntries(field int) expansion {
	return func(x *expander, args []*ir.Expr) *ir.Expr {
		entries := x.call("map_entries", args...)
		if x.err != nil {
			return nil
		}
		entry := ir.NewVariable(-1, entries.Type.Element())
		return x.call("list_transform", entries, entry, placeVariable, Field(entry, field))
	}
}

func expandContainsValue(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 2 {
		return nil
	}
	return x.call("list_contains", x.call("map_values", args[0]), args[1])
}

func expandContainsEntry(x *expander, args []*ir.Expr) *ir.Expr {
	if len(args) != 3 {
		return nil
	}
	return x.call("list_contains", x.call("map_entries", args[0]), x.call("row", args[1:]...))
}
