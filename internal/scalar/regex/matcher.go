package regex

import (
	"regexp/syntax"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// Matcher runs a program as a DFA, or else along all of its paths at once. Either way a search takes time
// in proportion to the text. It allocates nothing, and is for one goroutine.
type Matcher struct {
	*Program
	// Watch, if set, can end a search.
	Watch *text.Watch

	// dfa may be nil. outcome and positions are those of its last search.
	dfa       *DFA
	outcome   uint32
	positions registers

	paths, next []path
	occupied    []bool // by place
}

// span is the bytes in [from, to).
type span struct{ from, to int }

func (s span) marked(opens, closes bool, at int) span {
	if opens {
		s.from = at
	}
	if closes {
		s.to = at
	}
	return s
}

// path is a way to match so far, and what one group has captured on it.
type path struct {
	place uint32
	span
}

// NewMatcher takes a pattern that has been checked.
func NewMatcher(pattern string) *Matcher {
	p := MustCompile(pattern)
	return &Matcher{Program: p, paths: make([]path, 0, p.Places()), next: make([]path, 0, p.Places()), occupied: make([]bool, p.Places())}
}

// Determinize makes the matcher faster if it can, which pays once there are many texts. It may then be asked for these groups only.
func (m *Matcher) Determinize(groups GroupSet) { m.dfa = m.DFA(groups) }

// search finds the first match that starts at an offset or later, and returns what a group of it
// captured, which is empty if the group took no part. Group 0 is the whole match.
func (m *Matcher) search(s string, at int, group int64) (captured span, found bool) {
	if m.dfa == nil {
		return m.searchAllPaths(s, at, group)
	}
	outcome, end := m.dfa.search(s, at, &m.positions)
	if m.Watch.Stops(end - at) {
		return span{}, false
	}
	m.outcome = outcome
	return m.dfa.captured(outcome, &m.positions, group), outcome != 0
}

// groupOf returns a group of the match that was found last. Without a DFA it searches again, since a path that
// held all groups would take much of a GPU's memory.
func (m *Matcher) groupOf(s string, match span, group int64) span {
	switch {
	case group == 0:
		return match
	case m.dfa != nil:
		return m.dfa.captured(m.outcome, &m.positions, group)
	}
	captured, _ := m.searchAllPaths(s, match.from, group)
	return captured
}

func (m *Matcher) searchAllPaths(s string, at int, group int64) (captured span, found bool) {
	var opens Edge
	if group > 0 {
		opens = 1 << (marksShift + 2*(group-1))
	}
	paths, next := m.paths[:0], m.next[:0]
	for width := 1; at <= len(s); at += width {
		if !found && (at == 0 || !m.Anchored) {
			paths = append(paths, path{0, span{at, at}})
		} else if len(paths) == 0 {
			break
		}
		if m.Watch.Stops(len(paths)) {
			return span{}, false
		}
		var class uint32
		if at < len(s) {
			class, width = m.classAt(s, at)
		}
		holds := context(s, at)
	step:
		for _, p := range paths {
			for _, e := range m.edgesOf(p.place) {
				target := e.target()
				if e.needs()&^holds != 0 || target != 0 && (at == len(s) || m.occupied[target] || !m.takes(target, class)) {
					continue
				}
				taken := p.marked(e&opens != 0, e&(opens<<1) != 0 || group == 0, at)
				if target == 0 { // paths that are preferred less end here
					captured, found = taken, true
					break step
				}
				next = append(next, path{target, taken})
				m.occupied[target] = true
			}
		}
		paths, next = next, paths[:0]
		for _, p := range paths {
			m.occupied[p.place] = false
		}
	}
	return captured, found
}

// context needs only the bytes on either side, since newlines and the characters of words are ASCII.
func context(s string, at int) syntax.EmptyOp {
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(s[at-1])
	}
	if at < len(s) {
		after = rune(s[at])
	}
	return syntax.EmptyOpContext(before, after)
}

// Matches reports whether any part of s matches.
func (m *Matcher) Matches(s string) bool {
	_, found := m.search(s, 0, 0)
	return found
}

// Capture returns a group of the first match, or nothing.
func (m *Matcher) Capture(s string, group int64) string {
	if group < 0 || group > MaxGroup {
		return ""
	}
	captured, _ := m.search(s, 0, group)
	return s[captured.from:captured.to]
}

// AppendRewritten appends s with its first match replaced, or all of them. In the replacement,
// a backslash and a digit are a group, and a backslash before any other byte is that byte.
func (m *Matcher) AppendRewritten(dst []byte, s, replacement string, all bool) []byte {
	start, copied, lastEnd := len(dst), 0, -1
	for at := 0; at <= len(s) && !text.Exceeds(dst, start); {
		match, found := m.search(s, at, 0)
		if !found {
			break
		}
		if match.to == lastEnd { // an empty match counts only apart from the one before
			_, width := utf8.DecodeRuneInString(s[at:])
			at += max(width, 1)
			continue
		}
		dst = m.appendReplacement(append(dst, s[copied:match.from]...), start, s, match, replacement)
		at, copied, lastEnd = match.to, match.to, match.to
		if !all {
			break
		}
	}
	return text.Limited(append(dst, s[copied:]...), start)
}

func (m *Matcher) appendReplacement(dst []byte, start int, s string, match span, replacement string) []byte {
	for i := 0; i < len(replacement) && !text.Exceeds(dst, start); i++ {
		escaped := replacement[i] == '\\' && i+1 < len(replacement)
		if escaped {
			i++
		}
		group := replacement[i] - '0'
		if !escaped || group > MaxGroup {
			dst = append(dst, replacement[i])
			continue
		}
		captured := m.groupOf(s, match, int64(group))
		dst = append(dst, s[captured.from:captured.to]...)
	}
	return dst
}
