package state

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/base/guard"
	"github.com/gqc-dev/gqc/internal/cuda/kernels/abi"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// findablePlace is the bit of a table's row that says whether a probe may find it. Indexing the table overwrites it.
var findablePlace = ptx.Place{Rep: ir.Bool, Bit: bits.TrailingZeros64(abi.Findable)}

// batch turns the rows into the host's batch, with the fields that an exec.Outlet is given.
func (h *hostRows) batch(s *State) *column.Batch {
	var fields, flags []vec.Vector
	for _, place := range s.layout.Fields {
		fields = append(fields, h.field(place))
	}
	for i, place := range s.layout.Accumulators {
		switch merge := s.declared.Accumulators[i].Merge; {
		case merge == ir.Pick:
			fields = append(fields, h.isSet(place.Word))
		case merge.IsExtreme():
			values, hasValue := h.extreme(place, merge)
			fields = append(fields, values)
			flags = append(flags, hasValue)
		default:
			fields = append(fields, h.field(place))
		}
	}
	if s.declared.Kind == ir.Lookup {
		flags = append(flags, h.field(findablePlace))
	}
	builder := &vec.Builder{Rows: len(h.order), Fields: append(fields, flags...)}
	return builder.Batch()
}

// result turns the rows of a result into the query's columns, a column to each core if they are many.
func (h *hostRows) result(s *State, columns []ir.Field) (*column.Batch, error) {
	const manyRows = 4096
	result := &column.Batch{Rows: len(h.order), Columns: make([]column.Column, len(columns))}
	var converters errgroup.Group
	converters.SetLimit(runtime.GOMAXPROCS(0))
	places := s.layout.Fields
	for i := range columns {
		own := places[:len(ir.ResultReps(columns[i:i+1]))]
		places = places[len(own):]
		convert := func() (err error) {
			result.Columns[i], err = h.resultColumn(columns[i], own)
			return err
		}
		if len(h.order) >= manyRows {
			converters.Go(func() error { return guard.Run(convert) })
		} else if err := convert(); err != nil {
			return nil, err
		}
	}
	return result, converters.Wait()
}

// resultColumn takes the places of a column's values and of any validity.
func (h *hostRows) resultColumn(field ir.Field, places []ptx.Place) (column.Column, error) {
	fields := &vec.Builder{Rows: len(h.order)}
	for _, place := range places {
		fields.Fields = append(fields.Fields, h.field(place))
	}
	narrow, err := column.Result([]ir.Field{field}, fields.Batch())
	if err != nil {
		return column.Column{}, err
	}
	return narrow.Columns[0], nil
}

// extreme reads an accumulator of a least or a greatest, as accumulator.cuh keeps it.
func (h *hostRows) extreme(place ptx.Place, merge ir.Merge) (values, hasValue vec.Vector) {
	if place.Rep != ir.I64 {
		return h.field(place), h.isSet(place.Word - 1)
	}
	// One word is kept so that the better value is the greater. With no value yet it reads as the
	// worst, which changes no other, and so can pass for a value.
	flip := extremeFlip(merge)
	values = extract(h, place, func(w []uint64) int64 { return int64(w[0] ^ flip) })
	return values, &vec.Of[bool]{Values: slices.Repeat([]bool{true}, len(h.order))}
}

func extremeFlip(merge ir.Merge) uint64 {
	if merge == ir.Least {
		return ^uint64(abi.Sign)
	}
	return abi.Sign
}

// isSet reads from the word with a pick's version whether it has a row.
func (h *hostRows) isSet(version int) vec.Vector {
	return extract(h, ptx.Place{Rep: ir.Bool, Word: version}, func(w []uint64) bool { return w[0] != 0 })
}

func (h *hostRows) field(place ptx.Place) vec.Vector {
	switch place.Rep {
	case ir.Bool:
		return extract(h, place, func(w []uint64) bool { return w[0]>>place.Bit&1 == 1 })
	case ir.I64:
		return extract(h, place, func(w []uint64) int64 { return int64(w[0]) })
	case ir.I128:
		return extract(h, place, func(w []uint64) int128.Int { return int128.Int{Lo: w[0], Hi: int64(w[1])} })
	case ir.F64:
		return extract(h, place, func(w []uint64) float64 { return math.Float64frombits(w[0]) })
	}
	return h.textField(place)
}

func (h *hostRows) textField(place ptx.Place) vec.Vector {
	// Short strings are copied, since the rows' words will be used again. Many share an allocation.
	var short []byte
	return extract(h, place, func(w []uint64) string {
		size := abi.TextSize(w)
		if size > abi.InlineBytes {
			return column.String(h.longText(abi.TextAddress(w), size))
		}
		if len(short)+size > cap(short) {
			short = make([]byte, 0, min(len(h.order)*abi.InlineBytes, 32<<10))
		}
		short = append(short, abi.InlineText(w)[:size]...)
		return column.String(short[len(short)-size:])
	})
}

// extract reads one field of every row. read is given a row's words from that field on.
func extract[T vec.Element](h *hostRows, place ptx.Place, read func(words []uint64) T) vec.Vector {
	field := vec.New(place.Rep, len(h.order))
	out := vec.Values[T](field)
	for i, row := range h.order {
		out[i] = read(h.words[int(row)*h.rowWords+place.Word:])
	}
	return field
}
