package scan

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/ir"
)

// NullPartition is how a folder's name spells NULL.
const NullPartition = "__HIVE_DEFAULT_PARTITION__"

// partition is a folder named key=text, which gives a column one value in all the files below.
type partition struct {
	key  string
	text string // still escaped
}

// Partitions are those of a path, outermost first.
type Partitions []partition

// Filter reports whether files in some partitions, and perhaps in further ones, can matter to a query.
// A nil Filter keeps everything.
type Filter func(Partitions) bool

func (f Filter) keeps(path string) bool {
	return f == nil || !strings.Contains(path, "=") || f(partitionsOf(path))
}

func partitionsOf(path string) (all Partitions) {
	for folder := range strings.SplitSeq(path[:strings.LastIndexByte(path, '/')+1], "/") {
		if key, text, ok := strings.Cut(folder, "="); ok && key != "" && all.find(unescape(key)) == nil {
			all = append(all, partition{unescape(key), text})
		}
	}
	return all
}

func (all Partitions) find(name string) *partition {
	if i := slices.IndexFunc(all, func(p partition) bool { return strings.EqualFold(p.key, name) }); i >= 0 {
		return &all[i]
	}
	return nil
}

// Stats returns what the partitions say of a field: its one value, or nothing.
func (all Partitions) Stats(field ir.Field) Stats {
	if p := all.find(field.Name); p != nil {
		if value, err := p.value(field); err == nil { // else the scan reports it
			return exactStats(value)
		}
	}
	return Stats{AnyNull: true, AnyFilled: true}
}

var escaped = regexp.MustCompile(`%[[:xdigit:]]{2}`)

// unescape leaves a lone % as it is, where net/url would fail.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(code string) string {
		b, _ := hex.DecodeString(code[1:]) // the pattern has checked it
		return string(b)
	})
}

// isNull is for every type but text, in which the word is a value.
func (p *partition) isNull() bool {
	return p.text == NullPartition || strings.EqualFold(p.text, "NULL")
}

func (p *partition) value(field ir.Field) (ir.Datum, error) {
	if p.text == NullPartition || field.Type.Rep() != ir.Str && (p.isNull() || p.text == "") {
		if !field.Nullable {
			return ir.Datum{}, fmt.Errorf("partition %q: %w", p.key, ErrNull)
		}
		return ir.NullDatum(field.Type), nil
	}
	text := unescape(p.text)
	c, exact, err := field.Type.ParseText(text)
	if err != nil || !exact || field.Type.Kind == ir.Varchar && !utf8.ValidString(text) {
		return ir.Datum{}, fmt.Errorf("partition %q: %q is not a valid %s", p.key, text, field.Type)
	}
	return ir.Datum{Const: c}, nil
}

// guesses are the types that DuckDB tries on a partition's text, before it is unescaped. An integer has
// no leading zero or plus sign, so that month=01 is text.
var guesses = []struct {
	kind  ir.Kind
	shape *regexp.Regexp
}{
	{ir.BigInt, regexp.MustCompile(`^ *(0|[1-9]\d*|-\d+|0[xX][[:xdigit:]]+|0[bB][01]+) *$`)},
	{ir.Date, regexp.MustCompile(`^[^:]*$`)},
	{ir.Timestamp, regexp.MustCompile(`:`)},
}

// guess returns the type of a partition's text, which is Null if any type would do.
func (p *partition) guess() ir.Kind {
	if p.isNull() {
		return ir.Null
	}
	for _, g := range guesses {
		if !g.shape.MatchString(p.text) {
			continue
		}
		if _, exact, err := g.kind.Type().ParseText(p.text); err == nil && exact {
			return g.kind
		}
	}
	return ir.Varchar
}
