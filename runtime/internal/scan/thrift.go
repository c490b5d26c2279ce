package scan

import (
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// unmarshal decodes a Thrift value from the start of b, and returns its length. v may alias b.
func unmarshal(b []byte, v any) (n int, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	r := boundedReader{new(thrift.CompactProtocol).NewReaderFromBytes(b), len(b)}
	err = thrift.NewDecoder(r).Decode(v)
	return r.BytesRead(), err
}

// boundedReader keeps a damaged length from causing a huge allocation.
type boundedReader struct {
	thrift.BytesReader
	size int
}

func (r boundedReader) ReadList() (thrift.List, error) {
	l, err := r.BytesReader.ReadList()
	if err == nil && int(l.Size) > r.size-r.BytesRead() {
		err = io.ErrUnexpectedEOF
	}
	return l, err
}

// Discard is how the decoder skips a field that it has no place for. Without it, it would not move.
func (r boundedReader) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
