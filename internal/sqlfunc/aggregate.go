package sqlfunc

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
)

// aggregate is defined by how its result follows from parts, which its calls may share, or else by a
// plan that fuse makes for it. A row whose first argument is NULL never counts.
type aggregate struct {
	typing typingRule
	result func(a *aggregateCall) *ir.Value
	total  bool // has a value for no rows
	sparse bool // is NULL for one row, and may be for more
	// as names the aggregate that computes this one, once the arguments are cast.
	as string
	// passes computes one that has to see its whole group first.
	passes func(p Passes, x *ir.Expr) *ir.Expr
}

var aggregates = map[string]aggregate{
	"count": {typing: typeCount, result: (*aggregateCall).count, total: true},
	"sum":   {typing: typeSum, result: (*aggregateCall).sum},
	"avg":   {typing: typeAverage, result: (*aggregateCall).average},
	"min":   {typing: typeOfArgument, result: func(a *aggregateCall) *ir.Value { return a.extreme(ir.Least) }},
	"max":   {typing: typeOfArgument, result: func(a *aggregateCall) *ir.Value { return a.extreme(ir.Greatest) }},

	"any_value":             {typing: typeOfArgument, as: "min"},
	"bool_and":              {typing: signature(ir.Boolean, ir.Boolean), as: "min"},
	"bool_or":               {typing: signature(ir.Boolean, ir.Boolean), as: "max"},
	"count_if":              {typing: typeCountIf, as: "sum"},
	"approx_count_distinct": {typing: typeCountDistinct, total: true},

	"var_pop":     {typing: typeMoments(1), result: variance(0)},
	"var_samp":    {typing: typeMoments(1), result: variance(1), sparse: true},
	"stddev_pop":  {typing: typeMoments(1), result: deviation(0)},
	"stddev_samp": {typing: typeMoments(1), result: deviation(1), sparse: true},
	"covar_pop":   {typing: typeMoments(2), result: covariance(0)},
	"covar_samp":  {typing: typeMoments(2), result: covariance(1), sparse: true},
	"corr":        {typing: typeMoments(2), result: (*aggregateCall).correlation},

	"arg_min":       {typing: typeArgExtreme},
	"arg_max":       {typing: typeArgExtreme},
	"first":         {typing: typePicking(1)},
	"last":          {typing: typePicking(1)},
	"mode":          {typing: typePicking(0)},
	"string_agg":    {typing: typeStringAgg},
	"list":          {typing: typeList},
	"histogram":     {typing: typeHistogram},
	"quantile_cont": {typing: typeQuantile(true)},
	"quantile_disc": {typing: typeQuantile(false)},
	"median":        {typing: typeMedian},
}

// These are made of others, and so refer back to the table.
func init() {
	maps.Copy(aggregates, map[string]aggregate{
		meanOfTimes: {typing: typeMeanOfTimes, result: (*aggregateCall).meanOfTimes},

		"product": {typing: doubles(1), result: (*aggregateCall).product},
		"geomean": {typing: doubles(1), result: (*aggregateCall).geometricMean},
		"bit_and": bitAggregate{ir.BitOr, -1, inAll}.aggregate(),
		"bit_or":  bitAggregate{ir.BitOr, 0, inAny}.aggregate(),
		"bit_xor": bitAggregate{ir.BitXor, 0, inOdd}.aggregate(),

		"sem":          {typing: typeMoments(1), result: (*aggregateCall).standardError},
		"skewness":     {typing: doubles(1), result: (*aggregateCall).skewness, sparse: true},
		"kurtosis":     {typing: doubles(1), result: (*aggregateCall).sampleKurtosis, sparse: true},
		"kurtosis_pop": {typing: doubles(1), result: (*aggregateCall).populationKurtosis, sparse: true},

		"fsum":    {typing: doubles(1), passes: Passes.compensatedSum},
		"favg":    {typing: doubles(1), passes: Passes.compensatedMean},
		"mad":     {typing: typeMedianDeviation, passes: Passes.medianDeviation},
		"entropy": {typing: typeEntropy, passes: Passes.entropy},

		"interval sum": {typing: typeOfArgument, result: (*aggregateCall).intervalSum},
		"interval avg": {typing: typeOfArgument, result: (*aggregateCall).intervalMean},

		"arg_min_null":    {typing: typeArgExtreme},
		"arg_max_null":    {typing: typeArgExtreme},
		"approx_quantile": {typing: typeApproximateQuantile, as: "quantile_cont"},
	})
}

