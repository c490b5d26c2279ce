// Package parquet reads Parquet files. Importing it installs the format. The package writer, below it, writes them.
//
// A footer (footer.go) is decoded one row group at a time, and only its packed chunks are kept (chunk.go),
// with the statistics that can be trusted (stats.go, trust.go). A row group is a split. The places of
// its pages are found when it is read, by [Index].
//
// A schema is a tree (tree.go), whose leaves have the pages. A leaf with no list above it is read as a flat column. For a
// nested value (nested.go), the levels of each leaf that is wanted say how it nests (leafreader.go).
//
// The host's decoder (reader.go) takes two encodings, PLAIN values and indices into a dictionary, in the [Storage]s of
// storage.go. It first rewrites a page in any other encoding (transcode.go), or of a column that needs
// arithmetic (hostform.go). The device's decoders are kernels, which take every encoding, and what this
// package exports of [Page] and [Column] is for the code that brings pages to them.
package parquet
