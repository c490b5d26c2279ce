package decode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format/parquet"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

var errManyEntries = fmt.Errorf("%w: more than 2^31 elements at once, on a GPU", errors.ErrUnsupported)

// nester makes the values of a pass's nested columns, for all its rows at once. Each becomes a stretch of views.
type nester struct {
	pass      *pass
	queue     *device.Queue
	scratches []cuda.Ptr
	// totals are what the sums so far have come to, once they have been fetched from onDevice.
	totals   []int64
	onDevice cuda.Ptr
}

// nestedPart is a part of an assembly, and where it is among the others.
type nestedPart struct {
	part *parquet.Part
	args abi.NestedPart
	// parent is -1 for the root, and index is among its items.
	parent, index int
}

// nestValues waits twice, to allocate: for the count of each part's slots, and for the bytes of the values.
func (p *pass) nestValues(ctx context.Context) error {
	if len(p.assemblies) == 0 {
		return nil
	}
	n := &nester{pass: p, queue: p.queue}
	sums := len(p.assemblies)
	p.eachLeaf(func(_ *assembly, l *leaf) { sums += l.column.Depth() + 1 })
	n.onDevice = n.scratch(8 * int64(sums))
	n.decodeLeaves()
	p.eachLeaf(n.countSlots)
	if err := n.fetchTotals(); err != nil {
		return err
	}
	for _, a := range p.assemblies {
		a.lists = map[*parquet.Part]listSlots{}
		for i := range a.leaves {
			n.placeSlots(a, i)
		}
		n.describeParts(a)
		n.measure(a)
	}
	if err := n.fetchTotals(); err != nil {
		return err
	}
	for _, a := range p.assemblies {
		if err := p.awaitRoom(ctx, n.totals[a.total]); err != nil {
			return err
		}
		n.write(a)
	}
	for _, stretches := range p.stretches { // a file that lacks a column has given it a constant
		slices.SortFunc(stretches, func(a, b placed[abi.Stretch]) int { return cmp.Compare(a.firstRow, b.firstRow) })
	}
	p.queue.Free(n.scratches...)
	return p.queue.Err()
}

// scratch returns a buffer that is freed once the values are made.
func (n *nester) scratch(size int64) cuda.Ptr {
	buffer := n.queue.Alloc(size)
	n.scratches = append(n.scratches, buffer)
	return buffer
}

func (n *nester) upload(data []byte) cuda.Ptr {
	buffer := n.scratch(int64(len(data)))
	n.queue.UploadTo(buffer, data)
	return buffer
}

// sum turns each of some words into the sum of those before it, and returns the index that the total will have.
func (n *nester) sum(words cuda.Ptr, count int64) int {
	index := len(n.totals)
	n.totals = append(n.totals, 0)
	n.pass.launch(summer, 1, abi.Words(abi.SumArgs{Values: words, Count: count, Total: device.At(n.onDevice, 8*int64(index))}))
	return index
}

// fetchTotals fails if the kernels so far have met damage.
func (n *nester) fetchTotals() error {
	if _, err := n.pass.fetchStatus(); err != nil || len(n.totals) == 0 {
		return err
	}
	return n.queue.Download(abi.Bytes(n.totals...), n.onDevice)
}

// describeParts lists the parts so that each is before its items, and gives the device that list.
func (n *nester) describeParts(a *assembly) {
	a.parts = []nestedPart{{part: a.nested.Root, args: abi.NestedPart{Slots: a.rows}, parent: -1}}
	for i := 0; i < len(a.parts); i++ {
		part, slots := a.parts[i].part, a.parts[i].args.Slots
		if part.Type.HasElements() {
			slots = a.lists[part].elements
		}
		for index, item := range part.Items {
			a.parts = append(a.parts, nestedPart{part: item, args: abi.NestedPart{Slots: slots}, parent: i, index: index})
		}
	}
	a.described = n.scratch(int64(len(a.parts)) * abi.SizeOf[abi.NestedPart]())
	all := make([]abi.NestedPart, len(a.parts))
	firstItem := 1
	for i := range a.parts {
		own := &a.parts[i]
		n.describe(a, own)
		own.args.Items, own.args.ItemCount = a.addressOf(firstItem), int64(len(own.part.Items))
		firstItem += len(own.part.Items)
		all[i] = own.args
	}
	n.queue.UploadTo(a.described, abi.Bytes(all...))
}

