package textfile

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/internal/scalar/int128"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// Guess is what a column's values have shown of its type. The zero Guess has seen none.
type Guess struct {
	hasValues bool
	// refuted has a bit for each candidate that some value does not fit.
	refuted uint64
	// doubtful, if set, is a value that two spellings have read differently.
	doubtful string
}

// HasValues is false while only NULLs have been seen.
func (g *Guess) HasValues() bool { return g.hasValues }

// left yields the candidates that a guess has not refuted, with their bits.
func (c *Candidates) left(g *Guess) iter.Seq2[uint64, *candidate] {
	return func(yield func(uint64, *candidate) bool) {
		for rest := c.every &^ g.refuted; rest != 0; rest &= rest - 1 {
			if !yield(rest&-rest, &c.all[bits.TrailingZeros64(rest)]) {
				return
			}
		}
	}
}

// IsText reports whether a guess has refuted every candidate.
func (c *Candidates) IsText(g *Guess) bool { return g.refuted == c.every }

// Add shows a guess a value, which it does not keep. A blank one fits nothing.
func (c *Candidates) Add(g *Guess, text string) {
	first := bits.TrailingZeros64(^g.refuted)
	if first >= len(c.all) {
		return
	}
	likeliest := &c.all[first]
	isEnough := likeliest.isNarrowest && g.hasValues // the first value has refuted all of another kind
	if isEnough && likeliest.kind == ir.Date && isUsualDate(text) {
		return
	}
	text = cell.Trimmed(text)
	if isEnough {
		if _, isValue, _ := cell.Parse(&likeliest.rule, text); isValue && likeliest.looksRight(text) {
			return
		}
	}
	c.tryAll(g, text)
}

