// Package json reads files of JSON records, and writes JSON Lines. Importing it installs the format.
//
// A file's records follow one another, or are the elements of one array. The survey of the package textfile (describe.go)
// checks every record (observe.go), and notes what the values at each place are like, as a shape (shape.go). The shapes give
// the columns their types (types.go). A scan finds the values that it wants in each record (syntax.go), and packs those
// that are nested (pack.go).
//
// It writes an object for each row, on a line of its own (write.go). Booleans and finite numbers are JSON's own, and a JSON
// column's value is embedded without its white space. Lists and tuples are arrays, and structs and maps are objects
// (writenested.go). Every other value is a string, spelled as a cast to VARCHAR spells it. Text must be UTF-8.
package json
