package frontend

import (
	"strings"

	"github.com/sqlc-dev/darkwing/lexer"
	"github.com/sqlc-dev/darkwing/token"
)

// IsComplete reports whether SQL that is being typed ends in a semicolon, outside any string or comment.
func IsComplete(text string) bool {
	tokens, err := lexer.Tokenize(text)
	return err == nil && len(tokens) > 1 && tokens[len(tokens)-2].Kind == token.Terminator
}

// OnOneLine drops the comments and the line breaks between tokens.
func OnOneLine(text string) string {
	tokens, err := lexer.Tokenize(text)
	if err != nil {
		return text
	}
	var line strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Span.Start > tokens[i-1].Span.End {
			line.WriteByte(' ')
		}
		line.WriteString(text[t.Span.Start:t.Span.End])
	}
	return strings.TrimSpace(line.String())
}
