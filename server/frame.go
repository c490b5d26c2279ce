package server

import (
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of FlightData's fields.
const (
	dataHeaderField = 2
	dataBodyField   = 1000
)

// frame is an encoded FlightData that points to its batch's buffers. Arrow's writer and gRPC's codec would each copy them.
type frame struct {
	parts mem.BufferSlice
	size  int
}

// frameOf leaves the payload to the collector, since gRPC reads its buffers after the send has returned.
func frameOf(payload ipc.Payload) (*frame, error) {
	f := &frame{parts: make(mem.BufferSlice, 1, 8)}
	if err := payload.SerializeBody(f); err != nil {
		return nil, err
	}
	head := protowire.AppendBytes(protowire.AppendTag(nil, dataHeaderField, protowire.BytesType), payload.Meta().Bytes())
	if f.size > 0 {
		head = protowire.AppendVarint(protowire.AppendTag(head, dataBodyField, protowire.BytesType), uint64(f.size))
	}
	f.parts[0] = mem.SliceBuffer(head)
	f.size += len(head)
	return f, nil
}

// Write keeps the bytes, which are a buffer of the batch or padding, and never change.
func (f *frame) Write(part []byte) (int, error) {
	f.parts = append(f.parts, mem.SliceBuffer(part))
	f.size += len(part)
	return len(part), nil
}

// codec is gRPC's own, but for frames.
type codec struct{ encoding.CodecV2 }

func newCodec() codec { return codec{encoding.GetCodecV2(proto.Name)} }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	if f, isFrame := message.(*frame); isFrame {
		return f.parts, nil
	}
	return c.CodecV2.Marshal(message)
}
