// Package gpu runs a query's pipelines as CUDA kernels. It is the executor, which joins five parts:
//
//   - [device] has the memory pools, the streams, and the queue of work on a stream. The others build on it.
//   - [compile] finds or compiles the kernel for a pipeline. prepare.go starts on all of a job's at once.
//   - [decode] turns a table's splits into pieces: some rows of a scan, as columns in device memory.
//   - [pack] turns pieces into resident columns.
//   - [state] holds groups, tables and rows, launches the kernels that fill them, and moves them to and from the host.
//
// The last four do not import one another, and each is given only what it needs of the job.
//
// An [Executor] owns one GPU, and what outlives a query: the pools, the kernels and the resident
// columns. Each job gets a run, which is its exec.Machine. For each step, the run finds the pipeline's
// input, the kernel for that input's layouts, and a launcher for the pipeline's sink.
//
// A scan's input comes from source.go as pieces, and nothing else here knows how they are made. When
// streaming, each piece is given to the kernel and then overwritten, while later pieces, of later
// scans too, are being read (readahead.go). Columns that a later scan reads again are copied first, if there
// is plenty of room (rescan.go). The in-memory executor loads the columns that it lacks before the first pipeline
// (residentjob.go, loader.go), and keeps them for later queries, on the device or in pinned host memory
// (resident.go). A scan takes each from wherever it is by then, or else streams it (residentscan.go).
//
// What must hold:
//
//   - All of a run's pipelines go through one queue, and every launch of one is waited for. A piece,
//     or a resident column, is let go only after a wait.
//   - All device memory is charged to the job's account, or to the executor's if it outlives the job.
//   - A job that waits for its consumer keeps no other job from running.
//   - After a fault the device is not used again.
package gpu
