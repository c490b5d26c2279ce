package gpu

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// decompressor is one of the runtime's files, whose kernel takes a page in each block.
type decompressor struct {
	file string
	// largest is the size of page that its offsets reach.
	largest int
}

var decompressors = map[format.CompressionCodec]decompressor{
	format.Snappy: {"snappy.cu", 1 << 30},
	format.Zstd:   {"zstd.cu", 1<<27 - 2},
}

// decompresses reports whether the device is to decompress the page.
func decompresses(p *scan.Page) bool {
	kernel, found := decompressors[p.Codec]
	return found && max(p.Size, p.RawSize) <= kernel.largest && !p.NeedsTranscoding()
}

// scratchBytes holds any one of a Zstd page's blocks, and most often the eight that the kernel takes at once.
func scratchBytes(p *scan.Page) int64 {
	if p.Codec != format.Zstd {
		return 0
	}
	const perBlock, most = 2 * wordBytes, 1536 << 10 // a block pads its literals, and starts with an empty sequence
	return min(roundUp(scan.DeviceScratch(p.Codec, int64(p.RawSize)), wordBytes)+8*perBlock, most)
}

// wordBytes is how the decompressors' buffers are aligned.
const wordBytes = 8

// padded lets pages follow one another aligned, and so cross in one copy. The bytes after one in its file can always be read.
func padded(size int) int64 { return roundUp(int64(size), wordBytes) }

// inboxBytes is what a page takes until it has been decompressed.
func inboxBytes(p *scan.Page) int64 { return padded(p.Size) + scratchBytes(p) }

func (d *passDecoder) launchDecompression(codec format.CompressionCodec, pages []packedPage) {
	list := d.upload(bytesOf(pages...))
	d.launch(d.builtin(decompressors[codec].file, "decompress"), int64(len(pages)), wordsOf(pageArgs{list, d.status}))
	d.free(list)
}
