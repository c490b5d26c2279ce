package frontend

import (
	"slices"

	"github.com/sqlc-dev/darkwing/ast"

	"github.com/gqc-dev/gqc/internal/sqlfunc"
	"github.com/gqc-dev/gqc/ir"
)

// sampleOf returns nil unless a part of FROM has a TABLESAMPLE.
func sampleOf(ref ast.TableRef) *ast.SampleOptions {
	switch ref := ref.(type) {
	case *ast.BaseTableRef:
		return ref.Sample
	case *ast.TableFunctionRef:
		return ref.Sample
	case *ast.JoinRef:
		return ref.Sample
	case *ast.SubqueryRef:
		return ref.Sample
	case *ast.ExpressionListRef:
		return ref.Sample
	case *ast.PivotRef:
		return ref.Sample
	}
	return nil
}

// sampled picks rows at random, or by the hash of their numbers and a seed.
func (b *binder) sampled(r relation, sample *ast.SampleOptions) relation {
	if sample == nil || r.broken {
		return r
	}
	if !slices.Contains([]ast.SampleMethod{"System", "Bernoulli", "Reservoir"}, sample.Method) {
		return b.refuse(sample, "a method of sampling other than system, bernoulli or reservoir")
	}
	var key *ir.Expr
	if sample.Seed < 0 {
		key = b.newDraw(sample, "random")
	} else {
		number := sqlfunc.MustWindow(ir.Over{}, "row_number")
		r.node = b.plan.Windowed(r.node, &number)
		seed := b.call(sample, "stable_hash", ir.BigIntLiteral(sample.Seed))
		key = b.call(sample, "stable_hash", b.call(sample, "xor", b.call(sample, "stable_hash", number), seed))
	}
	order := []ir.SortKey{{Expr: key}}
	share := sample.SampleSize.Float64 / 100
	switch {
	case key == invalid:
		return brokenRelation
	case !sample.IsPercentage:
		r.node = &ir.Limit{Input: &ir.Sort{Input: r.node, Keys: order}, Count: ir.BigIntLiteral(sample.SampleSize.Int64), Offset: ir.BigIntLiteral(0)}
	case sample.Method == "Reservoir":
		fraction := ir.NewLiteral(ir.Double.Type(), ir.Datum{Const: ir.FloatConst(share)})
		wanted := b.call(sample, "round", b.call(sample, "*", sqlfunc.MustWindow(ir.Over{}, "count"), fraction))
		isTaken := b.call(sample, "<=", sqlfunc.MustWindow(ir.Over{Order: order}, "row_number"), wanted)
		r.node = b.plan.Windowed(r.node, &isTaken)
		r.node = filter(r.node, isTaken)
	default:
		const buckets = 1 << 30
		r.node = filter(r.node, b.call(sample, "<", b.call(sample, "hash_bucket", key, ir.BigIntLiteral(buckets)), ir.BigIntLiteral(int64(share*buckets))))
	}
	return r
}
