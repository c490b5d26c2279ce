package model

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/gqc-dev/gqc/internal/scalar/forest"
)

// maxOutputs is far more classes than trees are used for.
const maxOutputs = 1 << 16

type packer struct {
	words []uint64
	// cuts has each feature's, in order.
	cuts [][]float64
}

func (e *ensemble) pack() (forest.Model, error) {
	p := &packer{}
	if err := p.findCuts(e); err != nil {
		return "", err
	}
	classes := len(e.outputs)
	if e.isBinary && classes == 1 {
		classes = 2
	}
	header := [forest.HeaderWords]uint64{
		forest.FeaturesAt: uint64(e.features), forest.OutputsAt: uint64(len(e.outputs)), forest.LinkAt: uint64(e.link),
		forest.ScaleAt: math.Float64bits(e.scale), forest.ClassesAt: uint64(classes),
	}
	p.words = header[:]
	runs := p.reserve(e.features + len(e.outputs))
	for feature, cuts := range p.cuts {
		p.words[runs+feature] = forest.Run(len(p.words), len(cuts))
		for _, cut := range cuts {
			p.words = append(p.words, math.Float64bits(cut))
		}
	}
	for i, o := range e.outputs {
		p.words = append(p.words, math.Float64bits(o.bias))
		roots := p.reserve(len(o.trees))
		for (len(p.words)-roots)%forest.Together != 0 {
			p.words = append(p.words, forest.NoTree)
		}
		p.words[runs+e.features+i] = forest.Run(roots, len(o.trees))
		for k, t := range o.trees {
			if err := p.addTree(t, roots+k); err != nil {
				return "", err
			}
		}
	}
	packed, _ := binary.Append(nil, binary.LittleEndian, p.words) // words have a size
	return forest.Model(packed), nil
}

func (p *packer) reserve(count int) (place int) {
	p.words = append(p.words, make([]uint64, count)...)
	return len(p.words) - count
}

func (p *packer) findCuts(e *ensemble) error {
	if e.features < 1 || e.features > forest.MaxFeatures {
		return unsupported(fmt.Sprintf("a model of %d features, where it can have from 1 to %d", e.features, forest.MaxFeatures))
	}
	p.cuts = make([][]float64, e.features)
	for _, o := range e.outputs {
		for _, t := range o.trees {
			for _, n := range t {
				if n.goesLeft == nil {
					continue
				}
				if n.feature < 0 || n.feature >= e.features || slices.ContainsFunc(n.cuts, math.IsNaN) {
					return damaged("a split is on no feature, or at no value")
				}
				p.cuts[n.feature] = append(p.cuts[n.feature], n.cuts...)
			}
		}
	}
	for feature := range p.cuts {
		slices.Sort(p.cuts[feature])
		p.cuts[feature] = slices.Compact(p.cuts[feature])
		if len(p.cuts[feature]) > forest.MaxCuts {
			return unsupported(fmt.Sprintf("feature %d is split at more than %d values", feature+1, forest.MaxCuts))
		}
	}
	return nil
}

// addTree lays the nodes out level by level, so that those which every row meets lie together.
func (p *packer) addTree(t tree, root int) error {
	type placed struct{ node, place int }
	met := make([]bool, len(t))
	for waiting := []placed{{0, root}}; len(waiting) > 0; waiting = waiting[1:] {
		next := waiting[0]
		if next.node < 0 || next.node >= len(t) || met[next.node] {
			return damaged("the nodes of a tree do not make one")
		}
		met[next.node] = true
		n := t[next.node]
		if n.goesLeft == nil {
			p.words[next.place] = math.Float64bits(n.value) &^ forest.Inner
			continue
		}
		left := p.reserve(2)
		fields := p.decision(n)
		p.words[next.place] = uint64(left)<<32 | uint64(n.feature)<<forest.FeatureShift | fields | forest.Inner
		waiting = append(waiting, placed{n.left, left}, placed{n.right, left + 1})
		if len(p.words) > MaxBytes/8 {
			return unsupported(fmt.Sprintf("a model whose trees take more than %d MiB", MaxBytes>>20))
		}
	}
	return nil
}

// decision returns the fields that say which bins go left. It appends the set, if one is needed.
func (p *packer) decision(n node) uint64 {
	cuts := p.cuts[n.feature]
	missingGoesLeft := n.goesLeft(math.NaN())
	if len(n.cuts) == 1 {
		below, _ := slices.BinarySearch(cuts, n.cuts[0])
		if missingGoesLeft {
			return uint64(below+1) << forest.LimitShift
		}
		return uint64(below)<<forest.LimitShift | forest.MissingGoesRight
	}
	p.words[forest.HasSetsAt] = 1
	set := p.reserve((len(cuts) + 2 + 63) / 64)
	for bin, x := range slices.Concat([]float64{math.NaN()}, cuts, []float64{math.Inf(1)}) {
		if !n.goesLeft(x) {
			p.words[set+bin/64] |= 1 << (bin % 64)
		}
	}
	return forest.BySet
}
