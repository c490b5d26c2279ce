package exchange

import (
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// stages cuts a pipeline at its probes of some tables, which are in the order of those probes.
// Each stage but the first reads what the one before it appends, and starts with its table's probe.
func stages(p *ir.Pipeline, tables []*ir.State) (all []*ir.Pipeline) {
	for _, table := range tables {
		var head *ir.Pipeline
		head, p = cut(p, table)
		all = append(all, head)
	}
	return append(all, p)
}

// cut ends a pipeline at its probe of a table, and makes another of the rest. The state between them
// has the probe's keys, and then whatever else the rest needs.
func cut(p *ir.Pipeline, table *ir.State) (head, tail *ir.Pipeline) {
	region, at := findProbe(p.Body, table)
	return cutBefore(p, region.Values[at:], region.Values[at].Args)
}

// cutBefore ends a pipeline before the rest of one of its regions. The state between the two starts with keys.
func cutBefore(p *ir.Pipeline, rest, keys []*ir.Value) (head, tail *ir.Pipeline) {
	live := findLiveValues(rest, keys)
	between := &ir.State{ID: unusedID(p), Kind: ir.Rows, Fields: ir.RepsOf(live.values)}

	head = derive(p.Scan, p.State, p.Body, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		if !live.inside[v] {
			return nil
		}
		if v == rest[0] {
			r.Append(between, live.compute(r))
		}
		return make([]*ir.Value, 1+len(v.Results))
	})
	tail = derive(nil, between, &ir.Region{Values: slices.Concat(live.outside, rest)}, func(r *ir.Rewriter, v *ir.Value) []*ir.Value {
		if field, ok := live.fields[v]; ok {
			return []*ir.Value{r.Input(ir.OpField, v.Rep, field)}
		}
		return nil
	})
	return head, tail
}

// derive makes a pipeline of a source and a rewritten region. A nil replace copies it.
func derive(scan *ir.TableScan, source *ir.State, body *ir.Region, replace func(*ir.Rewriter, *ir.Value) []*ir.Value) *ir.Pipeline {
	if replace == nil {
		replace = func(*ir.Rewriter, *ir.Value) []*ir.Value { return nil }
	}
	p := &ir.Pipeline{Scan: scan, State: source, Body: ir.Rewrite(body, replace)}
	ir.RemoveDead(p.Body)
	return p
}

// unusedID is enough to name a new state, since each derived pipeline is compiled alone.
func unusedID(p *ir.Pipeline) (id int) {
	for _, s := range p.States() {
		id = max(id, s.ID+1)
	}
	return id
}

func findProbe(r *ir.Region, table *ir.State) (*ir.Region, int) {
	for i, v := range r.Values {
		if v.Op.IsProbe() && v.State == table {
			return r, i
		}
		for _, inner := range v.Regions {
			if found, at := findProbe(inner, table); found != nil {
				return found, at
			}
		}
	}
	return nil, 0
}

// liveValues is what the rest of a pipeline needs from before a cut.
type liveValues struct {
	// values are the fields of the state between the two parts, and fields has the one that stands for each value of the rest.
	values []*ir.Value
	fields map[*ir.Value]int
	// inside is the rest's own values, and outside those from before it that it uses.
	inside  map[*ir.Value]bool
	outside []*ir.Value
}

func findLiveValues(rest, keys []*ir.Value) *liveValues {
	live := &liveValues{fields: map[*ir.Value]int{}, inside: map[*ir.Value]bool{}, values: slices.Clone(keys)}
	region := &ir.Region{Values: rest}
	region.Walk(func(v *ir.Value) {
		for _, defined := range v.Defines() {
			live.inside[defined] = true
		}
	})
	region.Walk(func(v *ir.Value) {
		if live.readsBehind(v) {
			live.add(v)
			return
		}
		live.use(v.Args)
		for _, inner := range v.Regions {
			live.use(inner.Yields)
		}
	})
	if len(live.values) == 0 { // a row needs a field
		live.values = append(live.values, ir.NewBuilder().Bool(true))
	}
	return live
}

// use notes those of some arguments that are from before the cut. A parameter needs no field, since it can be read again.
func (live *liveValues) use(args []*ir.Value) {
	for _, v := range args {
		if v.Op == ir.OpConst || live.inside[v] || slices.Contains(live.outside, v) {
			continue
		}
		live.outside = append(live.outside, v)
		if v.Op.Info().Operand != ir.ParamOperand {
			live.add(v)
		}
	}
}

// readsBehind reports whether v reads the pipeline's source, or the row of an earlier probe.
func (live *liveValues) readsBehind(v *ir.Value) bool {
	switch v.Op {
	case ir.OpCol, ir.OpValid, ir.OpField, ir.OpPosition:
		return true
	case ir.OpLoad, ir.OpFound:
		return !live.inside[v.Args[0]]
	}
	return false
}

// add gives v a field, which it shares with any that reads the same input.
func (live *liveValues) add(v *ir.Value) {
	field := slices.IndexFunc(live.values, func(known *ir.Value) bool {
		return known == v || live.readsBehind(v) && known.Op == v.Op && known.Index == v.Index && slices.Equal(known.Args, v.Args)
	})
	if field < 0 {
		field = len(live.values)
		live.values = append(live.values, v)
	}
	live.fields[v] = field
}

// compute returns the fields, where the rewriter stands at the cut.
func (live *liveValues) compute(r *ir.Rewriter) []*ir.Value {
	fields := r.Copies(live.values)
	for i, v := range live.values {
		if live.inside[v] {
			fields[i] = r.Input(v.Op, v.Rep, v.Index, r.Copies(v.Args)...)
		}
	}
	return fields
}
