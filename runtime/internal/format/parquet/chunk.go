package parquet

import (
	"errors"
	"fmt"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// chunk is one column's part of one row group.
type chunk struct {
	format.Chunk
	codec spec.CompressionCodec
	end   int64 // where its pages must end
	// entries counts its levels, and rows those of its row group. Both are 0 unless it is in a nested column.
	entries, rows int64
	err           error // why they cannot be read
}

// mostEntries is the most that a chunk is believed to have.
const mostEntries = 1 << 40

// The reasons why a chunk cannot be read.
var (
	errEncrypted = fmt.Errorf("%w: the column is encrypted", errors.ErrUnsupported)
	errElsewhere = fmt.Errorf("%w: the pages are in another file", errors.ErrUnsupported)
	errMisplaced = format.Damaged("the footer gives the chunk the wrong type, or no place")

	chunkErrors = [...]error{nil, errEncrypted, errElsewhere, errMisplaced}
)

// The bits of a packed chunk's first varint. The index of its error is above them.
const (
	flagBounded = 1 << iota
	flagAnyNull
	flagAnyFilled
	flagFirstError
)

// pack adds the chunk to its column's, in about an eighth of its size.
func (c *chunk) pack(p *format.Packer) {
	stats := &c.Stats
	var flags int64
	for i, err := range chunkErrors {
		if errors.Is(c.err, err) {
			flags = int64(i) * flagFirstError
		}
	}
	if stats.Bounded {
		flags |= flagBounded
	}
	if stats.AnyNull {
		flags |= flagAnyNull
	}
	if stats.AnyFilled {
		flags |= flagAnyFilled
	}
	p.Start()
	p.Put(flags, int64(c.codec), c.Offset, c.Size, c.RawSize, c.end-c.Offset-c.Size, stats.Nulls, stats.Distinct, c.entries, c.rows)
	if stats.Bounded {
		p.Put(int64(stats.Min.Rep))
		packBound(p, stats.Min)
		packBound(p, stats.Max)
	}
}

func packBound(p *format.Packer, bound ir.Const) {
	if bound.Rep != ir.Str {
		p.Put(int64(bound.Bits.Lo), bound.Bits.Hi)
		return
	}
	p.PutString(bound.Str)
}

// packedChunk finds the leaf's chunk of one row group, among the chunks of its top-level column.
func (c *Column) packedChunk(chunks format.Chunks, group int) format.Unpacker {
	if c.within > 0 {
		own := chunks.Unpack(c.within - 1)
		chunks = format.Chunks(own.NextString())
	}
	return chunks.Unpack(group)
}

func (c *Column) unpackChunk(chunks format.Chunks, group int) (described chunk) {
	r := c.packedChunk(chunks, group)
	described.unpack(&r)
	return described
}

func (c *chunk) unpack(r *format.Unpacker) {
	flags := r.Next()
	c.err = chunkErrors[flags/flagFirstError]
	c.codec = spec.CompressionCodec(r.Next())
	c.Offset = r.Next()
	c.Size = r.Next()
	c.RawSize = r.Next()
	c.Scratch = DeviceScratch(c.codec, c.RawSize)
	c.end = c.Offset + c.Size + r.Next()
	c.Stats = format.Stats{Bounded: flags&flagBounded != 0, AnyNull: flags&flagAnyNull != 0, AnyFilled: flags&flagAnyFilled != 0}
	c.Stats.Nulls = r.Next()
	c.Stats.Distinct = r.Next()
	c.entries = r.Next()
	c.rows = r.Next()
	if c.Stats.Bounded {
		rep := ir.Rep(r.Next())
		c.Stats.Min = unpackBound(r, rep)
		c.Stats.Max = unpackBound(r, rep)
	}
}

func unpackBound(r *format.Unpacker, rep ir.Rep) ir.Const {
	bound := ir.Const{Rep: rep}
	if rep != ir.Str {
		bound.Bits.Lo = uint64(r.Next())
		bound.Bits.Hi = r.Next()
		return bound
	}
	bound.Str = r.NextString()
	return bound
}

// Chunk implements format.Decoder.
func (c *Column) Chunk(chunks format.Chunks, group int) format.Chunk {
	described := c.unpackChunk(chunks, group).Chunk
	if c.convertStats != nil {
		described.Stats = c.convertStats(described.Stats)
	}
	return described
}

// CodecsOf returns that of each leaf that is read of one of a split's columns.
func CodecsOf(s format.Split, column int) (codecs []spec.CompressionCodec) {
	c := &s.File.Columns[column]
	for _, leaf := range leavesOf(c) {
		codecs = append(codecs, leaf.unpackChunk(c.Chunks, s.Index).codec)
	}
	return codecs
}
