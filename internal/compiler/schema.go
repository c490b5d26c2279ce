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
	w := tabwriter.NewWriter(&out, 0, 0, 1, ' ', 0)
	for i, name := range slices.Sorted(maps.Keys(sources)) {
		text, err := declareTable(ctx, engine, name, sources[name])
		if err != nil {
			return "", fmt.Errorf("table %s: %w", name, err)
		}
		if i > 0 {
			text = "\n" + text
		}
		_, _ = fmt.Fprintln(w, text) // a Builder takes anything
	}
	err := w.Flush()
	return out.String(), err
}

func declareTable(ctx context.Context, engine *runtime.Engine, name string, source runtime.Source) (string, error) {
	if !frontend.CanSpell(name) {
		return leftOut("table", name), nil
	}
	snapshot, err := engine.Snapshot(ctx, source)
	if err == nil {
		err = snapshot.Err()
	}
	if err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("CREATE TABLE %s ( -- rows=%d", frontend.DeclareIdentifier(name), snapshot.Rows())}
	var columns []runtime.Column
	for _, c := range snapshot.Columns() {
		if frontend.CanSpell(c.Name) {
			columns = append(columns, c)
		} else {
			lines = append(lines, "  "+leftOut("column", c.Name))
		}
	}
	for i, c := range columns {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		lines = append(lines, declareColumn(c, snapshot.Stats(c.Name), i == len(columns)-1))
	}
	return strings.Join(lines, "\n") + "\n);", nil
}

func leftOut(kind, name string) string {
	return fmt.Sprintf("-- The %s %q is left out: SQL has no spelling for its name.", kind, name)
}

func declareColumn(c runtime.Column, stats runtime.ColumnStats, last bool) string {
	declared, notes := c.Type, []string(nil)
	t, isKnown := ir.ParseType(c.ExactType())
	switch {
	case isKnown && t.IsNested() && !t.Has(lacksSpelling):
		declared = t.Spell(frontend.DeclareIdentifier)
		if note := frontend.NotNullNote(t); note != "" {
			notes = []string{note}
		}
	case t.IsNested() || !isKnown && strings.Contains(c.Type, " "): // which SQL has no name for
		declared, notes = "VARIANT", []string{"unsupported"}
	}
	if !c.Nullable {
		declared += " NOT NULL"
	}
	if !last {
		declared += ","
	}
	if t.Rep() == ir.Str || t.Kind == ir.UUID {
		stats.Min.Valid = false // text may be long, or private
	}
	if stats.Min.Valid {
		notes = append(notes, "min="+quoteIfSpaced(stats.Min.V), "max="+quoteIfSpaced(stats.Max.V))
	}
	if stats.Distinct > 0 {
		notes = append(notes, fmt.Sprintf("distinct=%d", stats.Distinct))
	}
	gap := "\t"
	if t.IsNested() { // whose length would push every other column's notes out
		gap = " "
	}
	if len(notes) > 0 {
		declared += gap + "-- " + strings.Join(notes, " ")
	}
	return fmt.Sprintf("  %s\t%s", frontend.DeclareIdentifier(c.Name), declared)
}

func lacksSpelling(t ir.Type) bool {
	isUnspelled := func(field ir.Field) bool { return !frontend.CanSpell(field.Name) }
	return t.Kind == ir.Struct && (len(t.Fields()) == 0 || !t.IsTuple() && slices.ContainsFunc(t.Fields(), isUnspelled))
}

func quoteIfSpaced(s string) string {
	if strings.Contains(s, " ") {
		return strconv.Quote(s)
	}
	return s
}
