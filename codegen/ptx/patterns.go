package ptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/regex"
	"github.com/gqc-dev/gqc/ir"
)

// pattern is a regular expression, and the groups that are asked of it.
type pattern struct {
	text   string
	groups regex.GroupSet
}

// patternOf reports false for an op that takes none, or takes a parameter.
func patternOf(v *ir.Value) (p pattern, isConstant bool) {
	if !v.Op.TakesPattern() {
		return p, false
	}
	p.text, isConstant = v.Pattern()
	p.groups = v.Captures()
	return p, isConstant
}

// localPlaces is the most places of an automaton whose paths fit on a thread's stack. regex.cuh has the reason.
const localPlaces = 40

// takesScratch reports whether v needs room in the thread's scratch arena, and so can stall.
func takesScratch(v *ir.Value) bool {
	if v.Op.Info().Builds || v.Op == ir.OpEmit {
		return true
	}
	p, isConstant := patternOf(v)
	if !isConstant {
		return v.Op.TakesPattern()
	}
	program := regex.MustCompile(p.text)
	return program.Places() > localPlaces && program.DFA(p.groups) == nil
}

// TakesScratch reports whether a kernel with this body must be given a scratch arena.
func TakesScratch(r *ir.Region) (takes bool) {
	r.Walk(func(v *ir.Value) { takes = takes || takesScratch(v) })
	return takes
}

// patternsOf lists the constant patterns of a region, each once.
func patternsOf(r *ir.Region) (patterns []pattern) {
	r.Walk(func(v *ir.Value) {
		if p, isConstant := patternOf(v); isConstant && !slices.Contains(patterns, p) {
			patterns = append(patterns, p)
		}
	})
	return patterns
}

func (k *kernel) patternName(p pattern) string {
	return fmt.Sprint("pattern", slices.Index(patternsOf(k.pipeline.Body), p))
}

// pattern declares an automaton, and the tables that it points to.
func (k *kernel) pattern(p pattern) {
	name := k.patternName(p)
	program := regex.MustCompile(p.text)
	k.comment(fmt.Sprintf("%#q", p.text))
	alphabet := fmt.Sprintf("{%s, %d, %d}", table(k.writer, name+"_alphabet", program.Table), len(program.Table), program.Classes)
	if dfa := program.DFA(p.groups); dfa != nil {
		k.line("const Dfa<%d, %d, %t> %s{%s, %s, %s, %s};", dfa.Registers, dfa.Groups, dfa.Bytewise, name, alphabet,
			table(k.writer, name+"_starts", dfa.Starts[:]), table(k.writer, name+"_moves", dfa.Moves), table(k.writer, name+"_outcomes", dfa.Outcomes))
		return
	}
	home := "ON_STACK"
	if program.Places() > localPlaces {
		home = "IN_SCRATCH"
	}
	k.line("const Nfa<%d, %t, %s> %s{%s, %s, %s, %s};", program.Places(), program.Anchored, home, name, alphabet,
		table(k.writer, name+"_starts", program.Starts), table(k.writer, name+"_edges", program.Edges), table(k.writer, name+"_takes", program.Takes))
}

// table declares an array, and returns its name.
func table[T ~uint32](w *writer, name string, words []T) string {
	w.block(fmt.Sprintf("static const u32 %s[%d] = {", name, max(len(words), 1)), "};", func() {
		for row := range slices.Chunk(words, 32) {
			w.line("%s,", strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ", "))
		}
	})
	return name
}
