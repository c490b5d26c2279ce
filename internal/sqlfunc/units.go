package sqlfunc

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gqc-dev/gqc/ir"
)

// byUnit makes a function whose first argument is a constant unit take any text there. Each row then branches to its own.
// With such a unit, a function that gives whole numbers for some and fractions for others gives a DOUBLE.
func byUnit(f function, givesDouble bool) function {
	typing, lower := f.typing, f.strict
	withUnit := func(unit string, args []*ir.Expr) []*ir.Expr {
		return append([]*ir.Expr{TextLiteral(unit)}, args[1:]...)
	}
	f.folds = true
	f.typing = func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) == 0 || args[0].Kind == ir.Literal && !args[0].Value.Null || !converts(args[0], ir.Varchar.Type()) {
			return typing(args)
		}
		params, result, err := typing(withUnit("second", args))
		if givesDouble {
			result = ir.Double.Type()
		}
		return params, result, err
	}
	f.strict = func(c *call, args []Value) *ir.Value {
		takes := func(unit string) bool {
			_, _, err := typing(withUnit(unit, c.expr.Args))
			return err == nil
		}
		in := func(unit string) *ir.Value {
			named := Value{args[0].Type, c.text(unit), args[0].Valid}
			return c.Convert(lower(c, append([]Value{named}, args[1:]...)), c.expr.Type.Rep())
		}
		if unit := args[0].Data; unit.Op == ir.OpConst && takes(unit.Const.Str) {
			return in(unit.Const.Str)
		}
		number, result, isKnown := c.unitNumber(args[0].Data), c.Zero(c.expr.Type.Rep()), c.Bool(false)
		for i, unit := range unitTable().units {
			if !takes(unit) {
				continue
			}
			isIt := c.Op(ir.OpEq, number, c.Int(int64(i)))
			isKnown = c.Or(isKnown, isIt)
			result = c.either(isIt, func() *ir.Value { return in(unit) }, func() *ir.Value { return result })
		}
		c.fail(c.Not(isKnown), "a date part is unknown, or is not supported for its type")
		return result
	}
	return f
}

// spellingTable finds a unit by the hash of its spelling, in a table so large that no two share a slot.
type spellingTable struct {
	units []string
	// slots has a byte for each, which is the index of an entry.
	slots string
	// An entry takes entryBytes: the index of a unit, the size of a spelling, and that.
	entries string
}

const entryBytes = 20

var unitTable = sync.OnceValue(func() (t spellingTable) {
	t.units = slices.Sorted(maps.Keys(dateParts))
	var spellings []string
	for _, name := range slices.Concat(t.units, slices.Sorted(maps.Keys(unitSynonyms))) {
		spellings = append(spellings, name, name+"s")
	}
	slices.Sort(spellings)
	spellings = slices.Compact(spellings)
	for _, s := range spellings {
		t.entries += string([]byte{byte(slices.Index(t.units, Unit(s))), byte(len(s))}) + s + strings.Repeat(" ", entryBytes-2-len(s))
	}
	for size := len(spellings); t.slots == ""; size++ {
		t.slots = slotsFor(spellings, size)
	}
	return t
})

// slotsFor returns nothing if two spellings would share one.
func slotsFor(spellings []string, size int) string {
	slots, taken := make([]byte, size), make([]bool, size)
	for i, s := range spellings {
		slot := ir.RemUnsigned(ir.HashText(s), int64(size))
		if taken[slot] {
			return ""
		}
		slots[slot], taken[slot] = byte(i), true
	}
	return string(slots)
}

// unitNumber is the index in the table of the unit that a text spells, or -1.
func (c *call) unitNumber(spelled *ir.Value) *ir.Value {
	t, name := unitTable(), c.Op(ir.OpLower, spelled)
	slot := c.Op(ir.OpRemUnsigned, c.Op(ir.OpHash, name), c.Int(int64(len(t.slots))))
	entries, entry := c.text(t.entries), c.times(c.Op(ir.OpByteAt, c.text(t.slots), slot), entryBytes)
	start := c.plus(entry, 2)
	spelling := c.Op(ir.OpBetween, entries, start, c.Op(ir.OpAdd, start, c.Op(ir.OpByteAt, entries, c.plus(entry, 1))))
	return c.Select(c.Op(ir.OpEq, spelling, name), c.Op(ir.OpByteAt, entries, entry), c.Int(-1))
}
