package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// castKernel returns nil for an op that is not between text and other values, or is a rare one.
func castKernel(room *stringRoom, op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	switch op {
	case ir.OpSpellExact:
		return building3(room, args, out, ir.AppendExact)
	case ir.OpSpellMoment:
		return building3(room, args, out, notation.AppendMoment)
	case ir.OpSpellInterval:
		return building3(room, args, out, notation.AppendInterval)
	case ir.OpParseInterval:
		return each1(args, out, notation.ParseInterval)
	case ir.OpSpellFloat:
		x, single := args[0].(*vec.Of[float64]), args[1].(*vec.Of[bool])
		return room.building(out, func(dst []byte, i int) []byte { return ir.AppendFloat(dst, x.Values[i], single.Values[i]) })
	case ir.OpParseBool:
		return each1(args, out, notation.ParseBool)
	case ir.OpParseUUID:
		return each1(args, out, notation.ParseUUID)
	case ir.OpParseLayout:
		return each2(args, out, notation.ParseLayout)
	case ir.OpParseExact:
		return parsing3(args, out, notation.ParseExact)
	case ir.OpParseMoment:
		return parsing3(args, out, notation.ParseMoment)
	case ir.OpParseFloat:
		return parsing3([]vec.Vector{args[0], args[1], args[1]}, out, func(s string, single, _ bool) int128.Int { return notation.ParseFloat(s, single) })
	}
	return nil
}

func parsing3[B, C vec.Element](args []vec.Vector, out vec.Vector, parse func(string, B, C) int128.Int) func(int) {
	r, a, b, c := out.(*vec.Of[int128.Int]), args[0].(*vec.Of[string]), args[1].(*vec.Of[B]), args[2].(*vec.Of[C])
	return func(n int) {
		for i, s := range a.Values[:n] {
			r.Values[i] = parse(s, b.Values[i], c.Values[i])
		}
	}
}
