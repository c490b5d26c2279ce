package main

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"github.com/gqc-dev/gqc/runtime"
)

var update = flag.Bool("update", false, "add what is new to the listing of the supported API")

const listingPath = "../../golden/testdata/api.txt"

// Nothing takes a line out of the listing: a program may depend on any of them.
func TestTheSupportedAPIOnlyGrows(t *testing.T) {
	text, err := os.ReadFile(listingPath)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	current := append(listPackages(t), listCommand(rootCommand(runtime.Options{}))...)
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("this has changed or gone: %s", line)
		}
	}
	added := slices.DeleteFunc(current, func(line string) bool { return slices.Contains(recorded, line) })
	if *update {
		err = os.WriteFile(listingPath, []byte(strings.Join(slices.Sorted(slices.Values(append(recorded, added...))), "\n")+"\n"), 0o666)
	} else if len(added) > 0 {
		err = fmt.Errorf("run make golden if these are to be kept for ever:\n%s", strings.Join(added, "\n"))
	}
	if err != nil {
		t.Error(err)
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
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes, Dir: "../.."}, ".", "./runtime", "./runtime/arrowio", "./sqldriver")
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
			if field := fields.Field(i); field.Exported() && field.Name() != "Testing" {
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
