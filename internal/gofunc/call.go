package gofunc

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gqc-dev/gqc/ir"
)

// function is a function as a value.
type function struct {
	// declared is nil for a literal.
	declared  *types.Func
	syntax    ast.Node
	signature *types.Signature
	body      *ast.BlockStmt
	outer     *frame
	// typeArgs are for the type parameters of the function, or of its receiver.
	typeArgs []types.Type
}

func (t *translator) declaredFunction(f *types.Func, typeArgs *types.TypeList, at ast.Node) *function {
	declaration := t.functions[f.Origin()]
	if declaration == nil {
		t.unsupported(at, "a call through an interface")
	}
	made := &function{declared: f.Origin(), syntax: declaration, signature: f.Origin().Signature(), body: declaration.Body}
	for of := range typeArgs.Types() {
		made.typeArgs = append(made.typeArgs, t.actual(of))
	}
	return made
}

// namedFunction returns nil unless an expression is the name of a function, perhaps with its type arguments.
func (t *translator) namedFunction(expression ast.Expr) *function {
	switch e := expression.(type) {
	case *ast.IndexExpr:
		return t.namedFunction(e.X)
	case *ast.IndexListExpr:
		return t.namedFunction(e.X)
	case *ast.SelectorExpr:
		if t.info.Selections[e] == nil {
			return t.namedFunction(e.Sel)
		}
	case *ast.Ident:
		if f, ok := t.info.Uses[e].(*types.Func); ok {
			return t.declaredFunction(f, t.info.Instances[e].TypeArgs, e)
		}
	}
	return nil
}

func (t *translator) standIn(importPath, name string) *function {
	imported, _ := t.Import(importPath) // a stand-in is always there
	return t.declaredFunction(imported.Scope().Lookup(name).(*types.Func), nil, nil)
}

func (t *translator) call(e *ast.CallExpr) node {
	callee := ast.Unparen(e.Fun)
	switch known := t.info.Types[callee]; {
	case known.IsType():
		return t.conversion(e)
	case known.IsBuiltin():
		return t.builtin(e, types.ExprString(callee))
	}
	f, args := t.callee(callee)
	if f.declared != nil && slices.Contains([]string{"errors.New", "fmt.Errorf"}, f.declared.FullName()) {
		return t.newError(e.Args[0], e)
	}
	args = append(args, t.arguments(e)...)
	results := t.apply(f, args, e)
	if len(results) == 1 {
		return results[0]
	}
	return results
}

// callee returns a method with its receiver, which is the first of its arguments.
func (t *translator) callee(e ast.Expr) (f *function, receiver aggregate) {
	selector, _ := e.(*ast.SelectorExpr)
	selection := t.info.Selections[selector]
	if selection == nil || selection.Kind() != types.MethodVal {
		f, ok := t.expression(e).(*function)
		if !ok {
			t.unsupported(e, "calling a nil function")
		}
		return f, nil
	}
	path, method := selection.Index(), selection.Obj().(*types.Func)
	p, of := t.fields(selector.X, path[:len(path)-1])
	p, of = t.through(p, of, e)
	var typeArgs *types.TypeList
	if named, ok := types.Unalias(t.actual(of)).(*types.Named); ok {
		typeArgs = named.TypeArgs()
	}
	f = t.declaredFunction(method, typeArgs, e)
	if _, takesPointer := method.Signature().Recv().Type().(*types.Pointer); takesPointer && p.options[0] != (ambient{}) {
		return f, aggregate{&pointer{p}}
	}
	return f, aggregate{t.load(p, e)}
}

// arguments puts the last of a variadic call into a slice.
func (t *translator) arguments(e *ast.CallExpr) aggregate {
	signature := t.underlying(t.info.TypeOf(e.Fun)).(*types.Signature)
	wanted := typesOf(signature.Params())
	if !signature.Variadic() || e.Ellipsis.IsValid() {
		return t.values(e.Args, wanted)
	}
	count, fixed := len(e.Args), len(wanted)-1
	if count == 1 {
		if several, ok := t.info.TypeOf(e.Args[0]).(*types.Tuple); ok {
			count = several.Len()
		}
	}
	wanted = append(wanted[:fixed], slices.Repeat([]types.Type{wanted[fixed].(*types.Slice).Elem()}, count-fixed)...)
	args := t.values(e.Args, wanted)
	return append(args[:fixed:fixed], t.sliceOf(t.allocate(args[fixed:]).(aggregate)))
}

func typesOf(variables *types.Tuple) (all []types.Type) {
	for v := range variables.Variables() {
		all = append(all, v.Type())
	}
	return all
}

