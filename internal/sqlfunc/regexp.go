package sqlfunc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/internal/scalar/regex"
	"github.com/gqc-dev/gqc/ir"
)

// A regexpFunction takes a text and a pattern, perhaps one more argument, and last perhaps options.
type regexpFunction struct {
	task regex.Task
	// third is the type of that one more argument, if there can be one.
	third []ir.Kind
	// ownOption is the letter that only this function takes.
	ownOption rune
	// lower is given the pattern as a constant, or else as a parameter with its tables.
	lower func(c *call, args []Value, pattern *ir.Value, hasOwnOption bool) *ir.Value
}

var (
	regexpMatches   = regexpFunction{task: regex.Find, lower: lowerMatches}
	regexpFullMatch = regexpFunction{task: regex.FindWhole, lower: lowerMatches}
	regexpExtract   = regexpFunction{task: regex.Take, third: []ir.Kind{ir.Integer}, ownOption: 'k', lower: lowerRegexpExtract}
	regexpReplace   = regexpFunction{task: regex.Take, third: []ir.Kind{ir.Varchar}, ownOption: 'g', lower: lowerRegexpReplace}
)

func (f regexpFunction) function(synonyms ...string) function {
	return function{typing: f.typing, synonyms: synonyms, strict: func(c *call, args []Value) *ir.Value {
		use, hasOwnOption, _ := f.use(c.expr.Args) // typing has checked all this
		args = args[:len(f.required(c.expr.Args))]
		if args[1].Data.Op == ir.OpConst {
			prepared, _ := use.Prepare(args[1].Data.Const.Str)
			return f.lower(c, args, c.text(prepared.Pattern), hasOwnOption)
		}
		template, _ := patternTemplate(c.expr.Args[1])
		tables := c.unwritten(ir.Param{Pattern: ir.PatternUse{Template: template, Use: use}}, "pattern", ir.Blob)
		return f.lower(c, args, tables, hasOwnOption)
	}}
}

// required returns the types of the arguments before the options. Only a group may be left out.
func (f regexpFunction) required(args []*ir.Expr) []ir.Kind {
	kinds := []ir.Kind{ir.Varchar, ir.Varchar}
	if slices.Contains(f.third, ir.Integer) && (len(args) == 2 || len(args) == 3 && args[2].Type.Kind == ir.Varchar) {
		return kinds
	}
	return append(kinds, f.third...)
}

func (f regexpFunction) typing(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	kind, required := ir.Varchar, f.required(args)
	if f.task < regex.Take {
		kind = ir.Boolean
	}
	params, result, err := overloads(signature(kind, required...), signature(kind, append(required, ir.Varchar)...))(args)
	if err != nil {
		return nil, result, err
	}
	use, _, err := f.use(args)
	if err != nil {
		return nil, result, err
	}
	prepared := regex.Prepared{MayLackGroup: f.task == regex.TakeAll && use.Groups > 1}
	if _, ok := patternTemplate(args[1]); !ok {
		return nil, result, errors.New("a regular expression that is not made of constants and parameters, joined by ||, is not supported")
	}
	if pattern, ok := constantOf(Fold(args[1])); ok && !pattern.Null {
		prepared, err = use.Prepare(pattern.Str)
	}
	if f.task >= regex.TakeAll {
		result = ir.ListType(result, prepared.MayLackGroup)
	}
	return params, result, err
}

func constantOf(e *ir.Expr) (value ir.Datum, ok bool) { return e.Value, e.Kind == ir.Literal }

// patternTemplate returns that of an ir.PatternUse.
func patternTemplate(e *ir.Expr) (template string, ok bool) {
	e = Fold(e)
	switch {
	case e.Kind == ir.Literal:
		return strings.ReplaceAll(e.Value.Str, "$", "$$"), true
	case e.Kind == ir.ParamRef:
		return "${" + e.Name + "}", !strings.ContainsAny(e.Name, "$}")
	case e.Kind == ir.Call && len(e.Args) == 1 && e.Args[0].Type.Kind == ir.Null: // a cast of a parameter that has no type yet
		return patternTemplate(e.Args[0])
	case e.IsCall("||"):
		first, isFirstOK := patternTemplate(e.Args[0])
		second, ok := patternTemplate(e.Args[1])
		return first + second, isFirstOK && ok
	}
	return "", false
}

