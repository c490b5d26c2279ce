// Fills empty slots from rows that start with their hash, after a table has grown.
#include "slots.cuh"

struct RehashArgs {
  const u64* rows;
  u64 row_words, count;
  u64* slots;
  u64 slot_mask;
};

extern "C" __global__ void __launch_bounds__(BLOCK) rehash(const RehashArgs args) {
  for (u64 row = grid_thread(); row < args.count; row += grid_size()) {
    const u64 hash = args.rows[row * args.row_words];
    u64 at = hash & args.slot_mask;
    while (atomicCAS(args.slots + at, EMPTY_SLOT, make_slot(hash, row)) != EMPTY_SLOT) at = (at + 1) & args.slot_mask;
  }
}
