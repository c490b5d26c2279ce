package gogen

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gqc-dev/gqc/ir"
)

// Target is the package that files are generated into. It is read with the parser alone, since it
// need not build, or be in a module, before they exist.
type Target struct {
	Package string
	// declared maps each top-level name, and each member of a type as Type.Member, to its file.
	declared map[string]string
	// reserved has the names in every file that gqc did not generate, also in tests and in the files of other systems.
	// definitions has what their types are defined as.
	reserved    map[string]bool
	definitions map[string]ast.Expr
	// files has, in lower case, the names of all the Go files but the Querier's.
	files       map[string]bool
	querierFile string
	methods     []method

	tables        []*ir.Table
	schemaStructs *structNames
}

// EmptyTarget is a package that has no files yet.
func EmptyTarget(name string, tables []*ir.Table) *Target {
	return &Target{
		Package: name, tables: tables, schemaStructs: nameSchemaStructs(tables, map[string]bool{}),
		declared: map[string]string{}, reserved: map[string]bool{}, definitions: map[string]ast.Expr{}, files: map[string]bool{},
	}
}

// ReadTarget reads the Go files in a folder, but for those about to be replaced. If the folder has
// none and no name is given, the package is named after it. The tables lack the columns that have a user's own type.
func ReadTarget(folder, name string, replaced []string, tables []*ir.Table) (*Target, error) {
	t := EmptyTarget(name, tables)
	entries, _ := os.ReadDir(folder) // it may not exist yet
	previous := ""
	for _, entry := range entries {
		file := entry.Name()
		if !strings.HasSuffix(file, ".go") {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(folder, file)) // one that cannot be read declares nothing
		tree, _ := parser.ParseFile(token.NewFileSet(), file, text, parser.SkipObjectResolution)
		isGenerated := bytes.HasPrefix(text, []byte(Header))
		if tree != nil && isGenerated && isQuerierFile(tree) {
			t.querierFile = file
			continue
		}
		t.files[strings.ToLower(file)] = true
		if tree != nil && !isGenerated && !slices.Contains(replaced, file) {
			t.reserve(tree)
		}
		if builds, _ := build.Default.MatchFile(folder, file); !builds || strings.HasSuffix(file, "_test.go") {
			continue
		}
		switch {
		case tree == nil || tree.Name.Name == "":
		case slices.Contains(replaced, file):
			previous = tree.Name.Name
		case t.Package != "" && t.Package != tree.Name.Name:
			return nil, fmt.Errorf("%s is in package %s, not %s", filepath.Join(folder, file), tree.Name.Name, t.Package)
		default:
			t.Package = tree.Name.Name
			for _, declared := range declarations(tree) {
				t.declared[declared] = file
			}
			if isGenerated {
				t.methods = append(t.methods, methodsOf(tree)...)
			}
		}
	}
	if t.Package == "" {
		t.Package = previous
	}
	if absolute, err := filepath.Abs(folder); t.Package == "" && err == nil {
		t.Package = notInPackageName.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "")
	}
	// Go ignores the files of a package named documentation.
	if !token.IsIdentifier(t.Package) || t.Package == "_" || t.Package == "documentation" {
		return nil, fmt.Errorf("%q is not a package name that Go builds: give one with --package", t.Package)
	}
	t.schemaStructs = nameSchemaStructs(tables, t.reserved)
	return t, nil
}

func (t *Target) reserve(tree *ast.File) {
	if strings.HasSuffix(tree.Name.Name, "_test") {
		return
	}
	for _, name := range declarations(tree) {
		t.reserved[name] = true
	}
	for _, declaration := range tree.Decls {
		group, _ := declaration.(*ast.GenDecl)
		if group == nil || group.Tok != token.TYPE {
			continue
		}
		for _, spec := range group.Specs {
			t.definitions[spec.(*ast.TypeSpec).Name.Name] = spec.(*ast.TypeSpec).Type
		}
	}
}

func (t *Target) tableNames() (names []string) {
	for _, table := range t.tables {
		names = append(names, table.Name)
	}
	return names
}

var notInPackageName = regexp.MustCompile(`^\d+|\W`)

// Add generates a file and records it, unless it declares a name that is taken or needs a part of the schema that the package lacks.
func (t *Target) Add(name string, file File) ([]byte, error) {
	source, err := t.generate(file)
	if err != nil {
		return nil, err
	}
	tree, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, declared := range declarations(tree) {
		if other := t.declared[declared]; other != "" {
			return nil, fmt.Errorf("%s would declare %s, which %s declares too: rename one", name, declared, other)
		}
		t.declared[declared] = name
	}
	t.files[strings.ToLower(name)] = true
	t.methods = append(t.methods, methodsOf(tree)...)
	return source, t.checkShared()
}

func (t *Target) checkShared() error {
	const advice = "compile the package's files with one schema, that file first"
	for _, field := range FieldNames(t.tableNames()) {
		if t.declared["Tables."+field] == "" {
			return fmt.Errorf("Tables in %s has no %s: %s", t.declared["Tables"], field, advice) //nolint:staticcheck // a Go name
		}
	}
	for _, name := range slices.Sorted(maps.Values(t.schemaStructs.byType)) {
		if t.declared[name] == "" {
			return fmt.Errorf("%s has no type %s: %s", t.declared["Tables"], name, advice)
		}
	}
	return nil
}

func declarations(tree *ast.File) (names []string) {
	add := func(prefix string, identifiers ...*ast.Ident) {
		for _, id := range identifiers {
			if id.Name != "_" && id.Name != "init" {
				names = append(names, prefix+id.Name)
			}
		}
	}
	ast.Inspect(tree, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.ValueSpec:
			add("", n.Names...)
		case *ast.TypeSpec:
			add("", n.Name)
			if s, ok := n.Type.(*ast.StructType); ok {
				for _, field := range s.Fields.List {
					add(n.Name.Name+".", field.Names...)
				}
			}
		case *ast.FuncDecl:
			add(receiverPrefix(n), n.Name)
		}
		return false
	})
	return names
}

func receiverPrefix(f *ast.FuncDecl) string {
	if f.Recv != nil && len(f.Recv.List) > 0 {
		for n := range ast.Preorder(f.Recv.List[0].Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name + "."
			}
		}
	}
	return ""
}
