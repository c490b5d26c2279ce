package decode

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/textfile"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// textPass is the records of a pass of CSV or JSON.
type textPass struct {
	parser kernel
	// plans has one for each span.
	plans []*textfile.Plan
	// runs are in the order of their rows, and on the device at args.Runs.
	runs []abi.TextRun
	args abi.TextArgs
}

// parsesText reports whether a split is of text whose fields the device can parse.
func parsesText(s format.Split, fields []ir.Field) bool {
	const mostJSONColumns = 64 // since a thread searches its record anew for each
	grammar, isText := textfile.GrammarOf(s)
	isNested := func(f ir.Field) bool { return f.Type.IsNested() }
	return isText && !slices.ContainsFunc(fields, isNested) && (!grammar.IsJSON || len(fields) <= mostJSONColumns)
}

func parserOf(g textfile.Grammar) kernel {
	if g.IsJSON {
		return kernel{"json_records.cu", "parse"}
	}
	return kernel{"csv.cu", "parse"}
}

// loadText brings the pass's text to the device, and queues the search for its records.
func (p *pass) loadText(ctx context.Context) error {
	newLoader(p).allocate(passSizes{})
	t := &textPass{}
	var size int64
	for i := range p.source.Spans {
		t.plans = append(t.plans, textfile.PlanOf(&p.source.Spans[i]))
		size += t.plans[i].Text.Size
	}
	t.parser = parserOf(t.plans[0].Grammar)
	u := newUploader(p)
	reads := t.layOut(ctx, p, u, p.queue.Alloc(size))
	if len(t.runs) > 0 {
		p.text = t
		t.args = abi.TextArgs{
			Runs: u.place(abi.Bytes(t.runs...)), RunCount: int64(len(t.runs)), Starts: p.queue.Alloc(4 * p.source.Rows),
			Status: p.queue.Alloc(abi.SizeOf[abi.TextStatus]()), DecodeStatus: p.status,
		}
	}
	p.ticket.wait(ctx)
	if err := p.queue.Err(); err != nil {
		return err
	}
	if err := p.onReaders(ctx, reads); err != nil {
		return err
	}
	p.decodeStart = p.decoder.Timeline.Now()
	if err := u.send(ctx); err != nil || p.text == nil {
		return err
	}
	p.queue.LaunchOver(t.parser.file, "find", t.args.RunCount*abi.Warp, abi.Words(t.args))
	return p.queue.Err()
}

// layOut places the spans' texts one after another, lists their runs and their constants, and returns the reads that bring them.
func (t *textPass) layOut(ctx context.Context, p *pass, u *uploader, text cuda.Ptr) (reads []func() error) {
	var firstRow int64
	var file cuda.Ptr
	for i, plan := range t.plans {
		span := &p.source.Spans[i]
		for index, c := range span.File.Columns {
			if c.Constant != nil {
				u.add(index, firstRow, column.Column{Values: c.Constant}, span.Count)
			}
		}
		if i == 0 || span.File != p.source.Spans[i-1].File {
			file = u.place(abi.Bytes(describeText(p, u, plan)))
		}
		row := firstRow
		for _, run := range plan.Runs {
			records := abi.TextConstant{Bytes: device.At(text, run.Offset), Size: run.Size}
			t.runs = append(t.runs, abi.TextRun{File: file, Text: records, Skip: run.Skip, Rows: run.Rows, FirstRow: row, Span: int64(i)})
			row += run.Rows
		}
		if len(plan.Runs) > 0 {
			to := text
			reads = append(reads, func() error { return p.readText(ctx, span, plan, to) })
		}
		text = device.At(text, plan.Text.Size)
		firstRow += span.Count
	}
	return reads
}

