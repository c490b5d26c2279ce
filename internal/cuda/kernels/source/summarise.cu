// Builds the summaries of summary.cuh and ordering.cuh.
#include "block.cuh"
#include "summary.cuh"

HOST_CONSTANT enum Kind : u64 { TOTAL, WIDE_SUM, LOWEST, HIGHEST, COMOMENT };
HOST_CONSTANT enum Rep : u64 { NARROW, WIDE, REAL, TEXT };

// One level of a tree.
struct MergeArgs {
  const Forest* forest;
  u64 tree;
  Kind kind;
  Rep rep;
  u64 items;
  const void* below;  // the suffixes of the level below; null for the first
  void* prefixes;
};
HOST_STRUCT(MergeArgs, 56);

// These return the node of the lane whose number differs from this one's in a bit.
INLINE i64 node_across(i64 node, u32 bit) { return i64(__shfl_xor_sync(ALL_LANES, u64(node), bit)); }
INLINE f64 node_across(f64 node, u32 bit) { return __longlong_as_double(node_across(__double_as_longlong(node), bit)); }
INLINE i128 node_across(i128 node, u32 bit) { return wide(node_across(i64(node >> 64), bit), node_across(i64(node), bit)); }

INLINE Comoment<f64>::Node node_across(const Comoment<f64>::Node& node, u32 bit) {
  return {node_across(node.count, bit), node_across(node.mean_x, bit), node_across(node.mean_y, bit), node_across(node.sum, bit)};
}

// A lane takes an item. In each step it meets the other half of a run that is twice as long.
template <class Summary> INLINE void merge_level(const MergeArgs& args) {
  typedef typename Summary::Node Node;
  const Summary s{{*args.forest, args.forest->tree(int(args.tree))}};
  const u64 size = level_size(args.items);
  const Node* const below = static_cast<const Node*>(args.below);
  Node* const prefixes = static_cast<Node*>(args.prefixes);
#pragma unroll 1
  for (u64 i = grid_thread(); i - i % WARP < size; i += grid_size()) {
    Node run = i >= args.items ? Summary::none() : below ? below[i * FAN] : s.leaf(i), prefix = run, suffix = run;
#pragma unroll 1
    for (u32 half = 1; half < FAN; half *= 2) {
      const Node other = node_across(run, half), grown = s.merge(other, i & half ? prefix : suffix);
      if (i & half) prefix = grown;
      else suffix = grown;
      run = s.merge(run, other);
    }
    if (i >= size) continue;
    prefixes[i] = prefix;
    prefixes[size + i] = suffix;
  }
}

template <template <class> class Summary, class Third> INLINE void merge_by_rep(const MergeArgs& args) {
  if (args.rep == NARROW) merge_level<Summary<i64>>(args);
  else if (args.rep == WIDE) merge_level<Summary<i128>>(args);
  else merge_level<Summary<Third>>(args);
}

template <class T> using OwnTotal = Total<T>;

extern "C" __global__ void __launch_bounds__(BLOCK) merge_nodes(const MergeArgs args) {
  if (args.kind == TOTAL) merge_by_rep<OwnTotal, f64>(args);
  else if (args.kind == WIDE_SUM) merge_level<WideTotal<i64>>(args);
  else if (args.kind == LOWEST) merge_by_rep<Lowest, Str>(args);
  else if (args.kind == HIGHEST) merge_by_rep<Highest, Str>(args);
  else merge_level<Comoment<f64>>(args);
}

HOST_CONSTANT enum FlagTest : u64 { IS_SET, HAS_CHANGED, TEXT_HAS_CHANGED };

// One reason to flag a row. Those of a summary follow each other, and the last has its cells.
struct FlagReason {
  FlagTest test;
  u64 word;
  bits64 mask;
  u64* cells;
};
HOST_STRUCT(FlagReason, 32);

struct FlagRowsArgs {
  Forest forest;
  const FlagReason* reasons;
  u64 reason_count;
};
HOST_STRUCT(FlagRowsArgs, 40);

INLINE bool is_flagged(const Forest& forest, const FlagReason& reason, u64 row) {
  const u64* const words = forest.rows + row * forest.row_words + reason.word;
  if (reason.test == IS_SET) return words[0] & reason.mask;
  if (row == 0) return true;
  const u64* const before = words - forest.row_words;
  if (reason.test == HAS_CHANGED) return (words[0] ^ before[0]) & reason.mask;
  return !equal(read_words<Str>(words), read_words<Str>(before));
}

