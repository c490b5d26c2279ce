// Drops the deleted rows of a piece, by copying the others into a second set of buffers.
#include "base.cuh"

// Which of 64 rows are not deleted, the first in the lowest bit, and how many such come before them.
struct LiveWord {
  bits64 bits;
  u64 before;
};
HOST_STRUCT(LiveWord, 16);

// A column's values, or its bytes of validity.
struct RowMove {
  const void* from;
  void* to;
  u64 width;
};
HOST_STRUCT(RowMove, 24);

struct CompactArgs {
  const LiveWord* live;  // of the whole pass
  u64 first, live_before;  // the piece's first row in that, and the live rows that come before it
  const RowMove* moves;
  u64 move_count, rows;
};
HOST_STRUCT(CompactArgs, 48);

template <class Value> INLINE void move_value(const RowMove& move, u64 from, u64 to) {
  static_cast<Value*>(move.to)[to] = static_cast<const Value*>(move.from)[from];
}

// A thread takes a row, so a warp's loads and its stores are both of neighbours.
extern "C" __global__ void __launch_bounds__(BLOCK) compact(const CompactArgs args) {
  for (u64 row = grid_thread(); row < args.rows; row += grid_size()) {
    const LiveWord word = args.live[(args.first + row) / 64];
    const u64 own = 1ull << (args.first + row) % 64;
    if (!(word.bits & own)) continue;
    const u64 earlier = word.bits & (own - 1);
    const u64 place = word.before - args.live_before + __popc(u32(earlier)) + __popc(u32(earlier >> 32));
    for (u64 i = 0; i < args.move_count; i++) {
      const RowMove move = args.moves[i];
      switch (move.width) {
        case 1: move_value<u8>(move, row, place); break;
        case 2: move_value<u16>(move, row, place); break;
        case 4: move_value<u32>(move, row, place); break;
        case 8: move_value<u64>(move, row, place); break;
        default: move_value<i128>(move, row, place);
      }
    }
  }
}
