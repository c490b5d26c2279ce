// Package grid aligns text in columns.
package grid

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/gqc-dev/gqc/internal/base/escape"
)

// Column is how one is laid out.
type Column struct {
	Width int
	Right bool
}

// Printable keeps a value on its line, and control codes away from the terminal.
func Printable(s string) string {
	if escape.IsNeeded(s) {
		return strconv.Quote(s)
	}
	return s
}

// Width returns how many cells of a terminal some text takes.
func Width(s string) (cells int) {
	for _, r := range s {
		switch {
		case r < 0x300:
			cells++
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case slices.Contains([]width.Kind{width.EastAsianWide, width.EastAsianFullwidth}, width.LookupRune(r).Kind()):
			cells += 2
		default:
			cells++
		}
	}
	return cells
}

// Widen makes the columns wide enough for some rows.
func Widen(columns []Column, rows ...[]string) {
	for _, cells := range rows {
		for i, cell := range cells {
			columns[i].Width = max(columns[i].Width, Width(cell))
		}
	}
}

// Rule returns the cells of a line under a heading.
func Rule(columns []Column) (cells []string) {
	for _, c := range columns {
		cells = append(cells, strings.Repeat("-", c.Width))
	}
	return cells
}

// Gap stands between columns.
const Gap = "  "

// Line lays a row out. A cell that is too wide pushes the rest along.
func Line(columns []Column, cells []string) string {
	var line strings.Builder
	for i, cell := range cells {
		padding := strings.Repeat(" ", max(columns[i].Width-Width(cell), 0))
		switch {
		case columns[i].Right:
			cell = padding + cell
		case i < len(cells)-1:
			cell += padding
		}
		if i > 0 {
			line.WriteString(Gap)
		}
		line.WriteString(cell)
	}
	return line.String() + "\n"
}

// Cut shortens text to so many cells, and shows that it did.
func Cut(s string, cells int) string {
	if Width(s) <= cells {
		return s
	}
	for i, r := range s {
		cells -= Width(string(r))
		if cells < 1 {
			s = s[:i]
			break
		}
	}
	return s + "…"
}
