package ir

// Try adds the values that body adds. Where one of them would fail for a bad value, it gives otherwise instead of what body yields.
func (b *Builder) Try(body func() []*Value, otherwise ...*Value) []*Value {
	b.push()
	t := &trial{Builder: b, tried: b.Finish(body()...), otherwise: otherwise, rehearsed: map[*Value]bool{}}
	return b.Block(func(block *Value) []*Value {
		t.block = block
		r := &Rewriter{b, t.replace, map[*Value]*Value{}}
		// A value from outside stands for itself. One from inside gets its copy before it is used.
		t.tried.Walk(func(v *Value) {
			for _, arg := range v.Args {
				r.copies[arg] = arg
			}
			for _, region := range v.Regions {
				for _, yield := range region.Yields {
					r.copies[yield] = yield
				}
			}
		})
		for _, yield := range t.tried.Yields {
			r.copies[yield] = yield
		}
		return r.Inline(t.tried)
	})
}

// trial copies a region with breaks in the place of its failures. Nothing may break from a collect, so one
// that can fail is copied twice: first without its emits, and then without its failures.
type trial struct {
	*Builder
	tried     *Region
	block     *Value
	otherwise []*Value

	rehearsed    map[*Value]bool // the collects whose first copy is being made
	isCollecting bool
}

func (t *trial) replace(r *Rewriter, v *Value) []*Value {
	nothing := []*Value{}
	switch {
	case v.Op == OpFail && !v.IsLimit:
		if !t.isCollecting {
			t.When(r.Copies(v.Args)[0], func() { t.Break(t.block, t.otherwise...) })
		}
		return nothing
	case v.Op == OpEmit && t.rehearsed[v.Args[0]]:
		return nothing
	case v.Op == OpCollect && !t.isCollecting:
		if len(v.Regions[0].Failures()) > 0 {
			t.rehearsed[v] = true
			r.Inline(v.Regions[0])
			delete(t.rehearsed, v)
		}
		t.isCollecting = true
		defer func() { t.isCollecting = false }()
		return r.copyValue(v)
	}
	return nil
}
