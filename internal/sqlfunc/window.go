package sqlfunc

import (
	"maps"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// Range is the rows with an index in [From, To).
type Range struct{ From, To *ir.Value }

// Neighbours is what a window function can ask of the sorted rows around the current one.
type Neighbours interface {
	Partition() Range
	Peers() Range
	// PeerGroups counts the partition's runs of peers, up to and with the current row's.
	PeerGroups() *ir.Value
	Frame(ir.Over) Range
	// At returns e's value in the row with an index, or in the current one for nil.
	At(e *ir.Expr, row *ir.Value) Value
	// Summary returns the index of the one that holds a part, and that of its first field.
	Summary(Part) (index, field int)
	// NullableField returns one that holds e's value, and is followed by its validity.
	NullableField(e *ir.Expr) int
}

// windowFunction is one that is no aggregate.
type windowFunction struct {
	typing   typingRule
	lower    func(w *windowCall) Value
	nullable func(args []*ir.Expr) bool
}

var windowFunctions = map[string]windowFunction{
	"row_number":   {signature(ir.BigInt), (*windowCall).rowNumber, never},
	"rank":         {signature(ir.BigInt), (*windowCall).rank, never},
	"dense_rank":   {signature(ir.BigInt), (*windowCall).denseRank, never},
	"percent_rank": {signature(ir.Double), (*windowCall).percentRank, never},
	"cume_dist":    {signature(ir.Double), (*windowCall).cumulativeShare, never},
	"ntile":        {typeTile, (*windowCall).tile, anyNullable},
	"lag":          {typeShift, func(w *windowCall) Value { return w.shifted(-1) }, always},
	"lead":         {typeShift, func(w *windowCall) Value { return w.shifted(1) }, always},
	"first_value":  {typeOfArgument, (*windowCall).first, always},
	"last_value":   {typeOfArgument, (*windowCall).last, always},
	"nth_value":    {typeNth, (*windowCall).nth, always},
	JoinOnce:       {typeStringAgg, (*windowCall).joinedOnce, always},
	CollectOnce:    {typeList, (*windowCall).collectedOnce, always},
	LastWhere:      {typePicking(1), (*windowCall).lastWhere, always},
	WhereLeast:     {typePicking(1), (*windowCall).whereLeast, always},
	CountPoints:    {signature(ir.BigInt, ir.Boolean), (*windowCall).countPoints, never},
}

// SQL cannot call these.
const (
	// These are string_agg and list of a whole partition in its first row, and NULL in the others.
	JoinOnce    = "join_once"
	CollectOnce = "collect_once"
	// These give their second argument in the frame's last row where the first is true, or in the row where that BIGINT is least.
	LastWhere  = "last_where"
	WhereLeast = "where_least"
	// CountPoints counts the frame's rows where its argument is true. Such a row has no frame, and counts all of those up to itself.
	CountPoints = "count_points"
)

// WindowNames lists the functions that need OVER.
func WindowNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(windowFunctions)), func(name string) bool {
		return slices.Contains([]string{JoinOnce, CollectOnce, LastWhere, WhereLeast, CountPoints}, name)
	})
}

// IsWindowFunction reports whether a name is that of a window function, and no aggregate's.
func IsWindowFunction(name string) bool { return windowFunctions[name].typing != nil }

// CanIgnoreNulls reports whether the function with this name gives the value of some row.
func CanIgnoreNulls(name string) bool {
	return slices.Contains([]string{"lag", "lead", "first_value", "last_value", "nth_value"}, name)
}

// FoldsFrames reports whether the summaries of rows in a window's own order are enough for an aggregate call.
func FoldsFrames(f *ir.Expr) bool {
	return !needsEachValue(f) && !f.Distinct && !IsQuantile(f.Name) && !IsOfDistinct(f)
}

// BindWindow types a call of a window function or an aggregate, for ir.Over.Call.
func BindWindow(name string, pos ir.Pos, args ...*ir.Expr) (*ir.Expr, error) {
	f, ok := windowFunctions[name]
	if !ok {
		return BindAggregate(name, pos, false, args...)
	}
	e, err := bindCall(&ir.Expr{Kind: ir.AggregateCall, Name: name, Pos: pos}, f.typing, args)
	if err == nil {
		e.Nullable = f.nullable(e.Args)
	}
	return e, err
}

