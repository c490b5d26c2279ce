package textfile

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/runtime/internal/memory"
	"github.com/gqc-dev/gqc/runtime/internal/store"
)

// stream hands a scan's readers the runs of a text that can only be decoded in order. They ask nearly in order.
// What one has to pass over is kept for the one that will ask, and only if that is gone does decoding start again.
type stream struct {
	mu      sync.Mutex
	decoded *decoded
	// next is the run that decoded has come to.
	next int
	// kept is in the order of its runs.
	kept      []keptRun
	held      memory.Holding
	bytesRead *atomic.Int64
}

type keptRun struct {
	index int
	text  []byte
}

// read fills p with the runs from first up to end.
func (s *stream) read(h *store.Handle, runs *Runs, account *memory.Account, bytesRead *atomic.Int64, p []byte, first, end int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held.Account, s.bytesRead = account, bytesRead
	for run := first; run < end; run++ {
		text := p[:runs.between(run, run+1).Size]
		p = p[len(text):]
		if s.takeKept(run, text) {
			continue
		}
		err := s.advance(h, runs, run)
		if err == nil {
			err = s.decode(text)
		}
		if err != nil {
			s.decoded = nil
			return err
		}
	}
	if s.next == len(runs.marks)-1 {
		s.decoded = nil // a table may have thousands of files
	}
	return nil
}

func (s *stream) takeKept(run int, text []byte) bool {
	i, isKept := slices.BinarySearchFunc(s.kept, run, func(k keptRun, run int) int { return k.index - run })
	if isKept {
		copy(text, s.kept[i].text)
		s.drop(i)
	}
	return isKept
}

func (s *stream) drop(i int) {
	_ = s.held.Set(s.held.Size() - int64(len(s.kept[i].text))) // to shrink never fails
	s.kept = slices.Delete(s.kept, i, i+1)
}

// advance decodes up to a run.
func (s *stream) advance(h *store.Handle, runs *Runs, run int) error {
	if s.decoded == nil || s.next > run {
		s.decoded, s.next, s.kept = newDecoded(h, runs.coding), 0, nil
		s.decoded.stored.bytesRead = s.bytesRead
		s.held.Release()
		if err := s.decoded.skip(runs.marks[0].offset, make([]byte, runBytes)); err != nil {
			return err
		}
	}
	s.decoded.stored.handle = h
	mostKept := int64(2*runtime.GOMAXPROCS(0)) * splitBytes
	for s.next < run {
		passed := keptRun{s.next, make([]byte, runs.between(s.next, s.next+1).Size)}
		if err := s.decode(passed.text); err != nil {
			return err
		}
		for len(s.kept) > 0 && s.held.Size() > mostKept {
			s.drop(0)
		}
		if s.held.Set(s.held.Size()+int64(len(passed.text))) == nil { // else it is decoded again
			s.kept = append(s.kept, passed)
		}
	}
	return nil
}

func (s *stream) decode(run []byte) error {
	n, err := s.decoded.fill(run)
	if err == nil && n < len(run) {
		return s.decoded.stored.handle.Object.ErrChanged()
	}
	s.next++
	return err
}
