package exchange

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/exec"
)

// overRows returns p with plain rows as its source, in place of a state with the same fields.
func overRows(p *ir.Pipeline) *ir.Pipeline {
	if p.State.Kind == ir.Rows && !p.State.IsSorted() {
		return p
	}
	return derive(nil, &ir.State{ID: p.State.ID, Kind: ir.Rows, Fields: p.State.RowReps()}, p.Body, nil)
}

// merging returns the pipeline that merges flushed groups into their state.
func merging(groups *ir.State) *ir.Pipeline {
	source := &ir.State{ID: groups.ID + 1, Kind: ir.Rows, Fields: exec.FlushedReps(groups)}
	b := ir.NewBuilder()
	var fields []*ir.Value
	for i, rep := range source.Fields {
		fields = append(fields, b.Input(ir.OpField, rep, i))
	}
	keys := len(groups.Fields)
	group := b.Group(groups, fields[:keys])
	values, flags := fields[keys:], fields[keys+len(groups.Accumulators):]
	for i, a := range groups.Accumulators {
		switch {
		case !a.Merge.IsExtreme() && a.Merge < ir.Pick:
			b.Accumulate(group, i, values[i])
		case a.Merge.IsExtreme():
			b.When(flags[0], func() { b.Accumulate(group, i, values[i]) })
			flags = flags[1:]
		case a.Merge == ir.Pick:
			members, _ := ir.Members(groups.Accumulators, i)
			b.When(values[i], func() { b.Accumulate(group, i, values[i+1:][:len(members)]...) })
		}
	}
	return &ir.Pipeline{State: source, Body: b.Finish()}
}

// The rest take a stage that starts with an any or an outer, and do its work for a table that is seen a chunk at a time.

// finding appends the position of each row that has a match.
func finding(stage *ir.Pipeline, table *ir.State) *ir.Pipeline {
	p := derive(nil, stage.State, stage.Body, nil)
	_, at := findProbe(p.Body, table)
	probe, position := p.Body.Values[at], &ir.Value{Op: ir.OpPosition, Rep: ir.I64}
	probe.Op = ir.OpAny
	probe.Regions = probe.Regions[:1]
	probe.Results = []*ir.Value{{Op: ir.OpResult, Rep: ir.Bool}}
	hits := &ir.State{ID: unusedID(stage), Kind: ir.Rows, Fields: []ir.Rep{ir.I64}}
	hit := &ir.Region{Values: []*ir.Value{position, {Op: ir.OpAppend, State: hits, Args: []*ir.Value{position}}}}
	p.Body.Values = append(p.Body.Values[:at+1], &ir.Value{Op: ir.OpIf, Args: probe.Results, Regions: []*ir.Region{hit, {}}})
	ir.RemoveDead(p.Body)
	return p
}

// pairing does an outer's work for the pairs that match.
func pairing(stage *ir.Pipeline, table *ir.State) *ir.Pipeline {
	p := derive(nil, stage.State, stage.Body, nil)
	_, at := findProbe(p.Body, table)
	p.Body.Values[at].Op = ir.OpEach
	return p
}

// concluding does what is left, given one more field that says whether a row had a match.
func concluding(stage *ir.Pipeline, table *ir.State) *ir.Pipeline {
	_, at := findProbe(stage.Body, table)
	probe, fields := stage.Body.Values[at], stage.State.Fields
	source := &ir.State{ID: stage.State.ID, Kind: ir.Rows, Fields: append(slices.Clip(fields), ir.Bool)}
	return derive(nil, source, stage.Body, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		switch {
		case v == probe:
			matched := r.Input(ir.OpField, ir.Bool, len(fields))
			if v.Op == ir.OpOuter {
				r.When(r.Not(matched), func() { r.Inline(v.Regions[1]) })
			}
			return []*ir.Value{matched}
		case len(v.Args) > 0 && v.Args[0] == probe:
			return []*ir.Value{r.Zero(v.Rep)}
		}
		return nil
	})
}
