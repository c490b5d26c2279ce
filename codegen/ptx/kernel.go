package ptx

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// kernel writes one pipeline.
type kernel struct {
	*writer
	query     *ir.Query
	pipeline  *ir.Pipeline
	numbers   map[*ir.Value]int
	failures  []*ir.Value
	prefilter *prefilter
	// loops is set if the pipeline has one. A row then ends at its failure, since what follows might never.
	loops bool
	// apart names the function that computes each of a large kernel's bulky values.
	apart map[*ir.Value]string
}

func newKernel(w *writer, q *ir.Query, p *ir.Pipeline) *kernel {
	return &kernel{
		writer:    w,
		query:     q,
		pipeline:  p,
		numbers:   p.Body.Numbers(),
		failures:  p.Body.Failures(),
		prefilter: newPrefilter(p.Body),
		loops:     p.Body.Loops(),
	}
}

func (k *kernel) write() {
	p := k.pipeline
	sink := p.Sink()
	if p.Scan != nil {
		k.comment(fmt.Sprintf("Scans %q.", p.Scan.Table))
	}
	argsType := "Args"
	if tables := len(p.Probed()); tables > 0 {
		argsType = fmt.Sprintf("Probing<Args, %d>", tables)
	}
	opening := fmt.Sprintf(`extern "C" __global__ void __launch_bounds__(BLOCK) %s(const %s args) {`, KernelName(k.query, p), argsType)
	k.block(opening, "}", func() {
		isLarge := costOf(p) > mostInlinedCost
		launch := "args.launch"
		if isLarge { // calls take the thread's address, which would otherwise put all the arguments on the stack
			k.line("const Launch launch = args.launch;")
			launch = "launch"
		}
		k.line("Thread thread(%s, %s);", launch, k.resumption())
		if sink != nil {
			k.line("S%d %s(thread);", sink.ID, sink)
		}
		for i, table := range p.Probed() {
			k.line("const Probed<S%d> %s(thread, args.tables[%d]);", table.ID, table, i)
		}
		for _, pattern := range patternsOf(p.Body) {
			k.pattern(pattern)
		}
		if isLarge {
			k.apart = k.declareApart()
		}
		k.block("thread.each_segment([&] {", "});", func() {
			k.sources()
			k.block("thread.each_tile([&](Tile& tile) {", "});", func() {
				for _, step := range k.prefilter.steps {
					k.step(step)
				}
				k.block("thread.each_row(tile, [&](u64 row) {", "});", func() { k.values(p.Body) })
			})
		})
		if sink != nil && (len(sink.Accumulators) > 0 || sink.Kind == ir.Lookup) {
			k.line("%s.flush();", sink)
		}
	})
}

func (k *kernel) step(s *step) {
	batch := "BATCHED"
	if s.loops {
		batch = "SINGLY"
	} else if k.streams {
		batch = "PAIRED"
	}
	operands := k.names(s.operands)
	call := "tile.keep<" + batch + ">("
	result := strings.Join(operands, " && ")
	if s.table != nil {
		call = fmt.Sprintf("%s.prefilter<%s>(tile, ", s.table, batch)
		result = fmt.Sprintf("S%d::Key(%s)", s.table.ID, strings.Join(operands, ", "))
	}
	k.block(call+"[&](u64 row) {", "});", func() {
		// A probe may be tested here before the step that prefilters for it, so nothing is taken as known.
		unfiltered := *k
		unfiltered.prefilter = &prefilter{}
		for _, v := range k.prefilter.valuesOf(s) {
			unfiltered.statement(v)
		}
		k.line("return %s;", result)
	})
}

func (k *kernel) sources() {
	if k.pipeline.State != nil {
		k.line("const %s source(thread.column(0));", sourceType(k.pipeline.State))
	}
	if k.pipeline.Scan != nil {
		for i := range k.pipeline.Scan.Columns {
			k.line("const LAYOUT_%d %s(thread.column(%[1]d));", i, k.columnName(i))
		}
	}
}

var plainColumn = regexp.MustCompile(`^\w+$`)

// columnName ends in an underscore, as no keyword and no name of the library does.
func (k *kernel) columnName(index int) string {
	name := k.pipeline.Scan.Columns[index].Name
	if plainColumn.MatchString(name) && name[0] > '9' && name[0] != '_' {
		return name + "_"
	}
	return fmt.Sprintf("column%d", index)
}

// canStall reports whether an op may find no room, so that its thread must stop until the host has made some.
func canStall(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAppend, ir.OpInsert:
		return true
	case ir.OpGroup:
		return len(v.Args) > 0
	case ir.OpAccumulate:
		return slices.Contains(ir.RepsOf(v.Args), ir.Str)
	}
	return takesScratch(v)
}

// resumption says whether a row can stall after it has had an effect.
func (k *kernel) resumption() string {
	if sharedSeries(k.pipeline) != nil {
		return "FROM_SHARED_EFFECT"
	}
	resume := "FROM_ROW_START"
	affected := false
	k.pipeline.Body.Walk(func(v *ir.Value) {
		if affected && canStall(v) {
			resume = "FROM_EFFECT"
		}
		// A loop may have had the effects that follow in the text. Finding a group can be repeated.
		affected = affected || v.Op.Writes() && v.Op != ir.OpGroup || v.Op == ir.OpEach || v.Op == ir.OpOuter || v.Op == ir.OpSeries
	})
	return resume
}

