package gofunc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"

	"github.com/gqc-dev/gqc/ir"
)

// These limits keep a translation, and compiling it, to seconds. docs/functions.md states them.
const (
	maxCells    = 1024    // scalars of a variable that changes
	maxElements = 1 << 16 // scalars of any value
	maxOps      = 100_000
)

// maxReentries is how often a function that works through others may be called within itself before that counts as recursion.
const maxReentries = 8

// translation is what the translators of one function, and of the variables that it uses, have in common.
type translation struct {
	*program
	// name starts the message of each failure.
	name string
	// library is set for the device library, which is trusted not to panic.
	library *library

	globals  map[*types.Var]node
	messages []string // of the errors, from number 1
	// entered has the declarations that were translated, and active those that are being.
	entered  map[ast.Node]bool
	active   []ast.Node
	typeArgs map[*types.TypeParam]types.Type
	// userCall is the latest call from outside the stand-ins, which answers for what happens within them.
	userCall token.Pos
	ops      int
}

func newTranslation(p *program, name string) *translation {
	return &translation{
		program: p, name: name,
		globals: map[*types.Var]node{}, entered: map[ast.Node]bool{}, typeArgs: map[*types.TypeParam]types.Type{},
	}
}

// translator writes one region.
type translator struct {
	*translation
	*ir.Builder
	// cells are all that are in scope, in the callers too.
	cells []*cell
	frame *frame
	// lists reads the elements of the slices that SQL has passed, whose own memory is empty.
	lists map[*aggregate]func(index *ir.Value) node
	// ended is set where no run gets to, as after a return.
	ended bool
}

func (shared *translation) newTranslator(at ast.Node) *translator {
	t := &translator{translation: shared, Builder: ir.NewBuilder(), lists: map[*aggregate]func(*ir.Value) node{}}
	t.OnAdd = func(v *ir.Value) {
		shared.ops += 1 + len(v.Args)/64
		if shared.ops > maxOps {
			t.refuse(at, "with all that it calls, this has more than %d operations", maxOps)
		}
	}
	return t
}

// frame is one call of a function.
type frame struct {
	variables map[types.Object]node
	// outer is the frame in which a function literal was made.
	outer       *frame
	results     aggregate
	resultTypes []types.Type
	exit        *target
	jumps       []jump
}

// Refusal is a part of a Go function that cannot be translated.
type Refusal struct {
	Position token.Position
	Reason   string
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s: %s", r.Position, r.Reason) }

// missingImport asks for the translation to start again, with another package loaded.
type missingImport string

func (shared *translation) position(at ast.Node) token.Position {
	if shared.isInStandIn(at.Pos()) && shared.userCall.IsValid() {
		return shared.files.Position(shared.userCall)
	}
	return shared.files.Position(at.Pos())
}

func (shared *translation) refuse(at ast.Node, format string, args ...any) {
	panic(&Refusal{shared.position(at), fmt.Sprintf(format, args...)})
}

func (shared *translation) unsupported(at ast.Node, construct string) {
	shared.refuse(at, "%s is not supported in a gqc function", construct)
}

// message has only the file's own name, so that generated code does not depend on where it is made.
func (shared *translation) message(at ast.Node, text string) string {
	position := shared.position(at)
	return fmt.Sprintf("%s: %s (%s:%d)", shared.name, text, filepath.Base(position.Filename), position.Line)
}

// panicIf fails the query where Go would panic.
func (t *translator) panicIf(condition *ir.Value, at ast.Node, text string) {
	if t.library == nil {
		t.FailIf(condition, t.message(at, text))
	}
}

// enter starts on a function or on a variable's value. The caller defers what it returns.
// reentries is how many times the declaration may be active already.
func (shared *translation) enter(declaration, from ast.Node, reentries int) (leave func()) {
	for _, active := range shared.active {
		if active == declaration {
			reentries--
		}
	}
	if reentries < 0 {
		shared.unsupported(from, "recursion")
	}
	if !shared.entered[declaration] {
		shared.entered[declaration] = true
		shared.checkImports(declaration)
		for _, mistake := range shared.mistakes {
			if declaration.Pos() <= mistake.Pos && mistake.Pos < declaration.End() {
				panic(&Refusal{shared.files.Position(mistake.Pos), mistake.Msg})
			}
		}
	}
	shared.active = append(shared.active, declaration)
	return func() { shared.active = shared.active[:len(shared.active)-1] }
}

// checkImports goes over what a declaration takes from other packages.
func (shared *translation) checkImports(declaration ast.Node) {
	for n := range ast.Preorder(declaration) {
		selector, ok := n.(*ast.SelectorExpr)
		if !ok || shared.info.Uses[selector.Sel] != nil {
			continue
		}
		name, _ := selector.X.(*ast.Ident)
		imported, ok := shared.info.Uses[name].(*types.PkgName)
		if !ok {
			continue
		}
		path := imported.Imported().Path()
		if _, isLoaded := shared.packages[path]; !isLoaded && !shared.isStandard(path) && !shared.wanted[path] {
			panic(missingImport(path))
		}
		if !shared.wanted[path] {
			shared.unsupported(selector, types.ExprString(selector))
		}
	}
}

// catching returns the refusal that ends a translation.
func catching(translate func()) (missing missingImport, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *Refusal:
			err = problem
		case failedImport:
			err = problem.error
		case missingImport:
			missing = problem
		default:
			panic(problem)
		}
	}()
	translate()
	return "", nil
}

// finish folds what the building of loops has left, and drops what is not needed.
func (t *translator) finish(name string, params, results []*ir.Value) ir.Function {
	built := &ir.Function{Params: params, Body: t.Finish(results...)}
	b := ir.NewBuilder()
	body := b.Finish(b.InlineCall(built, params...)...)
	ir.RemoveDead(body)
	return ir.Function{Name: name, Params: params, Body: body, Results: ir.RepsOf(results)}
}
