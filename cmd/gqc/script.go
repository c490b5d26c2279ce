package main

import (
	"cmp"
	"context"
	"io"
	goruntime "runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// scriptFlags are how run and explain are given statements.
type scriptFlags struct {
	tableFlags
	file, schema, name string
	params, functions  []string
	// models are kept by their paths, so that each is read once.
	models  sync.Map
	session session.Session
}

const functionsUsage = "let the SQL call the functions marked //gqc:function in this Go `FILE`, or in a package's folder"

func (f *scriptFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.tableFlags.add(flags)
	flags.StringVarP(&f.file, "file", "f", "", "read the SQL from `FILE`")
	flags.StringVar(&f.schema, "schema", "", "plan from a schema `FILE`, as compile does, and not from the footers")
	flags.StringVar(&f.name, "name", "", "take only the query with this `NAME`")
	flags.StringArrayVarP(&f.params, "param", "p", nil, "`NAME=VALUE` for $NAME; also [a,b] and NULL")
	flags.StringArrayVar(&f.functions, "functions", nil, functionsUsage)
	readEnvironment(flags, "param")
}

func (f *scriptFlags) read(cmd *cobra.Command, args []string) (frontend.File, error) {
	switch {
	case len(args) > 0 && f.file != "":
		return frontend.File{}, usagef("give the SQL as an argument or with --file, not both")
	case len(args) > 0:
		return frontend.File{Name: "query", Text: args[0]}, nil
	case f.file != "" && f.file != "-":
		return readSQL(f.file)
	}
	text, err := io.ReadAll(cmd.InOrStdin())
	return frontend.File{Name: "stdin", Text: string(text)}, err
}

// parse refuses what no script can do, so that this is known before any statement runs.
func (f *scriptFlags) parse(file frontend.File) ([]*frontend.Statement, error) {
	statements, err := frontend.Parse(file)
	if err != nil {
		return nil, err
	}
	if len(statements) == 0 {
		return nil, usagef("no SQL was given")
	}
	if f.name != "" {
		statements = named(statements, f.name)
	}
	if len(statements) == 0 {
		return nil, usagef("%s has no query named %s", file.Name, f.name)
	}
	var problems []error
	for _, s := range statements {
		_, err := s.Command()
		problems = append(problems, err)
	}
	return statements, frontend.Merge(problems...)
}

// named returns the statements with a name, and the definitions and settings before them.
func named(all []*frontend.Statement, name string) (taken []*frontend.Statement) {
	end := 0
	for _, s := range all {
		command, _ := s.Command()
		switch command.(type) {
		case *frontend.Create, *frontend.Drop, *frontend.Set:
		default:
			if s.Name != name {
				continue
			}
		}
		taken = append(taken, s)
		if s.Name == name {
			end = len(taken)
		}
	}
	return taken[:end]
}

// script is some statements, and what they run on.
type script struct {
	session    *session.Session
	base       *session.Base
	statements []*frontend.Statement
	params     map[string]any
}

func (f *scriptFlags) load(cmd *cobra.Command, args []string, engine *runtime.Engine) (*script, error) {
	file, err := f.read(cmd, args)
	if err != nil {
		return nil, err
	}
	s, err := f.open(engine, file)
	if err != nil {
		return nil, err
	}
	return s, session.CheckValues(s.statements, s.params)
}

// open looks at the tables' folders afresh. The session is the same each time.
func (f *scriptFlags) open(engine *runtime.Engine, file frontend.File) (s *script, err error) {
	s = &script{session: &f.session}
	s.statements, s.params, err = f.parseWithParams(file)
	if err != nil {
		return nil, err
	}
	s.base, err = f.base(engine)
	return s, err
}

func (f *scriptFlags) parseWithParams(file frontend.File) (statements []*frontend.Statement, params map[string]any, err error) {
	params, err = f.parseParams()
	if err == nil {
		statements, err = f.parse(file)
	}
	return statements, params, err
}

func (f *scriptFlags) base(engine *runtime.Engine) (base *session.Base, err error) {
	base = &session.Base{Engine: engine, Listings: &compiler.Listings{}, Model: f.model}
	base.Tables, err = f.sources()
	if err != nil {
		return nil, err
	}
	base.Functions, err = compiler.FunctionsIn(f.functions)
	if err == nil && f.schema != "" {
		base.Schema, err = readSchema(f.schema, base.Functions)
	}
	return base, err
}

// model takes a model's parameter for the path of its file.
func (f *scriptFlags) model(p ir.Param, given any) any {
	named, _ := given.(string)
	path := cmp.Or(p.Model.File, named)
	if path == "" {
		return given
	}
	model, _ := f.models.LoadOrStore(path, runtime.ModelFile(path))
	return model
}

func (f *scriptFlags) parseParams() (map[string]any, error) {
	params := map[string]any{}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		name = strings.ToLower(strings.TrimPrefix(name, "$"))
		if _, repeated := params[name]; !ok || name == "" || repeated {
			return nil, usagef("--param takes NAME=VALUE, once for each name, not %q", param)
		}
		params[name] = value
		if value == "NULL" {
			params[name] = nil
		}
	}
	return params, nil
}

