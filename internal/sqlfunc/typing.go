package sqlfunc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// A typingRule gives the types that the arguments are cast to, and the result's.
type typingRule func(args []*ir.Expr) (params []ir.Type, result ir.Type, err error)

// errNoMatch lets overloads try the next rule. What the user sees is a mismatch.
var errNoMatch = errors.New("no matching signature")

func mismatch(name string, args []*ir.Expr) error {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = arg.Type.String()
	}
	hint := ""
	if slices.Contains(types, "BLOB") {
		hint = "; decode() reads a BLOB as text"
	}
	return fmt.Errorf("%q is not supported for (%s)%s", name, strings.Join(types, ", "), hint)
}

// signature is the rule of a function with one list of parameters.
func signature(result ir.Kind, params ...ir.Kind) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
		if len(args) != len(params) {
			return nil, ir.Type{}, errNoMatch
		}
		types := make([]ir.Type, len(params))
		for i, kind := range params {
			types[i] = kind.Type()
			if !converts(args[i], types[i]) {
				return nil, ir.Type{}, errNoMatch
			}
		}
		return types, result.Type(), nil
	}
}

// overloads is the first of several rules that matches.
func overloads(rules ...typingRule) typingRule {
	return func(args []*ir.Expr) (params []ir.Type, result ir.Type, err error) {
		for _, rule := range rules {
			params, result, err = rule(args)
			if !errors.Is(err, errNoMatch) {
				break
			}
		}
		return params, result, err
	}
}

// giving is the rule of a function that takes its arguments as they are.
func giving(result ir.Kind) typingRule {
	return func(args []*ir.Expr) ([]ir.Type, ir.Type, error) { return typesOf(args), result.Type(), nil }
}

// doubles is the rule of a function from so many DOUBLEs to one.
func doubles(count int) typingRule {
	return signature(ir.Double, slices.Repeat([]ir.Kind{ir.Double}, count)...)
}

// typeOfArgument is the rule of a function of any one value, whose result has the same type.
func typeOfArgument(args []*ir.Expr) ([]ir.Type, ir.Type, error) {
	if len(args) != 1 {
		return nil, ir.Type{}, errNoMatch
	}
	return []ir.Type{args[0].Type}, args[0].Type, nil
}

// repeat gives every argument one type.
func repeat(t ir.Type, args []*ir.Expr) []ir.Type { return slices.Repeat([]ir.Type{t}, len(args)) }

func typesOf(args []*ir.Expr) (types []ir.Type) {
	for _, arg := range args {
		types = append(types, arg.Type)
	}
	return types
}

// These rules say whether a call may be NULL.

func never([]*ir.Expr) bool  { return false }
func always([]*ir.Expr) bool { return true }

func anyNullable(args []*ir.Expr) bool {
	return slices.ContainsFunc(args, func(e *ir.Expr) bool { return e.Nullable })
}

func allNullable(args []*ir.Expr) bool {
	return !slices.ContainsFunc(args, func(e *ir.Expr) bool { return !e.Nullable })
}

func firstNullable(args []*ir.Expr) bool { return args[0].Nullable }
func lastNullable(args []*ir.Expr) bool  { return args[len(args)-1].Nullable }
