package sqlfunc

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

func formatFunctions() map[string]function {
	return map[string]function{
		"strftime":     {typing: typeStrftime, strict: lowerStrftime, folds: true},
		"strptime":     {typing: typeStrptime, strict: lowerStrptime, folds: true},
		"try_strptime": {typing: typeStrptime, strict: lowerStrptime, folds: true, tries: true, nullable: always},
		"dayname":      {typing: ofMoment(ir.Varchar), strict: spelledAs("%A")},
		"monthname":    {typing: ofMoment(ir.Varchar), strict: spelledAs("%B")},
	}
}

func spelledAs(layout string) func(*call, []Value) *ir.Value {
	return func(c *call, args []Value) *ir.Value {
		return c.Op(ir.OpSpellMoment, c.moment(args[0]).days, c.Int(0), c.text(layout))
	}
}

var (
	specifierPattern = regexp.MustCompile(`(?s)%-?.?`)
	shorthands       = map[string]string{"%c": "%Y-%m-%d %H:%M:%S", "%x": "%Y-%m-%d", "%X": "%H:%M:%S", "%T": "%H:%M:%S", "%h": "%b"}
)

// layoutOf turns a format into a layout of internal/scalar/notation. The fields that it may have are
// those of letters, and those in replaced.
func layoutOf(format, letters string, replaced map[string]string) (layout string, err error) {
	if format == "" {
		return "", errors.New("the format is empty")
	}
	layout = specifierPattern.ReplaceAllStringFunc(format, func(specifier string) string {
		if longhand, ok := shorthands[specifier]; ok {
			return longhand
		}
		if text, ok := replaced[specifier]; ok {
			return text
		}
		letter, unpadded := strings.CutPrefix(specifier[1:], "-")
		if letter == "" || !strings.Contains(letters, letter) || unpadded && !strings.Contains("dmyHIMSj", letter) {
			err = fmt.Errorf("the format specifier %s is not supported", specifier)
		}
		return specifier
	})
	return layout, err
}

func spellingLayout(format string, t ir.Type, session string) (string, error) {
	letters, zoneName := "%aAbBwudmyYGHIpMSfgjUWVz", ""
	if t.InNanos() {
		letters += "n"
	}
	if t.IsZoned() {
		zoneName = cmp.Or(session, "UTC")
	}
	return layoutOf(format, letters, map[string]string{"%Z": zoneName})
}

func parsingLayout(format string) (layout string, zoned bool, err error) {
	layout, err = layoutOf(format, "%aAbBdmyYHIpMSfgz", nil)
	return layout, strings.Contains(strings.ReplaceAll(layout, "%%", ""), "%z"), err
}

func constantFormat(e *ir.Expr) (string, error) {
	if e.Kind != ir.Literal || e.Value.Null || e.Type.Kind != ir.Varchar {
		return "", errors.New("a format that is not a string constant is not supported")
	}
	return e.Value.Str, nil
}

// momentFirst orders the arguments of strftime, which may come either way round.
func momentFirst[T any](args []T, isFirst bool) (moment, format T) {
	if isFirst {
		return args[0], args[1]
	}
	return args[1], args[0]
}

func typeStrftime(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 2 || args[0].Type.IsTemporal() == args[1].Type.IsTemporal() {
		return nil, ir.Type{}, errNoMatch
	}
	moment, written := momentFirst(args, args[0].Type.IsTemporal())
	format, err := constantFormat(written)
	if err == nil {
		_, err = spellingLayout(format, moment.Type, "")
	}
	return []ir.Type{args[0].Type, args[1].Type}, ir.Varchar.Type(), err
}

func lowerStrftime(c *call, args []Value) *ir.Value {
	moment, format := momentFirst(args, args[0].Type.IsTemporal())
	layout, _ := spellingLayout(format.Data.Const.Str, moment.Type, c.Query.Zone)
	return c.spellMoment(moment, layout)
}

func typeStrptime(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	params, _, err := signature(ir.Timestamp, ir.Varchar, ir.Varchar)(args)
	if err != nil {
		return nil, ir.Type{}, err
	}
	format, err := constantFormat(args[1])
	if err != nil {
		return nil, ir.Type{}, err
	}
	_, zoned, err := parsingLayout(format)
	return params, ir.TimestampType(zoned, false), err
}

func lowerStrptime(c *call, args []Value) *ir.Value {
	format := args[1].Data.Const.Str
	layout, _, _ := parsingLayout(format)
	x := c.Op(ir.OpParseLayout, args[0].Data, c.text(layout))
	malformed := fmt.Sprintf("a string does not match the format %q", format)
	return c.Convert(c.parsed(x, malformed), ir.I64)
}
