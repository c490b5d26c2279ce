package ir

import (
	"context"
	"fmt"
)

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
	*count += n
	if *count > limit {
		panic(TooLarge{limit, of})
	}
}

// Cancelled is what the compiler's stages panic with once the plan's context has ended.
type Cancelled struct{ Cause error }

// StopIfCancelled is for every loop of the compiler that can be long.
func (p *Plan) StopIfCancelled() {
	if p.Context != nil && p.Context.Err() != nil {
		panic(Cancelled{context.Cause(p.Context)})
	}
}
