package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// plainTypes are those that map both ways, with nothing more to say.
var plainTypes = map[ir.Kind]arrow.DataType{
	ir.Boolean: arrow.FixedWidthTypes.Boolean, ir.Date: arrow.FixedWidthTypes.Date32,
	ir.TinyInt: arrow.PrimitiveTypes.Int8, ir.UTinyInt: arrow.PrimitiveTypes.Uint8,
	ir.SmallInt: arrow.PrimitiveTypes.Int16, ir.USmallInt: arrow.PrimitiveTypes.Uint16,
	ir.Integer: arrow.PrimitiveTypes.Int32, ir.UInteger: arrow.PrimitiveTypes.Uint32,
	ir.BigInt: arrow.PrimitiveTypes.Int64, ir.UBigInt: arrow.PrimitiveTypes.Uint64,
	ir.Float: arrow.PrimitiveTypes.Float32, ir.Double: arrow.PrimitiveTypes.Float64,
	ir.Varchar: arrow.BinaryTypes.String, ir.Blob: arrow.BinaryTypes.Binary,
}

// extensions are named in a field's metadata. Arrow's own package of them would link its Parquet reader.
var extensions = map[ir.Kind]struct {
	Name    string
	Storage arrow.DataType
}{
	ir.UUID: {"arrow.uuid", &arrow.FixedSizeBinaryType{ByteWidth: 16}},
	ir.JSON: {"arrow.json", arrow.BinaryTypes.String},
}

// SchemaOf describes a result.
func SchemaOf(fields []ir.Field) *arrow.Schema { return arrow.NewSchema(arrowFields(fields), nil) }

func arrowFields(fields []ir.Field) []arrow.Field {
	exported := make([]arrow.Field, len(fields))
	for i, field := range fields {
		exported[i] = arrow.Field{Name: field.Name, Type: arrowType(field.Type), Nullable: field.Nullable}
		if extension, ok := extensions[field.Type.Kind]; ok {
			exported[i].Type = extension.Storage
			exported[i].Metadata = arrow.NewMetadata([]string{ipc.ExtensionTypeKeyName, ipc.ExtensionMetadataKeyName}, []string{extension.Name, ""})
		}
	}
	return exported
}

func nestedArrowType(t ir.Type) arrow.DataType {
	if t.Kind == ir.Map {
		entry := arrowFields(t.Element().Type.Fields())
		return arrow.MapOfFields(entry[0], entry[1])
	}
	fields := arrowFields(format.NamedFields(t))
	switch t.Kind {
	case ir.List:
		return arrow.ListOfField(fields[0])
	case ir.Array:
		return arrow.FixedSizeListOfField(int32(t.Length()), fields[0])
	}
	return arrow.StructOf(fields...)
}

func arrowType(t ir.Type) arrow.DataType {
	unit := arrow.Microsecond
	if t.InNanos() {
		unit = arrow.Nanosecond
	}
	switch {
	case t.IsNested():
		return nestedArrowType(t)
	case t.Kind == ir.Decimal || t.Kind == ir.HugeInt:
		return &arrow.Decimal128Type{Precision: int32(t.AsDecimal().Precision), Scale: int32(t.Scale)}
	case t.Kind == ir.Interval:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	case t.IsTime():
		return &arrow.Time64Type{Unit: unit}
	case t.IsZoned():
		return &arrow.TimestampType{Unit: unit, TimeZone: "UTC"}
	case t.IsTemporal() && t.Kind != ir.Date:
		return &arrow.TimestampType{Unit: unit}
	}
	return plainTypes[t.Kind]
}
