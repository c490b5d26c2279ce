package json

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// settle decides, once a file's records have all been seen, which objects are maps, what the members are named, and what strings stand for.
func (s *shape) settle(candidates *textfile.Candidates) {
	s.walk(func(inner *shape) {
		if inner.looksLikeMap() {
			inner.becomeMap()
		}
	})
	var all []*shape
	var guesses []*textfile.Guess
	s.walk(func(inner *shape) {
		all = append(all, inner)
		guesses = append(guesses, &inner.strings)
		inner.nameMembers()
	})
	for i, sniffed := range candidates.Settle(guesses) {
		all[i].sniffed = sniffed
	}
}

// looksLikeMap follows DuckDB: the values are alike, and the keys are many, or most objects lack most of them.
func (s *shape) looksLikeMap() bool {
	const manyKeys, leastShare = 200, 0.1
	if s.isRecord || !s.has(scan.KindObject) {
		return false
	}
	if len(s.members) == 0 || slices.ContainsFunc(s.members, func(m *member) bool { return !ir.CanBeInPath(m.key) }) {
		return true
	}
	var together shape
	var count int64
	for _, m := range s.members {
		together.kinds |= m.kinds
		count += m.count
	}
	isSparse := float64(count) < leastShare*float64(s.objects)*float64(len(s.members))
	isAlike := together.hasOnly(scan.KindObject) || together.hasOnly(scan.KindArray) || together.hasOnly(scan.KindString) || together.scalarKind() != ir.JSON
	return isAlike && (len(s.members) > manyKeys || isSparse && len(s.members) > 1/leastShare)
}

func (s *shape) nameMembers() {
	if len(s.members) == 0 {
		return
	}
	names := format.NameSet{}
	s.byName = map[string]*member{}
	for i, m := range s.members {
		m.name = names.Claim(cmp.Or(m.key, fmt.Sprintf("column%d", i)))
		s.byName[format.FoldName(m.name)] = m
	}
}

// find returns the key that a name stands for, and the shape of its values. Both shapes may be nil, if nothing is known of them.
func (s *shape) find(name string) (key string, inner *shape) {
	if s == nil {
		return name, nil
	}
	m := s.byName[format.FoldName(name)]
	if m != nil && m.name != m.key { // another file may have such twins in another order
		name = strings.TrimSuffix(name, "_1")
	}
	m = cmp.Or(s.byKey[name], m)
	if m != nil {
		return m.key, &m.shape
	}
	return name, s.mapValue
}

func (s *shape) scalarKind() ir.Kind {
	switch {
	case s.hasOnly():
	case s.hasOnly(scan.KindBoolean):
		return ir.Boolean
	case s.hasOnly(scan.KindString):
		return s.sniffed.Type.Kind
	case s.hasOnly(scan.KindSigned):
		return ir.BigInt
	case s.hasOnly(scan.KindSigned, scan.KindUnsigned):
		return ir.HugeInt
	case s.hasOnly(scan.KindSigned, scan.KindUnsigned, scan.KindReal, scan.KindRaw):
		return ir.Double
	}
	return ir.JSON
}

// stored returns the type of a shape that lies within so many others. Values of several kinds, or of none, stay JSON.
func (s *shape) stored(depth int) (c format.StoredColumn) {
	switch {
	case s == nil || depth+2 > ir.MaxDepth && (s.has(scan.KindArray) || s.has(scan.KindObject)):
		c.Type = ir.JSON.Type()
	case s.has(scan.KindArray) && s.hasOnly(scan.KindArray):
		c = format.StoredList(s.element.stored(depth+1), 0)
	case !s.has(scan.KindObject) || !s.hasOnly(scan.KindObject):
		c.Type = s.scalarKind().Type()
	case s.mapValue != nil:
		var key format.StoredColumn
		key.Type = ir.Varchar.Type()
		c = format.StoredMap(key, s.mapValue.stored(depth+2))
	default:
		c = format.StoredStruct(s.storedMembers(depth + 1)...)
	}
	c.Nullable = true
	return c
}

func (s *shape) storedMembers(depth int) []format.StoredColumn {
	columns := make([]format.StoredColumn, len(s.members))
	for i, m := range s.members {
		columns[i] = m.stored(depth)
		columns[i].Name = m.name
	}
	return columns
}
