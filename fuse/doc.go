// Package fuse rewrites a plan, cuts it into pipelines and lowers those to SSA.
//
// [Compile] runs the table of passes in fuse.go, and verifies what each leaves. A required pass removes something
// that lowering cannot take, such as a correlated join or a DISTINCT aggregate. The others are only for speed, and
// the answer is the same without them. Most passes are one rule, which rewriteNodes applies to every operator.
// Those that choose by cost ask an estimator.
//
// Lowering, in the files named like lower.go, asks each operator to produce its rows, and passes it a consumer: a function
// that adds what the operators above do with one row. An operator that needs all its input ends the pipeline in a
// state, and starts another that reads it. The package sqlfunc lowers each call. The last passes tidy the SSA.
//
// What a rewrite must keep:
//
//   - The columns that operators above it use. A column's identity is its address, so what takes an operator's place
//     defines those very columns, and a second use of some rows goes through [ir.Plan.Share] or [ir.Plan.Clone].
//   - Guards. Conditions are tested in order, and one that can fail does not move ahead of an earlier one.
//   - Values that are equal but not alike, as 0 and -0 are. A key keeps only one of them.
//   - Positions. A row's position belongs to the pipeline that computes it, so an expression with one does not move.
package fuse
