package sqlfunc

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// placeholder is where a template of printf or format takes an argument, and how that is spelled.
type placeholder struct {
	// before is the plain text since the last one.
	before, written string
	argument        int

	fill  string
	align string // <, >, ^, or = to fill between the sign and the digits; by default a number goes to the right
	width int64

	sign      string // what a number that is not negative starts with
	thousands string
	prefixed  bool  // has 0x or the like
	precision int64 // -1 if none is given
	verb      byte  // 0 if none is given

	// inC is set for printf, where only %d and %i show the sign of an integer, and a precision gives one leading zeros.
	inC bool
	// narrowed is the bits that hh, h, l or ll keeps, or 0.
	narrowed int64
}

// template is the placeholders, and the plain text after the last.
type template struct {
	placeholders []placeholder
	rest         string
}

// templateSyntax is that of printf, or of format.
type templateSyntax struct {
	// pattern matches a placeholder, or else a special character, doubled or alone. Its first group numbers an argument.
	pattern       *regexp.Regexp
	firstArgument int
	read          func(groups []string) (p placeholder, ok bool)
}

var (
	percents = templateSyntax{
		regexp.MustCompile(`%%|%(?:([1-9]\d{0,3})\$)?([-+ 0#,'_]*)(\d{0,6})(?:\.(\d{1,6}))?(hh|h|ll|l)?([a-zA-Z])|%`), 1, readPercent,
	}
	braces = templateSyntax{
		regexp.MustCompile(`\{\{|\}\}|\{(\d{0,4})(?::(?:([ -z|~])?([<>^=]))?([-+ ]?)([,_']?)(#?)(0?)(\d{0,6})(?:\.(\d{1,6}))?([a-zA-Z]?))?\}|[{}]`), 0, readBraces,
	}
)

func numberOr(digits string, otherwise int64) int64 {
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return otherwise
	}
	return n
}

// readPercent takes these groups: 1 the argument, 2 flags, 3 width, 4 precision, 5 size and 6 verb.
func readPercent(groups []string) (p placeholder, ok bool) {
	flags := groups[2]
	p = placeholder{
		inC: true, fill: " ", align: ">", width: numberOr(groups[3], 0), precision: numberOr(groups[4], -1), verb: groups[6][0],
		narrowed: map[string]int64{"hh": 8, "h": 16, "l": 64, "ll": 64}[groups[5]],
	}
	for _, flag := range flags {
		switch flag {
		case '-':
			p.align = "<"
		case '0':
			p.fill, p.align = "0", "="
		case '+', ' ':
			p.sign = string(flag)
		case '#':
			p.prefixed = true
		default:
			p.thousands = string(flag)
		}
	}
	return p, !strings.Contains(flags, "-") || !strings.Contains(flags, "0")
}

// readBraces takes these groups: 1 the argument, 2 fill, 3 alignment, 4 sign, 5 thousands, 6 #, 7 zero, 8 width, 9 precision and 10 verb.
func readBraces(groups []string) (p placeholder, ok bool) {
	p = placeholder{
		fill: cmp.Or(groups[2], " "), align: groups[3], sign: strings.TrimPrefix(groups[4], "-"), thousands: groups[5], prefixed: groups[6] != "",
		width: numberOr(groups[8], 0), precision: numberOr(groups[9], -1),
	}
	if groups[10] != "" {
		p.verb = groups[10][0]
	}
	if groups[7] != "" {
		p.fill, p.align = "0", "="
	}
	return p, groups[4] == "" || groups[5] == ""
}

func (s templateSyntax) parse(format string) (t template, err error) {
	end, numbered := 0, 0
	for _, at := range s.pattern.FindAllStringIndex(format, -1) {
		written := format[at[0]:at[1]]
		t.rest += format[end:at[0]]
		end = at[1]
		if len(written) == 1 {
			return t, fmt.Errorf("the format is malformed, or is not supported, from %q on", format[at[0]:])
		}
		if written[0] == written[1] {
			t.rest += written[:1]
			continue
		}
		groups := s.pattern.FindStringSubmatch(written)
		p, ok := s.read(groups)
		if !ok || p.precision > ir.MaxRoundedDigits {
			return t, fmt.Errorf("the format specifier %s is not supported", written)
		}
		p.before, p.written, p.argument = t.rest, written, len(t.placeholders)
		if groups[1] != "" {
			p.argument = int(numberOr(groups[1], 0)) - s.firstArgument
			numbered++
		}
		t.placeholders, t.rest = append(t.placeholders, p), ""
	}
	if numbered != 0 && numbered != len(t.placeholders) {
		return t, errors.New("a format must number all of its arguments, or none")
	}
	t.rest += format[end:]
	return t, nil
}

// takes reports whether the placeholder can spell a value of a type that printedAs gives.
func (p placeholder) takes(t ir.Type) bool {
	isOneOf := func(verbs string) bool { return strings.IndexByte(verbs, p.verb) >= 0 }
	isPlain := p.sign == "" && p.thousands == "" && !p.prefixed
	switch {
	case t.Kind == ir.Null:
		return true
	case p.thousands != "" && (p.align == "=" || !isOneOf("\x00dif")):
		return false
	case p.isOfText(t):
		return isOneOf("\x00s") && isPlain && (p.inC || p.align != "=") && (t.Kind == ir.Varchar || p.precision < 0)
	case t.IsFloat():
		return !p.prefixed && (isOneOf("fFeEgG") || p.verb == 0 && p.precision < 0)
	case p.verb == 'c':
		return p.inC && isPlain && p.width == 0 && p.precision < 0 && t.Rep() != ir.I128
	}
	hasDigits := isOneOf("\x00dxXob") || p.inC && isOneOf("iu")
	return hasDigits && (p.precision < 0 || p.inC && p.thousands == "") && (p.narrowed == 0 || t.Rep() != ir.I128)
}

func (p placeholder) isOfText(t ir.Type) bool {
	return t.Kind == ir.Varchar || t.Kind == ir.Boolean && (p.verb == 0 || p.verb == 's')
}

// printedAs is the type that an argument is cast to.
func printedAs(t ir.Type) ir.Type {
	switch {
	case t.IsInteger() || t.Kind == ir.Boolean || t.Kind == ir.Null:
		return t
	case t.IsNumeric():
		return ir.Double.Type()
	}
	return ir.Varchar.Type()
}

// wanted is the type for a parameter that has no other.
func (p placeholder) wanted() ir.Type {
	for _, kind := range []ir.Kind{ir.Varchar, ir.BigInt} {
		if p.takes(kind.Type()) {
			return kind.Type()
		}
	}
	return ir.Double.Type()
}

func (s templateSyntax) typing(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	text := ir.Varchar.Type()
	if len(args) == 0 || !converts(args[0], text) {
		return nil, text, errNoMatch
	}
	params := []ir.Type{text}
	for _, arg := range args[1:] {
		params = append(params, printedAs(arg.Type))
	}
	if args[0].Kind != ir.Literal {
		return nil, text, errors.New("a format that is not a string constant is not supported")
	}
	t, err := s.parse(args[0].Value.Str)
	if err != nil {
		return nil, text, err
	}
	for _, p := range t.placeholders {
		i := p.argument + 1
		switch {
		case i >= len(args):
			return nil, text, fmt.Errorf("the format has no argument for %s", p.written)
		case args[i].Kind == ir.ParamRef && args[i].Type.Kind == ir.Null:
			params[i] = p.wanted()
		case !p.takes(params[i]):
			return nil, text, fmt.Errorf("the format specifier %s is not supported for %s", p.written, args[i].Type)
		}
	}
	return params, text, nil
}
