package ir

// Interpreter runs regions that touch no state, one value at a time: windows, keep regions and
// constant expressions.
type Interpreter struct {
	// Input gives the value of an op that is neither pure nor control flow, such as a parameter.
	Input func(v *Value, args []Const) Const

	values map[*Value]Const
}

// Run returns what r yields, or else the fail op that ended it.
func (in *Interpreter) Run(r *Region) (yields []Const, failed *Value) {
	if in.values == nil {
		in.values = map[*Value]Const{}
	}
	var args []Const
	for _, v := range r.Values {
		args = in.appendValues(args[:0], v.Args)
		switch {
		case v.Op.IsPure():
			in.values[v] = Eval(v.Op, v.Rep, args...)
		case v.Op == OpFail:
			if args[0].Bool() {
				return nil, v
			}
		case v.Op == OpIf:
			results, failed := in.Run(v.Taken(args[0].Bool()))
			if failed != nil {
				return nil, failed
			}
			for i, result := range v.Results {
				in.values[result] = results[i]
			}
		default:
			in.values[v] = in.Input(v, args)
		}
	}
	return in.appendValues(nil, r.Yields), nil
}

func (in *Interpreter) appendValues(dst []Const, values []*Value) []Const {
	for _, v := range values {
		if v.Op == OpConst {
			dst = append(dst, v.Const)
		} else {
			dst = append(dst, in.values[v])
		}
	}
	return dst
}

// Taken returns the region that an if runs under this condition.
func (v *Value) Taken(condition bool) *Region {
	if condition {
		return v.Regions[0]
	}
	return v.Regions[1]
}