var daysInMonth = [...]byte{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// isUsualDate is true of nearly all that are spelled YYYY-MM-DD, and of no other text. A survey of JSON
// sees every date of its file, and this takes a small part of the time that parsing one does.
func isUsualDate(s string) bool {
	if len(s) != len("2000-01-01") || s[4] != '-' || s[7] != '-' || s[0] == '0' {
		return false
	}
	if max(s[0]-'0', s[1]-'0', s[2]-'0', s[3]-'0', s[5]-'0', s[6]-'0', s[8]-'0', s[9]-'0') > 9 {
		return false
	}
	month, day := 10*(s[5]-'0')+s[6]-'0', 10*(s[8]-'0')+s[9]-'0'
	return month <= 12 && day >= 1 && day <= daysInMonth[month]
}

func (c *Candidates) tryAll(g *Guess, text string) {
	g.hasValues = true
	var last [ir.Timestamp + 1]struct {
		value int128.Int
		isSet bool
	}
	for bit, next := range c.left(g) {
		v, isValue, _ := cell.Parse(&next.rule, text)
		switch {
		case !isValue || !next.looksRight(text):
			g.refuted |= bit
		case next.kind == ir.Double || next.kind == ir.Timestamp:
			same := &last[next.kind]
			if same.isSet && same.value != v && g.doubtful == "" {
				g.doubtful = strings.Clone(text)
			}
			same.value, same.isSet = v, true
		}
	}
}

// Merge adds what another guess has seen.
func (g *Guess) Merge(other *Guess) {
	g.hasValues = g.hasValues || other.hasValues
	g.refuted |= other.refuted
	g.doubtful = cmp.Or(g.doubtful, other.doubtful)
}

// Sniffed is what was made of a guess.
type Sniffed struct {
	Type ir.Type
	// spelling has the marks for a number, and any layout that was sniffed.
	spelling Spelling
	// Doubt is set if the values can be read in two ways.
	Doubt error
}

// readings returns the first candidate left, and then the first of each other way to read a doubtful value.
func (c *Candidates) readings(g *Guess) (all []*candidate) {
	seen := map[string]bool{}
	for _, next := range c.left(g) {
		isRival := len(all) > 0 && g.doubtful != "" && next.kind.Type().IsNumeric() == all[0].kind.Type().IsNumeric()
		if g.hasValues && (len(all) == 0 || isRival && !seen[next.convention()]) {
			all = append(all, next)
			seen[next.convention()] = true
		}
	}
	return all
}

// convention is what a file's columns are taken to agree on: the decimal separator, and the order of a date's parts.
func (c *candidate) convention() string {
	if c.kind.Type().IsNumeric() {
		return string(c.Point)
	}
	return strings.Map(func(r rune) rune {
		if !strings.ContainsRune("dmyY", r) {
			return -1
		}
		return r | 0x20
	}, c.Layout)
}

// Settle decides on a file's columns. One that can be read in two ways follows the others, if those agree.
func (c *Candidates) Settle(guesses []*Guess) []Sniffed {
	readings := make([][]*candidate, len(guesses))
	conventions := map[string]bool{}
	for i, g := range guesses {
		readings[i] = c.readings(g)
		if len(readings[i]) != 1 {
			continue
		}
		only := readings[i][0]
		isPlainInteger := only.Spelling == Plain && only.kind != ir.Double
		if !isPlainInteger {
			conventions[only.convention()] = true
		}
	}
	numbers := c.numbers
	if conventions[","] && !conventions["."] && numbers == Plain {
		numbers = Spelling{Point: ',', Group: '.'}
	}
	settled := make([]Sniffed, len(guesses))
	for i, rivals := range readings {
		settled[i] = Sniffed{Type: ir.Varchar.Type(), spelling: numbers}
		if len(rivals) == 0 {
			continue
		}
		chosen, isSure := c.choose(rivals, conventions)
		settled[i].Type = chosen.kind.Type()
		if chosen.Spelling != Plain || chosen.kind == ir.Double {
			settled[i].spelling = chosen.Spelling
		}
		if !isSure {
			settled[i].Doubt = doubt(guesses[i].doubtful, rivals[0], rivals[1])
		}
	}
	return settled
}

func (c *Candidates) choose(rivals []*candidate, conventions map[string]bool) (chosen *candidate, isSure bool) {
	first := rivals[0]
	isGiven := first.Layout != "" && (first.Layout == c.options.DateFormat || first.Layout == c.options.TimestampFormat)
	switch {
	case len(rivals) == 1 || isGiven:
		return first, true
	case first.Spelling == Plain: // 1.234 is what it seems, but among decimal commas
		return first, first.kind != ir.Double || !conventions[","]
	}
	for _, rival := range rivals {
		if conventions[rival.convention()] && chosen != nil {
			return first, false
		}
		if conventions[rival.convention()] {
			chosen = rival
		}
	}
	return cmp.Or(chosen, first), chosen != nil
}

func doubt(value string, one, other *candidate) error {
	if one.Layout == "" {
		return fmt.Errorf("it is ambiguous whether %s has a decimal separator or one of thousands: give decimal_separator = '.' or ','", Excerpt(value))
	}
	return fmt.Errorf("it is ambiguous which part of %s is the day: give dateformat = '%s' or '%s'", Excerpt(value), one.Layout, other.Layout)
}

// Rule says how a column that was sniffed is read as a type.
func (d *Defaults) Rule(s Sniffed, as ir.Type) (cell.Rule, error) {
	spelling := s.spelling
	isMoment := as.IsTemporal()
	switch {
	case s.Doubt != nil && (isMoment && s.Type.IsTemporal() || as.IsNumeric() && s.Type.IsNumeric()):
		return cell.Rule{}, s.Doubt
	case !isMoment || s.Type.IsTemporal():
	case as.Kind == ir.Date:
		spelling.Layout = d.options.DateFormat
	default:
		spelling.Layout = cmp.Or(d.options.TimestampFormat, d.options.DateFormat)
	}
	rule, ok := ruleOf(as, spelling)
	if !ok {
		return rule, fmt.Errorf("it cannot be read as %s: read it as VARCHAR, and cast that", format.TypeInError(as))
	}
	return rule, nil
}

// Unsniffed stands for a column of which nothing is known.
func (d *Defaults) Unsniffed() Sniffed {
	return Sniffed{Type: ir.Varchar.Type(), spelling: d.numbers}
}
