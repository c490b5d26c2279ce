package table

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Require fails if no file of the table has one of the fields, or a struct's field within one, since its NULLs would
// hide a wrong path or a renamed column.
// It looks at pruned files only for a field that the others lack.
func (t *Table) Require(ctx context.Context, fields []ir.Field) error {
	s := &columnSearch{searched: map[*format.Schema]bool{}}
	for _, field := range fields {
		s.need(requirement{field: field, text: ir.PathText(field.Name)}, field.Type)
	}
	if t.log != nil {
		return s.requireOf(t.log.schema.Described)
	}
	s.lookIn(t.Files)
	if err := s.readAndLookIn(ctx, t.pruned); err != nil {
		return err
	}
	if len(s.missing) > 0 && t.listAll != nil {
		all, err := t.listAll(ctx)
		if err != nil {
			return err
		}
		if err := s.readAndLookIn(ctx, all); err != nil {
			return err
		}
	}
	if len(s.missing) == 0 || s.first == nil { // writers guess at the columns of an empty file
		return nil
	}
	wanted := s.missing[0].text
	return fmt.Errorf("no file has the column %q; the first that was looked at is %s%s", wanted, s.first.Path(), alike(wanted, s.first.header.Schema))
}

// alike tells of a column whose name has the same letters and digits, as a Go field's may.
func alike(name string, schema *format.Schema) string {
	letters := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
	}
	for i := 0; schema != nil && i < len(schema.Columns); i++ {
		if other := schema.Columns[i].Name; strings.EqualFold(letters(other), letters(name)) {
			return fmt.Sprintf(", which has %q", other)
		}
	}
	return ""
}

// requirement is a field that a scan reads, or a part of it.
type requirement struct {
	field ir.Field
	// route leads to the part, by an index into the Fields of each type on the way.
	route []int
	text  string
}

// need adds a requirement whose type is t, and one for each field that is read within it.
func (s *columnSearch) need(r requirement, t ir.Type) {
	s.missing = append(s.missing, r)
	for i, item := range t.Fields() {
		inner := requirement{r.field, append(slices.Clip(r.route), i), r.text + "[]"}
		if t.Kind == ir.Struct {
			inner.text = r.text + "." + item.Name
		}
		if item.Type.Kind != ir.Null {
			s.need(inner, item.Type)
		}
	}
}

// isIn is also true if a schema has something of another shape on the way, which the scan reports.
func (r *requirement) isIn(s *format.Schema) bool {
	part := s.ColumnOf(r.field.Name)
	if part != nil {
		part, _, _ = part.Follow(r.field.Name)
	}
	t := r.field.Type
	for _, index := range r.route {
		if part == nil || !part.HasShapeOf(t) {
			break
		}
		part, t = part.Item(t, index), t.Fields()[index].Type
	}
	return part != nil
}

type columnSearch struct {
	missing  []requirement
	searched map[*format.Schema]bool
	// first is the first file that has rows.
	first *File
}

// requireOf is for a table that has a schema of its own.
func (s *columnSearch) requireOf(schema *format.Schema) error {
	for _, r := range s.missing {
		if !r.isIn(schema) {
			return fmt.Errorf("the table has no column %q", r.text)
		}
	}
	return nil
}

func (s *columnSearch) lookIn(files []*File) {
	for _, f := range files {
		if len(s.missing) == 0 {
			return
		}
		if f.header.Rows > 0 && s.first == nil {
			s.first = f
		}
		isNew := !s.searched[f.header.Schema]
		s.searched[f.header.Schema] = true
		s.missing = slices.DeleteFunc(s.missing, func(r requirement) bool {
			return f.partitions.keyOf(r.field) != nil || isNew && f.header.Schema != nil && r.isIn(f.header.Schema)
		})
	}
}

// readAndLookIn reads a few footers at a time, from the last, since a column that was added is in the latest files.
func (s *columnSearch) readAndLookIn(ctx context.Context, files []*File) error {
	const largestBatch = 256
	for size := 1; len(files) > 0 && len(s.missing) > 0; size = min(2*size, largestBatch) {
		start := max(len(files)-size, 0)
		var batch []*File
		for _, f := range files[start:] {
			batch = append(batch, new(*f)) // so that the table does not come to hold every header
		}
		files = files[:start]
		if err := batch[0].opener.describe(ctx, batch); err != nil {
			return err
		}
		s.lookIn(batch)
	}
	return nil
}
