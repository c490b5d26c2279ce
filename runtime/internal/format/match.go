package format

import (
	"fmt"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// Match is where a file has a field that a scan reads, or a part of one.
type Match struct {
	ir.Field
	// Stored is nil for a part that is NULL throughout: the file lacks it, or the scan does not read it.
	Stored *StoredColumn
	// Conversion is set for a flat part whose values need arithmetic.
	Conversion *Conversion
	// Items has one for each of the type's Fields, unless Stored is nil.
	Items []Match
	// Route leads from the top-level column to Stored, by the index of a field in each struct. Only a path has one.
	Route []int
}

// Match says how the column is read as a field, whose name is the column's or a path that the column has.
// Fields are matched by name, in any case. It fails if the types do not agree.
func (c *StoredColumn) Match(as ir.Field) (*Match, error) {
	part, spelled, left := c.Follow(as.Name)
	if part == nil || len(left) > 0 {
		return nil, fmt.Errorf("column %q has no field %q in the file%s", ir.PathText(spelled), left[0], whereItIs(part))
	}
	m, err := part.match(as, ir.PathText(spelled))
	for _, name := range c.fieldsOn(as.Name) {
		c = c.Inner.Find(name)
		m.Route = append(m.Route, c.Index)
	}
	return &m, err
}

func whereItIs(part *StoredColumn) string {
	if part == nil {
		return ""
	}
	return ", where it is " + part.TypeName()
}

// match calls the part by a place in its errors.
func (c *StoredColumn) match(as ir.Field, place string) (m Match, err error) {
	m = Match{Field: as, Stored: c}
	if !c.HasShapeOf(as.Type) {
		named := *c
		named.Name = place
		m.Conversion, err = named.Widening(as.Type)
		return m, err
	}
	m.Items = make([]Match, len(as.Type.Fields()))
	for i, item := range as.Type.Fields() {
		within := place + "[]"
		if as.Type.Kind == ir.Struct {
			within = place + "." + item.Name
		}
		m.Items[i].Field = item
		stored := c.Item(as.Type, i)
		switch {
		case item.Type.Kind == ir.Null:
		case stored == nil && !item.Nullable:
			return m, fmt.Errorf("the file has no field %q, and the schema says NOT NULL", within)
		case stored != nil && !stored.AllNull:
			m.Items[i], err = stored.match(item, within)
		}
		if err != nil {
			return m, err
		}
	}
	return m, nil
}

// NewParts returns the parts of the match's type, with no values.
func (m *Match) NewParts() column.Parts {
	parts := column.NewParts(m.Field)
	m.markAbsent(&parts)
	return parts
}

func (m *Match) markAbsent(parts *column.Parts) {
	parts.Absent = m.Stored == nil
	for i := range m.Items {
		m.Items[i].markAbsent(&parts.Items[i])
	}
}
