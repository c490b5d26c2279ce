package table

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// partition is a folder named key=text, which gives a column one value in all the files below.
// Its fields are exported so that a worker can be sent them.
type partition struct {
	Key  string
	Text string // still escaped
	// Below is set if it is below the path that the user named. Once the table is settled, it is set only
	// if all the files have the same keys there.
	Below bool
}

// Partitions are those of a path. Of two with one key, the first counts.
type Partitions []partition

func parsePartition(folder string) (p partition, ok bool) {
	key, text, ok := strings.Cut(folder, "=")
	return partition{Key: localpath.Unescape(key), Text: text}, ok && key != ""
}

// partitionsAbove returns those of a folder that the user named, the nearest first.
func partitionsAbove(folder string) (all Partitions) {
	for _, name := range slices.Backward(strings.Split(path.Clean(folder), "/")) {
		if p, ok := parsePartition(name); ok {
			all = append(all, p)
		}
	}
	return all
}

// enter adds the partition that a folder's name gives, if it gives one. The folder is below the path that the user named.
func (all Partitions) enter(folder string) (_ Partitions, isPartition bool) {
	p, isPartition := parsePartition(folder)
	if !isPartition {
		return all, false
	}
	p.Below = true
	return append(slices.Clip(all), p), true
}

// below returns the partitions that are below the path that the user named. They come first.
func (all Partitions) below() Partitions {
	count := 0
	for count < len(all) && all[count].Below {
		count++
	}
	return all[:count]
}

func (all Partitions) find(name string) *partition {
	i := slices.IndexFunc(all, func(p partition) bool { return strings.EqualFold(p.Key, name) })
	if i >= 0 {
		return &all[i]
	}
	return nil
}

// hasKeysOf reports whether other has the same keys, and gives none of them two values.
func (all Partitions) hasKeysOf(other Partitions) bool {
	for _, p := range other {
		if all.find(p.Key) == nil || other.find(p.Key).Text != p.Text {
			return false
		}
	}
	return !slices.ContainsFunc(all, func(p partition) bool { return other.find(p.Key) == nil })
}

// Stats returns what the partitions say of a field: its one value, or nothing.
func (all Partitions) Stats(field ir.Field) format.Stats {
	if p := all.keyOf(field); p != nil {
		if value, err := p.value(field); err == nil { // else the scan reports it
			return format.ExactStats(value)
		}
	}
	return format.Stats{AnyNull: true, AnyFilled: true}
}

// MayHold implements Known.
func (Partitions) MayHold(ir.Field, []ir.Const) bool { return true }

// keyOf returns the partition that has the name of a field's column, or nil.
func (all Partitions) keyOf(field ir.Field) *partition {
	if len(all) == 0 || ir.CanBeInPath(field.Name) {
		return all.find(field.Name)
	}
	return all.find(ir.SplitPath(field.Name)[0])
}

// isNull is for every type but text, in which the word is a value.
func (p *partition) isNull() bool {
	return p.Text == localpath.NullPartition || strings.EqualFold(p.Text, "NULL")
}

func (p *partition) value(field ir.Field) (ir.Datum, error) {
	if field.Type.IsNested() || !ir.CanBeInPath(field.Name) && field.Name != "" {
		return ir.Datum{}, fmt.Errorf("partition %q: a folder's name cannot give a list, a map or a struct its value", p.Key)
	}
	if p.Text == localpath.NullPartition || field.Type.Rep() != ir.Str && (p.isNull() || p.Text == "") {
		if !field.Nullable {
			return ir.Datum{}, fmt.Errorf("partition %q: %w", p.Key, format.ErrNull)
		}
		return ir.NullDatum(field.Type), nil
	}
	text := localpath.Unescape(p.Text)
	c, exact, err := field.Type.ParseText(text)
	if err != nil || !exact || field.Type.Kind == ir.Varchar && !utf8.ValidString(text) {
		return ir.Datum{}, fmt.Errorf("partition %q: %q is not a valid %s", p.Key, text, field.Type)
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

// isPlainInteger spares the commonest text the patterns.
func isPlainInteger(text string) bool {
	const surelyFits = 18
	isOther := func(r rune) bool { return r < '0' || r > '9' }
	return text != "" && text[0] != '0' && len(text) <= surelyFits && !strings.ContainsFunc(text, isOther)
}

// guess returns the type of a partition's text, which is Null if any type would do.
func (p *partition) guess() ir.Kind {
	if p.isNull() {
		return ir.Null
	}
	if isPlainInteger(p.Text) {
		return ir.BigInt
	}
	for _, g := range guesses {
		if !g.shape.MatchString(p.Text) {
			continue
		}
		if _, exact, err := g.kind.Type().ParseText(p.Text); err == nil && exact {
			return g.kind
		}
	}
	return ir.Varchar
}
