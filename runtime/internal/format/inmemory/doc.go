// Package inmemory is the format of rows that are in no file. There are two kinds.
//
// A program's Arrow batches, or a copy of its slice, are the program's own memory (inmemory.go). The first query that reads
// a column as some type has it loaded, and its statistics found. Later ones use that again. A reader only hands out views of it.
//
// A temporary table is [Kept]: a query writes it once (kept.go), and others read it (keptread.go). Its [Keeper] counts it
// against the memory limit, and moves to disk what does not fit.
package inmemory
