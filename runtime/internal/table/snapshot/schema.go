package snapshot

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Field is a table's column, or a part of one. Another process can be sent it.
type Field struct {
	Name string
	// ID stays the same when the field is renamed. Elements, keys and values need none.
	ID       int32
	Nullable bool
	// Type is that of a flat field. Unsupported names it instead, if we lack it.
	Type        ir.Type
	Unsupported string
	// Nesting is ir.Struct, ir.List or ir.Map for a field that has Items: its fields, its element,
	// or one struct of a key and a value.
	Nesting ir.Kind
	Items   []Field

	// StoredNames are what a file without IDs may call it.
	StoredNames []string
	// Default is its value in a file that lacks it.
	Default Value
	// IsPartition is set if its partition gives it its value, even where a file stores it.
	IsPartition bool
}

// Value is one of any type. The zero Value is NULL.
type Value struct {
	Filled bool
	Const  ir.Const
	// Items are a struct's fields, a list's elements or a map's entries.
	Items []Value
}

// Flat gives the field the type that a log names: one of some kinds, or a decimal.
func (f *Field) Flat(name string, kinds map[string]ir.Kind) {
	if kind, ok := kinds[name]; ok {
		f.Type = kind.Type()
		return
	}
	var precision, scale int
	_, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), "decimal(%d,%d)", &precision, &scale)
	if err == nil && ir.ValidDecimal(precision, scale) {
		f.Type = ir.DecimalType(precision, scale)
		return
	}
	f.Unsupported = cmp.Or(strings.ToUpper(name), "with no name")
}

// List makes the field a list.
func (f *Field) List(element Field) { f.Nesting, f.Items = ir.List, []Field{element} }

// Map makes the field a map.
func (f *Field) Map(key, value Field) {
	f.Nesting, f.Items = ir.Map, []Field{{Nesting: ir.Struct, Items: []Field{key, value}}}
}

// Matching is how fields are found among a file's columns.
type Matching int

// The kinds of Matching.
const (
	// ByName goes by the StoredNames, in any case.
	ByName Matching = iota
	// ByID refuses a file that has no IDs.
	ByID
	// ByIDOrName goes by the exact StoredNames among columns that have no ID.
	ByIDOrName
)

// Schema is a table's columns.
type Schema struct {
	Fields   []Field
	Matching Matching
	// Described has the same tree as Fields, with each type spelled out, and names that differ in more than case.
	Described *format.Schema
	// Digest is the same only for equal schemas.
	Digest [sha256.Size]byte

	// Leaves are the fields that can have statistics: those that are flat, and in no list or map.
	Leaves []Leaf
	// leafByPath has their indices.
	leafByPath map[string]int
}

// Leaf is a flat field, and the way to it.
type Leaf struct {
	*Field
	// Path is the name of an ir.Field that reads it.
	Path string
	// Within are the structs that it is in, from the outermost.
	Within []*Field
}

// NewSchema takes over the fields.
func NewSchema(fields []Field, matching Matching) *Schema {
	s := &Schema{Fields: fields, Matching: matching, Described: format.NewSchema(describeAll(fields)), leafByPath: map[string]int{}}
	s.Digest = sha256.Sum256(fmt.Appendf(nil, "%d %#v", matching, fields))
	s.addLeaves(fields, s.Described, Leaf{})
	return s
}

func describeAll(fields []Field) []format.StoredColumn {
	columns := make([]format.StoredColumn, len(fields))
	for i := range fields {
		columns[i] = fields[i].describe()
	}
	return columns
}

func (f *Field) describe() (c format.StoredColumn) {
	switch f.Nesting {
	case ir.Struct:
		c = format.StoredStruct(describeAll(f.Items)...)
	case ir.List:
		c = format.StoredList(f.Items[0].describe(), 0)
	case ir.Map:
		entry := describeAll(f.Items[0].Items)
		c = format.StoredMap(entry[0], entry[1])
	default:
		c.Type, c.Unsupported = f.Type, f.Unsupported
	}
	c.Name, c.Nullable = f.Name, f.Nullable
	return c
}

func (s *Schema) addLeaves(fields []Field, described *format.Schema, outer Leaf) {
	for i := range fields {
		c := &described.Columns[i]
		leaf := Leaf{Field: &fields[i], Path: c.Name}
		if outer.Field != nil {
			leaf.Path = ir.JoinPath(outer.Path, c.Name)
			leaf.Within = append(append(leaf.Within, outer.Within...), outer.Field)
		}
		switch {
		case leaf.Nesting == ir.Struct && c.Inner != nil:
			s.addLeaves(leaf.Items, c.Inner, leaf)
		case leaf.Items == nil && c.Unsupported == "":
			s.leafByPath[format.FoldName(leaf.Path)] = len(s.Leaves)
			s.Leaves = append(s.Leaves, leaf)
		}
	}
}

// leafOf returns the index of the leaf that a field reads, if it reads one.
func (s *Schema) leafOf(field ir.Field) (int, bool) {
	c := s.Described.ColumnOf(field.Name)
	if c == nil {
		return 0, false
	}
	part, spelled, left := c.Follow(field.Name)
	index, isLeaf := s.leafByPath[format.FoldName(spelled)]
	return index, isLeaf && part != nil && len(left) == 0
}
