// Package decode turns a table's splits into columns in device memory. For Parquet, host threads only move bytes:
// pages cross the link as they are stored, and kernels decompress and decode them.
//
// [Decoder.Pieces] is its whole use. Splits are gathered into passes: a pass is the rows that
// are in device memory together. Each pass has a queue of its own, and goes through three steps:
//
//  1. Loading (load.go) lays the pages out in one allocation, and lists the reads that fill it.
//  2. The [Readers], one for each core, do those reads into pinned memory, and queue the copies
//     (read.go). Compressed pages are then decompressed on the device (decompress.go).
//  3. Decoding (pass.go) makes one piece at a time, a number of rows of every column, and hands it
//     to the consumer. The next piece overwrites it. Pages that hold their strings in parts have
//     been rebuilt first (rebuild.go), and so have the values of nested columns: kernels turn their leaves'
//     levels into slots (leaves.go), and pack those (nest.go).
//
// Several passes are under way at once, so that reading, copying and the query's kernels overlap.
// kernels.go says which kernels a page needs. One whose codec has none is decompressed by a reader, and
// one whose values need arithmetic is rewritten by the host.
//
// CSV and JSON cross as text (text.go). One kernel finds the records of each run, and another parses a piece's.
//
// Any other format, and JSON's nested or very many columns, give batches on the host. Their arrays cross as they
// are (upload.go), and a kernel widens them, looks up their codes and makes views of their strings. A stretch is
// a run of one column's rows in that form. A constant, in any format, is a stretch with one element.
//
// In every format a piece is decoded whole, and a kernel then drops its deleted rows (compact.go).
//
// What must hold:
//
//   - Pieces come in the order of their rows.
//   - A pass's memory is reserved before it starts, and all passes together stay within a budget.
//     A pass that would be alone always starts. Rebuilt strings come on top, since only their pages know their size,
//     and so does what nested values take beyond their estimate.
//   - A piece's strings point into its pass. No pass is freed while the consumer may be using it.
//   - A damaged page, or a file that changes while it is read, is an error that names the file.
package decode
