package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// Macro is an expression or a query with a name and parameters. It is bound anew at each call.
type Macro struct {
	statement *Statement
	info      *ast.CreateMacroInfo
	// A schema file's macro sees what was declared before it. A script's sees all that there is when it is called.
	sees    Definitions
	seesAll bool
}

// expansion is one call of a macro.
type expansion struct {
	macro *Macro
	form  *ast.MacroFunction
	// args has nil where a parameter takes its default.
	args []ast.Expr
	// isTrial is set if there is no call, and the macro is only checked.
	isTrial bool

	// An argument is bound as it would be in the call's place: in its scope, and with the positions of its file.
	caller       scope
	callerOrigin origin
}

func (s *Schema) declareMacro(r *reporter, statement *Statement, info *ast.CreateMacroInfo) {
	at := statement.position(statement.tree)
	if s.definitions.Has(info.Name) {
		r.errorAt(at, "%q is declared twice, as a macro or as a Go function", info.Name)
		return
	}
	m := &Macro{statement: statement, info: info, sees: s.definitions}
	m.checkForms(r)
	s.definitions.macros = append(s.definitions.macros, m)
}

func (m *Macro) checkForms(r *reporter) {
	at := m.statement.position(m.statement.tree)
	for i, form := range m.info.Macros {
		if slices.ContainsFunc(m.info.Macros[:i], func(other *ast.MacroFunction) bool { return len(other.Parameters) == len(form.Parameters) }) {
			r.errorAt(at, "the forms of a macro must differ in their number of parameters")
		}
		if holdsParameter(form) {
			r.errorAt(at, "a macro cannot have $parameters; pass them as its arguments")
		}
	}
}

func holdsParameter(n ast.Node) bool {
	if isAbsent(n) {
		return false
	}
	_, is := n.(*ast.ParameterExpression)
	return is || slices.ContainsFunc(n.Children(), holdsParameter)
}

// expand returns nil if the call does not suit the macro, which it reports. Otherwise the binder
// stands in the macro's text until end is called.
func (s scope) expand(call *ast.FunctionExpression, m *Macro) *expansion {
	if call.ExportState || call.Distinct || call.Filter != nil || len(call.OrderBys) > 0 {
		s.errorf(call, "DISTINCT, FILTER and ORDER BY are for aggregates, and %s is a macro", m.info.Name)
		return nil
	}
	var forms []string
	for _, form := range m.info.Macros {
		if args, ok := matchArguments(call, form); ok {
			if s.expansion.isWithin(form) {
				s.errorf(call, "the macro %s calls itself", m.info.Name)
				return nil
			}
			ir.Count(&s.openMacros, 1, maxOpenMacros, "calls of macros, one within another")
			previous := s.enter(m.statement, call)
			return &expansion{macro: m, form: form, args: args, caller: s, callerOrigin: previous}
		}
		var names []string
		for _, parameter := range form.Parameters {
			names = append(names, parameter.Name)
		}
		forms = append(forms, m.info.Name+"("+strings.Join(names, ", ")+")")
	}
	s.errorf(call, "these arguments do not suit the macro %s", strings.Join(forms, " or "))
	return nil
}

// isWithin reports whether the text that is being bound was reached through a form of a macro. x may be nil.
func (x *expansion) isWithin(form *ast.MacroFunction) bool {
	return x != nil && (x.form == form || x.caller.expansion.isWithin(form))
}

func (x *expansion) isWithinTrial() bool {
	return x != nil && (x.isTrial || x.caller.expansion.isWithinTrial())
}

func (x *expansion) end() {
	x.caller.openMacros--
	x.caller.returnTo(x.callerOrigin)
}

func parameterNamed(form *ast.MacroFunction, name string) int {
	return slices.IndexFunc(form.Parameters, func(p ast.MacroParameter) bool { return strings.EqualFold(p.Name, name) })
}

func matchArguments(call *ast.FunctionExpression, form *ast.MacroFunction) (args []ast.Expr, ok bool) {
	args = make([]ast.Expr, len(form.Parameters))
	for i, arg := range call.Arguments {
		if arg.Name != "" {
			i = parameterNamed(form, arg.Name)
		}
		if i < 0 || i >= len(args) || args[i] != nil {
			return nil, false
		}
		args[i] = arg.Expr
	}
	for i, parameter := range form.Parameters {
		if args[i] == nil && parameter.Default == nil {
			return nil, false
		}
	}
	return args, true
}

