package gogen

import (
	"bytes"
	"cmp"
	"go/ast"
	"slices"
	"strings"

	j "github.com/dave/jennifer/jen"
)

// The Querier has the queries of every generated file, and those may be compiled one at a time. So it has a file of
// its own, which each run writes again from what all the others declare.

// method is what a query's signature depends on.
type method struct {
	name      string
	hasParams bool
	returns   string // as in Query
}

func (m method) signature() *j.Statement {
	params := []j.Code{ctx()}
	if m.hasParams {
		params = append(params, j.Id("params").Id(m.name+"Params"))
	}
	row := j.Id(m.name + "Row")
	declared := j.Id(m.name).Params(append(params, options())...)
	switch m.returns {
	case "one":
		return declared.Params(row, j.Error())
	case "iter":
		return declared.Qual("iter", "Seq2").Types(row, j.Error())
	}
	return declared.Params(j.Index().Add(row), j.Error())
}

// methodsOf finds the queries of a generated file. They are the methods that take call options and give rows.
func methodsOf(tree *ast.File) (methods []method) {
	for _, declaration := range tree.Decls {
		f, isFunc := declaration.(*ast.FuncDecl)
		if !isFunc || receiverPrefix(f) != "Queries." || f.Type.Params.NumFields() < 2 || f.Type.Results.NumFields() == 0 {
			continue
		}
		m := method{name: f.Name.Name, hasParams: f.Type.Params.NumFields() > 2}
		switch f.Type.Results.List[0].Type.(type) {
		case *ast.ArrayType:
			m.returns = "many"
		case *ast.IndexListExpr:
			m.returns = "iter"
		default:
			m.returns = "one"
		}
		if m.name != "Prepare" {
			methods = append(methods, m)
		}
	}
	return methods
}

// isQuerierFile is given a generated file. No other kind declares an interface.
func isQuerierFile(tree *ast.File) bool {
	for n := range ast.Preorder(tree) {
		if _, isInterface := n.(*ast.InterfaceType); isInterface {
			return true
		}
	}
	return false
}

// Querier returns the file that declares the interface of all the package's queries. It comes after every Add.
func (t *Target) Querier() (fileName string, source []byte, err error) {
	fileName = cmp.Or(t.querierFile, "querier.gqc.go")
	for t.files[strings.ToLower(fileName)] {
		fileName = safePrefix + fileName
	}
	name := "Querier"
	for t.reserved[name] || t.declared[name] != "" {
		name = "Generated" + name
	}
	slices.SortFunc(t.methods, func(a, b method) int { return strings.Compare(a.name, b.name) })
	var signatures []j.Code
	for _, m := range t.methods {
		signatures = append(signatures, m.signature())
	}
	f := newFile(t.Package)
	comment(f, "%s is the queries of this package, for code that is to take a stand-in for them.", name)
	f.Type().Id(name).Interface(signatures...).Line()
	f.Var().Id("_").Id(name).Op("=").Parens(j.Op("*").Id("Queries")).Call(j.Nil())
	var out bytes.Buffer
	err = f.Render(&out)
	return fileName, out.Bytes(), err
}
