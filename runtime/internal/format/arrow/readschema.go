package arrow

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// fileField is a field of a file's schema.
type fileField struct {
	name string
	// typeID is a member of the union Type, and length that of a list of a fixed size.
	typeID, length int64
	// dataType is nil for one that is nested or cannot be read, which otherType then names.
	dataType  arrow.DataType
	otherType string
	extension string

	// buffers is how many an array of it has. One of views has more, as each record batch says.
	buffers  int
	hasViews bool
	children []fileField

	// indexType is set if a record batch has only indices, into the dictionary with this ID.
	indexType    arrow.DataType
	dictionaryID int64
}

// The members of the union Type, in Arrow's Schema.fbs.
const (
	nullID = 1 + iota
	intID
	floatID
	binaryID
	utf8ID
	boolID
	decimalID
	dateID
	timeID
	timestampID
	intervalID
	listID
	structID
	unionID
	fixedBinaryID
	fixedListID
	mapID
	durationID
	largeBinaryID
	largeUTF8ID
	largeListID
	runsID
	binaryViewID
	utf8ViewID
	listViewID
	largeListViewID
)

// typeShapes has what needs no parameter to say: a type's buffers, and either the type or a name to refuse it by.
var typeShapes = map[int64]struct {
	buffers  int
	dataType arrow.DataType
	name     string
}{
	nullID: {0, arrow.Null, ""}, boolID: {2, arrow.FixedWidthTypes.Boolean, ""},
	binaryID: {3, arrow.BinaryTypes.Binary, ""}, utf8ID: {3, arrow.BinaryTypes.String, ""},
	largeBinaryID: {3, arrow.BinaryTypes.LargeBinary, ""}, largeUTF8ID: {3, arrow.BinaryTypes.LargeString, ""},
	binaryViewID: {2, arrow.BinaryTypes.BinaryView, ""}, utf8ViewID: {2, arrow.BinaryTypes.StringView, ""},

	intID: {2, nil, "integer"}, floatID: {2, nil, "float"}, decimalID: {2, nil, "decimal"}, dateID: {2, nil, "date"},
	timeID: {2, nil, "time"}, timestampID: {2, nil, "timestamp"}, fixedBinaryID: {2, nil, "fixed_size_binary"},
	runsID: {0, nil, "run_end_encoded"},

	intervalID: {2, nil, "interval"}, durationID: {2, nil, "duration"}, structID: {1, nil, "struct"}, unionID: {1, nil, "union"},
	listID: {2, nil, "list"}, largeListID: {2, nil, "large_list"}, fixedListID: {1, nil, "fixed_size_list"}, mapID: {2, nil, "map"},
	listViewID: {3, nil, "list_view"}, largeListViewID: {3, nil, "large_list_view"},
}

// The metadata's versions that are read. In the earlier, a union has a validity bitmap.
const (
	version4 = 3
	version5 = 4
)

// schemaReader reads the fields of a schema.
type schemaReader struct {
	version int64
	// allowance bounds the work, since many tables of a FlatBuffer can point to one.
	allowance int64
	err       error
}

func readFields(schema flatTable, version int64) ([]fileField, error) {
	const endianness, fields = 0, 1
	if version < version4 || version > version5 {
		return nil, format.Damaged("its metadata has the unknown version %d", version+1)
	}
	if schema.integer(endianness, 2, 0) == 1 {
		return nil, fmt.Errorf("%w: a big-endian Arrow file", errors.ErrUnsupported)
	}
	r := &schemaReader{version: version, allowance: 16 * int64(len(schema.buffer.bytes))}
	all := r.fields(schema.vector(fields, 4), 0)
	switch {
	case schema.buffer.failed:
		return nil, errBadMetadata
	case r.err == nil && len(all) == 0:
		return nil, format.Damaged("the file has no columns")
	}
	return all, r.err
}

func (r *schemaReader) spend(work int) {
	r.allowance -= int64(work)
	if r.allowance < 0 {
		r.err = errBadMetadata
	}
}

