package compiler

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	gogen "github.com/gqc-dev/gqc/codegen/go"
	"github.com/gqc-dev/gqc/codegen/ptx"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/fuse"
	"github.com/gqc-dev/gqc/internal/base/gotype"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// Unit is a compiled statement.
type Unit struct {
	Statement *frontend.Statement
	Plan      *ir.Plan
	Query     *ir.Query

	goTypes frontend.GoTypes // only for a generated package
}

// Options change how a statement is compiled.
type Options struct {
	fuse.Options
	// NullParams names parameters that must accept NULL.
	NullParams []string
	// OwnTypes are the parameters that take the type of their value, as ForValues finds them.
	OwnTypes []ir.Field
	// TimeZone is the session's, as zone.Canonical gives it.
	TimeZone string
}

func (o Options) givenParams() []ir.Field {
	given := slices.Clone(o.OwnTypes)
	for _, name := range o.NullParams {
		given = append(given, ir.Field{Name: name, Nullable: true})
	}
	return given
}

// Compile binds and lowers a statement.
func Compile(ctx context.Context, s *frontend.Statement, catalog frontend.Catalog, options Options) (unit *Unit, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case ir.Cancelled:
			unit, err = nil, problem.Cause
		case ir.TooLarge:
			unit, err = nil, s.Errorf("%v", problem)
		default:
			unit, err = nil, s.Errorf("internal error: %v", problem)
		}
	}()
	files := filesBeneath(catalog)
	if files != nil {
		files.anticipate(s)
	}
	unit = &Unit{Statement: s}
	unit.Plan, err = frontend.Bind(ctx, s, catalog, options.givenParams()...)
	if err != nil {
		return nil, err
	}
	if files != nil && options.TimeZone != "" {
		if err := files.checkReadersInZone(); err != nil {
			return nil, s.Errorf("%v", err)
		}
	}
	unit.Plan.Zone = options.TimeZone
	unit.Query, err = fuse.Compile(unit.Plan, options.Options)
	if err != nil {
		return nil, err
	}
	return unit, nil
}

// filesBeneath returns nil unless a catalog's tables are described by their files.
func filesBeneath(catalog frontend.Catalog) *FileCatalog {
	if overlay, ok := catalog.(frontend.Overlay); ok {
		return filesBeneath(overlay.Beneath())
	}
	files, _ := catalog.(*FileCatalog)
	return files
}

// IR returns the text of a .gqc.ir file.
func IR(units ...*Unit) string {
	program := &ir.Program{}
	for _, unit := range units {
		program.Queries = append(program.Queries, unit.Query)
	}
	return fmt.Sprintf("%s\n%s", gogen.Header, program)
}

// CUDA returns the text of a .gqc.cu file.
func CUDA(units ...*Unit) string {
	var emitted []ptx.Unit
	for _, unit := range units {
		emitted = append(emitted, ptx.Unit{Query: unit.Query, SQL: localpath.Mask(unit.Statement.SQL)})
	}
	return ptx.Emit(emitted)
}

// Program loads the unit from the text of its IR, as a generated package would. It has no CUDA, so its
// kernels are emitted only for a GPU, and in a form that other queries share.
func (u *Unit) Program() *runtime.Program { return runtime.NewProgram(IR(u), "") }

// Tables returns the names of the tables that the unit scans.
func (u *Unit) Tables() (names []string) {
	seen := map[string]bool{}
	for _, p := range u.Query.Pipelines {
		if p.Scan != nil && !seen[p.Scan.Table] {
			seen[p.Scan.Table] = true
			names = append(names, p.Scan.Table)
		}
	}
	return names
}

func (u *Unit) glue() gogen.Query {
	q := gogen.Query{Query: u.Query, Returns: cmp.Or(u.Statement.Returns, "many"), Doc: u.Statement.Doc, SQL: u.Statement.SQL}
	q.ColumnTypes, q.ParamTypes = map[int]*gotype.Type{}, map[string]*gotype.Type{}
	for i, t := range u.goTypes.Columns {
		if t != nil {
			q.ColumnTypes[i] = t.Type
		}
	}
	for name, t := range u.goTypes.Params {
		q.ParamTypes[name] = t.Type
	}
	return q
}
