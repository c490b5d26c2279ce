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
constexpr u32 LONGEST_TAG = 5;
constexpr u32 LONG_LITERAL = 1024;  // is copied without parsing a tile
constexpr u32 NO_ENTRY = 0xffff;
constexpr u32 FROM_INPUT = 1u << 31;  // else a byte's origin is in the output

struct Symbol {
  u32 size;      // in the input, with a literal's bytes
  u32 length;    // in the output
  u32 distance;  // of a copy
  bool is_literal;
};

template <class Bytes> INLINE Symbol parse(const Bytes& bytes, u32 at) {
  const u32 tag = bytes[at], upper = tag >> 2, kind = tag & 3;
  const u32 extra = kind == 0 ? (upper < 60 ? 0 : upper - 59) : kind == 3 ? 4 : kind;
  u32 operand = 0;
  for (u32 i = 0; i < extra; i++) operand |= u32(bytes[at + 1 + i]) << 8 * i;
  if (kind == 0) {
    const u32 length = lesser(extra ? operand : upper, FROM_INPUT - 1) + 1;
    return Symbol{1 + extra + length, length, 0, true};
  }
  if (kind == 1) return Symbol{2, 4 + (upper & 7), upper >> 3 << 8 | operand, false};
  return Symbol{1 + extra, upper + 1, operand, false};
}

// Arrays that threads walk a window each are padded, to keep the threads in different banks.
struct InputTile {
  u8 bytes[(WINDOW + 4) * (BLOCK + 1)];

  INLINE u8& operator[](u32 at) { return bytes[at + at / WINDOW * 4]; }
  INLINE u8 operator[](u32 at) const { return bytes[at + at / WINDOW * 4]; }
};

struct Workspace {
  InputTile input;
  u16 entries[BLOCK];  // the first symbol that starts in each window
  u32 outputs[BLOCK];  // where each window's output starts, within the input tile's
  u32 consumed;
  union {
    u16 exits[WINDOW][BLOCK];
    u32 origins[(WINDOW + 1) * BLOCK];
  };

  INLINE u32& origin(u32 at) { return origins[at + at / WINDOW]; }
};

class Decompressor {
 public:
  INLINE Decompressor(const SnappyPage& page, Workspace& shared)
      : source(page.source), target(page.target), source_size(page.source_size), target_size(page.target_size), shared(shared) {}

  INLINE bool run() {
    if (!read_preamble()) return false;
    while (read < source_size) {
      const Symbol first = parse(source, read);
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
#pragma unroll 8
    for (u32 i = threadIdx.x; i < TILE + LONGEST_TAG; i += BLOCK) shared.input[i] = i < left ? source[read + i] : 0;
    __syncthreads();
    find_entries(lesser(left, TILE));

    bool damaged = false;
    u32 length = 0, at = shared.entries[threadIdx.x];
    const bool has_symbols = at != NO_ENTRY;
    while (at < lesser(left, (threadIdx.x + 1) * WINDOW) && !damaged) {
      const Symbol symbol = parse(shared.input, at);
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
    for (u32 i = start < size ? WINDOW : 0; i-- > 0;) {
      const u32 next = i + lesser(parse(shared.input, start + i).size, TILE);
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
    u32 at = shared.entries[window], into = done + first - shared.outputs[window];
    Symbol symbol = parse(shared.input, at);
    while (into >= symbol.length) {
      into -= symbol.length;
      at += symbol.size;
      symbol = parse(shared.input, at);
    }
    const u32 base = written + done;
    for (u32 i = first; i < end; i++, into++) {
      if (into == symbol.length) {
        at += symbol.size;
        symbol = parse(shared.input, at);
        into = 0;
      }
      if (symbol.is_literal) {
        shared.origin(i) = FROM_INPUT | (read + at + symbol.size - symbol.length + into);
      } else if (symbol.distance == 0 || symbol.distance > base + i) {
        return false;
      } else {
        shared.origin(i) = symbol.distance <= i - first ? shared.origin(i - symbol.distance) : base + i - symbol.distance;
      }
    }
    return true;
  }

  // Follows origins until none lies in the tile itself, and then copies. From here on, neighbouring
  // threads take neighbouring bytes.
  INLINE void fetch(u32 base, u32 size) {
    u32 origins[WINDOW], pending = 0;
#pragma unroll
    for (u32 k = 0; k < WINDOW; k++) {
      const u32 i = k * BLOCK + threadIdx.x;
      origins[k] = i < size ? shared.origin(i) : FROM_INPUT;
      pending |= u32(origins[k] - base < size) << k;
    }
    while (__syncthreads_or(pending)) {
#pragma unroll
      for (u32 k = 0; k < WINDOW; k++) {
        if (pending >> k & 1) origins[k] = shared.origin(origins[k] - base);
      }
      __syncthreads();
#pragma unroll
      for (u32 k = 0; k < WINDOW; k++) {
        if (pending >> k & 1) shared.origin(k * BLOCK + threadIdx.x) = origins[k];
        if (origins[k] - base >= size) pending &= ~(1u << k);
      }
    }
#pragma unroll
    for (u32 k = 0; k < WINDOW; k++) origins[k] = (origins[k] & FROM_INPUT ? source : target)[origins[k] & ~FROM_INPUT];
#pragma unroll
    for (u32 k = 0; k < WINDOW; k++) {
      if (k * BLOCK + threadIdx.x < size) target[base + k * BLOCK + threadIdx.x] = u8(origins[k]);
    }
  }

  const u8* const source;
  u8* const target;
  const u32 source_size, target_size;  // below 2^31
  Workspace& shared;
  u32 read = 0, written = 0;
};

extern "C" __global__ void __launch_bounds__(BLOCK, 3) decompress(const SnappyArgs args) {
  __shared__ Workspace shared;
  const SnappyPage page = args.pages[blockIdx.x];
  if (!Decompressor(page, shared).run()) args.status->report(page.owner, BAD_SNAPPY);
}
