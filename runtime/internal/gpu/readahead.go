package gpu

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/state"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// readAhead is the input of a job that streams. It is one loop over the pieces of several scans, so that the next
// scan is being read while this one's kernels run. The loop ends before a scan that had better wait for its turn,
// and leaves out those that can be given a copy of an earlier one.
type readAhead struct {
	source  *source
	account *memory.Account
	// scans has those that have been looked at, and have yet to run.
	scans map[*ir.TableScan]*exec.Scan

	// pieces is nil if nothing is being read. queued is what it has still to give, in order.
	pieces *puller[*device.Piece]
	queued []queuedScan
	// scanning is set while a pipeline is taking pieces.
	scanning bool

	// copies are kept for later scans. One that is being read is taken out meanwhile, so that MakeWay cannot drop it.
	copies []*scanCopy
}

type queuedScan struct {
	scan   *ir.TableScan
	splits []table.Split
}

func newReadAhead(source *source) *readAhead {
	return &readAhead{source: source, account: source.job.Device, scans: map[*ir.TableScan]*exec.Scan{}}
}

// scanOf prunes a pipeline's scan, the first time that it is asked for.
func (a *readAhead) scanOf(p *ir.Pipeline) (_ *exec.Scan, err error) {
	if a.scans[p.Scan] == nil {
		a.scans[p.Scan], err = a.source.job.NewScan(a.source.ctx, p)
	}
	return a.scans[p.Scan], err
}

// scan gives consume each piece of a pipeline's scan.
func (a *readAhead) scan(p *ir.Pipeline, states *state.Set, consume func(input) error) error {
	err := a.consumeScan(p, states, consume)
	delete(a.scans, p.Scan)
	if err != nil || len(a.queued) == 0 {
		a.stop()
	}
	return err
}

func (a *readAhead) consumeScan(p *ir.Pipeline, states *state.Set, consume func(input) error) error {
	scan, err := a.scanOf(p)
	if err != nil {
		return err
	}
	if err := scan.Learn(p, states); err != nil {
		return err
	}
	if isDone, err := a.consumeCopy(p.Scan, scan, consume); isDone {
		return err
	}
	a.scanning = true
	defer func() { a.scanning = false }()
	if a.isWorthGoingOn(p.Scan, scan.Splits) {
		return a.consumeQueued(p, scan, 0, consume)
	}
	for {
		a.stop()
		wave, err := scan.NextWave(states)
		if err != nil || len(wave) == 0 {
			return err
		}
		isLast := len(scan.Splits) == 0
		if err := a.start(p.Scan, wave, isLast); err != nil {
			return err
		}
		err = a.consumeQueued(p, scan, table.Rows(scan.Splits), consume)
		if err != nil || isLast {
			return err
		}
		kept, _ := states.Held(p.Sink())
		if scan.HasEnough(kept) {
			return exec.ErrEnough
		}
	}
}

// isWorthGoingOn is false if a scan is not being read yet, or if it has shrunk by more than starting again would cost.
func (a *readAhead) isWorthGoingOn(s *ir.TableScan, needed []table.Split) bool {
	// About as much crosses the link while one page is decompressed.
	const restartBytes = 128 << 20
	if len(a.queued) == 0 || a.queued[0].scan != s {
		return false
	}
	begun := a.queued[0].splits
	rows := table.Rows(begun)
	spared := rows - table.Rows(needed)
	if spared == 0 || spared < rows/4 {
		return true
	}
	rowBytes := float64(begun[0].StoredBytes()) / float64(begun[0].Split.Rows())
	return float64(spared)*rowBytes < restartBytes
}

// start begins to read some of a scan's splits. If those are its last, it goes on into the later scans.
func (a *readAhead) start(s *ir.TableScan, splits []table.Split, isLast bool) error {
	a.queued = []queuedScan{{s, splits}}
	if isLast {
		if err := a.queueLaterScans(); err != nil {
			return err
		}
	}
	var requests []request
	for _, queued := range a.queued {
		requests = append(requests, request{Splits: queued.splits, Fields: queued.scan.Columns})
	}
	a.pieces = pull(a.source.pieces(requests...))
	return nil
}

// queueLaterScans adds the scans that follow the first queued one, but for those that will read a copy.
// The copies that it plans only foretell that: consumeQueued makes the real ones.
func (a *readAhead) queueLaterScans() error {
	first, err := a.planCopy(a.queued[0], a.copies)
	if err != nil {
		return err
	}
	copies := append(slices.Clone(a.copies), first)
	for _, p := range a.scansAfter(a.queued[0].scan) {
		if copyFor(p.Scan, copies) >= 0 {
			continue
		}
		later, err := a.scanOf(p)
		if err != nil || later.ShouldWait() {
			return err
		}
		queued := queuedScan{p.Scan, later.Splits}
		planned, err := a.planCopy(queued, copies)
		if err != nil {
			return err
		}
		a.queued, copies = append(a.queued, queued), append(copies, planned)
	}
	return nil
}

// scansAfter returns the pipelines that scan a table after s.
func (a *readAhead) scansAfter(s *ir.TableScan) []*ir.Pipeline {
	pipelines := a.source.job.Pipelines
	current := slices.IndexFunc(pipelines, func(p *ir.Pipeline) bool { return p.Scan == s })
	return slices.DeleteFunc(slices.Clone(pipelines[current+1:]), func(p *ir.Pipeline) bool { return p.Scan == nil })
}

// consumeQueued takes the pieces of the first scan that is queued, which has up to laterRows more besides.
func (a *readAhead) consumeQueued(p *ir.Pipeline, scan *exec.Scan, laterRows int64, consume func(input) error) error {
	cursor := &splitCursor{splits: a.queued[0].splits, numbersRows: p.Body.UsesPosition(), take: scan.Take}
	kept, err := a.planCopy(a.queued[0], a.copies)
	if err != nil {
		return err
	}
	a.queued = a.queued[1:]
	if !kept.isDropped() {
		a.copies = append(a.copies, kept)
		cursor.keep, cursor.numbersRows = kept.add, true
	}
	return cursor.feed(a.pieces, p.Scan.Columns, laterRows, consume)
}

// stop drops what has been read ahead. A later scan starts again from its own first piece.
func (a *readAhead) stop() {
	if a.pieces != nil {
		a.pieces.stop()
		a.pieces = nil
	}
	a.queued = nil
}

// Reserved implements state.ReadAhead.
func (a *readAhead) Reserved() int64 { return a.source.reserved() }

// MakeWay implements state.ReadAhead. It drops the copies early, so that a state does not spill for their sake.
// It can stop the reading only between two scans.
func (a *readAhead) MakeWay(needed int64) {
	if len(a.copies) > 0 && needed > a.account.Available()/8 {
		for _, kept := range a.copies {
			kept.drop()
		}
		a.copies = nil
	}
	if a.pieces != nil && !a.scanning && needed > a.account.Available()/2 {
		a.stop()
	}
}
