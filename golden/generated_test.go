package golden

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The golden projects become packages of a user's module, through go generate, and testdata/user.go.txt calls them.
func TestGeneratedPackagesBuildAndRun(t *testing.T) {
	module := t.TempDir()
	root, err := filepath.Abs("..")
	must(t, err)
	write := func(name, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(module, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(module, name), []byte(text), 0o666))
	}
	for to, from := range map[string]string{"go.mod": "../go.mod", "go.sum": "../go.sum", "main.go": "testdata/user.go.txt"} {
		text, err := os.ReadFile(from)
		must(t, err)
		write(to, string(text))
	}
	for _, p := range compilingProjects(t) {
		source := "package golden\n\n//go:generate go tool gqc compile schema.sql"
		write(p.name()+"/schema.sql", p.schema.Text)
		for _, file := range p.inputs {
			write(p.name()+"/"+file.Name, string(file.Data))
		}
		for _, file := range p.queries {
			source += ` "` + file.Name + `"`
		}
		write(p.name()+"/generate.go", source+"\n")
	}
	run := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = module, append(os.Environ(), "GOWORK=off", "GOFLAGS=-mod=mod "+os.Getenv("GOFLAGS"))
		var problems strings.Builder
		cmd.Stderr = &problems
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &problems)
		}
		return string(out)
	}
	run("mod", "edit", "-module", "user", "-require", "github.com/gqc-dev/gqc@v0.0.0", "-replace", "github.com/gqc-dev/gqc="+root)
	run("generate", "./...")
	for _, p := range compilingProjects(t) {
		outputs, err := p.generate()
		must(t, err)
		for i := range outputs {
			outputs[i].Path = filepath.Join(module, p.name(), filepath.Base(outputs[i].Path))
		}
		if stale := outputs.Stale(); len(stale) > 0 {
			t.Errorf("go generate wrote other bytes than the golden ones: %v", stale)
		}
	}
	run("build", "./...")
	const want = `[{"region":"west","orders":1,"revenue":30.00},{"region":"north","orders":2,"revenue":3.75}]
[{"region":"north","orders":1,"revenue":2.50}]
{"net":16.8750,"sum(weight)":null,"avg(weight)":null,"min(status)":"paid","max(placed)":"2024-03-04T05:06:07Z"}
{"a b":1,"a_b":2,"ab2":3,"AB2":4,"AB4":6,"X":"tick","go":7,"日本":8,"NewLine":"nine","*/":"` + "`" + `\"*/\\n\\\n+build ignore\n//go:build ignore\n"}
[{"id":1,"user_id":7,"friend":null,"status":"new","body":{"Kind":"click"},"wait":3,"device":{"os":"linux","ScreenPx":[4,3],"X":1.5},` +
		`"items":[{"sku":"a","tags":["b"]}],"wished":[null],"counts":{"k":2},"blobs":[{"key":"eA==","value":"2024-01-02"}]}]
{"id":7,"next":8,"the total":1,"row":{"id":7,"pair":{"element1":1,"element2":"a"}},"same":[{"id":7,"pair":{"element1":2,"element2":"b"}}]}
{"vector":[0.5,1],"place":{"x":4,"names":[]}}
`
	if got := run("run", "."); got != want {
		t.Errorf("the program printed\n%swant\n%s", got, want)
	}
}
