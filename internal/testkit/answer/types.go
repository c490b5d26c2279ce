package answer

import (
	"regexp"
	"strings"
)

var (
	// typeToken is a word or a quoted name, with the space after it that only a field's name or a word within a type's has.
	typeToken = regexp.MustCompile(`(?:"(?:[^"]|"")*"|\w+) ?`)
	plainName = regexp.MustCompile(`^"[A-Za-z_]\w*" $`)
)

// TypeName spells a type alike whether DuckDB or gqc named it. DuckDB quotes the fields that are keywords, and
// has a type for a bare NULL, which is an INTEGER once it is stored.
func TypeName(spelled string) string {
	return typeToken.ReplaceAllStringFunc(spelled, func(token string) string {
		switch {
		case token == `"NULL"` || token == "NULL":
			return "INTEGER"
		case plainName.MatchString(token):
			return strings.ReplaceAll(token, `"`, "")
		}
		return token
	})
}

// splitTypes takes apart types that have a space between them, and may have some within.
func splitTypes(line string) (types []string) {
	const zone = " WITH TIME ZONE"
	quoted, depth, start := false, 0, 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case strings.HasPrefix(line[i:], zone):
			i += len(zone) - 1
		case c == ' ' && depth == 0:
			types = append(types, line[start:i])
			start = i + 1
		}
	}
	if line == "" {
		return nil
	}
	return append(types, line[start:])
}