// parameters has the receiver first, if there is one.
func (f *function) parameters() []*types.Var {
	all := slices.Collect(f.signature.Params().Variables())
	if receiver := f.signature.Recv(); receiver != nil {
		return append([]*types.Var{receiver}, all...)
	}
	return all
}

// apply returns the results of a call.
func (t *translator) apply(f *function, args aggregate, at ast.Node) aggregate {
	if !t.isInStandIn(at.Pos()) {
		defer func(outer token.Pos) { t.userCall = outer }(t.userCall)
		t.userCall = at.Pos()
	}
	if f.body == nil {
		return aggregate{t.intrinsic(f, leaves(args), at)}
	}
	if t.library != nil && t.library.keepsApart(t, f) {
		return t.library.call(t, f, args, at)
	}
	return t.inline(f, args, at)
}

// reentries lets a closure, or a function that is given one, be called within itself. That is no recursion: a test that is
// given to strings.IndexFunc may well call strings.ContainsRune, which is made of IndexFunc.
func (f *function) reentries(args aggregate) int {
	isFunction := func(arg node) bool {
		_, ok := arg.(*function)
		return ok
	}
	if f.declared == nil || slices.ContainsFunc(args, isFunction) {
		return maxReentries
	}
	return 0
}

// bindTypeArgs refuses other types than those of a call that is still active, since a type parameter has one meaning at a time.
func (t *translator) bindTypeArgs(f *function, at ast.Node) {
	typeParams := f.signature.TypeParams()
	if f.signature.Recv() != nil {
		typeParams = f.signature.RecvTypeParams()
	}
	for i := range typeParams.Len() {
		parameter := typeParams.At(i)
		if slices.Contains(t.active, f.syntax) && !types.Identical(t.typeArgs[parameter], f.typeArgs[i]) {
			t.unsupported(at, "calling a generic function for other types while it is running")
		}
		t.typeArgs[parameter] = f.typeArgs[i]
	}
}

func (t *translator) inline(f *function, args aggregate, at ast.Node) (results aggregate) {
	t.bindTypeArgs(f, at)
	defer t.enter(f.syntax, at, f.reentries(args))()
	caller := t.frame
	t.frame = &frame{variables: map[types.Object]node{}, outer: f.outer, resultTypes: typesOf(f.signature.Results())}
	t.scoped(func() {
		for result := range f.signature.Results().Variables() {
			t.frame.variables[result] = t.allocate(t.zero(result.Type(), f.syntax))
			t.frame.results = append(t.frame.results, t.frame.variables[result])
		}
		t.block(func(exit *target) {
			t.frame.exit = exit
			for i, parameter := range f.parameters() {
				t.declare(parameter, args[i])
			}
			t.statements(f.body.List)
		})
		results = t.load(placeOf(t.frame.results), at).(aggregate)
	})
	t.frame = caller
	t.ended = false // the rest of an expression is translated even if the call cannot return
	return results
}

// builtin takes the name as it is written.
func (t *translator) builtin(e *ast.CallExpr, name string) node {
	switch name {
	case "len":
		return t.length(t.expression(e.Args[0]), e)
	case "min", "max":
		return t.extremeOf(e, name)
	case "panic":
		t.panicIf(t.Bool(true), e, "panic: "+t.wording(e.Args[0]))
		t.ended = true
		return aggregate{}
	case "new":
		if t.info.Types[e.Args[0]].IsType() {
			return &pointer{placeOf(t.allocate(t.zero(t.typeOf(e.Args[0]), e)))}
		}
		return &pointer{placeOf(t.allocate(t.expression(e.Args[0])))}
	case "make":
		if of, ok := t.underlying(t.typeOf(e)).(*types.Slice); ok && len(e.Args) == 2 && t.info.Types[e.Args[1]].Value != nil {
			return t.sliceOf(t.allocate(t.zeros(of.Elem(), t.scalar(e.Args[1]).Const.Int(), e)).(aggregate))
		}
		name = "make, other than of a slice with a constant length,"
	case "append":
		if t.library.isAmbient(t.typeOf(e)) {
			return t.appendText(e)
		}
	}
	t.unsupported(e, name)
	return nil
}

func (t *translator) extremeOf(e *ast.CallExpr, name string) *ir.Value {
	operator, kind := token.LSS, t.scalarOf(t.typeOf(e), e)
	if name == "max" {
		operator = token.GTR
	}
	best := t.scalar(e.Args[0])
	for _, arg := range e.Args[1:] {
		best = t.extreme(operator, best, t.scalar(arg), kind)
	}
	return best
}