// query is a statement that has been compiled.
type query struct {
	*session.Planned
	// planning is an even share of the time that planning it and its neighbours took.
	planning time.Duration
}

// each goes through the script. Queries that follow one another are compiled together, so that all their
// mistakes are reported before any runs. Any other statement may change what the later ones mean.
func (s *script) each(ctx context.Context, onQueries func([]query) error, onOther func(*frontend.Statement) error) error {
	for rest := s.statements; len(rest) > 0; {
		count := 0
		for count < len(rest) && rest[count].IsQuery() {
			count++
		}
		if count == 0 {
			if err := onOther(rest[0]); err != nil {
				return err
			}
			rest = rest[1:]
			continue
		}
		queries, err := s.plan(ctx, rest[:count]...)
		if err != nil {
			return err
		}
		if err := onQueries(queries); err != nil {
			return err
		}
		rest = rest[count:]
	}
	return nil
}

// execute runs a statement that is no query.
func (s *script) execute(ctx context.Context, statement *frontend.Statement, options ...runtime.CallOption) (session.Outcome, error) {
	outcome, err := s.session.Execute(ctx, s.base, statement, s.params, options...)
	if _, wrote := outcome.Command.(*frontend.Copy); wrote {
		s.base.Listings = &compiler.Listings{}
	}
	return outcome, err
}

// plan compiles queries side by side. One that is repeated is compiled once, so its errors have
// the positions of the first, which also runs first.
func (s *script) plan(ctx context.Context, statements ...*frontend.Statement) ([]query, error) {
	start := time.Now()
	scope, err := s.session.Enter(s.base)
	if err != nil {
		return nil, err
	}
	defer scope.Leave()
	type text struct{ name, sql string }
	firsts := map[text]int{}
	queries := make([]query, len(statements))
	problems := make([]error, len(statements))
	var planners errgroup.Group
	planners.SetLimit(goruntime.GOMAXPROCS(0))
	for i, statement := range statements {
		if _, isRepeated := firsts[text{statement.Name, statement.SQL}]; isRepeated {
			continue
		}
		firsts[text{statement.Name, statement.SQL}] = i
		planners.Go(func() error {
			queries[i].Planned, problems[i] = scope.Plan(ctx, statement, s.params)
			return nil
		})
	}
	_ = planners.Wait() // the problems have the errors
	share := time.Since(start) / time.Duration(len(statements))
	for i, statement := range statements {
		queries[i] = query{queries[firsts[text{statement.Name, statement.SQL}]].Planned, share}
	}
	return queries, frontend.Merge(problems...)
}
