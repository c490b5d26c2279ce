package gpu

import (
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/runtime/internal/scan"
)

// zstdMemory is the least that leaves room for nvCOMP's scratch space, which no read limit counts.
const zstdMemory = 1 << 30

// decompresses reports whether the device is to decompress the page. Its kernels' offsets are 32 bits.
func (d *passDecoder) decompresses(p *scan.Page) bool {
	if max(p.Size, p.RawSize) > 1<<30 || p.NeedsTranscoding() {
		return false
	}
	// nvCOMP faults on a frame that outgrows its page, so the host takes any page whose sizes disagree.
	if p.FitsItsFrame && min(d.job.Limits.PassBytes, d.job.Device.Limit()) >= zstdMemory {
		_, missing := d.executor.device.Zstd()
		return missing == nil
	}
	return p.Codec == format.Snappy
}

func (d *passDecoder) unsnappy(pages []packedPage) {
	if len(pages) > 0 {
		list := d.upload(bytesOf(pages...))
		d.launch(d.builtin("snappy.cu", "decompress"), int64(len(pages)), wordsOf(pageArgs{list, d.status}))
		d.free(list)
	}
}

func (d *passDecoder) unzstd(pages []packedPage) {
	if len(pages) == 0 {
		return
	}
	const sources, sourceSizes, targets, targetSizes, owners, written, statuses, arrays = 0, 1, 2, 3, 4, 5, 6, 7
	count := int64(len(pages))
	words := make([]int64, arrays*count)
	var largest, total int64
	for i, p := range pages {
		for array, word := range []int64{sources: int64(p.source), sourceSizes: p.sourceSize, targets: int64(p.target), targetSizes: p.targetSize, owners: p.owner} {
			words[array*len(pages)+i] = word
		}
		largest, total = max(largest, p.targetSize), total+p.targetSize
	}
	table := d.upload(bytesOf(words...))
	array := func(which int64) cuda.Ptr { return at(table, 8*which*count) }
	batch := cuda.ZstdBatch{
		Pages: count, Sources: array(sources), SourceSizes: array(sourceSizes), Targets: array(targets), TargetSizes: array(targetSizes),
		Written: array(written), Statuses: array(statuses),
	}
	zstd, _ := d.executor.device.Zstd() // decompresses has found it
	d.do(func(cuda.Device) (err error) {
		batch.ScratchBytes, err = zstd.ScratchBytes(count, largest, total)
		return err
	})
	batch.Scratch = d.alloc(batch.ScratchBytes)
	d.flush()
	d.do(func(cuda.Device) error { return zstd.Decompress(batch, d.stream) })
	d.launchOver("zstd.cu", "check_zstd", count, wordsOf(zstdCheckArgs{count, batch.TargetSizes, batch.Written, array(owners), batch.Statuses, d.status}))
	d.free(table, batch.Scratch)
}
