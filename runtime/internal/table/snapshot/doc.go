// Package snapshot is what Delta and Iceberg tables have in common: a log that says which files, and which of
// their rows, a table has at one moment.
//
// A [Format] reads a table's log through a [Reader], and gives a [Snapshot]: a [Schema], and a [File] for each data
// file. A file comes with its partition values, its statistics, and the way to find its [Deleted] rows. A [Binding] finds
// the schema's fields among a data file's columns, whatever they were called when it was written.
//
// What must hold:
//
//   - A snapshot's files never change, and it points to no store, so that a [Cache] may keep it.
//   - A log is untrusted. All bytes come through the table's store, by paths that its [Root] has let pass.
//   - Statistics are never narrower than the values of the rows that are left, or else they say nothing.
//   - What is not understood is refused by name, unless the format says that a reader may ignore it.
package snapshot