var aggregateSynonyms = map[string]string{
	"mean": "avg", "countif": "count_if", "variance": "var_samp", "stddev": "stddev_samp", "quantile": "quantile_disc",
	"arbitrary": "first", "argmin": "arg_min", "min_by": "arg_min", "argmax": "arg_max", "max_by": "arg_max",
	"group_concat": "string_agg", "listagg": "string_agg", "array_agg": "list",
	"geometric_mean": "geomean", "kahan_sum": "fsum", "sumkahan": "fsum",
}

// IsAggregate reports whether a name that Resolve returned is an aggregate's.
func IsAggregate(name string) bool { return aggregates[name].typing != nil }

// BindAggregate types a call. Without GROUP BY it may see no rows, which makes it nullable.
// The result may be an expression of several calls.
func BindAggregate(name string, pos ir.Pos, grouped bool, args ...*ir.Expr) (*ir.Expr, error) {
	if other, ok := intervalAggregates[name]; ok && len(args) == 1 && args[0].Type.Kind == ir.Interval {
		name = other
	}
	if name == "avg" && len(args) == 1 && (args[0].Type.IsTemporal() || args[0].Type.Kind == ir.Time) {
		name = meanOfTimes
	}
	if name == "histogram" && len(args) == 2 {
		return binnedHistogram(pos, grouped, args[0], args[1])
	}
	a := aggregates[name]
	e, err := bindCall(&ir.Expr{Kind: ir.AggregateCall, Name: name, Pos: pos}, a.typing, args)
	if err != nil {
		return nil, err
	}
	if regressions[name] != nil {
		return expandRegression(e, grouped), nil
	}
	if KeepsNulls(name) {
		return pickEvenNull(e, grouped)
	}
	e.Nullable = !a.total && (!grouped || a.sparse || anyNullable(e.Args))
	if name == "list" { // whose values may be NULL
		e.Nullable = !grouped || e.Args[0].Nullable
	}
	e.Name = cmp.Or(a.as, name)
	e.Distinct = name == "approx_count_distinct" || name == "histogram"
	if name == "median" {
		e.Name, e.Args = medianAsQuantile(e.Args[0])
	}
	if name == "entropy" { // which is 0 for no rows
		return Bind("coalesce", pos, e, double(0))
	}
	return e, nil
}

// KeepsNulls reports whether the aggregate with this name counts a row by its second argument, and not by its first.
func KeepsNulls(name string) bool { return name == "arg_min_null" || name == "arg_max_null" }

// pickEvenNull wraps a value that may be NULL in a struct, which never is.
func pickEvenNull(e *ir.Expr, grouped bool) (*ir.Expr, error) {
	name, value, key := strings.TrimSuffix(e.Name, "_null"), e.Args[0], e.Args[1]
	if !value.Nullable || value.Type.Kind == ir.Null {
		return BindAggregate(name, e.Pos, grouped, value, key)
	}
	x := &expander{pos: e.Pos}
	wrapped := x.call("row", value)
	picked := x.try(func() (*ir.Expr, error) { return BindAggregate(name, e.Pos, grouped, wrapped, key) })
	picked = x.call("struct_extract_at", picked, ir.BigIntLiteral(1))
	return picked, x.err
}

func typeEntropy(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeOfArgument(args)
	return params, ir.Double.Type(), err
}

// IgnoresRepeats reports whether DISTINCT makes no difference to an aggregate call.
func IgnoresRepeats(e *ir.Expr) bool {
	return slices.Contains([]string{"min", "max", "arg_min", "arg_max", "bit_and", "bit_or"}, e.Name) || len(e.Args) == 0
}

