package gogen

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	j "github.com/dave/jennifer/jen"

	"github.com/gqc-dev/gqc/internal/base/gotype"
	"github.com/gqc-dev/gqc/ir"
)

// structNames gives each SQL struct type one Go name, after the first place that it is found in.
type structNames struct {
	byType map[ir.Type]string
	taken  map[string]bool
	// undeclared have been named since declare was last called.
	undeclared []namedStruct
}

type namedStruct struct {
	sqlType ir.Type
	// place is for its comment.
	place string
}

// nameSchemaStructs depends only on the schema and on the package's own code, so that each generated file finds the same names.
func nameSchemaStructs(tables []*ir.Table, reserved map[string]bool) *structNames {
	names := &structNames{byType: map[ir.Type]string{}, taken: maps.Clone(reserved)}
	for _, table := range tables {
		for _, c := range table.Columns {
			names.add(c.Type, singular(Exported(table.Name))+Exported(c.Name), table.Name+"."+c.Name)
		}
	}
	return names
}

// add names the structs within a type.
func (n *structNames) add(t ir.Type, name, place string) {
	switch {
	case t.IsList():
		n.add(t.Element().Type, singular(name), place)
	case isGoMap(t):
		entry := t.Element().Type.Fields()
		n.add(entry[1].Type, singular(name), place)
		n.add(entry[0].Type, singular(name)+"Key", place)
	case t.Kind == ir.Map:
		n.add(t.Element().Type, singular(name)+"Entry", place)
	case t.Kind == ir.Struct && n.byType[t] == "":
		n.byType[t] = n.claim(name)
		n.undeclared = append(n.undeclared, namedStruct{t, place})
		for i, field := range fieldNamesOf(t) {
			n.add(t.Fields()[i].Type, name+Exported(field), place+"."+field)
		}
	}
}

// claim keeps clear of the names that any query could have for its row or its parameters.
func (n *structNames) claim(name string) string {
	if strings.HasSuffix(name, "Row") || strings.HasSuffix(name, "Params") {
		name += "Value"
	}
	free := name
	for number := 2; n.taken[free]; number++ {
		free = name + strconv.Itoa(number)
	}
	n.taken[free] = true
	return free
}

func fieldNamesOf(t ir.Type) []string {
	names := make([]string, len(t.Fields()))
	for i, field := range t.Fields() {
		names[i] = cmp.Or(field.Name, "element"+strconv.Itoa(i+1))
	}
	return names
}

// isGoMap is false for a map whose keys Go cannot compare, which becomes a slice of its entries.
func isGoMap(t ir.Type) bool {
	return t.Kind == ir.Map && !t.Element().Type.Fields()[0].Type.Has(func(inner ir.Type) bool {
		return slices.Contains([]ir.Kind{ir.List, ir.Map, ir.Blob, ir.JSON}, inner.Kind)
	})
}

func (n *structNames) declare(f *j.File) {
	for _, s := range n.undeclared {
		names := fieldNamesOf(s.sqlType)
		goNames := FieldNames(names)
		var fields []j.Code
		for i, key := range jsonNames(names, goNames) {
			tags := map[string]string{"json": key}
			if key != names[i] { // rows are scanned by these names
				tags["gqc"] = names[i]
			}
			fields = append(fields, n.structField(goNames[i], tags, s.sqlType.Fields()[i], nil))
		}
		comment(f, "%s is a struct in %s.", n.byType[s.sqlType], s.place)
		f.Type().Id(n.byType[s.sqlType]).Struct(fields...)
	}
	n.undeclared = nil
}

// structField has a user's own type, unless that is nil.
func (n *structNames) structField(name string, tags map[string]string, field ir.Field, own *gotype.Type) j.Code {
	declared := j.Id(name).Add(n.fieldType(field, own)).Tag(tags)
	single := field.Type
	for single.IsList() {
		single = single.Element().Type
	}
	if single.Kind == ir.Decimal || single.IsTime() {
		declared.Comment(single.String())
	}
	return declared
}

func (n *structNames) fieldType(field ir.Field, own *gotype.Type) *j.Statement {
	var t *j.Statement
	if own == nil {
		t = n.goType(field.Type)
	} else {
		t = ownType(own)
	}
	if !field.Nullable || own != nil && own.Kind == gotype.Pointer {
		return t
	}
	return rt("Null").Types(t)
}

func (n *structNames) goType(t ir.Type) *j.Statement {
	switch {
	case t.Kind == ir.Struct:
		return j.Id(n.byType[t])
	case t.Kind == ir.Array:
		return j.Index(j.Lit(t.Length())).Add(n.fieldType(t.Element(), nil))
	case isGoMap(t):
		entry := t.Element().Type.Fields()
		return j.Map(n.goType(entry[0].Type)).Add(n.fieldType(entry[1], nil))
	case t.HasElements():
		return j.Index().Add(n.fieldType(t.Element(), nil))
	}
	return singleType(t)
}

// shortPaths are the packages that generated code names in any case, and that a comment may name as it does.
var shortPaths = map[string]string{"runtime": runtimePath, "json": "encoding/json"}

func ownType(t *gotype.Type) *j.Statement {
	switch {
	case t.Kind == gotype.Pointer:
		return j.Op("*").Add(ownType(t.Element))
	case t.Kind == gotype.Slice:
		return j.Index().Add(ownType(t.Element))
	case t.Kind == gotype.Array:
		return j.Index(j.Lit(t.Length)).Add(ownType(t.Element))
	case t.Kind == gotype.Map:
		return j.Map(ownType(t.Key)).Add(ownType(t.Element))
	case t.Path == "":
		return j.Id(t.Name)
	}
	return j.Qual(cmp.Or(shortPaths[t.Path], t.Path), t.Name)
}

func singleType(t ir.Type) *j.Statement {
	switch t.Kind {
	case ir.Boolean:
		return j.Bool()
	case ir.Float:
		return j.Float32()
	case ir.Double:
		return j.Float64()
	case ir.Decimal:
		return rt("Decimal")
	case ir.Date:
		return rt("Date")
	case ir.Timestamp, ir.TimestampTZ, ir.TimestampNS, ir.TimestampTZNS:
		return j.Qual("time", "Time")
	case ir.Time, ir.TimeTZ, ir.TimeNS:
		return j.Qual("time", "Duration")
	case ir.Interval:
		return rt("Interval")
	case ir.UUID:
		return rt("UUID")
	case ir.Blob:
		return j.Index().Byte()
	case ir.JSON:
		return j.Qual("encoding/json", "RawMessage")
	case ir.Varchar:
		return j.String()
	}
	if t.IsUnsigned() {
		return j.Id("uint" + strconv.Itoa(t.Bits()))
	}
	// A HUGEINT is nearly always a sum that fits, and one that does not is an error.
	return j.Id("int" + strconv.Itoa(min(t.Bits(), 64)))
}