// MustWindow is BindWindow for a call that a rewrite makes.
func MustWindow(over ir.Over, name string, args ...*ir.Expr) *ir.Expr {
	f, err := BindWindow(name, ir.Pos{}, args...)
	if err != nil {
		panic(err)
	}
	return over.Call(f)
}

// CanBeNull derives a call's nullability again, for arguments that may have become nullable.
func CanBeNull(e *ir.Expr) bool {
	switch {
	case e.Kind == ir.WindowCall && IsWindowFunction(e.Name):
		f, over := e.Window()
		return windowFunctions[e.Name].nullable(f.Args) || e.Name == "ntile" && len(over.Within) > 0 // whose frame may be empty
	case e.Kind != ir.Call:
		return e.Nullable
	case definitionOf(e).nullable != nil:
		return e.Nullable || definitionOf(e).nullable(e.Args)
	}
	return e.Nullable || anyNullable(e.Args)
}

func typeTile(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 {
		return nil, ir.Type{}, errNoMatch
	}
	return []ir.Type{ir.BigInt.Type()}, ir.BigInt.Type(), nil
}

func typeShift(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) < 1 || len(args) > 3 {
		return nil, ir.Type{}, errNoMatch
	}
	t := args[0].Type
	if len(args) == 3 && !t.Covers(args[2].Type) { // the default may hold NULLs that the values do not
		t = WithNulls(t, true)
	}
	return []ir.Type{t, ir.BigInt.Type(), t}[:len(args)], t, nil
}

func typeNth(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	return typeShift(args)
}

type windowCall struct {
	call
	Neighbours
	over ir.Over
}

// LowerWindow adds the ops that compute a WindowCall.
func (l *Lowerer) LowerWindow(e *ir.Expr, rows Neighbours) Value {
	f, over := e.Window()
	w := &windowCall{call{l, f, l.Bool(true)}, rows, over}
	l.Pos = e.Pos
	switch {
	case len(over.Within) > 0:
		return w.inOwnOrder()
	case IsWindowFunction(f.Name):
		return windowFunctions[f.Name].lower(w)
	case f.Name == "arg_min":
		return w.valueOfBest(ir.Least)
	case f.Name == "arg_max":
		return w.valueOfBest(ir.Greatest)
	case f.Name == "list":
		return w.collected(w.ranges()...)
	case f.Name == "string_agg":
		return w.joinedFrame()
	}
	return (&aggregateCall{w.call, w.read, true}).finalize()
}

func (w *windowCall) index() *ir.Value       { return w.Input(ir.OpIndex, ir.I64, 0) }
func (w *windowCall) size(r Range) *ir.Value { return w.minus(r.To, r.From) }
func (w *windowCall) is(v *ir.Value) Value   { return Value{w.expr.Type, v, w.live} }

// place counts the partition's rows before one.
func (w *windowCall) place(row *ir.Value) *ir.Value { return w.minus(row, w.Partition().From) }

func (w *windowCall) rowNumber() Value { return w.is(w.plus(w.place(w.index()), 1)) }
func (w *windowCall) rank() Value      { return w.is(w.plus(w.place(w.Peers().From), 1)) }
func (w *windowCall) denseRank() Value { return w.is(w.PeerGroups()) }

func (w *windowCall) percentRank() Value {
	return w.shareOf(w.place(w.Peers().From), w.plus(w.size(w.Partition()), -1))
}

// shareOf is 0 if there is no whole.
func (w *windowCall) shareOf(part, whole *ir.Value) Value {
	return w.is(w.Select(w.Op(ir.OpLe, whole, w.Int(0)), w.Float(0), w.mean(part, whole, 0)))
}

func (w *windowCall) cumulativeShare() Value {
	return w.is(w.mean(w.place(w.Peers().To), w.size(w.Partition()), 0))
}

func (w *windowCall) tile() Value { return w.tileOf(w.place(w.index()), w.size(w.Partition())) }

