// Package cpu runs a query's pipelines on the host, a vector of rows at a time, on every core.
//
// A run is one job. For each step it cuts the pipeline's source into tasks (source.go), and gives them to a pool of
// workers. A worker compiles the pipeline into a body: a tree of frames, one for each region of the IR, whose steps are
// loops over registers (compile.go). A frame's registers hold only the rows that reach it, packed. The loops of the
// pure ops are in the files that end in kernels.go, and each must agree with ir.Eval.
//
// Each worker writes its own partial of the pipeline's state, so no row takes a lock. The partials are put together
// when a later step first needs the state:
//
//   - groups are merged where they lie (groups.go, merge.go);
//   - a join's rows become a table of chains (table.go), which a cursor walks (probe.go);
//   - sorted rows go through a radix sort (sort.go), and those with frames get summaries (frames.go, summary.go).
//
// The rest serves memory: partials.go counts and spills partials, resident.go keeps the in-memory executor's columns,
// and paged.go runs a window's partition that does not fit.
//
// What must hold:
//
//   - A register's strings may point into the reader's pages or into an op's buffer, which the next vector reuses.
//     Whatever keeps a string copies it.
//   - A vector can be run again with fewer rows until it has had an effect. That is how long strings stay within the limit.
//   - A group's number holds only until its worker's partial is next settled.
package cpu