// Sets the flags of all of a state's summaries, so that its rows leave memory once.
extern "C" __global__ void __launch_bounds__(BLOCK) flag_rows(const FlagRowsArgs args) {
  const u64 count = args.forest.count;
  for (u64 row = grid_thread(); row - row % WARP <= count; row += grid_size()) {
    bool flagged = false;
#pragma unroll 1
    for (u32 r = 0; r < args.reason_count; r++) {
      const FlagReason reason = args.reasons[r];
      flagged = flagged || (row < count && is_flagged(args.forest, reason, row));
      if (!reason.cells) continue;
      const u32 flags = __ballot_sync(ALL_LANES, flagged);
      if (row % WARP == 0) reason.cells[row / WARP] = flags;
      flagged = false;
    }
  }
}

// Each block takes a chunk of one summary's cells.
struct ListFlagsArgs {
  u64* cells;
  u64 cell_count, chunk_cells;
  u32* chunk_flags;  // how many each chunk has
  u64 lists_rows;    // unless it is 0
};
HOST_STRUCT(ListFlagsArgs, 40);

extern "C" __global__ void __launch_bounds__(BLOCK) count_chunk_flags(const ListFlagsArgs args) {
  const u64 first = blockIdx.x * args.chunk_cells, end = lesser(first + args.chunk_cells, args.cell_count);
  u32 own = 0;
  for (u64 cell = first + threadIdx.x; cell < end; cell += BLOCK) own += __popc(u32(args.cells[cell]));
  const u32 total = scan_block(own).total;
  if (threadIdx.x == 0) args.chunk_flags[blockIdx.x] = total;
}

// Completes the cells, and lists the flagged rows. A warp lists a cell at a time, so that its stores lie together.
extern "C" __global__ void __launch_bounds__(BLOCK) list_flags(const ListFlagsArgs args) {
  const u64 first = blockIdx.x * args.chunk_cells, end = lesser(first + args.chunk_cells, args.cell_count);
  const u32 lane = threadIdx.x % WARP;
  u32* const rows = reinterpret_cast<u32*>(args.cells + args.cell_count);
  u32 earlier = 0;
  for (u32 chunk = threadIdx.x; chunk < blockIdx.x; chunk += BLOCK) earlier += args.chunk_flags[chunk];
  earlier = scan_block(earlier).total;
  for (u64 index = first + threadIdx.x; index - threadIdx.x < end; index += BLOCK) {
    const u32 flags = index < end ? u32(args.cells[index]) : 0;
    const Scanned counted = scan_block(__popc(flags));
    const u64 cell = u64(earlier + counted.before) << 32 | flags;
    if (index < end) args.cells[index] = cell;
    earlier += counted.total;
    if (!args.lists_rows) continue;
    for (u32 left = __ballot_sync(ALL_LANES, flags != 0); left; left &= left - 1) {
      const u32 owner = __ffsll(left) - 1;
      const u64 listed = __shfl_sync(ALL_LANES, cell, owner);
      if (listed >> lane & 1) rows[(listed >> 32) + __popc(u32(listed) & ~(ALL_LANES << lane))] = u32(index - lane + owner) * WARP + lane;
    }
  }
}

// One level of an ordering.
struct SplitArgs {
  Forest forest;
  u64 word;          // of the value in a row
  u64 bit;           // of the value
  const u64* items;  // null for the first level
  u64* cells;
  u64* next_items;
};
HOST_STRUCT(SplitArgs, 64);

INLINE u64 item_at(const SplitArgs& args, u64 i) { return args.items ? args.items[i] : args.forest.rows[i * args.forest.row_words + args.word] << 32 | i; }

extern "C" __global__ void __launch_bounds__(BLOCK) flag_bits(const SplitArgs args) {
  const u64 count = args.forest.count;
  for (u64 i = grid_thread(); i - i % WARP <= count; i += grid_size()) {
    const u32 flags = __ballot_sync(ALL_LANES, i < count && (item_at(args, i) >> (32 + args.bit) & 1));
    if (i % WARP == 0) args.cells[i / WARP] = flags;
  }
}

extern "C" __global__ void __launch_bounds__(BLOCK) split_by_bit(const SplitArgs args) {
  const u64 count = args.forest.count, zeros = count - flags_before(args.cells, count);
  for (u64 i = grid_thread(); i < count; i += grid_size()) {
    const u64 item = item_at(args, i), ones = flags_before(args.cells, i);
    args.next_items[item >> (32 + args.bit) & 1 ? zeros + ones : i - ones] = item;
  }
}
