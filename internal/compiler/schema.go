package compiler

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// WriteSchema returns a schema file for the sources, from their footers.
func WriteSchema(ctx context.Context, engine *runtime.Engine, sources Sources) (string, error) {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 1, ' ', tabwriter.StripEscape)
	for i, name := range slices.Sorted(maps.Keys(sources)) {
		snapshot, err := engine.Snapshot(ctx, sources[name])
		if err == nil {
			err = snapshot.Err()
		}
		if err != nil {
			return "", fmt.Errorf("table %s: %w", name, err)
		}
		lines := []string{fmt.Sprintf("CREATE TABLE %s ( -- rows=%d", identifier(name), snapshot.Rows())}
		columns := snapshot.Columns()
		for j, c := range columns {
			lines = append(lines, declareColumn(c, snapshot.Stats(c.Name), j == len(columns)-1))
		}
		_, _ = fmt.Fprintf(w, "%s%s\n);\n", "\n"[:min(i, 1)], strings.Join(lines, "\n")) // a Builder takes anything
	}
	err := w.Flush()
	return out.String(), err
}

func declareColumn(c runtime.Column, stats runtime.ColumnStats, last bool) string {
	declared, notes := c.Type, []string(nil)
	if c.Type == "LIST" || c.Type == "STRUCT" {
		declared, notes = "VARIANT", []string{"nested"}
	}
	if !c.Nullable {
		declared += " NOT NULL"
	}
	if !last {
		declared += ","
	}
	if t, _ := ir.ParseType(c.Type); t.Rep() == ir.Str || t.Kind == ir.UUID {
		stats.Min.Valid = false // text may be long, or private
	}
	if stats.Min.Valid {
		notes = append(notes, "min="+quoteIfSpaced(stats.Min.V), "max="+quoteIfSpaced(stats.Max.V))
	}
	if stats.Distinct > 0 {
		notes = append(notes, fmt.Sprintf("distinct=%d", stats.Distinct))
	}
	if len(notes) > 0 {
		declared += "\t-- " + strings.Join(notes, " ")
	}
	return fmt.Sprintf("  %s\t%s", identifier(c.Name), declared)
}

// identifier keeps the tabwriter from laying out the tabs and newlines in a name.
func identifier(name string) string {
	escape := string([]byte{tabwriter.Escape})
	return escape + frontend.QuoteIdentifier(name) + escape
}

func quoteIfSpaced(s string) string {
	if strings.Contains(s, " ") {
		return strconv.Quote(s)
	}
	return s
}
