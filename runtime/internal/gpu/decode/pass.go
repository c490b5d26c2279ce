package decode

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/store"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// pass brings some rows to the device, and decodes them a piece at a time.
type pass struct {
	decoder *Decoder
	source  *table.Pass
	fields  []ir.Field
	ticket  *ticket
	// pieceRows is the most rows to decode at once.
	pieceRows int64

	// reservation is the memory set aside for this pass, or nil. reserved is its size.
	reservation *device.Reservation
	reserved    int64
	// ended is closed once the pass has given its memory back. previousEnded is that of the pass before, or nil.
	ended, previousEnded chan struct{}

	queue *device.Queue
	// status is the abi.DecodeStatus that all of the pass's kernels write.
	status cuda.Ptr
	// Each of a column's rows is in one of its pages or of its stretches. Both are in order, and cut down
	// to the rows that are still to decode.
	pages        [][]placed[abi.Page]
	stretches    [][]placed[abi.Stretch]
	dictionaries []abi.Page
	// assemblies are in the order of their rows, and latestAssemblies has the last of each column.
	assemblies, latestAssemblies []*assembly
	// text is set if the rows are records that the device parses.
	text *textPass
	// columns is where each piece is decoded to.
	columns []abi.ColumnData
	// compacted is where the rows of a piece go that are not deleted. It is nil until a piece has any that are.
	compacted []abi.ColumnData
	// live has an abi.LiveWord for each 64 rows, if any are deleted.
	live cuda.Ptr

	// decodeStart is when the work on the next piece began, for the timeline.
	decodeStart time.Duration
}

// loan is a piece that a pass has handed to the consumer.
type loan struct {
	piece *device.Piece
	// returned is closed once no kernel needs the piece.
	returned chan struct{}
}

func (p *pass) run(ctx context.Context, q *device.Queue, output func(loan) error) error {
	defer p.ticket.handOn()
	p.queue = q
	q.SpendFrom(p.reservation)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	p.decodeStart = p.decoder.Timeline.Now()
	p.status = q.Upload(abi.Bytes(abi.DecodeStatus{}))
	awaitMarks := p.startMarking()
	if err := cmp.Or(p.load(ctx), awaitMarks()); err != nil {
		return err
	}
	p.ticket.handOn()
	if p.hasManyPages() {
		_ = q.Wait() // the queue keeps the error
	}
	p.launchDecoding(p.dictionaries)
	if err := p.rebuildPages(ctx); err != nil {
		return err
	}
	if err := p.nestValues(ctx); err != nil {
		return err
	}
	for first := int64(0); first < p.source.Rows; first += p.pieceRows {
		piece, err := p.decodePiece(ctx, first, min(first+p.pieceRows, p.source.Rows))
		if err != nil {
			return err
		}
		if piece.Rows == 0 {
			continue
		}
		returned := make(chan struct{})
		if err := output(loan{piece, returned}); err != nil {
			return err
		}
		select {
		case <-returned:
			p.decodeStart = p.decoder.Timeline.Now()
		case <-ctx.Done():
			return context.Cause(ctx) // the buffers stay until the consumer has stopped
		}
	}
	q.FreeAll()
	return nil
}

func (p *pass) load(ctx context.Context) error {
	p.pages = make([][]placed[abi.Page], len(p.fields))
	p.stretches = make([][]placed[abi.Stretch], len(p.fields))
	p.latestAssemblies = make([]*assembly, len(p.fields))
	switch {
	case len(p.fields) == 0:
		return nil
	case parquet.Holds(p.source.Spans[0].Split):
		return p.loadPages(ctx)
	case parsesText(p.source.Spans[0].Split, p.fields):
		return p.loadText(ctx)
	}
	return p.loadBatches(ctx)
}

// hasManyPages reports whether the lists of pages may cross through the ring. They should then not be queued behind
// the decompressors, since the reader that next took their block would have to wait as long.
func (p *pass) hasManyPages() bool {
	const many = 100
	count := len(p.dictionaries)
	for _, pages := range p.pages {
		count += len(pages)
	}
	p.eachLeaf(func(_ *assembly, l *leaf) { count += len(l.pages) })
	return count > many
}

