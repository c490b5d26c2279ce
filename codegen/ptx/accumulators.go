package ptx

import (
	"fmt"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

var mergeNames = map[ir.Merge]string{
	ir.Sum: "Sum", ir.BitOr: "BitOr", ir.BitXor: "BitXor",
	ir.Least: "Least", ir.Greatest: "Greatest", ir.Ascending: "LeastFirst", ir.Descending: "GreatestFirst",
}

// accumulatorTypes names the library's accumulators. There a pick and its members are one.
func accumulatorTypes(all []ir.Accumulator) (names []string) {
	typeOf := func(a ir.Accumulator) string { return template(mergeNames[a.Merge], []string{typeNames[a.Rep]}) }
	for i, a := range all {
		switch {
		case a.Merge == ir.Pick:
			members, keys := ir.Members(all, i)
			parts := []string{template("Record", typesOf(ir.AccumulatorReps(members[keys:])))}
			for _, key := range members[:keys] {
				parts = append(parts, typeOf(key))
			}
			names = append(names, template("Pick", parts))
		case !a.Merge.IsMember():
			names = append(names, typeOf(a))
		}
	}
	return names
}

// accumulateCall spells an accumulate op, given the names of its arguments.
func accumulateCall(v *ir.Value, args []string) string {
	all := v.State.Accumulators
	number := 0
	for _, earlier := range all[:v.Index] {
		if !earlier.Merge.IsMember() {
			number++
		}
	}
	if members, keys := ir.Members(all, v.Index); keys > 0 {
		reps, values := ir.AccumulatorReps(members), args[1:]
		args = []string{args[0], recordOf(reps[:keys], values[:keys]), recordOf(reps[keys:], values[keys:])}
	}
	return fmt.Sprintf("%s.accumulate<%d>(%s)", v.State, number, strings.Join(args, ", "))
}

func recordOf(reps []ir.Rep, values []string) string {
	return fmt.Sprintf("%s(%s)", template("Record", typesOf(reps)), strings.Join(values, ", "))
}
