package exec

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Inspector shows a scan what a machine's states hold.
type Inspector interface {
	// Peek returns the rows of a complete table or of a top-k, or nil if there are more than most. It may leave out
	// those past a window, and the fields after the keys. They are valid until the machine is next used.
	Peek(s *ir.State, most int64) (*vec.Builder, error)
	// KeyRange returns the bounds of a complete table's one integer key, if it knows them.
	KeyRange(table *ir.State) (least, greatest int64, ok bool)
}

// These are the most keys of a table that prune one by one. Of more, only the range does.
const (
	mostKeys       = 1 << 10
	mostRowNumbers = 1 << 14
)

// demandsOfTables returns what a row needs in order to find a match in each of the guards' probes.
// A table is looked at only if that may pay for one of its key's columns.
func (g *guards) demandsOfTables(states Inspector, mayPay func(column int) bool) (all demands, _ error) {
	for _, probe := range g.probes {
		columns := map[int]int{} // by their keys
		most := int64(mostKeys)
		for key, arg := range probe.Args {
			column, ok := columnOf(arg)
			if ok && column == rowNumber {
				most = mostRowNumbers
			}
			if ok && (column == rowNumber || mayPay(column)) {
				columns[key] = column
			}
		}
		if len(columns) == 0 {
			most = 0 // only whether it is empty
		}
		rows, err := states.Peek(probe.State, most)
		if err != nil || rows != nil && rows.Rows == 0 {
			return demands{impossible: true}, err
		}
		for key, column := range columns {
			all = all.and(demand(column, keyCondition(states, probe.State, rows, key)))
		}
	}
	return all, nil
}

// keyCondition is given nil for the rows of a large table.
func keyCondition(states Inspector, table *ir.State, rows *vec.Builder, key int) format.Condition {
	if rows != nil {
		return format.OneOf(setOf(rows.Fields[key], rows.Rows))
	}
	least, greatest, ok := states.KeyRange(table)
	if !ok || table.Keys != 1 {
		return format.Condition{}
	}
	return format.Condition{Least: format.BoundAt(ir.IntConst(least)), Greatest: format.BoundAt(ir.IntConst(greatest))}
}

// setOf sorts integers as they are, which is many times quicker than as constants.
func setOf(keys vec.Vector, count int) []ir.Const {
	values := make([]ir.Const, 0, count)
	if keys.Rep() != ir.I64 {
		for i := range count {
			values = append(values, keys.At(i))
		}
		return ir.SortedSet(values)
	}
	integers := slices.Clone(vec.Values[int64](keys)[:count])
	slices.Sort(integers)
	for _, n := range slices.Compact(integers) {
		values = append(values, ir.IntConst(n))
	}
	return values
}

// isClustered reports whether runs of rows, of which there are so many, tend to have ranges of their own.
func isClustered(count int, statsOf func(i int) format.Stats) bool {
	const samples = 8
	steps := min(samples, count-1)
	apart := 0
	for step := range steps {
		a := statsOf(step * (count - 1) / steps)
		b := statsOf((step + 1) * (count - 1) / steps)
		if a.Bounded && b.Bounded && (ir.Compare(a.Greatest(), b.Min) < 0 || ir.Compare(b.Greatest(), a.Min) < 0) {
			apart++
		}
	}
	return apart > steps/4
}

// rowsWanted returns the windows, in order, of so many rows that have the numbers which a condition asks for.
// It leaves no gap of fewer than leastGap rows.
func rowsWanted(c *format.Condition, firstRow, rows, leastGap int64) (windows []Window) {
	if !c.Listed {
		wanted := Window{0, rows}
		if c.Least.Known {
			wanted.First = max(c.Least.Value.Int()-firstRow, 0)
		}
		if c.Greatest.Known {
			wanted.End = min(c.Greatest.Value.Int()-firstRow+1, rows)
		}
		if wanted.Rows() <= 0 {
			return nil
		}
		return []Window{wanted}
	}
	from, _ := slices.BinarySearchFunc(c.Values, ir.IntConst(firstRow), ir.Compare)
	for _, number := range c.Values[from:] {
		row := number.Int() - firstRow
		if row >= rows {
			break
		}
		windows = appendWindow(windows, Window{row, row + 1}, leastGap)
	}
	return windows
}

// appendWindow joins a window to the last one if they are less than leastGap apart.
func appendWindow(windows []Window, w Window, leastGap int64) []Window {
	last := len(windows) - 1
	if last >= 0 && w.First-windows[last].End < leastGap {
		windows[last].End = w.End
		return windows
	}
	return append(windows, w)
}
