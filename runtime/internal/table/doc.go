// Package table says which rows a table has. It finds the files, and matches their columns to a query's.
//
// A [Source] is what a user gives: paths in a store, or rows in memory. An [Opener] lists it (list.go, glob.go,
// links.go) into a [Table] of [File]s, and has each file's format describe it. A file has the small part
// of its footer. The bulk, its chunks, stays in the engine's cache, which may let it go: a query holds only
// those of the columns that it reads (hold.go).
//
// A folder with a log is not listed (managed.go). The packages delta and iceberg read its log into a snapshot, whose
// files are pruned before they are opened (logged.go). The log also says how each file's columns are found (reading.go,
// adapted.go), and which of its rows are deleted (deleted.go).
//
// A scan asks each file for its [Split]s. Each field is then a stored column, a partition's value
// (partition.go), or NULL. A file's indexes may narrow a split to some of its rows (index.go). Every row that is not
// deleted has a number in its table, which stays the same whatever is skipped. Executors gather splits into a [Pass],
// and an [Assignment] names some for another process.
//
// What must hold:
//
//   - All of a table's files have one format (formats.go).
//   - Pruning changes which files are opened, and never the value of a row that is read (prune.go).
//   - A table is one version of each file. A query fails rather than mix two.
//   - What a query holds of footers, logs and deletes counts against its memory.
package table
