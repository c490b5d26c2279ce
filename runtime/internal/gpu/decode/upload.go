package decode

import (
	"context"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/gqc-dev/gqc/internal/base/timeline"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/format"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// uploader brings columns of the host's to the device as they are, and lists them as a pass's stretches.
type uploader struct {
	pass *pass
	// slab is what is left of the allocation that small buffers are put in. Each has twice the slabBytes of the last.
	slab      device.Extent
	slabBytes int64
	// pending is the copies that are still to do, and repacked counts what was made for them.
	pending  []hostCopy
	repacked memory.Holding
	// known has the elements of each constant and dictionary, by its address, since many batches have one.
	known map[any]abi.Stretch
}

// hostCopy moves data to a buffer of some size, which may include padding.
type hostCopy struct {
	to   cuda.Ptr
	data []byte
	size int
}

func newUploader(p *pass) *uploader {
	return &uploader{pass: p, repacked: memory.Holding{Account: p.decoder.Host}, known: map[any]abi.Stretch{}}
}

// loadBatches has the format decode the pass on the host.
func (p *pass) loadBatches(ctx context.Context) error {
	p.ticket.handOn() // reading may be slow, and the readers are needed only for copies
	newLoader(p).allocate(passSizes{})
	d := p.decoder
	reader := p.source.Spans[0].File.Header.Layout.NewReader(p.readOptions())
	defer reader.Close()
	defer d.Timeline.Since(d.Timeline.Now(), timeline.Read)
	u := newUploader(p)
	var firstRow int64
	upload := func(batch *column.Batch) error {
		for i, c := range batch.Columns {
			u.add(i, firstRow, c, int64(batch.Rows))
		}
		firstRow += int64(batch.Rows)
		return u.send(ctx)
	}
	for i := range p.source.Spans {
		if err := reader.Read(ctx, &p.source.Spans[i], upload); err != nil {
			return err
		}
	}
	p.decodeStart = d.Timeline.Now()
	return nil
}

func (p *pass) readOptions() format.ReadOptions {
	d := p.decoder
	return format.ReadOptions{
		Fields:          p.fields,
		BatchRows:       math.MaxInt32,
		Account:         d.Host,
		VerifyChecksums: d.Limits.VerifyChecksums,
		Meter:           &format.Meter{Bytes: &d.Counters.BytesRead, Decoded: &d.Counters.HostDecodedBytes},
	}
}

// add notes so many rows of a column, which start at a row of the pass. They must stay as they are until send.
func (u *uploader) add(index int, firstRow int64, c column.Column, rows int64) {
	t := u.pass.fields[index].Type
	var s abi.Stretch
	switch values := c.Values.(type) {
	case *column.Constant:
		s = u.constant(values, t)
	case *column.Coded:
		s = u.dictionary(values.Dictionary, t)
		s.Codes = u.place(abi.Bytes(values.Codes[:rows]...))
	default:
		s = u.elements(values, t)
	}
	if c.Validity.Bits != nil {
		validity := c.Validity.From(0)
		s.FirstBit = int64(validity.Offset)
		s.Validity = u.place(validity.Bits[:device.CeilDiv(s.FirstBit+rows, 8)])
	}
	s.Rows = rows
	s.Width = decodedWidth(u.pass.fields[index])
	u.pass.stretches[index] = append(u.pass.stretches[index], placed[abi.Stretch]{item: s, firstRow: firstRow, rows: rows, width: s.Width})
}

func (u *uploader) constant(c *column.Constant, t ir.Type) abi.Stretch {
	s, isKnown := u.known[c]
	if isKnown || c.Null {
		return s
	}
	one, err := column.Collect(t, 1, func(int) (ir.Datum, error) { return ir.Datum(*c), nil })
	if err != nil {
		u.pass.queue.Fail(err)
		return s
	}
	s = u.elements(one.Values, t)
	s.Constant = abi.FlagOf(true)
	u.known[c] = s
	return s
}

func (u *uploader) dictionary(d *column.Dictionary, t ir.Type) abi.Stretch {
	s, isKnown := u.known[d]
	if !isKnown {
		s = u.elements(d.Entries, t)
		u.known[d] = s
	}
	return s
}

// elements takes an Array or a Text.
func (u *uploader) elements(values column.Values, t ir.Type) abi.Stretch {
	switch values := values.(type) {
	case column.Array[bool]:
		return placeArray(u, values, abi.ElementUnsignedInteger)
	case column.Array[int8]:
		return placeArray(u, values, abi.ElementSignedInteger)
	case column.Array[int16]:
		return placeArray(u, values, abi.ElementSignedInteger)
	case column.Array[int32]:
		return placeArray(u, values, abi.ElementSignedInteger)
	case column.Array[int64]:
		return placeArray(u, values, abi.ElementSignedInteger)
	case column.Array[int128.Int]:
		return placeArray(u, values, abi.ElementSignedInteger)
	case column.Array[uint8]:
		return placeArray(u, values, abi.ElementUnsignedInteger)
	case column.Array[uint16]:
		return placeArray(u, values, abi.ElementUnsignedInteger)
	case column.Array[uint32]:
		return placeArray(u, values, abi.ElementUnsignedInteger)
	case column.Array[uint64]:
		return placeArray(u, values, abi.ElementUnsignedInteger)
	case column.Array[float32]:
		return placeArray(u, values, abi.ElementFloatingPoint)
	case column.Array[float64]:
		if t.Kind != ir.Float {
			return placeArray(u, values, abi.ElementFloatingPoint)
		}
	case *column.Text:
		s := placeArray(u, values.Offsets, abi.ElementTextOffset)
		first, end := values.Offsets[0], values.Offsets[values.Len()]
		s.Text = device.At(u.place(values.Data[first:end]), -int64(first))
		return s
	}
	return u.repack(values, t)
}

// repack is for strings that lie apart, and for FLOATs that are held as doubles.
func (u *uploader) repack(values column.Values, t ir.Type) abi.Stretch {
	size := column.Column{Values: values}.Bytes(0)
	err := u.repacked.Set(u.repacked.Size() + size)
	if size > column.MaxText {
		err = fmt.Errorf("%w: more than 2 GiB of text in one batch, on a GPU", errors.ErrUnsupported)
	}
	if err == nil {
		values, err = column.Narrow(t, values)
	}
	if err != nil {
		u.pass.queue.Fail(err)
		return abi.Stretch{}
	}
	return u.elements(values, t)
}

func placeArray[T any](u *uploader, values []T, element abi.Element) abi.Stretch {
	var value T
	return abi.Stretch{Elements: u.place(abi.Bytes(values...)), Element: element, ElementWidth: int64(unsafe.Sizeof(value))}
}

// place returns where data will be. Small buffers follow one another, padded, and so cross in one copy.
func (u *uploader) place(data []byte) cuda.Ptr {
	const widestElement, largestSmall, leastSlab, largestSlab = 16, 32 << 10, 1 << 10, 256 << 10
	p := u.pass
	size := int64(len(data))
	var to cuda.Ptr
	if size > largestSmall || p.decoder.ExactAllocations {
		to = p.queue.Alloc(size)
	} else {
		size = device.RoundUp(max(size, 1), widestElement)
		if size > u.slab.Size {
			u.slabBytes = min(max(2*u.slabBytes, leastSlab), largestSlab)
			u.slab.Size = max(u.slabBytes, size)
			u.slab.Start = p.queue.Alloc(u.slab.Size)
		}
		to = u.slab.Start
		u.slab = device.Extent{Start: device.At(to, size), Size: u.slab.Size - size}
	}
	for done := 0; done < int(size); done += device.CopyBytes {
		part := min(int(size)-done, device.CopyBytes)
		u.pending = append(u.pending, hostCopy{device.At(to, int64(done)), data[done:min(done+part, len(data))], part})
	}
	return to
}

// send returns once the pending data is in pinned memory. The readers all help, unless there is little.
func (u *uploader) send(ctx context.Context) error {
	p := u.pass
	defer u.repacked.Release()
	copies := u.pending
	u.pending = nil
	var tasks []func() error
	for len(copies) > 0 && p.queue.Err() == nil {
		count, size := 1, copies[0].size
		for count < len(copies) && size+copies[count].size <= device.CopyBytes {
			size += copies[count].size
			count++
		}
		some := copies[:count]
		tasks = append(tasks, func() error { return p.copyAll(some) })
		copies = copies[count:]
	}
	p.queue.Flush()
	if len(tasks) == 1 {
		p.queue.Fail(tasks[0]())
	} else {
		p.queue.Fail(p.onReaders(ctx, tasks))
	}
	return p.queue.Err()
}

func (p *pass) copyAll(copies []hostCopy) error {
	w := p.queue.NewWriter()
	for _, c := range copies {
		_ = w.Write(c.to, c.size, func(part []byte, offset int) error { // Close returns the error
			copy(part, c.data[min(offset, len(c.data)):])
			return nil
		})
	}
	return w.Close()
}
