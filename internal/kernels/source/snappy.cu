// Snappy, one block to a page.
//
// Numeric pages hold a symbol every few bytes, so taking symbols one at a time is far too slow.
// A tile of input is parsed in parallel instead: each thread finds, for every byte of its window,
// where a parse that entered there would leave, and one thread chains the windows. The output is
// then made a tile at a time: each byte gets the place that it comes from, copies of copies are
// followed to a literal or to an earlier tile, and all bytes are fetched at once.
#include "block.cuh"

struct PackedPage {
  const u8* source;
  u8* target;
  u64 source_size, target_size;
  u64 owner;
};

struct SnappyArgs {
  const PackedPage* pages;
  DecodeStatus* status;
};

constexpr u32 WINDOW = 32;  // bytes of an input tile for each thread
constexpr u32 TILE = WINDOW * BLOCK;
constexpr u32 SHARE = WINDOW * WARP;  // bytes of an output tile for each warp
constexpr u32 LONG_LITERAL = 1024;  // is copied without parsing a tile
constexpr u32 NO_ENTRY = 0xffff;

struct Symbol {
  u32 size;      // in the input, with a literal's bytes
  u32 length;    // in the output
  u32 distance;  // of a copy
  bool is_literal;
};

// Takes a tag and the four bytes after it. It has no branches, since neighbouring threads meet
// different kinds.
INLINE Symbol parse(u64 bytes) {
  const u32 kind = u32(bytes) & 3, upper = u32(bytes) >> 2 & 63;
  const u32 extra = kind == 0 ? greater(upper, 59u) - 59 : kind + (kind == 3);
  const u32 operand = u32(bytes >> 8) & ~u32(~0ull << 8 * extra);
  const u32 length = kind == 1 ? 4 + (upper & 7) : 1 + (kind == 0 && extra ? lesser(operand, 1u << 30) : upper);
  return Symbol{1 + extra + (kind == 0 ? length : 0), length, kind == 1 ? upper >> 3 << 8 | operand : operand, kind == 0};
}

// Where a byte of an output tile comes from: a place in the tile, or before it if negative, or
// from TILE upwards a place in the input.
typedef i32 Origin;

// The input has a gap after every window, to keep the threads in different banks. The gap repeats
// the next word, so that a symbol can be read across it.
struct Workspace {
  static constexpr u32 WINDOW_WORDS = WINDOW / 4 + 1;

  u32 input[WINDOW_WORDS * BLOCK];
  u16 entries[BLOCK];  // the first symbol that starts in each window
  u32 consumed;
  union {
    u16 exits[WINDOW][BLOCK];
    Origin origins[TILE];
    u128 origin_quads[TILE / 4];
  };

  INLINE Symbol symbol(u32 at) const {
    const u32* const words = input + at / 4 + at / WINDOW;
    return parse((u64(words[1]) << 32 | words[0]) >> at % 4 * 8);
  }
};

class Decompressor {
 public:
  INLINE Decompressor(const PackedPage& page, Workspace& shared)
      : source(page.source), target(page.target), source_size(page.source_size), target_size(page.target_size), shared(shared) {}

  INLINE bool run() {
    if (!read_preamble()) return false;
    while (read < source_size) {
      const Symbol first = parse(load_unaligned(source + read));
      if (first.size > source_size - read || first.length > target_size - written) return false;
      if (first.length >= LONG_LITERAL) copy_literal(first);
      else if (!decode_tile()) return false;
    }
    return written == target_size;
  }

 private:
  INLINE bool read_preamble() {
    u64 size = 0;
    while (read < lesser(source_size, 5u)) {
      size |= u64(source[read] & 0x7f) << 7 * read;
      if (source[read++] < 0x80) return size == target_size;
    }
    return false;
  }

  // Whole words go where the target is aligned, and single bytes at its ends.
  INLINE void copy_literal(const Symbol& literal) {
    const u8* const from = source + read + literal.size - literal.length;
    u8* const to = target + written;
    const u32 head = -reinterpret_cast<u64>(to) % 8, tail = head + (literal.length - head) / 8 * 8;
    if (threadIdx.x < head) to[threadIdx.x] = from[threadIdx.x];
#pragma unroll 4
    for (u32 i = head + 8 * threadIdx.x; i < tail; i += 8 * BLOCK) *reinterpret_cast<u64*>(to + i) = load_unaligned(from + i);
    if (tail + threadIdx.x < literal.length) to[tail + threadIdx.x] = from[tail + threadIdx.x];
    read += literal.size;
    written += literal.length;
  }