func typeCountIf(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	_, _, err := signature(ir.Boolean, ir.Boolean)(args)
	return []ir.Type{ir.Integer.Type()}, ir.HugeInt.Type(), err
}

func typeCountDistinct(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeOfArgument(args)
	return params, ir.BigInt.Type(), err
}

func typeArgExtreme(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 {
		return nil, ir.Type{}, errNoMatch
	}
	return []ir.Type{args[0].Type, args[1].Type}, args[0].Type, nil
}

func typeCount(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) == 0 {
		return nil, ir.BigInt.Type(), nil
	}
	params, _, err := typeOfArgument(args)
	return params, ir.BigInt.Type(), err
}

func typeSum(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 {
		return nil, ir.Type{}, errNoMatch
	}
	switch t := args[0].Type; {
	case t.Kind == ir.Boolean || t.Kind == ir.Null:
		return []ir.Type{ir.Integer.Type()}, ir.HugeInt.Type(), nil
	case t.IsInteger():
		return []ir.Type{t}, ir.HugeInt.Type(), nil
	case t.Kind == ir.Decimal:
		return []ir.Type{t}, ir.DecimalType(ir.MaxPrecision, t.Scale), nil
	case t.IsFloat():
		return []ir.Type{t}, ir.Double.Type(), nil
	}
	return nil, ir.Type{}, errNoMatch
}

func typeAverage(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := typeSum(args)
	if err == nil && args[0].Type.Kind == ir.Boolean {
		err = errNoMatch
	}
	return params, ir.Double.Type(), err
}

// Parts returns what an aggregate call needs accumulated.
func Parts(e *ir.Expr) (parts []Part) {
	scratch := &Lowerer{Builder: ir.NewBuilder(), Query: &ir.Query{}}
	scratch.Finalize(e, func(p Part) *ir.Value {
		parts = append(parts, p)
		return scratch.Input(ir.OpField, p.Accumulator.Rep, len(parts))
	})
	return parts
}

// AggregateCanFail reports whether any rows could make an error of a plain aggregate call, or of its arguments.
func AggregateCanFail(e *ir.Expr, params []ir.Param) bool {
	scratch, inputs := &Lowerer{Builder: ir.NewBuilder(), Query: &ir.Query{Params: params}}, 0
	unknown := func(rep ir.Rep) *ir.Value {
		inputs++
		return scratch.Input(ir.OpField, rep, inputs)
	}
	scratch.Column = func(c *ir.Column) Value { return Value{c.Type, unknown(c.Type.Rep()), unknown(ir.Bool)} }
	for _, arg := range e.Args {
		scratch.Lower(arg)
	}
	scratch.Finalize(e, func(p Part) *ir.Value { return unknown(p.Accumulator.Rep) })
	return len(scratch.Finish().Failures()) > 0
}

// Finalize computes an aggregate call from the values of its parts.
func (l *Lowerer) Finalize(e *ir.Expr, read func(Part) *ir.Value) Value {
	return (&aggregateCall{call: call{l, e, l.Bool(true)}, read: read}).finalize()
}

// aggregateCall is one whose result is being computed.
type aggregateCall struct {
	call
	// read returns what a part has accumulated.
	read func(Part) *ir.Value
	// framed is set if that is over a window's frame.
	framed bool
}

func (a *aggregateCall) finalize() Value {
	definition := aggregates[a.expr.Name]
	a.Pos = a.expr.Pos
	if a.expr.Nullable {
		tooFew := int64(0)
		if definition.sparse {
			tooFew = 1
		}
		a.live = a.Op(ir.OpGt, a.count(), a.Int(tooFew))
	}
	data := definition.result(a)
	return Value{a.expr.Type, data, a.live}
}

// of computes another aggregate of the same rows.
func (a *aggregateCall) of(name string, x *ir.Expr) *ir.Value {
	other := &aggregateCall{call{a.Lowerer, Must(name, x), a.live}, a.read, a.framed}
	return aggregates[name].result(other)
}

func (a *aggregateCall) part(merge ir.Merge, rep ir.Rep, input partInput) *ir.Value {
	p := Part{Accumulator: ir.Accumulator{Merge: merge, Rep: rep}, input: input}
	if input != eachRow {
		p.args = a.expr.Args
	}
	return a.read(p)
}

