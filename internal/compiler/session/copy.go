package session

import (
	"context"
	"fmt"
	"os"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/govalue"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/runtime"
)

// stdout is the parser's path for STDOUT.
const stdout = "/dev/stdout"

func (x *execution) copy(ctx context.Context, c *frontend.Copy) error {
	path, err := x.pathOf(c)
	if err != nil {
		return err
	}
	target, err := targetOf(path, c.Options)
	if err == nil && x.base.Confinement != nil {
		path, err = x.base.Confinement.writablePath(path, target.isDataSet)
	}
	if err == nil && target.isDataSet && target.layout.Mode == "" {
		target.layout.Mode = runtime.Append // which removes nothing, even if another writer comes first
		err = x.requireEmpty(ctx, path)
	}
	if err != nil {
		return x.statement.Errorf("%w", err)
	}
	planned, err := x.plan(ctx, c.Query)
	if err != nil {
		return err
	}
	options := x.measured(target.options...)
	switch {
	case target.isDataSet:
		err = planned.Bound.WriteDataSet(ctx, path, target.layout, options...)
	case path == stdout && x.base.Stdout != nil:
		err = planned.Bound.Write(ctx, x.base.Stdout, target.format, options...)
	default:
		err = planned.Bound.WriteFile(ctx, path, append(options, runtime.WithFormat(target.format))...)
	}
	x.outcome.Rows = x.outcome.Stats.Rows
	return err
}

func (x *execution) pathOf(c *frontend.Copy) (string, error) {
	path := c.Path
	if c.PathParam != "" {
		_, given := valueNamed(x.values, c.PathParam)
		plain, _ := govalue.Plain(given) // what has no plain value is no text
		path, _ = plain.(string)
		if path == "" {
			return "", fmt.Errorf("%w: $%s must be the path to write to", runtime.ErrParameter, c.PathParam)
		}
	}
	if path == "" {
		return "", x.statement.Errorf("the path to write to is empty")
	}
	return path, nil
}

// requireEmpty is DuckDB's rule for a data set with no mode. Other trouble with the folder is left for the write to report.
func (x *execution) requireEmpty(ctx context.Context, folder string) error {
	var isTaken bool
	if localpath.IsURL(folder) {
		_, err := x.base.Engine.Snapshot(ctx, runtime.Files(folder))
		isTaken = err == nil
	} else {
		entries, _ := os.ReadDir(folder)
		isTaken = len(entries) > 0
	}
	if isTaken {
		return fmt.Errorf("%s is not empty: add APPEND to keep its rows, OVERWRITE_OR_IGNORE to replace the partitions "+
			"that are written, or OVERWRITE to replace all", localpath.Redact(folder))
	}
	return nil
}
