// Package format is what the runtime asks of a file format. Each format is a package below this one.
//
// To read, a [Format] first describes a file, as a [Footer]: its [Schema], and the splits that its rows
// come in. A split is the rows that are skipped or read together, as a Parquet row group or an Arrow
// record batch is, and a chunk is one column's part of a split. The footer's [Layout] knows the rest: it gives a
// [Decoder] for each column that a query reads, and a [Reader] that turns a [Span] of a split into batches.
//
// A [Writer] encodes a result's batches. A [Gatherer] cuts and joins them into bundles, and a [Queue] encodes those side by
// side, with the cores and the memory of the query's [Pool], and puts them out in order.
//
// What must hold:
//
//   - A format is given no say in which files or columns are read, and it sees no folder's name.
//   - A footer points to no store, so that a cache may keep it.
//   - A file is untrusted. Nothing is allocated by a length that it gives until that is confirmed, or
//     counted against the memory limit, and what is wrong with it is a store.ErrDamaged.
//   - Statistics are never narrower than the values, or else they say nothing.
package format
