package spill

import (
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// Run is one run of an encoded batch of a state's rows, for a device that makes or reads the words itself.
// A field has one, or two if it is an i128.
type Run struct {
	Base  int64
	Width int
	// Text is the bytes of the strings, if the words are their sizes.
	Words, Text []byte
}

// layoutNumbers has the layout of an array of each machine type.
var layoutNumbers = func() map[ir.Rep]byte {
	numbers := map[ir.Rep]byte{}
	for _, rep := range []ir.Rep{ir.Bool, ir.I64, ir.I128, ir.F64, ir.Str} {
		numbers[rep] = appendColumn(nil, vec.New(rep, 0).Array(0), nil)[0]
	}
	return numbers
}()

// textLayout has the same runs as an array of strings.
var textLayout = appendColumn(nil, &column.Text{Offsets: []int32{0}}, nil)[0]

func runCount(rep ir.Rep) int {
	if rep == ir.I128 {
		return 2
	}
	return 1
}

// JoinRuns copies the runs of some rows into an encoded batch.
func JoinRuns(rows int64, reps []ir.Rep, runs []Run) (Size, []byte) {
	const batchBytes, runBytes = 8, 2 + 9 + padding
	size, length := Size{Rows: rows}, batchBytes
	for _, run := range runs {
		size.Text += int64(len(run.Text))
		length += runBytes + len(run.Words) + len(run.Text)
	}
	size.Bytes = rows*RowBytes(reps) + size.Text
	dst := order.AppendUint32(order.AppendUint32(make([]byte, 0, length), uint32(rows)), uint32(len(reps)))
	for _, rep := range reps {
		dst = append(appendValidity(dst, column.Bitmap{}, 0), layoutNumbers[rep])
		for _, run := range runs[:runCount(rep)] {
			dst = append(order.AppendUint64(dst, uint64(run.Base)), byte(run.Width))
			dst = append(dst, run.Words...)
			dst = append(dst, make([]byte, padding)...)
			dst = append(dst, run.Text...)
		}
		runs = runs[runCount(rep):]
	}
	return size, dst
}

// Runs returns those of a block's first fields, which point into its encoding.
func (b Block) Runs(reps []ir.Rep) (runs []Run, err error) {
	packed, err := b.Encoded()
	if err != nil {
		return nil, err
	}
	d := &decoder{rest: packed}
	rows := int64(order.Uint32(d.take(4)))
	d.take(4) // the number of columns
	var textBytes int64
	for _, rep := range reps {
		hasValidity, layout := d.take(1)[0] != 0, d.take(1)[0]
		if hasValidity || layout != layoutNumbers[rep] && (rep != ir.Str || layout != textLayout) {
			return nil, errDamaged
		}
		for range runCount(rep) {
			run := d.storedRun(rows, rep == ir.Str)
			runs = append(runs, run)
			textBytes += int64(len(run.Text))
		}
	}
	if rows != b.Rows || textBytes > b.Text {
		return nil, errDamaged
	}
	return runs, d.err
}

func (d *decoder) storedRun(rows int64, isText bool) Run {
	run := Run{Base: int64(order.Uint64(d.take(8))), Width: int(d.take(1)[0])}
	stored := d.take(int64(run.Width)*rows + padding)
	run.Words = stored[:len(stored)-padding]
	if isText {
		size, mask := run.Base*rows, uint64(1)<<(8*run.Width)-1
		for at := 0; at < len(run.Words); at += run.Width {
			size += int64(order.Uint64(stored[at:]) & mask)
		}
		run.Text = d.take(size)
	}
	return run
}
