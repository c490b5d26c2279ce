package cpu

import (
	"context"
	"iter"
	"sort"
	"sync/atomic"
	"time"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// source is a pipeline's input, cut into tasks.
type source struct {
	tasks   iter.Seq2[task, error]
	rows    int // the most in one vector
	release func()
}

// task is a run of rows that one worker takes.
type task struct {
	rows int64
	// firstRow is the number of the first among the source's rows, those that a scan skips included.
	firstRow int64
	bytes    int64 // that it holds for decompression
	// split is the one that the rows are from, in a scan.
	split format.Split
	read  func(ctx context.Context, w *worker, visit visitor) error
	// skip, if set, is called in place of read if the rows turn out not to be needed.
	skip func()
}

// A visitor is given rows [from, to) of a batch, which is valid until it returns. Its worker has the batch's gaps.
type visitor func(batch *column.Batch, from, to int) error

// block is some of a source's rows that are in memory.
type block struct {
	firstRow int64
	batch    *column.Batch
}

func (b block) end() int64 { return b.firstRow + int64(b.batch.Rows) }

// appendBlocks adds batches that follow one another, from a row on.
func appendBlocks(blocks []block, firstRow int64, batches ...*column.Batch) []block {
	for _, batch := range batches {
		blocks = append(blocks, block{firstRow, batch})
		firstRow += int64(batch.Rows)
	}
	return blocks
}

func (r *run) source(ctx context.Context, step *exec.Step) (source, error) {
	src := source{rows: int(min(r.job.Limits.PieceRows, vectorRows)), release: func() {}}
	batches := []*column.Batch{{Rows: int(step.Length)}}
	switch {
	case step.Scan != nil:
		return r.scanSource(ctx, step, src)
	case step.State != nil:
		contents, err := r.contents(ctx, step.State)
		if err != nil {
			return src, err
		}
		batches = nil
		total := 0
		for _, rows := range contents {
			batches = append(batches, rows.Batch())
			total += rows.Rows
		}
		if !makesRows(step.Pipeline) { // to allocate long vectors would take most of a recursion's short turn
			src.rows = max(min(src.rows, total), 1)
		}
	}
	src.tasks = blockTasks(appendBlocks(nil, 0, batches...), exec.Window{End: exec.Unbounded}, src.rows)
	return src, nil
}

// makesRows reports whether a row of a pipeline's source may become several, or several items.
func makesRows(p *ir.Pipeline) (makes bool) {
	p.Body.Walk(func(v *ir.Value) { makes = makes || v.Op.IsProbe() || v.Op == ir.OpSeries || v.Op == ir.OpCollect })
	return makes
}

func (r *run) scanSource(ctx context.Context, step *exec.Step, src source) (source, error) {
	scan, err := r.job.NewScan(ctx, step.Pipeline)
	if err == nil {
		err = scan.Learn(step.Pipeline, r)
	}
	if err != nil {
		return src, err
	}
	src.rows = r.decodedRows(step.Scan.Columns)
	if r.job.InMemory {
		resident, err := r.openResident(ctx, step.Scan, scan.Splits)
		if err != nil {
			return src, err
		}
		src.tasks = r.residentTasks(ctx, resident, scan.Splits, src.rows)
		src.release = resident.Close
	} else {
		src.tasks = r.fileTasks(ctx, scan.Splits, step.Scan.Columns)
	}
	return pruned(src, scan, step), nil
}

// pruned has each task of a scan decide, once its turn has come, whether its rows are still needed.
func pruned(src source, scan *exec.Scan, step *exec.Step) source {
	var unread atomic.Int64
	tasks, release := src.tasks, src.release
	src.release = func() {
		step.Rows -= unread.Load()
		release()
	}
	src.tasks = func(yield func(task, error) bool) {
		for t, err := range tasks {
			read := t.read
			t.read = func(ctx context.Context, w *worker, visit visitor) error {
				if !scan.Needs(t.split) {
					unread.Add(t.rows)
					if t.skip != nil {
						t.skip()
					}
					return nil
				}
				scan.Take(t.split, t.rows)
				err := read(ctx, w, visit)
				w.showTopK(scan)
				return err
			}
			if !yield(t, err) {
				return
			}
		}
	}
	return src
}

// splitTasks covers those of the blocks' rows that are in some splits.
func splitTasks(splits []table.Split, blocks []block, vector int) iter.Seq2[task, error] {
	return func(yield func(task, error) bool) {
		for _, split := range splits {
			for t := range blockTasks(blocks, exec.Window{First: split.FirstRow, End: split.FirstRow + split.Rows()}, vector) {
				t.split = split.Split
				if !yield(t, nil) {
					return
				}
			}
		}
	}
}

// blockTasks covers those of the blocks' rows that are in a window.
func blockTasks(blocks []block, wanted exec.Window, vector int) iter.Seq2[task, error] {
	const taskRows = 64 * vectorRows
	return func(yield func(task, error) bool) {
		skipped := sort.Search(len(blocks), func(i int) bool { return blocks[i].end() > wanted.First })
		for _, b := range blocks[skipped:] {
			if b.firstRow >= wanted.End {
				return
			}
			own := wanted.After(b.firstRow).Clamp(int64(b.batch.Rows))
			for first := own.First; first < own.End; first += taskRows {
				end := min(first+taskRows, own.End)
				read := func(_ context.Context, w *worker, visit visitor) (err error) {
					defer w.run.job.Timeline.Since(w.run.job.Timeline.Now(), timeline.Kernels)
					for from := int(first); from < int(end) && err == nil; from += vector {
						err = visit(b.batch, from, min(from+vector, int(end)))
					}
					return err
				}
				if !yield(task{rows: end - first, firstRow: b.firstRow + first, read: read}, nil) {
					return
				}
			}
		}
	}
}

// decodedRows returns how many rows of these fields to decode at once.
func (r *run) decodedRows(fields []ir.Field) int {
	var rowBytes int64
	for _, field := range fields {
		rowBytes += vec.New(field.Type.Rep(), 1).Bytes() + 1
	}
	return int(min(r.job.Limits.RowsPerPiece(rowBytes), vectorRows))
}

func (r *run) fileTasks(ctx context.Context, splits []table.Split, fields []ir.Field) iter.Seq2[task, error] {
	// A huge split is cut so that every core gets a part, within the limit.
	target := table.Target{Rows: 1, Bytes: min(r.job.Limits.PassBytes/int64(r.cores), 128<<20), WholeFiles: r.job.Limits.WholeFiles}
	target.Account = r.job.Host
	return func(yield func(task, error) bool) {
		for pass, err := range table.Passes(ctx, splits, target) {
			spanDone := func() {}
			if err == nil && (target.WholeFiles || pass.IsFetched()) {
				spanDone, err = r.preload(ctx, pass)
			}
			if err != nil {
				yield(task{}, err)
				return
			}
			for i := range pass.Spans {
				read := func(ctx context.Context, w *worker, visit visitor) error {
					defer spanDone()
					return w.readSpan(ctx, &pass.Spans[i], pass.Gaps[i], fields, visit)
				}
				span := &pass.Spans[i]
				bytes := pass.Bytes / int64(len(pass.Spans))
				rows := span.Count - pass.Gaps[i].Count(0, span.Count)
				if !yield(task{rows: rows, firstRow: pass.FirstRows[i], bytes: bytes, split: span.Split, read: read, skip: spanDone}, nil) {
					return
				}
			}
		}
	}
}

// preload reads all that a pass uses of its file, and holds that until each of its spans is done.
func (r *run) preload(ctx context.Context, pass *table.Pass) (spanDone func(), err error) {
	release, err := pass.Preload(ctx, r.job.Host)
	var done atomic.Int64
	return func() {
		if done.Add(1) == int64(len(pass.Spans)) {
			release()
		}
	}, err
}

func (w *worker) readSpan(ctx context.Context, span *format.Span, deleted table.Gaps, fields []ir.Field, visit visitor) error {
	job := w.run.job
	clock := job.Timeline
	if w.reader == nil {
		w.meter = format.Meter{Bytes: &job.Counters.BytesRead, Decoded: &job.Counters.HostDecodedBytes, Clock: clock}
		w.reader = span.File.Header.Layout.NewReader(format.ReadOptions{
			Fields:          fields,
			BatchRows:       w.run.decodedRows(fields),
			Lazy:            w.pipeline != nil,
			Account:         job.Host,
			VerifyChecksums: job.Limits.VerifyChecksums,
			Meter:           &w.meter,
		})
	}
	start := clock.Now()
	w.meter.Time, w.meter.Loading = 0, 0
	var running time.Duration
	var first int64 // of the next batch, in the span
	cursor := deleted.From(0)
	defer func() { w.gaps = w.gaps[:0] }()
	err := w.reader.Read(ctx, span, func(batch *column.Batch) error {
		job.Counters.Pieces.Add(1)
		before := clock.Now()
		w.gaps.take(cursor, first, batch.Rows)
		first += int64(batch.Rows)
		err := visit(batch, 0, batch.Rows)
		running += clock.Now() - before
		return err
	})
	if clock != nil { // the three kinds of work take turns too quickly to show, so their totals are laid end to end
		read, decoded := start+w.meter.Time, clock.Now()-running+w.meter.Loading
		clock.Add(timeline.Span{Activity: timeline.Read, Start: start, End: read})
		clock.Add(timeline.Span{Activity: timeline.Decode, Start: read, End: decoded})
		clock.Since(decoded, timeline.Kernels)
	}
	return err
}
