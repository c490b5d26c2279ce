// From a leaf's pages to its slots: decode_levels, then trim_rows, and for each depth count_slots, sum and place_slots.
#pragma once
#include "leaf.cuh"
#include "page.cuh"

struct LevelPage {
  Page page;
  u8 *repetitions, *definitions;
};
HOST_STRUCT(LevelPage, 208);

INLINE Damage expand_levels(const ByteReader& stored, u32 greatest, u32 count, u8* levels, RunTable& runs) {
  if (greatest == 0) {
    for (u32 i = threadIdx.x; i < count; i += BLOCK) levels[i] = 0;
    return INTACT;
  }
  Damage damage = INTACT;
  const bool whole = RunDecoder(stored.at, stored.left(), level_bits(greatest), runs).decode(0, count, [&](u32 i, u32 level) {
    if (level > greatest) damage = BAD_LEVELS;
    levels[i] = level;
  });
  return whole && !stored.overran ? damage : BAD_RUNS;
}

extern "C" __global__ void __launch_bounds__(BLOCK) decode_levels(const ListArgs args) {
  __shared__ RunTable runs;
  if (has_failed(args.status)) return;
  const LevelPage& item = own_item<LevelPage>(args);
  const Page& page = item.page;
  const PageParts parts(page);
  const Damage of_repetitions = expand_levels(parts.repetitions, page.depth, page.stored_rows, item.repetitions, runs);
  const Damage of_definitions = expand_levels(parts.levels, page.defined, page.stored_rows, item.definitions, runs);
  if (of_repetitions || of_definitions) args.status->report(page.owner, of_repetitions ? of_repetitions : of_definitions);
}

// A thread takes so many neighbouring entries, and a block a tile of them.
constexpr u32 THREAD_ENTRIES = 8;
HOST_CONSTANT constexpr u32 TILE_ENTRIES = 2048;
static_assert(TILE_ENTRIES == THREAD_ENTRIES * BLOCK, "a block takes a tile");

// Marks the entries that are not wanted, and checks the others. A block takes a run.
extern "C" __global__ void __launch_bounds__(BLOCK) trim_rows(const ListArgs args) {
  if (has_failed(args.status)) return;
  const LeafRun run = own_item<LeafRun>(args);
  const u64 last = run.skip + run.rows;
  u64 started = 0;
  bool damaged = false;
  for (u32 tile = run.first; tile < run.end; tile += TILE_ENTRIES) {
    const u32 first = tile + threadIdx.x * THREAD_ENTRIES, end = lesser<u32>(first + THREAD_ENTRIES, run.end);
    u32 own = 0;
    for (u32 entry = first; entry < end; entry++) own += run.repetitions[entry] == 0;
    const Scanned starts = scan_block(own);
    u64 through = started + starts.before;
    started += starts.total;
    for (u32 entry = first; entry < end; entry++) {
      const u32 repetition = run.repetitions[entry];
      through += repetition == 0;
      damaged |= through == 0 && run.starts_group;
      if (through <= run.skip || through > last) {
        run.repetitions[entry] = UNWANTED;
      } else if (repetition > 0) {
        // It adds to a list, so both it and the entry before are elements of that, unless it only repeats a NULL.
        const u32 level = run.definitions[entry], previous = run.definitions[entry - 1];
        damaged |= level != previous && lesser(level, previous) < run.filled[repetition];
      }
    }
  }
  if (damaged || started < last || (run.ends_group && started > last)) args.status->report(run.owner, BAD_LEVELS);
}

// One depth of a leaf.
struct LeafDepth {
  const u8 *repetitions, *definitions;
  u64 entries;
  u64 depth, filled;
  u64* tile_slots;  // how many slots start in each tile, and once they are summed, before it
};
HOST_STRUCT(LeafDepth, 48);

INLINE u32 first_own_entry() { return grid_thread() * THREAD_ENTRIES; }

// Has a bit for each of the thread's entries that starts a slot.
INLINE u32 slot_starts(const LeafDepth& d) {
  u32 starts = 0;
  for (u32 k = 0, entry = first_own_entry(); k < THREAD_ENTRIES && entry < d.entries; k++, entry++) {
    starts |= u32(d.repetitions[entry] <= d.depth && d.definitions[entry] >= d.filled) << k;
  }
  return starts;
}

extern "C" __global__ void __launch_bounds__(BLOCK) count_slots(const LeafDepth d) {
  const u32 total = scan_block(__popc(slot_starts(d))).total;
  if (threadIdx.x == 0) d.tile_slots[blockIdx.x] = total;
}

struct SumArgs {
  u64* values;
  u64 count;
  u64* total;  // may be null
};
HOST_STRUCT(SumArgs, 24);

// One block turns each value into the sum of those before it.
extern "C" __global__ void __launch_bounds__(BLOCK) sum(const SumArgs args) {
  u64 total = 0;
  for (u64 first = 0; first < args.count; first += BLOCK) {
    const u64 i = first + threadIdx.x;
    const ScannedAs<u64> sums = scan_block_as<u64>(i < args.count ? args.values[i] : 0);
    if (i < args.count) args.values[i] = total + sums.before;
    total += sums.total;
  }
  if (threadIdx.x == 0 && args.total) *args.total = total;
}

struct PlaceArgs {
  LeafDepth own, inner;  // the latter has no entries unless a list has its slots at the former
  u32* entries;  // gets each slot's first, unless it is null
  // The list's guide fills these in: where each slot's elements start, and each element's slot. Other leaves must agree.
  u32 *starts, *parents;
  flag64 is_guide;
  u64 slots, elements;  // as the guide counts them
  u64 own_elements;
  LeafRuns runs;
  DecodeStatus* status;
};
HOST_STRUCT(PlaceArgs, 176);

extern "C" __global__ void __launch_bounds__(BLOCK) place_slots(const PlaceArgs args) {
  const u32 own = slot_starts(args.own), inner = slot_starts(args.inner);
  const u32 both_before = scan_block(__popc(own) | __popc(inner) << 16).before;
  u32 slot = args.own.tile_slots[blockIdx.x] + both_before % 0x10000;
  u32 element = args.starts ? args.inner.tile_slots[blockIdx.x] + both_before / 0x10000 : 0;
  for (u32 k = 0, entry = first_own_entry(); k < THREAD_ENTRIES; k++, entry++) {
    if (own >> k & 1) {
      if (args.entries) args.entries[slot] = entry;
      if (args.is_guide) {
        args.starts[slot] = element;
      } else if (args.starts && (slot >= args.slots || args.starts[slot] != element)) {
        report_entry(args.status, args.runs, entry - (entry > 0), BAD_LEVELS);  // the list before has another length
      }
      slot++;
    }
    if (inner >> k & 1) {
      if (args.is_guide) args.parents[element] = slot - 1;
      element++;
    }
  }
  if (grid_thread() != 0) return;
  if (args.is_guide) args.starts[args.slots] = args.elements;
  if (args.own_elements != args.elements) report_entry(args.status, args.runs, args.own.entries, BAD_LEVELS);
}
