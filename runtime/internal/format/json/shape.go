package json

import (
	"strings"

	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// mostFields is how many keys an object may have in all before it is taken for a map, whatever its values.
const mostFields = 1000

// shape is what the values at one place in a file's records are like.
type shape struct {
	// kinds has a bit for each that a value had, as the scanner numbers them.
	kinds uint16
	// strings is the guess at what those stand for, and sniffed what was made of it.
	strings textfile.Guess
	sniffed textfile.Sniffed
	// element is that of arrays. It is nil while all were empty.
	element *shape

	// objects counts them. Their members are in the order in which they were first seen, unless they have all become mapValue.
	objects  int64
	members  []*member
	byKey    map[string]*member
	mapValue *shape
	// isRecord is set if the members are columns, however many.
	isRecord bool
	// byName has the members by their names in lower case, once they have those.
	byName map[string]*member
}

type member struct {
	shape
	key string
	// name is the key, made unlike the others in any case.
	name string
	// lead is all that once stood between a comma or a brace and its value. The same is likely to again.
	lead  string
	index int
	// count is how many objects had it, and lastObject is the number of the last.
	count, lastObject int64
}

func (s *shape) has(kind int) bool { return s.kinds>>kind&1 == 1 }

// hasOnly ignores nulls.
func (s *shape) hasOnly(kinds ...int) bool {
	others := s.kinds &^ (1 << scan.KindNull)
	for _, kind := range kinds {
		others &^= 1 << kind
	}
	return others == 0
}

// memberFor adds one if the key is new.
func (s *shape) memberFor(key, lead string) *member {
	m := s.byKey[key]
	if m != nil {
		return m
	}
	if s.byKey == nil {
		s.byKey = map[string]*member{}
	}
	m = &member{key: strings.Clone(key), lead: strings.Clone(lead), index: len(s.members)}
	s.members = append(s.members, m)
	s.byKey[m.key] = m
	return m
}

// expect returns the member with an index if its lead starts at a place, and its value follows at once.
func (s *shape) expect(index int, text string, at int) *member {
	if index >= len(s.members) {
		return nil
	}
	m := s.members[index]
	if end := at + len(m.lead); end >= len(text) || text[end] <= ' ' || text[at:end] != m.lead {
		return nil
	}
	return m
}

func (s *shape) isTooWide() bool { return len(s.members) > mostFields && !s.isRecord }

// becomeMap merges the members.
func (s *shape) becomeMap() {
	if s.mapValue == nil {
		s.mapValue = &shape{}
	}
	for _, m := range s.members {
		s.mapValue.merge(&m.shape)
	}
	s.members, s.byKey = nil, nil
}

// merge adds what another shape has seen.
func (s *shape) merge(other *shape) {
	s.kinds |= other.kinds
	s.strings.Merge(&other.strings)
	s.objects += other.objects
	if other.element != nil {
		s.elementShape().merge(other.element)
	}
	for _, m := range other.members {
		own := s.memberFor(m.key, m.lead)
		own.count += m.count
		own.merge(&m.shape)
	}
	if s.mapValue != nil || other.mapValue != nil || s.isTooWide() {
		s.becomeMap()
	}
	if other.mapValue != nil {
		s.mapValue.merge(other.mapValue)
	}
}

func (s *shape) elementShape() *shape {
	if s.element == nil {
		s.element = &shape{}
	}
	return s.element
}

// walk visits the shapes within one, and then that one.
func (s *shape) walk(visit func(*shape)) {
	if s == nil {
		return
	}
	s.element.walk(visit)
	s.mapValue.walk(visit)
	for _, m := range s.members {
		m.walk(visit)
	}
	visit(s)
}

func (s *shape) size() (count int) {
	s.walk(func(*shape) { count++ })
	return count
}
