package parquet

import (
	"context"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
)

// leafEntries is how many of a leaf's entries are decoded at a time.
const leafEntries = 1024

// leafReader follows the entries of one leaf of a nested column from page to page.
type leafReader struct {
	reader *reader
	nester *column.Nester
	chain  []link
	// values has the pages, and the decoders of the open one's definition levels and values.
	values         *columnReader
	repetitionRuns runDecoder
	// undecoded counts the open page's entries that are not yet among those that are pending.
	undecoded int
	// These are the levels of the pending entries, and their buffers.
	repetitions, definitions     []int32
	ofRepetitions, ofDefinitions [leafEntries]int32

	// started counts the rows that have started before the pending entries.
	started int64
	// previous is the definition level of the last entry that was kept.
	previous int32
	// unbroken is at most what the latest row's value takes so far.
	unbroken int
}

// link is one of the parts that a leaf has the levels of.
type link struct {
	*Part
	parts *column.Parts
	// isGuide is set if the leaf fills the part in. If not, its offsets only have to agree.
	isGuide bool
	// These are for a list or a map.
	offsets  []int
	elements int
}

func newLeafReader(r *reader, leaf *Column, nester *column.Nester) *leafReader {
	options := r.options
	options.BatchRows = leafEntries
	return &leafReader{reader: r, nester: nester, values: newColumnReader(leaf.Field, options)}
}

func (l *leafReader) start(pages Pages) {
	l.values.start(pages)
	l.undecoded, l.repetitions, l.definitions = 0, nil, nil
	l.started = pages.Data[0].FirstRow
}

// read fills in the leaf's parts for the rows from first up to end, of a row group that has so many.
func (l *leafReader) read(first, end, groupRows int64) error {
	l.dropPagesBefore(first)
	if err := l.advance(first, l.skip); err != nil {
		return err
	}
	for i := range l.chain {
		l.chain[i].offsets, l.chain[i].elements = l.chain[i].offsets[:0], 0
	}
	if err := l.advance(end, l.keep); err != nil {
		return err
	}
	if end == groupRows && len(l.repetitions) > 0 {
		return ErrBadLevels
	}
	for i := range l.chain {
		if list := &l.chain[i]; list.Type.HasElements() && column.Grow(l.nester, &list.offsets, 1) {
			list.offsets = append(list.offsets, list.elements)
			if list.isGuide {
				list.parts.Offsets = list.offsets
			} else if !slices.Equal(list.offsets, list.parts.Offsets) {
				return ErrBadLevels
			}
		}
	}
	return nil
}

// dropPagesBefore passes over the pages that are known to have nothing from a row on.
func (l *leafReader) dropPagesBefore(row int64) {
	if c := l.values; c.pages[0].end() <= row {
		c.turnTo(row)
		l.undecoded, l.repetitions, l.definitions = 0, nil, nil
		l.started = c.pages[0].FirstRow
	}
}

// advance gives use the entries up to the start of a row, or up to the end of the pages.
func (l *leafReader) advance(row int64, use func(repetitions, definitions []int32) error) error {
	for {
		if len(l.repetitions) == 0 {
			if err := l.refill(); err != nil {
				return err
			}
		}
		if len(l.repetitions) == 0 && l.started < row {
			return ErrBadLevels
		}
		count, starts := entriesBefore(l.repetitions, row-l.started)
		if count == 0 {
			return nil
		}
		if l.started == 0 && l.repetitions[0] != 0 {
			return ErrBadLevels
		}
		if starts > 0 {
			l.unbroken = 0
		}
		before := l.leastBytes()
		if err := use(l.repetitions[:count], l.definitions[:count]); err != nil {
			return err
		}
		if starts == 0 || starts == 1 && l.repetitions[0] == 0 {
			l.unbroken += l.leastBytes() - before
		}
		if l.unbroken > nested.MaxSize {
			return column.ErrHugeValue
		}
		l.started += starts
		l.repetitions, l.definitions = l.repetitions[count:], l.definitions[count:]
	}
}

// leastBytes is no more than what the entries that have been kept take once they are packed.
func (l *leafReader) leastBytes() int {
	last := &l.chain[len(l.chain)-1]
	slotBytes := nested.PlaceBytes
	if last.Type.Width() > 0 && l.chain[len(l.chain)-2].Type.IsList() {
		slotBytes = last.Type.Width()
	}
	return slotBytes*len(last.parts.Valid) + last.parts.TextBytes() + last.elements
}

// entriesBefore counts the entries that have at most so many starts of a row among them, and those starts.
func entriesBefore(repetitions []int32, most int64) (count int, starts int64) {
	for i, level := range repetitions {
		starts += int64(vec.Index(level == 0))
		if starts > most {
			return i, most
		}
	}
	return len(repetitions), starts
}

