// Package arrow converts between Arrow's record batches and column batches, and reads and writes them
// in Arrow's IPC formats.
//
// A column batch has Arrow's layouts for numbers, text and validity, so those cross with no copy. The rest is
// converted: booleans, small decimals, UUIDs and intervals.
//
// A program's batches (importbatches.go) and a file's (read.go) are both checked and made into columns by import.go.
// Lists, maps and structs are packed into values, from the arrays that a scan wants of them (importnested.go).
// A file's metadata is read here (readfooter.go), so that only the buffers of the columns in use are read.
//
// Only the package arrowio may import this one, so that other programs link no Arrow.
package arrow
