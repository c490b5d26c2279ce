package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/gqc-dev/gqc"
	"github.com/gqc-dev/gqc/internal/connect"
	"github.com/gqc-dev/gqc/runtime"
	"github.com/gqc-dev/gqc/server"
)

type serveFlags struct {
	tableFlags
	functions, readable, writable []string
	listen, metricsListen         string
	tokenFile                     string
	certificate                   certificate
	limits                        server.Options
	options                       runtime.Options
}

func serveCommand(base runtime.Options) *cobra.Command {
	f := &serveFlags{options: base}
	cmd := &cobra.Command{
		Use: "serve", Short: "Keep tables in memory, and answer SQL in Arrow Flight SQL", Args: cobra.NoArgs, RunE: f.serve,
		Long: "Keep one engine and its tables warm, and answer clients of Arrow Flight SQL, who must show a token.\nTheir SQL reads those tables, and nothing else unless it is allowed. SIGTERM lets running queries finish.",
		Example: `  gqc serve --data data/ --listen 127.0.0.1:7433 --token-file token
  gqc run --connect grpc://127.0.0.1:7433 --token-file token 'SELECT count(*) FROM orders'`,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.add(flags)
	flags.StringArrayVar(&f.functions, "functions", nil, functionsUsage)
	flags.StringArrayVar(&f.readable, "allow", nil, "let SQL name any file in `DIR`, or below an s3:// or https:// prefix")
	flags.StringArrayVar(&f.writable, "allow-writing", nil, "let COPY write and replace any file in `DIR`, or below an s3:// prefix")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:7433", "answer at `HOST:PORT`; any but a loopback address needs TLS")
	flags.StringVar(&f.metricsListen, "metrics-listen", "", "answer HTTP at `HOST:PORT`: /healthz, and with the token /metrics")
	flags.StringVar(&f.tokenFile, "token-file", "", "clients must show the token in `FILE`, which is made if it is missing (default: gqc/token in the user's configuration folder)")
	flags.StringVar(&f.certificate.chainFile, "tls-cert", "", "speak TLS, with the certificates in this PEM `FILE`")
	flags.StringVar(&f.certificate.keyFile, "tls-key", "", "the PEM `FILE` with the certificate's key")
	addOptionFlags(flags, f.setLimit, []optionFlag{
		{"max-sessions", "have at most `N` sessions (default 256)"},
		{"max-request-size", "refuse a statement, or its values, above `SIZE` (default 4MiB)"},
		{"client-timeout", "give up on a client that takes no rows or answers no ping for `DURATION` (default 1m)"},
		{"session-timeout", "keep a session for `DURATION` after its connection breaks, if its client has its key (default 10m)"},
		{"drain-timeout", "on SIGTERM, let queries run for `DURATION` more (default 25s)"},
	})
	addOptionFlags(flags, f.options.Set, engineFlags, clientFlags)
	flags.Lookup("timeout").Usage += " (default 10m)"
	flags.Lookup("executor").Usage += " (default in-memory)"
	readEnvironment(flags, "listen", "metrics-listen", "token-file", "tls-cert", "tls-key")
	return cmd
}

func (f *serveFlags) setLimit(name, value string) (err error) {
	switch name {
	case "max-sessions":
		f.limits.MaxSessions, err = strconv.Atoi(value)
		if err != nil || f.limits.MaxSessions < 1 {
			return fmt.Errorf("%q is not a positive number", value)
		}
	case "max-request-size":
		f.limits.MaxRequestBytes, err = parseSize(value)
	case "client-timeout":
		f.limits.ClientTimeout, err = parseDuration(value)
	case "session-timeout":
		f.limits.SessionTimeout, err = parseDuration(value)
	case "drain-timeout":
		f.limits.DrainTimeout, err = parseDuration(value)
	}
	return err
}

func (f *serveFlags) serve(cmd *cobra.Command, _ []string) (err error) {
	f.limits.Token, err = serverToken(f.tokenFile)
	if err != nil {
		return err
	}
	f.certificate.log = f.options.Logger
	f.limits.TLS, err = f.certificate.config()
	if err != nil {
		return err
	}
	db, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	defer goruntime.KeepAlive(paceCollector(db.Engine().Options().MemoryLimit, lastingBallast))
	if err := f.furnish(db); err != nil {
		return err
	}
	f.limits.QueryTimeout = db.Engine().Options().Timeout
	s, err := server.New(db, f.limits)
	if err != nil {
		return err
	}
	listener, err := s.Listen(f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if f.metricsListen != "" {
		stop, err := f.startMetrics(s)
		if err != nil {
			return err
		}
		defer stop()
	}
	tellOfFallback(db.Engine())
	fmt.Fprintln(os.Stderr, "gqc: serving at", connect.Address{HostAndPort: listener.Addr().String(), HasTLS: f.limits.TLS != nil})
	return s.Serve(cmd.Context(), listener)
}

// tellOfFallback also has a GPU started before the server says that it is ready.
func tellOfFallback(engine *runtime.Engine) {
	if options := engine.Options(); options.Device != runtime.Auto || options.Scheduler != runtime.Synchronous {
		return
	}
	if found, err := engine.Devices(); err == nil && found.Device == runtime.CPU {
		fmt.Fprintln(os.Stderr, "gqc: running on the CPU:", found.Reason)
	}
}

// open has other defaults than the engine's own, which yield to the environment as those do.
func (f *serveFlags) open() (*gqc.Context, error) {
	if os.Getenv(variableOf("executor")) == "" {
		f.options.Executor = cmp.Or(f.options.Executor, runtime.InMemory)
	}
	if os.Getenv(variableOf("timeout")) == "" {
		f.options.Timeout = cmp.Or(f.options.Timeout, 10*time.Minute)
	}
	db, err := gqc.Open(f.options)
	return db, asUsageError(err)
}

// furnish gives the Context all that its SQL may use.
func (f *serveFlags) furnish(db *gqc.Context) error {
	named, err := (&tableFlags{tables: f.tables}).sources()
	if err != nil {
		return err
	}
	for name, source := range named {
		db.CreateTable(name, source)
	}
	for _, grant := range []struct {
		folders []string
		give    func(string) error
	}{{f.readable, db.AllowFolder}, {f.writable, db.AllowWriting}, {f.folders, db.CreateTablesIn}} {
		for _, folder := range grant.folders {
			if err := grant.give(folder); err != nil {
				return err
			}
		}
	}
	return db.AddFunctions(f.functions...)
}

// startMetrics goes on answering while the server drains.
func (f *serveFlags) startMetrics(s *server.Server) (stop func(), err error) {
	listener, err := s.Listen(f.metricsListen)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		if err := s.ServeMetrics(ctx, listener); err != nil {
			f.options.Logger.Warn("there are no more metrics: " + err.Error())
		}
	}()
	scheme := "http"
	if f.limits.TLS != nil {
		scheme = "https"
	}
	fmt.Fprintf(os.Stderr, "gqc: metrics at %s://%s/metrics\n", scheme, listener.Addr())
	return stop, nil
}
