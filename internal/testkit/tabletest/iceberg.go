package tabletest

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

// Iceberg is the metadata of a table, which has been moved from its Location to its Folder.
type Iceberg struct {
	Folder string
	// Schemas end with the current one. The index of each, and of each spec, is its ID.
	Schemas    []Object
	Specs      [][]PartitionField
	Properties Object
	Refs       Object

	manifests []any
	snapshots []Object
	versions  int
}

// Location is where every table claims to be. No such place exists.
const Location = "test://warehouse/table"

// PartitionField is a part of a spec. AvroType is that of its values.
type PartitionField struct {
	Source              int
	Transform, AvroType string
}

// IcebergField returns one of a struct's. Its type is a name or an Object.
func IcebergField(id int, name string, ofType any) Object {
	return Object{"id": id, "name": name, "type": ofType, "required": false}
}

// The kinds of file.
const (
	Data = iota
	PositionDeletes
	EqualityDeletes
)

// Entry is a file in a manifest.
type Entry struct {
	Content int
	// Path is below the table's location, unless it has a scheme or starts with a slash.
	Path      string
	Rows      int64
	Spec      int
	Partition []any
	// More has other fields of the file's record, such as equality_ids.
	More Object
}

func located(path string) string {
	if strings.Contains(path, ":") || strings.HasPrefix(path, "/") {
		return path
	}
	return Location + "/" + path
}

// Vector writes a Puffin file that deletes some rows of a data file, and returns its entry.
func (t *Iceberg) Vector(name, dataPath string, rows []uint64) Entry {
	const magic = "PFA1"
	file := appendFramed([]byte(magic), EncodeVector(rows))
	more := Object{"file_format": "PUFFIN", "referenced_data_file": located(dataPath), "content_offset": len(magic), "content_size_in_bytes": len(file) - len(magic)}
	WriteFile(filepath.Join(t.Folder, name), file) // with no footer, which a reader of vectors has no need of
	return Entry{Content: PositionDeletes, Path: name, Rows: int64(len(rows)), More: more}
}

// Commit makes a snapshot that has some more files. Its ID and its sequence number count from 1, as does its time in seconds.
func (t *Iceberg) Commit(entries ...Entry) {
	id := len(t.snapshots) + 1
	type kind struct{ spec, content int }
	byKind := map[kind][]Entry{}
	var kinds []kind
	for _, e := range entries {
		k := kind{e.Spec, min(e.Content, 1)}
		if byKind[k] == nil {
			kinds = append(kinds, k)
		}
		byKind[k] = append(byKind[k], e)
	}
	for i, k := range kinds {
		name := fmt.Sprintf("metadata/m%d-%d.avro", id, i)
		manifest := t.Manifest(byKind[k])
		WriteFile(filepath.Join(t.Folder, name), manifest)
		record := Object{"manifest_path": located(name), "manifest_length": len(manifest), "partition_spec_id": k.spec, "sequence_number": id}
		record["content"], record["added_files_count"] = k.content, len(byKind[k])
		t.manifests = append([]any{record}, t.manifests...)
	}
	list := fmt.Sprintf("metadata/snap-%d.avro", id)
	WriteFile(filepath.Join(t.Folder, list), avroFile(listSchema, t.manifests))
	t.snapshots = append(t.snapshots, Object{"snapshot-id": id, "timestamp-ms": 1000 * id, "manifest-list": located(list), "schema-id": len(t.Schemas) - 1})
	t.Save()
}

// Save writes the next metadata file.
func (t *Iceberg) Save() {
	t.versions++
	WriteFile(filepath.Join(t.Folder, fmt.Sprintf("metadata/v%d.metadata.json", t.versions)), []byte(JSON(t.Metadata())))
}

// Metadata is what Save writes.
func (t *Iceberg) Metadata() Object {
	for id, schema := range t.Schemas {
		schema["schema-id"] = id
	}
	specs := []Object{}
	for id, spec := range t.Specs {
		fields := []Object{}
		for i, f := range spec {
			fields = append(fields, Object{"source-id": f.Source, "field-id": 1000 + i, "name": fmt.Sprint("p", i), "transform": f.Transform})
		}
		specs = append(specs, Object{"spec-id": id, "fields": fields})
	}
	return Object{
		"format-version": 3, "location": Location, "properties": t.Properties, "refs": t.Refs,
		"schemas": t.Schemas, "current-schema-id": len(t.Schemas) - 1, "partition-specs": specs,
		"snapshots": t.snapshots, "snapshot-log": t.snapshots, "current-snapshot-id": cmp.Or(len(t.snapshots), -1),
	}
}

// Manifest returns the file that adds some entries, which have one spec.
func (t *Iceberg) Manifest(entries []Entry) []byte {
	partition := []Object{}
	for i := 0; t.Specs != nil && i < len(t.Specs[entries[0].Spec]); i++ {
		partition = append(partition, optional(fmt.Sprint("p", i), t.Specs[entries[0].Spec][i].AvroType))
	}
	var records []any
	for _, e := range entries {
		file := Object{"content": e.Content, "file_path": located(e.Path), "file_format": "PARQUET", "record_count": e.Rows}
		file["partition"] = append(avro.ArrayRecord{}, e.Partition...)
		for name, value := range e.More {
			file[name] = value
		}
		records = append(records, Object{"status": 1, "data_file": file})
	}
	file := record("r2",
		required("content", "int"), required("file_path", "string"), required("file_format", "string"),
		required("partition", record("r102", partition...)), required("record_count", "long"),
		byID("null_value_counts", "long"), byID("lower_bounds", "bytes"), byID("upper_bounds", "bytes"), optional("key_metadata", "bytes"),
		optional("equality_ids", Object{"type": "array", "items": "int"}),
		optional("referenced_data_file", "string"), optional("content_offset", "long"), optional("content_size_in_bytes", "long"),
	)
	return avroFile(record("manifest_entry", required("status", "int"), optional("sequence_number", "long"), required("data_file", file)), records)
}

var listSchema = record("manifest_file", required("manifest_path", "string"), required("manifest_length", "long"),
	required("partition_spec_id", "int"), required("content", "int"), required("sequence_number", "long"), optional("added_files_count", "int"))

func record(name string, fields ...Object) Object {
	return Object{"type": "record", "name": name, "fields": fields}
}

func required(name string, ofType any) Object { return Object{"name": name, "type": ofType} }

func optional(name string, ofType any) Object {
	return Object{"name": name, "type": []any{"null", ofType}, "default": nil}
}

func byID(name, valueType string) Object {
	return optional(name, Object{"type": "array", "items": record(name, required("key", "int"), required("value", valueType))})
}

func avroFile(schema Object, records []any) []byte {
	var file bytes.Buffer
	w := must(ocf.NewWriter(&file, must(avro.Parse(JSON(schema)))))
	for _, r := range records {
		must(0, w.Encode(r))
	}
	must(0, w.Close())
	return file.Bytes()
}
