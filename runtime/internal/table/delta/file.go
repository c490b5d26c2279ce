package delta

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path"
	"strings"

	"github.com/google/uuid"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// resolve returns the path that a URI of the log's stands for.
func resolve(root snapshot.Root, uri string) (string, error) {
	switch {
	case uri == "":
		return "", format.Damaged("the Delta table's log has a file with no path")
	case localpath.IsWeb(uri):
		return root.Elsewhere(uri)
	case snapshot.IsAbsolute(uri):
		return root.Elsewhere(unescape(uri))
	}
	return root.Below(unescape(uri)), nil
}

// unescape leaves alone a path that its writer did not escape.
func unescape(uri string) string {
	plain, err := url.PathUnescape(uri)
	if err != nil {
		return uri
	}
	return plain
}

// vector says where a deletion vector is.
func (d *vectorDescriptor) vector(root snapshot.Root) (_ snapshot.Deletes, err error) {
	v := &snapshot.Vector{Offset: 1, Size: d.SizeInBytes, Count: d.Cardinality} // a file starts with a byte for its version
	if d.Offset != nil {
		v.Offset = *d.Offset
	}
	const idLength = 20
	text := d.PathOrInlineDv
	switch d.StorageType {
	case "i":
		inline, ok := decodeZ85(text)
		if !ok || v.Size <= 0 || v.Size > int64(len(inline)) {
			return nil, format.Damaged("a deletion vector in the Delta table's log is not in Z85, or has the wrong length")
		}
		v.Inline = string(inline[:v.Size])
	case "u":
		folder := text[:max(len(text)-idLength, 0)]
		id, ok := decodeZ85(text[len(folder):])
		if !ok || len(id) != len(uuid.UUID{}) {
			return nil, format.Damaged("%q names no deletion vector", text)
		}
		v.Path = root.Below(path.Join(folder, fmt.Sprintf("deletion_vector_%s.bin", uuid.UUID(id))))
	case "p":
		v.Path, err = resolve(root, text)
	default:
		err = fmt.Errorf("%w: a deletion vector of the storage type %q", errors.ErrUnsupported, d.StorageType)
	}
	return v, err
}

// decodeZ85 takes five characters for each four bytes.
func decodeZ85(text string) (decoded []byte, ok bool) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	for ; len(text) >= 5; text = text[5:] {
		var word uint64
		for _, character := range []byte(text[:5]) {
			digit := strings.IndexByte(digits, character)
			if digit < 0 {
				return nil, false
			}
			word = word*uint64(len(digits)) + uint64(digit)
		}
		if word > math.MaxUint32 {
			return nil, false
		}
		decoded = binary.BigEndian.AppendUint32(decoded, uint32(word))
	}
	return decoded, text == ""
}

// describe gives a file its partition values and its statistics.
func (s *schema) describe(f *snapshot.File, a *fileAction) error {
	for _, column := range s.partitions {
		value, err := partitionValue(column.Type, lookUp(a.PartitionValues, column.StoredNames[0]))
		if err != nil {
			return format.Damaged("the partition %q of %s: %v", column.Name, f.Path, err)
		}
		f.Values = append(f.Values, snapshot.FieldValue{ID: column.ID, Value: value})
	}
	stats := []byte(a.ParsedStats)
	if a.Stats != "" {
		stats = []byte(a.Stats)
	}
	f.Rows, f.Stats = s.parseStats(stats)
	return nil
}

// lookUp takes a name in any case, as Delta does.
func lookUp(values map[string]string, name string) string {
	if value, ok := values[name]; ok {
		return value
	}
	for key, value := range values {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// partitionValue takes no text as NULL, whatever the type. A timestamp without an offset is in UTC.
func partitionValue(t ir.Type, text string) (ir.Datum, error) {
	switch {
	case text == "":
		return ir.NullDatum(t), nil
	case t.Rep() == ir.Str:
		return ir.Datum{Const: ir.StrConst(text)}, nil
	}
	value, exact, err := parseValue(t, text)
	if err == nil && !exact {
		err = fmt.Errorf("%q has too many digits for a %s", text, t)
	}
	return ir.Datum{Const: value}, err
}
