package cpu

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"

	"github.com/gqc-dev/gqc/internal/scalar/coding"
	"github.com/gqc-dev/gqc/internal/scalar/grapheme"
	"github.com/gqc-dev/gqc/internal/scalar/similar"
	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// codingKernel returns nil for an op of another kind. The digests are the standard library's, which has instructions for them.
func codingKernel(room *stringRoom, op ir.Op, args []vec.Vector, out vec.Vector) func(int) {
	limited := func(recode func([]byte, string, int64, string) []byte) func(int) {
		return building3(room, args, out, func(dst []byte, s string, width int64, table string) []byte {
			return text.Limited(recode(dst, s, width, table), len(dst))
		})
	}
	switch op {
	case ir.OpSpellDigits:
		return limited(coding.AppendDigits)
	case ir.OpReadDigits:
		return limited(coding.AppendBytes)
	case ir.OpMD5:
		return building1(room, args, out, func(dst []byte, s string) []byte { return append(dst, new(md5.Sum([]byte(s)))[:]...) })
	case ir.OpSHA1:
		return building1(room, args, out, func(dst []byte, s string) []byte { return append(dst, new(sha1.Sum([]byte(s)))[:]...) })
	case ir.OpSHA256:
		return building1(room, args, out, func(dst []byte, s string) []byte { return append(dst, new(sha256.Sum256([]byte(s)))[:]...) })
	case ir.OpTurn:
		return building2(room, args, out, grapheme.AppendTurned)
	case ir.OpSpellRounded:
		return building3(room, args, out, ir.AppendRounded)
	case ir.OpGlob:
		return each2(args, out, func(s, pattern string) bool { return similar.Glob(s, pattern, &room.watch) })
	case ir.OpTranslate:
		return building3(room, args, out, func(dst []byte, s, from, to string) []byte {
			return text.Limited(coding.AppendTranslated(dst, s, from, to, &room.watch), len(dst))
		})
	case ir.OpLevenshtein:
		return measuring(room, args, out, similar.Levenshtein)
	case ir.OpDamerauLevenshtein:
		return measuring(room, args, out, similar.DamerauLevenshtein)
	case ir.OpJaro:
		return measuring(room, args, out, similar.Jaro)
	}
	return nil
}

// measuring is the loop of an op that needs room to compare two strings in. The room is counted before it is taken.
func measuring[R vec.Element](room *stringRoom, args []vec.Vector, out vec.Vector, measure func([]byte, int64, string, string, *text.Watch) R) func(int) {
	var cells []byte
	return binary(args, out, func(out []R, a, b []string) {
		for i := range out {
			more := similar.RoomFor(a[i], b[i]) - int64(len(cells))
			if more > 0 {
				if !room.grow(more) {
					return
				}
				cells = make([]byte, int64(len(cells))+more)
			}
			out[i] = measure(cells, 0, a[i], b[i], &room.watch)
		}
	})
}
