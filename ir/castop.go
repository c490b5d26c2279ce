package ir

import (
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
)

// The pure ops between text and other values.
const (
	OpSpellExact    Op = firstCastOp + iota // for an unscaled value, precision, scale
	OpSpellFloat                            // the fewest digits that give it back, for x, and whether it is a single
	OpSpellUUID                             // in five groups of lowercase digits
	OpSpellMoment                           // for days, nanoseconds since midnight, layout
	OpSpellInterval                         // for months, days, microseconds

	// Each of these is the function of the same name in internal/scalar/notation, and gives a value or a verdict.
	OpParseBool
	OpParseExact
	OpParseFloat
	OpParseUUID
	OpParseMoment
	OpParseLayout
	OpParseInterval

	firstJSONOp
)

var castOps = map[Op]OpInfo{
	OpSpellExact: building("spell.exact", func(x, precision, scale Const) []byte {
		return AppendExact(nil, x.Bits, precision.Int(), scale.Int())
	}, I128, I64, I64),
	OpSpellFloat: building("spell.float", func(x, single, _ Const) []byte { return AppendFloat(nil, x.Float(), single.Bool()) }, F64, Bool),
	OpSpellUUID:  building("spell.uuid", func(x, _, _ Const) []byte { return UUID.Type().AppendText(nil, x) }, I128),
	OpSpellMoment: building("spell.moment", func(days, nanos, layout Const) []byte {
		return notation.AppendMoment(nil, days.Int(), nanos.Int(), layout.Str)
	}, I64, I64, Str),
	OpSpellInterval: building("spell.interval", func(months, days, micros Const) []byte {
		return notation.AppendInterval(nil, months.Int(), days.Int(), micros.Int())
	}, I64, I64, I64),

	OpParseBool:     parsing("parse.bool", func(s string, _, _ Const) int128.Int { return notation.ParseBool(s) }),
	OpParseExact:    parsing("parse.exact", func(s string, scale, form Const) int128.Int { return notation.ParseExact(s, scale.Int(), form.Int()) }, I64, I64),
	OpParseFloat:    parsing("parse.float", func(s string, single, _ Const) int128.Int { return notation.ParseFloat(s, single.Bool()) }, Bool),
	OpParseUUID:     parsing("parse.uuid", func(s string, _, _ Const) int128.Int { return notation.ParseUUID(s) }),
	OpParseMoment:   parsing("parse.moment", func(s string, form, nanos Const) int128.Int { return notation.ParseMoment(s, form.Int(), nanos.Bool()) }, I64, Bool),
	OpParseLayout:   parsing("parse.layout", func(s string, layout, _ Const) int128.Int { return notation.ParseLayout(s, layout.Str) }, Str),
	OpParseInterval: parsing("parse.interval", func(s string, _, _ Const) int128.Int { return notation.ParseInterval(s) }),
}

func parsing(name string, parse func(s string, b, c Const) int128.Int, others ...Rep) OpInfo {
	return textual(name, func(s, b, c Const) Const { return WideConst(I128, parse(s.Str, b, c)) }, I128, append([]Rep{Str}, others...)...)
}

// AppendExact is the spell.exact op.
func AppendExact(dst []byte, unscaled int128.Int, precision, scale int64) []byte {
	scale = min(max(scale, 0), MaxPrecision)
	return appendDecimal(dst, unscaled, DecimalType(int(min(max(precision, scale), MaxPrecision)), int(scale)))
}

// AppendFloat is the spell.float op.
func AppendFloat(dst []byte, f float64, single bool) []byte {
	if single {
		return appendFloat(dst, float64(float32(f)), 32)
	}
	return appendFloat(dst, f, 64)
}
