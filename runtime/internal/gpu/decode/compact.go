package decode

import (
	"cmp"
	"iter"
	"math"
	"math/bits"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// The kernel that drops a piece's deleted rows, and its file.
const (
	CompactorFile   = "compact.cu"
	CompactorKernel = "compact"
)

// decodedBytes is what the pass's pieces take: twice as much if there are rows to drop.
func (p *pass) decodedBytes() int64 {
	bytes := p.pieceRows * decodedRowBytes(p.fields)
	if p.deletedRows(0, p.source.Rows) > 0 {
		return 2 * bytes
	}
	return bytes
}

// overlap is the rows of a span, from first up to end, that are in a piece. at is the place of the first in the piece.
type overlap struct {
	gaps           table.Gaps
	first, end, at int64
}

// overlaps yields those of the piece that has the pass's rows from first up to end.
func (p *pass) overlaps(first, end int64) iter.Seq[overlap] {
	return func(yield func(overlap) bool) {
		var start int64
		for i := range p.source.Spans {
			count := p.source.Spans[i].Count
			o := overlap{gaps: p.source.Gaps[i], first: max(first-start, 0), end: min(end-start, count), at: max(start-first, 0)}
			if o.first < o.end && !yield(o) {
				return
			}
			start += count
		}
	}
}

func (p *pass) deletedRows(first, end int64) (count int64) {
	for o := range p.overlaps(first, end) {
		count += o.gaps.Count(o.first, o.end)
	}
	return count
}

// startMarking sends the device a map of the pass's live rows, while its pages are read. Call wait before compacting a piece.
func (p *pass) startMarking() (wait func() error) {
	var marking errgroup.Group
	if len(p.fields) == 0 || p.deletedRows(0, p.source.Rows) == 0 {
		return marking.Wait
	}
	p.live = p.queue.Alloc(device.CeilDiv(p.source.Rows, wordRows) * abi.SizeOf[abi.LiveWord]())
	if p.queue.Err() != nil {
		return p.queue.Err
	}
	w := p.queue.NewWriter()
	marking.Go(func() error {
		return guard.Run(func() error { return cmp.Or(p.sendLiveWords(w), w.Close()) })
	})
	return marking.Wait
}

// planPiece returns the piece that the pass's rows from first up to end will make. compact is to be called once their
// decoding has been queued. Its list is sent ahead of that, for the reason that launchSteps gives.
func (p *pass) planPiece(first, end int64) (piece *device.Piece, compact func()) {
	piece = &device.Piece{Rows: end - first - p.deletedRows(first, end), Columns: p.columns}
	if piece.Rows == end-first || piece.Rows == 0 || len(p.fields) == 0 {
		return piece, func() {}
	}
	moves := p.moves()
	args := abi.CompactArgs{Live: p.live, First: first, LiveBefore: first - p.deletedRows(0, first), Rows: end - first, MoveCount: int64(len(moves))}
	args.Moves = p.queue.Upload(abi.Bytes(moves...))
	piece.Columns = p.compacted
	return piece, func() {
		p.queue.LaunchOver(CompactorFile, CompactorKernel, args.Rows, abi.Words(args))
		p.queue.Free(args.Moves)
	}
}

// moves pairs each of the decoded buffers with the one that it is compacted into.
func (p *pass) moves() (moves []abi.RowMove) {
	for i, decoded := range p.columns {
		width := decodedWidth(p.fields[i])
		if i == len(p.compacted) {
			p.compacted = append(p.compacted, abi.ColumnData{Values: p.queue.Alloc(p.pieceRows * width)})
			if decoded.Valid != 0 {
				p.compacted[i].Valid = p.queue.Alloc(p.pieceRows)
			}
		}
		moves = append(moves, abi.RowMove{From: decoded.Values, To: p.compacted[i].Values, Width: width})
		if decoded.Valid != 0 {
			moves = append(moves, abi.RowMove{From: decoded.Valid, To: p.compacted[i].Valid, Width: 1})
		}
	}
	return moves
}

const wordRows = 64

// sendLiveWords marks those of the pass's rows that are not deleted, as many at a time as stay in a core's cache.
func (p *pass) sendLiveWords(w *device.Writer) error {
	const rowsAtOnce = 1 << 18
	room := make([]abi.LiveWord, device.CeilDiv(min(p.source.Rows, rowsAtOnce), wordRows))
	var before int64
	for first := int64(0); first < p.source.Rows; first += rowsAtOnce {
		end := min(first+rowsAtOnce, p.source.Rows)
		words := room[:device.CeilDiv(end-first, wordRows)]
		for i := range words {
			words[i].Bits = math.MaxUint64
		}
		for o := range p.overlaps(first, end) {
			for row := range o.gaps.From(o.first).TakeBefore(o.end - o.first) {
				words[(o.at+row)/wordRows].Bits &^= 1 << ((o.at + row) % wordRows)
			}
		}
		for i := range words {
			words[i].Before = before
			before += int64(bits.OnesCount64(words[i].Bits))
		}
		if err := w.WriteBytes(device.At(p.live, first/wordRows*abi.SizeOf[abi.LiveWord]()), abi.Bytes(words...)); err != nil {
			return err
		}
	}
	return nil
}
