package ir

import (
	"github.com/gqc-dev/gqc/internal/scalar/forest"
	"github.com/gqc-dev/gqc/internal/scalar/nested"
)

// The pure ops that serve nested values. Each is the function that its row names.
const (
	OpOrder      Op = firstNestedOp + iota // for a varying value, whether it descends, and whether NULLs come first
	OpFirsts                               // of a varying value
	OpQuoted                               // of an item's text
	OpParseItems                           // for a text, and the marks around and between its items
	OpPairSum                              // for two lists of floats, and a form
	OpFull                                 // for a fixed value, and its width

	// These are the forest op in two steps, for features that come in a list: forest.AppendBins, and forest.Walker's Margin.
	OpForestBins
	OpForestWalk

	firstCastOp
)

var nestedOps = map[Op]OpInfo{
	OpOrder: building("items.order", func(items, descending, nullsFirst Const) []byte {
		return nested.AppendOrder(nil, items.Str, descending.Bool(), nullsFirst.Bool())
	}, Str, Bool, Bool),
	OpFirsts:     building("items.firsts", func(items, _, _ Const) []byte { return nested.AppendFirsts(nil, items.Str) }, Str),
	OpParseItems: building("items.parse", func(text, marks, _ Const) []byte { return nested.AppendParsed(nil, text.Str, marks.Str) }, Str, Str),
	OpForestBins: building("forest.bins", func(model, features, _ Const) []byte { return forest.AppendBins(nil, model.Str, features.Str) }, Str, Str),
	OpForestWalk: fixed("forest.walk", F64, Str, I64, Str).costly().computedBy(func(model, output, bins Const) Const {
		return FloatConst(new(forest.Walker).Margin(model.Str, output.Int(), bins.Str))
	}),
	OpPairSum: textual("pair.sum", func(a, b, form Const) Const { return FloatConst(nested.PairSum(a.Str, b.Str, form.Int())) }, F64, Str, Str, I64),
	OpFull:    textual("items.full", func(list, width, _ Const) Const { return BoolConst(nested.IsFull(list.Str, width.Int())) }, Bool, Str, I64),
	OpQuoted:  building("item.quoted", func(text, _, _ Const) []byte { return nested.AppendQuoted(nil, text.Str) }, Str),
}