// region writes r, and assigns what it yields to results.
func (k *kernel) region(r *ir.Region, results []*ir.Value) {
	k.values(r)
	if !r.EndsInBreak() {
		k.assign(results, r.Yields)
	}
}

func (k *kernel) assign(variables, values []*ir.Value) {
	for i, value := range values {
		k.line("%s = %s;", k.name(variables[i]), k.name(value))
	}
}

func (k *kernel) values(r *ir.Region) {
	for i := 0; i < len(r.Values); i++ {
		v := r.Values[i]
		if k.prefilter.passed[v] {
			k.values(v.Regions[0])
			continue
		}
		rows := k.constantRows(r.Values[i:])
		if rows > 0 {
			i += rows - 1
		} else if !k.prefilter.omitted[v] {
			k.statement(v)
		}
	}
}

func (k *kernel) statement(v *ir.Value) {
	args := k.names(v.Args)
	switch v.Op {
	case ir.OpIf:
		k.branch(v)
	case ir.OpFail:
		fail := "thread.fail"
		if k.loops {
			fail = "return thread.fail"
		}
		k.line("if (%s) %s(%d);  // %s: %q", args[0], fail, slices.Index(k.failures, v), v.Pos, v.Text)
	case ir.OpBlock, ir.OpLoop:
		k.blockOrLoop(v)
	case ir.OpSeries:
		k.series(v)
	case ir.OpCollect:
		k.collect(v)
	case ir.OpEmit:
		k.emit(v, args)
	case ir.OpBreak:
		k.assign(v.Args[0].Results, v.Args[1:])
		k.line("goto after_%s;", args[0])
	case ir.OpCall:
		k.call(v, args)
	case ir.OpChoose:
		k.choose(v, args)
	case ir.OpGroup:
		k.line("const Group %s = %s.group(%s);", k.name(v), v.State, strings.Join(args, ", "))
		if canStall(v) {
			k.line("if (!%s) return;", k.name(v))
		}
	case ir.OpAccumulate:
		k.effect(v, accumulateCall(v, args))
	case ir.OpAppend:
		if v.State.Kind == ir.Result {
			args = append([]string{"row"}, args...)
		}
		k.effect(v, fmt.Sprintf("%s.append(%s)", v.State, strings.Join(args, ", ")))
	case ir.OpInsert:
		record := func(from, to int) string { return recordOf(v.State.Fields[from:to], args[1+from:1+to]) }
		k.effect(v, fmt.Sprintf("%s.insert(%s, %s, %s)", v.State, args[0], record(0, v.State.Keys), record(v.State.Keys, len(v.State.Fields))))
	case ir.OpMark:
		k.line("%s.mark();", args[0])
	case ir.OpAny, ir.OpEach, ir.OpOuter:
		k.probe(v, strings.Join(args, ", "))
	default:
		k.line("const %s %s = %s;", typeNames[v.Rep], k.name(v), k.computation(v, args))
		if canStall(v) {
			k.line("if (thread.has_stalled()) return;")
		}
	}
}

func (k *kernel) effect(v *ir.Value, call string) {
	if canStall(v) {
		k.line("if (!%s) return;", call)
	} else {
		k.line("%s;", call)
	}
}

func (k *kernel) branch(v *ir.Value) {
	for _, result := range v.Results {
		k.line("%s %s;", typeNames[result.Rep], k.name(result))
	}
	k.block(fmt.Sprintf("if (%s) {", k.name(v.Args[0])), "}", func() {
		k.region(v.Regions[0], v.Results)
		if otherwise := v.Regions[1]; len(otherwise.Values)+len(otherwise.Yields) > 0 {
			k.depth--
			k.line("} else {")
			k.depth++
			k.region(otherwise, v.Results)
		}
	})
}

func (k *kernel) probe(v *ir.Value, keys string) {
	row := k.name(v)
	matches := v.Regions[0]
	prefiltering := ""
	if k.prefilter.probed[v] {
		prefiltering = "<PREFILTERED>"
	}
	loop := func(condition string, body func()) {
		k.block(fmt.Sprintf("for (auto %s = %s.find%s(%s); %s;) {", row, v.State, prefiltering, keys, condition), "}", func() {
			if slices.ContainsFunc(v.Regions, TakesScratch) {
				k.line("const ScratchScope scope_%s(thread.scratch);", row)
			}
			body()
		})
	}
	skipOthers := func() {
		k.values(matches)
		if !matches.IsAlwaysTrue() {
			k.line("if (!%s) continue;", k.name(matches.Yields[0]))
		}
	}
	switch {
	case v.Op == ir.OpAny && matches.IsAlwaysTrue():
		k.line("const bool %s = %s.has%s(%s);", k.name(v.Results[0]), v.State, prefiltering, keys)
	case v.Op == ir.OpAny:
		k.line("bool %s = false;", k.name(v.Results[0]))
		loop(fmt.Sprintf("!%s && %s.next()", k.name(v.Results[0]), row), func() { k.region(matches, v.Results) })
	case v.Op == ir.OpEach:
		loop(row+".next()", func() {
			skipOthers()
			k.values(v.Regions[1])
		})
	default:
		loop(row+".next_or_zeros()", func() {
			k.block(fmt.Sprintf("if (%s.found) {", row), "}", func() {
				skipOthers()
				k.line("%s.accept();", row)
			})
			k.values(v.Regions[1])
		})
	}
}
