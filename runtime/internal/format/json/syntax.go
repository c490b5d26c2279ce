package json

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	scan "github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// syntax is what is kept of a file that has been described.
type syntax struct {
	root shape
	// shapes counts those within the root.
	shapes   int
	defaults textfile.Defaults
	// isOnLines is set if each record ends at the next line feed.
	isOnLines bool
}

func (s *syntax) Column(stored *format.StoredColumn, as ir.Field) (*textfile.Column, error) {
	c := &textfile.Column{Field: as}
	names := []string{stored.Name}
	if ir.CanBeInPath(stored.Name) {
		names = append(names, ir.SplitPath(as.Name)[1:]...)
	}
	if !s.root.isRecord {
		names = names[1:]
	}
	found := &s.root
	for _, name := range names {
		if found != nil && !found.hasOnly(scan.KindObject) {
			return nil, fmt.Errorf("column %q: the file has values that are no objects in place of those with %q", ir.PathText(as.Name), name)
		}
		var key string
		key, found = found.find(name)
		c.Keys = append(c.Keys, key)
	}
	packer, err := s.newPacker(as, found)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", ir.PathText(as.Name), err)
	}
	c.Rule = packer.rule
	return c, nil
}

// shapeAt returns nil if no record has a value there.
func (s *syntax) shapeAt(keys []string) *shape {
	found := &s.root
	for _, key := range keys {
		_, found = found.find(key)
	}
	return found
}

func (*syntax) Grammar() textfile.Grammar { return textfile.Grammar{IsJSON: true} }

func (*syntax) Loosest() ir.Field {
	return ir.Field{Name: wholeRecord, Type: ir.JSON.Type(), Nullable: true}
}

func (s *syntax) Bytes() int64 {
	const perShape = 400
	return perShape * int64(s.shapes)
}

// wanted is a column, and what reads its values.
type wanted struct {
	*textfile.Column
	index int
	// rest leads from a member of the record to the value.
	rest string
	// packer is nil for a flat column.
	packer *packer
}

type splitter struct {
	*syntax
	all []*wanted
	// byMember has those in each of the root's members, and members counts the ones that have any.
	byMember [][]*wanted
	members  int
}

func (s *syntax) NewSplitter(columns []*textfile.Column) textfile.Splitter {
	split := &splitter{syntax: s, byMember: make([][]*wanted, len(s.root.members))}
	for i, c := range columns {
		if c == nil {
			continue
		}
		w := &wanted{Column: c, index: i, rest: textfile.Pointer(c.Keys)}
		if c.Type.IsNested() {
			w.packer, _ = s.newPacker(c.Field, s.shapeAt(c.Keys)) // Column has made one
		}
		split.all = append(split.all, w)
		if !s.root.isRecord || s.root.byKey[c.Keys[0]] == nil {
			continue
		}
		w.rest = textfile.Pointer(c.Keys[1:])
		within := &split.byMember[s.root.byKey[c.Keys[0]].index]
		if *within == nil {
			split.members++
		}
		*within = append(*within, w)
	}
	return split
}

func (s *splitter) Split(text string, at, records int, cells *textfile.Cells) (_ int, err error) {
	for _, w := range s.all { // a value that is missing is NULL
		clear(cells.Texts[w.index][len(cells.Starts):][:records])
		clear(cells.Valid[w.index][len(cells.Starts):][:records])
	}
	for range records {
		at = cell.SkipGap(text, at)
		cells.Starts = append(cells.Starts, at)
		switch {
		case !s.root.isRecord:
			err = put(s.all, text, at, scan.End(text, at), cells)
		case strings.HasPrefix(text[at:], "{"):
			err = s.splitObject(text, at, cells)
		}
		if err != nil {
			return 0, err
		}
		at = s.recordEnd(text, at)
	}
	return at, nil
}

func (s *splitter) recordEnd(text string, at int) int {
	if !s.isOnLines {
		return max(scan.End(text, at), at)
	}
	if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
		return at + length
	}
	return len(text)
}

// splitObject stops at the last member that is wanted.
func (s *splitter) splitObject(text string, at int, cells *textfile.Cells) error {
	left, expected := s.members, 0
	for c := byte(','); c == ',' && left > 0; at, c = scan.SkipSpaces(text, at) {
		m := s.root.expect(expected, text, at+1)
		if m != nil {
			at += 1 + len(m.lead)
		} else {
			m, at = s.member(text, at+1)
			if m == nil {
				return nil
			}
		}
		end := valueEnd(text, at)
		if within := s.byMember[m.index]; within != nil {
			if err := put(within, text, at, end, cells); err != nil {
				return err
			}
			left--
		}
		expected, at = m.index+1, end
	}
	return nil
}

// member returns the one whose key comes next from a place, and where its value starts. It is nil at the record's end.
func (s *splitter) member(text string, at int) (*member, int) {
	at, c := scan.SkipSpaces(text, at)
	end, hasEscapes := scan.StringEnd(text, at)
	value := scan.Next(text, end)
	if c != '"' || value < 0 {
		return nil, at
	}
	return s.root.byKey[keyOf(text[at:end], hasEscapes)], value
}

// valueEnd is scan.End for a member's value, and is quicker for not checking a number.
func valueEnd(text string, at int) int {
	switch text[at] {
	case '"':
		end, _ := scan.StringEnd(text, at)
		return min(end, len(text))
	case '{', '[':
		return scan.End(text, at)
	}
	if at+8 <= len(text) {
		at += scalarBytes(binary.LittleEndian.Uint64([]byte(text[at : at+8])))
	}
	for at < len(text) && text[at] > ' ' && text[at] != ',' && text[at] != '}' {
		at++
	}
	return at
}

// scalarBytes counts the first bytes of a word that cannot end a scalar: those from '-' up to 'z'.
// A loop over them would often guess wrong where a number ends.
func scalarBytes(w uint64) int {
	const eachByte, topBits = 0x0101010101010101, 0x8080808080808080
	others := (w - '-'*eachByte) | (w + (0x7f-'z')*eachByte) | w
	return bits.TrailingZeros64(others&topBits) / 8
}

// put gives some columns their parts of the value between two places.
func put(columns []*wanted, text string, start, end int, cells *textfile.Cells) error {
	for _, w := range columns {
		at, value := start, text[start:max(start, end)]
		if w.rest != "" {
			at = scan.Find(text, start, w.rest)
			if at < 0 {
				continue
			}
			value = text[at:scan.End(text, at)]
		}
		switch {
		case value == "null" || value == "":
		case w.packer == nil:
			cells.Put(w.index, textOf(&w.Rule, value, cells), true)
		default:
			packed, err := w.packer.pack(cells.Arena, value)
			if err != nil {
				return w.Fault(at, err)
			}
			cells.Put(w.index, cells.Keep(packed), true)
		}
	}
	return nil
}

// textOf returns what a rule reads of a value.
func textOf(rule *cell.Rule, value string, cells *textfile.Cells) string {
	if rule.Kind != cell.Text && rule.Kind != cell.Document && value[0] != '"' {
		return value
	}
	if rule.Kind != cell.Document && value[0] == '"' && len(value) > 1 && strings.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	text, _, mustSpell := cell.JSONText(rule.Kind, value, 0)
	if mustSpell {
		return cells.Keep(cell.AppendJSONText(cells.Arena, rule.Kind, value, 0))
	}
	return text
}
