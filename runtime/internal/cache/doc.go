// Package cache is what an engine keeps between queries: [Footers], and the [Resident] columns of the
// in-memory executor.
//
// Both count against a ledger, and give way to its other uses, the least recently used first. The package lru, below
// this one, does that for the footers, and for the logs that the package snapshot keeps.
//
// A file's rows are divided into segments. A [Column] is one field of one segment, and may have a [Copy] in each
// [Tier]: the CPU has one tier, and a GPU has its own memory and below that the host's. Below the last
// tier are the files. A [Scan] says which columns are lacking, and its executor loads those that a
// tier has room for. It reads the other segments from the files, as if it were streaming.
//
// What must hold:
//
//   - What is kept belongs to one version of a file, and is never used for another.
//   - A copy that a query is using is not freed.
//   - Nothing here keeps a source alive. What was kept for one that the program has dropped is freed.
package cache
