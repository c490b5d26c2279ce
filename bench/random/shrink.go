package random

import (
	"regexp"
	"slices"
	"strings"
)

// An ORDER BY is one token with its LIMIT, which alone would leave the answer open.
var token = regexp.MustCompile(`\s*(?:ORDER BY [\w ,]*|'(?:[^']|'')*'|[\w.$]+|::\w+(?:\([\d,]+\))?(?:\[\d?\])*|->>?|:=|[<>=/]+|\S)`)

// Shrink drops parts of a query for as long as it still fails.
func Shrink(sql string, fails func(sql string) bool) string {
	tokens := token.FindAllString(sql, -1)
	try := func(parts ...[]string) bool {
		shorter := slices.Concat(parts...)
		ok := len(shorter) > 1 && fails(strings.Join(shorter, ""))
		if ok {
			tokens = shorter
		}
		return ok
	}
	for before := 0; before != len(tokens); {
		before = len(tokens)
		for i := 0; i < len(tokens); i++ {
			for _, end := range slices.Backward(termEnds(tokens, i)) {
				if try(tokens[:i], tokens[end:]) || end > i+2 && (try(tokens[:i], []string{" " + tokens[i+1]}, tokens[i+2:end-1], tokens[end:]) || try(tokens[:i], []string{" NULL"}, tokens[end:])) {
					i--
					break
				}
			}
		}
	}
	return strings.Join(tokens, "")
}

// termEnds returns where each of the next few terms ends. What is in brackets or in a CASE is one term.
func termEnds(tokens []string, start int) (ends []int) {
	for i, depth := start, 0; i < len(tokens) && len(ends) < 6 && depth >= 0; i++ {
		switch strings.TrimSpace(tokens[i]) {
		case "(", "[", "{", "CASE":
			depth++
		case ")", "]", "}", "END":
			depth--
		}
		if depth == 0 {
			ends = append(ends, i+1)
		}
	}
	return ends
}
