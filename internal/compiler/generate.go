package compiler

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gogen "github.com/gqc-dev/gqc/codegen/go"
	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/cuda/prebuilt"
	"github.com/gqc-dev/gqc/internal/gofunc"
	"github.com/gqc-dev/gqc/ir"
)

func baseName(file frontend.File) string {
	return strings.TrimSuffix(filepath.Base(file.Name), filepath.Ext(file.Name))
}

// Destination is the package to generate.
type Destination struct {
	Folder, Package string
	// Archs are those to compile kernels for, as 90 for sm_90.
	Archs []int
	// TimeZone is that of its queries, as Options has it.
	TimeZone string
}

// Generate compiles files of queries for a package. It reports every mistake at once.
func Generate(ctx context.Context, schemaFile frontend.File, queryFiles []frontend.File, to Destination) (Outputs, error) {
	functions, err := gofunc.InFolder(to.Folder)
	if err != nil {
		return nil, err
	}
	schema, err := frontend.ParseSchema(schemaFile, functions...)
	if err != nil {
		return nil, err
	}
	var problems []error
	var goNames []string
	var obsolete Outputs
	compiled := make([][]*Unit, len(queryFiles))
	for i, file := range queryFiles {
		name := gogen.FileName(gogen.Base(baseName(file)))
		other := slices.IndexFunc(goNames, func(other string) bool { return strings.EqualFold(other, name) })
		if other >= 0 {
			problems = append(problems, fmt.Errorf("%s: a query file needs a name of its own, and %s makes %s too", file.Name, queryFiles[other].Name, name))
		}
		goNames = append(goNames, name)
		obsolete = append(obsolete, misnamed(to.Folder, baseName(file))...)
		compiled[i], err = compileFile(ctx, file, schema, Options{TimeZone: to.TimeZone})
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	replaced := slices.Clone(goNames)
	for _, o := range obsolete {
		replaced = append(replaced, filepath.Base(o.Path))
	}
	target, err := readTarget(to, replaced, schema, compiled)
	if err != nil {
		return nil, err
	}
	var outputs Outputs
	for i, units := range compiled {
		file := gogen.File{Base: gogen.Base(baseName(queryFiles[i])), Prebuilt: len(to.Archs) > 0}
		var queries []*ir.Query
		for _, unit := range units {
			file.Queries = append(file.Queries, unit.glue())
			queries = append(queries, unit.Query)
		}
		source, err := target.Add(goNames[i], file)
		if err != nil {
			return nil, err
		}
		stem, cudaText := filepath.Join(to.Folder, file.Base+".gqc"), CUDA(units...)
		outputs = append(outputs, Output{Path: filepath.Join(to.Folder, goNames[i]), Text: source})
		outputs = append(outputs, Output{Path: stem + ".cu", Text: []byte(cudaText)}, Output{Path: stem + ".ir", Text: []byte(IR(units...))})
		if file.Prebuilt {
			outputs = append(outputs, Output{Path: stem + ".zip", kernels: new(prebuilt.NewPlan(queries, cudaText, to.Archs))})
		}
	}
	name, source, err := target.Querier()
	if err != nil {
		return nil, err
	}
	outputs = append(outputs, Output{Path: filepath.Join(to.Folder, name), Text: source})
	return append(outputs, obsolete...), nil
}

// readTarget also checks the Go types that comments declare.
func readTarget(to Destination, replaced []string, schema *frontend.Schema, compiled [][]*Unit) (*gogen.Target, error) {
	var tables []*ir.Table
	var declared []*frontend.GoType
	for _, table := range schema.Tables {
		rest := &ir.Table{Name: table.Name}
		for _, c := range table.Columns {
			if own := schema.GoType(table.Name, c.Name); own != nil {
				declared = append(declared, own)
			} else {
				rest.Columns = append(rest.Columns, c)
			}
		}
		tables = append(tables, rest)
	}
	for _, unit := range slices.Concat(compiled...) {
		declared = append(declared, unit.goTypes.Declared...)
	}
	target, err := gogen.ReadTarget(to.Folder, to.Package, replaced, tables)
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, own := range declared {
		if err := target.CheckOwnType(own.Type, own.For); err != nil {
			problems = append(problems, own.Errorf("%v", err))
		}
	}
	return target, errors.Join(problems...)
}

// misnamed finds generated files that have a query file's own name, where Go cannot build that
// everywhere. On some system they would declare everything twice.
func misnamed(folder, name string) (found Outputs) {
	base := gogen.Base(name)
	for _, proper := range []string{gogen.FileName(base), base + ".gqc.cu", base + ".gqc.ir"} {
		own := name + ".gqc" + filepath.Ext(proper)
		if own == proper {
			continue
		}
		path := filepath.Join(folder, own)
		text, _ := os.ReadFile(path) // most often there is none
		if bytes.HasPrefix(text, []byte(gogen.Header)) {
			found = append(found, Output{Path: path, obsolete: true})
		}
	}
	return found
}

func compileFile(ctx context.Context, file frontend.File, schema *frontend.Schema, options Options) (units []*Unit, err error) {
	statements, err := frontend.Parse(file)
	if err == nil && len(statements) == 0 {
		return nil, fmt.Errorf("%s holds no queries", file.Name)
	}
	problems, named := []error{err}, map[string]bool{}
	for _, s := range statements {
		if s.Name == "" {
			problems = append(problems, s.Errorf(`a query needs a line above it such as "-- name: MyQuery :many"`))
		} else if named[gogen.Exported(s.Name)] {
			problems = append(problems, s.Errorf("another query is named %s", s.Name))
		}
		named[gogen.Exported(s.Name)] = true
		unit, err := Compile(ctx, s, schema, options)
		if err == nil {
			unit.goTypes, err = frontend.BindGoTypes(ctx, s, schema)
		}
		problems = append(problems, err)
		if err == nil {
			unit.Query.File = filepath.Base(file.Name) // so that the output does not depend on where it is made
			units = append(units, unit)
		}
	}
	return units, frontend.Merge(problems...)
}