func (r *schemaReader) fields(list flatVector, depth int) (all []fileField) {
	const deepest, workPerField = 64, 64
	for i := int64(0); i < list.count && r.err == nil; i++ {
		r.spend(workPerField)
		if depth > deepest {
			r.err = errBadMetadata
			break
		}
		all = append(all, r.field(list.table(i), depth))
	}
	return all
}

func (r *schemaReader) field(t flatTable, depth int) fileField {
	const name, typeID, parameters, dictionary, children, metadata = 0, 2, 3, 4, 5, 6
	id := t.integer(typeID, 1, 0)
	shape, known := typeShapes[id]
	if !known {
		r.err = format.Damaged("a column has the unknown type %d", id)
		return fileField{}
	}
	f := fileField{name: string(t.text(name)), typeID: id, dataType: shape.dataType, otherType: shape.name, buffers: shape.buffers}
	r.spend(len(f.name))
	f.hasViews = id == binaryViewID || id == utf8ViewID
	f.children = r.fields(t.vector(children, 4), depth+1)
	f.extension = r.extensionOf(t.vector(metadata, 4))
	switch {
	case id == runsID:
		f.dataType = runsOf(f.children)
	case id == fixedListID:
		f.length = t.table(parameters).integer(0, 4, 0)
	case id == unionID:
		isDense := t.table(parameters).integer(0, 2, 0) & 1
		f.buffers += int(isDense + version5 - r.version)
	case f.dataType == nil:
		f.dataType = typeWith(id, t.table(parameters))
	}
	if f.dataType != nil && id != runsID && len(f.children) > 0 {
		r.err = errBadMetadata
	}
	if encoding := t.table(dictionary); encoding.exists() {
		f.dictionaryID = encoding.integer(0, 8, 0)
		f.indexType = arrow.PrimitiveTypes.Int32
		if indices := encoding.table(1); indices.exists() {
			f.indexType = typeWith(intID, indices)
		}
		if f.indexType == nil {
			r.err = errBadMetadata
		}
	}
	return f
}

// extensionOf returns the name of an extension type, if it is one that has an SQL type.
func (r *schemaReader) extensionOf(metadata flatVector) string {
	const key, value = 0, 1
	r.spend(int(metadata.count))
	for i := range metadata.count {
		entry := metadata.table(i)
		for _, extension := range extensions {
			if string(entry.text(key)) == ipc.ExtensionTypeKeyName && string(entry.text(value)) == extension.Name {
				return extension.Name
			}
		}
	}
	return ""
}

func runsOf(children []fileField) arrow.DataType {
	isOdd := func(f fileField) bool { return f.dataType == nil || f.indexType != nil }
	if len(children) != 2 || slices.ContainsFunc(children, isOdd) {
		return nil
	}
	ends := children[0].dataType
	if !arrow.IsSignedInteger(ends.ID()) {
		return nil
	}
	return arrow.RunEndEncodedOf(ends, children[1].dataType)
}

var (
	// integerTypes goes by the bits, and by whether they are signed.
	integerTypes = map[[2]int64]arrow.DataType{
		{8, 1}: arrow.PrimitiveTypes.Int8, {16, 1}: arrow.PrimitiveTypes.Int16, {32, 1}: arrow.PrimitiveTypes.Int32, {64, 1}: arrow.PrimitiveTypes.Int64,
		{8, 0}: arrow.PrimitiveTypes.Uint8, {16, 0}: arrow.PrimitiveTypes.Uint16, {32, 0}: arrow.PrimitiveTypes.Uint32, {64, 0}: arrow.PrimitiveTypes.Uint64,
	}
	floatTypes = map[int64]arrow.DataType{0: arrow.FixedWidthTypes.Float16, 1: arrow.PrimitiveTypes.Float32, 2: arrow.PrimitiveTypes.Float64}
	dateTypes  = map[int64]arrow.DataType{0: arrow.FixedWidthTypes.Date32, 1: arrow.FixedWidthTypes.Date64}
	// timeTypes goes by the unit and the bits.
	timeTypes = map[[2]int64]arrow.DataType{
		{0, 32}: arrow.FixedWidthTypes.Time32s, {1, 32}: arrow.FixedWidthTypes.Time32ms,
		{2, 64}: arrow.FixedWidthTypes.Time64us, {3, 64}: arrow.FixedWidthTypes.Time64ns,
	}
)

