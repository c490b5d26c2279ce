package regex

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	classBits  = 11
	maxClasses = 1 << classBits
)

// Alphabet sorts characters into the classes that a pattern can tell apart.
type Alphabet struct {
	// Table has the class of each ASCII character. Then come runs of the others, in order: the
	// first code point of each, above classBits of its class.
	Table    []uint32
	Classes  uint32
	examples []rune // one of each class
}

func newAlphabet(takers []syntax.Inst, asked syntax.EmptyOp) (a Alphabet) {
	classes := map[string]uint32{}
	var behaviour []byte
	for _, r := range runStarts(takers) {
		behaviour = append(behaviour[:0], byte(syntax.EmptyOpContext(r, r)&asked), byte(syntax.EmptyOpContext(r, ' ')&asked))
		for _, taker := range takers {
			takes := byte(0)
			if taker.MatchRune(r) {
				takes = 1
			}
			behaviour = append(behaviour, takes)
		}
		class, known := classes[string(behaviour)]
		if !known {
			class = a.Classes
			classes[string(behaviour)] = class
			a.examples = append(a.examples, r)
			a.Classes++
		}
		if r < utf8.RuneSelf {
			a.Table = append(a.Table, class)
		} else if r == utf8.RuneSelf || a.Table[len(a.Table)-1]%maxClasses != class {
			a.Table = append(a.Table, uint32(r)<<classBits|class)
		}
	}
	return a
}

// runStarts returns ASCII, and each code point that may be taken unlike the one before it.
func runStarts(takers []syntax.Inst) (starts []rune) {
	for r := range rune(utf8.RuneSelf + 1) {
		starts = append(starts, r)
	}
	for _, taker := range takers {
		for i, r := range taker.Rune { // the ends of ranges, or one character, whose case may be ignored
			starts = append(starts, r+rune(i%2))
		}
		if len(taker.Rune) == 1 {
			first := taker.Rune[0]
			for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
				starts = append(starts, r, r+1)
			}
			starts = append(starts, first+1)
		}
	}
	slices.Sort(starts)
	return slices.DeleteFunc(slices.Compact(starts), func(r rune) bool { return r > unicode.MaxRune })
}

// classAt returns the class and the width of a character. A byte that is not UTF-8 is U+FFFD.
func (a *Alphabet) classAt(s string, i int) (class uint32, width int) {
	if s[i] < utf8.RuneSelf {
		return a.Table[s[i]], 1
	}
	r, width := utf8.DecodeRuneInString(s[i:])
	after, _ := slices.BinarySearch(a.Table[utf8.RuneSelf:], uint32(r+1)<<classBits)
	return a.Table[utf8.RuneSelf+after-1] % maxClasses, width
}
