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

	// The paths lead through the outermost open brackets, down to the depth followed. The last of those is the node
	// within, and has had so many elements. The next value is the node next, unless that is negative.
	followed, within, elements, next := 0, 0, 0, 0
	var seen uint64

	at, c := nextByte(doc, 0)
	for {
		var found node
		if next >= 0 && seen>>(next&63)&1 == 0 {
			seen |= 1 << (next & 63)
			found = paths.node(next)
			if found.path() >= 0 {
				places[found.path()] = uint32(at + 1)
			}
		}

		expectsValue := opens(c)
		switch {
		case c == '"':
			at, _ = stringEnd(doc, at)
		case expectsValue:
			open = open.push(uint64(c / lower & 1))
			depth++
			at++
			if found.hasChildren() {
				followed, within, elements = depth, next, 0
			}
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
			if followed == depth {
				left := paths.node(within)
				followed, within, elements = depth-1, left.parent(), left.index()+1
			}
			open = open.pop()
			depth--
			expectsValue = false
		}
		if !expectsValue {
			break
		}

		next = -1
		if open.isInObject() {
			end, escaped := stringEnd(doc, at)
			colon, separator := nextByte(doc, end)
			if c != '"' || separator != ':' {
				break
			}
			if followed == depth {
				next = paths.member(within, doc, at, end, escaped)
			}
			at, c = nextByte(doc, colon+1)
		} else if followed == depth {
			next = paths.element(within, elements)
			elements++
		}

		if at >= nextLook {
			if watch.Stops(at - nextLook + bytesBetweenLooks) {
				break
			}
			nextLook = at + bytesBetweenLooks
		}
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
