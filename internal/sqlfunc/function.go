package sqlfunc

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gqc-dev/gqc/ir"
)

// function has a strict or a general lowering, or else an expansion alone.
type function struct {
	typing typingRule
	// strict computes the result of a function that is NULL if an argument is, and else only if it tries.
	strict func(c *call, args []Value) *ir.Value
	// tries makes the result NULL where strict would fail, which it then must not do inside a branch.
	tries bool
	// general lowers the arguments itself, and comes with a rule for nullability.
	general  func(c *call) Value
	nullable func(args []*ir.Expr) bool
	expand   expansion
	// folds makes literals of the constant arguments, for a function that needs their values early.
	folds bool
	// internal hides a function that stands for syntax, so that SQL cannot call it by name.
	internal bool
	synonyms []string
}

// The families' tables are functions, since lowerings refer back to this one.
var functions = map[string]function{}

func init() {
	for _, family := range []map[string]function{
		logicFunctions(), tryFunctions(), castFunctions(), textFunctions(),
		numberFunctions(), roundingFunctions(), mathFunctions(), bitFunctions(),
		timeFunctions(), intervalFunctions(), differenceFunctions(), epochFunctions(), formatFunctions(), seriesFunctions(), zoneFunctions(),
		sketchFunctions(), drawFunctions(), summandFunctions(), modelFunctions(),
		listFunctions(), listSetFunctions(), listAggregateFunctions(), lambdaFunctions(), vectorFunctions(), splitFunctions(),
		structFunctions(), mapFunctions(), jsonFunctions(),
		codingFunctions(), editingFunctions(), integerFunctions(), printingFunctions(),
	} {
		maps.Copy(functions, family)
	}
	for name, f := range functions {
		for _, synonym := range f.synonyms {
			synonyms[synonym] = name
		}
	}
	maps.Copy(synonyms, aggregateSynonyms)
}

var synonyms = map[string]string{}

// Resolve returns the name under which Bind knows the function that SQL calls by this name.
func Resolve(name string) (canonical string, ok bool) {
	name = strings.ToLower(name)
	if canonical, ok := synonyms[name]; ok {
		return canonical, true
	}
	f, scalar := functions[name]
	return name, scalar && !f.internal || IsAggregate(name) || slices.Contains(partFunctions, name)
}

// Names lists the functions that SQL can call by name.
func Names() []string {
	names := slices.Concat(partFunctions, JSONForms, slices.Collect(maps.Keys(synonyms)), slices.Collect(maps.Keys(aggregates)), slices.Collect(maps.Keys(Clocks)))
	for name, f := range functions {
		if !f.internal {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !unicode.IsLetter(rune(name[0])) || strings.Contains(name, " ") })
	slices.Sort(names)
	return slices.Compact(names)
}

// Bind types a call of a scalar function, and casts its arguments.
func Bind(name string, pos ir.Pos, args ...*ir.Expr) (*ir.Expr, error) {
	if slices.Contains(partFunctions, name) && len(args) == 1 {
		return Bind("date_part", pos, TextLiteral(name), args[0])
	}
	if form, ok := listForms[name]; ok && slices.ContainsFunc(args, func(e *ir.Expr) bool { return e.Type.IsList() }) {
		name = form
	}
	if name == "contains" && len(args) > 0 && args[0].Type.Kind == ir.Map {
		name = "map_contains"
	}
	if name == "regexp_extract" && len(args) > 2 && args[2].Type.IsList() {
		return expansion(expandNamedGroups).bind(name, pos, args)
	}
	f, ok := functions[name]
	if !ok {
		return nil, mismatch(name, args)
	}
	if f.folds {
		args = slices.Clone(args)
		for i, arg := range args {
			args[i] = Fold(arg)
		}
	}
	if f.expand != nil {
		return f.expand.bind(name, pos, args)
	}
	e, err := bindCall(&ir.Expr{Kind: ir.Call, Name: name, Pos: pos}, f.typing, args)
	if err != nil {
		return nil, err
	}
	if f.nullable != nil {
		e.Nullable = f.nullable(e.Args)
	} else {
		e.Nullable = anyNullable(e.Args)
	}
	return e, nil
}

// Must is Bind for a call that a rewrite has made of arguments that suit it.
func Must(name string, args ...*ir.Expr) *ir.Expr {
	var e *ir.Expr
	var err error
	if IsAggregate(name) {
		e, err = BindAggregate(name, ir.Pos{}, false, args...)
	} else {
		e, err = Bind(name, ir.Pos{}, args...)
	}
	if err != nil {
		panic(err)
	}
	return e
}

// IsStrict reports whether e is a call that is NULL whenever an argument is.
func IsStrict(e *ir.Expr) bool { return e.Kind == ir.Call && functions[e.Name].strict != nil }

func bindCall(e *ir.Expr, typing typingRule, args []*ir.Expr) (*ir.Expr, error) {
	params, result, err := typing(args)
	if errors.Is(err, errNoMatch) {
		return nil, mismatch(e.Name, args)
	}
	if err != nil {
		return nil, err
	}
	if err := checkSize(result); err != nil {
		return nil, err
	}
	e.Type, e.Args = result, make([]*ir.Expr, len(args))
	for i, arg := range args {
		e.Args[i], err = Cast(arg, params[i], e.Pos)
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}
