// Package frontend parses SQL, binds its names, types it, and reports mistakes with their place.
// It is the only package that sees the parser's syntax tree.
//
// [Parse] splits a [File] into statements. [Statement.Command] says what one asks of a script, and [Bind] makes a
// plan of a query, over the tables, views and macros of a [Catalog]. [ParseSchema] makes a catalog of a schema file.
//
// Binding has three layers of context, each of which holds the one before:
//
//   - a binder is one statement's: its plan, its parameters and its mistakes;
//   - an environment is what a query can name from outside: CTEs, outer queries and a macro's arguments;
//   - a scope is where an expression stands: its query's columns and aliases, and whether it may aggregate.
//
// A table binds to a relation, which is an operator and the names of its columns. An expression is first bound whole,
// with its aggregates, window calls, unnests and subqueries in place. Its SELECT then moves the first three into
// operators of their own, and at the end of the query hoist makes a join of each subquery.
// The package sqlfunc types each call.
//
// What must hold:
//
//   - A syntax tree is never changed. Goroutines share it, and Bind goes over it in rounds, until it knows the type
//     of each parameter and the values of each PIVOT.
//   - A mistake is reported once. What stands for it, the expression invalid or a broken relation, spreads in silence.
//   - hoist does not enter shared rows, so their subqueries are hoisted before they are shared.
//   - A query past a limit panics with [ir.TooLarge], and one that is cancelled with [ir.Cancelled]. The caller of Bind recovers those.
package frontend