// use reads a call's options, and what it asks of its pattern's groups.
func (f regexpFunction) use(args []*ir.Expr) (use regex.Use, hasOwnOption bool, err error) {
	required := f.required(args)
	use.Task = f.task
	switch {
	case f.task < regex.Take:
	case slices.Contains(required, ir.Integer):
		group, ok := constantOf(Fold(args[2]))
		if !ok || group.Null || group.Rep != ir.I64 || group.Int() < 0 || group.Int() > regex.MaxGroup {
			return use, false, fmt.Errorf("the group to extract must be a constant between 0 and %d", regex.MaxGroup)
		}
		use.Groups = 1 << group.Int()
	case len(required) == 2:
		use.Groups = 1
	case args[2].Kind == ir.Literal:
		use.Groups = regex.GroupsIn(args[2].Value.Str)
	default:
		use.Groups = regex.AllGroups
	}
	if f.task == regex.TakeAll { // which marks whole matches
		use.Groups |= 1
	}
	if len(args) == len(required) {
		return use, false, nil
	}
	options, ok := constantOf(args[len(required)])
	if !ok || options.Null {
		return use, false, errors.New("the options of a regular expression must be a constant, and not NULL")
	}
	use.Flags, err = f.flags(options.Str)
	return use, strings.ContainsRune(options.Str, f.ownOption), err
}

func (f regexpFunction) flags(options string) (string, error) {
	var ignoreCase, dotAll, literal string
	for _, option := range options {
		switch option {
		case 'i':
			ignoreCase = "i"
		case 'c':
			ignoreCase = ""
		case 's':
			dotAll = "s"
		case 'm', 'n', 'p':
			dotAll = ""
		case 'l':
			literal = "l"
		case ' ', '\t', '\n':
		default:
			if option != f.ownOption || option == 0 {
				return "", fmt.Errorf("%q is not an option of this function", option)
			}
		}
	}
	return ignoreCase + dotAll + literal, nil
}

// lastGroup returns the number of a pattern's last group that can be captured.
func (c *call) lastGroup(pattern *ir.Value) *ir.Value {
	if pattern.Op == ir.OpConst {
		return c.Int(int64(min(regex.MustCompile(pattern.Const.Str).Groups, regex.MaxGroup)))
	}
	return c.Op(ir.OpByteAt, pattern, c.Int(regex.LastGroupAt))
}

func lowerMatches(c *call, args []Value, pattern *ir.Value, _ bool) *ir.Value {
	return c.Op(ir.OpMatches, args[0].Data, pattern)
}

func lowerRegexpExtract(c *call, args []Value, pattern *ir.Value, keepsUnmatched bool) *ir.Value {
	s, group := args[0].Data, c.Int(0)
	if len(args) == 3 {
		group = args[2].Data
	}
	captured := c.Op(ir.OpCapture, s, pattern, group)
	if !keepsUnmatched {
		return captured
	}
	hasGroup := c.Op(ir.OpLe, group, c.lastGroup(pattern))
	return c.Select(c.And(hasGroup, c.Op(ir.OpMatches, s, pattern)), captured, s)
}

func lowerRegexpReplace(c *call, args []Value, pattern *ir.Value, global bool) *ir.Value {
	op, replacement, last := ir.OpRewrite, args[2].Data, c.lastGroup(pattern)
	if global {
		op = ir.OpRewriteAll
	}
	isWellFormed := c.Bool(false)
	for group := range int64(regex.MaxGroup + 1) {
		if isLast := c.Op(ir.OpEq, last, c.Int(group)); !isLast.IsConst(ir.BoolConst(false)) {
			wellFormed := c.text(fmt.Sprintf(`\A(?:[^\\]|\\[\\0-%d])*\z`, group))
			isWellFormed = c.Or(isWellFormed, c.And(isLast, c.Op(ir.OpMatches, replacement, wellFormed)))
		}
	}
	c.fail(c.Not(isWellFormed), "in a replacement, a backslash must be followed by another, or by the number of a group")
	return c.build(op, args[0].Data, pattern, replacement)
}

// expandNamedGroups is regexp_extract with a list of names, which gives a struct of the first groups.
func expandNamedGroups(x *expander, args []*ir.Expr) *ir.Expr {
	names := Fold(args[2])
	if names.Kind != ir.Literal || names.Type.Element().Type.Kind != ir.Varchar {
		return x.refuse(errors.New("the names of the groups to extract must be a constant list of strings"))
	}
	var fields []namedValue
	for i, name := range names.Type.Items(names.Value.Str) {
		if name.Null {
			return x.refuse(errors.New("the name of a group to extract cannot be NULL"))
		}
		withNumber := slices.Clone(args)
		withNumber[2] = ir.NewLiteral(ir.Integer.Type(), ir.Datum{Const: ir.IntConst(int64(i + 1))})
		fields = append(fields, namedValue{name.Str, x.call("regexp_extract", withNumber...)})
	}
	all := x.makeStruct(fields)
	if x.err != nil {
		return all
	}
	return x.unlessNull(args[0], x.unlessNull(args[1], all))
}
