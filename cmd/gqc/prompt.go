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
	"time"

	"golang.org/x/term"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/escape"
	"github.com/gqc-dev/gqc/internal/connect"
)

const promptHelp = `End a statement with ";". Ctrl-C drops it, or cancels it while it runs. Tab completes a name.
.tables  lists the tables    .describe TABLE  shows one    .schema  declares all    .quit or Ctrl-D  leaves
`

// respondent runs what is typed, in one session: this process's, or a server's.
type respondent interface {
	// start says what would keep every statement from running.
	start(ctx context.Context) error
	answer(ctx context.Context, out io.Writer, file frontend.File) error
	// textRows runs a small query of the prompt's own.
	textRows(ctx context.Context, sql string) ([]connect.TextRow, error)
	schema(ctx context.Context) (string, error)
}

// prompt runs statements as they are typed.
type prompt struct {
	respondent respondent
	terminal   *term.Terminal
	history    *history
	// unfinished has the earlier lines of the statement that is being typed.
	unfinished string
	// dropped is set if Ctrl-C ended the line.
	dropped bool
}

// prompts reports whether there is no SQL, and someone to type it.
func (f *runFlags) prompts(args []string) bool {
	return len(args) == 0 && f.file == "" && terminalWidth(os.Stdin) > 0
}

// converse outlives Ctrl-C, unlike the command's own context.
func (f *runFlags) converse(ctx context.Context, with respondent) error {
	if f.output != "" || f.name != "" {
		return usagef("--output and --name need SQL, as an argument or with --file")
	}
	if err := with.start(ctx); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	p := &prompt{respondent: with, history: openHistory()}
	p.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{interruptible{ctx, p.readKeys}, os.Stderr}, "")
	p.terminal.History = p.history
	p.terminal.AutoCompleteCallback = func(line string, cursor int, key rune) (string, int, bool) {
		if key != '\t' || strings.TrimSpace(line[:cursor]) == "" {
			return "", 0, false
		}
		return p.complete(ctx, line, cursor)
	}
	fmt.Fprint(os.Stderr, promptHelp)
	for {
		text, err := p.readStatement()
		if errors.Is(err, io.EOF) || text == ".quit" || text == ".exit" {
			return nil
		}
		if err != nil {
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
		keys[i] = '\r'
		p.dropped = true
		return i + 1, err
	}
	return n, err
}

func (p *prompt) readStatement() (string, error) {
	cooked, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return "", err
	}
	defer term.Restore(int(os.Stdin.Fd()), cooked) //nolint:errcheck // fails only if the terminal has gone
	p.unfinished = ""
	for {
		sign := "gqc> "
		if p.unfinished != "" {
			sign = "...> "
		}
		p.terminal.SetPrompt(sign)
		if width := terminalWidth(os.Stderr); width > 0 {
			_ = p.terminal.SetSize(width, 24) // only the width matters
		}
		line, err := p.terminal.ReadLine()
		text := strings.TrimLeft(p.unfinished+"\n"+line, " \t\n")
		switch {
		case err != nil:
			return "", err
		case p.dropped:
			p.unfinished, p.dropped = "", false
		case strings.HasPrefix(text, ".") || frontend.IsComplete(text):
			return strings.TrimSpace(text), nil
		default:
			p.unfinished = text
		}
	}
}

// complete adds as much of a name as is certain. If that is nothing, it lists the names.
func (p *prompt) complete(ctx context.Context, line string, cursor int) (_ string, newCursor int, _ bool) {
	const patience, mostListed = 3 * time.Second, 60 // no key is read meanwhile
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	start, candidates := completions(ctx, p.respondent, p.unfinished, line, cursor)
	isWhole := len(candidates) == 1 && strings.EqualFold(candidates[0], line[start:cursor])
	if len(candidates) == 0 || isWhole { // so a tab in SQL that is pasted still parts its words
		return line[:cursor] + " " + line[cursor:], cursor + 1, true
	}
	common := commonStart(candidates)
	addsLetters := len(candidates) == 1 || len(common) > cursor-start && !strings.HasPrefix(common, `"`)
	if start < cursor && addsLetters {
		return line[:start] + common + line[cursor:], start + len(common), true
	}
	if len(candidates) > mostListed {
		candidates = append(candidates[:mostListed], "…")
	}
	fmt.Fprintln(p.terminal, strings.Join(candidates, "  "))
	return line, cursor, true
}

func (p *prompt) answer(ctx context.Context, text string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if strings.HasPrefix(text, ".") {
		return p.command(ctx, text)
	}
	out, flush := standardOutput(ctx)
	return cmp.Or(p.respondent.answer(ctx, out, frontend.File{Name: "query", Text: text}), flush())
}

func (p *prompt) command(ctx context.Context, line string) (err error) {
	name, subject, _ := strings.Cut(strings.TrimSuffix(line, ";"), " ")
	text := promptHelp
	switch {
	case name == ".describe" && strings.TrimSpace(subject) != "":
		return p.answer(ctx, fmt.Sprintf("SELECT column_name, column_type FROM (DESCRIBE %s)", subject))
	case line == ".tables":
		var names []string
		names, err = tableNames(ctx, p.respondent)
		text = escape.Line(strings.Join(names, "  ")) + "\n"
	case line == ".schema":
		text, err = p.respondent.schema(ctx)
	case line != ".help":
		err = fmt.Errorf("there is no command %s: try .help", line)
	}
	if err == nil {
		_, err = fmt.Print(text)
	}
	return err
}
