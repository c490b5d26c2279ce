// Package tabletest writes the logs of Delta and Iceberg tables, with the deletes that their Python libraries cannot write.
// The data files are the caller's to write. Every function panics if it fails.
package tabletest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"
)

// Object is one of JSON's, or a record of Avro's.
type Object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// JSON spells a value.
func JSON(value any) string { return string(must(json.Marshal(value))) }

// WriteFile makes a file, and the folders above it.
func WriteFile(path string, contents []byte) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o777))
	must(0, os.WriteFile(path, contents, 0o666))
}

// Delta is the log of a table.
type Delta struct {
	Folder string
	// Next is the version that Commit makes.
	Next int64
}

// Commit writes the next version.
func (d *Delta) Commit(actions ...Object) {
	var text strings.Builder
	for _, action := range actions {
		text.WriteString(JSON(action) + "\n")
	}
	WriteFile(d.LogFile(d.Next, "json"), []byte(text.String()))
	d.Next++
}

// LogFile returns the path of one of a version's files.
func (d *Delta) LogFile(version int64, suffix string) string {
	return filepath.Join(d.Folder, "_delta_log", fmt.Sprintf("%020d.%s", version, suffix))
}

// Protocol returns the action that asks some features of a reader.
func Protocol(features ...string) Object {
	if len(features) == 0 {
		return Object{"protocol": Object{"minReaderVersion": 1, "minWriterVersion": 2}}
	}
	return Object{"protocol": Object{"minReaderVersion": 3, "minWriterVersion": 7, "readerFeatures": features, "writerFeatures": features}}
}

// Field returns one of a Delta struct's. Its type is a name or an Object.
func Field(name string, ofType any) Object {
	return Object{"name": name, "type": ofType, "nullable": true, "metadata": Object{}}
}

// Struct returns the type with some fields, in Delta or in Iceberg.
func Struct(fields ...Object) Object { return Object{"type": "struct", "fields": fields} }

// MetaData returns the action that gives a table its schema.
func MetaData(schema, configuration Object, partitionColumns ...string) Object {
	if configuration == nil {
		configuration = Object{}
	}
	return Object{"metaData": Object{
		"id": uuid.NewString(), "format": Object{"provider": "parquet", "options": Object{}}, "schemaString": JSON(schema),
		"partitionColumns": append([]string{}, partitionColumns...), "configuration": configuration,
	}}
}

// Add returns the action that adds a file. more has its other fields, such as stats and deletionVector.
func Add(path string, more Object) Object { return fileAction("add", path, more) }

// Remove is the opposite of Add.
func Remove(path string, more Object) Object { return fileAction("remove", path, more) }

func fileAction(kind, path string, more Object) Object {
	fields := Object{"path": path, "partitionValues": Object{}, "size": 1, "modificationTime": 1, "dataChange": true}
	for name, value := range more {
		fields[name] = value
	}
	return Object{kind: fields}
}

// EncodeVector returns the deletion vector of some rows, which are distinct.
func EncodeVector(rows []uint64) []byte {
	const magic = 1681511377
	bitmap := roaring64.BitmapOf(rows...)
	bitmap.RunOptimize()
	return append(binary.LittleEndian.AppendUint32(nil, magic), must(bitmap.MarshalBinary())...)
}

// appendFramed adds a vector as a file has it.
func appendFramed(file, vector []byte) []byte {
	file = append(binary.BigEndian.AppendUint32(file, uint32(len(vector))), vector...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(vector))
}

// Vector writes a deletion vector into the table's folder ab, and returns what an action says of it.
func (d *Delta) Vector(rows []uint64) Object {
	id, vector := uuid.New(), EncodeVector(rows)
	WriteFile(filepath.Join(d.Folder, "ab", fmt.Sprintf("deletion_vector_%s.bin", id)), appendFramed([]byte{1}, vector))
	return Object{"storageType": "u", "pathOrInlineDv": "ab" + z85(id[:]), "offset": 1, "sizeInBytes": len(vector), "cardinality": len(rows)}
}

// InlineVector returns a deletion vector that an action holds itself.
func InlineVector(rows []uint64) Object {
	vector := EncodeVector(rows)
	padded := append(vector, make([]byte, -len(vector)&3)...)
	return Object{"storageType": "i", "pathOrInlineDv": z85(padded), "sizeInBytes": len(vector), "cardinality": len(rows)}
}

func z85(bytes []byte) string {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	var text []byte
	for ; len(bytes) > 0; bytes = bytes[4:] {
		word := binary.BigEndian.Uint32(bytes)
		for unit := uint32(85 * 85 * 85 * 85); unit > 0; unit /= 85 {
			text = append(text, digits[word/unit%85])
		}
	}
	return string(text)
}
