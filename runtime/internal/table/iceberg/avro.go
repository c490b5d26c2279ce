package iceberg

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table/snapshot"
)

// eachRecord visits those of an Avro file.
func eachRecord[T any](r *snapshot.Reader, stored []byte, visit func(*ocf.Reader, *T) error) error {
	header, blocks, err := plainHeader(stored)
	if err != nil {
		return format.Damaged("not an Avro file: %v", err)
	}
	// One block is unpacked at a time, and some writers make only one.
	const mostRatio, leastBlock = 1000, 1 << 20
	largestBlock := max(min(mostRatio*int64(len(stored)), r.Account.Limit()/8), leastBlock)
	file, err := ocf.NewReader(io.MultiReader(bytes.NewReader(header), bytes.NewReader(blocks)),
		ocf.WithSchemaOpts(avro.WithLaxNames(nil)), ocf.WithDecodeOpts(avro.SkipUnknown()),
		ocf.WithMaxBlockBytes(int64(len(stored))), ocf.WithMaxDecompressedBlockBytes(largestBlock))
	if err != nil {
		return format.Damaged("%v", err)
	}
	defer func() { _ = file.Close() }()
	for r.Err() == nil {
		var record T
		err := file.Decode(&record)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return format.Damaged("%v", err)
		}
		if err := visit(file, &record); err != nil {
			return err
		}
	}
	return r.Err()
}

const avroMagic = "Obj\x01"

var headerSchema = avro.MustParse(`{"type": "map", "values": "bytes"}`)

// plainHeader returns a file's header with a schema that says only how its bytes lie, and then the rest of the file.
// So the library leaves a partition's values as they are stored, and takes the wrong defaults that Java's lets pass.
func plainHeader(stored []byte) (header, rest []byte, err error) {
	rest, isAvro := bytes.CutPrefix(stored, []byte(avroMagic))
	if !isAvro {
		return nil, nil, errors.New("it does not start as one")
	}
	var entries map[string][]byte
	rest, err = headerSchema.Decode(rest, &entries)
	if err != nil {
		return nil, nil, err
	}
	var tree any
	if err := json.Unmarshal(entries["avro.schema"], &tree); err != nil {
		return nil, nil, err
	}
	dropAnnotations(tree)
	entries["avro.schema"], err = json.Marshal(tree)
	if err != nil {
		return nil, nil, err
	}
	header, err = headerSchema.AppendEncode([]byte(avroMagic), entries)
	return header, rest, err
}

func dropAnnotations(tree any) {
	switch tree := tree.(type) {
	case []any:
		for _, item := range tree {
			dropAnnotations(item)
		}
	case map[string]any:
		for key, item := range tree {
			switch key {
			case "type", "fields", "items", "values":
				dropAnnotations(item)
			case "name", "namespace", "size", "symbols":
			default:
				delete(tree, key)
			}
		}
	}
}
