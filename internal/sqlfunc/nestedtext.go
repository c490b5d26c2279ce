package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
)

var textList = ir.ListType(ir.Varchar.Type(), true)

// nestedFromText cuts a text into those of its items, and casts each.
func (c *call) nestedFromText(s Value, to ir.Type) *ir.Value {
	message := fmt.Sprintf("a string is not a valid %s", to)
	parse := func(marks *ir.Value) Value {
		items := c.Op(ir.OpParseItems, s.Data, marks)
		c.fail(c.Op(ir.OpEq, items, c.text(nested.Malformed)), message)
		return Value{textList, items, c.live}
	}
	switch {
	case to.IsList():
		return c.cast(parse(c.text("[]")), to)
	case to.Kind == ir.Map:
		return c.mapFromTexts(parse(c.text("{}=")), to)
	}
	byPosition := c.Bool(true)
	if !to.IsTuple() {
		byPosition = c.Op(ir.OpPrefix, c.Op(ir.OpTrim, s.Data, c.text(" \t\n\v\f\r"), c.Int(text.Leading)), c.text("("))
	}
	return c.structFromTexts(parse(c.Select(byPosition, c.text("()"), c.text("{}:"))), byPosition, to, message)
}

func (c *call) mapFromTexts(items Value, to ir.Type) *ir.Value {
	key, value := entryOf(to)
	pairs := c.quotient(c.itemCount(items), 2)
	keyAt := func(pair *ir.Value) Value { return c.element(items, c.times(pair, 2)) }
	c.requireKeys(pairs, to, keyAt)
	entries := c.collect(to, func(add func(Value)) {
		c.eachIndex(c.Select(c.live, pairs, c.Int(0)), func(pair *ir.Value) {
			add(c.entry(to, c.castItem(keyAt(pair), key, c.live), c.castItem(c.element(items, c.plus(c.times(pair, 2), 1)), value, c.live)))
		})
	})
	c.requireDistinctKeys(Value{to, entries, c.live})
	return entries
}

// structFromTexts takes the last value of a key that stands twice. A key is spelled exactly as its field is.
func (c *call) structFromTexts(items Value, byPosition *ir.Value, to ir.Type, message string) *ir.Value {
	fields, count := to.Fields(), c.itemCount(items)
	initial := []*ir.Value{c.Or(c.Not(byPosition), c.Op(ir.OpLe, count, c.Int(int64(len(fields)))))}
	for i := range fields {
		initial = append(initial, c.Select(byPosition, c.Int(int64(i)), c.Int(-1)))
	}
	pairs := c.Select(byPosition, c.Int(0), c.quotient(count, 2))
	found := c.foldIndices(pairs, initial, func(pair *ir.Value, carried []*ir.Value, _ stopper) []*ir.Value {
		key, isKnown := c.element(items, c.times(pair, 2)), c.Bool(false)
		var indices []*ir.Value
		for i, field := range fields {
			matches := c.And(key.Valid, c.Op(ir.OpEq, key.Data, c.text(field.Name)))
			isKnown, indices = c.Or(isKnown, matches), append(indices, c.Select(matches, c.plus(c.times(pair, 2), 1), carried[i+1]))
		}
		return append([]*ir.Value{c.And(carried[0], isKnown)}, indices...)
	})
	c.fail(c.Not(found[0]), message)
	return c.collect(to, func(add func(Value)) {
		for i, field := range fields {
			add(c.castItem(c.elementOrNull(items, found[i+1]), field, c.live))
		}
	})
}
