package cpu

import (
	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// jsonKernel returns nil for an op of another kind.
func jsonKernel(room *stringRoom, v *ir.Value, args []vec.Vector, out vec.Vector) func(int) {
	limited := func(spell func([]byte, string) []byte) func(int) {
		return building1(room, args, out, func(dst []byte, s string) []byte { return text.Limited(spell(dst, s), len(dst)) })
	}
	switch v.Op {
	case ir.OpJSONScan:
		table, count := json.NewTable(v.Paths()), len(v.Paths())
		return building1(room, args, out, func(dst []byte, doc string) []byte { return json.AppendPlaces(dst, doc, table, count, &room.watch) })
	case ir.OpJSONFind:
		paths := args[2].(*vec.Of[string])
		return eachWalk(args, out, func(s string, at, row int) int { return json.Find(s, at, paths.Values[row]) })
	case ir.OpJSONEnd:
		return eachWalk(args, out, func(s string, at, _ int) int { return json.End(s, at) })
	case ir.OpJSONNext:
		return eachWalk(args, out, func(s string, at, _ int) int { return json.Next(s, at) })
	case ir.OpJSONLength:
		return eachWalk(args, out, func(s string, at, _ int) int { return json.Length(s, at) })
	case ir.OpJSONKind:
		return each1(args, out, func(value string) int64 { return int64(json.KindOf(value)) })
	case ir.OpJSONDescendants:
		return limited(json.AppendDescendants)
	case ir.OpJSONMinify:
		return building3(room, args, out, appendMinified)
	case ir.OpJSONPatch:
		return building2(room, args, out, func(dst []byte, doc, patch string) []byte {
			return text.Limited(json.AppendPatched(dst, doc, patch, &room.watch), len(dst))
		})
	case ir.OpJSONQuote:
		return limited(json.AppendQuoted)
	case ir.OpJSONStrict:
		results, texts, isFloat := out.(*vec.Of[bool]), args[0].(*vec.Of[string]), args[1].(*vec.Of[bool])
		return func(n int) {
			for i, s := range texts.Values[:n] {
				results.Values[i] = json.IsStrictNumber(s, isFloat.Values[i])
			}
		}
	}
	return nil
}

func appendMinified(dst []byte, s string, at, style int64) []byte {
	if from, to, ok := json.AsItStands(s, int(at), int(style)); ok && to-from <= text.MaxSize {
		return append(dst, s[from:to]...)
	}
	return text.Limited(json.AppendMinified(dst, s, int(at), int(style)), len(dst))
}

// eachWalk is the loop of an op that walks a text from a place in it.
func eachWalk(args []vec.Vector, out vec.Vector, walk func(s string, at, row int) int) func(int) {
	results, texts, places := out.(*vec.Of[int64]), args[0].(*vec.Of[string]), args[1].(*vec.Of[int64])
	return func(n int) {
		for i, s := range texts.Values[:n] {
			results.Values[i] = int64(walk(s, int(places.Values[i]), i))
		}
	}
}
