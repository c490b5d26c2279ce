package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// tokens is a cursor over the IR's text. Its methods panic with a syntaxError, which Parse recovers.
type tokens struct {
	rest  string
	token string // "\n" at the end of a line, and "" at the end of the text
	line  int
}

type syntaxError struct{ error }

func (t *tokens) failf(format string, args ...any) {
	panic(syntaxError{fmt.Errorf("line %d: %s", t.line, fmt.Sprintf(format, args...))})
}

// next returns the current token and moves past it.
func (t *tokens) next() string {
	current := t.token
	if current == "\n" {
		t.line++
	}
	t.rest = strings.TrimLeft(t.rest, " \t\r")
	if strings.HasPrefix(t.rest, "//") {
		t.rest = t.rest[strings.IndexByte(t.rest, '\n'):] // Parse ends the text with one
	}
	t.token = firstToken(t.rest)
	t.rest = t.rest[len(t.token):]
	return current
}

// firstToken returns a quoted string, a word or a number, or else one byte.
func firstToken(text string) string {
	if strings.HasPrefix(text, `"`) {
		if quoted, err := strconv.QuotedPrefix(text); err == nil {
			return quoted
		}
	}
	after := strings.TrimLeftFunc(text, func(r rune) bool {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' || strings.ContainsRune("-+_.", r)
	})
	return text[:max(len(text)-len(after), min(len(text), 1))]
}

func (t *tokens) accept(token string) bool {
	if t.token != token {
		return false
	}
	t.next()
	return true
}

func (t *tokens) expect(wanted ...string) {
	for _, token := range wanted {
		if !t.accept(token) {
			t.failf("expected %q, found %q", token, t.token)
		}
	}
}

func (t *tokens) skipBlankLines() {
	for t.token == "\n" {
		t.next()
	}
}

func (t *tokens) endLine() {
	t.expect("\n")
	t.skipBlankLines()
}

// name reads a plain or a quoted name.
func (t *tokens) name() string {
	if plainName.MatchString(t.token) {
		return t.next()
	}
	s, err := strconv.Unquote(t.token)
	if err != nil {
		t.failf("expected a name or a string, found %q", t.token)
	}
	t.next()
	return s
}

// numbered reads a token such as s2, and returns its number.
func (t *tokens) numbered(prefix string) int {
	digits, ok := strings.CutPrefix(t.token, prefix)
	n, err := strconv.ParseUint(digits, 10, 31)
	if !ok || err != nil {
		t.failf("expected %s<number>, found %q", prefix, t.token)
	}
	t.next()
	return int(n)
}

// oneOf reads one of the names, and returns its index.
func (t *tokens) oneOf(names []string) int {
	i := slices.Index(names, t.token)
	if i < 0 {
		t.failf("expected one of %s, found %q", strings.Join(names, ", "), t.token)
	}
	t.next()
	return i
}

func commaSeparated[T any](t *tokens, item func() T) []T {
	items := []T{item()}
	for t.accept(",") {
		items = append(items, item())
	}
	return items
}

func bracketed[T any](t *tokens, item func() T) (items []T) {
	t.expect("[")
	if t.token != "]" {
		items = commaSeparated(t, item)
	}
	t.expect("]")
	return items
}
