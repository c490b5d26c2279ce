package ptx

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// blockOrLoop gives the results zeros, since a loop also ends when the query is cancelled.
func (k *kernel) blockOrLoop(v *ir.Value) {
	for _, result := range v.Results {
		k.line("%s %s{};", typeNames[result.Rep], k.name(result))
	}
	if v.Op == ir.OpBlock {
		k.block("{", "}", func() { k.region(v.Regions[0], v.Results) })
	} else {
		k.loop(v)
	}
	if len(v.Breaks()) > 0 {
		k.line("after_%s:;", k.name(v))
	}
}

func (k *kernel) loop(v *ir.Value) {
	body := v.Regions[0]
	for i, carried := range v.Carried {
		k.line("%s %s = %s;", typeNames[carried.Rep], k.name(carried), k.name(v.Args[i]))
	}
	opening := "while (thread.proceeds()) {"
	if k.pipeline == nil { // the library's loops are known to end
		opening = "for (;;) {"
	}
	if k.pipeline != nil || takesText(body) {
		k.line("#pragma unroll 1")
	}
	k.block(opening, "}", func() {
		if TakesScratch(body) && !keepsText(v) {
			k.line("const ScratchScope scope_%s(thread.scratch);", k.name(v))
		}
		k.values(body)
		// One carried value may become another, so those are read before any is written.
		next := k.names(body.Yields)
		for i, yield := range body.Yields {
			if at := slices.Index(v.Carried, yield); 0 <= at && at < i {
				next[i] = fmt.Sprintf("next_%s", k.name(v.Carried[i]))
				k.line("const %s %s = %s;", typeNames[yield.Rep], next[i], k.name(yield))
			}
		}
		for i, carried := range v.Carried {
			k.line("%s = %s;", k.name(carried), next[i])
		}
	})
}

func (k *kernel) series(v *ir.Value) {
	number := k.name(v.Carried[0])
	opening := "for (i64 %s = 0; %[1]s < %s && thread.proceeds(); %[1]s++) {"
	if v == sharedSeries(k.pipeline) {
		opening = "for (i64 %s = thread.first_turn(%s); %[1]s < %[2]s && thread.proceeds(); %[1]s += thread.turn_stride()) {"
	}
	k.line("#pragma unroll 1")
	k.block(fmt.Sprintf(opening, number, k.name(v.Args[0])), "}", func() {
		if TakesScratch(v.Regions[0]) {
			k.line("const ScratchScope scope_%s(thread.scratch);", number)
		}
		k.values(v.Regions[0])
	})
}

// sharedSeries returns the one whose turns a warp's lanes share where it is long, or nil. That is the outermost, which
// holds all of a pipeline's writes. A result's rows keep their order only if one thread appends them.
func sharedSeries(p *ir.Pipeline) (shared *ir.Value) {
	p.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.OpSeries && shared == nil {
			shared = v
		}
	})
	sink := p.Sink()
	if shared == nil || sink != nil && sink.Kind == ir.Result || countWrites(shared.Regions[0]) < countWrites(p.Body) {
		return nil
	}
	return shared
}

func countWrites(r *ir.Region) (count int) {
	r.Walk(func(v *ir.Value) {
		if v.Op.Writes() {
			count++
		}
	})
	return count
}

func takesText(r *ir.Region) (takes bool) {
	r.Walk(func(v *ir.Value) { takes = takes || slices.Contains(ir.RepsOf(v.Args), ir.Str) })
	return takes
}

// keepsText reports whether a string may outlive the turn of a loop that built it. A collect's items do.
func keepsText(loop *ir.Value) bool {
	keeps := slices.Contains(ir.RepsOf(loop.Carried), ir.Str)
	inside := map[*ir.Value]bool{}
	loop.Regions[0].Walk(func(v *ir.Value) {
		inside[v] = true
		keeps = keeps || v.Op == ir.OpBreak && slices.Contains(ir.RepsOf(v.Args), ir.Str) || v.Op == ir.OpEmit && !inside[v.Args[0]]
	})
	return keeps
}

// choose writes an array of constants as data. Other choices stay in registers.
func (k *kernel) choose(v *ir.Value, args []string) {
	name, choices := k.name(v), args[1:]
	index := fmt.Sprintf("chosen(%s, %d)", args[0], len(choices))
	switch {
	case !v.IsArray():
		k.line("const u32 %s_at = %s;", name, index)
		k.line("const %s %s = %s;", typeNames[v.Rep], name, halving(name+"_at", choices))
	case v.Rep == ir.Str:
		k.textArray(v, index)
	default:
		var words []string
		for _, arg := range v.Args[1:] {
			words = append(words, spelledWords(arg.Const))
		}
		k.array(name+"_array", v.Rep, words)
		k.line("const %s %s = read_words<%[1]s>(%[2]s_array[%[3]s]);", typeNames[v.Rep], name, index)
	}
}

// halving picks by the bits of an index, so that a few tests serve all the choices.
func halving(index string, choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	half := 1
	for 2*half < len(choices) {
		half *= 2
	}
	return fmt.Sprintf("(%s & %d ? %s : %s)", index, half, halving(index, choices[half:]), halving(index, choices[:half]))
}

func spelledWords(c ir.Const) string {
	if c.Rep == ir.I128 {
		return fmt.Sprintf("{%#x, %#x}", c.Bits.Lo, uint64(c.Bits.Hi))
	}
	return fmt.Sprintf("{%#x}", c.Bits.Lo)
}

func (k *kernel) array(name string, rep ir.Rep, rows []string) {
	width := 1
	if rep == ir.I128 || rep == ir.Str {
		width = 2
	}
	k.block(fmt.Sprintf("static const u64 %s[][%d] = {", name, width), "};", func() {
		for some := range slices.Chunk(rows, 8) {
			k.line("%s,", strings.Join(some, ", "))
		}
	})
}

func (k *kernel) textArray(v *ir.Value, index string) {
	name := k.name(v)
	var text paddedText
	var places []string
	for _, arg := range v.Args[1:] {
		places = append(places, fmt.Sprintf("{%d, %d}", text.add(arg.Const.Str), len(arg.Const.Str)))
	}
	text.declare(k.writer, name+"_text")
	k.array(name+"_array", ir.Str, places)
	k.line("const u64* const %s_place = %[1]s_array[%s];", name, index)
	k.line("const Str %s = str_at(%[1]s_text + %[1]s_place[0], %[1]s_place[1]);", name)
}
