// Package device is a GPU's memory and streams, and the work that is queued on them. It knows
// nothing of queries, states or file formats.
//
// A [GPU] is shared by all queries. It keeps what the driver is slow to make: [Pool]s of device
// memory, a ring of pinned host memory that copies go through, and idle streams. A [Client] is one
// query's use of it, with the account that the query's buffers are charged to. Each goroutine of the
// query opens a [Queue], which is a stream and the buffers that its work uses.
//
// A queue's methods only enqueue work. None returns an error but those that wait: the first error
// sticks, all later work is skipped, and [Queue.Wait] returns it. A caller can so write a whole
// sequence of allocations, copies and launches, and check once.
//
// What must hold:
//
//   - A buffer is charged to the account before it is taken from the pool.
//   - A freed buffer returns to the pool only at its queue's next wait, when no work uses it. A buffer
//     that another queue's work uses must not be freed until that queue has been waited for.
//   - Pinned memory is not written again until the copy that reads it is done.
//   - A queue holds at most one block of the ring, and none while it waits for another. A write or a large upload
//     leaves it holding one, so its goroutine must flush it before waiting for any other.
//   - Closing a queue frees all that it owns, so that a query that fails leaks nothing.
package device
