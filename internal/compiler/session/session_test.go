package session

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/runtime"
)

func openBase(t *testing.T) *Base {
	engine, err := runtime.Open(runtime.Options{Device: runtime.CPU})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = engine.Close() })
	return &Base{Engine: engine}
}

func run(t *testing.T, s *Session, base *Base, sql string) error {
	statements, err := frontend.Parse(frontend.File{Text: sql})
	if err == nil {
		_, err = s.Execute(t.Context(), base, statements[0], nil)
	}
	return err
}

func TestATableIsFreedOnceNothingHasIt(t *testing.T) {
	base := openBase(t)
	for _, sql := range []string{"DROP TABLE t", "CREATE OR REPLACE TEMP TABLE t AS FROM t", ""} {
		var s Session
		if err := errors.Join(run(t, &s, base, "CREATE TEMP TABLE t AS SELECT 1"), run(t, &s, base, "FROM t")); err != nil {
			t.Fatal(err)
		}
		scope, _ := s.Enter(base)
		read := func() error {
			return run(t, new(Session), &Base{Engine: base.Engine, Tables: scope.Tables()}, "FROM t")
		}
		if sql == "" {
			s.Close()
		} else if err := run(t, &s, base, sql); err != nil {
			t.Fatal(err)
		}
		before := read()
		scope.Leave()
		if after := read(); before != nil || !errors.Is(after, runtime.ErrDropped) {
			t.Errorf("after %q, to read the old rows gives %v within the scope, and %v once that is left", sql, before, after)
		}
	}
}

func TestAFullSessionOnlyReplacesAndDrops(t *testing.T) {
	base := openBase(t)
	s := &Session{state: state{entries: map[key]*entry{}}}
	for i := range maxDefinitions {
		name := "v" + strconv.Itoa(i)
		s.state.entries[keyOf(frontend.KindView, name)] = &entry{Create: &frontend.Create{Kind: frontend.KindView, Name: name}}
	}
	const create = "CREATE VIEW more AS SELECT 1"
	if err := run(t, s, base, create); err == nil || !strings.Contains(err.Error(), "DROP some") {
		t.Errorf("one more gives %v", err)
	}
	if err := errors.Join(run(t, s, base, "CREATE OR REPLACE VIEW v0 AS SELECT 1"), run(t, s, base, "DROP VIEW v1"), run(t, s, base, create)); err != nil {
		t.Error(err)
	}
}
