package ptx

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// prefilter is the tests that a tile's rows take before the rest of the pipeline. They are the filters
// and probes that guard all of its effects, and that need nothing but the row.
type prefilter struct {
	steps []*step

	// passed holds the ifs that a step has tested. The rest of the pipeline takes them as true.
	passed map[*ir.Value]bool
	// probed holds the probes whose bitmap a step has tested. The rest of the pipeline skips the bitmap.
	probed map[*ir.Value]bool
	// omitted holds the values that only steps use. The rest of the pipeline leaves them out.
	omitted map[*ir.Value]bool

	leading []*ir.Value             // the values between the guards, in order; none has an effect
	owners  map[*ir.Value]*ir.Value // of results
}

// step keeps the rows whose operands are all true, or else may be a key of its table.
type step struct {
	table    *ir.State
	operands []*ir.Value
	// loops is set if the test is too costly to run on several rows at once.
	loops bool
}

// maxSteps bounds the code of a pipeline with very many guards.
const maxSteps = 8

func newPrefilter(body *ir.Region) *prefilter {
	f := &prefilter{
		passed:  map[*ir.Value]bool{},
		probed:  map[*ir.Value]bool{},
		omitted: map[*ir.Value]bool{},
		owners:  map[*ir.Value]*ir.Value{},
	}
	body.Walk(func(v *ir.Value) {
		for _, result := range v.Results {
			f.owners[result] = v
		}
	})
	for r := body; r != nil && len(f.steps) < maxSteps; {
		r = f.enter(r)
	}
	for _, v := range f.leading {
		f.omitted[v] = true
	}
	var rest []*ir.Value
	f.walkRest(body, func(v *ir.Value) { rest = append(rest, operandsOf(v)...) })
	for v := range f.needs(rest) {
		delete(f.omitted, v)
	}
	return f
}

// enter takes the guard that ends a region, if all of its effects are behind one. It returns the
// guarded region, unless something may happen to a row on the way there.
func (f *prefilter) enter(r *ir.Region) *ir.Region {
	if len(r.Values) == 0 {
		return nil
	}
	leading := r.Values[:len(r.Values)-1]
	guard := r.Values[len(r.Values)-1]
	isFilter := guard.Op == ir.OpIf && len(guard.Results) == 0 && !guard.Regions[1].HasEffect()
	if !isFilter && guard.Op != ir.OpEach || (&ir.Region{Values: leading}).HasEffect() {
		return nil
	}
	f.leading = append(f.leading, leading...)
	if !isFilter {
		f.probed[guard] = f.add(guard.State, guard.Args)
		if guard.Regions[0].HasEffect() {
			return nil
		}
		return guard.Regions[1]
	}
	if probe := f.owners[guard.Args[0]]; probe != nil && probe.Op == ir.OpAny {
		f.probed[probe] = f.probed[probe] || f.add(probe.State, probe.Args)
	} else {
		f.passed[guard] = f.add(nil, guard.Args)
	}
	return guard.Regions[0]
}

// add adds a test, unless it needs a row of a table, or room, for which a step cannot stall.
// Cheap conditions in a row share a step.
func (f *prefilter) add(table *ir.State, operands []*ir.Value) bool {
	if len(operands) == 0 {
		return false
	}
	next := &step{table: table, operands: operands}
	next.loops = slices.ContainsFunc(operands, func(v *ir.Value) bool { return v.Rep == ir.Str })
	for v := range f.needs(operands) {
		if v.Op == ir.OpEach || takesScratch(v) {
			return false
		}
		next.loops = next.loops || v.Op.Info().Costly || v.Op == ir.OpDiv || v.Op == ir.OpRem || comparesLongText(v)
	}
	isCheap := func(test *step) bool { return test.table == nil && !test.loops }
	last := len(f.steps) - 1
	if last >= 0 && isCheap(f.steps[last]) && isCheap(next) {
		f.steps[last].operands = slices.Concat(f.steps[last].operands, operands)
	} else {
		f.steps = append(f.steps, next)
	}
	return true
}

func comparesLongText(v *ir.Value) bool {
	if orderedOperators[v.Op] == "" || v.Args[1].Rep != ir.Str {
		return false
	}
	return v.Op != ir.OpEq && v.Op != ir.OpNe || !isInlineText(v.Args[1])
}

// valuesOf returns what a step has to compute, in order.
func (f *prefilter) valuesOf(s *step) []*ir.Value {
	needed := f.needs(s.operands)
	return slices.DeleteFunc(slices.Clone(f.leading), func(v *ir.Value) bool { return !needed[v] })
}

// needs returns the values that some depend on, and themselves. It stops at a loop's row.
func (f *prefilter) needs(values []*ir.Value) map[*ir.Value]bool {
	needed := map[*ir.Value]bool{}
	for pending := slices.Clone(values); len(pending) > 0; {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if f.owners[v] != nil {
			v = f.owners[v]
		}
		if !needed[v] && v.Op != ir.OpEach {
			pending = append(pending, operandsOf(v)...)
			for _, r := range v.Regions {
				pending = append(pending, r.Values...)
			}
		}
		needed[v] = true
	}
	return needed
}

// walkRest visits what the rest of the pipeline does, but for the values that may be omitted.
func (f *prefilter) walkRest(r *ir.Region, visit func(*ir.Value)) {
	for _, v := range r.Values {
		if f.omitted[v] {
			continue
		}
		if !f.passed[v] {
			visit(v)
		}
		for _, inner := range v.Regions {
			f.walkRest(inner, visit)
		}
	}
}

// operandsOf returns a value's arguments, and what its regions yield.
func operandsOf(v *ir.Value) []*ir.Value {
	operands := v.Args
	for _, r := range v.Regions {
		operands = slices.Concat(operands, r.Yields)
	}
	return operands
}
