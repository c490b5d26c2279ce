package main

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/gqc-dev/gqc/runtime"
)

var update = flag.Bool("update", false, "rewrite the listing of the API")

const listingPath = "../../golden/testdata/api.txt"

func currentAPI(t *testing.T) []string {
	return slices.Sorted(slices.Values(append(listPackages(t), listCommand(rootCommand(runtime.Options{}))...)))
}

// The listing makes each change of the API show in a review. One that a program could notice also belongs in CHANGELOG.md.
func TestTheAPIIsAsListed(t *testing.T) {
	current := currentAPI(t)
	if *update {
		if err := os.WriteFile(listingPath, []byte(strings.Join(current, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(listingPath)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, line := range listed {
		if !slices.Contains(current, line) {
			t.Errorf("this has changed or gone; if that is meant, run make golden: %s", line)
		}
	}
	for _, line := range current {
		if !slices.Contains(listed, line) {
			t.Errorf("this is new; if that is meant, run make golden: %s", line)
		}
	}
}

// listedName finds the name in a line of the listing: a flag's, a command's, a method's, or a package-level one.
var listedName = regexp.MustCompile(`^command (?:.* )?(\S+)$|^func \(.*?\)\.(\w+)|^\w+ \w+\.(\w+)`)

// The fields of a struct are left to its Go comments.
func TestTheDocsNameAllThatIsListed(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	documented := map[string]bool{}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, code := range regexp.MustCompile("(?s)```.*?```|`.*?`").FindAllString(string(text), -1) {
			for _, word := range regexp.MustCompile(`[-\w]+`).FindAllString(code, -1) {
				documented[word] = true
			}
		}
	}
	listing, err := os.ReadFile(listingPath)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		match := listedName.FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			t.Errorf("there is no name in %s", line)
		} else if name := strings.Join(match[1:], ""); !documented[name] {
			t.Errorf("document %s, or take it out of the API: %s", name, line)
		}
	}
}

func listCommand(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if lines = append(lines, lines[0]+" --"+f.Name); f.Shorthand != "" {
			lines = append(lines, lines[0]+" -"+f.Shorthand)
		}
	})
	for _, child := range cmd.Commands() {
		lines = append(lines, listCommand(child)...)
	}
	return lines
}

func listPackages(t *testing.T) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes, Dir: "../.."}, ".", "./runtime", "./runtime/arrowio", "./server", "./sqldriver")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("cannot load the packages:", err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, listObject(object)...)
			}
		}
	}
	return lines
}

func listObject(object types.Object) []string {
	short := (*types.Package).Name
	if c, ok := object.(*types.Const); ok {
		return []string{types.ObjectString(c, short) + " = " + c.Val().String()}
	}
	named, ok := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !ok || !isType {
		return []string{types.ObjectString(object, short)}
	}
	lines := []string{"type " + types.TypeString(named, short)}
	if fields, ok := named.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprint(lines[0], " ", types.ObjectString(field, short), " ", fields.Tag(i))))
			}
		}
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, types.ObjectString(method, short))
		}
	}
	return lines
}
