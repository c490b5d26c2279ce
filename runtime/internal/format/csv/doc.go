// Package csv reads and writes CSV. Importing it installs the format.
//
// To read a file, it first finds the dialect by trying several on the file's head (dialect.go), and passes over any title
// above the table (title.go). A sample of the rows gives the columns their types (describe.go). The survey of the package
// textfile then checks every record (check.go), and scans take the records apart (syntax.go).
//
// It writes as DuckDB does by default (write.go): a header, commas between values, and a line feed after each row.
// NULL is an empty field, and the empty string is "", which encoding/csv would not tell apart. Text that a
// spreadsheet may take for a formula is quoted too. Nothing is added to a value, and text need not be UTF-8.
package csv
