package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/gqc-dev/gqc/internal/base/grid"
	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// terminalWidth is 0 for a file that is no terminal.
func terminalWidth(f *os.File) int {
	if !term.IsTerminal(int(f.Fd())) {
		return 0
	}
	if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}

// textResult is a result as SQL spells it. The rows that are only to be counted are nil.
type textResult struct {
	columns []runtime.Column
	rows    iter.Seq2[connect.TextRow, error]
}

func textResultOf(ctx context.Context, query *runtime.Query, mostRows int, options []runtime.CallOption) textResult {
	return textResult{query.Columns(), connect.TextRows(ctx, query, mostRows, options...)}
}

// screenful returns a table that fits a terminal.
func screenful(result textResult, width int) (string, error) {
	columns := result.columns
	layout := make([]grid.Column, len(columns))
	rows := [][]string{make([]string, len(columns))}
	for i, c := range columns {
		t, _ := ir.ParseType(c.Type)
		layout[i].Right = t.IsNumeric()
		rows[0][i] = grid.Printable(c.Name)
	}
	count := 0
	for row, err := range result.rows {
		if err != nil {
			return "", err
		}
		count++
		if row == nil {
			continue
		}
		cells := make([]string, len(columns))
		for i, value := range row {
			cells[i] = grid.Printable(value.String())
		}
		rows = append(rows, cells)
	}
	shownRows := len(rows) - 1
	grid.Widen(layout, rows...)
	layout = fit(layout, width)

	var out strings.Builder
	for _, cells := range slices.Insert(rows, 1, grid.Rule(layout)) {
		for i, c := range layout {
			cells[i] = grid.Cut(cells[i], c.Width)
		}
		out.WriteString(grid.Line(layout, cells[:len(layout)]))
	}
	summary := shown(shownRows, count, "row")
	if len(layout) < len(columns) {
		summary += ", " + shown(len(layout), len(columns), "column")
	}
	if len(layout) < len(columns) || count > shownRows {
		summary += "; --max-rows 0 shows all"
	}
	return fmt.Sprintf("%s(%s)\n", &out, summary), nil
}

func shown(part, whole int, noun string) string {
	text := humanize.Comma(int64(whole)) + " " + noun
	if whole != 1 {
		text += "s"
	}
	if part < whole {
		return fmt.Sprintf("%d of %s", part, text)
	}
	return text
}

// fit narrows the widest text, but never a number, and then leaves the last columns out.
func fit(layout []grid.Column, width int) []grid.Column {
	const narrowest = 20
	for {
		total, widest := -len(grid.Gap), &grid.Column{Width: narrowest}
		for i, c := range layout {
			total += c.Width + len(grid.Gap)
			if !c.Right && c.Width > widest.Width {
				widest = &layout[i]
			}
		}
		switch {
		case total <= width:
			return layout
		case widest.Width > narrowest:
			widest.Width = min(widest.Width-1, max(width, narrowest))
		case len(layout) == 1:
			return layout
		default:
			layout = layout[:len(layout)-1]
		}
	}
}
