// Package sqldriver lets database/sql run gqc's queries. It registers the driver "gqc", whose data
// source is the command line's flags as a URL's query:
//
//	db, err := sql.Open("gqc", "data=tpch/&table=orders=orders.parquet&device=auto")
//
// SQL reads those tables, and may name files only in the folders of data and of allow. COPY writes only in those of allow-writing.
// Parameters are ?, $1 or, with sql.Named, $name. All connections share one engine. Each has its own views, macros,
// temporary tables and settings, so a script that has some takes one connection, by DB.Conn.
package sqldriver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

func init() { sql.Register("gqc", gqcDriver{}) }

// OpenDB serves a context that the caller has set up, and closes after the DB.
func OpenDB(c *gqc.Context) *sql.DB { return sql.OpenDB(connector{c}) }

type gqcDriver struct{}

// Open is for callers of the driver itself. The connection has an engine of its own.
func (gqcDriver) Open(dataSource string) (driver.Conn, error) {
	c, err := open(dataSource)
	if err != nil {
		return nil, err
	}
	return &conn{session: c.NewSession(), owned: c}, nil
}

func (gqcDriver) OpenConnector(dataSource string) (driver.Connector, error) {
	c, err := open(dataSource)
	if err != nil {
		return nil, err
	}
	return owner{connector{c}}, nil
}

func open(dataSource string) (*gqc.Context, error) {
	settings, err := url.ParseQuery(dataSource)
	if err != nil {
		return nil, fmt.Errorf("gqc's data source: %w", err)
	}
	folders := slices.Concat(settings["data"], settings["allow"])
	var allowed compiler.Folders
	for _, folder := range folders {
		allowed, err = allowed.With(folder)
		if err != nil {
			return nil, fmt.Errorf("gqc's data source: %w", err)
		}
	}
	sources, err := compiler.NewConfinedSources(settings["data"], settings["table"], allowed)
	var options runtime.Options
	for name, values := range settings {
		if !slices.Contains([]string{"data", "table", "allow", "allow-writing"}, name) {
			err = errors.Join(err, options.Set(name, values[len(values)-1]))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("gqc's data source: %w", err)
	}
	c, err := gqc.Open(options)
	if err != nil {
		return nil, err
	}
	for name, source := range sources {
		c.CreateTable(name, source)
	}
	for _, folder := range folders {
		err = errors.Join(err, c.AllowFolder(folder))
	}
	for _, folder := range settings["allow-writing"] {
		err = errors.Join(err, c.AllowWriting(folder))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("gqc's data source: %w", err), c.Close())
	}
	return c, nil
}

type connector struct{ shared *gqc.Context }

func (connector) Driver() driver.Driver { return gqcDriver{} }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	return &conn{session: c.shared.NewSession()}, nil
}

// owner closes the engine with the DB.
type owner struct{ connector }

func (o owner) Close() error { return o.shared.Close() }
