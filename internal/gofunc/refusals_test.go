package gofunc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const prelude = `package p

import ("fmt"; "os"; "strings"; "time")

var _, _, _, _ = fmt.Errorf, os.Getpid, strings.Index, time.January

`

func translate(t *testing.T, source string) error {
	path := filepath.Join(t.TempDir(), "f.go")
	if err := os.WriteFile(path, []byte(prelude+source+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := InFiles(path)
	return err
}

func TestWhatIsOutsideTheSubsetIsRefusedWhereItStands(t *testing.T) {
	const others = "\nfunc g() {}\nvar counter int\nvar changed = 1\nfunc change() { changed++ }" +
		"\nfunc forever(f func()) { forever(func() { f() }) }\nfunc with[T any](x T, f func(T)) { f(x) }"
	for body, want := range map[string]string{
		"go g()":                         "9:1: a go statement",
		"defer g()":                      "9:1: defer",
		"select {}":                      "9:1: select",
		"again: if n > 0 { goto again }": "9:19: goto",
		"n = F(n - 1)":                   "9:5: recursion",
		"forever(g)":                     "recursion",
		"type f func(f); h := func(h f) { h(h) }; h(h)":     "9:34: recursion",
		"with(n, func(int) { with(.5, func(float64) {}) })": "9:21: calling a generic function for other types",
		"n = len(append([]int{1}, n))":                      "9:9: append",
		"n = len(fmt.Sprint(n))":                            "fmt.Sprint",
		"n = len(strings.Fields(\"a b\"))":                  "strings.Fields",
		"n = os.Getpid()":                                   "os",
		"n = time.Now().Second()":                           "time.Now",
		"n = len(make([]int, n))":                           "9:",
		"counter++":                                         "9:1: a gqc function can assign only to its own variables",
		"n += changed":                                      "changed",
		"m := map[int]int{}; m[n] = 1":                      "9:21: a gqc function can assign only to its own variables",
		"var big [2000]int; big[n] = 1":                     "at most 1024 values",
		"var huge [1 << 30]int; n = huge[n]":                "more than 65536 values",
		"var c complex128; _ = c":                           "complex128",
		"var c chan int; n = <-c":                           "chan int",
		"var x any = n; n = x.(int)":                        "9:",
		"n = undeclared":                                    "9:5: undefined: undeclared",
		"for range map[int]int{1: 2} { n++ }":               "9:1: a range over a map",
		"s := []int{1}; s = []int{n}; n = s[0]":             "gets its value where it is declared",
	} {
		err := translate(t, "//gqc:function\nfunc F(n int) int {\n"+body+"\nreturn n }"+others)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "f.go:") {
			t.Errorf("%s\n gives %v, want %s", body, err, want)
		}
	}
}

func TestWhatSQLCannotCallIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"//gqc:function\nfunc F(n int) {}":                                                       "returns one value, or one and an error",
		"//gqc:function\nfunc F(n int) (int, bool) { return n, true }":                           "for NULL, return a runtime.Null",
		"//gqc:function\nfunc F(n ...int) int { return 0 }":                                      "variadic",
		"//gqc:function\nfunc F[T any](n T) int { return 0 }":                                    "generic",
		"type T int\n//gqc:function\nfunc (T) F() int { return 0 }":                              "method",
		"//gqc:function\nfunc F(n []int) []int { return n }":                                     "cannot return a slice",
		"//gqc:function\nfunc F(n []int) int { n[0] = 1; return 0 }":                             "a list that SQL has passed",
		"type T struct{ Kids []T }\n//gqc:function\nfunc F(t T) int { return 0 }":                "holds itself",
		"//gqc:function\nfunc F(n *int) int { return 0 }":                                        "SQL cannot pass or take a *int",
		"//gqc:function\nfunc F(n int) int":                                                      "needs a body",
		"// gqc:function\nfunc F(n int) int { return n }":                                        "f.go:7:1",
		"//gqc:function\n\nfunc F(n int) int { return n }":                                       "f.go:7:1",
		"//gqc:function a-b\nfunc F(n int) int { return n }":                                     "a-b",
		"//gqc:function\nfunc F() int { return 1 }\n//gqc:function f\nfunc G() int { return 2 }": "f.go:10",
	} {
		if err := translate(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n gives %v, want %s", source, err, want)
		}
	}
}

func TestCallsThatMultiplyAreRefusedQuickly(t *testing.T) {
	source := "//gqc:function\nfunc F(n int) int { return f" + strings.Repeat("x", 60) + "(n) }\nfunc f(n int) int { return n*n + 1 }\n"
	for depth := range 60 {
		inner := "f" + strings.Repeat("x", depth)
		source += "func " + inner + "x(n int) int { return " + inner + "(" + inner + "(n)) }\n"
	}
	if err := translate(t, source); err == nil || !strings.Contains(err.Error(), "more than 100000 operations") {
		t.Errorf("it gives %v", err)
	}
}
