package gpu

import (
	"slices"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/pack"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/state"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

const (
	// batchesAhead is how many batches are being copied up while the kernel runs on one.
	batchesAhead = 2
	// maxUploadBytes ends a batch. The link takes far longer over so many than a launch and a wait do.
	maxUploadBytes = 32 << 20
	// A kernel reads a column in the host's memory in place if it wants at most one part in sparseRatio of the rows.
	sparseRatio = 16
)

// tierReader runs one pipeline over a scan's segments, from whichever tier has each column.
type tierReader struct {
	*residentJob
	scan     *residentScan
	pipeline *ir.Pipeline
	states   *state.Set
	consume  func(input) error

	// left is what no batch has yet. laterRows counts the rows that the kernel has yet to be given.
	left      []wantedRows
	laterRows int64
	// ahead are the batches that have been started, in order.
	ahead      []*segmentBatch
	idleQueues []*device.Queue
}

// wantedRows is those of a segment that a pipeline has to read.
type wantedRows struct {
	segment *cachedSegment
	windows []exec.Window
}

func (w wantedRows) count() (rows int64) {
	for _, window := range w.windows {
		rows += window.Rows()
	}
	return rows
}

// segmentBatch is neighbouring segments that one call of the kernel takes, or that are streamed together.
type segmentBatch struct {
	wanted []wantedRows
	// inFiles is set if each segment lacks a column. The batch then has nothing else.
	inFiles bool

	input input
	// held keeps the copies that the batch reads, and deviceBytes counts those on the device.
	held        []*cachedCopy
	deviceBytes int64
	// queue, if set, is copying some of them up.
	queue       *device.Queue
	uploads     []upload
	uploadBytes int64
}

// upload is a column's copy that is on its way from the host, in a buffer of the batch's queue.
type upload struct {
	column cachedColumn
	moved  pack.Column
	bytes  int64
}

// read gives consume the rows that a pipeline needs of its scan, in order.
func (r *residentJob) read(p *ir.Pipeline, states *state.Set, consume func(input) error) error {
	scan := r.scans[p.Scan]
	windows, err := r.job.PruneZones(p, states, exec.ZonesOf(scan.Segments))
	if err != nil {
		return err
	}
	t := &tierReader{residentJob: r, scan: scan, pipeline: p, states: states, consume: consume}
	t.left = make([]wantedRows, 0, len(scan.Segments))
	for i, segment := range scan.Segments {
		wanted := wantedRows{segment, windows[i]}
		if wanted.count() > 0 {
			t.left = append(t.left, wanted)
			t.laterRows += wanted.count()
		}
	}
	defer t.close()
	err = t.startBatches()
	for err == nil && len(t.ahead) > 0 {
		err = t.runBatch()
	}
	return err
}

func (t *tierReader) close() {
	for _, b := range t.ahead {
		t.finish(b)
	}
	for _, q := range t.idleQueues {
		q.Close()
	}
}

// runBatch takes the first of those that were started.
func (t *tierReader) runBatch() error {
	b := t.ahead[0]
	t.ahead = t.ahead[1:]
	defer t.finish(b)
	if b.queue != nil {
		start := t.job.Timeline.Now()
		if err := b.queue.Wait(); err != nil {
			return err
		}
		t.job.Timeline.Since(start, timeline.Copy)
	}
	if err := t.startBatches(); err != nil {
		return err
	}
	t.settleBorrowing(b)
	if b.inFiles {
		return t.stream(b.wanted)
	}
	for _, wanted := range b.wanted {
		t.laterRows -= wanted.count()
	}
	b.input.laterRows = t.laterRows
	if err := t.consume(b.input); err != nil {
		return err
	}
	for _, u := range b.uploads { // keeping one costs nothing, now that it has been copied
		if t.admitsToDevice(u.column, u.bytes) {
			t.cache.onDevice.Put(u.column, t.cache.detach(b.queue, u.moved, u.moved.Buffer.Start))
		}
	}
	return nil
}

// finish waits for all work on a batch, and lets go of its memory.
func (t *tierReader) finish(b *segmentBatch) {
	_ = t.source.consumer.Wait() // the queue keeps the error
	if b.queue != nil {
		_ = b.queue.Wait() // a batch that has run has seen the error
		b.queue.FreeAll()
		t.idleQueues = append(t.idleQueues, b.queue)
	}
	release(b.held)
}

func release(copies []*cachedCopy) {
	for _, c := range copies {
		c.Release()
	}
}

// settleBorrowing lets the sink point to a batch's long strings only if those can stay on the device.
func (t *tierReader) settleBorrowing(b *segmentBatch) {
	sink := t.pipeline.Sink()
	if !t.states.Borrows(sink) {
		return
	}
	texts := slices.DeleteFunc(slices.Clone(b.held), func(c *cachedCopy) bool { return !c.Data.HasLongText })
	isOnHost := func(c *cachedCopy) bool { return c.Data.pinned != nil }
	if b.inFiles || slices.ContainsFunc(texts, isOnHost) || !t.lend(texts) {
		t.states.StopBorrowing(sink)
	}
}

func (t *tierReader) startBatches() error {
	for len(t.ahead) < batchesAhead && len(t.left) > 0 {
		b := &segmentBatch{}
		t.ahead = append(t.ahead, b)
		if err := t.fill(b); err != nil {
			return err
		}
	}
	return nil
}

// fill gives a new batch segments that are read alike, and starts copying what the host has of them.
func (t *tierReader) fill(b *segmentBatch) error {
	// What a batch holds cannot give way to a state that grows, so it is little if memory is short.
	maxDeviceBytes := max(t.limit/32, t.job.Device.Unused()/4)
	var previous []*residentColumn
	for len(t.left) > 0 && b.deviceBytes <= maxDeviceBytes && b.uploadBytes <= min(maxUploadBytes, t.limit/64) {
		wanted := t.left[0]
		copies, isResident := t.use(wanted.segment)
		columns := make([]*residentColumn, len(copies))
		for i, c := range copies {
			columns[i] = c.Data
		}
		layouts := b.input.layouts
		if !areAlike(columns, previous) {
			layouts = t.scan.layoutsOf(columns)
		}
		previous = columns
		isAlike := b.inFiles == !isResident && slices.Equal(b.input.layouts, layouts)
		if len(b.wanted) > 0 && !isAlike {
			release(copies)
			return nil
		}
		t.left = t.left[1:]
		b.wanted = append(b.wanted, wanted)
		b.inFiles = !isResident
		b.input.layouts = layouts
		b.held = append(b.held, copies...)
		if !isResident {
			continue
		}
		if err := t.add(b, wanted, columns); err != nil {
			return err
		}
	}
	return nil
}

// use returns the highest copy of each of a segment's columns, unless one has none.
func (t *tierReader) use(segment *cachedSegment) (copies []*cachedCopy, isResident bool) {
	copies = make([]*cachedCopy, 0, len(segment.Columns))
	for _, column := range segment.Columns {
		c := t.cache.onDevice.Use(column)
		if c == nil {
			c = t.cache.onHost.Use(column)
		}
		if c == nil {
			release(copies)
			return nil, false
		}
		copies = append(copies, c)
	}
	return copies, true
}

// add makes a resident segment a part of a batch's input.
func (t *tierReader) add(b *segmentBatch, wanted wantedRows, columns []*residentColumn) error {
	segment := wanted.segment
	share := float64(wanted.count()) / float64(segment.Rows)
	data := make([]abi.ColumnData, len(columns))
	for i, c := range columns {
		data[i] = c.Data
		wantedBytes := int64(share * float64(c.Bytes()))
		if c.pinned == nil {
			b.deviceBytes += c.Bytes()
			t.job.Counters.DeviceCacheBytes.Add(wantedBytes)
			continue
		}
		if share*sparseRatio > 1 {
			if err := t.giveQueue(b); err != nil {
				return err
			}
			if moved, ok := t.startUpload(b, segment.Columns[i], c); ok {
				data[i] = moved.Data
				wantedBytes = c.Bytes()
			}
		}
		t.job.Counters.HostCacheBytes.Add(wantedBytes)
	}
	for _, w := range wanted.windows {
		b.input.segments = append(b.input.segments, state.Segment{Begin: w.First, End: w.End, Columns: data, Position: segment.FirstRow})
	}
	return nil
}

// giveQueue sees that a batch has one of its own, so that it can be waited for while later ones are copied.
func (t *tierReader) giveQueue(b *segmentBatch) (err error) {
	last := len(t.idleQueues) - 1
	switch {
	case b.queue != nil:
	case last >= 0:
		b.queue = t.idleQueues[last]
		t.idleQueues = t.idleQueues[:last]
	default:
		b.queue, err = t.client.NewQueue(device.Background)
	}
	return err
}

// startUpload is false if the device cannot spare the room. The kernel then reads the host's copy in place.
func (t *tierReader) startUpload(b *segmentBatch, column cachedColumn, c *residentColumn) (moved pack.Column, ok bool) {
	b.uploadBytes += c.Bytes()
	if c.Bytes() > t.job.Device.Available()/4 {
		return moved, false
	}
	start, err := b.queue.TryAlloc(c.Buffer.Size)
	if err != nil {
		return moved, false
	}
	b.queue.UploadPinned(start, c.pinned)
	moved = c.MovedTo(start)
	b.uploads = append(b.uploads, upload{column: column, moved: moved, bytes: c.Bytes()})
	return moved, true
}

// stream reads some segments from their files: each split that has a row that is wanted.
func (t *tierReader) stream(all []wantedRows) error {
	fields := t.scan.Fields
	var splits []table.Split
	for _, wanted := range all {
		t.laterRows -= wanted.count()
		candidates, err := wanted.segment.Splits(fields)
		if err != nil {
			return err
		}
		splits = append(splits, slices.DeleteFunc(candidates, func(s table.Split) bool { return !wanted.touches(s) })...)
	}
	cursor := &splitCursor{splits: splits, numbersRows: t.pipeline.Body.UsesPosition()}
	pieces := pull(t.source.pieces(request{Splits: splits, Fields: fields}))
	defer pieces.stop()
	return cursor.feed(pieces, fields, t.laterRows, t.consume)
}

func (w wantedRows) touches(split table.Split) bool {
	first := split.FirstRow - w.segment.FirstRow
	return slices.ContainsFunc(w.windows, func(window exec.Window) bool {
		return window.First < first+split.Rows() && first < window.End
	})
}
