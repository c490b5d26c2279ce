// Package spill holds rows outside an executor, in host memory or on disk, and partitions them.
//
// A [RowSet] is a list of [Block]s. A query's [Store] keeps each block in memory while it may, and else in a file.
// A block is a batch, or that batch encoded (codec.go). A GPU makes and reads the encoding itself, as [Run]s.
//
// A [Route] gives each row a partition, by hash or by range, and its [Filter] may drop those that can have no match.
// A [Partitioner] follows a route as rows leave an executor, and [Store.Split] for those that have left.
//
// What must hold:
//
//   - A row has the same hash in every process, and on a GPU.
//   - A block is not read once it has been freed. Freeing it again does nothing.
//   - A view of a row set frees nothing, and must not outlive it.
package spill
