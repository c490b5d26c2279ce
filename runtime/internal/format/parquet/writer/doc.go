// Package writer writes rows as Parquet files.
//
// An [Encoder] turns some batches into a [RowGroup], with each column's chunk on a core of its own. A row group
// does not know where it will lie, so many are encoded at once. A [File] gives each its place, and ends with the
// page indexes and the footer. [New] joins the two for a single file; a data set has a File for each partition.
//
// A chunk is made in three steps. Its values that are not NULL are gathered in their Parquet type, as a valueSet.
// If few enough are distinct they get a dictionary, and else the whole chunk is PLAIN. Then they are cut
// into pages, each with its checksum and its bounds.
//
// A nested column has a chunk for each of its leaves. Each walks the column's values for itself, to find
// its own values and their levels (levels.go).
//
// What must hold:
//
//   - The GPU decodes all of it itself: pages are of version 1, and PLAIN or dictionary-coded. They are small,
//     since each is the work of one block.
//   - A page starts with a row, however long a list is.
//   - No bound misleads. A string's are cut short, and a chunk with a NaN has none.
//   - Strings are UTF-8, and a decimal has no more digits than its type.
package writer
