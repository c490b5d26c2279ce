package state

import (
	"math/bits"
	"slices"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exchange/spill"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
	"github.com/gqc-dev/gqc/runtime/internal/gpu/device"
)

const packFile = "pack.cu"

// isWorthPacking is false for so few rows that the host turns them into columns sooner than the kernels could be started.
func (set *Set) isWorthPacking(rows int64) bool {
	return set.config.LeastPackedRows > 0 && rows >= set.config.LeastPackedRows
}

// runPlaces says where a row has each run of the fields that an exec.Outlet is given, as hostRows.batch finds them.
func (s *State) runPlaces() []abi.RunPlace {
	var flags []abi.RunPlace
	isSet := func(version int) abi.RunPlace { return abi.RunPlace{Kind: abi.RunKindOfNonzero, Word: int64(version)} }
	places := runsAt(s.layout.Fields...)
	for i, place := range s.layout.Accumulators {
		own := runsAt(place)
		switch merge := s.declared.Accumulators[i].Merge; {
		case merge == ir.Pick:
			own[0] = isSet(place.Word)
		case merge.IsExtreme() && place.Rep == ir.I64:
			own[0].Flip = extremeFlip(merge)
			flags = append(flags, abi.RunPlace{Kind: abi.RunKindOfTrue})
		case merge.IsExtreme():
			flags = append(flags, isSet(place.Word-1))
		}
		places = append(places, own...)
	}
	if s.declared.Kind == ir.Lookup {
		flags = runsAt(findablePlace)
	}
	return append(places, flags...)
}

func runsAt(fields ...ptx.Place) (places []abi.RunPlace) {
	for _, field := range fields {
		place := abi.RunPlace{Kind: abi.RunKindOfWord, Word: int64(field.Word), Bit: int64(field.Bit)}
		switch field.Rep {
		case ir.Bool:
			place.Kind = abi.RunKindOfBit
		case ir.Str:
			place.Kind = abi.RunKindOfText
		case ir.I128:
			places = append(places, place)
			place.Word++
		}
		places = append(places, place)
	}
	return places
}

// packer hands on a state's rows, partitioned and packed by the device. Movers may share it.
type packer struct {
	state  *State
	to     exec.Outlet
	route  spill.Route
	places []abi.RunPlace
	// placesAt is their copy on the device.
	placesAt  cuda.Ptr
	blockRows int64
}

// emptyPacked takes the rows a slice at a time. A slice is large, since it makes a block or more for each partition.
func (set *Set) emptyPacked(s *State, to exec.Outlet) error {
	const (
		movers         = 4
		mostSliceBytes = 64 << 20
		mostBlockRows  = 1 << 15 // so that there are runs for every multiprocessor
		routingBytes   = 12      // for each row: its partition, its rank and its place in the order
	)
	p := &packer{state: s, to: to, route: to.Route(), places: s.runPlaces()}
	p.placesAt = set.queue.Upload(abi.Bytes(p.places...))
	defer set.queue.Free(p.placesAt)
	if s.filter == 0 && p.route.Filter != nil {
		filter := abi.Bytes(p.route.Filter...)
		if int64(len(filter)) <= set.uncharged()/2 { // else more rows go
			s.filter = set.queue.Upload(filter)
		}
	}
	bytesPerRow := s.rowBytes() + s.arena.textBytes()/s.count
	p.blockRows = min(set.config.SpillBlockBytes()/bytesPerRow+1, mostBlockRows)
	// Each mover gets a slice, unless that would leave a partition less than a whole block.
	shareBytes := max(s.count/movers+1, int64(max(p.route.Parts, 1))*p.blockRows) * (bytesPerRow + routingBytes)
	sliceBytes := min(set.moverRoom(movers), mostSliceBytes, shareBytes)
	sliceRows := sliceBytes/(bytesPerRow+routingBytes) + 1
	return set.moveOn(movers, int(device.CeilDiv(s.count, sliceRows)), func(m *mover, i int) error {
		first := int64(i) * sliceRows
		return p.pack(m, first, min(sliceRows, s.count-first))
	})
}

