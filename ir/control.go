package ir

import "slices"

// Block adds a block, and returns its results: what body yields, or what a break from it gives.
// If nothing breaks from it, its values stand in its place.
func (b *Builder) Block(body func(block *Value) []*Value) []*Value {
	v := &Value{Op: OpBlock, Rep: Handle}
	b.push()
	region := b.Finish(body(v)...)
	if last := region.lastBreak(); last != nil && last.Args[0] == v {
		region.Values, region.Yields = region.Values[:len(region.Values)-1], last.Args[1:]
	}
	v.Regions = []*Region{region}
	if len(v.Breaks()) == 0 {
		b.Region().Values = append(b.Region().Values, region.Values...)
		return region.Yields
	}
	return b.addWithResults(v, RepsOf(region.Yields))
}

// Loop adds a loop, and returns the results that a break from it gives. body yields what the next turn carries.
// A value that no turn changes is not carried.
func (b *Builder) Loop(initial []*Value, results []Rep, body func(loop *Value, carried []*Value) []*Value) []*Value {
	v := &Value{Op: OpLoop, Rep: Handle}
	carried := b.definitions(RepsOf(initial))
	b.push()
	region := b.Finish(body(v, carried)...)
	v.Regions = []*Region{region}

	unchanged := map[*Value]*Value{}
	next := region.Yields
	region.Yields = nil
	for i, c := range carried {
		if next[i] == c || next[i] == initial[i] || region.lastBreak() != nil {
			unchanged[c] = initial[i]
			continue
		}
		v.Args = append(v.Args, initial[i])
		v.Carried = append(v.Carried, c)
		region.Yields = append(region.Yields, next[i])
	}
	region.substitute(unchanged)
	return b.addWithResults(v, results)
}

// Series adds a series.
func (b *Builder) Series(count *Value, body func(number *Value)) {
	v := &Value{Op: OpSeries, Args: []*Value{count}, Carried: b.definitions([]Rep{I64})}
	b.push()
	body(v.Carried[0])
	v.Regions = []*Region{b.Finish()}
	b.add(v)
}

// Break leaves a block or a loop. What is added to the same region after it is dropped.
func (b *Builder) Break(from *Value, results ...*Value) {
	b.add(&Value{Op: OpBreak, Args: append([]*Value{from}, results...)})
}

func (b *Builder) definitions(reps []Rep) []*Value {
	defined := make([]*Value, len(reps))
	for i, rep := range reps {
		defined[i] = &Value{Op: OpResult, Rep: rep, Pos: b.Pos}
	}
	return defined
}

// addWithResults adds a block or a loop. Where every exit gives the same value from outside, that stands for the result.
func (b *Builder) addWithResults(v *Value, reps []Rep) []*Value {
	results, exits := b.definitions(reps), v.exits()
	v.Results = slices.Clone(results)
	agreed := map[*Value]bool{}
	agrees := func(i int) bool {
		return len(exits) > 0 && !slices.ContainsFunc(exits, func(exit []*Value) bool { return exit[i] != exits[0][i] })
	}
	for i := range results {
		if agrees(i) {
			agreed[exits[0][i]] = true
		}
	}
	if len(agreed) > 0 {
		v.dropOwn(agreed)
		for i := range results {
			if agrees(i) && agreed[exits[0][i]] {
				results[i] = exits[0][i]
			}
		}
		v.keepResults(func(i int) bool { return results[i] == v.Results[i] })
	}
	b.add(v)
	return results
}

// dropOwn removes from a set the values that are defined within v.
func (v *Value) dropOwn(set map[*Value]bool) {
	for _, carried := range v.Carried {
		delete(set, carried)
	}
	v.Regions[0].Walk(func(part *Value) {
		delete(set, part)
		for _, result := range part.Results {
			delete(set, result)
		}
	})
}

// Defines returns v, and the values that it defines besides.
func (v *Value) Defines() []*Value { return slices.Concat([]*Value{v}, v.Results, v.Carried) }

// Breaks returns those that leave a block or a loop.
func (v *Value) Breaks() (breaks []*Value) {
	v.Regions[0].Walk(func(part *Value) {
		if part.Op == OpBreak && part.Args[0] == v {
			breaks = append(breaks, part)
		}
	})
	return breaks
}

// BreaksOut reports whether v is or holds a break from a block or a loop around it.
func (v *Value) BreaksOut() (breaks bool) {
	inside := map[*Value]bool{}
	(&Region{Values: []*Value{v}}).Walk(func(part *Value) {
		inside[part] = true
		breaks = breaks || part.Op == OpBreak && !inside[part.Args[0]]
	})
	return breaks
}

// exits returns what each way out of a block or a loop gives as its results.
func (v *Value) exits() (exits [][]*Value) {
	for _, exit := range v.Breaks() {
		exits = append(exits, exit.Args[1:])
	}
	if v.Op == OpBlock && v.Regions[0].lastBreak() == nil {
		exits = append(exits, v.Regions[0].Yields)
	}
	return exits
}

// keepResults drops the other results of a block or a loop, and what its exits give for them.
func (v *Value) keepResults(keeps func(index int) bool) {
	kept := func(values []*Value) (left []*Value) {
		for i, value := range values {
			if keeps(i) {
				left = append(left, value)
			}
		}
		return left
	}
	for _, exit := range v.Breaks() {
		exit.Args = append(exit.Args[:1:1], kept(exit.Args[1:])...)
	}
	if v.Op == OpBlock {
		v.Regions[0].Yields = kept(v.Regions[0].Yields)
	}
	v.Results = kept(v.Results)
}

// lastBreak returns the break that ends r, or nil. The yields of such a region mean nothing.
func (r *Region) lastBreak() *Value {
	if len(r.Values) > 0 && r.Values[len(r.Values)-1].Op == OpBreak {
		return r.Values[len(r.Values)-1]
	}
	return nil
}

// EndsInBreak reports whether no row reaches the yields of r.
func (r *Region) EndsInBreak() bool { return r.lastBreak() != nil }

// Loops reports whether r holds a loop or a series.
func (r *Region) Loops() (loops bool) {
	r.Walk(func(v *Value) { loops = loops || v.Op == OpLoop || v.Op == OpSeries })
	return loops
}

// substitute replaces the uses of some values in r.
func (r *Region) substitute(with map[*Value]*Value) {
	replaced := func(values []*Value) []*Value {
		values = slices.Clone(values)
		for i, v := range values {
			if with[v] != nil {
				values[i] = with[v]
			}
		}
		return values
	}
	r.Yields = replaced(r.Yields)
	for _, v := range r.Values {
		v.Args = replaced(v.Args)
		for _, inner := range v.Regions {
			inner.substitute(with)
		}
	}
}
