package ir

import "fmt"

// Merge is how an accumulator takes in a value, or another partial accumulator.
type Merge uint8

// The ways to merge.
const (
	// Sum starts at zero and wraps around. One of i128 also takes i64s.
	Sum Merge = iota
	// BitOr and BitXor are of i64s, and start at zero.
	BitOr
	BitXor
	// Least and Greatest are of integers or strings, and hold anything until they have taken a value.
	Least
	Greatest

	// Pick keeps the best of the rows that it is given, or any of those that tie. It is a bool: whether it has one.
	// The row's fields are the accumulators that follow, its members, and it takes a value for each.
	Pick
	// The first members are the keys, of which there is at least one. The best row sorts first by them. None is a float.
	Ascending
	Descending
	// Carried is any other member.
	Carried
)

var mergeNames = [...]string{"sum", "or", "xor", "least", "greatest", "pick", "ascending", "descending", "carried"}

// IsExtreme reports whether m is Least or Greatest.
func (m Merge) IsExtreme() bool { return m == Least || m == Greatest }

// IsMember reports whether m is for a field of a Pick's row.
func (m Merge) IsMember() bool { return m > Pick }

// Accumulator is a running value of each group.
type Accumulator struct {
	Merge Merge
	Rep   Rep
}

func (a Accumulator) String() string { return mergeNames[a.Merge] + " " + a.Rep.String() }

// Members returns those of the accumulator with an index. Only a Pick has any.
func Members(all []Accumulator, index int) (members []Accumulator, keys int) {
	if all[index].Merge != Pick {
		return nil, 0
	}
	end := index + 1
	for ; end < len(all) && all[end].Merge.IsMember(); end++ {
		if all[end].Merge != Carried {
			keys++
		}
	}
	return all[index+1 : end], keys
}

// AccumulatorReps returns the type of each accumulator.
func AccumulatorReps(all []Accumulator) []Rep {
	reps := make([]Rep, len(all))
	for i, a := range all {
		reps[i] = a.Rep
	}
	return reps
}

func verifyAccumulators(all []Accumulator) error {
	previous := Sum
	for i, a := range all {
		var ok bool
		switch a.Merge {
		case Sum:
			ok = a.Rep != Bool && a.Rep != Str
		case BitOr, BitXor:
			ok = a.Rep == I64
		case Least, Greatest:
			ok = a.Rep != Bool && a.Rep != F64
		case Pick:
			_, keys := Members(all, i)
			ok = a.Rep == Bool && keys > 0
		case Ascending, Descending:
			ok = a.Rep != F64 && previous >= Pick && previous != Carried
		case Carried:
			ok = previous.IsMember()
		}
		if !ok {
			return fmt.Errorf("there is no accumulator %s", a)
		}
		previous = a.Merge
	}
	return nil
}

// accumulateSignature is the verifier's signature for an accumulate op whose accumulator exists.
func accumulateSignature(v *Value) (args []Rep, ok bool) {
	a := v.State.Accumulators[v.Index]
	if a.Merge == Pick {
		members, _ := Members(v.State.Accumulators, v.Index)
		return append([]Rep{Handle}, AccumulatorReps(members)...), true
	}
	if a == (Accumulator{Sum, I128}) && v.Args[len(v.Args)-1].Rep == I64 {
		return []Rep{Handle, I64}, true
	}
	return []Rep{Handle, a.Rep}, !a.Merge.IsMember()
}