func (p *packer) pack(m *mover, first, count int64) error {
	q := m.queue
	args := abi.RunsArgs{PlacedRows: abi.PlacedRows{
		Rows: p.state.rowAt(first), RowWords: p.state.rowWords(), Places: p.placesAt, PlaceCount: int64(len(p.places)),
	}}
	counts := []uint32{uint32(count)}
	if p.route.Parts > 1 || p.state.filter != 0 {
		counts, args.Order = p.partition(q, args.PlacedRows, count)
		defer q.Free(args.Order)
	}
	runs, parts := p.cut(counts)
	if q.Err() != nil || len(runs) == 0 {
		return q.Err()
	}
	args.Runs = q.Upload(abi.Bytes(runs...))
	defer q.Free(args.Runs)
	q.Launch(q.Builtin(packFile, "measure_runs"), int64(len(runs)), abi.Words(args))
	if err := q.Download(abi.Bytes(runs...), args.Runs); err != nil {
		return err
	}

	packed := layOut(q, runs)
	defer q.Free(packed.Start)
	q.UploadTo(args.Runs, abi.Bytes(runs...))
	q.Launch(q.Builtin(packFile, "pack_runs"), int64(len(runs)), abi.Words(args))
	bytes := abi.Bytes(m.hostWords(device.CeilDiv(packed.Size, 8))...)[:packed.Size]
	if err := q.Download(bytes, packed.Start); err != nil {
		return err
	}
	return p.handOn(runs, parts, bytes)
}

// partition returns how many of some rows each partition has, and a list of the rows by partition, which the caller frees.
func (p *packer) partition(q *device.Queue, rows abi.PlacedRows, count int64) (counts []uint32, order cuda.Ptr) {
	rows.PlaceCount = int64(len(runsAt(p.state.layout.Fields[:p.route.Keys]...)))
	counts = make([]uint32, p.route.Parts)
	args := abi.RouteArgs{
		PlacedRows: rows, Count: count, Parts: int64(len(counts)), FirstHash: p.route.FirstHash(), HashMask: p.route.HashMask,
		Filter: p.state.filter, FilterWords: int64(len(p.route.Filter)),
		RowParts: q.Alloc(4 * count), Ranks: q.Alloc(4 * count), Order: q.Alloc(4 * count), Counts: q.AllocZeroed(4 * int64(len(counts))),
	}
	defer q.Free(args.RowParts, args.Ranks, args.Counts)
	q.LaunchOver(packFile, "route_rows", count, abi.Words(args))
	_ = q.Download(abi.Bytes(counts...), args.Counts) // the queue keeps the error
	starts := make([]uint32, len(counts))
	for i := 1; i < len(starts); i++ {
		starts[i] = starts[i-1] + counts[i-1]
	}
	q.UploadTo(args.Counts, abi.Bytes(starts...))
	q.LaunchOver(packFile, "order_rows", count, abi.Words(args))
	return counts, args.Order
}

// cut divides the partitions into blocks. It returns the runs of each, and its partition.
func (p *packer) cut(counts []uint32) (runs []abi.PackedRun, parts []int) {
	var first int64
	for part, count := range counts {
		for left := int64(count); left > 0; {
			rows := min(left, p.blockRows)
			runs = append(runs, slices.Repeat([]abi.PackedRun{{First: first, Count: rows}}, len(p.places))...)
			parts = append(parts, part)
			first += rows
			left -= rows
		}
	}
	return runs, parts
}

// layOut gives runs that have been measured their widths, and their places in a new buffer.
func layOut(q *device.Queue, runs []abi.PackedRun) (packed device.Extent) {
	for i := range runs {
		run := &runs[i]
		bounds := keyBounds{least: run.Least, greatest: run.Greatest}
		least, span := bounds.decode()
		run.Base = least
		run.Width = int64(bits.Len64(span)+7) / 8
		packed.Size += run.Count*run.Width + run.TextBytes
	}
	packed.Start = q.Alloc(packed.Size)
	next := packed.Start
	for i := range runs {
		run := &runs[i]
		run.Words, run.Text = next, device.At(next, run.Count*run.Width)
		next = device.At(run.Text, run.TextBytes)
	}
	return packed
}

// handOn takes the bytes of the buffer that layOut made.
func (p *packer) handOn(runs []abi.PackedRun, parts []int, bytes []byte) error {
	reps := exec.FlushedReps(p.state.declared)
	own := make([]spill.Run, len(p.places))
	for _, part := range parts {
		for i, run := range runs[:len(own)] {
			words := run.Count * run.Width
			own[i] = spill.Run{Base: int64(run.Base), Width: int(run.Width), Words: bytes[:words], Text: bytes[words:][:run.TextBytes]}
			bytes = bytes[words+run.TextBytes:]
		}
		size, packed := spill.JoinRuns(runs[0].Count, reps, own)
		if err := p.to.AddPacked(part, size, packed); err != nil {
			return err
		}
		runs = runs[len(own):]
	}
	return nil
}
