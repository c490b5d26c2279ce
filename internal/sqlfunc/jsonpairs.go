package sqlfunc

import (
	"fmt"

	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
)

// The functions here take two documents. Both are minified first, so that equal keys and scalars have equal text.

// maxSoughtDepth is how many levels json_contains compares. The IR has no recursion, so each has loops of its own. docs/sql-json.md states it.
const maxSoughtDepth = 8

var soughtTooDeep = fmt.Sprintf("what json_contains seeks is nested more than %d deep", maxSoughtDepth)

// levelsOf is fewer than maxSoughtDepth for a constant that needs no more.
func levelsOf(doc *ir.Value) int {
	if doc.Op != ir.OpConst {
		return maxSoughtDepth
	}
	return min(json.Depth(doc.Const.Str), maxSoughtDepth)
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
		c.refuse(descends, soughtTooDeep)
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

var patchTooDeep = fmt.Sprintf("a patch of JSON is nested more than %d deep", json.MaxPatchDepth)

// lowerMergePatch gives NULL for a patch that is. One that is applied to NULL stays as it is.
func lowerMergePatch(c *call) Value {
	var merged Value
	for i, arg := range c.expr.Args {
		v := c.Lower(arg)
		step := c.on(v)
		result := step.respelled(v.Data, 0)
		if i > 0 {
			result = step.buildJSON(ir.OpJSONPatch, c.OrZero(merged), result)
			last := c.Op(ir.OpByteAt, result, c.Op(ir.OpSub, c.Op(ir.OpSize, result), c.Int(1)))
			step.refuse(c.Op(ir.OpEq, last, c.Int(json.PatchTooDeep)), patchTooDeep)
		}
		merged = Value{c.expr.Type, result, v.Valid}
	}
	return merged
}
