package gpu

import (
	"slices"
	"sync"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/table"
)

// A query may scan the same rows several times, as for a quantile or a self-join. This file decides when the first scan
// leaves a copy on the device, and gives that to the later ones.

// planCopy returns an unfilled copy of a scan. Its readers, if any, are the later scans that it can serve and no other copy does.
// All copies together take at most an eighth of the memory that is unused, so that they seldom have to give way.
func (a *readAhead) planCopy(source queuedScan, others []*scanCopy) (*scanCopy, error) {
	room := min((a.account.Unused()+a.source.reserved())/8, a.source.job.Limits.PassBytes)
	for _, other := range others {
		room -= other.bytes
	}
	planned := &scanCopy{source: source.scan, queue: a.source.consumer}
	rows := sync.OnceValue(func() []rowRange { return sortedRangesOf(source.splits) })
	for _, p := range a.scansAfter(source.scan) {
		isQueued := slices.ContainsFunc(a.queued, func(q queuedScan) bool { return q.scan == p.Scan })
		if isQueued || !hasColumnsOf(source.scan, p.Scan) || copyFor(p.Scan, others) >= 0 {
			continue
		}
		later, err := a.scanOf(p)
		if err != nil {
			return nil, err
		}
		if covers(rows(), later.Splits) {
			planned.admit(p.Scan, table.Rows(source.splits), room)
		}
	}
	return planned, nil
}

// hasColumnsOf reports whether a copy of one scan could give another all of its columns.
func hasColumnsOf(source, reader *ir.TableScan) bool {
	lacks := func(field ir.Field) bool {
		return field.Type.Rep() == ir.Str || !slices.Contains(source.Columns, field)
	}
	return source.Table == reader.Table && len(reader.Columns) > 0 && !slices.ContainsFunc(reader.Columns, lacks)
}

// copyFor returns the index of the copy that a scan is to read, or -1.
func copyFor(s *ir.TableScan, copies []*scanCopy) int {
	return slices.IndexFunc(copies, func(c *scanCopy) bool { return slices.Contains(c.readers, s) })
}

// consumeCopy gives consume a scan's rows from a copy. isDone is false if no copy has them all.
func (a *readAhead) consumeCopy(s *ir.TableScan, scan *exec.Scan, consume func(input) error) (isDone bool, err error) {
	i := copyFor(s, a.copies)
	if i < 0 {
		return false, nil
	}
	kept := a.copies[i]
	a.copies = slices.Delete(a.copies, i, i+1)
	defer func() {
		kept.readers = slices.DeleteFunc(kept.readers, func(reader *ir.TableScan) bool { return reader == s })
		if len(kept.readers) == 0 {
			kept.drop()
		} else {
			a.copies = append(a.copies, kept)
		}
	}()
	inputs, hasAll := kept.inputsFor(s, scan.Splits)
	if !hasAll {
		return false, nil
	}
	for _, split := range scan.Splits {
		scan.Take(split.Split, split.Rows())
	}
	for _, in := range inputs {
		if err := consume(in); err != nil {
			return true, err
		}
	}
	return true, nil
}
