package frontend

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// duckDBParameters has a line for each form of a function in DuckDB 2.0's duckdb_functions(): its name, and those of its parameters.
//
//go:embed duckdb_parameters.txt
var duckDBParameters string

var parameterNames = sync.OnceValue(func() map[string][][]string {
	forms := map[string][][]string{}
	for line := range strings.Lines(duckDBParameters) {
		words := strings.Fields(line)
		forms[words[0]] = append(forms[words[0]], words[1:])
	}
	return forms
})

func isNamed(arg ast.FunctionArgument) bool { return arg.Name != "" }

// inOrder puts a call's named arguments in their places, if they are all those of one of its forms but the first few.
// Otherwise it returns them as they are.
func inOrder(function string, args []ast.FunctionArgument, skipped int) []ast.FunctionArgument {
	if !slices.ContainsFunc(args, isNamed) {
		return args
	}
	for _, form := range parameterNames()[strings.ToLower(function)] {
		if len(form) != skipped+len(args) {
			continue
		}
		placed := make([]ast.FunctionArgument, len(args))
		for i, arg := range args {
			if isNamed(arg) {
				i = slices.Index(form[skipped:], strings.ToLower(arg.Name))
			}
			if i >= 0 {
				placed[i].Expr = arg.Expr
			}
		}
		if !slices.Contains(placed, ast.FunctionArgument{}) {
			return placed
		}
	}
	return args
}

// positionalCall is inOrder for a function that gives names no meaning of its own.
func positionalCall(n *ast.FunctionExpression) *ast.FunctionExpression {
	name, _ := sqlfunc.Resolve(n.FunctionName)
	if _, takesNames := sqlfunc.TakesNames(name); takesNames || !slices.ContainsFunc(n.Arguments, isNamed) {
		return n
	}
	skipped := 0
	if isWithinGroup(n) {
		skipped = 1
	}
	call := *n
	call.Arguments = inOrder(n.FunctionName, n.Arguments, skipped)
	return &call
}

func (b *binder) refuseNamed(at ast.Node, function string) *ir.Expr {
	var forms []string
	for _, form := range parameterNames()[function] {
		forms = append(forms, "("+strings.Join(form, ", ")+")")
	}
	if forms == nil {
		return b.errorf(at, "%s takes no named argument", function)
	}
	return b.errorf(at, "with named arguments, %s takes all of %s", function, strings.Join(forms, " or "))
}
