// Package zone gives the offsets of time zones from UTC. The rules are read as a query runs, into a table that both
// executors search. The device library's part is generated from it.
//
// A table is a string of little-endian words:
//
//	where the slots start, and how many there are | each zone's rules | the slots | the names, as bytes
//
// A zone is known by where its rules start. They are a count, and then a word for each change of its clocks: the second of
// the change, and the offset from then on. A slot is a name's place, its size and its zone; a name is found by its hash.
package zone

import (
	"encoding/binary"

	"github.com/gqc-dev/gqc/internal/scalar/calendar"
)

const (
	// Unknown is what Find gives for a name that the table lacks.
	Unknown = 0
	// First is the zone of a table that has only one.
	First = 1
)

// The rules are spelled out to the end of a cycle of 28 years. That comes after every zone's last irregular change, and
// has a year of each length that starts on each day of the week.
const (
	cycleStart = 2101
	cycleEnd   = cycleStart + 28
	// cycleEndDay is the first day of the year cycleEnd.
	cycleEndDay = 58074
)

const (
	offsetBits = 20
	zoneBits   = 24
	sizeBits   = 8
)

//gqc:device word_at
func word(table string, i int64) int64 {
	if uint64(i) >= uint64(len(table)/8) {
		return 0
	}
	return int64(binary.LittleEndian.Uint64([]byte(table[8*i : 8*i+8])))
}

func offsetOf(change int64) int64 { return change << (64 - offsetBits) >> (64 - offsetBits) }

// Offset returns the seconds by which a zone's clocks are ahead of UTC, at an instant in seconds since 1970.
//
//gqc:device
func Offset(table string, zone, instant int64) int64 { return search(table, zone, instant, 0) }

// WallOffset is Offset for a time on the zone's own clocks. One that they show twice is taken for the later,
// and one that they skip is read by the offset before the change, as in DuckDB.
//
//gqc:device
func WallOffset(table string, zone, wall int64) int64 { return search(table, zone, wall, -1) }

// search finds the last change that is not after a second. wallMask has all bits set if that is on the zone's clocks.
func search(table string, zone, second, wallMask int64) int64 {
	if second >= cycleEndDay*86400 {
		second = inCycle(second)
	}
	at := zone + 1
	for left := word(table, zone); left > 1; {
		half := left >> 1
		change := word(table, at+half)
		// This has no branch, since none could be predicted.
		at += half &^ ((second - change>>offsetBits - offsetOf(change)&wallMask) >> 63)
		left -= half
	}
	return offsetOf(word(table, at))
}

// inCycle moves a second to the year of the cycle that has the same calendar as its own.
func inCycle(second int64) int64 {
	january := calendar.Months(second/86400) / 12 * 12
	start := calendar.FirstOfMonth(january)
	length := calendar.FirstOfMonth(january+12) - start
	for other := int64(12 * cycleStart); other < 12*cycleEnd; other += 12 {
		shift := start - calendar.FirstOfMonth(other)
		if shift%7 == 0 && calendar.FirstOfMonth(other+12)-calendar.FirstOfMonth(other) == length {
			return second - shift*86400
		}
	}
	return second
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + ('a' - 'A')
	}
	return c
}

func hash(name string) int64 {
	var h uint32
	for i := range len(name) {
		h = 31*h + uint32(name[i]|0x20)
	}
	return int64(h * 0x9e3779b1 >> 12)
}

// Find returns the zone that has a name, in any case.
//
//gqc:device
func Find(table, name string) int64 {
	if len(name) >= 1<<sizeBits {
		return Unknown
	}
	slots, count := word(table, 0)>>32, word(table, 0)&0xffff
	home := hash(name)
	for step := range count {
		slot := word(table, slots+(home+step)&(count-1))
		if slot == 0 {
			break
		}
		if slot>>zoneBits&(1<<sizeBits-1) == int64(len(name)) && isAt(table, slot>>(zoneBits+sizeBits), name) {
			return slot & (1<<zoneBits - 1)
		}
	}
	return Unknown
}

func isAt(table string, place int64, name string) bool {
	if place < 0 || place > int64(len(table)-len(name)) {
		return false
	}
	for i := range len(name) {
		if table[int(place)+i] != lower(name[i]) {
			return false
		}
	}
	return true
}
