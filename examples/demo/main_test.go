package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestDemo(t *testing.T) {
	folder := t.TempDir()
	for _, args := range [][]string{
		{"run", "./makedata", folder},
		{"tool", "gqc", "compile", "--check", "reports/schema.sql", "reports/queries.sql"},
	} {
		if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
	}
	var out strings.Builder
	if err := report(t.Context(), &out, folder); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`west +125878 orders +12745164.84\n`).MatchString(out.String()) {
		t.Errorf("the demo printed\n%s", &out)
	}
}
