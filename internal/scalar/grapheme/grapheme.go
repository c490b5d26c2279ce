// Package grapheme finds what a reader takes for one character, such as a letter with its accents, by the rules of
// Unicode's annex 29. The device library's part is generated from it.
package grapheme

import "unicode/utf8"

// The classes of code points. A table has those up to Consonant, and the others follow from the code.
const (
	Other = iota
	Control
	Prepend
	SpacingMark
	Extend
	ConjunctExtend // may also stand between the consonants of a conjunct
	Linker
	Pictograph
	Consonant
	joiner
	flagLetter
	leadingJamo
	vowelJamo
	trailingJamo
	openSyllable
	closedSyllable
)

// EntryBytes is the size of an entry of a table: the first code point of a run in three bytes, highest first, and its class.
const EntryBytes = 4

func classOf(r rune, table string) int {
	switch {
	case r >= ' ' && r < 0x7f:
		return Other
	case r == 0x200d:
		return joiner
	case r >= 0x1f1e6 && r <= 0x1f1ff:
		return flagLetter
	case r >= 0x1100 && r < 0x1160 || r >= 0xa960 && r <= 0xa97c:
		return leadingJamo
	case r >= 0x1160 && r < 0x11a8 || r >= 0xd7b0 && r <= 0xd7c6:
		return vowelJamo
	case r >= 0x11a8 && r < 0x1200 || r >= 0xd7cb && r <= 0xd7fb:
		return trailingJamo
	case r >= 0xac00 && r <= 0xd7a3 && (r-0xac00)%28 == 0:
		return openSyllable
	case r >= 0xac00 && r <= 0xd7a3:
		return closedSyllable
	}
	class := Other
	for low, high := 0, len(table)/EntryBytes; low < high; {
		middle := (low + high) / 2
		at := middle * EntryBytes
		if rune(table[at])<<16|rune(table[at+1])<<8|rune(table[at+2]) <= r {
			class, low = int(table[at+3]), middle+1
		} else {
			high = middle
		}
	}
	return class
}

func extends(class int) bool { return class == Extend || class == ConjunctExtend || class == Linker }

// joins reports whether two classes stay together whatever came before them.
func joins(before, class int) bool {
	switch {
	case before == Control || class == Control:
		return false
	case before == Prepend || extends(class) || class == joiner || class == SpacingMark:
		return true
	case before == leadingJamo:
		return class >= leadingJamo && class != trailingJamo
	case before == vowelJamo || before == openSyllable:
		return class == vowelJamo || class == trailingJamo
	}
	return (before == trailingJamo || before == closedSyllable) && class == trailingJamo
}

// end returns where the grapheme ends that starts at an offset.
func end(s string, start int, table string) int {
	if start+1 < len(s) && s[start] == '\r' && s[start+1] == '\n' {
		return start + 2
	}
	before := Other
	var inEmoji, inConjunct, linked, halfFlag bool
	at := start
	for at < len(s) {
		r, size := utf8.DecodeRuneInString(s[at:])
		class := classOf(r, table)
		continues := class == Pictograph && inEmoji && before == joiner || class == Consonant && linked || class == flagLetter && halfFlag
		if at > start && !continues && !joins(before, class) {
			break
		}
		inEmoji = class == Pictograph || inEmoji && before != joiner && (extends(class) || class == joiner)
		inConjunct = class == Consonant || inConjunct && (class == ConjunctExtend || class == Linker || class == joiner)
		linked = inConjunct && class != Consonant && (linked || class == Linker)
		halfFlag = class == flagLetter && !halfFlag
		before, at = class, at+size
	}
	return at
}

// AppendTurned appends s with the bytes of each grapheme in reverse, or with no table all of its bytes.
// Doing both reverses the graphemes. As in DuckDB, those of a text that is all ASCII are its bytes.
//
//gqc:device
func AppendTurned(dst []byte, s, table string) []byte {
	plain := 0
	for table != "" && plain < len(s) && s[plain] < utf8.RuneSelf {
		plain++
	}
	if plain == len(s) {
		return append(dst, s...)
	}
	for start := 0; start < len(s); {
		next := len(s)
		if table != "" {
			next = end(s, start, table)
		}
		for i := next - 1; i >= start; i-- {
			dst = append(dst, s[i])
		}
		start = next
	}
	return dst
}
