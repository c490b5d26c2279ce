package ir

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/internal/calendar"
	"github.com/gqc-dev/gqc/internal/int128"
)

// AppendText spells a value of type t as DuckDB's cast to VARCHAR does.
func (t Type) AppendText(dst []byte, c Const) []byte {
	switch t.Kind {
	case Boolean:
		return strconv.AppendBool(dst, c.Bool())
	case Float:
		return appendFloat(dst, c.Float(), 32)
	case Double:
		return appendFloat(dst, c.Float(), 64)
	case Decimal:
		return appendDecimal(dst, c.Bits, t)
	case Date:
		return calendar.AppendDate(dst, c.Int())
	case Timestamp:
		return calendar.AppendTimestamp(dst, c.Int())
	case Varchar:
		return append(dst, c.Str...)
	}
	return c.Bits.Append(dst)
}

// Text is AppendText into a new string.
func (t Type) Text(c Const) string { return string(t.AppendText(nil, c)) }

func appendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case size != 0 && (float32(size) < 1e-4 && (bits == 32 || size < 1e-4) || size >= 1e16):
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'f', -1, bits)
	if bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return dst
}

func appendDecimal(dst []byte, unscaled int128.Int, t Type) []byte {
	start := len(dst)
	if dst = unscaled.Append(dst); t.Scale == 0 {
		return dst
	}
	if dst[start] == '-' {
		start++
	}
	// A type with no room for a whole digit prints none: DECIMAL(2,2) gives .50.
	for len(dst)-start < min(t.Scale+1, t.Precision) {
		dst = slices.Insert(dst, start, '0')
	}
	return slices.Insert(dst, len(dst)-t.Scale, '.')
}

var number = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?$`)

// ParseText reads a value of type t as DuckDB's cast from VARCHAR does, in its usual spellings.
// exact is false if digits, or a date's time of day, were rounded away.
func (t Type) ParseText(s string) (c Const, exact bool, err error) {
	if t.Kind == Varchar {
		return StrConst(s), true, nil
	}
	trimmed := strings.ToLower(strings.TrimSpace(s))
	ok := false
	switch {
	case t.Kind == Boolean:
		c = BoolConst(slices.Contains([]string{"true", "t", "yes", "y", "1"}, trimmed))
		ok, exact = c.Bool() || slices.Contains([]string{"false", "f", "no", "n", "0"}, trimmed), true
	case t.IsFloat():
		c, ok = parseFloat(trimmed, t)
		exact = true
	case t.IsExact():
		c, exact, ok = parseExact(trimmed, t)
	case t.IsTemporal():
		c, exact, ok = parseTemporal(s, t)
	}
	if !ok {
		return Const{}, false, fmt.Errorf("%q is not a valid %s", s, t)
	}
	return c, exact, nil
}

func parseFloat(s string, t Type) (Const, bool) {
	bits := 64
	if t.Kind == Float {
		bits = 32
	}
	f, err := strconv.ParseFloat(s, bits)
	return FloatConst(f), err == nil && !strings.ContainsAny(s, "x_")
}

func parseExact(s string, t Type) (c Const, exact, ok bool) {
	if !number.MatchString(s) {
		return Const{}, false, false
	}
	value, ok := new(big.Rat).SetString(s)
	if !ok {
		return Const{}, false, false
	}
	value.Mul(value, new(big.Rat).SetInt(int128.Pow10(t.Scale).Big()))
	exact = value.IsInt()
	value.Add(value, big.NewRat(int64(value.Sign()), 2))
	unscaled, fits := int128.FromBig(new(big.Int).Quo(value.Num(), value.Denom()))
	return WideConst(t.Rep(), unscaled), exact, fits && t.Holds(unscaled)
}

func parseTemporal(s string, t Type) (c Const, exact, ok bool) {
	days, clock, ok := calendar.Parse(s)
	if t.Kind == Date {
		return IntConst(days), clock == 0, ok
	}
	micros := int128.From64(days).Mul(int128.From64(calendar.Day)).Add(int128.From64(clock))
	return WideConst(I64, micros), true, ok && t.Holds(micros)
}
