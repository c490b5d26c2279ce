// Package similar compares strings loosely: by how far apart they are, and by wildcards. As in DuckDB, it goes by bytes and not
// by characters. Each function can take time in proportion to the product of the sizes, and so takes a watch.
// The device library's part is generated from it.
package similar

import (
	"encoding/binary"

	"github.com/gqc-dev/gqc/internal/scalar/text"
)

// The distances keep numbers in some room, from an offset on. On a GPU there is no slice, and the offset is an address.

const cellBytes = 4

// RoomFor is the bytes that any of the distances needs.
//
//gqc:device
func RoomFor(a, b string) int64 { return int64(3*min(len(a), len(b))+3) * cellBytes }

//gqc:device load_cell
func load(room []byte, start int64, cell int) int {
	return int(int32(binary.LittleEndian.Uint32(room[start+cellBytes*int64(cell):])))
}

//gqc:device store_cell
func store(room []byte, start int64, cell, value int) {
	binary.LittleEndian.PutUint32(room[start+cellBytes*int64(cell):], uint32(value))
}

func differ(a, b byte) int {
	if a == b {
		return 0
	}
	return 1
}

// Levenshtein is the fewest bytes to insert, delete or replace that turn one string into the other.
//
//gqc:device
func Levenshtein(room []byte, start int64, a, b string, watch *text.Watch) int64 {
	if len(a) < len(b) {
		a, b = b, a
	}
	// Cell j has the distance from the part of a so far to b[:j+1].
	for j := range len(b) {
		store(room, start, j, j+1)
	}
	distance := len(b)
	for i := 0; i < len(a) && !watch.Stops(len(b)); i++ {
		diagonal := i
		distance = i + 1
		for j := range len(b) {
			above := load(room, start, j)
			distance = min(diagonal+differ(a[i], b[j]), above+1, distance+1)
			store(room, start, j, distance)
			diagonal = above
		}
	}
	return int64(distance)
}

// DamerauLevenshtein also counts a swap of two neighbours as one step. Bytes may be inserted between them afterwards,
// or deleted before, but doing both never pays. So it is enough to know the last two rows of the table.
//
//gqc:device
func DamerauLevenshtein(room []byte, start int64, a, b string, watch *text.Watch) int64 {
	if len(a) < len(b) {
		a, b = b, a
	}
	// Each length of b has three cells: its distances in the last row and in the one before, and
	// what a swap costs that deletes bytes of a, less the number of the row where it ends.
	const last, beforeLast, swapDown = 0, 1, 2
	far := len(a) + 1
	for j := range len(b) + 1 {
		store(room, start, 3*j+last, j)
		store(room, start, 3*j+beforeLast, far)
		store(room, start, 3*j+swapDown, far)
	}
	distance := len(b)
	for i := 1; i <= len(a) && !watch.Stops(len(b)); i++ {
		// These are of the last row one and two columns back, and of the row before it one column back.
		diagonal, twoBack, twoUp := i-1, far, i-2
		swapAcross := far
		distance = i
		for j := 1; j <= len(b); j++ {
			above := load(room, start, 3*j+last)
			distance = min(diagonal+differ(a[i-1], b[j-1]), above+1, distance+1)
			if j > 1 && a[i-1] == b[j-2] {
				distance = min(distance, load(room, start, 3*j+swapDown)+i)
			}
			if i > 1 && a[i-2] == b[j-1] {
				distance = min(distance, swapAcross+j)
			}
			if a[i-1] == b[j-1] {
				store(room, start, 3*j+swapDown, twoBack-i)
				swapAcross = twoUp - j
			}
			diagonal, twoBack, twoUp = above, diagonal, load(room, start, 3*j+beforeLast)
			store(room, start, 3*j+beforeLast, above)
			store(room, start, 3*j+last, distance)
		}
	}
	return int64(distance)
}

// Jaro is a similarity from 0 to 1, by the bytes that the strings have at about the same places, and by their order.
//
//gqc:device
func Jaro(room []byte, start int64, a, b string, watch *text.Watch) float64 {
	if len(a) < len(b) {
		a, b = b, a
	}
	// The first cells say which bytes of b are matched. Those after them have the matched bytes of a.
	for j := range len(b) {
		store(room, start, j, 0)
	}
	reach, matches := max(len(a)/2-1, 0), 0
	for i := 0; i < len(a) && !watch.Stops(len(b)); i++ {
		for j := max(i-reach, 0); j < min(i+reach+1, len(b)); j++ {
			if a[i] == b[j] && load(room, start, j) == 0 {
				store(room, start, j, 1)
				store(room, start, len(b)+matches, int(a[i]))
				matches++
				break
			}
		}
	}
	if matches == 0 {
		return 0
	}
	seen, misplaced := 0, 0
	for j := range len(b) {
		if load(room, start, j) != 0 {
			misplaced += differ(b[j], byte(load(room, start, len(b)+seen)))
			seen++
		}
	}
	m := float64(matches)
	return (m/float64(len(a)) + m/float64(len(b)) + float64(matches-misplaced/2)/m) / 3
}
