package snapshot

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Binding finds a table's fields in the files that have one schema. Goroutines may share it.
type Binding struct {
	table  *Schema
	stored *format.Schema
	// plans has a *plan for each ir.Field that was asked for.
	plans sync.Map
}

// Bind returns the binding to a file's schema.
func (s *Schema) Bind(stored *format.Schema) *Binding { return &Binding{table: s, stored: stored} }

// Column says where a file has a field.
type Column struct {
	// Constant is set if nothing is read.
	Constant *ir.Datum
	// Stored is what to read: the field under the file's own names.
	Stored ir.Field
	// Adapt is set if the host has to make the field's values of those that are read.
	Adapt Adapter
}

// Adapter makes the value that a table has of one that a file has, which is not NULL.
type Adapter func(ir.Const) (ir.Datum, error)

// plan is a field's Column in a file whose partition gives it no value.
type plan struct {
	Column
	err   error
	field *Field
	// isCertain is set if the file has it under its very ID, which counts for more than a partition's value.
	isCertain bool
}

// Column takes the values that a file's partition gives.
func (b *Binding) Column(field ir.Field, values []FieldValue) (Column, error) {
	known, ok := b.plans.Load(field)
	if !ok {
		p := &plan{}
		p.err = b.plan(p, field)
		known, _ = b.plans.LoadOrStore(field, p)
	}
	p := known.(*plan)
	if p.field == nil || p.isCertain && !p.field.IsPartition {
		return p.Column, p.err
	}
	value, isGiven := valueOf(values, p.field.ID)
	if !isGiven {
		return p.Column, p.err
	}
	return constant(field, p.field, Value{Filled: !value.Null, Const: value.Const})
}

func constant(as ir.Field, f *Field, value Value) (Column, error) {
	converted, err := f.convert(value, as.Type)
	if err == nil && converted.Null && !as.Nullable {
		err = fmt.Errorf("column %q: %w", ir.PathText(as.Name), format.ErrNull)
	}
	return Column{Constant: &converted}, err
}

var errNoIDs = errors.New("the file's columns have no field IDs, and the table has no name mapping to find them by")

// plan goes down a field's path in the table and in the file together.
func (b *Binding) plan(p *plan, as ir.Field) (err error) {
	if b.table.Matching == ByID && !slices.ContainsFunc(b.stored.Columns, func(c format.StoredColumn) bool { return c.HasFieldID }) {
		return errNoIDs
	}
	route, err := b.table.routeOf(as)
	if err != nil {
		return err
	}
	p.field = route[len(route)-1]
	within, path := b.stored, ""
	var stored *format.StoredColumn
	for depth, f := range route {
		if within == nil {
			return fmt.Errorf("column %q is %s in the file, and a struct in the table", ir.PathText(path), stored.TypeName())
		}
		stored = b.find(within, f)
		if stored == nil {
			p.Column, err = absent(as, route[depth:], path)
			return err
		}
		if stored.AllNull {
			p.Column, err = constant(as, p.field, Value{})
			return err
		}
		if depth == 0 {
			path = stored.Name
		} else {
			path = ir.JoinPath(path, stored.Name)
		}
		within = nil
		if stored.Type.Kind == ir.Struct {
			within = stored.Inner
		}
	}
	p.isCertain = stored.HasFieldID
	p.Stored = ir.Field{Name: path, Nullable: as.Nullable}
	p.Stored.Type, p.Adapt, err = b.translate(as.Type, p.field, stored)
	return err
}

// routeOf returns the fields on a path, and checks that the last can be read as the path's type.
func (s *Schema) routeOf(as ir.Field) ([]*Field, error) {
	c := s.Described.ColumnOf(as.Name)
	if c == nil {
		return nil, fmt.Errorf("the table has no column %q", ir.PathText(as.Name))
	}
	match, err := c.Match(as)
	if err != nil {
		return nil, err
	}
	route := []*Field{&s.Fields[c.Index]}
	for _, index := range match.Route {
		route = append(route, &route[len(route)-1].Items[index])
	}
	return route, nil
}

