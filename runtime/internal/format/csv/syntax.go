package csv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
)

// syntax is what is kept of a file that has been described.
type syntax struct {
	dialect  cell.Dialect
	width    int
	defaults textfile.Defaults
	sniffed  []textfile.Sniffed
	// isDeclared marks the columns whose types the options give.
	isDeclared []bool
}

func (s *syntax) Column(stored *format.StoredColumn, as ir.Field) (*textfile.Column, error) {
	rule, err := s.defaults.Rule(s.sniffed[stored.Index], as.Type)
	_, _, fields := stored.Follow(as.Name)
	if err == nil && (rule.Kind == cell.Document || len(fields) > 0) {
		err = errors.New("CSV has no JSON or nested values: read it as VARCHAR, and cast that")
	}
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", stored.Name, err)
	}
	c := &textfile.Column{Field: as, Rule: rule, Index: stored.Index}
	if as.Type == stored.Type && !s.isDeclared[stored.Index] {
		c.Advice = ", which the first rows have: declare its type, or give sample_size = -1 to look at all"
	}
	return c, nil
}

func (s *syntax) rules(columns []format.StoredColumn) (rules []cell.Rule, _ error) {
	for i, stored := range columns {
		stored.Index = i
		c, err := s.Column(&stored, stored.Field)
		if err != nil {
			return nil, err
		}
		rules = append(rules, c.Rule)
	}
	return rules, nil
}

func (s *syntax) Grammar() textfile.Grammar {
	return textfile.Grammar{Dialect: s.dialect, SkipsEmptyLines: s.width > 1}
}

func (*syntax) Loosest() ir.Field {
	return ir.Field{Name: "column0", Type: ir.Varchar.Type(), Nullable: true}
}

func (s *syntax) Bytes() int64 { return int64(s.width) * int64(unsafe.Sizeof(textfile.Sniffed{})) }

// wanted is a field of each record, and the column of the cells that it goes to.
type wanted struct{ field, column int }

type splitter struct {
	*syntax
	// wanted is in the order of the fields.
	wanted []wanted
	// isSimple is set if a bare field is its own text, and NULL only if that is empty.
	isSimple bool
}

func (s *syntax) NewSplitter(columns []*textfile.Column) textfile.Splitter {
	split := &splitter{syntax: s, isSimple: !s.dialect.Trims && len(s.dialect.Nulls) == 1}
	for i, c := range columns {
		if c != nil {
			split.wanted = append(split.wanted, wanted{c.Index, i})
		}
	}
	slices.SortFunc(split.wanted, func(a, b wanted) int { return cmp.Compare(a.field, b.field) })
	return split
}

func (s *splitter) Split(text string, at, records int, cells *textfile.Cells) (int, error) {
	l := newLines(text, &s.dialect)
	for range records {
		if s.width > 1 {
			at = cell.SkipEmptyLines(text, at)
		}
		cells.Starts = append(cells.Starts, at)
		end, isPlain := l.lineEnd(at)
		bare := end
		if !isPlain {
			bare = min(l.quote.next, l.remark.next)
		}
		if !s.isSimple || !s.splitBare(text[at:bare], isPlain, cells) {
			s.splitAny(text, at, cells)
		}
		if !isPlain {
			end = l.record(at).end
		}
		at = cell.NextLine(text, end)
	}
	return at, nil
}

// splitBare takes the start of a record, which has no quotes. It reports whether that has all the fields that are wanted.
func (s *splitter) splitBare(line string, isAll bool, cells *textfile.Cells) bool {
	delimiter := s.dialect.Delimiter
	field, from, to := -1, 0, -1
	for _, w := range s.wanted {
		for ; field < w.field; field++ {
			from = min(to+1, len(line))
			to = from + indexOrEnd(line[from:], delimiter)
		}
		if to == len(line) && !isAll {
			return false
		}
		cells.Put(w.column, line[from:to], from < to)
	}
	return true
}

// indexOrEnd is quicker than strings.IndexByte for the few bytes of a field.
func indexOrEnd(s string, wanted byte) int {
	for i := range len(s) {
		if s[i] == wanted {
			return i
		}
	}
	return len(s)
}

func (s *splitter) splitAny(text string, at int, cells *textfile.Cells) {
	field, end := -1, at-1
	var value string
	var isNull, isEscaped bool
	for _, w := range s.wanted {
		if w.field > field {
			value, end, isNull, isEscaped = cell.FieldAfter(&s.dialect, text, end, w.field-field, field < 0)
			field = w.field
			if isEscaped {
				value = cells.Keep(cell.AppendUnescaped(cells.Arena, &s.dialect, value))
			}
		}
		cells.Put(w.column, value, !isNull)
	}
}
