package parquet

import "encoding/binary"

// cutLevels divides a decompressed page. It is false if the levels run past the page's end.
func (c *Column) cutLevels(p *Page, raw []byte) (body Body, ok bool) {
	body.defined = c.Defined
	if p.Levels >= 0 {
		body.Repetitions, body.Levels, body.Values = raw[:p.Repetitions], raw[p.Repetitions:p.Levels], raw[p.Levels:]
		return body, true
	}
	if c.Depth() > 0 {
		body.Repetitions, raw, ok = cutInline(raw, p.packedRepetitions, p.Count, c.Depth())
		if !ok {
			return Body{}, false
		}
	}
	body.Levels, body.Values, ok = cutInline(raw, p.packedDefinitions, p.Count, c.Defined)
	return body, ok
}

// cutInline takes one kind of levels from a page of version 1. Those of the oldest kind become one packed run,
// whose bits are in the opposite order.
func cutInline(raw []byte, isPacked bool, count, greatest int) (runs, rest []byte, ok bool) {
	if !isPacked {
		return cutPrefixed(raw)
	}
	width := int(widthOf(greatest))
	size := (count*width + 7) / 8
	if size > len(raw) {
		return nil, nil, false
	}
	groups := (count + 7) / 8
	runs = binary.AppendUvarint(nil, uint64(groups)<<1|1)
	header := len(runs)
	runs = append(runs, make([]byte, groups*width)...)
	for from := range count * width {
		to := from/width*width + width - 1 - from%width
		runs[header+to/8] |= raw[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	return runs, raw[size:], true
}

// countValues returns how many of a page's entries are not NULL.
func (b Body) countValues(entries int) (count int, err error) {
	if len(b.Levels) == 0 || b.defined == 0 {
		return entries, nil
	}
	levels := runDecoder{bytes: b.Levels, width: widthOf(b.defined)}
	var batch [256]int32
	for done := 0; done < entries && err == nil; done += len(batch) {
		part := batch[:min(len(batch), entries-done)]
		err = levels.decode(part)
		count += countOf(part, int32(b.defined))
	}
	return count, err
}
