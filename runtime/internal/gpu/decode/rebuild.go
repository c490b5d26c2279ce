package decode

import (
	"context"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

// needsRebuilding reports whether a page has its values in parts, which cannot be put together as they are decoded.
func needsRebuilding(encoding abi.Encoding, storedWidth int64) bool {
	return encoding == abi.EncodingDeltaPrefixes || encoding == abi.EncodingByteStreams && storedWidth > abi.WidestJoined
}

// rebuildPages gives the values of such pages a place of their own, where decoding finds each whole.
func (p *pass) rebuildPages(ctx context.Context) error {
	var pages []*abi.Page
	var list []abi.Page
	all := slices.Clone(p.pages)
	p.eachLeaf(func(_ *assembly, l *leaf) {
		if !l.column.LevelsOnly {
			all = append(all, l.pages)
		}
	})
	for _, column := range all {
		for i := range column {
			page := &column[i].item
			if needsRebuilding(page.Encoding, page.StoredWidth) {
				pages = append(pages, page)
				list = append(list, *page)
			}
		}
	}
	if len(pages) == 0 {
		return nil
	}
	q := p.queue
	rebuilt := make([]abi.Rebuilt, len(pages))
	args := abi.RebuildArgs{Pages: q.Upload(abi.Bytes(list...)), Rebuilt: q.Alloc(int64(len(abi.Bytes(rebuilt...)))), Status: p.status}
	p.launch(rebuildMeasurer, int64(len(pages)), abi.Words(args))
	if _, err := p.fetchStatus(); err != nil {
		return err
	}
	if err := q.Download(abi.Bytes(rebuilt...), args.Rebuilt); err != nil {
		return err
	}
	if err := p.placeRebuilt(ctx, pages, rebuilt); err != nil {
		return err
	}
	q.UploadTo(args.Rebuilt, abi.Bytes(rebuilt...))
	p.launch(rebuilder, int64(len(pages)), abi.Words(args))
	q.Free(args.Pages, args.Rebuilt)
	return q.Err()
}

// placeRebuilt allocates for what has been measured, and tells the pages where their values will be.
func (p *pass) placeRebuilt(ctx context.Context, pages []*abi.Page, rebuilt []abi.Rebuilt) error {
	const endBytes = 4
	var total int64
	for i, page := range pages {
		if rebuilt[i].Size > math.MaxInt32 {
			return p.wrap(page.Owner, parquet.ErrHugePage)
		}
		total += device.RoundUp(rebuilt[i].Size, wordBytes)
		if page.Storage == abi.StorageBytes {
			total += device.RoundUp(rebuilt[i].Count*endBytes, wordBytes)
		}
	}
	if err := p.awaitRoom(ctx, total); err != nil {
		return err
	}
	var next cuda.Ptr
	if !p.decoder.ExactAllocations {
		next = p.queue.Alloc(total)
	}
	for i, page := range pages {
		r := &rebuilt[i]
		r.Bytes = p.takeBuffer(&next, device.RoundUp(r.Size, wordBytes))
		page.Encoding = abi.EncodingPlain
		if page.Storage == abi.StorageBytes {
			r.Ends = p.takeBuffer(&next, device.RoundUp(r.Count*endBytes, wordBytes))
			page.Encoding = abi.EncodingStringEnds
		}
		page.Rebuilt = *r
	}
	return p.queue.Err()
}
