package scan

import "hash/crc32"

// checksum is the CRC-32 of a page as it is stored. A sum of 0 stands for none.
type checksum struct {
	offset int64
	size   int
	sum    uint32
}

// Verify reads the pages of a span that has been indexed, and checks those that have a checksum.
func (s *Span) Verify(h *Handle) error {
	buffer := make([]byte, 64<<10)
	for column, pages := range s.Pages {
		for p := range pages.All() {
			if err := p.checksum.verify(h, buffer); err != nil {
				return s.Wrap(column, err)
			}
		}
	}
	return nil
}

func (c checksum) verify(h *Handle, buffer []byte) error {
	if c.sum == 0 {
		return nil
	}
	var sum uint32
	for done := 0; done < c.size; done += len(buffer) {
		part := buffer[:min(len(buffer), c.size-done)]
		if err := h.Read(part, c.offset+int64(done)); err != nil {
			return err
		}
		sum = crc32.Update(sum, crc32.IEEETable, part)
	}
	if sum != c.sum {
		return damaged("the page at byte %d does not match its checksum", c.offset)
	}
	return nil
}