func (s scope) scalarMacro(call *ast.FunctionExpression, m *Macro) *ir.Expr {
	if m.info.IsTable {
		return s.errorf(call, "the macro %s gives a table, so use it in FROM", m.info.Name)
	}
	x := s.expand(call, m)
	if x == nil {
		return invalid
	}
	defer x.end()
	// The body sees no name of the query around it.
	body := s
	body.environment = environment{binder: s.binder, expansion: x}
	body.input, body.aliases, body.keys, body.variables = namespace{owned: s.input.owned}, nil, nil, nil
	return body.expr(x.form.Expr)
}

func (env environment) tableMacro(ref *ast.TableFunctionRef, call *ast.FunctionExpression, m *Macro) relation {
	if !m.info.IsTable {
		env.errorf(ref, "the macro %s gives a value, and not a table", m.info.Name)
		return brokenRelation
	}
	x := scope{environment: env}.in("a table macro's arguments").expand(call, m)
	if x == nil {
		return brokenRelation
	}
	rows := environment{binder: env.binder, expansion: x}.table(x.form.Query.Node)
	x.end()
	return env.rename(ref, rows, cmp.Or(ref.Alias, m.info.Name), ref.ColumnNameAlias)
}

// macroArgument returns nil unless the name starts with a parameter's of the macro being bound.
func (s scope) macroArgument(ref *ast.ColumnRefExpression) *ir.Expr {
	x := s.expansion
	if x == nil || len(ref.ColumnNames) > 1 && len(s.input.find(ref.ColumnNames[0], ref.ColumnNames[1])) > 0 {
		return nil
	}
	i := parameterNamed(x.form, ref.ColumnNames[0])
	if i < 0 {
		return nil
	}
	if len(s.input.find("", ref.ColumnNames[0])) > 0 {
		return s.errorf(ref, "in the macro %s, %q names both a parameter and a column", x.macro.info.Name, ref.ColumnNames[0])
	}
	if x.isTrial {
		return invalid
	}
	parameter := x.form.Parameters[i]
	var value *ir.Expr
	if x.args[i] == nil {
		value = scope{environment: environment{binder: s.binder}}.in("a default").expr(parameter.Default)
	} else {
		value = s.inCaller(x.args[i])
	}
	if parameter.Type == nil {
		return value
	}
	t, unsupported, err := resolveType(parameter.Type)
	if err != nil || unsupported != "" {
		return s.unsupported(ref, "the type of the macro's parameter "+parameter.Name)
	}
	return s.typed(ref, []*ir.Expr{value}, func(pos ir.Pos) (*ir.Expr, error) { return sqlfunc.Pass(value, t, pos) })
}

// substituted returns a path or an option with the text of the macro's arguments in place of its parameters. x may be nil.
func (x *expansion) substituted(tree ast.Expr) ast.Expr {
	if x == nil {
		return tree
	}
	switch n := tree.(type) {
	case *ast.ColumnRefExpression:
		i := parameterNamed(x.form, n.ColumnNames[0])
		switch {
		case i < 0 || len(n.ColumnNames) > 1:
		case x.args[i] == nil:
			return x.form.Parameters[i].Default
		default:
			return x.caller.expansion.substituted(x.args[i])
		}
	case *ast.ComparisonExpression: // name = value
		option := *n
		option.Right = x.substituted(n.Right)
		return &option
	case *ast.FunctionExpression:
		x.caller.countTerms(len(n.Arguments))
		call := *n
		call.Arguments = slices.Clone(n.Arguments)
		for i, arg := range n.Arguments {
			call.Arguments[i].Expr = x.substituted(arg.Expr)
		}
		return &call
	}
	return tree
}

// inCaller binds an argument of the macro where it was written, though under the rules of the place where it is used.
func (s scope) inCaller(arg ast.Expr) *ir.Expr {
	x := s.expansion
	defer s.returnTo(s.origin)
	s.origin = x.callerOrigin
	caller := x.caller
	caller.noAggregates, caller.noWindows = cmp.Or(caller.noAggregates, s.noAggregates), cmp.Or(caller.noWindows, s.noWindows)
	if s.noAggregates != "" {
		caller.keys = nil
	}
	return caller.expr(arg)
}
