// Package column is the one form in which rows pass between the parts of the runtime. Formats make
// a [Batch], the cache holds its columns, executors take and give it, the exchange moves it, and
// writers encode it.
//
// A [Column] is [Values] and a validity [Bitmap]. The values are in one of four layouts:
//
//   - an [Array] of one Go type, which may be narrower than the machine type that the IR computes in;
//   - [Text], which is offsets into one run of bytes;
//   - a [Constant], such as the value of a Hive partition;
//   - [Coded], which is an index into a [Dictionary] for each row.
//
// Arrays of numbers, Text, codes and bitmaps have Arrow's layouts, so handing them over copies nothing.
//
// A column of lists, maps or structs is one of strings, each laid out by internal/scalar/nested. [Parts] packs those from
// Arrow's layout, and [Unnester] takes them apart again.
//
// A column does not know its SQL type. Whoever has the batch has its fields too, and the values are
// in the unit of that type: days for a DATE, hundredths for a DECIMAL(15,2). [Copy] and [Gather] read any layout as
// machine values. A query's result has a stricter form, which [Narrow] gives: see there.
//
// Nothing changes a batch once it has been made. Where its bytes are only lent, as a page's are, whoever
// hands it over says for how long.
package column
