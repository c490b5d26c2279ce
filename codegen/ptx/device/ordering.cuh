// A summary that finds the nth least value of any range of rows. It is a wavelet matrix: each level has one bit of
// every row's value, from the highest down. The next level has the rows with a zero there first, in the same order,
// so that a range becomes one range among the zeros and one among the ones.
#pragma once
#include "summary.cuh"

// Its nodes are an item for each row, in the order that follows the last level, and then each level's cells, as
// Flags has them. An item is a value above its row.
class Ordering {
 public:
  INLINE Ordering(const Forest& forest, int summary)
      : items(in_device_memory<u64>(forest.tree(summary).nodes)), count(u32(forest.count)), levels(32 - __clz(count)) {}

  INLINE i64 below(u32 from, u32 to, i64 value) const {
    if (value <= 0) return 0;
    if (value >> levels) return to - from;
    u32 found = 0;
#pragma unroll 1
    for (u32 level = 0; level < levels && from < to; level++) {
      const Range ones = split(level, from, to);
      if (!(value >> (levels - 1 - level) & 1)) continue;
      found += to - from;
      from = ones.from, to = ones.to;
    }
    return found;
  }

  INLINE i64 nth(u32 from, u32 to, i64 n) const {
    if (u64(n) >= to - from) return -1;
#pragma unroll 1
    for (u32 level = 0; level < levels; level++) {
      const Range ones = split(level, from, to);
      if (n < to - from) continue;
      n -= to - from;
      from = ones.from, to = ones.to;
    }
    return u32(items[from + n]);
  }

 private:
  struct Range {
    u32 from, to;
  };

  // Moves a range to where its zeros are in the next level, and returns where its ones are.
  INLINE Range split(u32 level, u32& from, u32& to) const {
    const u64* const cells = items + count + u64(level) * (count / WARP + 1);
    const u32 zeros = count - flags_before(cells, count), before = flags_before(cells, from), up_to_end = flags_before(cells, to);
    from -= before, to -= up_to_end;
    return Range{zeros + before, zeros + up_to_end};
  }

  const u64* const items;
  const u32 count, levels;
};
