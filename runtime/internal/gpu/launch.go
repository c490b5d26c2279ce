package gpu

import (
	"context"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/job"
)

// launcher runs one pipeline's kernel into its state.
type launcher struct {
	*run
	kernel *kernel
	target *state
	extra  []uint64
	body   *ir.Region

	endsEarly bool
	// seen and left are the pipeline's rows so far and still to come, and added what those seen have given.
	seen, left, added int64
}

const (
	// A launch lasts milliseconds, so that a cancelled query stops soon.
	maxLaunchRows     = 1 << 30
	maxLaunchSegments = 64
	scoutRows         = 4 * tileRows
)

// feed runs the kernel over all the segments. Groups that exist before a launch are cheaper to
// find, and their number decides how shared memory is used, so a small launch scouts ahead, and
// launches stay short while they keep finding more.
func (l *launcher) feed(segments []segment) error {
	s := l.target
	if len(s.Order) > 0 && s.window.End != job.Unbounded && !l.endsEarly {
		segments = endFirst(segments)
	}
	for len(segments) > 0 {
		limit := int64(maxLaunchRows)
		if l.endsEarly && s.count >= s.window.End {
			return job.ErrEnough
		}
		if s.isKeyed() && (s.fed == 0 || s.discovering) || l.endsEarly {
			limit = min(max(64*s.fed, scoutRows), limit)
		}
		front, rest, rows := take(segments, limit, maxLaunchSegments)
		before := s.count
		if err := l.launchAll(front); err != nil {
			return err
		}
		s.discovering = s.count-before > max(before/4, 64)
		segments, s.fed = rest, s.fed+rows
	}
	return nil
}

// endFirst moves the last few rows to the front. A top-k then soon has a good row to beat, even
// if its input gets better all the way.
func endFirst(segments []segment) []segment {
	var rows int64
	for _, s := range segments {
		rows += s.end - s.begin
	}
	front, end, _ := take(segments, rows-rows/64, len(segments))
	return append(end, front...)
}

// launchAll launches the kernel, and resumes it as often as its state runs out of room.
func (l *launcher) launchAll(segments []segment) error {
	if len(segments) == 0 {
		return nil
	}
	var table []uint64
	var tiles int64
	for _, s := range segments {
		tiles += ceilDiv(s.end-s.begin, tileRows)
	}
	blocks := min(tiles, l.kernel.resident)
	tiles = 0
	for _, s := range segments {
		table = append(append(table, wordsOf(s.begin, s.end, tiles%blocks, s.position)...), wordsOf(s.columns...)...)
		tiles += ceilDiv(s.end-s.begin, tileRows)
	}
	statusBytes := int64(len(bytesOf(status{})))
	control, cursors := l.alloc(statusBytes+8*int64(len(table))), l.alloc(blocks*blockThreads*cursorBytes)
	defer l.free(control, cursors)
	args := launchArgs{
		status: control, segments: at(control, statusBytes), cursors: cursors,
		segmentCount: int64(len(segments)), segmentWords: int64(len(table) / len(segments)),
	}
	for s := l.target; l.ctx.Err() == nil; args.resuming = 1 {
		args.sink = s.describe()
		l.uploadTo(control, bytesOf(append(wordsOf(status{rows: s.count, arenaUsed: s.arenaUsed}), table...)...))
		l.launch(l.kernel, blocks, append(wordsOf(args), l.extra...))
		outcome, err := fetch[status](l.queue, control)
		if err != nil {
			return err
		}
		if outcome.failure != 0 {
			return l.job.Failure(l.body.Failures()[^outcome.failure])
		}
		if s.isKeyed() { // groups come ever more slowly
			l.added, l.seen = 0, 0
		}
		l.added, l.seen, l.left = l.added+outcome.rows-s.count, l.seen+outcome.steps*warpThreads, l.left-outcome.steps*warpThreads
		s.leastKey, s.greatestKey = max(s.leastKey, outcome.leastKey), max(s.greatestKey, outcome.greatestKey)
		s.count, s.arenaUsed = min(outcome.rows, s.capacity), min(outcome.arenaUsed, s.arenaSize)
		if outcome.needs == 0 {
			return nil
		}
		if err := l.makeRoom(s, outcome, float64(l.added)/float64(l.seen)*float64(max(l.left, 0))); err != nil {
			return err
		}
	}
	return context.Cause(l.ctx)
}
