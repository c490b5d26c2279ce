package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/xuri/excelize/v2"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/base/localpath"
	"github.com/gqc-dev/gqc/internal/compiler/session"
	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/runtime"
)

// connectFlags make run the client of a server.
type connectFlags struct{ url, tokenFile, authorities string }

func (f *connectFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.url, "connect", "", "run the SQL in the gqc serve at `URL`: grpc://HOST:PORT, or grpc+tls://HOST:PORT")
	flags.StringVar(&f.tokenFile, "token-file", "", "show the server the token in `FILE` (default, for a loopback address: the one that gqc serve makes)")
	flags.StringVar(&f.authorities, "tls-ca", "", "trust the certificates in this PEM `FILE`, and not the system's")
	readEnvironment(flags, "token-file", "tls-ca")
}

// connectedFlags are those that have a meaning with --connect.
var connectedFlags = []string{
	"connect", "token-file", "tls-ca", "file", "name", "param", "format", "max-rows", "output", "compression", "row-group-size", "stats", "timeout", "time-zone",
}

// check refuses the flags that would do nothing.
func (f *connectFlags) check(flags *pflag.FlagSet) (err error) {
	if f.url == "" {
		if flags.Changed("connect") || flags.Changed("token-file") || flags.Changed("tls-ca") {
			return usagef("give --connect the server's URL")
		}
		return nil
	}
	flags.Visit(func(given *pflag.Flag) {
		if err == nil && !slices.Contains(connectedFlags, given.Name) {
			err = usagef("--%s does not go with --connect: the server has the tables and the engine, and its SQL has SET and COPY", given.Name)
		}
	})
	return err
}

func (f *connectFlags) dial() (*connect.Client, error) {
	address, err := connect.ParseAddress(f.url)
	if err != nil {
		return nil, usageError{err}
	}
	path := f.tokenFile
	switch {
	case f.authorities != "" && !address.HasTLS:
		err = usagef("--tls-ca is for grpc+tls://")
	case path == "" && !connect.IsLoopback(address.HostAndPort):
		err = usagef("give --token-file: this machine's own token is sent to no other")
	case path == "":
		path, err = defaultTokenFile()
	}
	if err != nil {
		return nil, err
	}
	token, _, err := readToken(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the token (--token-file): %w", err)
	}
	authorities, err := readAuthorities(f.authorities)
	if err != nil {
		return nil, err
	}
	return connect.Dial(address, token, authorities)
}

// remote runs statements in a session of a server.
type remote struct {
	*runFlags
	client *connect.Client
}

func (f *runFlags) runConnected(cmd *cobra.Command, args []string) (err error) {
	if f.writesDataSet() || localpath.IsURL(f.output) {
		return usagef("with --connect, --output is one local file; COPY has the server write others")
	}
	client, err := f.connection.dial()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, client.Close()) }()
	f.workbook = workbook{mostRows: excelize.TotalRows}
	r := &remote{f, client}
	if err := r.setTimeZone(cmd.Context()); err != nil {
		return err
	}
	if f.prompts(args) {
		return f.converse(cmd.Context(), r)
	}
	file, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	statements, params, err := r.parseWithParams(file)
	if err != nil {
		return err
	}
	if err := cmp.Or(session.CheckValues(statements, params), f.checkResults(statements)); err != nil {
		return err
	}
	return r.runEach(cmd.Context(), cmd.OutOrStdout(), statements, params)
}

// setTimeZone leaves the server's own unless one is given.
func (r *remote) setTimeZone(ctx context.Context) error {
	name := cmp.Or(r.options.TimeZone, os.Getenv(variableOf("time-zone")))
	if name == "" {
		return nil
	}
	_, err := r.textRows(ctx, "SET TimeZone = '"+strings.ReplaceAll(name, "'", "''")+"'")
	return err
}

func (r *remote) start(ctx context.Context) error {
	_, err := r.textRows(ctx, "SELECT 1") // so that a wrong address or token is known before anything is typed
	return err
}

func (r *remote) answer(ctx context.Context, out io.Writer, file frontend.File) error {
	statements, params, err := r.parseWithParams(file)
	if err != nil {
		return err
	}
	return r.runEach(ctx, out, statements, params)
}

func (r *remote) runEach(ctx context.Context, out io.Writer, statements []*frontend.Statement, params map[string]any) error {
	for _, statement := range statements {
		request := connect.Request{SQL: statement.SQL, Params: map[string]runtime.Null[string]{}}
		for _, name := range statement.Parameters() {
			if value, isGiven := params[name]; isGiven {
				text, isText := value.(string)
				request.Params[name] = runtime.Null[string]{V: text, Valid: isText}
			}
		}
		if err := r.runOne(ctx, out, statement, request); err != nil {
			return connect.Placed(err, statement)
		}
	}
	return nil
}

