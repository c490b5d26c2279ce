// Package textfile reads the formats whose rows are records of text: CSV and JSON. Each of those is a [Syntax].
//
// Such a file has no footer, so describing it takes one pass over its [Content], on all cores (windows.go). That survey
// (survey.go) checks every record, and leaves a mark about every 32 KiB: where a record starts, and the number of its row.
// The records from one mark to the next are a run, and a split is some megabytes of runs. Afterwards any run can be parsed
// alone, by a core (reader.go) or by a GPU (device.go), whatever line ends its quotes hold, and its rows' places are known
// beforehand.
//
// A compressed file, or one that is not UTF-8, is a stream: its offsets are those of the decoded text, which one core makes in
// order for all the others (stream.go).
//
// What must hold:
//
//   - The records of a run follow one another, with nothing between but what the syntax skips. After anything else, such as
//     a comment, there is a mark.
//   - A reader may rely on what the survey has checked, but touches no memory outside its text if the file has changed.
//   - A value is never cut short or made NULL to fit its column. It is an error that names the line and the column.
package textfile
