// Package compiler drives the frontend, the passes and the code generators, for the command line and for the root package.
//
// [Compile] makes a [Unit] of one statement, and turns the panics of the stages into errors. It has two kinds of caller:
//
//   - [Generate] compiles files of queries ahead of time, against a schema file, and returns a package's files in memory.
//     [WriteSchema] writes such a file from the data, and [CheckSchema] compares the two.
//   - SQL that is given at run time is compiled against a [FileCatalog], which describes [Sources] by their footers and
//     keeps the files that it saw, so that the query runs on those. [CompileFor] also types parameters by their values.
//
// The frontend knows a table function only as a name, paths and options. The files named for readers make a source of those.
package compiler
