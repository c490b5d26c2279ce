package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Recursion gives the rows of Base, and then in each turn those of Step, until a turn has none. Step runs at least once.
type Recursion struct {
	// ID is what the Working operators in Step name it by. A copy has the same.
	ID         int
	Base, Step Branch
	Columns    []*Column
	// Distinct drops each row that equals an earlier one.
	Distinct bool
}

// Working gives the rows of the last turn of a Recursion that it is within, with a column for each of that one's.
type Working struct {
	ID      int
	Columns []*Column
}

// NewRecursion returns one with an ID of its own.
func (p *Plan) NewRecursion() *Recursion {
	p.shared++
	return &Recursion{ID: p.shared}
}

// LastTurn returns a Working for a recursion.
func (p *Plan) LastTurn(r *Recursion) *Working {
	working := &Working{ID: r.ID}
	for _, c := range r.Columns {
		working.Columns = append(working.Columns, p.NewColumn(c.Field))
	}
	return working
}

func (n *Recursion) Inputs() []*Node     { return []*Node{&n.Base.Input, &n.Step.Input} }
func (n *Recursion) Exprs() []**Expr     { return append(places(n.Base.Values), places(n.Step.Values)...) }
func (n *Recursion) Defines() []**Column { return places(n.Columns) }

func (n *Recursion) shallow() Node {
	copied := *n
	copied.Base.Values = slices.Clone(n.Base.Values)
	copied.Step.Values = slices.Clone(n.Step.Values)
	copied.Columns = slices.Clone(n.Columns)
	return &copied
}

func (*Working) Inputs() []*Node       { return nil }
func (*Working) Exprs() []**Expr       { return nil }
func (n *Working) Defines() []**Column { return places(n.Columns) }
func (n *Working) shallow() Node       { return &Working{n.ID, slices.Clone(n.Columns)} }

// FreeRecursions returns the IDs of those around n whose rows it reads. Its own rows then differ from turn to turn.
func FreeRecursions(n Node) (free []int) {
	if working, ok := n.(*Working); ok {
		return []int{working.ID}
	}
	for _, input := range n.Inputs() {
		free = append(free, FreeRecursions(*input)...)
	}
	if recursion, ok := n.(*Recursion); ok {
		free = slices.DeleteFunc(free, func(id int) bool { return id == recursion.ID })
	}
	return free
}

// Repeat runs the pipelines from First up to End in turns. Before each, the rows that have been appended to Next become
// those of Last, in the place of its own. A turn after the first happens only if there are any.
//
// The pipeline First reads Last, and hands its rows on: what it writes or marks adds up over the turns. The others start each
// turn afresh, as far as they depend on Last or write Next. Those that do not are run once.
type Repeat struct {
	First, End int
	Next, Last *State
	// Distinct leaves out of Last each row that it has had before.
	Distinct bool
}

func (r *Repeat) String() string {
	text := fmt.Sprintf("repeat p%d to p%d: %s becomes %s", r.First, r.End-1, r.Next, r.Last)
	if r.Distinct {
		text += " distinct"
	}
	return text
}

func (p *parser) repeat() *Repeat {
	r := &Repeat{First: p.numbered("p")}
	p.expect("to")
	r.End = p.numbered("p") + 1
	p.expect(":")
	r.Next = p.stateRef()
	p.expect("becomes")
	r.Last = p.stateRef()
	r.Distinct = p.accept("distinct")
	return r
}

func verifyRepeat(q *Query, r *Repeat) error {
	isPlain := func(s *State) bool { return s.Kind == Rows && !s.IsSorted() && s.Frames == nil }
	switch {
	case r.First >= r.End || r.End > len(q.Pipelines) || q.Pipelines[r.First].State != r.Last:
		return errors.New("it must start with a pipeline that reads the last rows")
	case r.Next == r.Last || !isPlain(r.Next) || !isPlain(r.Last) || !slices.Equal(r.Next.Fields, r.Last.Fields):
		return errors.New("its states must be two of plain rows, with the same fields")
	case r.Distinct && slices.Contains(r.Next.Fields, F64):
		return errors.New("a float cannot be a key")
	}
	for _, p := range q.Pipelines {
		isWithin := r.First <= p.ID && p.ID < r.End
		if p.State == r.Next || p.Sink() == r.Last || p.State == r.Last && !isWithin || p.Sink() == r.Next && p.ID >= r.End {
			return fmt.Errorf("p%d misuses its states", p.ID)
		}
	}
	for _, other := range q.Repeats {
		if other != r && other.First <= r.First && r.First < other.End && (other.First == r.First || other.End < r.End) {
			return errors.New("it overlaps another")
		}
	}
	return nil
}
