package json

import (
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
		start := at + 1
		m := s.expect(expected, o.text, start)
		if m != nil {
			at = start + len(m.lead)
		} else {
			at, c = scan.SkipSpaces(o.text, start)
			if c != '"' {
				break
			}
			m, at = o.lead(s, start, at)
			if at < 0 {
				return -1
			}
		}
		inner := s.mapValue
		if m != nil {
			if m.lastObject == s.objects {
				o.problem = textfile.Faultf(start, "an object has the key %s twice", textfile.Excerpt(m.key))
				return -1
			}
			m.lastObject = s.objects
			m.count++
			inner, expected = &m.shape, m.index+1
		}
		at = o.value(inner, at, o.text[at], depth)
		if at < 0 {
			return -1
		}
	}
	return o.close(at, '}')
}

// lead reads one that starts at a place, and whose key starts at another. It returns where the value starts, and no member for a map.
func (o *observer) lead(s *shape, start, key int) (_ *member, value int) {
	end, hasEscapes := scan.StringEnd(o.text, key)
	if end > len(o.text) {
		return nil, o.fail(key)
	}
	colon, c := scan.SkipSpaces(o.text, end)
	if c != ':' {
		return nil, o.fail(colon)
	}
	value, _ = scan.SkipSpaces(o.text, colon+1)
	if value == len(o.text) {
		return nil, o.fail(value)
	}
	if s.isTooWide() {
		s.becomeMap()
	}
	if s.mapValue != nil {
		return nil, value
	}
	return s.memberFor(keyOf(o.text[key:end], hasEscapes), o.text[start:value]), value
}

func keyOf(spelled string, hasEscapes bool) string {
	if hasEscapes {
		return scan.Unquote(spelled)
	}
	return spelled[1 : len(spelled)-1]
}
