package sqlfunc

import (
	"errors"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// The aggregates whose result depends on an order have three arguments for each of its keys, after
// their own: the key, whether it descends and whether NULLs come first. Their own are
//
//	first, last   TRUE for a row that counts, and the value
//	list          likewise, and whether to take each value once, or else as a BIGINT how many rows to take
//	mode          the value
//	string_agg    the value, which fuse casts to text, and the separator
var ownArguments = map[string]int{"first": 2, "last": 2, "list": 3, "mode": 1, "string_agg": 2}

// TakesOrder reports whether the aggregate with this name has an order among its arguments.
func TakesOrder(name string) bool { return ownArguments[name] > 0 }

// HeedsOrder reports whether the order of the rows can decide the result of the aggregate with this name, beyond its rounding.
func HeedsOrder(name string) bool {
	return TakesOrder(name) || name == "any_value" || strings.HasPrefix(name, "arg_")
}

// OrderArguments spells keys as the arguments of such an aggregate.
func OrderArguments(keys []ir.SortKey) (args []*ir.Expr) {
	for _, key := range keys {
		args = append(args, key.Expr, ir.BooleanLiteral(key.Descending), ir.BooleanLiteral(key.NullsFirst))
	}
	return args
}

// OrderOf is the inverse of OrderArguments.
func OrderOf(call *ir.Expr) (keys []ir.SortKey) {
	for key := range slices.Chunk(call.Args[ownArguments[call.Name]:], 3) {
		keys = append(keys, ir.SortKey{Expr: key[0], Descending: key[1].Value.Bool(), NullsFirst: key[2].Value.Bool()})
	}
	return keys
}

// IsConstant reports whether e is the same for all the rows of a run.
func IsConstant(e *ir.Expr) bool {
	if e.Kind == ir.Call && !IsDraw(e) {
		return !slices.ContainsFunc(e.Args, func(arg *ir.Expr) bool { return !IsConstant(arg) })
	}
	return e.Kind == ir.Literal || e.Kind == ir.ParamRef
}

// typePicking is the rule of an aggregate that gives one row's value of an argument.
func typePicking(argument int) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) { return typesOf(args), args[argument].Type, nil }
}

func typeStringAgg(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	text := ir.Varchar.Type()
	switch _, err := Cast(args[0], text, ir.Pos{}); {
	case err != nil:
		return nil, text, err
	case !converts(args[1], text):
		return nil, text, errors.New("the separator must be text")
	case !IsConstant(args[1]):
		return nil, text, errors.New("the separator must be a constant or a parameter")
	}
	params := typesOf(args)
	params[1] = text
	if params[0].Kind == ir.Null {
		params[0] = text
	}
	return params, text, nil
}

// joined is string_agg of some rows.
func (w *windowCall) joined(rows Range) Value {
	text, _ := Cast(w.expr.Args[0], ir.Varchar.Type(), w.expr.Pos) // typing has tried it
	separator := w.At(w.expr.Args[1], nil)
	values, _ := w.Summary(countOfValues(text))
	w.live = w.And(separator.Valid, w.Op(ir.OpGt, w.Input(ir.OpFold, ir.I64, values, rows.From, rows.To), w.Int(0)))
	return w.is(w.withinLimit(w.Input(ir.OpJoin, ir.Str, w.NullableField(text), rows.From, rows.To, separator.Data)))
}

func (w *windowCall) joinedOnce() Value { return w.joined(w.partitionOnce()) }

// partitionOnce is the whole partition for its first row, and nothing for the others.
func (w *windowCall) partitionOnce() Range {
	rows := w.Partition()
	return Range{rows.From, w.Select(w.Op(ir.OpEq, w.index(), rows.From), rows.To, rows.From)}
}

func typeList(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	return typesOf(args), listOf(fieldFor("", args[1])), nil
}

// IsOfDistinct reports whether a call of list takes each value once.
func IsOfDistinct(call *ir.Expr) bool {
	return call.Name == "list" && call.Args[2].Equal(ir.BooleanLiteral(true))
}

// MostListed returns how many rows a call of list takes, or nil for all.
func MostListed(call *ir.Expr) *ir.Expr {
	most := call.Args[2]
	if most.Type.Kind == ir.Boolean {
		return nil
	}
	return Must("case", Must(">", most, ir.BigIntLiteral(0)), most, Failing(most.Type, call.Pos, errors.New("the number of rows for an aggregate to list must be above 0")))
}

func typeHistogram(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, t, err := typeOfArgument(args)
	return params, ir.MapType(t, ir.UBigInt.Type(), false), err
}

// collected is list of some rows. It is NULL if none counts.
func (w *windowCall) collected(ranges ...Range) Value {
	list := w.collect(w.expr.Type, func(add func(Value)) {
		for _, rows := range ranges {
			w.eachIndex(w.size(rows), func(i *ir.Value) {
				row := w.Op(ir.OpAdd, rows.From, i)
				counts := w.At(w.expr.Args[0], row)
				w.When(w.And(counts.Valid, counts.Data), func() { add(w.At(w.expr.Args[1], row)) })
			})
		}
	})
	return Value{w.expr.Type, list, w.Op(ir.OpGt, w.Op(ir.OpSize, list), w.Int(0))}
}

func (w *windowCall) collectedOnce() Value { return w.collected(w.partitionOnce()) }
