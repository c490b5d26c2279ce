package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gqc-dev/gqc/frontend"
	"github.com/gqc-dev/gqc/internal/base/localpath"
)

// history is the prompt's statements, one a line, in a file that only its user can read. It is a term.History.
type history struct {
	path  string
	lines []string // the latest last
}

// openHistory does without the file if it cannot be had.
func openHistory() *history {
	const most = 1000
	home, _ := os.UserHomeDir()
	h := &history{path: cmp.Or(os.Getenv("GQC_HISTORY"), filepath.Join(cmp.Or(home, os.DevNull), ".gqc_history"))}
	text, _ := os.ReadFile(h.path)
	h.lines = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	h.lines = h.lines[max(len(h.lines)-most, 0):]
	return h
}

func (h *history) keep(statement string) {
	line := frontend.OnOneLine(statement)
	if strings.Contains(line, "\n") || h.Len() > 0 && h.At(0) == line {
		return
	}
	h.lines = append(h.lines, line)
	if file, err := os.OpenFile(h.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(file, localpath.Mask(line))
		file.Close()
	}
}

// Add is given each line, where keep is given whole statements.
func (*history) Add(string)        {}
func (h *history) Len() int        { return len(h.lines) }
func (h *history) At(i int) string { return h.lines[len(h.lines)-1-i] }
