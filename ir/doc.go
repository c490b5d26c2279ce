// Package ir defines the two forms that a query takes between SQL and a back end.
//
// A [Plan] is a tree of relational operators over typed SQL expressions. A [Query] is what
// package fuse lowers it to: states, and pipelines that fill them, in structured SSA.
//
// A pipeline's body runs once for each row of its source, in any order and in parallel. Values
// are assigned once and are visible in their own region and those nested in it. Their types are
// [Rep]s: there are no NULLs, decimals or dates here. Every op but fail is total, so a value
// computed from a NULL's placeholder is harmless, and only effects need guards. op.go and the files
// beside it specify each op, and [Eval] is the reference for the pure ones.
//
// The text that [Program.String] prints and [Parse] reads is stored in users' generated packages,
// so its ops are only ever added to. The Go API of this package is not supported.
package ir
