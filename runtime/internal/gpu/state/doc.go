// Package state keeps a query's states in device memory, and runs the kernels that fill them.
//
// A [State] is the memory of an ir.State: an array of rows, laid out as ptx.Layout says, an arena for
// their long strings, and for groups the slots that index them. A [Set] is all the states of one run.
// A state's life has these steps:
//
//  1. A [Launcher] runs a pipeline's kernel over segments of input (launch.go). A thread that finds
//     no room stalls. The launcher then grows the state (grow.go), or empties it into the step's
//     outlet if it may grow no more, and resumes the kernel.
//  2. [Set.Complete] readies it for the pipelines that read it: it indexes a table (index.go), sorts
//     rows (sort.go, radix.go), and builds the summaries of frames (frames.go).
//  3. [Set.Drop] frees it.
//
// Rows leave the device as a result (result.go), or when the exchange takes them (flush.go). They come
// back through [Set.Load]. Kernels partition and pack the exchange's rows, and unpack them (pack.go, unpack.go).
// Where they are few, the host makes columns of them and rows of those (tohost.go, fromhost.go).
//
// What must hold:
//
//   - Every buffer belongs to the set's queue, so closing that frees whatever a failed query leaves.
//   - A chunk of an arena never moves, since strings point into it. Rows do move when they grow.
//   - A state points to strings that it does not own only if they outlive it, as resident columns do.
//   - Estimates choose sizes and kinds of index. A wrong one costs a relaunch, and never an answer.
package state
