package ptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/regex"
	"github.com/gqc-dev/gqc/ir"
)

// pattern is a regular expression, and whether only its matching at all is asked.
type pattern struct {
	text   string
	tested bool
}

func patternOf(v *ir.Value) pattern { return pattern{v.Pattern(), v.Op == ir.OpMatches} }

// patternsOf lists the patterns of a region, each once.
func patternsOf(r *ir.Region) (patterns []pattern) {
	r.Walk(func(v *ir.Value) {
		if v.Op.TakesPattern() && !slices.Contains(patterns, patternOf(v)) {
			patterns = append(patterns, patternOf(v))
		}
	})
	return patterns
}

func (k *kernel) patternName(p pattern) string {
	return fmt.Sprint("pattern", slices.Index(patternsOf(k.pipeline.Body), p))
}

// pattern declares an automaton, and the tables that it points to.
func (k *kernel) pattern(p pattern) {
	name, program := k.patternName(p), regex.MustCompile(p.text)
	k.comment(fmt.Sprintf("%#q", p.text))
	alphabet := fmt.Sprintf("{%s, %d, %d}", table(k.writer, name+"_alphabet", program.Table), len(program.Table), program.Classes)
	if p.tested {
		if dfa := program.DFA(); dfa != nil {
			k.line("const Dfa %s{%s, %s};", name, alphabet, table(k.writer, name+"_moves", dfa.Moves))
			return
		}
	}
	k.line("const Nfa<%d, %t> %s{%s, %s, %s, %s};", program.Places(), program.Anchored, name, alphabet,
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