// refill decodes more levels. It leaves none pending at the end of the pages.
func (l *leafReader) refill() error {
	c := l.values
	if ctx := l.reader.ctx; ctx.Err() != nil { // one row may have billions of entries
		return context.Cause(ctx)
	}
	if c.open && l.undecoded == 0 {
		if len(c.pages) == 1 {
			return nil
		}
		c.pages, c.open = c.pages[1:], false
	}
	if !c.open {
		if err := l.openPage(); err != nil {
			return err
		}
	}
	count := min(l.undecoded, leafEntries)
	l.undecoded -= count
	l.repetitions, l.definitions = l.ofRepetitions[:count], l.ofDefinitions[:count]
	if err := decodeLevels(&l.repetitionRuns, l.repetitions, c.column.Depth()); err != nil {
		return err
	}
	return decodeLevels(&c.levels, l.definitions, c.column.Defined)
}

func (l *leafReader) openPage() error {
	c := l.values
	page := &c.pages[0]
	if page.IsIndexed() && c.dictionary == nil && !c.column.LevelsOnly {
		if err := l.reader.loadDictionary(c); err != nil {
			return err
		}
	}
	body, err := l.reader.load(c.column, page, &c.raw)
	if err != nil {
		return err
	}
	c.openPage(body)
	l.repetitionRuns = runDecoder{bytes: body.Repetitions, width: widthOf(c.column.Depth())}
	l.undecoded = page.Count
	return nil
}

// decodeLevels leaves levels as they are, all 0, if that is the greatest.
func decodeLevels(runs *runDecoder, levels []int32, greatest int) error {
	if greatest == 0 {
		return nil
	}
	if err := runs.decode(levels); err != nil {
		return err
	}
	if !allBelow(levels, int32(greatest)+1) {
		return ErrBadLevels
	}
	return nil
}

func countOf(levels []int32, level int32) (count int) {
	for _, other := range levels {
		count += vec.Index(other == level)
	}
	return count
}

func (l *leafReader) skip(_, definitions []int32) error {
	c := l.values
	if c.column.LevelsOnly {
		return nil
	}
	return c.skipValues(countOf(definitions, int32(c.column.Defined)))
}

// keep adds some entries to the parts.
func (l *leafReader) keep(repetitions, definitions []int32) error {
	c := l.values
	if !l.repeatsOnlyElements(repetitions, definitions) {
		return ErrBadLevels
	}
	last := l.chain[len(l.chain)-1].parts
	firstSlot := len(last.Valid)
	for i := range l.chain {
		part := &l.chain[i]
		if part.isGuide && column.Grow(l.nester, &part.parts.Valid, len(definitions)) {
			part.addSlots(repetitions, definitions, c.column.FilledAt(part.Depth))
		}
		if part.Type.HasElements() && column.Grow(l.nester, &part.offsets, len(definitions)) {
			part.addOffsets(repetitions, definitions, c.column.FilledAt(part.Depth))
		}
	}
	if c.column.LevelsOnly || l.nester.Err() != nil {
		return l.nester.Err()
	}
	var values column.Values
	if count := countOf(definitions, int32(c.column.Defined)); count > 0 {
		var err error
		values, err = c.readValues(count)
		if err != nil {
			return err
		}
	}
	l.nester.AppendDense(last, values, last.Valid[firstSlot:])
	return l.nester.Err()
}

// repeatsOnlyElements reports whether each entry that adds to a list is an element of it, as is the entry before.
// It may also repeat a NULL, and then has no slot: DuckDB writes a NULL array as an entry for each of its elements.
func (l *leafReader) repeatsOnlyElements(repetitions, definitions []int32) bool {
	filled := l.values.column.Filled
	if len(filled) == 0 {
		return true
	}
	var needed [64]int32
	for i, level := range filled {
		needed[i+1] = int32(level)
	}
	var shortfall int32
	previous := l.previous
	for i, level := range definitions {
		shortfall |= (min(level, previous) - needed[repetitions[i]&63]) & -int32(vec.Index(level != previous))
		previous = level
	}
	l.previous = previous
	return shortfall >= 0
}

// addSlots takes the definition level from which the part has a slot. It must have room for one for each entry.
func (part *link) addSlots(repetitions, definitions []int32, filled int) {
	valid := part.parts.Valid
	count := len(valid)
	valid = valid[:count+len(definitions)]
	depth, exists, defined := int32(part.Depth), int32(filled), int32(part.Defined)
	for i, level := range definitions {
		valid[count] = level >= defined
		count += vec.Index(repetitions[i] <= depth) & vec.Index(level >= exists)
	}
	part.parts.Valid = valid[:count]
}

// addOffsets is addSlots for where a list's elements start.
func (part *link) addOffsets(repetitions, definitions []int32, filled int) {
	count, elements := len(part.offsets), part.elements
	offsets := part.offsets[:count+len(definitions)]
	depth, exists, defined := int32(part.Depth), int32(filled), int32(part.Defined)
	for i, level := range definitions {
		offsets[count] = elements
		count += vec.Index(repetitions[i] <= depth) & vec.Index(level >= exists)
		elements += vec.Index(repetitions[i] <= depth+1) & vec.Index(level > defined)
	}
	part.offsets, part.elements = offsets[:count], elements
}
