// Package regex compiles regular expressions into tables, and runs those. The device library's
// regex.cuh runs the same tables. The syntax and the leftmost-first matches are RE2's.
package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
)

// The limits of a pattern, which docs/sql-text.md states. A thread on a GPU holds 20 bytes for each place.
const (
	maxPatternBytes = 4096
	maxPlaces       = 500
	maxInstructions = 10 * maxPlaces
	maxEdges        = 20_000
)

// MaxGroup is the last group that can be captured.
const MaxGroup = 9

var errTooLarge = fmt.Errorf("it is too large: the limits are %d bytes, %d characters to match once repeats are written out, and %d steps between those",
	maxPatternBytes, maxPlaces, maxEdges)

// Program is a pattern as an automaton with no empty moves. Its states are places: the start, which
// is place 0, and each part of the pattern that takes one character.
type Program struct {
	Alphabet
	// The edges that leave place p are Edges[Starts[p]:Starts[p+1]], the preferred first.
	Starts []uint32
	Edges  []Edge
	// Takes has the bit p*Classes+c set if place p takes the characters of class c.
	Takes []uint32
	// Anchored is set if a match can only start where the text does.
	Anchored bool
	Groups   int
	// LoopsOnNothing is set if something that may be empty is repeated without bound. RE2 then
	// has a match in the same texts, but not always the same match.
	LoopsOnNothing bool
}

// Edge is, from its lowest bit up: the place that it leads to, or 0 to accept; what must be true
// of the position, as a syntax.EmptyOp; and for each group from 1 whether it opens and closes here.
type Edge uint32

const (
	needsShift = 9
	marksShift = needsShift + 5
)

func (e Edge) target() uint32        { return uint32(e) % (1 << needsShift) }
func (e Edge) needs() syntax.EmptyOp { return syntax.EmptyOp(e % (1 << marksShift) >> needsShift) }

// Places counts the start too.
func (p *Program) Places() int { return len(p.Starts) - 1 }

func (p *Program) edgesOf(place uint32) []Edge { return p.Edges[p.Starts[place]:p.Starts[place+1]] }

func (p *Program) takes(place, class uint32) bool {
	bit := place*p.Classes + class
	return p.Takes[bit/32]>>(bit%32)&1 != 0
}

// Compile refuses a pattern that is too large, or for which RE2's answers would not be ours. It also takes a pattern's tables.
func Compile(pattern string) (*Program, error) { return compileText(Text(pattern)) }

func compileText(pattern string) (*Program, error) {
	if len(pattern) > maxPatternBytes {
		return nil, errTooLarge
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s: %s", bad.Code, bad.Expr)
	}
	if err := errors.Join(err, checkEscapes(pattern)); err != nil {
		return nil, err
	}
	code, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	p := &Program{Starts: []uint32{0}, Groups: tree.MaxCap(), LoopsOnNothing: loopsOnNothing(tree)}
	l := &linker{Program: p, code: code.Inst, places: map[uint32]Edge{}}
	return p, l.link(uint32(code.Start))
}

// MustCompile is Compile for a pattern that has been checked.
func MustCompile(pattern string) *Program {
	p, err := Compile(pattern)
	if err != nil {
		panic(err)
	}
	return p
}

// linker turns instructions into places and edges.
type linker struct {
	*Program
	code   []syntax.Inst
	places map[uint32]Edge // by instruction
	// reached has the conditions under which the edges of one place have come by each instruction.
	reached map[uint32][]syntax.EmptyOp
	asked   syntax.EmptyOp
}

func (l *linker) link(start uint32) error {
	takers := []syntax.Inst{{Op: syntax.InstFail, Out: start}}
	for pc, inst := range l.code {
		if len(inst.Rune) > 0 {
			l.places[uint32(pc)] = Edge(len(takers))
			takers = append(takers, inst)
		}
	}
	if len(takers)-1 > maxPlaces || len(l.code) > maxInstructions {
		return errTooLarge
	}
	for _, taker := range takers {
		l.reached = map[uint32][]syntax.EmptyOp{}
		l.follow(taker.Out, 0)
		if len(l.Edges) > maxEdges {
			return errTooLarge
		}
		l.Starts = append(l.Starts, uint32(len(l.Edges)))
	}
	l.Anchored = !slices.ContainsFunc(l.edgesOf(0), func(e Edge) bool { return e.needs()&syntax.EmptyBeginText == 0 })
	l.Alphabet = newAlphabet(takers, l.asked)
	if l.Classes > maxClasses {
		return errTooLarge
	}
	l.Takes = make([]uint32, (uint32(len(takers))*l.Classes+31)/32)
	for place, taker := range takers {
		for class, r := range l.examples {
			if bit := place*len(l.examples) + class; taker.MatchRune(r) {
				l.Takes[bit/32] |= 1 << (bit % 32)
			}
		}
	}
	return nil
}

// follow adds the edges that go on from an instruction, unless an earlier way there is open whenever this one is.
func (l *linker) follow(pc uint32, sofar Edge) {
	if slices.ContainsFunc(l.reached[pc], func(earlier syntax.EmptyOp) bool { return earlier&^sofar.needs() == 0 }) {
		return
	}
	l.reached[pc] = append(l.reached[pc], sofar.needs())
	switch inst := l.code[pc]; {
	case inst.Op == syntax.InstMatch, len(inst.Rune) > 0:
		l.Edges = append(l.Edges, sofar|l.places[pc])
	case inst.Op == syntax.InstAlt:
		l.follow(inst.Out, sofar)
		l.follow(inst.Arg, sofar)
	case inst.Op == syntax.InstEmptyWidth:
		l.asked |= syntax.EmptyOp(inst.Arg)
		l.follow(inst.Out, sofar|Edge(inst.Arg)<<needsShift)
	case inst.Op == syntax.InstCapture:
		l.follow(inst.Out, sofar|1<<(marksShift+inst.Arg-2)) // later groups' bits fall off the end
	case inst.Op == syntax.InstNop:
		l.follow(inst.Out, sofar)
	}
}
