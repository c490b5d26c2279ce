package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/compiler"
	"github.com/gqc-dev/gqc/runtime"
)

const promptHelp = `End a statement with ";". Ctrl-C drops it, or cancels it while it runs.
.tables  lists the tables    .schema  describes them    .quit or Ctrl-D  leaves
`

// prompt runs statements as they are typed, on one engine.
type prompt struct {
	*runFlags
	engine   *runtime.Engine
	terminal *term.Terminal
	history  *history
	// resident is set unless the user chose an executor.
	resident bool
	dropped  bool
}

// converse outlives Ctrl-C, unlike the command's own context.
func (f *runFlags) converse(ctx context.Context, engine *runtime.Engine) error {
	if f.output != "" || f.name != "" {
		return usagef("--output and --name need SQL, as an argument or with --file")
	}
	if _, err := f.base(engine); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	p := &prompt{runFlags: f, engine: engine, history: openHistory(), resident: f.options.Executor == "" && os.Getenv(variableOf("executor")) == ""}
	p.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{interruptible{ctx, p.readKeys}, os.Stderr}, "")
	p.terminal.History = p.history
	if engine.Options().Device == runtime.Auto && engine.Options().Scheduler == runtime.Synchronous {
		go engine.Devices() //nolint:errcheck // it only starts a GPU while the first statement is typed
	}
	fmt.Fprint(os.Stderr, promptHelp)
	for {
		text, err := p.readStatement()
		if errors.Is(err, io.EOF) || text == ".quit" || text == ".exit" {
			return nil
		} else if err != nil {
			return err
		}
		p.history.keep(text)
		if err := p.answer(ctx, text); err != nil {
			printError(err)
		}
	}
}

// readKeys makes Ctrl-C end the line, where the terminal would take it for the end of input.
func (p *prompt) readKeys(keys []byte) (int, error) {
	const ctrlC = 3
	n, err := os.Stdin.Read(keys)
	if i := bytes.IndexByte(keys[:n], ctrlC); i >= 0 {
		keys[i], n, p.dropped = '\r', i+1, true
	}
	return n, err
}

func (p *prompt) readStatement() (string, error) {
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(os.Stdin.Fd()), cooked) //nolint:errcheck // fails only if the terminal has gone
	for text := ""; ; {
		if p.terminal.SetPrompt("gqc> "); text != "" {
			p.terminal.SetPrompt("...> ")
		}
		if width := terminalWidth(os.Stderr); width > 0 {
			_ = p.terminal.SetSize(width, 24) // only the width matters
		}
		line, err := p.terminal.ReadLine()
		if text = strings.TrimLeft(text+"\n"+line, " \t\n"); err != nil {
			return "", err
		} else if p.dropped {
			text, p.dropped = "", false
		} else if strings.HasPrefix(text, ".") || frontend.IsComplete(text) {
			return strings.TrimSpace(text), nil
		}
	}
}

func (p *prompt) answer(ctx context.Context, text string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if strings.HasPrefix(text, ".") {
		return p.command(ctx, text)
	}
	s, err := p.open(p.engine, frontend.File{Name: "query", Text: text})
	if err != nil {
		return err
	}
	if p.resident {
		s.base.Defaults = []runtime.CallOption{runtime.WithExecutor(runtime.InMemory)}
	}
	out, flush := standardOutput(ctx)
	return cmp.Or(p.runScript(ctx, out, s), flush())
}

func (p *prompt) command(ctx context.Context, name string) error {
	base, err := p.base(p.engine)
	if err != nil {
		return err
	}
	scope, err := p.session.Enter(base)
	if err != nil {
		return err
	}
	defer scope.Leave()
	text := promptHelp
	switch name {
	case ".tables":
		text = escape.Line(strings.Join(scope.Catalog(ctx).TableNames(), "  ")) + "\n"
	case ".schema":
		text, err = compiler.WriteSchema(ctx, p.engine, scope.Tables())
	case ".help":
	default:
		err = fmt.Errorf("there is no command %s: try .help", name)
	}
	if err == nil {
		_, err = fmt.Print(text)
	}
	return err
}
