package ir_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/ir"
)

const sound = `gqc ir 1

query q in "q.sql"
column n BIGINT
state s0: groups [i64] accumulate [sum i64]
state s1: result [i64]

pipeline p0: scan t [a BIGINT]
  v1 = col a : i64
  v2 = gt v1, 0 : bool
  if v2 {
    g3 = group s0 [v1]
    v4 = add v1, 1 : i64
    accumulate g3.0 v4
  }

pipeline p1: read s0
  v1 = field 1 : i64
  append s1 [v1]
`

const joining = `gqc ir 1

query q in "q.sql"
column n BIGINT
state s0: table [i64, i64] keys 1
state s1: result [i64]

pipeline p0: once
  insert s0 [1, 2] findable true

pipeline p1: once
  r1, v2 = any s0 [1]
  r3 = outer s0 [2] where {
    v4 = load 1 r3 : i64
    v5 = gt v4, 0 : bool
    yield v5
  } do {
    v6 = load 0 r3 : i64
    append s1 [v6]
  }
`

func TestTextReadsBack(t *testing.T) {
	for _, text := range []string{sound, joining} {
		if program, err := ir.Parse(text); err != nil || program.String() != text {
			t.Fatalf("%v\n%s", err, program)
		}
	}
}

func TestUnsoundTextIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"gqc ir 1", "gqc ir 99", "upgrade gqc"},
		{"add v1", "teleport v1", `line 13: unknown op "teleport"`},
		{"gt v1, 0", "gt v1, true", "gt: its operands do not suit it"},
		{"gt v1, 0 : bool", "gt v1, 0 : i64", "it gives bool, not i64"},
		{"col a", "col b", "col: its operands do not suit it"},
		{"field 1", "field 2", "field: its operands do not suit it"},
		{"g3.0", "g3.1", "accumulate: its operands do not suit it"},
		{"g3.0 v4\n  }", "g3.0 v4\n  }\n  accumulate g3.0 v1", "already has one"},
		{"\n    accumulate g3.0 v4\n  }", "\n  }\n  accumulate g3.0 v1", "not in scope"},
		{"append s1 [v1]", "append s1 [v1, v1]", "got (i64, i64), want (i64)"},
		{"append s1 [v1]", "g2 = group s0 [v1]", "which has been read"},
		{"read s0", "read s1", "it reads the result"},
		{"read s0", "read s7", "no state s7"},
		{"groups [i64]", "groups [f64]", "a float cannot be a key"},
		{"n BIGINT", "n VARCHAR", "does not match the query's columns"},
		{"keys 1", "keys 3", "more keys than fields"},
		{"any s0 [1]", "any s0 []", "got (), want (i64)"},
		{"any s0 [1]", "any s1 []", "which has been read"},
		{"load 1 r3", "load 2 r3", "load: its operands do not suit it"},
		{"load 1 r3", "load 1 r1", "not in scope"},
		{"yield v5", "mark r3\n    yield v5", "mark: not allowed in this region"},
		{"append s1 [v6]", "append s1 [v4]", "not in scope"},
		{"append s1 [v6]", "insert s0 [v6, v6] findable true", "which has been read"},
	} {
		text := joining
		if strings.Contains(sound, c[0]) {
			text = sound
		}
		if _, err := ir.Parse(strings.Replace(text, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: the error is %v, and should say %q", c[1], err, c[2])
		}
	}
}

func TestTextThatIsCutShortNeverPanics(t *testing.T) {
	text := sound + strings.TrimPrefix(joining, "gqc ir 1")
	for end := range len(text) {
		if program, err := ir.Parse(text[:end]); (program == nil) == (err == nil) {
			t.Errorf("%d bytes give %v and %v", end, program, err)
		}
	}
}

// Whatever is accepted must print as text that reads back the same, and be fit for the emitter.
func FuzzParse(f *testing.F) {
	f.Add(sound)
	f.Add(joining)
	examples, _ := filepath.Glob("../examples/*/*/*.gqc.ir")
	for _, path := range examples {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, err := ir.Parse(text)
		if err != nil {
			return
		}
		if again, err := ir.Parse(program.String()); err != nil || again.String() != program.String() {
			t.Fatalf("%v\n%s", err, program)
		}
		for _, q := range program.Queries {
			ptx.Emit([]ptx.Unit{{Query: q}})
		}
	})
}
