package json

import (
	"encoding/binary"

	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// MaxDepth is how many arrays and objects may lie one within another. docs/sql-json.md states it.
const MaxDepth = 256

// The verdicts on a document.
const (
	Valid = iota
	Invalid
	TooDeep
)

// PlaceBytes is the size of each place that AppendPlaces appends.
const PlaceBytes = 4

// brackets has a bit for each open array or object, innermost lowest, which is set for an object.
type brackets struct{ a, b, c, d uint64 }

func (s brackets) push(bit uint64) brackets {
	return brackets{s.a<<1 | bit, s.b<<1 | s.a>>63, s.c<<1 | s.b>>63, s.d<<1 | s.c>>63}
}

func (s brackets) pop() brackets {
	return brackets{s.a>>1 | s.b<<63, s.b>>1 | s.c<<63, s.c>>1 | s.d<<63, s.d >> 1}
}

func (s brackets) isInObject() bool { return s.a&1 == 1 }

func (s brackets) closer() byte { return ']' | byte(s.a&1)*lower }

// trail is how far a scan is along its paths. They lead through the outermost open brackets, down to some depth.
type trail struct {
	depth int
	// within is the node of the innermost of those brackets, in which there have been so many elements.
	within, elements int
	// next is the node of the next value, or negative if no path leads there.
	next int
	// seen has a bit for each node that has had its value.
	seen uint64
}

// arrive returns the node of the value that starts now, or one that has no path and no children.
func (t *trail) arrive(paths Table) node {
	if t.next < 0 || t.seen>>(t.next&63)&1 == 1 {
		return 0
	}
	t.seen |= 1 << (t.next & 63)
	return paths.node(t.next)
}

// enter follows the paths into the bracket that opens a depth, if any goes on from its node.
func (t *trail) enter(opened node, depth int) {
	if opened.hasChildren() {
		t.depth, t.within, t.elements = depth, t.next, 0
	}
}

// leave is for the bracket that closes a depth.
func (t *trail) leave(paths Table, depth int) {
	if t.depth == depth {
		closed := paths.node(t.within)
		t.depth, t.within, t.elements = depth-1, closed.parent(), closed.index()+1
	}
}

// Scan checks a document in one pass. For each of a table's paths it returns where the value starts, counting from 1, or else 0.
//
// Each turn of the loop takes a value or an opening bracket, and all that stands before the next value. So threads whose documents
// are alike stay in step. A malformed token ends past the text, and is noticed when nothing follows it.
//
//gqc:device
func Scan(doc string, paths Table, watch *text.Watch) (places [MaxPaths]uint32, verdict int) {
	const bytesBetweenLooks = 1 << 12
	var open brackets
	depth, nextLook := 0, bytesBetweenLooks
	var t trail

	at, c := nextByte(doc, 0)
	for {
		found := t.arrive(paths)
		if found.path() >= 0 {
			places[found.path()] = uint32(at + 1)
		}

		expectsValue := opens(c)
		switch {
		case c == '"':
			at, _ = stringEnd(doc, at)
		case expectsValue:
			open = open.push(uint64(c / lower & 1))
			depth++
			at++
			t.enter(found, depth)
		default:
			at, _ = scalarEnd(doc, at)
		}
		if depth > MaxDepth {
			return places, TooDeep
		}

		for ; ; at++ {
			at, c = nextByte(doc, at)
			if depth > 0 && c == ',' && !expectsValue {
				expectsValue = true
				continue
			}
			if depth == 0 || c != open.closer() {
				break
			}
			t.leave(paths, depth)
			open = open.pop()
			depth--
			expectsValue = false
		}
		if !expectsValue {
			break
		}

		t.next = -1
		if open.isInObject() {
			end, escaped := stringEnd(doc, at)
			colon, separator := nextByte(doc, end)
			if c != '"' || separator != ':' {
				break
			}
			if t.depth == depth {
				t.next = paths.member(t.within, doc, at, end, escaped)
			}
			at, c = nextByte(doc, colon+1)
		} else if t.depth == depth {
			t.next = paths.element(t.within, t.elements)
			t.elements++
		}

		if at < nextLook {
			continue
		}
		if watch.Stops(at - nextLook + bytesBetweenLooks) {
			break
		}
		nextLook = at + bytesBetweenLooks
	}
	if depth > 0 || at != len(doc) {
		return places, Invalid
	}
	return places, Valid
}

// AppendPlaces appends those that Scan finds for so many paths, lowest byte first. For a document that
// is not valid it appends as many zeros as the verdict says, which are too few to be a place.
func AppendPlaces(dst []byte, doc string, paths Table, count int, watch *text.Watch) []byte {
	places, verdict := Scan(doc, paths, watch)
	if verdict != Valid {
		return append(dst, make([]byte, verdict)...)
	}
	for _, place := range places[:count] {
		dst = binary.LittleEndian.AppendUint32(dst, place)
	}
	return dst
}

var noPaths = NewTable(nil)

// Check returns the verdict on a document.
func Check(doc string) int {
	_, verdict := Scan(doc, noPaths, nil)
	return verdict
}
