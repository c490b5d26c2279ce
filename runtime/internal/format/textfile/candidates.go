package textfile

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/cell"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime/internal/format"
)

// candidate is a type and a spelling that a column may have.
type candidate struct {
	kind ir.Kind
	Spelling
	rule cell.Rule
	// looksRight refuses what the rule would take but a person would not, as 007 for a number. Its text is trimmed, and not empty.
	looksRight func(string) bool
	// isNarrowest is set if all that could take its values too are certain to, and to give the same.
	isNarrowest bool
}

// Candidates is what a file's columns are guessed among, the most likely first. There are at most 64.
type Candidates struct {
	Defaults
	all []candidate
	// every has a bit for each.
	every uint64
}

// Defaults is how values are spelled where sniffing has found nothing else.
type Defaults struct {
	options *format.TextOptions
	// numbers is the spelling that the options give.
	numbers Spelling
}

func (c *Candidates) add(kind ir.Kind, spelling Spelling, looksRight func(string) bool) {
	rule, _ := ruleOf(kind.Type(), spelling) // each has one
	isNarrowest := spelling == Plain && (kind == ir.BigInt || kind == ir.Date)
	c.every |= 1 << len(c.all)
	c.all = append(c.all, candidate{kind, spelling, rule, looksRight, isNarrowest})
}

var unknownField = regexp.MustCompile(`%-?([^-YymdHIMSgfpaAbBz%]|$)`)

func newCandidates(options *format.TextOptions) (*Candidates, error) {
	c := &Candidates{Defaults: Defaults{options: options, numbers: Plain}}
	for _, layout := range []string{options.DateFormat, options.TimestampFormat} {
		if field := unknownField.FindString(strings.ReplaceAll(layout, "%%", "")); field != "" {
			return nil, fmt.Errorf("%s in the format %q is not supported", field, layout)
		}
	}
	always := func(string) bool { return true }
	if options.DateFormat != "" {
		c.add(ir.Date, inLayout(options.DateFormat), hasNoClock)
	}
	if layout := cmp.Or(options.TimestampFormat, options.DateFormat); strings.Contains(layout, "%z") {
		c.add(ir.TimestampTZ, inLayout(layout), always)
	} else if layout != "" {
		c.add(ir.Timestamp, inLayout(layout), always)
	}
	c.add(ir.Date, Plain, func(s string) bool { return startsWithYear(s) && hasNoClock(s) })
	c.add(ir.Timestamp, Plain, func(s string) bool { return startsWithYear(s) && !hasZone(s) })
	c.add(ir.TimestampTZ, Plain, startsWithYear)
	c.add(ir.Time, Plain, func(s string) bool { return clockShape.MatchString(s) })
	return c, nil
}

// ForJSON returns the candidates for strings.
func ForJSON(options *format.TextOptions) (*Candidates, error) {
	c, err := newCandidates(options)
	if err != nil {
		return nil, err
	}
	c.add(ir.UUID, Plain, func(s string) bool { return len(s) == 36 && s[8] == '-' })
	c.addLayouts("%d-%m-%Y", "%m-%d-%Y")
	return c, nil
}

// ForCSV returns the candidates for any field.
func ForCSV(options *format.TextOptions) (*Candidates, error) {
	c, err := newCandidates(options)
	if err != nil {
		return nil, err
	}
	c.add(ir.Boolean, Plain, func(s string) bool { return len(s) > 1 || s[0]|0x20 == 't' || s[0]|0x20 == 'f' })
	spellings, err := c.numberSpellings()
	if err != nil {
		return nil, err
	}
	for _, spelling := range spellings {
		isWhole := func(s string) bool {
			return isNumber(s) && strings.Trim(s, "-0123456789"+string(rune(spelling.Group))) == ""
		}
		c.add(ir.BigInt, spelling, isWhole)
		if spelling == Plain {
			c.add(ir.HugeInt, spelling, isWhole)
		}
		c.add(ir.Double, spelling, isNumber)
	}
	c.addLayouts(
		"%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%m.%d.%Y", "%Y.%m.%d",
		"%d/%m/%y", "%m/%d/%y", "%y/%m/%d", "%d-%m-%y", "%m-%d-%y", "%y-%m-%d", "%d.%m.%y",
		"%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y",
	)
	return c, nil
}

func (c *Candidates) numberSpellings() ([]Spelling, error) {
	point, group := c.options.DecimalSeparator, c.options.Thousands
	switch {
	case point == "" && group == "":
		return []Spelling{Plain, {Point: '.', Group: ','}, {Point: ',', Group: '.'}}, nil
	case point != "" && point != "." && point != ",":
		return nil, fmt.Errorf("the decimal separator is '.' or ',', not %q", point)
	case group != "" && (len(group) > 1 || !strings.Contains(",. '_", group) || group == point):
		return nil, fmt.Errorf("the thousands separator is one of , . ' _ and a space, and differs from the decimal one: %q is not", group)
	}
	usual := Spelling{Point: '.', Group: ','}
	if point == "," || group == "." {
		usual = Spelling{Point: ',', Group: '.'}
	}
	if group != "" {
		usual.Group = group[0]
	}
	c.numbers = usual
	return []Spelling{usual}, nil
}

var (
	clockShape = regexp.MustCompile(`^\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?$`)
	fullYear   = regexp.MustCompile(`^[^:]*\d{4}`)
	// Without its zeros, such a date is more likely a version's number.
	paddedDate = regexp.MustCompile(`^\d\d\W\d\d\W\d\d\b`)
	shortYear  = regexp.MustCompile(`^\w+\W\w+\W\d\d\b`)
)

// addLayouts adds those that dates are guessed among, unless the options give one.
func (c *Candidates) addLayouts(layouts ...string) {
	for _, layout := range layouts {
		shape := fullYear
		if strings.Contains(layout, "%y") {
			shape = paddedDate
			if strings.ContainsAny(layout, "/b") {
				shape = shortYear
			}
		}
		if c.options.DateFormat == "" {
			c.add(ir.Date, inLayout(layout), func(s string) bool { return hasNoClock(s) && shape.MatchString(s) })
		}
		if c.options.DateFormat == "" && c.options.TimestampFormat == "" {
			c.add(ir.Timestamp, inLayout(layout), shape.MatchString)
		}
	}
}

func inLayout(layout string) Spelling { return Spelling{Point: '.', Group: cell.None, Layout: layout} }

func isDigit(c byte) bool { return c-'0' < 10 }

func hasNoClock(s string) bool { return strings.IndexByte(s, ':') < 0 }

func startsWithYear(s string) bool {
	if s == "infinity" || s == "-infinity" {
		return true
	}
	return len(s) >= len("2000-1-1") && (s[4] == '-' || s[4] == '/') && isDigit(s[0]) && isDigit(s[3])
}

// hasZone takes a text that startsWithYear.
func hasZone(s string) bool {
	_, clock, _ := strings.Cut(s, ":")
	return strings.ContainsAny(clock, "+-ZUGEzuge")
}

// isNumber is false for codes and telephone numbers, which would lose a zero, a plus or their last digits.
func isNumber(s string) bool {
	unsigned := strings.TrimPrefix(s, "-")
	switch {
	case s[0] == '+' || len(s) > ir.MaxPrecision && strings.Trim(unsigned, "0123456789") == "":
		return false
	case len(unsigned) > 1 && unsigned[0] == '0':
		return !isDigit(unsigned[1])
	}
	return true
}