func (a *aggregateCall) count() *ir.Value {
	if args := a.expr.Args; len(args) > 0 && args[0].IsCall("case") && args[0].Nullable { // as FILTER makes, for which NULLs are the rule
		return a.part(ir.Sum, ir.I64, eachValue)
	}
	rows := a.part(ir.Sum, ir.I64, eachRow)
	// An argument that is computed may fail, so it is not left out even if it is never NULL.
	if args := a.expr.Args; anyNullable(args) || a.expr.Name == "count" && len(args) > 0 && args[0].Kind == ir.Call {
		return a.minus(rows, a.part(ir.Sum, ir.I64, eachNull))
	}
	return rows
}

func (a *aggregateCall) sum() *ir.Value {
	switch a.expr.Args[0].Type.Rep() {
	case ir.F64:
		return a.part(ir.Sum, ir.F64, wholeValue)
	case ir.I64:
		return a.part(ir.Sum, ir.I128, wholeValue)
	}
	low := a.part(ir.Sum, ir.I128, lowHalf)
	high := a.Op(ir.OpAdd, a.part(ir.Sum, ir.I128, highHalf), a.Convert(a.Op(ir.OpHigh, low), ir.I128))
	sum := a.Op(ir.OpAdd, a.Op(ir.OpMul, high, a.integer(ir.I128, int128.Int{Hi: 1})), a.Op(ir.OpLow, low))
	bad := a.outside(high, ir.BigInt.Type())
	if a.expr.Type.Kind == ir.Decimal {
		bad = a.Or(bad, a.outside(sum, a.expr.Type))
	}
	a.fail(bad, "overflow in a sum")
	return sum
}

func (a *aggregateCall) average() *ir.Value {
	return a.mean(a.sum(), a.count(), a.expr.Args[0].Type.Scale)
}

// meanOfTimes takes the place of avg, under a name that no rewrite for numbers knows.
const meanOfTimes = "time avg"

func typeMeanOfTimes(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	t, _ := interpolated(args[0].Type)
	if t.IsTemporal() {
		t = inMicros(t)
	}
	return []ir.Type{t}, t, nil
}

// meanOfTimes rounds as DuckDB does: up only from above a half, and before 1970 towards it.
func (a *aggregateCall) meanOfTimes() *ir.Value {
	t, count := a.expr.Type, a.Convert(a.count(), ir.I128)
	if t.IsTemporal() {
		a.refuse(a.Or(a.outside(a.extreme(ir.Least), t), a.outside(a.extreme(ir.Greatest), t)), "the mean of an infinite date or timestamp is not supported")
	}
	sum := a.sum()
	rest := a.Op(ir.OpRem, sum, count)
	return a.Op(ir.OpAdd, a.Convert(a.Op(ir.OpDiv, sum, count), ir.I64), a.Convert(a.Op(ir.OpGt, a.Op(ir.OpAdd, rest, rest), count), ir.I64))
}

func (c *call) mean(sum, count *ir.Value, scale int) *ir.Value {
	divisor := c.Op(ir.OpMul, c.Convert(count, ir.F64), c.Float(math.Pow10(scale)))
	return c.Op(ir.OpDiv, c.Convert(sum, ir.F64), divisor)
}

// The arguments of "mean_of" are a sum and a count.
func typeMean(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return []ir.Type{args[0].Type, ir.BigInt.Type()}, ir.Double.Type(), nil
}

func lowerMean(c *call, args []Value) *ir.Value {
	return c.mean(args[0].Data, args[1].Data, args[0].Type.Scale)
}

func (a *aggregateCall) extreme(merge ir.Merge) *ir.Value {
	switch rep := a.expr.Type.Rep(); rep {
	case ir.F64:
		return a.Op(ir.OpKeyFloat, a.part(merge, ir.I64, wholeValue))
	case ir.Bool:
		return a.Op(ir.OpNe, a.part(merge, ir.I64, wholeValue), a.Int(0))
	default:
		return a.part(merge, rep, wholeValue)
	}
}
