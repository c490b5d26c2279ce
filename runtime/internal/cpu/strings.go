package cpu

import (
	"errors"

	"github.com/gqc-dev/gqc/internal/scalar/text"
	"github.com/gqc-dev/gqc/runtime/internal/column"
	"github.com/gqc-dev/gqc/runtime/internal/column/vec"
	"github.com/gqc-dev/gqc/runtime/internal/memory"
)

// errVectorTooLarge asks for a vector's rows to be run again, fewer at a time.
var errVectorTooLarge = errors.New("the vector's strings are too long")

// stringRoom is the memory in which one body's ops build strings, and the watch on those that search them.
// Where the strings are long it makes vectors shorter, so that each builds about budget bytes.
type stringRoom struct {
	held   memory.Holding
	watch  text.Watch
	budget int64

	// rows is how many the next vector may have, and at most maxRows.
	rows, maxRows int
	// built counts the bytes since rows was last set.
	built int64
	// repeatable is set while the vector has several rows, and has had no effect.
	repeatable bool
	// failure is the body's.
	failure *error
}

// textBudget is how many bytes of strings one core may build or copy at a time.
func (r *run) textBudget() int64 { return min(4<<20, r.job.Host.Limit()/int64(16*r.cores)+1) }

// resize sets the size of the next vector, after one of so many rows.
func (s *stringRoom) resize(rows int) {
	s.rows = min(4*s.rows, s.maxRows)
	if s.built > 0 {
		fitting := int64(rows) * s.budget / s.built
		s.rows = int(max(min(fitting, int64(s.rows)), 1))
	}
	s.built = 0
}

// grow counts more bytes of buffers, and is false if the vector has to be given up.
func (s *stringRoom) grow(bytes int64) bool {
	err := s.held.Set(s.held.Size() + bytes)
	if s.repeatable && (err != nil || s.built > 4*s.budget) {
		if err == nil {
			s.shrink(bytes)
		}
		err = errVectorTooLarge
	}
	if err != nil {
		*s.failure = err
	}
	return err == nil
}

// admits reports whether a string of some size may be built. If not, the vector has to be given up.
func (s *stringRoom) admits(size int) bool {
	if int64(size) <= s.budget {
		return true
	}
	if !s.grow(int64(size)) {
		return false
	}
	s.shrink(int64(size))
	return true
}

func (s *stringRoom) shrink(bytes int64) { _ = s.held.Set(s.held.Size() - bytes) } // less always fits

// building is the loop of an op that builds strings, each of which build appends. They last until
// the loop next runs, which is long enough: whatever keeps a string copies it.
func (s *stringRoom) building(out vec.Vector, build func(dst []byte, row int) []byte) func(int) {
	const fullBuffer = 256 << 10
	results := out.(*vec.Of[string])
	var buffer []byte
	var counted int64 // the buffer, and the full ones that this vector's strings still point into
	return func(n int) {
		s.shrink(counted - int64(cap(buffer)))
		buffer, counted = buffer[:0], int64(cap(buffer))
		for i := range n {
			if len(buffer) >= fullBuffer {
				buffer = nil
			}
			start, room := len(buffer), cap(buffer)
			buffer = build(buffer, i)
			results.Values[i] = column.String(buffer[start:])
			s.built += int64(len(buffer) - start)
			if cap(buffer) == room {
				continue
			}
			if !s.grow(int64(cap(buffer))) {
				buffer = nil
				return
			}
			counted += int64(cap(buffer))
		}
	}
}

func building1[A vec.Element](s *stringRoom, args []vec.Vector, out vec.Vector, build func([]byte, A) []byte) func(int) {
	a := args[0].(*vec.Of[A])
	return s.building(out, func(dst []byte, i int) []byte { return build(dst, a.Values[i]) })
}

func building2[A, B vec.Element](s *stringRoom, args []vec.Vector, out vec.Vector, build func([]byte, A, B) []byte) func(int) {
	a, b := args[0].(*vec.Of[A]), args[1].(*vec.Of[B])
	return s.building(out, func(dst []byte, i int) []byte { return build(dst, a.Values[i], b.Values[i]) })
}

func building3[A, B, C vec.Element](s *stringRoom, args []vec.Vector, out vec.Vector, build func([]byte, A, B, C) []byte) func(int) {
	a, b, c := args[0].(*vec.Of[A]), args[1].(*vec.Of[B]), args[2].(*vec.Of[C])
	return s.building(out, func(dst []byte, i int) []byte { return build(dst, a.Values[i], b.Values[i], c.Values[i]) })
}
