// Partitions a state's rows and packs them as the exchange carries them, and makes rows of such again.
//
// A block of rows is packed as runs (spill/codec.go). A run is one word of each row, as its distance from the least, in as
// few bytes as all need. A string's word is its size, and its bytes follow the run. A block of threads takes one run.
#include "block.cuh"
#include "slots.cuh"

HOST_CONSTANT enum RunKind : u64 { OF_WORD, OF_BIT, OF_NONZERO, OF_TRUE, OF_TEXT };

// Where a row has a run's word.
struct RunPlace {
  RunKind kind;
  u64 word, bit;
  bits64 flip;
};
HOST_STRUCT(RunPlace, 32);

INLINE u64 word_at(const RunPlace& place, const u64* row) {
  switch (place.kind) {
    case OF_WORD: return row[place.word] ^ place.flip;
    case OF_BIT: return row[place.word] >> place.bit & 1;
    case OF_NONZERO: return row[place.word] != 0;
    case OF_TRUE: return 1;
    default: return u32(row[place.word]);
  }
}

struct PlacedRows {
  u64* rows;
  u64 row_words;
  const RunPlace* places;
  u64 place_count;
};
HOST_STRUCT(PlacedRows, 32);

HOST_CONSTANT constexpr u32 MOST_PARTS = 1024;

// A spill.Route. The places are those of its keys.
struct RouteArgs : PlacedRows {
  u64 count, parts;
  bits64 first_hash, hash_mask;
  const u64* filter;
  u64 filter_words;
  // For each row, its partition, which is parts if it is dropped, and its number within that.
  u32 *row_parts, *ranks;
  // Each partition's rows for route_rows, and for order_rows those of the partitions before it.
  u32* counts;
  u32* order;
};
HOST_STRUCT(RouteArgs, 112);

// This and the next two take the steps of spill/route.go and spill/filter.go.
INLINE u64 route_mix(u64 hash, u64 word) {
  const u128 product = u128(hash ^ word ^ 0xd6e8feb86659fd93) * GOLDEN_RATIO;
  return u64(product >> 64) ^ u64(product);
}

INLINE u64 scale(u64 hash, u64 n) { return u64(u128(hash) * n >> 64); }

INLINE u32 part_of(const RouteArgs& args, const u64* row) {
  u64 hash = args.first_hash;
  for (u32 key = 0; key < args.place_count; key++) {
    const RunPlace place = args.places[key];
    hash = route_mix(hash, place.kind == OF_TEXT ? u64(stable_hash(read_words<Str>(row + place.word))) : word_at(place, row));
  }
  hash = route_mix(hash, 0) & args.hash_mask;
  const u64 wanted = 1ull << hash % 64 | 1ull << (hash >> 6) % 64 | 1ull << (hash >> 12) % 64;
  if (args.filter && (args.filter[scale(hash, args.filter_words)] & wanted) != wanted) return args.parts;
  return scale(hash, args.parts);
}

// A block numbers its rows in shared memory first, so that the whole grid does not contend for a few words.
extern "C" __global__ void __launch_bounds__(BLOCK) route_rows(const RouteArgs args) {
  __shared__ u32 counts[MOST_PARTS];
  for (u32 part = threadIdx.x; part < args.parts; part += BLOCK) counts[part] = 0;
  __syncthreads();
  for (u64 i = grid_thread(); i < args.count; i += grid_size()) {
    const u32 part = part_of(args, args.rows + i * args.row_words);
    args.row_parts[i] = part;
    if (part < args.parts) args.ranks[i] = atomicAdd(counts + part, 1u);
  }
  __syncthreads();
  for (u32 part = threadIdx.x; part < args.parts; part += BLOCK) counts[part] = atomicAdd(args.counts + part, counts[part]);
  __syncthreads();
  for (u64 i = grid_thread(); i < args.count; i += grid_size()) {
    const u32 part = args.row_parts[i];
    if (part < args.parts) args.ranks[i] += counts[part];
  }
}

// Lists the rows that are kept, by partition.
extern "C" __global__ void __launch_bounds__(BLOCK) order_rows(const RouteArgs args) {
  for (u64 i = grid_thread(); i < args.count; i += grid_size()) {
    const u32 part = args.row_parts[i];
    if (part < args.parts) args.order[args.counts[part] + args.ranks[i]] = i;
  }
}

