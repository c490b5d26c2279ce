package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// Definitions are the functions that a catalog adds. One hides a built-in function of its name,
// so that a program keeps its meaning when gqc gains another.
type Definitions struct {
	Functions []*ir.UserFunction
	macros    []*Macro
}

func (d Definitions) function(name string) *ir.UserFunction {
	i := slices.IndexFunc(d.Functions, func(f *ir.UserFunction) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return nil
	}
	return d.Functions[i]
}

// macro returns one of the other kind only if there is none of the kind that is wanted.
func (d Definitions) macro(name string, isTable bool) (found *Macro) {
	for _, m := range d.macros {
		if !strings.EqualFold(m.info.Name, name) {
			continue
		}
		if m.info.IsTable == isTable {
			return m
		}
		found = m
	}
	return found
}

func (d Definitions) names() (names []string) {
	for _, f := range d.Functions {
		names = append(names, f.Name)
	}
	for _, m := range d.macros {
		names = append(names, m.info.Name)
	}
	return names
}

// definitions returns those that can be named here.
func (env environment) definitions() Definitions {
	if env.expansion != nil && !env.expansion.macro.seesAll {
		return env.expansion.macro.sees
	}
	return env.catalog.Definitions()
}

// userCall returns nil unless the call is of a Go function or of a macro.
func (s scope) userCall(n *ast.FunctionExpression) *ir.Expr {
	if m := s.definitions().macro(n.FunctionName, false); m != nil {
		return s.scalarMacro(n, m)
	}
	f := s.definitions().function(n.FunctionName)
	switch {
	case f == nil:
		return nil
	case !isPlain(n):
		return s.errorf(n, "the Go function %s takes only arguments without names", f.Name)
	}
	args := s.exprs(argumentsOf(n)...)
	return s.typed(n, args, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.BindUser(f, pos, args...) })
}
