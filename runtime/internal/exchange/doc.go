// Package exchange runs a query whose states do not all stay in one executor.
//
// A pipeline is cut at each probe of a table that is too large to hold whole. The rows that reach the cut
// and the table's rows are partitioned by the same keys, and the pipeline goes on for each partition. A filter
// of the table's keys first drops most of the rows that have no match. Groups and rows with frames are partitioned
// by their keys too, and sorted rows by range. The host pages through a window's partition that is still too large.
//
// [Run] takes partitions in turn, which is spilling. [Spread] gives one to each of several workers: the GPUs of this
// process, or those of a cluster. Each gets one [Task], and [Perform] runs all of the query's pipelines for it, on one
// machine, over its part of each table. It spills as Run does.
//
// A state stays on the machine that filled it until a pipeline needs it. The workers then tell each other its size, and
// send its rows where they belong (place.go). What must hold:
//
//   - Every worker makes the same exchanges in the same order (peers.go). So nothing decides on one but
//     the query, and what all the workers have been told.
//   - A worker always takes what it is sent, so sending never waits for the receiver's pipelines.
//   - Nothing outlives an attempt. If a worker is lost all start again, and the client leaves out the rows
//     that it has delivered already (deliver.go).
package exchange
