package iceberg

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// schema is one of a table's.
type schema struct {
	*snapshot.Schema
	// leafByID has the indices of its Leaves.
	leafByID map[int32]int
}

// readSchemas returns the one with an ID, or if that is nil the last, and then all from the last.
func (m *metadata) readSchemas(id *int64) ([]*schema, error) {
	r := &schemaReader{storedNames: map[int32][]string{}}
	matching := snapshot.ByID
	if text := m.property("schema.name-mapping.default"); text != "" {
		var mapping []mappedField
		if err := json.Unmarshal([]byte(text), &mapping); err != nil {
			return nil, format.Damaged("its name mapping: %v", err)
		}
		r.addMapping(mapping)
		matching = snapshot.ByIDOrName
	}
	schemas := []*schema{nil}
	for _, written := range slices.Backward(m.Schemas) {
		var table snapshot.Field
		if err := r.readStruct(&table, written, 0); err != nil {
			return nil, format.Damaged("its schema: %v", err)
		}
		if len(table.Items) == 0 {
			continue
		}
		s := &schema{Schema: snapshot.NewSchema(table.Items, matching), leafByID: map[int32]int{}}
		for i, leaf := range s.Leaves {
			s.leafByID[leaf.ID] = i
		}
		schemas = append(schemas, s)
		if own, _ := integerOf(written["schema-id"]); schemas[0] == nil && (id == nil || int64(own) == *id) {
			schemas[0] = s
		}
	}
	if schemas[0] == nil {
		return nil, format.Damaged("its schema is missing, or has no columns")
	}
	return schemas, nil
}

// leafOf returns a flat field as the first schema has it that does. It is nil if none does.
func (t *table) leafOf(id int32) *snapshot.Leaf {
	for _, s := range t.schemas {
		if i, ok := s.leafByID[id]; ok {
			return &s.Leaves[i]
		}
	}
	return nil
}

func integerOf(written any) (int32, bool) {
	number, _ := written.(json.Number)
	value, err := strconv.ParseInt(string(number), 10, 32)
	return int32(value), err == nil
}

// mappedField says what files that have no IDs call a field.
type mappedField struct {
	ID     *int32 `json:"field-id"`
	Names  []string
	Fields []mappedField
}

// schemaReader turns Iceberg's JSON for a schema into fields.
type schemaReader struct{ storedNames map[int32][]string }

func (r *schemaReader) addMapping(fields []mappedField) {
	for _, f := range fields {
		if f.ID != nil {
			r.storedNames[*f.ID] = append(r.storedNames[*f.ID], f.Names...)
		}
		r.addMapping(f.Fields)
	}
}

var flatTypes = map[string]ir.Kind{
	"boolean": ir.Boolean, "int": ir.Integer, "long": ir.BigInt, "float": ir.Float, "double": ir.Double,
	"date": ir.Date, "time": ir.Time, "timestamp": ir.Timestamp, "timestamptz": ir.TimestampTZ,
	"timestamp_ns": ir.TimestampNS, "timestamptz_ns": ir.TimestampTZNS,
	"string": ir.Varchar, "uuid": ir.UUID, "binary": ir.Blob,
	"unknown": ir.Integer, // which no file stores
}

func (r *schemaReader) readType(f *snapshot.Field, written any, depth int) (err error) {
	if name, isFlat := written.(string); isFlat {
		if strings.HasPrefix(name, "fixed[") {
			name = "binary"
		}
		f.Flat(name, flatTypes)
		return nil
	}
	if depth > ir.MaxDepth {
		f.Unsupported = format.TooDeep
		return nil
	}
	object, _ := written.(map[string]any)
	var key, value snapshot.Field
	switch kind, _ := object["type"].(string); kind {
	case "struct":
		err = r.readStruct(f, object, depth)
	case "list":
		value.Nullable = object["element-required"] != true
		err = r.readType(&value, object["element"], depth+1)
		f.List(value)
	case "map":
		value.Nullable = object["value-required"] != true
		err = errors.Join(r.readType(&key, object["key"], depth+1), r.readType(&value, object["value"], depth+1))
		f.Map(key, value)
	case "":
		err = fmt.Errorf("%q has no type", f.Name)
	default:
		f.Unsupported = strings.ToUpper(kind)
	}
	return err
}

func (r *schemaReader) readStruct(f *snapshot.Field, object map[string]any, depth int) error {
	fields, _ := object["fields"].([]any)
	f.Nesting, f.Items = ir.Struct, make([]snapshot.Field, len(fields))
	for i, written := range fields {
		if err := r.readField(&f.Items[i], written, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (r *schemaReader) readField(f *snapshot.Field, written any, depth int) error {
	object, _ := written.(map[string]any)
	f.Name, _ = object["name"].(string)
	id, hasID := integerOf(object["id"])
	if f.Name == "" || !hasID {
		return fmt.Errorf("the field %q lacks a name or an ID", f.Name)
	}
	f.ID, f.Nullable = id, object["required"] != true
	if id == 0 && !slices.Contains(r.storedNames[0], f.Name) { // which a footer does not tell from no ID
		r.storedNames[0] = append(r.storedNames[0], f.Name)
	}
	f.StoredNames = r.storedNames[id]
	if err := r.readType(f, object["type"], depth); err != nil {
		return err
	}
	var err error
	f.Default, err = parseDefault(f, object["initial-default"])
	if err != nil {
		return fmt.Errorf("the default of %q: %w", f.Name, err)
	}
	return nil
}