// tileOf gives the first tiles a row more than the rest.
func (w *windowCall) tileOf(place, rows *ir.Value) Value {
	tiles := w.At(w.expr.Args[0], nil)
	w.live = w.And(w.live, tiles.Valid)
	w.fail(w.Op(ir.OpLt, tiles.Data, w.Int(1)), "ntile takes a number above zero")
	small, larger := w.Op(ir.OpDiv, rows, tiles.Data), w.Op(ir.OpRem, rows, tiles.Data)
	ifLarge, ifSmall := w.Op(ir.OpDiv, place, w.plus(small, 1)), w.Op(ir.OpDiv, w.minus(place, larger), small)
	return w.is(w.plus(w.Select(w.Op(ir.OpLt, ifLarge, larger), ifLarge, ifSmall), 1))
}

// farthest is beyond any row, and leaves room to add an index.
const farthest = 1 << 61

// Distance cuts a number of rows to one that cannot overflow an index.
func (l *Lowerer) Distance(n *ir.Value) *ir.Value {
	return l.Select(l.Op(ir.OpGt, n, l.Int(farthest)), l.Int(farthest), l.Select(l.Op(ir.OpLt, n, l.Int(-farthest)), l.Int(-farthest), n))
}

// step returns the nth row that counts from a row on, or for a negative n before it.
func (w *windowCall) step(from, n *ir.Value) *ir.Value {
	if !w.over.IgnoreNulls {
		return w.minus(w.Op(ir.OpAdd, from, n), w.Convert(w.Op(ir.OpGt, n, w.Int(0)), ir.I64))
	}
	summary, _ := w.Summary(countOfValues(w.expr.Args[0]))
	return w.Input(ir.OpReach, ir.I64, summary, from, n)
}

// valueIn returns the first argument in a row, or otherwise if that is outside a range.
func (w *windowCall) valueIn(r Range, row *ir.Value, otherwise Value) Value {
	return w.argumentIn(0, r, row, otherwise)
}

func (w *windowCall) argumentIn(arg int, r Range, row *ir.Value, otherwise Value) Value {
	v, inside := w.At(w.expr.Args[arg], row), w.And(w.Op(ir.OpGe, row, r.From), w.Op(ir.OpLt, row, r.To))
	return Value{w.expr.Type, w.Select(inside, v.Data, otherwise.Data), w.And(w.live, w.Select(inside, v.Valid, otherwise.Valid))}
}

func (w *windowCall) null() Value { return w.Lower(ir.NullLiteral(w.expr.Type)) }

// shiftArguments adds the offset and the default, if the call has none.
func (w *windowCall) shiftArguments() []*ir.Expr {
	return slices.Concat(w.expr.Args, []*ir.Expr{nil, ir.BigIntLiteral(1), ir.NullLiteral(w.expr.Type)}[len(w.expr.Args):])
}

func (w *windowCall) shifted(direction int64) Value {
	args := w.shiftArguments()
	offset := w.At(args[1], nil)
	n := w.times(w.Distance(offset.Data), direction)
	row := w.step(w.Op(ir.OpAdd, w.index(), w.Convert(w.Op(ir.OpGt, n, w.Int(0)), ir.I64)), n)
	w.live = offset.Valid
	return w.valueIn(w.Partition(), w.Select(w.Op(ir.OpEq, n, w.Int(0)), w.index(), row), w.At(args[2], nil))
}

func (w *windowCall) first() Value { return w.nthInFrame(w.Int(1), 1) }
func (w *windowCall) last() Value  { return w.nthInFrame(w.Int(1), -1) }

func (w *windowCall) nth() Value {
	n := w.At(w.expr.Args[1], nil)
	w.live = w.And(n.Valid, w.Op(ir.OpGt, n.Data, w.Int(0)))
	return w.nthInFrame(w.Distance(n.Data), 1)
}

func (w *windowCall) read(p Part) *ir.Value {
	switch {
	case p.input == comoment:
		return w.comomentOf(p, w.ranges())
	case p.Accumulator.Merge == ir.Sum:
		return w.totalOf(p, w.ranges()...)
	}
	row, field := w.bestRow(p)
	return w.Input(ir.OpPeek, p.Accumulator.Rep, field, row)
}

func (w *windowCall) valueOfBest(merge ir.Merge) Value {
	rep := w.expr.Args[1].Type.Rep()
	if rep == ir.Bool || rep == ir.F64 {
		rep = ir.I64
	}
	row, _ := w.bestRow(Part{ir.Accumulator{Merge: merge, Rep: rep}, wholeValue, w.expr.Args, 1, 1})
	return w.valueIn(w.Frame(w.over), row, w.null())
}
