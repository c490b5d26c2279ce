package golden

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// project is a golden file: its .sql files and hand-written Go are the input, and all else is the expected output.
type project struct {
	path    string
	archive *txtar.Archive
	inputs  []txtar.File
	schema  frontend.File
	queries []frontend.File
	// folder has the Go files among the inputs.
	folder string
}

func readProjects(t *testing.T) (projects []project) {
	shared, err := os.ReadFile("testdata/compile/schema.sql")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range glob(t, "testdata/compile/*.txtar") {
		p := project{path: path, folder: t.TempDir(), schema: frontend.File{Name: "schema.sql", Text: string(shared)}}
		if p.archive, err = txtar.ParseFile(path); err != nil {
			t.Fatal(err)
		}
		for _, f := range p.archive.Files {
			switch {
			case f.Name == "schema.sql":
				p.inputs, p.schema.Text = append(p.inputs, f), string(f.Data)
			case strings.HasSuffix(f.Name, ".sql"):
				p.inputs, p.queries = append(p.inputs, f), append(p.queries, frontend.File{Name: f.Name, Text: string(f.Data)})
			case strings.HasSuffix(f.Name, ".go") && !strings.HasSuffix(f.Name, ".gqc.go"):
				p.inputs = append(p.inputs, f)
				must(t, os.WriteFile(filepath.Join(p.folder, f.Name), f.Data, 0o666))
			}
		}
		projects = append(projects, p)
	}
	return projects
}

func (p project) name() string { return strings.TrimSuffix(filepath.Base(p.path), ".txtar") }

func (p project) generate() (compiler.Outputs, error) {
	return compiler.Generate(context.Background(), p.schema, p.queries, compiler.Destination{Folder: p.folder, Package: "golden"})
}

func (p project) units(t *testing.T) (units []*compiler.Unit) {
	schema, err := frontend.ParseSchema(p.schema)
	must(t, err)
	for _, file := range p.queries {
		statements, err := frontend.Parse(file)
		must(t, err)
		for _, s := range statements {
			unit, err := compiler.Compile(t.Context(), s, schema, compiler.Options{})
			must(t, err)
			units = append(units, unit)
		}
	}
	return units
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) stages(t *testing.T) (files []txtar.File) {
	outputs, err := p.generate()
	if (err != nil) != strings.HasPrefix(p.name(), "error") {
		t.Fatalf("only the files named error* may fail, and all of those must: %v", err)
	}
	if err != nil {
		return []txtar.File{{Name: "errors", Data: []byte(err.Error() + "\n")}}
	}
	for _, stage := range []string{"plan", "pipelines"} {
		file := txtar.File{Name: stage}
		for _, unit := range p.units(t) {
			text, err := unit.Explain(stage)
			must(t, err)
			file.Data = append(file.Data, text...)
		}
		files = append(files, file)
	}
	for _, output := range slices.Backward(outputs) {
		files = append(files, txtar.File{Name: filepath.Base(output.Path), Data: output.Text})
	}
	return files
}

func TestCompile(t *testing.T) {
	for _, p := range readProjects(t) {
		t.Run(p.name(), func(t *testing.T) {
			text := txtar.Format(&txtar.Archive{Comment: p.archive.Comment, Files: append(p.inputs, p.stages(t)...)})
			if *update {
				must(t, os.WriteFile(p.path, text, 0o666))
				return
			}
			got, want := strings.Split(string(text), "\n"), strings.Split(string(txtar.Format(p.archive)), "\n")
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Fatalf("%s:%d: if this change is meant, run make golden\n got: %s\nwant: %s", p.path, i+1, got[i], want[i])
				}
			}
			if len(got) != len(want) {
				t.Fatalf("%s has %d lines, and would have %d", p.path, len(want), len(got))
			}
		})
	}
}

func compilingProjects(t *testing.T) []project {
	return slices.DeleteFunc(readProjects(t), func(p project) bool { return strings.HasPrefix(p.name(), "error") })
}

func TestIRReadsBackAsItWasPrinted(t *testing.T) {
	for _, p := range compilingProjects(t) {
		text := compiler.IR(p.units(t)...)
		program, err := ir.Parse(text)
		must(t, err)
		if !strings.HasSuffix(text, program.String()) {
			t.Errorf("%s reads back as\n%s", p.path, program)
		}
	}
}
