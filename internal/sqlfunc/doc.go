// Package sqlfunc is the meaning of SQL's operators and functions. The rules are DuckDB's.
//
// Each function is one row of a table, and is used twice. The frontend binds a call: the row's typing rule says what
// the arguments are cast to, and what the result is. Later fuse lowers it: the row's lowering adds SSA to a pipeline,
// in which a [Value] is data and a validity bit. There are three tables:
//
//   - Scalar functions, in function.go, which gathers one family from each of many files. A row has a lowering, or else
//     it expands into other calls as it is bound.
//   - Aggregates, in aggregate.go. A row computes its result from parts, such as a sum and a count. A [Part] is an
//     accumulator of a group, a summary of a window's frame, or a value that a loop over a list carries, so one row serves all three.
//   - Window functions, in window.go. A row works out which of the sorted rows it wants, and asks its [Neighbours] for that.
//
// The families share typing.go and coerce.go for types, lower.go and shorthand.go for ops, and items.go for nested values.
//
// What must hold:
//
//   - The data of a NULL may be anything, and the ops run on it all the same. So a lowering fails only where its call is live.
//   - A typing rule reports every mistake in the SQL. A lowering has no error to return, and may rely on what that rule has checked.
//   - A lowering fails where DuckDB does, which TRY catches. It refuses where only gqc has no answer, which TRY does not.
//   - Binding does not know the session's time zone. Only lowerings ask for it.
package sqlfunc
