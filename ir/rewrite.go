package ir

import "slices"

// Rewriter copies a region through a Builder, so that whatever a replacement makes constant is folded.
type Rewriter struct {
	*Builder
	replace func(r *Rewriter, v *Value) []*Value
	copies  map[*Value]*Value
}

// Rewrite returns a copy of region. For each value, replace returns nil to have it copied, or else
// what stands for it: one value, or one for each of its results.
func Rewrite(region *Region, replace func(r *Rewriter, v *Value) []*Value) *Region {
	r := &Rewriter{NewBuilder(), replace, map[*Value]*Value{}}
	return r.Finish(r.Inline(region)...)
}

// Inline copies the values of region to where the builder stands, and returns its yields.
func (r *Rewriter) Inline(region *Region) []*Value {
	for _, v := range region.Values {
		r.Pos = v.Pos
		made := r.replace(r, v)
		if made == nil {
			made = r.copyValue(v)
		}
		for i, result := range v.Results {
			r.copies[result] = made[i]
		}
		if v.Rep != Void && !v.Op.isInnerHandle() {
			r.copies[v] = made[0]
		}
	}
	return r.Copies(region.Yields)
}

// Copies returns what stands for values of the old region in the new one.
func (r *Rewriter) Copies(values []*Value) []*Value {
	copies := make([]*Value, len(values))
	for i, v := range values {
		if v.Op == OpConst {
			copies[i] = r.Const(v.Const)
		} else {
			copies[i] = r.copies[v]
		}
	}
	return copies
}

func (r *Rewriter) copyValue(v *Value) []*Value {
	args := r.Copies(v.Args)
	switch v.Op {
	case OpIf:
		return r.If(args[0],
			func() []*Value { return r.Inline(v.Regions[0]) },
			func() []*Value { return r.Inline(v.Regions[1]) })
	case OpBlock:
		return r.Block(func(block *Value) []*Value {
			r.copies[v] = block
			return r.Inline(v.Regions[0])
		})
	case OpLoop:
		return r.Loop(args, RepsOf(v.Results), func(loop *Value, carried []*Value) []*Value {
			r.copies[v] = loop
			for i, old := range v.Carried {
				r.copies[old] = carried[i]
			}
			return r.Inline(v.Regions[0])
		})
	case OpSeries:
		r.Series(args[0], func(number *Value) {
			r.copies[v.Carried[0]] = number
			r.Inline(v.Regions[0])
		})
	case OpCollect:
		return []*Value{r.Collect(v.Layout(), func(into *Value) {
			r.copies[v] = into
			r.Inline(v.Regions[0])
		})}
	case OpEmit:
		r.Emit(args[0], args[1], args[2], v.Index)
	case OpBreak:
		r.Break(args[0], args[1:]...)
	case OpCall:
		return r.Call(v.Function, args...)
	case OpFail:
		r.fail(args[0], v.Text, v.IsLimit)
	case OpGroup:
		return []*Value{r.Group(v.State, args)}
	case OpAccumulate:
		r.Accumulate(args[0], v.Index, args[1:]...)
	case OpAppend:
		r.Append(v.State, args)
	case OpInsert:
		r.Insert(v.State, args[0], args[1:])
	case OpMark:
		r.Mark(args[0])
	case OpAny, OpEach, OpOuter:
		inline := func(region int, row *Value) []*Value {
			r.copies[v] = row
			return r.Inline(v.Regions[region])
		}
		return []*Value{r.Probe(v.Op, v.State, args, func(row *Value) *Value { return inline(0, row)[0] }, func(row *Value) { inline(1, row) })}
	default:
		if v.Op.IsPure() {
			return []*Value{r.pure(v.Op, v.Rep, args)}
		}
		return []*Value{r.Input(v.Op, v.Rep, v.Index, args...)}
	}
	return nil
}

// RemoveDead drops, in place, the values that no effect and no yield of r depends on.
func RemoveDead(r *Region) { removeDead(r, map[*Value]bool{}) }

func removeDead(r *Region, used map[*Value]bool) {
	for _, v := range r.Yields {
		used[v] = true
	}
	var kept []*Value
	for _, v := range slices.Backward(r.Values) {
		switch {
		case v.Op == OpIf:
			used[v] = removeDeadInIf(v, used)
		case v.Op.IsProbe():
			used[v] = removeDeadInProbe(v, used)
		case v.Op.IsLeftByBreak():
			used[v] = removeDeadInBlock(v, used)
		case v.Op == OpCollect:
			used[v] = used[v.Results[0]] || len(v.Regions[0].Failures()) > 0
			if used[v] {
				removeDead(v.Regions[0], used)
			}
		case v.Op == OpSeries:
			removeDead(v.Regions[0], used)
			used[v] = len(v.Regions[0].Values) > 0
		}
		if used[v] || v.Op.Info().Effect || v.Op == OpBreak {
			kept = append(kept, v)
			for _, arg := range v.Args {
				used[arg] = true
			}
		}
	}
	slices.Reverse(kept)
	r.Values = kept
}

// removeDeadInProbe reports whether the probe is needed. One that could only fail is not.
func removeDeadInProbe(v *Value, used map[*Value]bool) bool {
	if v.Op == OpAny && !used[v.Results[0]] || v.Op != OpAny && !v.Regions[1].HasEffect() {
		return false
	}
	for _, r := range v.Regions {
		removeDead(r, used)
	}
	return true
}

// removeDeadInBlock reports whether a block or a loop is needed. A loop always is, because it may never end.
func removeDeadInBlock(v *Value, used map[*Value]bool) bool {
	results := v.Results
	v.keepResults(func(i int) bool { return used[results[i]] })
	if v.Op == OpBlock && len(v.Results) == 0 && !v.Regions[0].HasEffect() && !v.BreaksOut() {
		return false
	}
	removeDead(v.Regions[0], used)
	return true
}

// removeDeadInIf reports whether anything is left of the if.
func removeDeadInIf(v *Value, used map[*Value]bool) bool {
	for i := len(v.Results) - 1; i >= 0; i-- {
		if !used[v.Results[i]] {
			v.Results = slices.Delete(v.Results, i, i+1)
			for _, r := range v.Regions {
				r.Yields = slices.Delete(r.Yields, i, i+1)
			}
		}
	}
	left := len(v.Results)
	for _, r := range v.Regions {
		removeDead(r, used)
		left += len(r.Values)
	}
	return left > 0
}
