package frontend

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// Check reports the mistakes in a script's view. The catalog has the view already, so that one that uses itself is found.
func (v *View) Check(ctx context.Context, catalog Catalog) error {
	return check(ctx, v.statement, catalog, func(env environment) {
		env.namedQuery(v.info.Name).isBinding = true
		rows := env.table(v.info.Query.Node)
		env.rename(v.info, rows, v.info.Name, v.info.Aliases)
	})
}

// Check reports the mistakes in a script's macro that no arguments would mend. The catalog has the macro already.
func (m *Macro) Check(ctx context.Context, catalog Catalog) error {
	return check(ctx, m.statement, catalog, func(env environment) {
		m.checkForms(&env.reporter)
		// The arguments bind as mistakes that have been reported, so that nothing that depends on them is another.
		env.found = append(env.found, Diagnostic{})
		for _, form := range m.info.Macros {
			env.expansion = &expansion{macro: m, form: form, isTrial: true}
			if m.info.IsTable {
				env.table(form.Query.Node)
			} else {
				scope{environment: env}.expr(form.Expr)
			}
		}
		env.found = slices.DeleteFunc(env.found, func(d Diagnostic) bool { return d.Message == "" })
	})
}

func check(ctx context.Context, s *Statement, catalog Catalog, bind func(environment)) (err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case ir.Cancelled:
			err = problem.Cause
		default:
			err = s.Errorf("cannot bind this definition: %v", problem)
		}
	}()
	b := newBinder(s, catalog, &parameters{})
	b.plan.Context = ctx
	bind(environment{binder: b})
	return b.err()
}

// syntaxNames are the functions that the binder knows by itself, and the package sqlfunc need not.
var syntaxNames = []string{
	"count_star", "first", "last", "generate_series", "generate_subscripts", "if", "ilike_escape", "like_escape", "range", "typeof", "predict", "predict_all",
}

// HidesBuiltIn reports whether the macro changes what a call means that needs no macro.
func (m *Macro) HidesBuiltIn() bool {
	name := strings.ToLower(m.info.Name)
	_, isKnown := sqlfunc.Resolve(name)
	_, isClock := sqlfunc.Clocks[name]
	return isKnown || isClock || isUnnest(name) || !plainIdentifier.MatchString(name) ||
		intervalUnit(&ast.FunctionExpression{FunctionName: name, Arguments: make([]ast.FunctionArgument, 1)}) != "" ||
		slices.Contains(slices.Concat(syntaxNames, fileReaders, sqlfunc.JSONForms), name)
}

// WithMacros returns the definitions with some more, which hide those of their names.
func (d Definitions) WithMacros(macros ...*Macro) Definitions {
	d.macros = slices.Concat(macros, d.macros)
	return d
}

// Has reports whether there is a Go function or a macro of this name.
func (d Definitions) Has(name string) bool {
	return d.function(name) != nil || d.macro(name, false) != nil
}
