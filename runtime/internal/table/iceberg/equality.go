package iceberg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// An equality delete removes the earlier rows that have its values in some fields. The host turns those into
// positions, by reading just these fields of a data file, and the cache keeps the outcome.

// keyFields are the fields that some deletes go by. They may have been dropped since, so they have a schema of their own.
type keyFields struct {
	ids    []int32
	schema *snapshot.Schema
	fields []ir.Field
}

func (t *table) keyFieldsOf(e *entry) (*keyFields, error) {
	if len(e.equalityIDs) == 0 {
		return nil, format.Damaged("the equality deletes in %s go by no field", e.file.Path)
	}
	for _, s := range t.schemas {
		keys := &keyFields{ids: e.equalityIDs, schema: s.Schema}
		for _, id := range e.equalityIDs {
			if i, ok := s.leafByID[id]; ok {
				keys.fields = append(keys.fields, ir.Field{Name: s.Leaves[i].Path, Type: s.Leaves[i].Type, Nullable: true})
			}
		}
		if len(keys.fields) == len(keys.ids) {
			return keys, nil
		}
	}
	return nil, fmt.Errorf("%w: the equality deletes in %s go by the fields %v, and one of those is nested, or of a type that is not read",
		errors.ErrUnsupported, e.file.Path, e.equalityIDs)
}

// eachKey visits that of each row of a data file, or of a file of deletes. A key is valid until visit returns.
func (k *keyFields) eachKey(r *snapshot.Reader, f *snapshot.File, isData bool, visit func(key []byte) error) error {
	file, err := r.OpenParquet(f.Path)
	if err != nil {
		return err
	}
	binding := k.schema.Bind(file.Schema)
	columns := make([]snapshot.Column, len(k.fields))
	for i, field := range k.fields {
		columns[i], err = binding.Column(field, f.Values)
		if err == nil && !isData && columns[i].Constant != nil {
			err = format.Damaged("the file lacks %q, which its deletes go by", ir.PathText(field.Name))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
	}
	var key []byte
	return file.EachRow(columns, func(values []ir.Datum) error {
		key = key[:0]
		for i, value := range values {
			key = appendKey(key, k.fields[i].Type, value)
		}
		return visit(key)
	})
}

// appendKey gives equal values equal bytes. Here a NULL equals a NULL.
func appendKey(key []byte, t ir.Type, value ir.Datum) []byte {
	switch {
	case value.Null:
		return append(key, 0)
	case t.Rep() == ir.Str:
		return append(binary.AppendUvarint(key, uint64(len(value.Str))+1), value.Str...)
	case t.IsFloat() && math.IsNaN(value.Float()):
		value.Const = ir.FloatConst(math.NaN())
	}
	return t.AppendItem(append(key, 1), value.Const)
}

// addEqual adds the rows of a data file whose keys the group deletes after a sequence number.
func (g *deleteGroup) addEqual(r *snapshot.Reader, all *roaring.Bitmap, data *snapshot.File, sequence int64) error {
	latest, err := snapshot.Once(r, "keys "+string(g.digests[0][:]), func() (map[string]int64, error) { return g.readKeys(r) })
	if err != nil {
		return err
	}
	var row uint32
	return g.keys.eachKey(r, data, true, func(key []byte) error {
		if last, ok := latest[string(key)]; ok && last > sequence {
			all.Add(row)
		}
		row++
		return nil
	})
}

// readKeys returns the last sequence number at which each key is deleted. So a row takes one look, however many files there are.
func (g *deleteGroup) readKeys(r *snapshot.Reader) (map[string]int64, error) {
	latest := map[string]int64{}
	var mu sync.Mutex
	err := r.ForEach(len(g.entries), func(i int) error {
		e, meter := g.entries[i], r.NewMeter()
		return g.keys.eachKey(r, &e.file, false, func(key []byte) error {
			const perKey = 64
			mu.Lock()
			defer mu.Unlock()
			known, isKnown := latest[string(key)]
			if isKnown && known >= e.sequence {
				return nil
			}
			latest[string(key)] = e.sequence
			if isKnown {
				return nil
			}
			return meter.Add(perKey + len(key))
		})
	})
	return latest, err
}
