package sqldriver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"strconv"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/base/govalue"
)

var errNoTransactions = errors.New("gqc has no transactions")

type conn struct {
	session *gqc.Session
	// owned is nil unless the connection has an engine of its own.
	owned *gqc.Context
}

func (c *conn) Close() error {
	c.session.Close()
	if c.owned == nil {
		return nil
	}
	return c.owned.Close()
}

func (c *conn) Begin() (driver.Tx, error) { return nil, errNoTransactions }

// Prepare only keeps the text. A plan depends on the files and on which parameters are NULL, and the context caches it.
func (c *conn) Prepare(sql string) (driver.Stmt, error) { return statement{c, sql}, nil }

// CheckNamedValue takes the place of database/sql's conversions, which refuse lists and lose gqc's own types.
func (*conn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = govalue.Plain(arg.Value)
	return err
}

func paramsOf(args []driver.NamedValue) map[string]any {
	params := map[string]any{}
	for _, arg := range args {
		params[cmp.Or(arg.Name, strconv.Itoa(arg.Ordinal))] = arg.Value
	}
	return params
}

func (c *conn) ExecContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Result, error) {
	rows, err := c.session.Exec(ctx, sql, paramsOf(args))
	if err != nil {
		return nil, err
	}
	return driver.RowsAffected(rows), nil
}

func (c *conn) QueryContext(ctx context.Context, sql string, args []driver.NamedValue) (driver.Rows, error) {
	query, err := c.session.Query(ctx, sql, paramsOf(args))
	if err != nil {
		return nil, err
	}
	return newRows(ctx, query), nil
}

type statement struct {
	conn *conn
	sql  string
}

func (statement) Close() error  { return nil }
func (statement) NumInput() int { return -1 }

func numbered(values []driver.Value) (args []driver.NamedValue) {
	for i, value := range values {
		args = append(args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	return args
}

func (s statement) Exec(values []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), numbered(values))
}

func (s statement) Query(values []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), numbered(values))
}

func (s statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.sql, args)
}

func (s statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.sql, args)
}
