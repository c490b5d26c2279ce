package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"runtime"

	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// A packet is some numbers, and then blocks of rows, each as its size and its encoding. All that a task sends to
// its peers or answers is packets, since gob would describe its types anew in each.

func appendNumbers(dst []byte, numbers ...int64) []byte {
	dst = binary.AppendVarint(dst, int64(len(numbers)))
	for _, n := range numbers {
		dst = binary.AppendVarint(dst, n)
	}
	return dst
}

func appendBlocks(dst []byte, rows spill.RowSet) ([]byte, error) {
	parts := [][]byte{dst}
	for _, block := range rows {
		encoded, err := block.Encoded()
		if err != nil {
			return nil, err
		}
		parts = append(parts, appendNumbers(nil, block.Rows, block.Bytes, block.Text, int64(len(encoded))), encoded)
	}
	return bytes.Join(parts, nil), nil
}

var errDamaged = errors.New("what a worker sent is damaged")

func cutNumbers(packet []byte) (numbers []int64, rest []byte, err error) {
	count, size := binary.Varint(packet)
	for size > 0 {
		packet = packet[size:]
		if int64(len(numbers)) >= count {
			return numbers, packet, nil
		}
		var n int64
		n, size = binary.Varint(packet)
		numbers = append(numbers, n)
	}
	return nil, nil, errDamaged
}

// readBlocks has hold make a block of each encoding, which is a part of the packet.
func readBlocks(packet []byte, hold func(spill.Size, []byte) (spill.Block, error)) (rows spill.RowSet, err error) {
	for len(packet) > 0 {
		head, rest, err := cutNumbers(packet)
		if err != nil || len(head) != 4 || head[3] < 0 || head[3] > int64(len(rest)) {
			return nil, errDamaged
		}
		block, err := hold(spill.Size{Rows: head[0], Bytes: head[1], Text: head[2]}, rest[:head[3]])
		if err != nil {
			return nil, err
		}
		rows = append(rows, block)
		packet = rest[head[3]:]
	}
	return rows, nil
}

// packetBytes is about the most rows in one packet, before they are encoded.
const packetBytes = 4 << 20

// eachPacket encodes rows on every core, and frees them. Only the last packet has the numbers, after one that marks it.
func eachPacket(ctx context.Context, numbers []int64, rows spill.RowSet, send func([]byte) error) error {
	chunks := rows.Chunks(func(size spill.Size) bool { return size.Bytes <= packetBytes })
	encode := func(i int) ([]byte, error) {
		head := appendNumbers(nil)
		if i >= len(chunks)-1 {
			head = appendNumbers(nil, append([]int64{1}, numbers...)...)
		}
		if len(chunks) == 0 {
			return head, nil
		}
		defer chunks[i].Free()
		return appendBlocks(head, chunks[i])
	}
	if len(chunks) <= 1 {
		packet, err := encode(0)
		if err != nil {
			return err
		}
		return send(packet)
	}
	encoders := &exec.Pool[struct{}, int, []byte]{
		Size: runtime.GOMAXPROCS(0), Ahead: 1,
		NewWorker: func() (struct{}, error) { return struct{}{}, nil },
		Work: func(_ context.Context, _ struct{}, i int, output func([]byte) error) error {
			packet, err := encode(i)
			if err != nil {
				return err
			}
			return output(packet)
		},
	}
	return encoders.Run(ctx, exec.Numbers(len(chunks)), send)
}
