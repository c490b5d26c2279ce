package random

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
)

// family is a set of types that the same operations take. Numbers come first, each wider than the last.
type family int

const (
	integer family = iota
	decimal
	float
	boolean
	text
	date
	timestamp
	// These only meet their like.
	zoned
	nanos
	clock
	zonedClock
	nanoClock
	uuid
	blob
	jsonText
	families
)

func (f family) isNumber() bool { return f <= float }

// value is an expression, and what is known of it.
type value struct {
	sql    string
	family family
	// bound is the most that its magnitude can be. That of a time is infinite if the time can be.
	bound float64
	// An integer's type holds at least room, and perhaps no negative number if unsigned is set.
	room     float64
	unsigned bool
	scale    int  // at most
	dyadic   bool // a float whose sums are exact
}

// as returns the same facts for another expression.
func (v value) as(format string, args ...any) value {
	v.sql = fmt.Sprintf(format, args...)
	return v
}

// sqlType is a type and some of its values. Few are ordinary, so that they often meet in joins.
type sqlType struct {
	value             // its sql is the type's name
	ordinary, awkward []string
}

// ordinaryBound is the bound of every type's ordinary values.
const ordinaryBound = 100

var types = []sqlType{
	integerType("TINYINT", 7), integerType("SMALLINT", 15), integerType("INTEGER", 31), integerType("BIGINT", 63),
	integerType("UTINYINT", 8), integerType("USMALLINT", 16), integerType("UINTEGER", 32), integerType("UBIGINT", 64),
	integerType("HUGEINT", 127),
	decimalType(4, 1), decimalType(9, 4), decimalType(15, 2), decimalType(18, 0), decimalType(18, 6), decimalType(24, 3), decimalType(38, 0), decimalType(38, 10),
	floatType("FLOAT", "3.4e38", "1e-45", "16777216"), floatType("DOUBLE", "1.7e308", "5e-324", "9007199254740992", "9223372036854775808"),
	{value{sql: "BOOLEAN", family: boolean}, []string{"true", "false"}, nil},
	{value{sql: "VARCHAR", family: text}, []string{"", "a", "ab", "b", "A", "é", "twelve bytes", "twelve bytes!", "twelve bytes?"}, []string{
		"a\x00", "a\x00b", "\x00", "日本語のテキスト", "héllo wörld", "😀a😀", "e\u0301", `it's "50%_off", \ */ ??/`, "two\nlines", " a ", "%", "_b",
		strings.Repeat("long ", 60), strings.Repeat("long ", 60) + "é",
	}},
	{value{sql: "DATE", family: date, bound: math.Inf(1)}, []string{
		"1970-01-01", "1969-12-31", "2000-02-29", "2020-01-31", "2021-01-03", "2024-12-30", "1900-03-01", "0001-01-01", "0044-03-15 (BC)", "9999-12-31",
	}, []string{"infinity", "-infinity", "200000-01-01"}},
	{value{sql: "TIMESTAMP", family: timestamp, bound: math.Inf(1)}, []string{
		"1970-01-01", "1969-12-31 23:59:59.999999", "2000-02-29", "2020-01-31 10:11:12.5", "1900-03-01 00:00:00.000001", "1600-12-31 12:30:00",
		"0001-12-31 (BC) 01:02:03.004",
	}, []string{"infinity", "-infinity", "294246-12-31 23:59:59.999999"}},
	{value{sql: "TIMESTAMPTZ", family: zoned, bound: math.Inf(1)}, []string{
		"1970-01-01", "1969-12-31 23:59:59.999999+00", "2020-01-31 10:11:12.5+02", "2020-03-29 01:30:00", "1600-12-31 12:30:00",
	}, []string{"infinity", "-infinity"}},
	{value{sql: "TIMESTAMP_NS", family: nanos, bound: math.Inf(1)}, []string{
		"1970-01-01", "1969-12-31 23:59:59.9999995", "1969-12-31 23:59:59.999999999", "2020-01-31 23:59:59.9999995", "1700-01-01 00:00:00.000000501",
	}, []string{"infinity", "-infinity", "2262-04-10 23:59:59.999999999"}},
	{value{sql: "TIME", family: clock}, []string{"00:00:00", "12:30:00", "23:59:59.999999", "01:02:03.004"}, []string{"24:00:00"}},
	{value{sql: "TIMETZ", family: zonedClock}, []string{"00:00:00+00", "12:30:00+00", "23:59:59.999999+00"}, nil},
	{value{sql: "TIME_NS", family: nanoClock}, []string{"00:00:00", "12:30:00.000000001", "23:59:59.9999995"}, nil},
	{value{sql: "UUID", family: uuid}, []string{
		"00000000-0000-0000-0000-000000000000", "7fffffff-ffff-ffff-ffff-ffffffffffff", "80000000-0000-0000-0000-000000000001", "ffffffff-ffff-ffff-ffff-ffffffffffff",
	}, nil},
	{value{sql: "BLOB", family: blob}, []string{"", "a", `a\x00`, `\xFF`, `\x80 is more than twelve bytes`}, nil},
	{value{sql: "JSON", family: jsonText}, []string{"1", "null", `"a"`, `{"a": [1, 2], "b": "é"}`}, documents},
}