// find returns nil if some columns lack a field.
func (b *Binding) find(within *format.Schema, f *Field) *format.StoredColumn {
	if c := within.FindID(f.ID); c != nil && b.table.Matching != ByName {
		return c
	}
	for _, name := range f.StoredNames {
		c := within.Find(name)
		if c != nil && (b.table.Matching == ByName || !c.HasFieldID && c.Spelling() == name) {
			return c
		}
	}
	return nil
}

// absent plans for a file that lacks the first field of a route. It has the struct at a path above that, unless the path is empty.
func absent(as ir.Field, route []*Field, path string) (Column, error) {
	value := route[0].Default
	for depth := 1; depth < len(route) && value.Filled; depth++ {
		value = value.Items[route[depth-1].indexOf(route[depth])]
	}
	c, err := constant(as, route[len(route)-1], value)
	if err != nil || path == "" || c.Constant.Null {
		return c, err
	}
	// The struct is read only to learn where it is NULL.
	outer := ir.Field{Name: path, Type: ir.StructType(ir.Field{Name: "unread", Nullable: true}), Nullable: as.Nullable}
	return Column{Stored: outer, Adapt: func(ir.Const) (ir.Datum, error) { return *c.Constant, nil }}, nil
}

func (f *Field) indexOf(item *Field) int {
	for i := range f.Items {
		if &f.Items[i] == item {
			return i
		}
	}
	panic("snapshot: a route leaves its struct")
}

// itemOf returns the part of a field that the item of a type with an index stands for, or nil.
func (f *Field) itemOf(t ir.Type, index int) *Field {
	name := t.Fields()[index].Name
	if t.Kind != ir.Struct || name == "" || len(f.Items) == 2 && f.Items[0].Name == "" { // the last is a map's entry
		if index >= len(f.Items) {
			return nil
		}
		return &f.Items[index]
	}
	names := format.NameSet{}
	for i := range f.Items {
		if format.FoldName(names.Claim(f.Items[i].Name)) == format.FoldName(name) {
			return &f.Items[i]
		}
	}
	return nil
}

// translate returns the type as which a stored column is read, for a field that is wanted as a type.
// Nested values hold no names, so a type with the file's names has the same bytes.
func (b *Binding) translate(t ir.Type, f *Field, stored *format.StoredColumn) (ir.Type, Adapter, error) {
	if !t.IsNested() {
		t, adapt := adaptFlat(t, stored)
		return t, adapt, nil
	}
	if !stored.HasShapeOf(t) {
		return t, nil, nil // the format reports it
	}
	items := slices.Clone(t.Fields())
	changes := itemChanges{wanted: t}
	for i := range items {
		item, part := f.itemOf(t, i), (*format.StoredColumn)(nil)
		switch {
		case item == nil || items[i].Type.Kind == ir.Null:
		case item.Name == "":
			part = stored.Item(t, i)
		default:
			part = b.find(stored.Inner, item)
		}
		var err error
		if part == nil {
			items[i], err = changes.leaveUnread(i, item)
		} else {
			var adapt Adapter
			items[i].Name = part.Name
			items[i].Type, adapt, err = b.translate(items[i].Type, item, part)
			changes.adapt(i, adapt)
		}
		if err != nil {
			return t, nil, err
		}
	}
	read := t.WithFields(items...)
	return read, changes.adapter(read), nil
}

// At returns the field's value in a row of the column that was read for it. That of a NULL has no machine type.
func (c *Column) At(read column.Column, row int) (ir.Datum, error) {
	switch {
	case c.Constant != nil:
		return *c.Constant, nil
	case read.IsNull(row):
		return ir.Datum{Null: true}, nil
	case c.Adapt != nil:
		return c.Adapt(read.At(row, c.Stored.Type.Rep()))
	}
	return ir.Datum{Const: read.At(row, c.Stored.Type.Rep())}, nil
}
