// Package recommend scores pairs of a user and an item with a model of their embeddings, and writes the best.
// The join, the model, the sort and the writing are one query, so no embedding passes through Go.
package recommend

import (
	"context"

	"github.com/gqc-dev/gqc/runtime"
)

//go:generate go tool gqc compile schema.sql queries.sql

// UserID and ItemID are named in schema.sql, so the generated code cannot mix them up.
type (
	UserID int64
	ItemID int64
)

// WriteBest writes so many pairs to a file, the best first.
func WriteBest(ctx context.Context, q *Queries, modelPath string, count int64, path string) error {
	return q.BestPairsQuery(BestPairsParams{Model: runtime.ModelFile(modelPath), Count: count}).WriteFile(ctx, path)
}
