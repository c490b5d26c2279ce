package json

import (
	"strings"

	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// observer checks the values of a text, and adds them to shapes, in one pass. Its dialect is that of scan.Scan.
type observer struct {
	text       string
	candidates *textfile.Candidates
	// Once a method has returned -1, stuck is the place that it could not get past. problem, if set, is why.
	stuck   int
	problem error
}

func (o *observer) fail(at int) int {
	o.stuck = at
	return -1
}

// value returns the place after the one that starts at a place, within so many brackets.
func (o *observer) value(s *shape, at int, first byte, depth int) (end int) {
	switch {
	case first == '"':
		return o.string(s, at)
	case first != '{' && first != '[':
		return o.scalar(s, at, first)
	case depth == scan.MaxDepth:
		o.problem = textfile.Faultf(at, "the JSON is nested more than %d deep", scan.MaxDepth)
		return -1
	case first == '{':
		return o.object(s, at, depth+1)
	}
	return o.array(s, at, depth+1)
}

func (o *observer) string(s *shape, at int) int {
	end, hasEscapes := scan.StringEnd(o.text, at)
	if end > len(o.text) {
		return o.fail(at)
	}
	s.kinds |= 1 << scan.KindString
	switch {
	case o.candidates.IsText(&s.strings):
	case hasEscapes:
		o.candidates.Add(&s.strings, scan.Unquote(o.text[at:end]))
	default:
		o.candidates.Add(&s.strings, o.text[at+1:end-1])
	}
	return end
}

func (o *observer) scalar(s *shape, at int, first byte) int {
	const mostSafeDigits = 18
	end, isReal := scan.ScalarEnd(o.text, at)
	switch {
	case end > len(o.text):
		return o.fail(at)
	case isReal:
		s.kinds |= 1 << scan.KindReal
	case first-'0' < 10 && end-at <= mostSafeDigits:
		s.kinds |= 1 << scan.KindSigned
	default:
		s.kinds |= 1 << kindOf(o.text[at:end])
	}
	return end
}

// kindOf keeps KindUnsigned for what a BIGINT cannot hold.
func kindOf(scalar string) int {
	const greatest = "9223372036854775807"
	kind := scan.KindOf(scalar)
	if kind == scan.KindUnsigned && len(scalar) == len(greatest) && scalar <= greatest {
		return scan.KindSigned
	}
	return kind
}

func (o *observer) array(s *shape, at, depth int) int {
	s.kinds |= 1 << scan.KindArray
	for c := byte(','); c == ','; at, c = scan.SkipSpaces(o.text, at) {
		at, c = scan.SkipSpaces(o.text, at+1)
		if c == ']' {
			break
		}
		at = o.value(s.elementShape(), at, c, depth)
		if at < 0 {
			return -1
		}
	}
	return o.close(at, ']')
}

func (o *observer) close(at int, bracket byte) int {
	if at >= len(o.text) || o.text[at] != bracket {
		return o.fail(at)
	}
	return at + 1
}

func (o *observer) object(s *shape, at, depth int) int {
	s.kinds |= 1 << scan.KindObject
	s.objects++
	expected := 0 // the member that came next last time
	for c := byte(','); c == ','; at, c = scan.SkipSpaces(o.text, at) {
		at, c = scan.SkipSpaces(o.text, at+1)
		if c != '"' {
			break
		}
		var inner *shape
		inner, at = o.key(s, at, &expected)
		if at < 0 {
			return -1
		}
		at, c = scan.SkipSpaces(o.text, at)
		if c != ':' {
			return o.fail(at)
		}
		at, c = scan.SkipSpaces(o.text, at+1)
		at = o.value(inner, at, c, depth)
		if at < 0 {
			return -1
		}
	}
	return o.close(at, '}')
}

// key returns the shape of its value, and the place after it.
func (o *observer) key(s *shape, at int, expected *int) (inner *shape, end int) {
	var m *member
	if *expected < len(s.members) && strings.HasPrefix(o.text[at:], s.members[*expected].spelled) {
		m = s.members[*expected]
		end = at + len(m.spelled)
	} else {
		var hasEscapes bool
		end, hasEscapes = scan.StringEnd(o.text, at)
		if end > len(o.text) {
			return nil, o.fail(at)
		}
		if s.isTooWide() {
			s.becomeMap()
		}
		if s.mapValue != nil {
			return s.mapValue, end
		}
		m = s.memberFor(keyOf(o.text[at:end], hasEscapes), o.text[at:end])
	}
	if m.lastObject == s.objects {
		o.problem = textfile.Faultf(at, "an object has the key %s twice", textfile.Excerpt(m.key))
		return nil, -1
	}
	m.lastObject = s.objects
	m.count++
	*expected = m.index + 1
	return &m.shape, end
}

func keyOf(spelled string, hasEscapes bool) string {
	if hasEscapes {
		return scan.Unquote(spelled)
	}
	return spelled[1 : len(spelled)-1]
}
