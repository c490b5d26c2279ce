// Package session runs the statements of scripts, for the command line, gqc.Context and database/sql alike.
//
// A [Session] holds what its statements have defined: views, macros, temporary tables and settings. What sessions
// share is a [Base], which the caller gives with each statement: the engine, the program's tables, and the confinement.
// A statement is compiled in a [Scope], which is both of those at one moment.
//
// What must hold:
//
//   - A session's state is replaced, never changed, so a statement sees all of another's effect or none.
//   - A temporary table is freed once no state or scope has it, and no query reads it.
//   - Confined SQL changes nothing that the program set: no table, function, limit or folder.
package session

import (
	"errors"
	"io"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// Base is what lies beneath a session.
type Base struct {
	Engine    *runtime.Engine
	Tables    compiler.Sources
	Functions []*ir.UserFunction
	// Schema, if set, describes the tables in place of their files.
	Schema *frontend.Schema
	// Listings, if set, are shared by the statements, which then do not see a change of the files.
	Listings *compiler.Listings
	Options  compiler.Options
	// Defaults are for every run, and yield to the session's settings.
	Defaults []runtime.CallOption
	// Model returns the value of a model's parameter, given what the caller has for it, if anything.
	Model func(p ir.Param, given any) any

	// Confinement is nil for SQL that is as free as its user.
	Confinement *Confinement
	// KeepsBuiltIns refuses a macro that would hide a built-in function.
	KeepsBuiltIns bool
	// Stdout, if set, takes COPY TO STDOUT.
	Stdout io.Writer
}

// ErrClosed is the error of a statement that is given to a closed session.
var ErrClosed = errors.New("the session is closed")

// Session may be used by any number of goroutines at once. Its zero value has no definitions.
type Session struct {
	mu     sync.Mutex
	state  state
	closed bool
}

type state struct {
	// version differs between any two states of any sessions that have different definitions. It is 0 for none.
	version  uint64
	entries  map[key]*entry
	settings map[string]setting
	// timeZone is valid once SET has given one. Unlike the other settings, it changes what a statement compiles to.
	timeZone runtime.Null[string]
}

var versions atomic.Uint64

// key is a name in lower case, in the space of its kind. Views are in that of tables.
type key struct {
	space frontend.Kind
	name  string
}

func keyOf(kind frontend.Kind, name string) key {
	if kind == frontend.KindView {
		kind = frontend.KindTable
	}
	return key{kind, strings.ToLower(name)}
}

// entry is one definition.
type entry struct {
	*frontend.Create
	// A temporary table has these.
	rows      *runtime.TempTable
	described *ir.Table
	// users counts the session, and the scopes that may yet bind a query to the rows.
	users atomic.Int64
}

func (e *entry) release() {
	if e != nil && e.users.Add(-1) == 0 && e.rows != nil {
		e.rows.Close()
	}
}

// with returns the state in which a key has another entry, or with nil none.
func (s state) with(k key, e *entry) state {
	entries := make(map[key]*entry, len(s.entries)+1)
	maps.Copy(entries, s.entries)
	entries[k] = e
	if e == nil {
		delete(entries, k)
	}
	s.entries, s.version = entries, 0
	if len(entries) > 0 {
		s.version = versions.Add(1)
	}
	return s
}

// put replaces an entry. The session is locked.
func (s *Session) put(k key, e *entry) {
	old := s.state.entries[k]
	if e != nil {
		e.users.Add(1)
	}
	s.state = s.state.with(k, e)
	old.release()
}

// change calls apply with the session locked.
func (s *Session) change(apply func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return ErrClosed
	}
	return apply()
}

// IsBlank reports whether the session has no definition and no setting.
func (s *Session) IsBlank() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.state.entries) == 0 && len(s.state.settings) == 0 && !s.state.timeZone.Valid
}

// Close drops all that the session has. Queries that have been bound can finish.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.state.entries {
		e.release()
	}
	s.state, s.closed = state{}, true
}
