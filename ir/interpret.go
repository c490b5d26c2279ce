package ir

import (
	"cmp"

	"github.com/gqc-dev/gqc/internal/scalar/nested"
)

// Interpreter runs regions that touch no state, one value at a time: windows, keep regions and
// constant expressions.
type Interpreter struct {
	// Input gives the value of an op that is neither pure nor control flow, such as a parameter.
	Input func(v *Value, args []Const) Const
	// MaxSteps is how many ops the loops of one run may take, since it cannot be cancelled. Zero stands for a few milliseconds' worth.
	MaxSteps int

	values    map[*Value]Const
	collected map[*Value]*nested.Builder
	steps     int
}

// Run returns what r yields, or else the fail op that ended it.
func (in *Interpreter) Run(r *Region) (yields []Const, failed *Value) {
	if in.values == nil {
		in.values, in.collected = map[*Value]Const{}, map[*Value]*nested.Builder{}
	}
	in.steps = 0
	return in.region(r)
}

// region returns what r yields, or else the fail or the break that left it and that break's results.
func (in *Interpreter) region(r *Region) (given []Const, exit *Value) {
	var args []Const
	for _, v := range r.Values {
		in.steps++
		args = in.appendValues(args[:0], v.Args)
		switch {
		case v.Op.IsPure():
			in.values[v] = Eval(v.Op, v.Rep, args...)
		case v.Op == OpFail:
			if args[0].Bool() {
				return nil, v
			}
		case v.Op == OpEmit:
			evalEmit(in.collected[v.Args[0]], args[1].Bool(), args[2], v.Index)
		case v.Op == OpBreak:
			return args[1:], v
		case len(v.Regions) > 0:
			given, exit = in.enter(v, args)
			if exit != nil && exit.Args[0] != v {
				return given, exit
			}
			in.define(v.Results, given)
		default:
			in.values[v] = in.Input(v, args)
		}
	}
	return in.appendValues(nil, r.Yields), nil
}

func (in *Interpreter) enter(v *Value, args []Const) (given []Const, exit *Value) {
	switch v.Op {
	case OpIf:
		return in.region(v.Taken(args[0].Bool()))
	case OpBlock:
		return in.region(v.Regions[0])
	case OpCollect:
		in.collected[v] = &nested.Builder{Layout: v.Layout()}
		_, exit = in.region(v.Regions[0])
		return []Const{StrConst(string(AppendCollected(nil, in.collected[v])))}, exit
	}
	for given = args; exit == nil; in.steps++ {
		if in.steps > cmp.Or(in.MaxSteps, 100_000) {
			return nil, &Value{Op: OpFail, Args: []*Value{nil}, Pos: v.Pos, Text: "a loop takes too long to be run before the query"}
		}
		in.define(v.Carried, given)
		given, exit = in.region(v.Regions[0])
	}
	return given, exit
}

func (in *Interpreter) define(values []*Value, as []Const) {
	for i, v := range values {
		in.values[v] = as[i]
	}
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