  INLINE bool decode_tile() {
    const u32 left = source_size - read;
    __syncthreads();
#pragma unroll
    for (u32 k = 0; k < Workspace::WINDOW_WORDS; k++) {
      const u32 word = k * BLOCK + threadIdx.x, at = 4 * (word - word / Workspace::WINDOW_WORDS);
      shared.input[word] = at < left ? u32(load_unaligned(source + read + at)) : 0;
    }
    __syncthreads();
    find_entries(lesser(left, TILE));

    bool damaged = false;
    u32 length = 0, at = shared.entries[threadIdx.x];
    const bool has_symbols = at != NO_ENTRY;
    while (at < lesser(left, (threadIdx.x + 1) * WINDOW) && !damaged) {
      const Symbol symbol = shared.symbol(at);
      damaged = symbol.size > left - at;
      at += symbol.size;
      length += symbol.length;
    }
    if (has_symbols && at >= lesser(left, TILE)) shared.consumed = at;
    const Scanned output = scan_block(length);
    if (__syncthreads_or(damaged || output.total > target_size - written)) return false;

    for (u32 done = 0; done < output.total; done += TILE) {
      const u32 size = lesser(output.total - done, TILE);
      for (u32 i = threadIdx.x; i < (size + WARP - 1) / WARP * WARP / 4; i += BLOCK) shared.origin_quads[i] = 0;
      __syncthreads();
      if (__syncthreads_or(!mark_symbols(output.before - done, length, written + done, size))) return false;
      resolve_share(size);
      __syncthreads();
      fetch(written + done, size);
      __syncthreads();
    }
    read += shared.consumed;
    written += output.total;
    return true;
  }

  INLINE void find_entries(u32 size) {
    const u32 start = threadIdx.x * WINDOW;
    shared.entries[threadIdx.x] = NO_ENTRY;
#pragma unroll
    for (int i = WINDOW - 1; i >= 0; i--) {
      const u32 next = i + lesser(shared.symbol(start + i).size, TILE);
      shared.exits[i][threadIdx.x] = next < WINDOW ? shared.exits[next][threadIdx.x] : start + next;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      for (u32 at = 0; at < size; at = shared.exits[at % WINDOW][at / WINDOW]) shared.entries[at / WINDOW] = at;
    }
    __syncthreads();
  }

  // Writes how far each symbol's bytes are from their origins, at its first byte and at the first of
  // any warp's share that it covers. start is where this thread's symbols begin, counted from the
  // tile's start. Returns false for a copy from nowhere.
  INLINE bool mark_symbols(i32 start, i32 length, u32 base, i32 size) {
    const i32 end = lesser(start + length, size);
    for (u32 at = shared.entries[threadIdx.x]; start < end && end > 0;) {
      const Symbol symbol = shared.symbol(at);
      if (!symbol.is_literal && symbol.distance - 1 >= base + start) return false;
      at += symbol.size;
      const i32 shift = symbol.is_literal ? TILE + at - symbol.length - start : -symbol.distance;
      const i32 stop = lesser<i32>(start + symbol.length, size);
#pragma unroll 1
      for (i32 i = greater(start, 0); i < stop; i = (i | (SHARE - 1)) + 1) shared.origins[i] = shift;
      start += symbol.length;
    }
    return true;
  }

  // Each warp goes through its share in order, a byte to a lane, and leaves no origin inside it.
  INLINE void resolve_share(u32 size) {
    const u32 lane = threadIdx.x % WARP, first = threadIdx.x / WARP * SHARE, through_lane = ALL_LANES >> (WARP - 1 - lane);
    i32 shift = 0;
    for (u32 step = first; step < lesser(first + SHARE, size); step += WARP) {
      const i32 marked = shared.origins[step + lane];
      const u32 starts = __ballot_sync(ALL_LANES, marked != 0) & through_lane;
      const i32 carried = __shfl_sync(ALL_LANES, shift, WARP - 1), own = __shfl_sync(ALL_LANES, marked, 31 - __clz(starts));
      shift = starts ? own : carried;
      Origin origin = step + lane + shift;
      if (origin - first < step - first) origin = shared.origins[origin];
      while (__any_sync(ALL_LANES, origin - step < WARP)) {
        const Origin further = __shfl_sync(ALL_LANES, origin, origin);
        if (origin - step < WARP) origin = further;
      }
      shared.origins[step + lane] = origin;
      __syncwarp();
    }
  }

  // An origin may still be in an earlier warp's share. Several bytes are loaded before any is stored.
  INLINE void fetch(u32 base, u32 size) {
    constexpr u32 BATCH = 8;
    const u8* const input = source + read - TILE;
    u8* const output = target + base;
    for (u32 first = threadIdx.x; first < size; first += BATCH * BLOCK) {
      u8 bytes[BATCH];
#pragma unroll
      for (u32 k = 0; k < BATCH; k++) {
        Origin origin = first + k * BLOCK < size ? shared.origins[first + k * BLOCK] : TILE;
        while (u32(origin) < TILE) origin = shared.origins[origin];
        bytes[k] = (origin < 0 ? output : input)[origin];
      }
#pragma unroll
      for (u32 k = 0; k < BATCH; k++) {
        if (first + k * BLOCK < size) output[first + k * BLOCK] = bytes[k];
      }
    }
  }

  const u8* const source;
  u8* const target;
  const u32 source_size, target_size;  // at most 2^30
  Workspace& shared;
  u32 read = 0, written = 0;
};

extern "C" __global__ void __launch_bounds__(BLOCK, 5) decompress(const SnappyArgs args) {
  __shared__ Workspace shared;
  const PackedPage page = args.pages[blockIdx.x];
  if (!Decompressor(page, shared).run()) args.status->report(page.owner, BAD_COMPRESSION);
}
