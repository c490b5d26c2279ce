package parquet

import (
	"unsafe"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// columnReader decodes one column of a span.
type columnReader struct {
	field ir.Field
	// The span's values are constant, or else column's.
	constant *column.Constant
	column   *Column

	// dictionary is nil until a page needs it.
	dictionaryPage *Page
	dictionary     *column.Dictionary
	entries        vec.Vector

	// pages starts with the one that has the batch's rows. If that is open, its decoders are at the row next.
	pages        []Page
	open         bool
	next         int64
	levels, runs runDecoder
	plain        plainDecoder
	// partial is set if only the start of the page was unpacked.
	partial bool

	raw, rawDictionary      buffer
	values, dense           vec.Vector
	valid                   []bool
	bitmap                  []byte
	indices, codes, present []int32
}

func newColumnReader(field ir.Field, options format.ReadOptions) *columnReader {
	rep, rows := field.Type.Rep(), options.BatchRows
	return &columnReader{
		field: field, values: vec.New(rep, rows), dense: vec.New(rep, rows), entries: vec.New(rep, 0),
		valid: make([]bool, rows), indices: make([]int32, rows), codes: make([]int32, rows), present: make([]int32, rows),
		raw: newBuffer(options.Account), rawDictionary: newBuffer(options.Account),
	}
}

func (c *columnReader) release() {
	c.raw.release()
	c.rawDictionary.release()
}

// start takes the pages of a span.
func (c *columnReader) start(pages Pages) {
	c.column, c.pages, c.dictionaryPage = pages.Column, pages.Data, pages.Dictionary
	c.open, c.dictionary = false, nil
}

// turnTo passes over the pages before a row, and returns how many rows its page has from there on.
func (c *columnReader) turnTo(row int64) int64 {
	for c.pages[0].end() <= row {
		c.pages, c.open = c.pages[1:], false
	}
	return c.pages[0].end() - row
}

func (c *columnReader) openPage(body Body) {
	c.open, c.next = true, c.pages[0].FirstRow
	c.levels = runDecoder{bytes: body.Levels, width: widthOf(c.column.Defined)}
	c.plain = plainDecoder{column: c.column, bytes: body.Values}
	c.runs = runDecoder{}
	if c.pages[0].IsIndexed() && len(body.Values) > 0 {
		c.runs = runDecoder{bytes: body.Values[1:], width: uint(body.Values[0])}
	}
}

// readLevels returns how many of the next n rows have a value. Unless all do, it sets valid and present.
func (c *columnReader) readLevels(n int) (filled int, err error) {
	defined := c.column.Defined
	if defined == 0 || c.levels.skipRepeats(int32(defined), n) {
		return n, nil
	}
	if err := decodeLevels(&c.levels, c.indices[:n], defined); err != nil {
		return 0, err
	}
	return findValues(c.valid, c.present, c.indices[:n], int32(defined)), nil
}

// skipTo moves on to a later row of the open page.
func (c *columnReader) skipTo(row int64) error {
	for c.next < row {
		n := int(min(row-c.next, int64(len(c.indices))))
		filled, err := c.readLevels(n)
		if err == nil {
			err = c.skipValues(filled)
		}
		if err != nil {
			return err
		}
		c.next += int64(n)
	}
	return nil
}

func (c *columnReader) skipValues(n int) error {
	if c.pages[0].IsIndexed() {
		return c.runs.skip(n)
	}
	return c.plain.skip(n)
}

// read decodes n rows of the open page. It leaves the values as the page has them where it can: as codes, or in the page's own bytes.
func (c *columnReader) read(first int64, n int) (column.Column, error) {
	if err := c.skipTo(first); err != nil {
		return column.Column{}, err
	}
	c.next += int64(n)
	filled, err := c.readLevels(n)
	switch {
	case err != nil:
		return column.Column{}, err
	case filled == n:
		values, err := c.readValues(n)
		return column.Column{Values: values}, err
	case !c.field.Nullable:
		return column.Column{}, format.ErrNull
	case filled == 0:
		return column.Column{Values: new(column.Constant(ir.NullDatum(c.field.Type)))}, nil
	}
	c.bitmap = column.AppendBits(c.bitmap[:0], c.valid[:n])
	values, err := c.readSparse(n, c.present[:filled])
	return column.Column{Values: values, Validity: column.Bitmap{Bits: c.bitmap}}, err
}

func (c *columnReader) readValues(n int) (column.Values, error) {
	if c.pages[0].IsIndexed() {
		return &column.Coded{Codes: c.codes[:n], Dictionary: c.dictionary}, c.readCodes(c.codes[:n])
	}
	if values := c.plain.view(n); values != nil {
		return values, nil
	}
	return c.values.Array(n), c.plain.decode(c.values, n)
}

// readSparse reads a value for each of the present rows, of n.
func (c *columnReader) readSparse(n int, present []int32) (column.Values, error) {
	if !c.pages[0].IsIndexed() {
		err := c.plain.decode(c.dense, len(present))
		c.values.Clear()
		c.values.Scatter(c.dense, present)
		return c.values.Array(n), err
	}
	err := c.readCodes(c.indices[:len(present)])
	clear(c.codes[:n])
	for i, row := range present {
		c.codes[row] = c.indices[i]
	}
	return &column.Coded{Codes: c.codes[:n], Dictionary: c.dictionary}, err
}

func (c *columnReader) readCodes(codes []int32) error {
	if err := c.runs.decode(codes); err != nil {
		return err
	}
	if !allBelow(codes, int32(c.dictionary.Len)) {
		return ErrBadIndex
	}
	return nil
}

// allBelow reports whether no code is negative or reaches the limit. It takes two to a word: adding the
// distance from the limit to the sign bit sets that bit of any that does.
func allBelow(codes []int32, limit int32) bool {
	const bothHalves = 1<<32 | 1
	distance := (1<<31 - uint64(limit)) * bothHalves
	var signs uint64
	for ; len(codes) >= 8; codes = codes[8:] {
		w := (*[4]uint64)(unsafe.Pointer(&codes[0]))
		signs |= (w[0] | w[1] | w[2] | w[3]) | (w[0] + distance) | (w[1] + distance) | (w[2] + distance) | (w[3] + distance)
	}
	for _, code := range codes {
		signs |= uint64(uint32(code) | (uint32(code) + uint32(distance)))
	}
	return signs&(bothHalves<<31) == 0
}

// findValues notes and lists the rows whose levels say that they have a value, and counts them.
func findValues(valid []bool, present, levels []int32, defined int32) (filled int) {
	valid = valid[:len(levels)]
	for i, level := range levels {
		valid[i], present[filled] = level == defined, int32(i)
		filled += vec.Index(level == defined)
	}
	return filled
}
