package compiler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/ir"
	"github.com/gqc-dev/gqc/runtime"
)

// CheckSchema reports each column of a schema file that the sources' footers do not fit. notes are differences that do no harm.
func CheckSchema(ctx context.Context, engine *runtime.Engine, schema *frontend.Schema, sources Sources) (notes []string, err error) {
	for _, table := range schema.Tables {
		_, source := sources.Find(table.Name)
		if source == nil {
			err = errors.Join(err, fmt.Errorf("table %s: no files were given for it", table.Name))
			continue
		}
		snapshot, problem := engine.Snapshot(ctx, source)
		if problem == nil {
			problem = snapshot.Err()
		}
		if problem != nil {
			err = errors.Join(err, fmt.Errorf("table %s: %w", table.Name, problem))
			continue
		}
		found := snapshot.Columns()
		for _, c := range table.Columns {
			i := slices.IndexFunc(found, func(other runtime.Column) bool { return strings.EqualFold(other.Name, c.Name) })
			if i < 0 {
				err = errors.Join(err, fmt.Errorf("table %s: no file has the column %q", table.Name, c.Name))
			} else if found = slices.Delete(found, i, i+1); c.Unsupported == "" {
				err = errors.Join(err, engine.Prepare(ctx, scanOf(table.Name, c.Field), Sources{table.Name: snapshot}))
			}
		}
		var undeclared []string
		for _, c := range found {
			undeclared = append(undeclared, strconv.Quote(c.Name))
		}
		if len(undeclared) > 0 {
			notes = append(notes, fmt.Sprintf("table %s: the schema file lacks %s", table.Name, strings.Join(undeclared, ", ")))
		}
	}
	return notes, err
}

// scanOf returns a program that only reads a column. Its query's name is what errors start with.
func scanOf(table string, column ir.Field) *runtime.Program {
	columns := []ir.Field{column}
	return (&Unit{Statement: &frontend.Statement{}, Query: &ir.Query{
		Name: "table " + table, Columns: columns, States: []*ir.State{{Kind: ir.Result, Fields: ir.ResultReps(columns)}},
		Pipelines: []*ir.Pipeline{{Scan: &ir.TableScan{Table: table, Columns: columns}, Body: &ir.Region{}}},
	}}).Program()
}
