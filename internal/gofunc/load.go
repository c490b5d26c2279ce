package gofunc

import (
	"embed"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/tools/go/packages"
)

//go:embed all:_std
var standIns embed.FS

const (
	standInFolder = "_std"
	runtimePath   = "github.com/gqc-dev/gqc/runtime"
)

// program is some packages, typed as far as they can be. Their mistakes count only where a translation meets them,
// so the rest of a package may use generated code that is missing, or imports that were not loaded.
type program struct {
	files    *token.FileSet
	info     *types.Info
	mistakes []types.Error
	packages map[string]*types.Package

	// folder is where imports are looked for. Of those without a stand-in, only the wanted are loaded.
	folder string
	wanted map[string]bool

	functions map[*types.Func]*ast.FuncDecl
	variables map[*types.Var]*ast.ValueSpec
	changes   changes
}

func newProgram(files *token.FileSet, folder string, wanted map[string]bool) *program {
	return &program{
		files: files, folder: folder, wanted: wanted,
		info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
		},
		packages:  map[string]*types.Package{},
		functions: map[*types.Func]*ast.FuncDecl{},
		variables: map[*types.Var]*ast.ValueSpec{},
		changes:   changes{},
	}
}

func (p *program) check(importPath string, trees []*ast.File) *types.Package {
	config := types.Config{Importer: p, Sizes: types.SizesFor("gc", "amd64"), Error: func(err error) {
		if mistake, ok := errors.AsType[types.Error](err); ok {
			p.mistakes = append(p.mistakes, mistake)
		}
	}}
	p.packages[importPath] = nil // so that a cycle of imports ends
	checked, _ := config.Check(importPath, p.files, trees, p.info)
	p.packages[importPath] = checked
	for _, tree := range trees {
		p.index(tree)
		p.changes.note(p.info, tree)
	}
	return checked
}

func (p *program) index(tree *ast.File) {
	for _, declaration := range tree.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if f, ok := p.info.Defs[d.Name].(*types.Func); ok {
				p.functions[f] = d
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				p.indexVariables(spec)
			}
		}
	}
}

func (p *program) indexVariables(spec ast.Spec) {
	values, ok := spec.(*ast.ValueSpec)
	if !ok {
		return
	}
	for _, name := range values.Names {
		if v, ok := p.info.Defs[name].(*types.Var); ok {
			p.variables[v] = values
		}
	}
}

var errNotLoaded = errors.New("it is not loaded")

// Import implements types.Importer.
func (p *program) Import(importPath string) (*types.Package, error) {
	if known, ok := p.packages[importPath]; ok {
		if known == nil {
			return nil, errNotLoaded
		}
		return known, nil
	}
	trees, err := p.parseStandIn(importPath)
	if len(trees) == 0 && p.wanted[importPath] {
		trees, err = p.parseImport(importPath)
	}
	if err != nil {
		panic(failedImport{fmt.Errorf("cannot read the package %s: %w", importPath, err)})
	}
	if len(trees) == 0 {
		return nil, errNotLoaded
	}
	return p.check(importPath, trees), nil
}

type failedImport struct{ error }

func (p *program) parseStandIn(importPath string) (trees []*ast.File, err error) {
	folder := importPath
	if importPath == runtimePath {
		folder = "gqc"
	}
	names, _ := fs.Glob(standIns, path.Join(standInFolder, folder, "*.go")) // a path that is no pattern has none
	for _, name := range names {
		text, _ := standIns.ReadFile(name) // it was just listed
		tree, err := parser.ParseFile(p.files, name, text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

// find asks the go command where a package is.
func (p *program) find(importPath string) (*packages.Package, error) {
	found, err := packages.Load(&packages.Config{Dir: p.folder, Mode: packages.NeedFiles | packages.NeedModule}, "pattern="+importPath)
	switch {
	case err != nil:
		return nil, err
	case len(found) != 1:
		return nil, errors.New("it is not one package")
	case len(found[0].Errors) > 0:
		return nil, errors.New(found[0].Errors[0].Msg)
	}
	return found[0], nil
}

func (p *program) parseImport(importPath string) (trees []*ast.File, err error) {
	found, err := p.find(importPath)
	if err != nil {
		return nil, err
	}
	for _, name := range found.GoFiles {
		tree, err := parser.ParseFile(p.files, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		trees = append(trees, tree)
	}
	return trees, nil
}

func (p *program) isInStandIn(at token.Pos) bool {
	return strings.HasPrefix(p.files.File(at).Name(), standInFolder+"/")
}

// isStandard goes by the go command's rule, unless the path is within the module that the folder is in.
func (p *program) isStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	if strings.Contains(first, ".") {
		return false
	}
	found, err := p.find(importPath)
	return err != nil || found.Module == nil
}

// directive returns the words after a comment such as //gqc:function above a declaration.
func directive(doc *ast.CommentGroup, name string) (words string, ok bool) {
	if doc == nil {
		return "", false
	}
	for _, comment := range doc.List {
		if d, isDirective := ast.ParseDirective(comment.Pos(), comment.Text); isDirective && d.Tool == "gqc" && d.Name == name {
			return d.Args, true
		}
	}
	return "", false
}