func integerType(name string, bits uint) sqlType {
	limit := math.Ldexp(1, int(bits))
	t := sqlType{value: value{sql: name, bound: limit, room: limit * 0.99, unsigned: name[0] == 'U'}, ordinary: []string{"0", "1", "2", "3", "7", "100"}}
	power := func(bits uint, plus int64) string {
		return new(big.Int).Add(new(big.Int).Lsh(big.NewInt(1), bits), big.NewInt(plus)).String()
	}
	t.awkward = []string{power(bits, -1), power(bits, -2), power(bits-1, 0), power(bits*5/6, 1)}
	if !t.unsigned {
		t.ordinary, t.awkward = append(t.ordinary, "-1", "-7"), append(t.awkward, "-"+power(bits, 0), "-"+power(bits, -1))
	}
	return t
}

func decimalType(precision, scale int) sqlType {
	greatest := strings.TrimSuffix(strings.Repeat("9", precision-scale)+"."+strings.Repeat("9", scale), ".")
	return sqlType{
		value{sql: fmt.Sprintf("DECIMAL(%d,%d)", precision, scale), family: decimal, bound: math.Pow10(precision - scale), scale: scale},
		[]string{"0", "1", "2", "3", "-1", "0.5", "-2.5", "1.25", "-0.005", "99.4445"},
		[]string{greatest, "-" + greatest, "12345678901234567890123456789012345678"[:precision-scale] + ".45"},
	}
}

func floatType(name string, awkward ...string) sqlType {
	return sqlType{
		value{sql: name, family: float, bound: math.Inf(1)},
		[]string{"0", "-0.0", "1", "2", "3", "-1", "0.5", "-2.5", "1.25", "99.875", "nan", "inf", "-inf"},
		append(awkward, "-"+awkward[0], "0.1", "-1e-7", "1.005", "2147483647.5"),
	}
}

func (g *generator) rareFamily() family { return zoned + family(g.IntN(int(families-zoned))) }

func (g *generator) typeOf(f family) sqlType {
	return pick(g, slices.DeleteFunc(slices.Clone(types), func(t sqlType) bool { return t.family != f })...)
}

// sample returns some of a type's values, and what holds for all of them.
func (g *generator) sample(t sqlType, count int, awkward bool) (facts value, texts []string) {
	facts, from := t.value, slices.Concat(t.ordinary, t.awkward)
	if !awkward {
		from, facts.dyadic = t.ordinary, t.family == float
		if t.family != float {
			facts.bound = ordinaryBound
		}
	}
	for range count {
		texts = append(texts, pick(g, from...))
	}
	return facts, texts
}
