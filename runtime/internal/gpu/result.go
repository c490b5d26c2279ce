package gpu

import (
	"errors"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/internal/cuda"
	"github.com/gqc-dev/gqc/internal/int128"
	"github.com/gqc-dev/gqc/runtime/internal/ledger"
	"github.com/gqc-dev/gqc/runtime/internal/vec"
)

// batchBytes bounds the rows, and the strings, that come back at once.
const batchBytes = 16 << 20

// deliver runs the kernel a slice of input at a time, and hands on each slice's rows in the order
// of the input. A slice that gives too much has had no other effect, so it is run again in halves.
func (l *launcher) deliver(segments []segment) error {
	s := l.target
	if s.sliceRows == 0 {
		s.sliceRows = max(min(l.job.Wanted(), batchBytes/s.rowBytes()), 4*blockThreads)
	}
	for len(segments) > 0 {
		front, rest, rows := take(segments, s.sliceRows, 1)
		if s.maxBytes = min(l.job.Limits.ChunkBytes, batchBytes); rows == 1 {
			s.maxBytes = math.MaxInt64
		}
		err := l.launchAll(front)
		var batch *vec.Batch
		switch {
		case errors.Is(err, errStateFull):
			s.sliceRows, err = rows/2, nil
		case err == nil:
			if rows == s.sliceRows && max(s.count*s.rowBytes(), s.arenaBytes()) < batchBytes/4 && s.count < l.job.Wanted() {
				s.sliceRows = min(2*rows, maxLaunchRows)
			}
			segments = rest
			batch, err = l.drain(s)
		}
		for _, chunk := range s.filled {
			l.free(chunk.start)
		}
		s.count, s.arenaUsed, s.filled = 0, 0, nil
		if err == nil && batch != nil {
			err = l.job.Deliver(batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// download is a state's rows and strings, on the host.
type download struct {
	words    []uint64
	rowWords int
	order    []int32
	chunks   []extent
	texts    [][]byte // of each chunk
}

func (r *run) drain(s *state) (*vec.Batch, error) {
	if s.count == 0 {
		return nil, nil
	}
	held := ledger.Holding{Account: r.job.Host}
	defer held.Release()
	if err := held.Set(2*s.count*s.rowBytes() + s.arenaBytes()); err != nil {
		return nil, err
	}
	d := &download{words: make([]uint64, s.count*int64(s.layout.Words)), rowWords: s.layout.Words}
	d.chunks = append(slices.Clone(s.filled), extent{s.arena, s.arenaUsed})
	err := r.download(bytesOf(d.words...), s.rows)
	for i := 0; i < len(d.chunks) && err == nil; i++ {
		d.texts = append(d.texts, make([]byte, d.chunks[i].size))
		err = r.download(d.texts[i], d.chunks[i].start)
	}
	if err != nil {
		return nil, err
	}
	d.restoreOrder(int(s.count))
	batch := &vec.Batch{Rows: int(s.count), Fields: vec.NewAll(s.Fields, int(s.count))}
	for i, place := range s.layout.Fields {
		d.extract(batch.Fields[i], place)
	}
	return batch, nil
}

// restoreOrder is a radix sort by each row's first word, its row in the source.
func (d *download) restoreOrder(rows int) {
	const digitBits = 11
	keys, scratch := make([]uint64, rows), make([]int32, rows)
	d.order = make([]int32, rows)
	for i := range keys {
		keys[i], d.order[i] = d.words[i*d.rowWords], int32(i)
	}
	if slices.IsSorted(keys) {
		return
	}
	least := slices.Min(keys)
	for shift, span := 0, slices.Max(keys)-least; span>>shift != 0; shift += digitBits {
		digit := func(row int32) uint64 { return (keys[row] - least) >> shift % (1 << digitBits) }
		var next [1<<digitBits + 1]int32
		for _, row := range d.order {
			next[digit(row)+1]++
		}
		for i := 1; i < len(next); i++ {
			next[i] += next[i-1]
		}
		for _, row := range d.order {
			scratch[next[digit(row)]] = row
			next[digit(row)]++
		}
		d.order, scratch = scratch, d.order
	}
}

func (d *download) extract(out vec.Vector, place ptx.Place) {
	switch out := out.(type) {
	case *vec.Of[bool]:
		extract(d, out.Values, place, func(w []uint64) bool { return w[0]>>place.Bit&1 == 1 })
	case *vec.Of[int64]:
		extract(d, out.Values, place, func(w []uint64) int64 { return int64(w[0]) })
	case *vec.Of[int128.Int]:
		extract(d, out.Values, place, func(w []uint64) int128.Int { return int128.Int{Lo: w[0], Hi: int64(w[1])} })
	case *vec.Of[float64]:
		extract(d, out.Values, place, func(w []uint64) float64 { return math.Float64frombits(w[0]) })
	case *vec.Of[string]:
		extract(d, out.Values, place, d.text)
	}
}

func extract[T any](d *download, out []T, place ptx.Place, read func(words []uint64) T) {
	for i, row := range d.order {
		out[i] = read(d.words[int(row)*d.rowWords+place.Word:])
	}
}

func (d *download) text(words []uint64) string {
	size, address := uint32(words[0]), cuda.Ptr(words[1])
	if size <= inlineBytes {
		return vec.String(bytesOf(words[:2]...)[4 : 4+size])
	}
	i := slices.IndexFunc(d.chunks, func(chunk extent) bool { return chunk.start <= address && address < chunk.end() })
	return vec.String(d.texts[i][address-d.chunks[i].start:][:size])
}
