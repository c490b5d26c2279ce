package runtime

import (
	"encoding/json"
	"fmt"
)

// Null is a value that may be NULL, as the zero Null is.
type Null[T any] struct {
	V     T
	Valid bool
}

// NotNull returns v as a Null that is not NULL.
func NotNull[T any](v T) Null[T] { return Null[T]{v, true} }

// IsNull is the opposite of Valid.
func (n Null[T]) IsNull() bool { return !n.Valid }

func (n Null[T]) String() string {
	if !n.Valid {
		return "NULL"
	}
	return fmt.Sprint(n.V)
}

// MarshalJSON writes the value, or null.
func (n Null[T]) MarshalJSON() ([]byte, error) { return json.Marshal(n.get()) }

// UnmarshalJSON reads a value, or null.
func (n *Null[T]) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, n.reset(string(data) != "null"))
}

// nullSource and nullTarget are any Null, and a pointer to one.
type (
	nullSource interface{ get() any }
	nullTarget interface{ reset(valid bool) (value any) }
)

func (n Null[T]) get() any {
	if !n.Valid {
		return nil
	}
	return n.V
}

func (n *Null[T]) reset(valid bool) any {
	*n = Null[T]{Valid: valid}
	return &n.V
}
