package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// readThrift decodes the struct that starts at offset and ends by end, and returns its length.
// v may alias the window.
func readThrift(h *store.Handle, what string, v any, offset, end int64, window *[]byte) (length int, err error) {
	decode := func(b []byte) (int, error) { return unmarshal(b, v) }
	return readWidening(h, what, decode, offset, end, window, func(int64) error { return nil })
}

// readWidening widens the window only for as long as the bytes make sense to decode, and reserve allows.
func readWidening(h *store.Handle, what string, decode func([]byte) (int, error), offset, end int64, window *[]byte, reserve func(int64) error) (int, error) {
	// A guess that went past what is at hand would cost a remote file a request.
	first := cmp.Or(h.AtHand(offset), end-offset)
	for most := min(first, end-offset); ; most = end - offset {
		b := (*window)[:min(int64(len(*window)), most)]
		if err := h.Read(b, offset); err != nil {
			return 0, err
		}
		length, err := decode(b)
		if err == nil {
			return length, nil
		}
		cutShort := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if !cutShort || offset+int64(len(b)) == end {
			return 0, format.Damaged("cannot read the %s at byte %d: %v", what, offset, err)
		}
		size := min(8*int64(len(*window)), end-offset)
		if err := reserve(size); err != nil {
			return 0, fmt.Errorf("cannot hold the %s: %w", what, err)
		}
		*window = make([]byte, size)
	}
}

// encodedFields are the fields of a struct, which have been walked but not decoded.
type encodedFields map[thrift.Field][]byte

// split finds the fields of the struct at the start of b, and returns its length.
func (fields *encodedFields) split(b []byte) (length int, err error) {
	*fields = encodedFields{}
	r := new(thrift.CompactProtocol).NewReaderFromBytes(b)
	var lastID int16
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return r.BytesRead(), err
		}
		if field.Delta {
			field.ID += lastID
		}
		lastID = field.ID
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE { // the type is the value
			continue
		}
		start := r.BytesRead()
		if err := walk(r, field.Type, 1); err != nil {
			return 0, err
		}
		(*fields)[thrift.Field{ID: field.ID, Type: field.Type}] = b[start:r.BytesRead()]
	}
}

// of returns nil if the struct has no such field of that type.
func (fields *encodedFields) of(id int16, t thrift.Type) []byte {
	return (*fields)[thrift.Field{ID: id, Type: t}]
}

// decodeField leaves v as it is for a field that is absent. v may alias the bytes.
func decodeField(encoded []byte, v any) error {
	if encoded == nil {
		return nil
	}
	return thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(encoded)).Decode(v)
}

// unmarshal first walks the struct, since the library believes any length and follows any depth.
func unmarshal(b []byte, v any) (length int, err error) {
	r := new(thrift.CompactProtocol).NewReaderFromBytes(b)
	if err := walkStruct(r, 0); err != nil {
		return 0, err
	}
	r.ResetBytes(b)
	err = thrift.NewDecoder(r).Decode(v)
	return r.BytesRead(), err
}

func walkStruct(r thrift.Reader, depth int) error {
	for {
		field, err := r.ReadField()
		if err != nil || field.Type == thrift.STOP {
			return err
		}
		if field.Type == thrift.TRUE || field.Type == thrift.FALSE { // the type is the value
			continue
		}
		if err := walk(r, field.Type, depth+1); err != nil {
			return err
		}
	}
}

func walk(r thrift.Reader, t thrift.Type, depth int) (err error) {
	const maxDepth = 32 // Parquet's own structs need 8
	if depth > maxDepth {
		return errors.New("it nests too deep")
	}
	switch t {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = r.ReadInt8()
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = r.ReadFloat64()
	case thrift.BINARY:
		_, err = r.ReadBytes()
	case thrift.STRUCT:
		err = walkStruct(r, depth)
	case thrift.LIST, thrift.SET:
		var list thrift.List
		for list, err = r.ReadList(); err == nil && list.Size > 0; list.Size-- {
			err = walk(r, list.Type, depth+1)
		}
	case thrift.MAP:
		var pairs thrift.Map
		for pairs, err = r.ReadMap(); err == nil && pairs.Size > 0; pairs.Size-- {
			err = walk(r, pairs.Key, depth+1)
			if err == nil {
				err = walk(r, pairs.Value, depth+1)
			}
		}
	default:
		err = fmt.Errorf("a value has the unknown type %d", t)
	}
	return err
}
