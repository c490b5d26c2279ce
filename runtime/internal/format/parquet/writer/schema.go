package writer

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	metadata "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// SchemaName is in each file that gqc has written, and tells it from another writer's.
const SchemaName = "result"

// CheckTypes refuses a column that Parquet cannot hold.
func CheckTypes(fields []ir.Field) error {
	for _, field := range fields {
		if field.Type.Has(func(t ir.Type) bool { return t.Kind == ir.Struct && len(t.Fields()) == 0 }) {
			return fmt.Errorf("column %q: Parquet has no struct without fields", field.Name)
		}
	}
	return nil
}

// leaf is a column of the file: one of the result's, or a part of one that is not nested itself.
type leaf struct {
	// column is the index of the result's. field has that one's name, and the leaf's type.
	column   int
	field    ir.Field
	physical metadata.Type
	path     []string
	// steps start with the result's column, and end with the leaf.
	steps []step
}

// step is a value on the way to a leaf.
type step struct {
	nullable bool
	// definition is its level where it is not NULL, and repetition that of its elements after the first.
	definition, repetition byte
	// field is the index of the next step in a struct. In a list or a map it is -1, and layout is the elements'.
	field  int
	layout nested.Layout
}

// definition and repetition are the leaf's greatest levels.
func (l *leaf) definition() byte { return l.steps[len(l.steps)-1].definition }
func (l *leaf) repetition() byte { return l.steps[len(l.steps)-1].repetition }

// schema is a file's elements, from the root down, and its leaves.
type schema struct {
	elements []metadata.SchemaElement
	leaves   []leaf
}

func schemaOf(fields []ir.Field) schema {
	s := schema{elements: []metadata.SchemaElement{{Name: SchemaName, NumChildren: thrift.New(int32(len(fields)))}}}
	for i, field := range fields {
		s.add(field, repetitionOf(field), leaf{column: i, field: field}, step{})
	}
	return s
}

// add declares a field, with lists and maps in their standard three levels. way and above describe the group that it is in.
func (s *schema) add(field ir.Field, repetition metadata.FieldRepetitionType, way leaf, above step) {
	t := field.Type
	here := step{nullable: field.Nullable, definition: above.definition, repetition: above.repetition, field: -1}
	if field.Nullable {
		here.definition++
	}
	way.path = append(slices.Clip(way.path), field.Name)
	through := func(s step) leaf {
		further := way
		further.steps = append(slices.Clip(way.steps), s)
		return further
	}
	switch {
	case t.Kind == ir.Struct:
		s.elements = append(s.elements, groupOf(field.Name, repetition, len(t.Fields())))
		for i, inner := range format.NamedFields(t) {
			here.field = i
			s.add(inner, repetitionOf(inner), through(here), here)
		}
	case t.HasElements():
		here.layout = t.Layout()
		here.repetition++
		s.addElements(field, through(here), step{definition: here.definition + 1, repetition: here.repetition})
	default:
		element := elementOf(field)
		s.elements = append(s.elements, element)
		way.field.Type = t
		way.physical = element.Type.V
		s.leaves = append(s.leaves, through(here))
	}
}

// addElements declares a list or a map. A map's entry is the repeated group itself, and a list's element is within that.
func (s *schema) addElements(field ir.Field, way leaf, repeated step) {
	group := groupOf(field.Name, repetitionOf(field), 1)
	element := format.NamedFields(field.Type)[0]
	if field.Type.Kind == ir.Map {
		group.LogicalType.Value = &metadata.MapType{}
		group.ConvertedType = thrift.New(deprecated.Map)
		s.elements = append(s.elements, group)
		element.Name = "key_value"
		s.add(element, metadata.Repeated, way, repeated)
		return
	}
	group.LogicalType.Value = &metadata.ListType{}
	group.ConvertedType = thrift.New(deprecated.List)
	s.elements = append(s.elements, group, groupOf("list", metadata.Repeated, 1))
	way.path = append(slices.Clip(way.path), "list")
	s.add(element, repetitionOf(element), way, repeated)
}

func groupOf(name string, repetition metadata.FieldRepetitionType, children int) metadata.SchemaElement {
	return metadata.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), NumChildren: thrift.New(int32(children))}
}

func repetitionOf(field ir.Field) metadata.FieldRepetitionType {
	if field.Nullable {
		return metadata.Optional
	}
	return metadata.Required
}

func elementOf(field ir.Field) metadata.SchemaElement {
	t := nodeOf(field.Type).Type()
	element := metadata.SchemaElement{Name: field.Name, Type: thrift.New(*t.PhysicalType()), RepetitionType: thrift.New(repetitionOf(field))}
	if t.Kind() == parquet.FixedLenByteArray {
		element.TypeLength = thrift.New(int32(t.Length()))
	}
	if t.LogicalType() != nil {
		element.LogicalType = *t.LogicalType()
	}
	if t.ConvertedType() != nil {
		element.ConvertedType = thrift.New(*t.ConvertedType())
	}
	if field.Type.Kind == ir.Interval { // which has only the older kind of annotation
		element.ConvertedType = thrift.New(deprecated.Interval)
	}
	if decimal, ok := element.LogicalType.Value.(*metadata.DecimalType); ok {
		element.Precision = thrift.New(decimal.Precision)
		element.Scale = thrift.New(decimal.Scale)
	}
	return element
}

func nodeOf(t ir.Type) parquet.Node {
	const mostDigitsIn32Bits = 9
	switch {
	case t.Kind == ir.Boolean:
		return parquet.Leaf(parquet.BooleanType)
	case t.Kind == ir.HugeInt: // Parquet has no such integer
		return nodeOf(t.AsDecimal())
	case t.IsUnsigned():
		return parquet.Uint(t.Bits())
	case t.IsInteger():
		return parquet.Int(t.Bits())
	case t.Kind == ir.Float:
		return parquet.Leaf(parquet.FloatType)
	case t.Kind == ir.Double:
		return parquet.Leaf(parquet.DoubleType)
	case t.Kind == ir.Decimal && t.Precision <= mostDigitsIn32Bits:
		return parquet.Decimal(t.Scale, t.Precision, parquet.Int32Type)
	case t.Kind == ir.Decimal && t.Rep() == ir.I64:
		return parquet.Decimal(t.Scale, t.Precision, parquet.Int64Type)
	case t.Kind == ir.Decimal:
		return parquet.Decimal(t.Scale, t.Precision, parquet.FixedLenByteArrayType(wideBytes))
	case t.Kind == ir.Date:
		return parquet.Date()
	case t.IsTemporal():
		return parquet.TimestampAdjusted(unitOf(t), t.IsZoned())
	case t.IsTime():
		return parquet.TimeAdjusted(unitOf(t), t.IsZoned())
	case t.Kind == ir.Interval:
		return parquet.Leaf(parquet.FixedLenByteArrayType(intervalBytes))
	case t.Kind == ir.UUID:
		return parquet.UUID()
	case t.Kind == ir.Blob:
		return parquet.Leaf(parquet.ByteArrayType)
	case t.Kind == ir.JSON:
		return parquet.JSON()
	}
	return parquet.String()
}

func unitOf(t ir.Type) parquet.TimeUnit {
	if t.InNanos() {
		return parquet.Nanosecond
	}
	return parquet.Microsecond
}