// typeWith returns a flat type that has parameters, or nil if they make no sense.
func typeWith(id int64, parameters flatTable) arrow.DataType {
	switch id {
	case intID:
		return integerTypes[[2]int64{parameters.integer(0, 4, 0), parameters.integer(1, 1, 0)}]
	case floatID:
		return floatTypes[parameters.integer(0, 2, 0)]
	case dateID:
		return dateTypes[parameters.integer(0, 2, 1)]
	case timeID:
		return timeTypes[[2]int64{parameters.integer(0, 2, 1), parameters.integer(1, 4, 32)}]
	case decimalID:
		return decimalType(int32(parameters.integer(0, 4, 0)), int32(parameters.integer(1, 4, 0)), parameters.integer(2, 4, 128))
	case timestampID:
		return timestampType(arrow.TimeUnit(parameters.integer(0, 2, 0)), len(parameters.text(1)) > 0)
	case intervalID:
		return intervalTypes[parameters.integer(0, 2, 0)]
	case durationID:
		return durationTypes[parameters.integer(0, 2, 1)]
	case fixedBinaryID:
		if width := parameters.integer(0, 4, 0); width > 0 {
			return &arrow.FixedSizeBinaryType{ByteWidth: int(width)}
		}
	}
	return nil
}

func decimalType(precision, scale int32, bits int64) arrow.DataType {
	switch bits {
	case 32:
		return &arrow.Decimal32Type{Precision: precision, Scale: scale}
	case 64:
		return &arrow.Decimal64Type{Precision: precision, Scale: scale}
	case 128:
		return &arrow.Decimal128Type{Precision: precision, Scale: scale}
	case 256:
		return &arrow.Decimal256Type{Precision: precision, Scale: scale}
	}
	return nil
}

// timestampType takes any zone as UTC, which is what the values are in.
func timestampType(unit arrow.TimeUnit, isZoned bool) arrow.DataType {
	switch {
	case unit < arrow.Second || unit > arrow.Nanosecond:
		return nil
	case isZoned:
		return &arrow.TimestampType{Unit: unit, TimeZone: "UTC"}
	}
	return &arrow.TimestampType{Unit: unit}
}

// stored describes a field. It is nullable whatever it says, as in a program's batches.
func (f *fileField) stored() format.StoredColumn {
	c, isNested := f.storedNested()
	c.Name = f.name
	c.Nullable = true
	if isNested {
		return c
	}
	if f.dataType == nil {
		c.Unsupported = "Arrow " + f.otherType
		return c
	}
	metadata := arrow.NewMetadata([]string{ipc.ExtensionTypeKeyName}, []string{f.extension})
	c.Type, c.Unsupported = sqlType(arrow.Field{Type: f.dataType, Metadata: metadata})
	c.AllNull = f.dataType.ID() == arrow.NULL
	return c
}

// fileSchema is the columns of a file.
type fileSchema struct {
	described *format.Schema
	fields    []fileField
}

var schemas format.Interner[fileSchema]

// internSchema returns the one schema of all the files that have these fields.
func internSchema(fields []fileField) (*fileSchema, error) {
	return schemas.Get(appendFields(nil, fields), func([]byte) (*fileSchema, error) {
		columns := make([]format.StoredColumn, len(fields))
		for i := range fields {
			columns[i] = fields[i].stored()
		}
		return &fileSchema{format.NewSchema(columns), fields}, nil
	})
}

// appendFields spells all that is known of some fields.
func appendFields(text []byte, fields []fileField) []byte {
	for _, f := range fields {
		text = fmt.Appendf(text, "%q %d %v %q %q %d %v %d(", f.name, f.length, f.dataType, f.otherType, f.extension, f.buffers, f.indexType, f.dictionaryID)
		text = append(appendFields(text, f.children), ')')
	}
	return text
}
