package writer

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/runtime/internal/column"
)

// levels places a leaf's values in their rows. Each value has an entry, and so has each NULL and each empty list on the way to the leaf.
type levels struct {
	// definitions is empty for a column that is not nested and has no NULL.
	definitions []byte
	// repetitions is empty for a leaf that is in no list.
	repetitions []byte
}

func (l *levels) reset() { l.definitions, l.repetitions = l.definitions[:0], l.repetitions[:0] }

// gatherFlat is for a column that is not nested.
func (l *levels) gatherFlat(pieces []piece) {
	for _, p := range pieces {
		for row := range p.rows {
			var level byte
			if p.Validity.Has(row) {
				level = 1
			}
			l.definitions = append(l.definitions, level)
		}
	}
}

var errMisplacedNull = errors.New("it has a NULL where its type allows none")

// shredder finds one leaf's levels and values in a nested column.
type shredder struct {
	leaf   *leaf
	levels *levels
	values *column.Unnester
	// misplacedNull is set by a NULL where the schema has none, for which there is no level.
	misplacedNull bool
}

// shred returns the leaf's values that are not NULL.
func (w *workspace) shred(l *leaf, pieces []piece) (piece, error) {
	w.unnested.Reset(l.field.Type)
	s := shredder{leaf: l, levels: &w.levels, values: &w.unnested}
	for _, p := range pieces {
		for row := range p.rows {
			s.descend(0, p.StringAt(row), p.Validity.Has(row), 0)
		}
	}
	if s.misplacedNull {
		return piece{}, errMisplacedNull
	}
	values, err := w.unnested.Column()
	return piece{values, w.unnested.Len()}, err
}

// descend adds the entries of one value at a step of the way to the leaf. The first of them gets the repetition level.
func (s *shredder) descend(depth int, value string, valid bool, repetition byte) {
	step := &s.leaf.steps[depth]
	switch {
	case !valid:
		s.misplacedNull = s.misplacedNull || !step.nullable
		s.add(step.definition-1, repetition)
	case depth == len(s.leaf.steps)-1:
		s.add(step.definition, repetition)
		s.values.Add(value, true)
	case step.field >= 0:
		item, valid := nested.Varying.Item(value, step.field)
		s.descend(depth+1, item, valid, repetition)
	case value == "":
		s.add(step.definition, repetition)
	default:
		s.addElements(depth, value, repetition)
	}
}

func (s *shredder) addElements(depth int, list string, repetition byte) {
	step := &s.leaf.steps[depth]
	count := step.layout.Count(list)
	if _, isDense := column.DenseItems(step.layout, list); isDense {
		s.add(s.leaf.definition(), repetition)
		s.levels.definitions = appendRepeated(s.levels.definitions, s.leaf.definition(), count-1)
		s.levels.repetitions = appendRepeated(s.levels.repetitions, step.repetition, count-1)
		s.values.AddElements(list)
		return
	}
	for i := range count {
		item, valid := step.layout.Item(list, i)
		s.descend(depth+1, item, valid, repetition)
		repetition = step.repetition
	}
}

func (s *shredder) add(definition, repetition byte) {
	s.levels.definitions = append(s.levels.definitions, definition)
	if s.leaf.repetition() > 0 {
		s.levels.repetitions = append(s.levels.repetitions, repetition)
	}
}

func appendRepeated(dst []byte, level byte, count int) []byte {
	dst = slices.Grow(dst, count)[:len(dst)+count]
	added := dst[len(dst)-count:]
	for i := range added {
		added[i] = level
	}
	return dst
}

// appendLevels appends the levels that a page starts with.
func (e *chunkEncoder) appendLevels(body []byte, p page) []byte {
	w := e.work
	if most := e.leaf.repetition(); most > 0 {
		body = w.appendRuns(body, w.levels.repetitions[p.firstEntry:][:p.entries], most)
	}
	switch most := e.leaf.definition(); {
	case most == 0:
		return body
	case p.nulls() > 0:
		return w.appendRuns(body, w.levels.definitions[p.firstEntry:][:p.entries], most)
	default:
		w.runs = append(binary.AppendUvarint(w.runs[:0], uint64(p.entries)<<1), most) // one run
		return appendWithLength(body, w.runs)
	}
}

// appendRuns drops the library's error, which is only for a width out of range.
func (w *workspace) appendRuns(body, levels []byte, most byte) []byte {
	w.runs, _ = (&rle.Encoding{BitWidth: bits.Len8(most)}).EncodeLevels(w.runs, levels)
	return appendWithLength(body, w.runs)
}

func appendWithLength(dst, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(data))), data...)
}
