//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// screen is gqc on a terminal of 60 columns.
type screen struct {
	*testing.T
	cmd   *exec.Cmd
	keys  *os.File
	shown *bufio.Reader
}

func onTerminal(t *testing.T, history string, args ...string) *screen {
	cmd := exec.Command("gqc", append([]string{"run", "--device", "cpu", "--data", "../../golden/testdata/tables"}, args...)...)
	return commandOnTerminal(t, cmd, history)
}

func commandOnTerminal(t *testing.T, cmd *exec.Cmd, history string) *screen {
	cmd.Env = append(cmd.Environ(), "GQC_HISTORY="+history)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 60})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	return &screen{t, cmd, terminal, bufio.NewReader(terminal)}
}

// await types some keys, and reads until the screen matches.
func (s *screen) await(keys, pattern string) {
	s.Helper()
	_, err := s.keys.WriteString(keys)
	want, seen := regexp.MustCompile(pattern), ""
	for err == nil && !want.MatchString(seen) {
		var r rune
		if r, _, err = s.shown.ReadRune(); r != '\r' {
			seen += string(r)
		}
	}
	if err != nil {
		s.Fatalf("%v, before %s, after:\n%s", err, pattern, seen)
	}
}

func TestATableIsCutToFitATerminal(t *testing.T) {
	onTerminal(t, "", "--max-rows", "2", "SELECT id, '日本' AS wide, repeat('x', 99) AS long, spread FROM big").await("", regexp.QuoteMeta(`id  wide  long                                        spread
--  ----  -----------------------------------  -------------
 0  日本  xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…  -500000000000
 1  日本  xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…   -72199716603
(2 of 7,000 rows; --max-rows 0 shows all)`))
	onTerminal(t, "", "FROM t").await("", `\(7 rows, \d+ of 18 columns; `)
	onTerminal(t, "", "--max-rows", "0", "SELECT id FROM big").await("", `6999\n\(7000 rows\)`)
}

func TestThePrompt(t *testing.T) {
	const up, ctrlC, ctrlD = "\x1b[A", "\x03", "\x04"
	history := filepath.Join(t.TempDir(), "history")
	s := onTerminal(t, history, "--stats")
	s.await("", `gqc> `)
	s.await("SELECT max(id), ';' -- the last;\r", `\.\.\.> `)
	s.await("FROM big;\r", `(?s)6999.*"executor":"in-memory".*"bytes_read":[1-9].*gqc> `)
	s.await(up+"\r", `(?s)6999.*"bytes_read":0,.*gqc> `)
	s.await("SELECT dropped"+ctrlC, `dropped\ngqc> `)
	s.await("SELECT nope FROM t;\r", `(?s)query:1:8: no column "nope".*gqc> `)
	s.await("CREATE TEMP TABLE a_few AS FROM big LIMIT 3;\r", `(?s)"rows":3,.*gqc> `)
	s.await("SET executor = streaming;\r", `\ngqc> `)
	s.await("SELECT sum(id) + 1000 FROM a_few;\r", `(?s)1003.*"executor":"streaming".*gqc> `)
	s.await(".tables\r", `(?s)a_few  big  big_zstd.*gqc> `)

	// This would go on for ever, so it gets a progress bar.
	s.await("SELECT max(a.id + b.id + c.id + d.id) FROM big a, big b, big c, big d;\r", `\[[# ]{20}\] .*B of .*B read, `)
	s.await(ctrlC, `(?s)interrupt.*gqc> `)
	s.await(ctrlD, ``)
	if err := s.cmd.Wait(); err != nil {
		t.Error(err)
	}
	if text, err := os.ReadFile(history); err != nil || !strings.HasPrefix(string(text), "SELECT max(id), ';' FROM big;\nSELECT nope") {
		t.Errorf("the history is %q, %v", text, err)
	}
	next := onTerminal(t, history)
	next.await("", `gqc> `)
	next.await(up+up+"\r", `big_zstd`)
}
