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
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/internal/scalar/json"
	"github.com/gqc-dev/gqc/internal/scalar/notation"
)

// AppendText spells a value of type t as DuckDB's cast to VARCHAR does.
func (t Type) AppendText(dst []byte, c Const) []byte { return t.AppendTextIn(dst, c, "") }

// AppendTextIn is AppendText with zoned timestamps on the clocks of one zone, whose table it takes.
func (t Type) AppendTextIn(dst []byte, c Const, zone string) []byte {
	switch t.Kind {
	case Boolean:
		return strconv.AppendBool(dst, c.Bool())
	case Float:
		return appendFloat(dst, c.Float(), 32)
	case Double:
		return appendFloat(dst, c.Float(), 64)
	case Decimal:
		return appendDecimal(dst, c.Bits, t)
	case Date, Timestamp, TimestampTZ, TimestampNS, TimestampTZNS, Time, TimeTZ, TimeNS:
		return appendMoment(dst, c.Int(), t, zone)
	case UUID:
		return append(dst, c.UUID().String()...)
	case Interval:
		months, days, micros := c.Interval()
		return notation.AppendInterval(dst, int64(months), int64(days), micros)
	case Blob:
		return appendBlob(dst, c.Str)
	case Varchar, JSON:
		return append(dst, c.Str...)
	case List, Array, Map, Struct:
		return appendNested(dst, c.Str, t, zone)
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
	case size != 0 && (bits == 32 && float32(size) < 1e-4 || bits == 64 && size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	case bits == 32 && size == 0x1p-12: // the one tie that strconv does not round to even
		return strconv.AppendFloat(dst, f, 'f', 11, bits)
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
	dst = unscaled.Append(dst)
	if t.Scale == 0 {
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
	case t.IsTime():
		c, ok = parseTime(s, t)
		exact = true
	case t.Kind == UUID:
		id, err := uuid.Parse(strings.ReplaceAll(strings.Trim(s, "{}"), "-", ""))
		c, exact, ok = UUIDConst(id), true, err == nil && uuid.Validate(s) == nil
	case t.Kind == Interval:
		c = WideConst(I128, notation.ParseInterval(s))
		exact, ok = true, c.Bits != notation.Malformed
	case t.Kind == Blob:
		c, ok = parseBlob(s)
		exact = true
	case t.Kind == JSON:
		c, exact, ok = StrConst(s), true, json.Check(s) == json.Valid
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

func appendBlob(dst []byte, blob string) []byte {
	const digits = "0123456789ABCDEF"
	for _, b := range []byte(blob) {
		if b < ' ' || b > '~' || b == '\\' || b == '\'' || b == '"' {
			dst = append(dst, '\\', 'x', digits[b>>4], digits[b&15])
		} else {
			dst = append(dst, b)
		}
	}
	return dst
}

func parseBlob(s string) (Const, bool) {
	var blob []byte
	for ; s != "" && s[0] < utf8.RuneSelf; s = s[1:] {
		if s[0] != '\\' {
			blob = append(blob, s[0])
			continue
		}
		if len(s) < 4 || s[1] != 'x' {
			break
		}
		b, err := strconv.ParseUint(s[2:4], 16, 8)
		if err != nil {
			break
		}
		blob = append(blob, byte(b))
		s = s[3:]
	}
	return StrConst(string(blob)), s == ""
}
