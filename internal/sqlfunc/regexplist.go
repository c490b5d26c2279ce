package sqlfunc

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// These functions mark every match by replacing it, with bytes that no text has, and then cut the text at the marks.
const markStart, markEnd = "\xfe", "\xff"

var (
	regexpExtractAll = regexpFunction{result: ir.Varchar, third: []ir.Kind{ir.Integer}, format: "%s", lower: lowerExtractAll}
	regexpSplit      = regexpFunction{result: ir.Varchar, format: "%s", lower: lowerRegexpSplit}
)

// givingList makes a function of one that gives a list. check sees its pattern, and the group that it asks for.
func (f regexpFunction) givingList(check func(pattern *syntax.Regexp, group int) (nullable bool, err error), synonyms ...string) function {
	row := f.function()
	row.synonyms = synonyms
	row.typing = func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		params, result, err := f.typing(args)
		if err != nil {
			return nil, result, err
		}
		required, options, group := len(f.required(args)), "", 0
		if len(args) > required {
			options = args[required].Value.Str
		}
		if required > 2 {
			group = int(args[2].Value.Int())
		}
		pattern, _ := f.pattern(args[1].Value.Str, options) // typing has checked it
		parsed, _ := syntax.Parse(pattern, syntax.Perl)
		if !args[1].Value.Null && mayBeNothing(parsed) {
			return nil, result, errors.New("a regular expression that can match nothing at all, as a* can, is not supported for a list")
		}
		nullable, err := check(parsed, group)
		return params, ir.ListType(result, nullable), err
	}
	return row
}

func mayBeNothing(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeNothing)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		return isOptional(re) || !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !mayBeNothing(sub) })
	}
	return true
}

// isOptional reports whether a match of re may leave out some of its parts.
func isOptional(re *syntax.Regexp) bool {
	return re.Op == syntax.OpAlternate || re.Op == syntax.OpStar || re.Op == syntax.OpQuest || re.Op == syntax.OpRepeat && re.Min == 0
}

func findGroup(re *syntax.Regexp, number int) (group *syntax.Regexp, optional bool) {
	if re.Op == syntax.OpCapture && re.Cap == number {
		return re, false
	}
	for _, sub := range re.Sub {
		if group, optional := findGroup(sub, number); group != nil {
			return group, optional || isOptional(re)
		}
	}
	return nil, false
}

// checkGroup makes sure that a group which takes no part in a match, and so is NULL, can be told from an empty one.
func checkGroup(pattern *syntax.Regexp, number int) (nullable bool, err error) {
	group, optional := findGroup(pattern, number)
	switch {
	case number > pattern.MaxCap():
		return false, fmt.Errorf("the regular expression has no group %d", number)
	case optional && mayBeNothing(group):
		return false, errors.New("a group that may be both left out and empty is not supported for a list")
	}
	return optional, nil
}

// checkSeparator refuses what looks beyond its match. DuckDB searches each rest of the text as if it were all of it.
func checkSeparator(pattern *syntax.Regexp, _ int) (nullable bool, err error) {
	if pattern.Op >= syntax.OpBeginLine && pattern.Op <= syntax.OpNoWordBoundary {
		return false, errors.New(`^, $ and \b are not supported in a separator`)
	}
	for i := 0; i < len(pattern.Sub) && err == nil; i++ {
		_, err = checkSeparator(pattern.Sub[i], 0)
	}
	return false, err
}

func lowerExtractAll(c *call, args []Value, pattern *ir.Value, _ bool) *ir.Value {
	group := int64(0)
	if len(args) == 3 {
		group = args[2].Data.Const.Int()
	}
	marked := c.build(ir.OpRewriteAll, args[0].Data, pattern, c.text(fmt.Sprintf(`%s\%d%s`, markStart, group, markEnd)))
	element := c.expr.Type.Element()
	return c.collect(c.expr.Type, func(add func(Value)) {
		c.Loop([]*ir.Value{c.Int(0)}, nil, func(loop *ir.Value, from []*ir.Value) []*ir.Value {
			start := c.Op(ir.OpFind, marked, c.text(markStart), from[0])
			end := c.Op(ir.OpFind, marked, c.text(markEnd), start)
			c.When(c.Op(ir.OpLt, end, c.Int(0)), func() { c.Break(loop) })
			isFilled := c.Op(ir.OpGt, c.plus(end, -1), start)
			add(Value{element.Type, c.Op(ir.OpBetween, marked, start, c.plus(end, -1)), c.Or(c.Bool(!element.Nullable), isFilled)})
			return []*ir.Value{end}
		})
	})
}

func lowerRegexpSplit(c *call, args []Value, pattern *ir.Value, _ bool) *ir.Value {
	marked := Value{args[0].Type, c.build(ir.OpRewriteAll, args[0].Data, pattern, c.text(markEnd)), c.live}
	return c.split(marked, Value{marked.Type, c.text(markEnd), c.Bool(true)})
}
