package similar

import "github.com/gqc-dev/gqc/internal/scalar/text"

// Glob matches s against a pattern in which * is any run of bytes, ? is one, and [a-z] or [!a-z] is one of a set.
// A backslash makes the next byte plain. A pattern that is malformed matches nothing.
//
//gqc:device
func Glob(s, pattern string, watch *text.Watch) bool {
	// Only the last * ever needs to take more text, so there is no recursion.
	i, p, retryAt, afterStar := 0, 0, 0, -1
	for i < len(s) {
		if p < len(pattern) && pattern[p] == '*' {
			p++
			retryAt, afterStar = i, p
			continue
		}
		next, matches := matchByte(s[i], pattern, p)
		switch {
		case matches:
			i, p = i+1, next
		case afterStar < 0 || watch.Stops(next-afterStar):
			return false
		default:
			retryAt++
			i, p = retryAt, afterStar
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte tries the item of a pattern that starts at p, and returns where that ends.
func matchByte(c byte, pattern string, p int) (end int, matches bool) {
	switch {
	case p == len(pattern):
		return p, false
	case pattern[p] == '[':
		return matchSet(c, pattern, p+1)
	case pattern[p] == '\\':
		return p + 2, p+1 < len(pattern) && pattern[p+1] == c
	}
	return p + 1, pattern[p] == '?' || pattern[p] == c
}

// matchSet starts after the opening bracket. A closing one that comes first is a member.
func matchSet(c byte, pattern string, p int) (end int, matches bool) {
	inverts := p < len(pattern) && pattern[p] == '!'
	if inverts {
		p++
	}
	for p+1 < len(pattern) {
		if pattern[p+1] == '-' && p+2 < len(pattern) && pattern[p+2] != ']' {
			matches = matches || pattern[p] <= c && c <= pattern[p+2]
			p += 3
		} else {
			matches = matches || pattern[p] == c
			p++
		}
		if p < len(pattern) && pattern[p] == ']' {
			return p + 1, matches != inverts
		}
	}
	return len(pattern), false
}
