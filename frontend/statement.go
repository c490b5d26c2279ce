package frontend

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sqlc-dev/darkwing/ast"
	"github.com/sqlc-dev/darkwing/lexer"
	"github.com/sqlc-dev/darkwing/parser"
	"github.com/sqlc-dev/darkwing/token"

	"github.com/gqc-dev/gqc/ir"
)

// Statement is one parsed statement of a file, with what the comments above it say.
type Statement struct {
	Name    string   // from "-- name: Name :many"
	Returns string   // "one", "many" or "iter", from the same line
	Doc     []string // the comment lines after it
	SQL     string
	File    File

	offset  int    // of SQL in the file
	keyword string // the first token, in capitals
	tree    ast.Stmt
	goLines []note // the comment lines that declare Go types
	notes   tokenNotes

	// The query of a CREATE TABLE may have other names for its first columns, and be wanted without its rows.
	names       []string
	withoutRows bool
}

// Errorf reports a mistake at the start of the statement.
func (s *Statement) Errorf(format string, args ...any) error {
	r := &reporter{file: s.File}
	r.errorAt(s.File.position(s.offset), format, args...)
	return r.err()
}

// Parse splits a file into statements. With an error it still returns those that parsed.
func Parse(file File) ([]*Statement, error) {
	if len(file.Text) > maxFileBytes {
		return nil, fmt.Errorf("%s: the SQL is longer than %d MiB", file.Name, maxFileBytes>>20)
	}
	file = file.decoded()
	r := &reporter{file: file}
	if offset := file.misencoded(); offset >= 0 {
		r.file.Text = strings.ReplaceAll(file.Text, "\x00", " ")
		r.errorAt(file.position(offset), "this is a NUL byte or is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark")
		return nil, r.err()
	}
	tokens, err := lexer.Tokenize(file.Text)
	if problem, ok := errors.AsType[*lexer.Error](err); ok {
		r.errorAt(file.position(problem.Offset), "%s", problem.Msg)
		return nil, r.err()
	} else if err != nil {
		return nil, err
	}
	var statements []*Statement
	byText := map[string]*Statement{}
	first, previousEnd := 0, 0
	for i, t := range tokens {
		if t.Kind != token.Terminator && t.Kind != token.EndOfInput {
			continue
		}
		if i > first {
			start, end := tokens[first].Span.Start, tokens[i-1].Span.End
			s := &Statement{File: file, SQL: file.Text[start:end], offset: start}
			s.readComments(r, previousEnd)
			if same := byText[s.SQL]; same != nil { // a tree's offsets are within its statement
				s.keyword, s.tree, s.notes = same.keyword, same.tree, same.notes
				statements = append(statements, s)
			} else if s.parse(r, tokens[first:i]) {
				byText[s.SQL] = s
				statements = append(statements, s)
			}
		}
		first, previousEnd = i+1, t.Span.End
	}
	return statements, r.err()
}

func (s *Statement) parse(r *reporter, tokens []token.Token) bool {
	s.keyword = strings.ToUpper(s.textOf(tokens[0]))
	if !s.withinLimits(r, tokens) || !s.isOneQuery(r, tokens) {
		return false
	}
	var err error
	s.tree, err = parser.ParseStatement(context.Background(), s.unescapeNames(tokens))
	if problem, ok := errors.AsType[*parser.Error](err); ok {
		hint := ""
		problem.Msg, _, _ = strings.Cut(problem.Msg, `. Use "SET `) // that setting is DuckDB's alone
		if annotation.MatchString(s.SQL) {
			hint = "; is a semicolon missing after the query before?"
		}
		r.errorAt(s.File.position(s.offset+max(problem.Offset, 0)), "%s%s", problem.Msg, hint)
	} else if err != nil {
		r.errorAt(s.File.position(s.offset), "%v", err)
	}
	s.noteTokens(tokens)
	return err == nil
}

func (s *Statement) textOf(t token.Token) string { return s.File.Text[t.Span.Start:t.Span.End] }

// isOneQuery refuses a query's name in the middle of a statement, where two queries would be read as one.
func (s *Statement) isOneQuery(r *reporter, tokens []token.Token) bool {
	for i := 1; i < len(tokens); i++ {
		offset := tokens[i-1].Span.End
		for line := range strings.Lines(s.File.Text[offset:tokens[i].Span.Start]) {
			if wellFormedName.MatchString(line) {
				r.errorAt(s.File.position(offset), "this name is inside a statement; is a semicolon missing after the query before?")
				return false
			}
			offset += len(line)
		}
	}
	return true
}

var (
	annotation     = regexp.MustCompile(`(?im)^\s*--\s*name\s*:`)
	wellFormedName = regexp.MustCompile(`(?i)^\s*--\s*name\s*:\s*([\pL_][\pL\d_]*)\s+:(one|many|iter)\s*$`)
)

func (s *Statement) readComments(r *reporter, offset int) {
	for line := range strings.Lines(s.File.Text[offset:s.offset]) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		if m := wellFormedName.FindStringSubmatch(line); m != nil {
			if s.Name != "" {
				r.errorAt(s.File.position(offset), "the name %s before this one has no query", s.Name)
			}
			s.Name, s.Returns, s.Doc = m[1], strings.ToLower(m[2]), nil
		} else if annotation.MatchString(line) {
			r.errorAt(s.File.position(offset), `write this line as "-- name: MyQuery :many", with :one, :many or :iter`)
		} else if goAnnotation.MatchString(line) {
			s.goLines = append(s.goLines, note{line, offset})
		} else if isComment && s.Name != "" {
			s.Doc = append(s.Doc, strings.TrimSpace(comment))
		}
		offset += len(line)
	}
}

// position returns the place to show for a node: an operator's own, else the start of its text.
func (s *Statement) position(n ast.Node) ir.Pos {
	offset := n.Pos()
	if offset < 0 {
		start, end := extent(n)
		offset = min(start, end)
	}
	return s.File.position(s.offset + offset)
}