func (r *remote) runOne(ctx context.Context, out io.Writer, statement *frontend.Statement, request connect.Request) error {
	limit := cmp.Or(r.options.Timeout, math.MaxInt64)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(limit, func() { cancel(fmt.Errorf("the query ran for longer than %s", limit)) }).Stop()
	command, _ := statement.Command() // parse has checked it
	_, explains := command.(*frontend.Explain)
	if !statement.IsQuery() && (!explains || r.output == "" && r.format.value == "table") {
		return r.runOther(ctx, out, request, explains)
	}
	start := time.Now()
	result, err := r.write(ctx, out, request)
	if err != nil || explains {
		return err
	}
	result.Stats.Seconds = time.Since(start).Seconds()
	return r.tell(*result.Stats)
}

// runOther prints nothing but a plan.
func (r *remote) runOther(ctx context.Context, out io.Writer, request connect.Request, explains bool) error {
	rows, err := r.collect(ctx, request)
	if err == nil && explains {
		_, err = io.WriteString(out, escape.Text(rows[0][1].V))
	}
	return err
}

func (r *remote) write(ctx context.Context, out io.Writer, request connect.Request) (result *connect.Result, err error) {
	run := func(out io.Writer, present func(io.Writer, textResult) error) error {
		result, err = r.client.Run(ctx, request)
		if err != nil {
			return err
		}
		if present == nil {
			return result.CopyTo(out)
		}
		return present(out, textResult{result.Columns, result.Rows()})
	}
	request.Compression, request.RowGroupRows = runtime.Compression(r.compression.value), r.rowGroupRows
	switch {
	case isWorkbook(r.output):
		request.MostRows = r.workbook.mostRows
		err = writeWhole(ctx, r.output, func(file io.Writer) error { return run(file, r.workbook.write) })
	case r.output != "":
		request.Format, _ = runtime.FormatOf(r.output) // checkOutput has checked it
		request.Compression, err = compressionOfFile(r.output, request)
		if err == nil {
			err = writeWhole(ctx, r.output, func(file io.Writer) error { return run(file, nil) })
		}
	case r.printsLast():
		request.MostRows = r.screenRows()
		err = run(out, func(out io.Writer, rows textResult) error {
			table, err := screenful(rows, terminalWidth(os.Stdout))
			if err == nil {
				_, err = io.WriteString(out, table)
			}
			return err
		})
	default:
		request.Format = r.printedFormat()
		err = run(out, nil)
	}
	return result, err
}

// compressionOfFile goes by the name of any file but a Parquet one.
func compressionOfFile(path string, request connect.Request) (runtime.Compression, error) {
	if request.Format == runtime.FormatParquet {
		return request.Compression, nil
	}
	named := runtime.Uncompressed
	for suffix, codec := range map[string]runtime.Compression{".gz": runtime.Gzip, ".zst": runtime.Zstd} {
		if strings.HasSuffix(strings.ToLower(path), suffix) {
			named = codec
		}
	}
	if request.Compression != "" && request.Compression != named {
		return "", usagef("the name %s stands for the compression %s, and not %s", path, named, request.Compression)
	}
	return named, nil
}

func (r *remote) textRows(ctx context.Context, sql string) ([]connect.TextRow, error) {
	return r.collect(ctx, connect.Request{SQL: sql})
}

func (r *remote) collect(ctx context.Context, request connect.Request) ([]connect.TextRow, error) {
	request.MostRows = math.MaxInt32
	result, err := r.client.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return collectRows(result.Rows())
}

// schema has only the names and types of columns, since the files are the server's.
func (r *remote) schema(ctx context.Context) (string, error) {
	tables, err := tableNames(ctx, r)
	var declared []string
	for _, table := range tables {
		columns, err := describeTable(ctx, r, table)
		if err != nil {
			return "", err
		}
		var lines []string
		for _, c := range columns {
			lines = append(lines, "  "+frontend.DeclareIdentifier(c.Name)+" "+escape.Line(c.Type))
		}
		declared = append(declared, fmt.Sprintf("CREATE TABLE %s (\n%s\n);\n", frontend.DeclareIdentifier(table), strings.Join(lines, ",\n")))
	}
	return strings.Join(declared, "\n"), err
}
