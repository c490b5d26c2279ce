// What the decoders of all encodings share. A block decodes a range of a page's rows: first their definition
// levels, then their values, packed at the front of the output, which it then spreads out past the NULLs.
#pragma once
#include "list.cuh"
#include "runs.cuh"
#include "storage.cuh"

HOST_CONSTANT enum Levels : u64 { NO_LEVELS, INLINE_LEVELS, SEPARATE_LEVELS };

// STRING_ENDS is no encoding of Parquet's: it is what rebuild.cu makes of strings.
HOST_CONSTANT enum Encoding : u64 { PLAIN, INDICES, BOOLEAN_RUNS, BYTE_STREAMS, DELTAS, DELTA_LENGTHS, DELTA_PREFIXES, STRING_ENDS };

// The values of a page that has been rebuilt.
struct Rebuilt {
  u8* bytes;  // null for any other page
  u32* ends;  // of each value in bytes, or null if all have one size
  u64 size, count;
};
HOST_STRUCT(Rebuilt, 32);

struct Page {
  const u8* body;
  u64 body_size;
  Levels levels_kind;
  const u8* levels;
  u64 levels_size, repetitions_size;  // the levels start with those of repetition
  u64 defined, depth;  // the greatest levels of definition and of repetition
  u64 stored_rows;  // or entries, in a leaf of a nested column
  Storage storage;
  u64 stored_width;
  Encoding encoding;
  const void* dictionary;
  u64 dictionary_size;
  Rebuilt rebuilt;

  u64 skip, rows;
  void* values;
  u64 width;  // of a decoded value
  u8* valid;  // null if NULLs are forbidden
  u64 owner;
};
HOST_STRUCT(Page, 192);

INLINE u32 level_bits(u32 greatest) { return 32 - __clz(greatest); }

// The parts of a page. The last two have overrun if the levels are longer than the page.
struct PageParts {
  ByteReader repetitions, levels, values;

  INLINE explicit PageParts(const Page& page)
      : repetitions{page.levels, page.levels + page.repetitions_size},
        levels{repetitions.end, page.levels + page.levels_size},
        values{page.body, page.body + page.body_size} {
    if (page.levels_kind != INLINE_LEVELS) return;
    if (page.depth) repetitions = values.prefixed();
    levels = values.prefixed();
  }
};

// The values to decode, from first to end among those of the page, and where they go.
struct WantedValues {
  const Page& page;
  ByteReader stored;
  u32 first, end;

  INLINE bool has(u32 i) const { return i - first < end - first; }
  INLINE void put(u32 i, i128 value) const { put_value(page.values, page.width, i - first, value); }

  // Takes a value as a PLAIN page holds it. Returns whether it is in range.
  INLINE bool put_plain(u32 i, const u8* plain) const {
    bool fits = true;
    const i128 value = stored_value(page.storage, plain, page.stored_width, page.width, fits);
    put(i, value);
    return fits && (page.width != 4 || value == i32(value)) && (page.width != 8 || value == i64(value));
  }
};

// Notes which rows are NULL, and turns the wanted range from rows into values.
INLINE Damage read_levels(WantedValues& wanted, const ByteReader& levels, RunTable& runs) {
  const u32 first = wanted.first, defined = wanted.page.defined;
  u8* const valid = wanted.page.valid;
  u32 skipped = 0, filled = 0;
  bool too_high = false;
  const bool whole = RunDecoder(levels.at, levels.left(), level_bits(defined), runs).decode(0, wanted.end, [&](u32 row, u32 level) {
    const bool has_value = level == defined;
    too_high |= level > defined;
    skipped += row < first && has_value;
    filled += row >= first && has_value;
    if (row >= first && valid) valid[row - first] = has_value;
  });
  wanted.first = first ? scan_block(skipped).total : 0;
  wanted.end = wanted.first + scan_block(filled).total;
  if (!whole) return BAD_RUNS;
  return __syncthreads_or(too_high) ? BAD_LEVELS : INTACT;
}

// Going backwards, no value is overwritten before it has moved.
INLINE void spread_values(const Page& page, u32 count) {
  for (u32 tile = (page.rows + BLOCK - 1) / BLOCK; tile-- > 0;) {
    const u32 row = tile * BLOCK + threadIdx.x;
    const bool filled = row < page.rows && page.valid[row];
    const Scanned rank = scan_block(filled);
    count -= rank.total;
    const i128 value = filled ? get_value(page.values, page.width, count + rank.before) : 0;
    __syncthreads();
    if (row < page.rows) put_value(page.values, page.width, row, value);
  }
}

template <class ReadValues> INLINE Damage decode_rows(const Page& page, DecodeStatus* status, RunTable& runs, ReadValues read_values) {
  const PageParts parts(page);
  WantedValues wanted{page, parts.values, u32(page.skip), u32(page.skip + page.rows)};
  if (page.rebuilt.bytes) wanted.stored = ByteReader{page.rebuilt.bytes, page.rebuilt.bytes + page.rebuilt.size};
  if (page.levels_kind != NO_LEVELS) {
    if (const Damage damage = parts.levels.overran ? BAD_RUNS : read_levels(wanted, parts.levels, runs)) return damage;
  } else if (page.valid) {
    for (u32 row = threadIdx.x; row < page.rows; row += BLOCK) page.valid[row] = 1;
  }
  const u32 count = wanted.end - wanted.first;
  if (count < page.rows && !page.valid) return FORBIDDEN_NULL;
  // A page of NULLs may leave out even the header of its encoding.
  const Damage damage = count == 0 && wanted.stored.left() == 0 ? INTACT : read_values(wanted);
  if (count < page.rows) {
    status->has_nulls = 1;
    spread_values(page, count);
  }
  return damage;
}

// The body of a kernel. The whole block calls read_values(wanted), which may use the memory of runs, and returns the Damage that each thread found.
template <class ReadValues> INLINE void decode_page(const ListArgs& args, RunTable& runs, ReadValues read_values) {
  if (has_failed(args.status)) return;
  const Page page = own_item<Page>(args);
  const Damage damage = decode_rows(page, args.status, runs, read_values);
  if (damage) args.status->report(page.owner, damage);
}
