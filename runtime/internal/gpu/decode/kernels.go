package decode

import (
	"context"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// kernel is one of package kernels. Each file is compiled by itself, so a query pays only for what its pages need.
type kernel struct{ file, name string }

var (
	plainDecoder = kernel{"decode.cu", "decode"}
	deltaDecoder = kernel{"delta.cu", "decode"}
	expander     = kernel{"expand.cu", "expand"}

	rebuildMeasurer = kernel{"rebuild.cu", "measure"}
	rebuilder       = kernel{"rebuild.cu", "rebuild"}

	levelDecoder = kernel{"nest.cu", "decode_levels"}
	rowTrimmer   = kernel{"nest.cu", "trim_rows"}
	slotCounter  = kernel{"nest.cu", "count_slots"}
	summer       = kernel{"nest.cu", "sum"}
	slotPlacer   = kernel{"nest.cu", "place_slots"}
	partMeasurer = kernel{"nest.cu", "measure"}
	slotWriter   = kernel{"nest.cu", "write_slots"}
	viewMaker    = kernel{"nest.cu", "make_views"}

	segmentSurveyor = kernel{"snappy_survey.cu", "survey"}
	segmentJoiner   = kernel{"snappy_survey.cu", "join_segments"}
)

type decompressor struct {
	kernel kernel
	// largest is the size of the largest page that it can take.
	largest int
}

var decompressors = map[spec.CompressionCodec]decompressor{
	spec.Snappy: {kernel{"snappy.cu", "decompress"}, 1 << 30},
	spec.Zstd:   {kernel{"zstd.cu", "decompress"}, 1<<27 - 2},
	spec.Gzip:   {kernel{"gzip.cu", "decompress"}, 1<<28 - 1},
	spec.Lz4Raw: {kernel{"lz4.cu", "decompress"}, 1 << 30},
	spec.Lz4:    {kernel{"lz4.cu", "decompress"}, 1 << 30},
}

// route is how a page's uncompressed bytes come to be on the device.
type route int

const (
	copied route = iota
	decompressedOnDevice
	decompressedOnHost
	// transcoded is for a page that the host also rewrites.
	transcoded
)

func (s storedPage) route() route {
	p := s.page
	switch {
	case s.leaf.NeedsHost(p):
		return transcoded
	case p.Codec == spec.Uncompressed && p.Size == p.RawSize:
		return copied
	case max(p.Size, p.RawSize) <= decompressors[p.Codec].largest && !p.InLZ4Frames:
		return decompressedOnDevice
	}
	return decompressedOnHost
}

// encodingOf is for a page that is not transcoded.
func encodingOf(p *parquet.Page) abi.Encoding {
	switch p.Encoding {
	case spec.Plain:
		return abi.EncodingPlain
	case spec.RLE:
		return abi.EncodingBooleanRuns
	case spec.ByteStreamSplit:
		return abi.EncodingByteStreams
	case spec.DeltaBinaryPacked:
		return abi.EncodingDeltas
	case spec.DeltaLengthByteArray:
		return abi.EncodingDeltaLengths
	case spec.DeltaByteArray:
		return abi.EncodingDeltaPrefixes
	}
	return abi.EncodingIndices
}

func decoderOf(encoding abi.Encoding) kernel {
	if encoding == abi.EncodingDeltas || encoding == abi.EncodingDeltaLengths {
		return deltaDecoder
	}
	return plainDecoder
}

// BuiltinsFor names a kernel in each file of package kernels that decoding some splits is likely to need.
// It judges by the headers of the first split's pages, and leaves any error for decoding to meet.
func BuiltinsFor(ctx context.Context, splits []table.Split) map[string]string {
	builtins := map[string]string{}
	if len(splits) == 0 {
		return builtins
	}
	need := func(k kernel) { builtins[k.file] = k.name }
	first := []format.Span{splits[0].Whole()}
	span := &first[0]
	if parquet.Holds(span.Split) && span.File.Object.Store.IsRemote() {
		guessKernels(span, need)
		return builtins
	}
	grammar, isText := textfile.GrammarOf(span.Split)
	inPages := parquet.Holds(span.Split) && index(ctx, first) == nil
	for column, c := range span.File.Columns {
		if c.Constant == nil && isText {
			need(parserOf(grammar))
			continue
		}
		if c.Constant != nil || !inPages {
			need(expander)
			continue
		}
		if parquet.NestedOf(span, column) != nil {
			need(levelDecoder)
			need(expander)
		}
		for _, pages := range parquet.PagesOf(span)[column] {
			for page := range pages.All() {
				storedPage{span, column, pages.Column, page}.eachKernel(need)
			}
		}
	}
	return builtins
}

// guessKernels goes by a row group's footer alone, for a remote file, whose page headers would each take a request.
func guessKernels(span *format.Span, need func(kernel)) {
	for column, c := range span.File.Columns {
		if c.Constant != nil || parquet.NestedOf(span, column) != nil {
			need(expander)
		}
		if parquet.NestedOf(span, column) != nil {
			need(levelDecoder)
		}
		for _, codec := range parquet.CodecsOf(span.Split, column) {
			need(plainDecoder)
			if d := decompressors[codec]; d.largest > 0 {
				need(d.kernel)
			}
		}
	}
}

func (s storedPage) eachKernel(visit func(kernel)) {
	switch s.route() {
	case transcoded:
		visit(plainDecoder)
		return
	case decompressedOnDevice:
		visit(decompressors[s.page.Codec].kernel)
		if segments(s.page) > 0 {
			visit(segmentSurveyor)
		}
	}
	if s.leaf.LevelsOnly {
		return
	}
	encoding := encodingOf(s.page)
	if needsRebuilding(encoding, int64(s.leaf.Width)) {
		visit(rebuilder)
	}
	visit(decoderOf(encoding))
}
