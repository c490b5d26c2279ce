// Package gqc runs SQL that is known only at run time, over Parquet, on a GPU or on the CPU.
// For SQL that is known when you build, "gqc compile" writes a typed package instead.
package gqc

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/internal/testhook"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// Context is an engine and its tables. Its SQL reads those, and files in the folders that are allowed, and nothing else.
// It writes only where AllowWriting lets it.
// Any number of goroutines may use it at once.
type Context struct {
	engine  *runtime.Engine
	options compiler.Options
	plans   *planCache
	// own is the session of Query and Exec.
	own *Session

	// listing is held while the folders are listed.
	listing sync.Mutex

	mu      sync.Mutex
	named   compiler.Sources
	folders *tableFolders
	// tables has the named ones and those of the folders. It is replaced, never changed.
	tables    compiler.Sources
	allowed   session.Confinement
	functions []*ir.UserFunction                 // replaced, never changed
	models    *lru.Cache[string, *runtime.Model] // by their paths
}

// Open starts an engine with no tables.
func Open(options runtime.Options) (*Context, error) {
	engine, err := runtime.Open(options)
	if err != nil {
		return nil, err
	}
	c := &Context{engine: engine, plans: newPlanCache(), named: compiler.Sources{}, folders: &tableFolders{}}
	c.own = c.NewSession()
	hooks := testhook.Of(&options)
	c.options.Plain, c.options.WrongStatistics = hooks.PlainPlans, hooks.WrongStatistics
	c.models, _ = lru.New[string, *runtime.Model](16) // fails only for a size below 1
	return c, nil
}

// Close closes the engine, which frees the temporary tables of every session.
func (c *Context) Close() error { return c.engine.Close() }

// Engine returns the engine, which generated packages may share.
func (c *Context) Engine() *runtime.Engine { return c.engine }

// CreateTable names a source, in place of any table with that name. Its files are not read yet.
func (c *Context) CreateTable(name string, source runtime.Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.named.Set(name, source)
	c.mergeTables()
}

// AllowFolder lets SQL name the files in a folder, and below it, as in FROM 'folder/*.parquet'.
// Neither ".." nor a link leads out of the allowed folders. A path that would is an fs.ErrPermission.
func (c *Context) AllowFolder(folder string) error {
	defer c.relist(true) // links may now lead there
	c.mu.Lock()
	defer c.mu.Unlock()
	allowed, err := c.allowed.Readable.With(folder)
	if err != nil {
		return err
	}
	c.allowed.Readable = allowed
	c.models.Purge()
	return nil
}

// AllowWriting lets COPY write files in a folder and below it, and replace any that are there. It is confined as by
// AllowFolder, which is a grant of its own: neither implies the other.
func (c *Context) AllowWriting(folder string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	allowed, err := c.allowed.Writable.With(folder)
	if err != nil {
		return err
	}
	c.allowed.Writable = allowed
	return nil
}

// AddFunctions lets SQL call the functions that are marked //gqc:function in some Go files of one package.
// Each takes the place of any that has its name. Their source is translated now, so the program need not link them.
func (c *Context) AddFunctions(paths ...string) error {
	added, err := compiler.FunctionsIn(paths)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, earlier := range c.functions {
		if !slices.ContainsFunc(added, func(f *ir.UserFunction) bool { return f.Name == earlier.Name }) {
			added = append(added, earlier)
		}
	}
	c.functions = added
	return nil
}

// base returns what sessions share, as it is now.
func (c *Context) base() *session.Base {
	c.relist(false)
	c.mu.Lock()
	defer c.mu.Unlock()
	return &session.Base{
		Engine: c.engine, Tables: c.tables, Functions: c.functions, Options: c.options, Model: c.model, Confinement: new(c.allowed),
	}
}

// model returns one that the SQL names by its file, which must be in the allowed folders.
func (c *Context) model(p ir.Param, given any) any {
	path := p.Model.File
	if path == "" {
		return given
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.models.ContainsOrAdd(path, runtime.ModelFileWithin(c.allowed.Readable, path))
	model, _ := c.models.Get(path)
	return model
}
