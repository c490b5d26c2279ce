package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
)

// The functions here walk two documents side by side. Both are minified first, so that equal keys and scalars have equal text.
// The IR has no recursion, so each level of the second document has loops of its own.

// pairedDepth is how many levels of a second document get those, at most. docs/sql-json.md states it.
const pairedDepth = 8

var tooDeepToPair = fmt.Sprintf("what json_contains seeks, or json_merge_patch applies, is nested more than %d deep", pairedDepth)

// levelsOf is fewer than pairedDepth for a constant that needs no more.
func levelsOf(doc *ir.Value) int {
	if doc.Op != ir.OpConst {
		return pairedDepth
	}
	return min(json.Depth(doc.Const.Str), pairedDepth)
}

func (c *call) minifiedRoot(doc *ir.Value) jsonPlace {
	return jsonPlace{doc: c.respelled(doc, 0), start: c.Int(0)}
}

func (l *Lowerer) haveSameText(a, b jsonPlace) *ir.Value {
	return l.Op(ir.OpEq, l.jsonText(a), l.jsonText(b))
}

func lowerJSONContains(c *call, args []Value) *ir.Value {
	whole, sought := c.minifiedRoot(args[0].Data), c.minifiedRoot(args[1].Data)
	count, part := c.descendants(whole.doc)
	return c.foldIndices(count, []*ir.Value{c.Bool(false)}, func(index *ir.Value, none []*ir.Value, stop stopper) []*ir.Value {
		stop(c.includes(part(index), sought, levelsOf(sought.doc)), c.Bool(true))
		return none
	})[0]
}

// includes reports whether two values are equal, or each child of the second is included in one of the first. A member is so only in its namesake.
func (c *call) includes(whole, part jsonPlace, levels int) *ir.Value {
	isObject := c.And(c.startsWith(whole, '{'), c.startsWith(part, '{'))
	isArray := c.And(c.startsWith(whole, '['), c.startsWith(part, '['))
	isSame := c.haveSameText(whole, part)
	descends := c.And(c.Or(isObject, isArray), c.Not(isSame))
	if levels == 0 {
		c.fail(descends, tooDeepToPair)
		return isSame
	}
	hasChild := func(key, value jsonPlace) *ir.Value {
		return c.foldChildren(whole, isObject, []*ir.Value{c.Bool(false)}, func(ownKey, own jsonPlace, none []*ir.Value, stop stopper) []*ir.Value {
			c.When(c.Or(isArray, c.haveSameText(ownKey, key)), func() {
				included := c.includes(own, value, levels-1)
				stop(c.Or(included, isObject), included)
			})
			return none
		})[0]
	}
	return c.either(descends, func() *ir.Value {
		return c.foldChildren(part, isObject, []*ir.Value{c.Bool(true)}, func(key, value jsonPlace, all []*ir.Value, stop stopper) []*ir.Value {
			stop(c.Not(hasChild(key, value)), c.Bool(false))
			return all
		})[0]
	}, func() *ir.Value { return isSame })
}

// lowerMergePatch follows RFC 7396, except that a patch stays as it is, nulls and all, if the whole document is no object.
func lowerMergePatch(c *call) Value {
	var merged Value
	for i, arg := range c.expr.Args {
		v := c.Lower(arg)
		patch := c.on(v).minifiedRoot(v.Data)
		result := patch.doc
		if i > 0 {
			original := jsonPlace{doc: merged.Data, start: c.Int(0)}
			result = c.either(c.And(merged.Valid, v.Valid, c.startsWith(original, '{')), func() *ir.Value {
				return c.writeText(func(w textWriter) { w.patched(original, patch, levelsOf(patch.doc)) })
			}, func() *ir.Value { return patch.doc })
		}
		merged = Value{c.expr.Type, result, v.Valid}
	}
	return merged
}

// namesake finds the member of an object that has the key of another's.
func (l *Lowerer) namesake(object, key jsonPlace) jsonPlace {
	start := l.foldChildren(object, l.Bool(true), []*ir.Value{l.Int(json.Missing)}, func(own, value jsonPlace, none []*ir.Value, stop stopper) []*ir.Value {
		stop(l.haveSameText(own, key), value.start)
		return none
	})
	return jsonPlace{doc: object.doc, start: start[0]}
}

// patched puts the members that a patch leaves alone, and then its own.
func (w textWriter) patched(original, patch jsonPlace, levels int) {
	isObject := w.startsWith(patch, '{')
	w.putIf(w.Not(isObject), w.jsonText(patch))
	if levels == 0 {
		w.fail(isObject, tooDeepToPair)
		return
	}
	// putMembers carries whether it has put any, which the next must be parted from.
	putMembers := func(of jsonPlace, hasAny []*ir.Value, keeps func(key, value jsonPlace) *ir.Value, putValue func(key, value jsonPlace)) []*ir.Value {
		return w.foldChildren(of, w.Bool(true), hasAny, func(key, value jsonPlace, hasAny []*ir.Value, _ stopper) []*ir.Value {
			isKept := keeps(key, value)
			w.When(isKept, func() {
				w.putIf(hasAny[0], w.text(","))
				w.put(w.Op(ir.OpBetween, key.doc, key.start, value.start))
				putValue(key, value)
			})
			return []*ir.Value{w.Or(hasAny[0], isKept)}
		})
	}
	w.When(isObject, func() {
		w.put(w.text("{"))
		hasAny := putMembers(original, []*ir.Value{w.Bool(false)},
			func(key, _ jsonPlace) *ir.Value { return w.Not(w.isFound(w.namesake(patch, key))) },
			func(_, value jsonPlace) { w.put(w.jsonText(value)) })
		putMembers(patch, hasAny,
			func(_, value jsonPlace) *ir.Value { return w.isFilled(value) },
			func(key, value jsonPlace) { w.patched(w.namesake(original, key), value, levels-1) })
		w.put(w.text("}"))
	})
}
