package textfile

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unsafe"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// runBytes is about how far apart marks are. One warp of a GPU finds the records of a run.
const runBytes = 32 << 10

// mark is where a run starts, and the number of its first row.
type mark struct{ offset, row int64 }

// Tally collects the records of a text.
type Tally struct {
	marks []mark
	rows  int64
	// nextMark is the place from which a record starts a run.
	nextMark int
}

// Add takes the record that starts at a place.
func (t *Tally) Add(at int) {
	if at >= t.nextMark {
		t.marks = append(t.marks, mark{int64(at), t.rows})
		t.nextMark = at + runBytes
	}
	t.rows++
}

// Gap notes that something follows which readers would not skip.
func (t *Tally) Gap() { t.nextMark = 0 }

// Scanner adds the whole records of a text to a tally, and returns the place after them. If the text is the last, that is its end.
// It is called from many goroutines, and at times for a text that turns out to start within a record. So it leaves all else
// to accept, which may be nil. That is called in order, and only for the texts that count.
type Scanner func(text string, isLast bool, tally *Tally) (used int, accept func() error, err error)

// scanned is what a Scanner made of a text.
type scanned struct {
	tally  Tally
	used   int
	accept func() error
	err    error
}

func (scan Scanner) run(text []byte, isLast bool) (s scanned) {
	s.used, s.accept, s.err = scan(column.String(text), isLast, &s.tally)
	checked := column.String(text)
	if s.err == nil {
		checked = checked[:s.used]
	} else { // which bytes of another encoding may be the cause of
		checked = checked[:strings.LastIndexAny(checked, "\r\n")+1]
	}
	s.err = cmp.Or(CheckUTF8(checked), s.err)
	return s
}

// survey joins windows in order. It scans one again where the guess was wrong, so guesses change only its speed.
type survey struct {
	scan  Scanner
	marks []mark
	rows  int64
	// carried is the start of a record that the windows so far have not ended. It lies at offset.
	carried []byte
	offset  int64
	held    memory.Holding
}

// Survey goes through all the records from an offset on, and returns where they are.
func (c *Content) Survey(ctx context.Context, from int64, scan Scanner) (*Runs, error) {
	s := &survey{scan: scan, offset: from, held: memory.Holding{Account: c.account}}
	var err error
	if c.IsWhole && len(c.Head) <= windowBytes {
		s.carried = unsafe.Slice(unsafe.StringData(c.Head), len(c.Head))[from:]
	} else {
		err = c.eachWindow(ctx, from, scan, s.join)
	}
	if err == nil {
		err = s.take(s.carried, scan.run(s.carried, true))
	}
	if err != nil {
		return nil, c.locate(err)
	}
	return newRuns(c.coding, append(s.marks, mark{s.offset, s.rows})), nil
}

// take accepts what was made of a text that lies at the offset, and carries the rest.
func (s *survey) take(text []byte, found scanned) error {
	err := found.err
	if err == nil && found.accept != nil {
		err = found.accept()
	}
	if err != nil {
		return movedBy(err, s.offset)
	}
	for _, m := range found.tally.marks {
		s.marks = append(s.marks, mark{s.offset + m.offset, s.rows + m.row})
	}
	s.rows += found.tally.rows
	s.offset += int64(found.used)
	s.carried = slices.Clone(text[found.used:])
	if len(s.carried) > MaxRecord {
		return tooLong(s.offset)
	}
	return s.held.Set(int64(cap(s.marks))*int64(unsafe.Sizeof(mark{})) + 2*int64(len(s.carried)))
}

func (s *survey) join(w *window) error {
	joint := append(s.carried, w.bytes[:w.guess]...) //nolint:gocritic // take replaces s.carried
	if w.guess > 0 {
		found := s.scan.run(joint, false)
		if found.err == nil && found.used == len(joint) {
			if err := s.take(joint, found); err != nil {
				return err
			}
			return s.take(w.bytes[w.guess:], w.scanned)
		}
	}
	joint = append(joint, w.bytes[w.guess:]...)
	return s.take(joint, s.scan.run(joint, false))
}
