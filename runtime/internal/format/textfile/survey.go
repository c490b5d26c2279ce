package textfile

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// runBytes is about how far apart marks are. One thread of a GPU finds the records of a run.
const runBytes = 32 << 10

// windowBytes is the size of a window. Only tests change it.
var windowBytes = bufferBytes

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

// window is some of the text, which a core scans on the guess that its first line feed ends a record.
type window struct {
	bytes []byte
	// guess is the place after that, or 0 if there is none.
	guess   int
	scanned scanned
	err     error
	done    chan struct{}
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

// eachWindow has windows read and scanned side by side, and gives them to join in order.
func (c *Content) eachWindow(ctx context.Context, from int64, scan Scanner, join func(*window) error) error {
	size, count := int64(windowBytes), int64(2*runtime.GOMAXPROCS(0))
	if c.handle.Object.Store.IsRemote() && !c.coding.isStream() { // where each read has long to wait
		size, count = min(4*size, max(c.budget.Room()/4, size)), max(count, 24)
	}
	if !c.coding.isStream() {
		count = min(count, (c.handle.Size()-from)/size+1)
	}
	count = max(min(count, c.budget.Room()/size), 1)
	leave, err := c.budget.Enter(ctx, count*size)
	if err != nil {
		return err
	}
	defer leave()

	var running sync.WaitGroup
	defer running.Wait()
	source := &windows{content: c, offset: from, scan: scan, running: &running}
	var pending []*window
	for ctx.Err() == nil {
		buffer := []byte(nil)
		if int64(len(pending)) == count || source.isDone {
			if len(pending) == 0 {
				return nil
			}
			w := pending[0]
			pending = pending[1:]
			<-w.done
			if w.err != nil {
				return w.err
			}
			if err := join(w); err != nil {
				return err
			}
			buffer = w.bytes
		}
		if !source.isDone {
			pending = append(pending, source.start(ctx, slices.Grow(buffer[:0], int(size))[:size]))
		}
	}
	return context.Cause(ctx)
}

// windows cuts a content into windows.
type windows struct {
	content *Content
	scan    Scanner
	running *sync.WaitGroup
	offset  int64
	isDone  bool
	// stream is set once a content that is one has been started.
	stream *decoded
}

// start begins the work on the next window. A stream's is read before it returns.
func (s *windows) start(ctx context.Context, buffer []byte) *window {
	w := &window{done: make(chan struct{})}
	h, offset := s.content.handle, s.offset
	if s.content.coding.isStream() {
		w.bytes, w.err = s.readStream(buffer)
		s.isDone = len(w.bytes) < len(buffer)
	} else {
		w.bytes = buffer[:min(int64(len(buffer)), h.Size()-offset)]
		s.offset += int64(len(w.bytes))
		s.isDone = s.offset == h.Size()
	}
	s.running.Go(func() {
		defer close(w.done)
		defer func() {
			if problem := recover(); problem != nil {
				w.err = fmt.Errorf("internal error: %v\n%s", problem, debug.Stack())
			}
		}()
		if !s.content.coding.isStream() {
			w.err = readAt(ctx, h.Object, w.bytes, offset)
		}
		w.guess = strings.IndexByte(column.String(w.bytes), '\n') + 1
		if w.err == nil && w.guess > 0 {
			w.scanned = s.scan.run(w.bytes[w.guess:], false)
		}
	})
	return w
}

func (s *windows) readStream(buffer []byte) ([]byte, error) {
	if s.stream == nil {
		s.stream = newDecoded(s.content.handle, s.content.coding)
		if err := s.stream.skip(s.offset, buffer); err != nil {
			return nil, err
		}
	}
	n, err := s.stream.fill(buffer)
	return buffer[:n], err
}
