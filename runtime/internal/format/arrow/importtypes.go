package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// otherSpellings are the types that a result never has.
var otherSpellings = map[arrow.Type]ir.Kind{
	arrow.NULL: ir.Integer, arrow.FLOAT16: ir.Float, arrow.DATE64: ir.Date, arrow.TIME32: ir.Time,
	arrow.LARGE_STRING: ir.Varchar, arrow.STRING_VIEW: ir.Varchar,
	arrow.LARGE_BINARY: ir.Blob, arrow.BINARY_VIEW: ir.Blob, arrow.FIXED_SIZE_BINARY: ir.Blob,
	arrow.DURATION: ir.Interval, arrow.INTERVAL_MONTHS: ir.Interval, arrow.INTERVAL_DAY_TIME: ir.Interval, arrow.INTERVAL_MONTH_DAY_NANO: ir.Interval,
}

// storedOf describes a field that lies within so many others. It is nullable whatever it says, since
// programs often leave that unset, and append NULLs all the same.
func storedOf(field arrow.Field, depth int) (c format.StoredColumn) {
	inner := func(f arrow.Field) format.StoredColumn { return storedOf(f, depth+1) }
	switch t := storageOf(field.Type).(type) {
	case arrow.NestedType:
		c = storedNested(t, depth, inner)
	default:
		c.Type, c.Unsupported = sqlType(field)
		c.AllNull = depth > 0 && t.ID() == arrow.NULL
	}
	c.Name, c.Nullable = field.Name, true
	return c
}

func storageOf(t arrow.DataType) arrow.DataType {
	if extension, ok := t.(arrow.ExtensionType); ok {
		return extension.StorageType()
	}
	return t
}

func storedNested(t arrow.NestedType, depth int, inner func(arrow.Field) format.StoredColumn) (c format.StoredColumn) {
	if depth > ir.MaxDepth {
		c.Unsupported = format.TooDeep
		return c
	}
	switch t := t.(type) {
	case *arrow.StructType:
		fields := make([]format.StoredColumn, t.NumFields())
		for i, field := range t.Fields() {
			fields[i] = inner(field)
		}
		return format.StoredStruct(fields...)
	case *arrow.MapType:
		return format.StoredMap(inner(t.KeyField()), inner(t.ItemField()))
	case *arrow.ListType, *arrow.LargeListType:
		return format.StoredList(inner(t.Fields()[0]), 0)
	case *arrow.FixedSizeListType:
		if t.Len() > 0 {
			return format.StoredList(inner(t.ElemField()), int(t.Len()))
		}
	}
	c.Type, c.Unsupported = sqlType(arrow.Field{Type: t})
	return c
}

// sqlType returns a flat field's type, or else a name for one that is not supported.
func sqlType(field arrow.Field) (t ir.Type, unsupported string) {
	name, _ := field.Metadata.GetValue(ipc.ExtensionTypeKeyName)
	if extension, ok := field.Type.(arrow.ExtensionType); ok {
		name, field.Type = extension.ExtensionName(), extension.StorageType()
	}
	for kind, extension := range extensions {
		if name == extension.Name && arrow.TypeEqual(field.Type, extension.Storage) {
			return kind.Type(), ""
		}
	}
	switch from := field.Type.(type) {
	case *arrow.DictionaryType:
		return sqlType(arrow.Field{Type: from.ValueType})
	case *arrow.RunEndEncodedType:
		return sqlType(arrow.Field{Type: from.Encoded()})
	case *arrow.TimestampType:
		return ir.TimestampType(from.TimeZone != "", from.Unit == arrow.Nanosecond), ""
	case *arrow.Time64Type:
		if from.Unit == arrow.Nanosecond {
			return ir.TimeNS.Type(), ""
		}
		return ir.Time.Type(), ""
	case arrow.DecimalType:
		if precision, scale := int(from.GetPrecision()), int(from.GetScale()); ir.ValidDecimal(precision, scale) {
			return ir.DecimalType(precision, scale), ""
		}
	}
	for kind, plain := range plainTypes {
		if plain.ID() == field.Type.ID() {
			return kind.Type(), ""
		}
	}
	if kind, ok := otherSpellings[field.Type.ID()]; ok {
		return kind.Type(), ""
	}
	return t, "Arrow " + field.Type.String()
}