// decodePiece decodes the next rows of every column, and waits for them.
func (p *pass) decodePiece(ctx context.Context, first, end int64) (*device.Piece, error) {
	if err := p.parseText(ctx, first, end); err != nil {
		return nil, err
	}
	piece, compact := p.planPiece(first, end)
	p.launchDecoding(p.takePages(first, end))
	launchSteps(p, step[abi.Stretch]{expander, p.takeStretches(first, end)})
	compact()
	status, err := p.fetchStatus()
	if err != nil {
		return nil, err
	}
	p.decoder.Timeline.Since(p.decodeStart, timeline.Decode)
	piece.HasNulls = status.HasNulls.IsSet()
	return piece, nil
}

// awaitRoom is for memory that was not reserved. Unless every pass could take as much and leave plenty,
// it waits until this pass is the earliest, so that later ones never take what it needs.
func (p *pass) awaitRoom(ctx context.Context, size int64) error {
	if p.previousEnded == nil || size <= p.decoder.Client.Account.Available()/(2*maxStreams) {
		return nil
	}
	select {
	case <-p.previousEnded:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// fetchStatus waits for the pass's kernels, and fails if they have met damage.
func (p *pass) fetchStatus() (abi.DecodeStatus, error) {
	status, err := device.Fetch[abi.DecodeStatus](p.queue, p.status)
	if err == nil && status.Damage != 0 {
		report := ^status.Damage
		err = p.wrap(int64(report>>8), damages[abi.Damage(report&0xff)])
	}
	return status, err
}

// launchDecoding reorders the pages, to give each kernel its own.
func (p *pass) launchDecoding(pages []abi.Page) {
	plain := 0
	for i := range pages {
		if decoderOf(pages[i].Encoding) == plainDecoder {
			pages[plain], pages[i] = pages[i], pages[plain]
			plain++
		}
	}
	launchSteps(p, step[abi.Page]{plainDecoder, pages[:plain]}, step[abi.Page]{deltaDecoder, pages[plain:]})
}

// launch starts a kernel with some blocks of threads, unless there are none.
func (p *pass) launch(k kernel, blocks int64, args []uint64) {
	if blocks > 0 {
		p.queue.Launch(p.queue.Builtin(k.file, k.name), blocks, args)
	}
}

// step is a launch that gives a block of threads to each item.
type step[T any] struct {
	kernel kernel
	items  []T
}

// launchSteps sends all the lists first. A copy that was queued behind a kernel would keep a block of the ring from the readers.
func launchSteps[T any](p *pass, steps ...step[T]) {
	var size int
	for _, s := range steps {
		size += len(abi.Bytes(s.items...))
	}
	if size == 0 {
		return
	}
	all := make([]byte, 0, size)
	for _, s := range steps {
		all = append(all, abi.Bytes(s.items...)...)
	}
	lists := p.queue.Upload(all)
	args := abi.ListArgs{Items: lists, Status: p.status}
	for _, s := range steps {
		p.launch(s.kernel, int64(len(s.items)), abi.Words(args))
		args.Items = device.At(args.Items, int64(len(s.items))*abi.SizeOf[T]())
	}
	p.queue.Free(lists)
}

// owner numbers a column of a span. A kernel reports it with the damage that it finds in a page.
func (p *pass) owner(span, column int) int64 { return int64(span*len(p.fields) + column) }

var damages = map[abi.Damage]error{
	abi.DamageBadCompression: fmt.Errorf("%w: cannot decompress a page", store.ErrDamaged),
	abi.DamageBadRuns:        parquet.ErrBadRuns,
	abi.DamageShortPage:      parquet.ErrShortPage,
	abi.DamageBadIndex:       parquet.ErrBadIndex,
	abi.DamageOutOfRange:     parquet.ErrOutOfRange,
	abi.DamageForbiddenNull:  format.ErrNull,
	abi.DamageBadDeltas:      parquet.ErrBadDeltas,
	abi.DamageBadLevels:      parquet.ErrBadLevels,
	abi.DamageWrongLength:    column.ErrArrayLength,
	abi.DamageHugeValue:      column.ErrHugeValue,
}

// wrap names an owner's file and column in an error.
func (p *pass) wrap(owner int64, err error) error {
	return p.source.Spans[int(owner)/len(p.fields)].Wrap(int(owner)%len(p.fields), err)
}
