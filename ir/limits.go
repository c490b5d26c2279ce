package ir

import "fmt"

// TooLarge is what the compiler's stages panic with when a query passes one of their limits, and
// what its driver reports as a mistake in the query.
type TooLarge struct {
	Limit int
	Of    string
}

func (e TooLarge) Error() string {
	return fmt.Sprintf("the query is too large: it has more than %d %s", e.Limit, e.Of)
}

// Count adds n to a count, which must stay within its limit.
func Count(count *int, n, limit int, of string) {
	if *count += n; *count > limit {
		panic(TooLarge{limit, of})
	}
}
