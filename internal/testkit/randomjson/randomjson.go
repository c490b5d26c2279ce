// Package randomjson makes documents and paths from a seed. They dwell on the corners of DuckDB's dialect, and some are malformed.
package randomjson

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Source makes them.
type Source struct{ random *rand.Rand }

// New returns the source that a seed stands for.
func New(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0x150))} }

func (s Source) pick(choices ...string) string { return choices[s.random.IntN(len(choices))] }

func (s Source) space() string {
	if s.random.IntN(4) > 0 {
		return ""
	}
	return s.pick(" ", " ", "\n", "\t\r", "          ")
}

// Document returns one that is valid.
func (s Source) Document() string { return s.space() + s.value(0) + s.space() }

// Mutated returns a document with a few changes, which may or may not leave it valid. It is UTF-8, and has no NUL.
func (s Source) Mutated() string {
	for {
		doc := s.Document()
		for range 1 + s.random.IntN(2) {
			at := s.random.IntN(len(doc) + 1)
			added := s.pick("", "", ",", ":", `"`, `\`, "[", "]", "{", "}", "0", "-", ".", "e", "+", " ", "\n", "\x01", "n", "u", `\ud83d`, `\ude00`)
			doc = doc[:at] + added + doc[min(at+s.random.IntN(2), len(doc)):]
		}
		if utf8.ValidString(doc) {
			return doc
		}
	}
}

func (s Source) value(depth int) string {
	if s.random.IntN(6) < 1+depth {
		return s.Scalar()
	}
	isObject := s.random.IntN(5) < 3
	var items []string
	for range s.random.IntN(5) {
		item := s.space() + s.value(depth+1) + s.space()
		if isObject {
			item = s.space() + s.key() + s.space() + ":" + item
		}
		items = append(items, item)
	}
	inside := strings.Join(items, ",")
	if len(items) > 0 && s.random.IntN(10) == 0 {
		inside += ","
	}
	if isObject {
		return "{" + inside + s.space() + "}"
	}
	return "[" + inside + s.space() + "]"
}

func (s Source) key() string {
	return `"` + s.pick("a", "a", "a", "b", "b", "c", `\u0061`, "0", "1", "", "a/b", `a\/b`, `q\"`, "~", "é", `\u00e9`, "a longer key", "a longer kez", "A") + `"`
}

// Scalar returns a value that is no array or object.
func (s Source) Scalar() string {
	switch s.random.IntN(8) {
	case 0:
		return s.pick("null", "null", "true", "false", "NaN", "nan", "-Infinity", "inf")
	case 1, 2:
		return `"` + s.content() + `"`
	case 3:
		return `"` + s.pick("", "", " ", "+", "0") + s.pick(s.number(), "true", "t", "n", "1_0", "0x1f", "2024-02-29", "2024-02-29 10:00:00") + s.pick("", "", " ") + `"`
	}
	return s.number()
}

func (s Source) content() (content string) {
	for range s.random.IntN(4) {
		content += s.pick("x", "plain text", "é日😀", "]},:", `\"`, `\\`, `\/`, `\b\f\n\r\t`, `\u0041`, `\u000b`, `\u001f`, `\u0022`, `\u07Ff`, `\u0800`, `\ud83d\ude00`)
	}
	return content
}

func (s Source) number() string {
	sign := s.pick("", "", "-")
	switch s.random.IntN(8) {
	case 0, 1:
		return sign + strconv.FormatUint(s.random.Uint64()>>s.random.IntN(64), 10)
	case 2:
		return sign + s.pick("0", "1", "2", "0.0", "0e5", "2.5", "9223372036854775808", "9223372036854775809", "18446744073709551615", "18446744073709551616",
			"1e400", "1e-400", "1.7976931348623158e308", "1.7976931348623159e308", "4.9e-324", "0.000001", "0.0000001", "1e21", "999999999999999999999.0", "9007199254740993.0")
	case 3:
		return sign + strconv.FormatFloat(math.Float64frombits(s.random.Uint64N(0x7ff<<52)), 'e', s.random.IntN(22)-1, 64)
	case 4:
		return sign + strconv.FormatFloat(s.random.Float64()*math.Pow10(s.random.IntN(32)-9), 'f', s.random.IntN(20)-1, 64)
	case 5:
		return fmt.Sprintf("%s%d%s%d", sign, s.random.IntN(2000), s.pick("e", "E+", "e-", ".0e-0"), s.random.IntN(25))
	}
	return fmt.Sprintf("%s%d.%02d", sign, s.random.IntN(300), s.random.IntN(100))
}

// Path returns one that is valid, and may have wildcards if those are wanted.
func (s Source) Path(wildcards bool) string {
	form := s.random.IntN(8)
	if form == 0 {
		return s.pick("", "a", "b", "0", "a/b", `q"`, "é", "a longer key")
	}
	path := "$"
	if form == 1 {
		path = ""
	}
	for range s.random.IntN(4) {
		switch {
		case form == 1:
			path += "/" + s.pick("a", "b", "0", "1", "01", "", "a~1b", "~0", "~", "-")
		case wildcards && s.random.IntN(2) == 0:
			path += s.pick(".*", "[*]", ".*", "[*]", "..a", "..*", ".**", "..[0]")
		default:
			path += s.pick(".a", ".a", ".a", ".b", ".c", ".0", `."a"`, `."q\""`, ".é", `."a longer key"`, ".a/b", "[0]", "[0]", "[1]", "[2]", "[-1]", "[#-2]", "[#]")
		}
	}
	return path
}
