// Package forest is a model of decision trees as the executors walk it: a string of little-endian words.
// It is data, so that one kernel serves every model with as many features. The device library's forest.cuh walks it too.
//
// Each feature has its cuts: every value, in order, at which any tree's decision on it changes. A row's features are first
// put in bins, by how many cuts lie below them, with bin 0 for a missing one. A node then compares two 16-bit numbers,
// whatever precision and rules its library had.
package forest

import (
	"encoding/binary"
	"math"
)

// The words that a model starts with. Then comes a Run of cuts for each feature, and a Run of roots for each output.
// The word before an output's roots is its bias, and NoTree follows them up to a multiple of Together.
const (
	FeaturesAt = iota
	OutputsAt
	LinkAt
	// ScaleAt has the float by which a Sigmoid multiplies.
	ScaleAt
	// ClassesAt has as many as there are outputs, or 2 for a binary classifier.
	ClassesAt
	// HasSetsAt is 1 if any node is BySet.
	HasSetsAt
	HeaderWords
)

// Together is how many trees a GPU's thread walks at once.
const Together = 16

// NoTree is a leaf of -0, which changes no sum.
const NoTree = 1 << 63

// Link turns the sums of an output's trees, its margin, into a prediction.
type Link int64

// The links from Softmax on need every output's margin.
const (
	Identity Link = iota
	Sigmoid
	Exponential
	Softplus
	SignedSquare
	IsPositive
	Softmax
	// BestClass predicts the number of a class, and is Softmax for each.
	BestClass
)

// A node is one word. Without the bit Inner it is a leaf, and its value as a float. Otherwise its upper half is
// the place of its left child, which the right follows, and its lower has these fields.
const (
	Inner = 1 << iota
	// BySet has a bit for each bin follow the children, which is set for those that go right.
	BySet

	FeatureShift = 2
	// MissingGoesRight takes one from the bin, so that 0 becomes the greatest. It lies where it can be taken from the shifted bin.
	MissingGoesRight = 1 << (LimitShift - 1)
	// LimitShift is that of the greatest bin that goes left.
	LimitShift = 16

	MaxFeatures = 1 << 12
	MaxCuts     = 1<<16 - 3
)

// Run is the word for count words from a place on.
func Run(place, count int) uint64 { return uint64(place)<<32 | uint64(count) }

// Model reads as zeros past its end.
type Model string

func (m Model) word(place uint64) uint64 {
	if place >= uint64(len(m)/8) {
		return 0
	}
	return binary.LittleEndian.Uint64([]byte(m[8*place : 8*place+8]))
}

func (m Model) float(place uint64) float64 { return math.Float64frombits(m.word(place)) }

func (m Model) run(at uint64) (place, count uint64) {
	return m.word(at) >> 32, m.word(at) & math.MaxUint32
}

// Header returns one of the first words.
func (m Model) Header(at int) int { return int(m.word(uint64(at))) }

// Bin returns that of a feature's value. NaN is missing.
func (m Model) Bin(feature int, x float64) uint16 {
	if math.IsNaN(x) {
		return 0
	}
	cuts, count := m.run(HeaderWords + uint64(feature))
	// The steps do not depend on x, and so the processor has no branch to guess.
	at := cuts
	for ; count > 0; count /= 2 {
		step := (count + 1) / 2
		at += step * oneIf(m.float(at+step-1) < x)
	}
	return uint16(at - cuts + 1)
}

func oneIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// Margins sets that of one output for each row. bins has the rows one after another.
// It takes a tree at a time, which then stays in the cache, and many rows at once, whose loads overlap.
func (m Model) Margins(margins []float64, output int64, bins []uint16) {
	features := len(bins) / len(margins)
	roots, count := m.run(HeaderWords + uint64(features) + uint64(output))
	for row := range margins {
		margins[row] = m.float(roots - 1)
	}
	var w walk
	for first := 0; first < len(margins); first += len(w.nodes) {
		some := margins[first:min(first+len(w.nodes), len(margins))]
		for tree := range count {
			w.start(m.word(roots+tree), len(some))
			for w.count > 0 {
				w.descend(m, bins[first*features:], features)
			}
			for row := range some {
				some[row] += math.Float64frombits(w.nodes[uint8(row)])
			}
		}
	}
}

// walk is some rows on their ways through a tree. The first count of rows have yet to reach a leaf.
type walk struct {
	nodes [256]uint64
	rows  [256]uint8
	count int
}

func (w *walk) start(root uint64, rows int) {
	for row := range rows {
		w.nodes[uint8(row)] = root
		w.rows[uint8(row)] = uint8(row)
	}
	w.count = rows * int(root&Inner)
}

// descend takes each row one level down.
func (w *walk) descend(m Model, bins []uint16, features int) {
	kept := 0
	for _, row := range w.rows[:w.count] {
		node := w.nodes[row]
		bin, left := uint32(bins[int(row)*features+int(node>>FeatureShift%MaxFeatures)]), node>>32
		right := oneIf(bin<<LimitShift-uint32(node)&MissingGoesRight > uint32(node))
		if node&BySet != 0 {
			right = m.word(left+2+uint64(bin/64)) >> (bin % 64) & 1
		}
		node = m.word(left + right)
		w.nodes[row] = node
		w.rows[uint8(kept)] = row
		kept += int(node & Inner)
	}
	w.count = kept
}
