// A leaf of a nested column, in one or more row groups. It has an entry for each value, and for each NULL or empty
// list above it. An entry's two levels take a byte each here. Package parquet says how they make slots.
#pragma once
#include "list.cuh"

// The repetition level of an entry whose row is not wanted.
constexpr u8 UNWANTED = 255;

// The entries of one row group's pages.
struct LeafRun {
  u8* repetitions;  // of the whole leaf, as are the definitions
  const u8* definitions;
  const u8* filled;  // for each depth, the least definition level that has a slot there
  u64 first, end;
  u64 skip, rows;  // the wanted rows, among those that start in the run
  flag64 starts_group, ends_group;
  u64 owner;
};
HOST_STRUCT(LeafRun, 80);

struct LeafRuns {
  const LeafRun* all;
  u64 count;
};
HOST_STRUCT(LeafRuns, 16);

INLINE void report_entry(DecodeStatus* status, const LeafRuns& runs, u32 entry, Damage damage) {
  u32 run = 0;
  while (run + 1 < runs.count && runs.all[run].end <= entry) run++;
  status->report(runs.all[run].owner, damage);
}
