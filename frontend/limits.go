package frontend

import (
	"strings"

	"github.com/sqlc-dev/darkwing/token"

	"github.com/gqc-dev/gqc/ir"
)

// These limits are far above real use, and keep the compiler's time and stack small. docs/sql.md states them.
const (
	maxFileBytes    = 16 << 20
	maxTokens       = 100_000
	maxNesting      = 200
	maxJoins        = 250
	maxSelects      = 1000
	maxOpenMacros   = 500
	maxAggregates   = 2000
	maxGroupingSets = 128
	// maxGroupKeys is for those that are written out. The parser compares each with all before it.
	maxGroupKeys = 1000
	// maxTerms counts an expression once for each use, as of an alias.
	maxTerms = 250_000
	// maxDiagnostics is more than anyone reads.
	maxDiagnostics = 100
)

// withinLimits is checked before the parser sees the tokens.
func (s *Statement) withinLimits(r *reporter, tokens []token.Token) bool {
	if s.countedTokens(tokens) > maxTokens {
		r.errorAt(s.File.position(s.offset), "the statement has more than %d tokens; pass long lists as parameters or in files", maxTokens)
		return false
	}
	depth, joins := 0, 0
	operators := 0 // counts consecutive ones, since each prefix operator is a level of nesting
	for _, t := range tokens {
		text := strings.ToUpper(s.textOf(t))
		operators++
		if t.Kind != token.Operator || strings.ContainsAny(text, "()[]{},") {
			operators = 0
		}
		switch text {
		case "(", "[", "{", "CASE":
			depth++
		case ")", "]", "}", "END":
			depth = max(depth-1, 0)
		case "JOIN": // which can nest without parentheses
			joins++
		}
		if max(depth, operators) > maxNesting {
			r.errorAt(s.File.position(t.Span.Start), "the statement is nested more than %d deep", maxNesting)
			return false
		}
		if joins > maxJoins {
			r.errorAt(s.File.position(t.Span.Start), "%v", ir.TooLarge{Limit: maxJoins, Of: ofJoins})
			return false
		}
	}
	return s.hasFewGroupKeys(r, tokens)
}

// countedTokens returns how many count against maxTokens, which also bounds the parser's stack. A table may have as many
// columns as the file has room for, so the count starts anew with each of those.
func (s *Statement) countedTokens(tokens []token.Token) int {
	isTable := s.keyword == "CREATE" && len(tokens) > 1 && strings.EqualFold(s.textOf(tokens[1]), "TABLE")
	if !isTable {
		return len(tokens)
	}
	longest, start, depth := 0, 0, 0
	for i, t := range tokens {
		text := s.textOf(t)
		if depth == 0 && strings.EqualFold(text, "AS") { // the rest is a query
			break
		}
		switch text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case ",":
			if depth == 1 {
				longest = max(longest, i-start)
				start = i
			}
		}
	}
	return max(longest, len(tokens)-start)
}

func (s *Statement) hasFewGroupKeys(r *reporter, tokens []token.Token) bool {
	keys := []int{0} // for each open bracket, how many the GROUP BY in it has so far, or 0 outside one
	for i, t := range tokens {
		innermost := &keys[len(keys)-1]
		switch strings.ToUpper(s.textOf(t)) {
		case "(", "[", "{":
			keys = append(keys, 0)
		case ")", "]", "}":
			keys = keys[:max(len(keys)-1, 1)]
		case "BY":
			if i > 0 && strings.EqualFold(s.textOf(tokens[i-1]), "GROUP") {
				*innermost = 1
			}
		case "SELECT", "FROM", "WINDOW", "ORDER", "VALUES":
			*innermost = 0
		case ",":
			if *innermost > 0 {
				*innermost++
			}
		}
		if *innermost > maxGroupKeys {
			r.errorAt(s.File.position(t.Span.Start), "GROUP BY lists more than %d keys; write GROUP BY ALL", maxGroupKeys)
			return false
		}
	}
	return true
}

const ofJoins = "joins and subqueries"

// usage is how much of each limit binding a statement has taken.
type usage struct {
	joins, selects, terms int
	// openMacros counts the calls whose bodies are being bound.
	openMacros int
	// sizes holds the terms of each call, whose arguments may share some.
	sizes map[*ir.Expr]int
}

func (u *usage) countJoin() { ir.Count(&u.joins, 1, maxJoins, ofJoins) }

func (u *usage) countSelect() { ir.Count(&u.selects, 1, maxSelects, "SELECTs") }

func (u *usage) countTerms(n int) {
	ir.Count(&u.terms, n, maxTerms, "terms once its aliases and BETWEENs are expanded")
}

func (u *usage) requireSmall(e *ir.Expr) {
	if size := u.size(e); size > maxTerms {
		u.countTerms(size)
	}
}

func (u *usage) size(e *ir.Expr) int {
	if len(e.Args) > 0 && u.sizes[e] == 0 {
		for _, arg := range e.Args {
			u.sizes[e] += u.size(arg)
		}
	}
	return u.sizes[e] + 1
}