func describeText(p *pass, u *uploader, plan *textfile.Plan) abi.TextFile {
	constant := func(text string) abi.TextConstant {
		return abi.TextConstant{Bytes: u.place([]byte(text)), Size: int64(len(text))}
	}
	var columns []abi.TextColumn
	for i, c := range plan.Columns {
		if c == nil {
			continue
		}
		r := &c.Rule
		columns = append(columns, abi.TextColumn{
			Field: int64(c.Index), Pointer: constant(textfile.Pointer(c.Keys)),
			Kind: int64(r.Kind), Scale: int64(r.Scale), Point: int64(r.Point), Group: int64(r.Group), Layout: constant(r.Layout),
			LeastLow: int64(r.Least.Lo), LeastHigh: r.Least.Hi, GreatestLow: int64(r.Greatest.Lo), GreatestHigh: r.Greatest.Hi,
			IsString: abi.FlagOf(c.Type.Rep() == ir.Str), IsSingle: abi.FlagOf(c.Type.Kind == ir.Float),
			Values: p.columns[i].Values, Width: decodedWidth(c.Field), Valid: p.columns[i].Valid,
		})
	}
	slices.SortFunc(columns, func(a, b abi.TextColumn) int { return cmp.Compare(a.Field, b.Field) })
	d := &plan.Dialect
	return abi.TextFile{
		Delimiter: int64(d.Delimiter), Quote: int64(d.Quote), Escape: int64(d.Escape), Remark: int64(d.Remark), Trims: abi.FlagOf(d.Trims),
		Nulls: constant(d.Nulls), QuotesNulls: abi.FlagOf(d.QuotesNulls), SkipsEmptyLines: abi.FlagOf(plan.SkipsEmptyLines),
		Columns: u.place(abi.Bytes(columns...)), ColumnCount: int64(len(columns)),
	}
}

// readText runs on a reader.
func (p *pass) readText(ctx context.Context, span *format.Span, plan *textfile.Plan, to cuda.Ptr) error {
	clock := p.decoder.Timeline
	defer clock.Since(clock.Now(), timeline.Read)
	h, err := span.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	w := p.queue.NewWriter()
	if plan.IsStream {
		err = p.copyStream(w, h, plan, to)
	} else {
		p.decoder.Counters.BytesRead.Add(plan.Text.Size)
		err = copyAsStored(w, h, read{offset: plan.Text.Offset, size: int(plan.Text.Size), to: to})
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", h.Object.Path, err)
	}
	return cmp.Or(h.Check(), err, w.Close())
}

func (p *pass) copyStream(w *device.Writer, h *store.Handle, plan *textfile.Plan, to cuda.Ptr) error {
	held := memory.Holding{Account: p.decoder.Host}
	defer held.Release()
	if err := held.Set(plan.Text.Size); err != nil {
		return err
	}
	p.decoder.Counters.HostDecodedBytes.Add(plan.Text.Size)
	text := make([]byte, plan.Text.Size)
	if err := plan.ReadStream(h, text, new(p.readOptions())); err != nil {
		return err
	}
	return w.WriteBytes(to, text)
}

// parseText decodes the rows from first to end, if the pass has records, and waits for them. If the scratch
// space proves too small for the strings that need unescaping, it parses them again with more.
func (p *pass) parseText(ctx context.Context, first, end int64) error {
	t := p.text
	if t == nil {
		return nil
	}
	from := sort.Search(len(t.runs), func(i int) bool { return t.runs[i].FirstRow+t.runs[i].Rows > first })
	to := sort.Search(len(t.runs), func(i int) bool { return t.runs[i].FirstRow >= end })
	if from >= to {
		return nil
	}
	for {
		args := t.args
		args.Runs = device.At(args.Runs, int64(from)*abi.SizeOf[abi.TextRun]())
		args.First, args.End = first, end
		p.queue.Zero(args.Status, abi.SizeOf[abi.TextStatus]())
		p.launch(t.parser, int64(to-from), abi.Words(args))
		status, err := device.Fetch[abi.TextStatus](p.queue, args.Status)
		switch {
		case err != nil:
			return err
		case status.ScratchNeeded > args.ScratchSize:
			p.queue.Free(args.Scratch)
			t.args.ScratchSize = status.ScratchNeeded + status.ScratchNeeded/8
			t.args.Scratch = p.queue.Alloc(t.args.ScratchSize)
		case status.BadSpan != 0:
			return t.plans[^status.BadSpan].Explain(ctx, p.readOptions())
		default:
			return nil
		}
	}
}