struct PackedRun {
  u64 first, count;  // of the rows
  // The greatest of the words, with their signs flipped, and the complement of the least. Both start as 0.
  bits64 greatest, least;
  u64 text_bytes;

  bits64 base;
  u64 width;
  u8 *words, *text;
};
HOST_STRUCT(PackedRun, 72);

// There is a block of threads for each run, and a run for each place of each block of rows.
struct RunsArgs : PlacedRows {
  PackedRun* runs;
  const u32* order;  // or null, for the rows as they lie

  INLINE RunPlace place() const { return places[blockIdx.x % u32(place_count)]; }
  INLINE u64* row(u64 index) const { return rows + (order ? order[index] : index) * row_words; }
};
HOST_STRUCT(RunsArgs, 48);

// What one thread has seen of a run's words.
struct Bounds {
  u64 greatest = 0, least = 0;

  INLINE void add(u64 word) { greatest = greater(greatest, word ^ SIGN), least = greater(least, ~word ^ SIGN); }

  // The whole block calls this.
  INLINE void report(PackedRun* run) const {
    raise_by_warp(&run->greatest, greatest);
    raise_by_warp(&run->least, least);
  }
};

extern "C" __global__ void __launch_bounds__(BLOCK) measure_runs(const RunsArgs args) {
  PackedRun* const run = args.runs + blockIdx.x;
  const RunPlace place = args.place();
  const u64 first = run->first, count = run->count;
  Bounds bounds;
  u64 sum = 0;
  for (u64 i = threadIdx.x; i < count; i += BLOCK) {
    const u64 word = word_at(place, args.row(first + i));
    bounds.add(word);
    sum += word;
  }
  __syncthreads();
  bounds.report(run);
  if (place.kind == OF_TEXT && sum) atomicAdd(&run->text_bytes, sum);
}

// Every thread takes every turn of the loop, since a scan needs the whole block.
extern "C" __global__ void __launch_bounds__(BLOCK) pack_runs(const RunsArgs args) {
  const PackedRun run = args.runs[blockIdx.x];
  const RunPlace place = args.place();
  u8* text = run.text;
  for (u64 tile = 0; tile < run.count; tile += BLOCK) {
    const u64 i = tile + threadIdx.x;
    const u64* const row = i < run.count ? args.row(run.first + i) : nullptr;
    const u64 word = row ? word_at(place, row) : 0;
    for (u32 at = 0; row && at < run.width; at++) run.words[i * run.width + at] = u8((word - run.base) >> 8 * at);
    if (place.kind != OF_TEXT) continue;
    const ScannedAs<u64> bytes = scan_block_as<u64>(word);
    const Str s = row ? read_words<Str>(row + place.word) : Str{};
    for (u32 at = 0; at < s.size(); at++) text[bytes.before + at] = s[at];
    text += bytes.total;
  }
}

// The rows start as zeros. Their long strings point to the runs' text. It also finds each run's bounds.
extern "C" __global__ void __launch_bounds__(BLOCK) unpack_runs(const RunsArgs args) {
  PackedRun* const run = args.runs + blockIdx.x;
  const RunPlace place = args.place();
  const u64 first = run->first, count = run->count, base = run->base, width = run->width;
  const u8 *const words = run->words, *text = run->text;
  Bounds bounds;
  for (u64 tile = 0; tile < count; tile += BLOCK) {
    const u64 i = tile + threadIdx.x;
    u64* const to = i < count ? args.row(first + i) + place.word : nullptr;
    u64 word = 0;
    if (to) {
      for (u32 at = 0; at < width; at++) word |= u64(words[i * width + at]) << 8 * at;
      word += base;
      bounds.add(word);
      if (place.kind == OF_WORD) *to = word;
      if (place.kind == OF_BIT && word) atomicOr(to, 1ull << place.bit);
    }
    if (place.kind != OF_TEXT) continue;
    const ScannedAs<u64> bytes = scan_block_as<u64>(word);
    const u8* const start = text + bytes.before;
    if (word) write_words(to, make_str(load_unaligned(start), word > 8 ? load_unaligned(start + 8) : 0, word, start));
    text += bytes.total;
  }
  __syncthreads();
  bounds.report(run);
}