func (a *assembly) addressOf(part int) cuda.Ptr {
	if part < 0 {
		return 0
	}
	return device.At(a.described, int64(part)*abi.SizeOf[abi.NestedPart]())
}

func (n *nester) describe(a *assembly, own *nestedPart) {
	part, args, t := own.part, &own.args, own.part.Type
	args.Shape, args.ItemWidth = shapeOf(t), int64(t.Width())
	args.Nullable = abi.FlagOf(part.Nullable || t.Kind == ir.Null)
	if part.Absent {
		return
	}
	guide := &a.leaves[part.Guide]
	args.Definitions = guide.definitions
	args.Defined = int64(part.Defined)
	args.Runs = guide.uploadedRuns
	if len(guide.depths) > 0 {
		args.Entries = guide.depths[part.Depth].entries
	}
	if t.IsNested() {
		args.Starts, args.Parents = a.lists[part].starts, a.lists[part].parents
		args.Length = int64(t.Length())
		args.Places = n.scratch(8 * args.Slots)
	} else {
		args.Values, args.ValueWidth = guide.values, decodedWidth(part.Field)
		args.IsSigned = abi.FlagOf(t.IsInteger() && !t.IsUnsigned())
	}
	if t.IsNested() || args.Shape == abi.ShapeStringValue && a.isElement(own) {
		args.SlotBytes = n.scratch(8 * (args.Slots + 1))
		args.BlockBytes = n.scratch(8 * blocksFor(args.Slots+1))
	}
}

func (a *assembly) isElement(own *nestedPart) bool {
	return own.parent >= 0 && a.parts[own.parent].part.Type.HasElements()
}

func shapeOf(t ir.Type) abi.Shape {
	switch {
	case t.Kind == ir.Struct:
		return abi.ShapeStructValue
	case t.IsNested():
		return abi.ShapeListValue
	case t.Rep() == ir.Str:
		return abi.ShapeStringValue
	}
	return abi.ShapeFixedValue
}

func blocksFor(threads int64) int64 { return device.CeilDiv(threads, abi.Block) }

func (n *nester) argsOf(a *assembly, index int) abi.NestArgs {
	own := &a.parts[index]
	return abi.NestArgs{
		Part: a.addressOf(index), Parent: a.addressOf(own.parent), Index: int64(own.index), Largest: nested.MaxSize, Status: n.pass.status,
	}
}

// measure goes from the leaves up.
func (n *nester) measure(a *assembly) {
	for i, own := range slices.Backward(a.parts) {
		if own.args.SlotBytes == 0 {
			continue
		}
		blocks := blocksFor(own.args.Slots + 1)
		n.pass.launch(partMeasurer, blocks, abi.Words(n.argsOf(a, i)))
		if i == 0 {
			a.total = n.sum(own.args.BlockBytes, blocks)
		} else {
			n.pass.launch(summer, 1, abi.Words(abi.SumArgs{Values: own.args.BlockBytes, Count: blocks}))
		}
	}
}

// write goes from the root down.
func (n *nester) write(a *assembly) {
	const viewBytes = 16
	bytes := n.queue.Alloc(n.totals[a.total])
	for i, own := range a.parts {
		if own.part.Absent && !a.isElement(&own) { // its struct has written all that there is of it
			continue
		}
		args := n.argsOf(a, i)
		args.Bytes = bytes
		n.pass.launch(slotWriter, blocksFor(own.args.Slots), abi.Words(args))
	}
	args := n.argsOf(a, 0)
	args.Bytes = bytes
	args.Views = n.queue.Alloc(viewBytes * a.rows)
	args.Validity = n.queue.Alloc(device.CeilDiv(a.rows, 8))
	n.pass.launch(viewMaker, blocksFor(a.rows), abi.Words(args))
	views := abi.Stretch{Elements: args.Views, ElementWidth: viewBytes, Validity: args.Validity, Rows: a.rows, Width: viewBytes}
	n.pass.stretches[a.column] = append(n.pass.stretches[a.column], placed[abi.Stretch]{item: views, firstRow: a.firstRow, rows: a.rows, width: viewBytes})
}
