// Snappy, one block to a page.
//
// Numeric pages hold a symbol every few bytes, so taking symbols one at a time is far too slow.
// A tile of input is parsed in parallel instead: each thread finds, for every byte of its window,
// where a parse that entered there would leave, and one thread chains the windows. The output is
// then made a tile at a time: each byte gets the place that it comes from, copies of copies are
// followed by pointer jumping, and all bytes are fetched at once.
#include "block.cuh"

struct SnappyPage {
  const u8* source;
  u8* target;
  u64 source_size, target_size;
  u64 owner;
};

struct SnappyArgs {
  const SnappyPage* pages;
  DecodeStatus* status;
};

constexpr u32 WINDOW = 32;  // bytes of a tile for each thread, of input and of output
constexpr u32 TILE = WINDOW * BLOCK;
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

INLINE bool is_in_tile(Origin origin) { return u32(origin) < TILE; }

// Arrays that threads walk a window each have a gap after every window, to keep the threads in
// different banks. The input's gap repeats the next word, so that a symbol can be read across it.
struct Workspace {
  static constexpr u32 WINDOW_WORDS = WINDOW / 4 + 1;

  u32 input[WINDOW_WORDS * BLOCK];
  u16 entries[BLOCK];  // the first symbol that starts in each window
  u32 outputs[BLOCK];  // where each window's output starts, within the input tile's
  u32 consumed;
  union {
    u16 exits[WINDOW][BLOCK];
    Origin origins[(WINDOW + 1) * BLOCK];
  };

  INLINE Origin& origin(u32 at) { return origins[at + at / WINDOW]; }

  INLINE Symbol symbol(u32 at) const {
    const u32* const words = input + at / 4 + at / WINDOW;
    return parse((u64(words[1]) << 32 | words[0]) >> at % 4 * 8);
  }
};

class Decompressor {
 public:
  INLINE Decompressor(const SnappyPage& page, Workspace& shared)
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
    shared.outputs[threadIdx.x] = output.before;
    if (__syncthreads_or(damaged || output.total > target_size - written)) return false;

    for (u32 done = 0; done < output.total; done += TILE) {
      const u32 size = lesser(output.total - done, TILE);
      if (__syncthreads_or(!trace_origins(done, size))) return false;
      fetch(written + done, size);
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

  // Gives each of this thread's bytes of the output tile its origin. Returns false for a copy from nowhere.
  INLINE bool trace_origins(u32 done, u32 size) {
    const u32 first = threadIdx.x * WINDOW, end = lesser(first + WINDOW, size);
    if (first >= size) return true;
    u32 window = 0;
    for (u32 step = BLOCK / 2; step; step /= 2) {
      if (shared.outputs[window + step] <= done + first) window += step;
    }
    // The window's first symbol may lie before this thread's bytes, or even before the tile.
    i32 start = shared.outputs[window] - done;
    for (u32 at = shared.entries[window]; start < i32(end);) {
      const Symbol symbol = shared.symbol(at);
      if (!symbol.is_literal && symbol.distance - 1 >= written + done + start) return false;
      at += symbol.size;
      const i32 shift = symbol.is_literal ? TILE + at - symbol.length - start : -symbol.distance;
      const i32 stop = lesser<i32>(start + symbol.length, end);
      Origin* const mine = &shared.origin(first);
#pragma unroll 1
      for (i32 i = greater<i32>(start, first); i < stop; i++) mine[i - first] = i + shift;
      start += symbol.length;
    }
    return true;
  }

  // Follows origins until none lies in the tile itself, and then copies. From here on, neighbouring
  // threads take neighbouring bytes.
  INLINE void fetch(u32 base, u32 size) {
    constexpr u32 STRIDE = BLOCK + BLOCK / WINDOW;
    Origin* const mine = &shared.origin(threadIdx.x);
    Origin origins[WINDOW];
#pragma unroll
    for (u32 k = 0; k < WINDOW; k++) origins[k] = k * BLOCK + threadIdx.x < size ? mine[k * STRIDE] : TILE;
    for (;;) {
      u32 least = TILE;
#pragma unroll
      for (u32 step = 0; step < 2 * WINDOW; step++) {
        Origin& origin = origins[step % WINDOW];
        if (is_in_tile(origin)) origin = shared.origin(origin);
        if (step >= WINDOW) least = lesser(least, u32(origin));
      }
      if (!__syncthreads_or(is_in_tile(least))) break;
#pragma unroll
      for (u32 k = 0; k < WINDOW; k++) mine[k * STRIDE] = origins[k];
      __syncthreads();
    }
    const u8* const input = source + read - TILE;
    u8* const output = target + base;
#pragma unroll
    for (u32 k = 0; k < WINDOW; k++) origins[k] = (origins[k] < 0 ? output : input)[origins[k]];
#pragma unroll
    for (u32 k = 0; k < WINDOW; k++) {
      if (k * BLOCK + threadIdx.x < size) output[k * BLOCK + threadIdx.x] = u8(origins[k]);
    }
  }

  const u8* const source;
  u8* const target;
  const u32 source_size, target_size;  // at most 2^30
  Workspace& shared;
  u32 read = 0, written = 0;
};

extern "C" __global__ void __launch_bounds__(BLOCK, 3) decompress(const SnappyArgs args) {
  __shared__ Workspace shared;
  const SnappyPage page = args.pages[blockIdx.x];
  if (!Decompressor(page, shared).run()) args.status->report(page.owner, BAD_SNAPPY);
}
