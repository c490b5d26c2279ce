package format

import (
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// TooDeep stands for the type of a column that nests more than ir.MaxDepth allows.
var TooDeep = fmt.Sprintf("of more than %d nested levels", ir.MaxDepth)

// StoredStruct returns a struct of some fields, which has no name yet.
func StoredStruct(fields ...StoredColumn) (c StoredColumn) {
	switch {
	case len(fields) == 0:
		c.Unsupported = "STRUCT of no fields"
	case slices.ContainsFunc(fields, func(f StoredColumn) bool { return !ir.CanBeInPath(f.Name) }):
		c.Unsupported = "STRUCT with a field whose name is empty or has a zero byte"
	default:
		c.nest(fields, ir.StructType)
	}
	return c
}

// StoredList returns a list, or an array if it is given a length above 0. It has no name yet.
func StoredList(element StoredColumn, length int) (c StoredColumn) {
	element.Name = ""
	c.nest([]StoredColumn{element}, func(inner ...ir.Field) ir.Type {
		if length > 0 {
			return ir.ArrayType(inner[0].Type, inner[0].Nullable, length)
		}
		return ir.ListType(inner[0].Type, inner[0].Nullable)
	})
	return c
}

// StoredMap returns a map, which has no name yet. Its keys are never NULL, whatever its file allows.
func StoredMap(key, value StoredColumn) (c StoredColumn) {
	key.Name, value.Name = "key", "value"
	key.Nullable = false
	entry := StoredStruct(key, value)
	c.nest([]StoredColumn{entry}, func(...ir.Field) ir.Type {
		pair := entry.Type.Fields()
		return ir.MapType(pair[0].Type, pair[1].Type, pair[1].Nullable)
	})
	return c
}

// nest refuses the whole column if any part is unsupported. A schema that leaves that part out can still read the rest.
func (c *StoredColumn) nest(inner []StoredColumn, typeOf func(...ir.Field) ir.Type) {
	c.Inner = NewSchema(inner)
	fields := make([]ir.Field, len(inner))
	for i, part := range inner {
		fields[i] = part.Field
	}
	c.Type = typeOf(fields...)
	first := slices.IndexFunc(inner, func(part StoredColumn) bool { return part.Unsupported != "" })
	switch {
	case c.Type.Depth() > ir.MaxDepth || first >= 0 && inner[first].Unsupported == TooDeep:
		c.Unsupported = TooDeep
	case first < 0:
	case c.Type.Kind == ir.Struct:
		c.Unsupported = fmt.Sprintf("STRUCT with the field %q of %s", inner[first].Name, inner[first].Unsupported)
	case c.Type.Kind == ir.Map:
		c.Unsupported = "MAP of " + inner[first].Unsupported
	default:
		c.Unsupported = "LIST of " + inner[first].Unsupported
	}
}

// innerOf describes the parts of a nested type of which nothing more is known.
func innerOf(t ir.Type) *Schema {
	inner := make([]StoredColumn, len(t.Fields()))
	for i, field := range t.Fields() {
		inner[i].Field = field
	}
	return NewSchema(inner)
}

// TypeInError spells a type that a scan reads. The scan's type has NULL's for the parts that it does not look at,
// which no user has declared. So one that has such parts is only said to be of its kind.
func TypeInError(t ir.Type) string {
	switch {
	case !t.IsNested() || !t.Has(func(part ir.Type) bool { return part.Kind == ir.Null }):
		return t.String()
	case t.Kind == ir.Struct:
		return "a struct"
	case t.Kind == ir.Map:
		return "a map"
	case t.Kind == ir.Array:
		return fmt.Sprintf("an array of %d", t.Length())
	}
	return "a list"
}

// HasShapeOf reports whether the column and a type are both structs, both maps, or both lists or arrays.
func (c *StoredColumn) HasShapeOf(t ir.Type) bool {
	return c.Inner != nil && (c.Type.Kind == t.Kind || c.Type.IsList() && t.IsList())
}

// ColumnOf returns the column that has a name, or that a path starts with. It is nil if there is none.
func (s *Schema) ColumnOf(path string) *StoredColumn {
	if c := s.Find(path); c != nil || ir.CanBeInPath(path) {
		return c
	}
	return s.Find(ir.SplitPath(path)[0])
}

// fieldsOn returns the names that follow the column's own in a path.
func (c *StoredColumn) fieldsOn(path string) []string {
	if !ir.CanBeInPath(c.Name) {
		return nil
	}
	return ir.SplitPath(path)[1:]
}

// Follow goes down a path that starts with the column. It returns nil if a struct on the way lacks the next field.
// It stops early at a part that is no struct, and returns the names that are left. spelled is as far as it has come.
func (c *StoredColumn) Follow(path string) (part *StoredColumn, spelled string, left []string) {
	part, spelled, left = c, c.Name, c.fieldsOn(path)
	for len(left) > 0 && part.Inner != nil && part.Type.Kind == ir.Struct {
		part = part.Inner.Find(left[0])
		if part == nil {
			return nil, spelled, left
		}
		spelled, left = ir.JoinPath(spelled, part.Name), left[1:]
	}
	return part, spelled, left
}

// Item returns the part of the column, which has the shape of t, that the item of t with an index stands for. It may be nil.
func (c *StoredColumn) Item(t ir.Type, index int) *StoredColumn {
	name := t.Fields()[index].Name
	switch {
	case t.Kind == ir.Struct && name != "":
		return c.Inner.Find(name)
	case index < len(c.Inner.Columns):
		return &c.Inner.Columns[index]
	}
	return nil
}
