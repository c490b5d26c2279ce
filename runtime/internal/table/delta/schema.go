package delta

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// schema is a table's columns, and what else it takes to describe its files.
type schema struct {
	*snapshot.Schema
	partitions []*snapshot.Field
	// widened has the IDs of the fields whose type has changed. Older files' statistics are in another.
	widened map[int32]bool
}

// schemaReader turns Spark's JSON for a schema into fields.
type schemaReader struct {
	// mapping is "name" or "id", or else empty.
	mapping string
	lastID  int32
	widened map[int32]bool
}

func newSchema(p *protocol, m *metadata) (*schema, error) {
	if provider := m.Format.Provider; provider != "" && !strings.EqualFold(provider, "parquet") {
		return nil, fmt.Errorf("%w: the Delta table's files are in the format %q", errors.ErrUnsupported, provider)
	}
	r := &schemaReader{widened: map[int32]bool{}}
	matching := snapshot.ByName
	switch mode := strings.ToLower(m.Configuration["delta.columnMapping.mode"]); {
	case !p.has(columnMapping) || mode == "" || mode == "none":
	case mode == "name":
		r.mapping = mode
	case mode == "id":
		r.mapping, matching = mode, snapshot.ByID
	default:
		return nil, fmt.Errorf("%w: the Delta table's column mapping mode %q", errors.ErrUnsupported, mode)
	}
	var tree any
	var table snapshot.Field
	err := json.Unmarshal([]byte(m.SchemaString), &tree)
	if err == nil {
		err = r.readType(&table, tree, 0)
	}
	if err == nil && (table.Nesting != ir.Struct || len(table.Items) == 0) {
		err = errors.New("it has no columns")
	}
	if err != nil {
		return nil, format.Damaged("the Delta table's schema: %v", err)
	}
	s := &schema{widened: r.widened}
	columns := table.Items
	for i := range columns {
		// A column may have been made NOT NULL after its NULLs were deleted, and they are then still stored.
		columns[i].Nullable = columns[i].Nullable || p.has(deletionVectors)
	}
	for _, name := range m.PartitionColumns {
		i := slices.IndexFunc(columns, func(c snapshot.Field) bool { return strings.EqualFold(c.Name, name) })
		if i < 0 || columns[i].Items != nil {
			return nil, format.Damaged("the Delta table is partitioned by %q, which is none of its flat columns", name)
		}
		columns[i].IsPartition = true
		if columns[i].Unsupported == "" {
			s.partitions = append(s.partitions, &columns[i])
		}
	}
	s.Schema = snapshot.NewSchema(columns, matching)
	return s, nil
}

var flatTypes = map[string]ir.Kind{
	"boolean": ir.Boolean, "byte": ir.TinyInt, "short": ir.SmallInt, "integer": ir.Integer, "long": ir.BigInt,
	"float": ir.Float, "double": ir.Double, "string": ir.Varchar, "binary": ir.Blob,
	"date": ir.Date, "timestamp": ir.TimestampTZ, "timestamp_ntz": ir.Timestamp, "timestampNtz": ir.Timestamp,
	"void": ir.Integer, // which no file stores
}

// readType gives a field its type. Spark does not always keep NULLs out of what is nested, so all of that may have them.
func (r *schemaReader) readType(f *snapshot.Field, written any, depth int) error {
	if name, isFlat := written.(string); isFlat {
		f.Flat(name, flatTypes)
		return nil
	}
	if depth > ir.MaxDepth {
		f.Unsupported = format.TooDeep
		return nil
	}
	object, _ := written.(map[string]any)
	key, value := snapshot.Field{}, snapshot.Field{Nullable: true}
	var err error
	switch kind, _ := object["type"].(string); kind {
	case "struct":
		fields, _ := object["fields"].([]any)
		f.Nesting, f.Items = ir.Struct, make([]snapshot.Field, len(fields))
		for i := 0; i < len(fields) && err == nil; i++ {
			err = r.readField(&f.Items[i], fields[i], depth+1)
		}
	case "array":
		err = r.readType(&value, object["elementType"], depth+1)
		f.List(value)
	case "map":
		err = errors.Join(r.readType(&key, object["keyType"], depth+1), r.readType(&value, object["valueType"], depth+1))
		f.Map(key, value)
	case "udt":
		err = r.readType(f, object["sqlType"], depth+1)
	case "":
		err = fmt.Errorf("%q has no type", f.Name)
	default:
		f.Unsupported = strings.ToUpper(kind)
	}
	return err
}

func (r *schemaReader) readField(f *snapshot.Field, written any, depth int) error {
	object, _ := written.(map[string]any)
	notes, _ := object["metadata"].(map[string]any)
	f.Name, _ = object["name"].(string)
	f.Nullable = object["nullable"] != false || depth > 1
	r.lastID++
	f.ID = r.lastID
	stored := f.Name
	if r.mapping != "" {
		stored, _ = notes["delta.columnMapping.physicalName"].(string)
	}
	if r.mapping == "id" {
		id, _ := notes["delta.columnMapping.id"].(float64)
		f.ID = int32(min(max(id, 0), math.MaxInt32))
	}
	if f.Name == "" || stored == "" || f.ID == 0 {
		return fmt.Errorf("the field %q lacks a name, or what its column mapping needs", f.Name)
	}
	f.StoredNames = []string{stored}
	if notes["delta.typeChanges"] != nil {
		r.widened[f.ID] = true
	}
	return r.readType(f, object["type"], depth)
}
