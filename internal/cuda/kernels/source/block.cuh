// Tools for kernels in which a block works on one page.
#pragma once
#include "base.cuh"

// What went wrong with a page.
HOST_CONSTANT enum Damage : u32 {
  INTACT, BAD_COMPRESSION, BAD_RUNS, SHORT_PAGE, BAD_INDEX, OUT_OF_RANGE, FORBIDDEN_NULL, BAD_DELTAS, BAD_LEVELS, WRONG_LENGTH, HUGE_VALUE
};

struct DecodeStatus {
  bits64 damage;  // the complement of: the page's owner, shifted left by 8, and a Damage
  flag64 has_nulls;

  INLINE void report(u64 owner, Damage what) { atomicMax(&damage, ~(owner << 8 | what)); }
};
HOST_STRUCT(DecodeStatus, 16);

// After damage, an earlier kernel's output may hold anything. The whole block calls this.
INLINE bool has_failed(const DecodeStatus* status) { return __syncthreads_or(threadIdx.x == 0 && load_fresh(&status->damage)); }

template <class T> struct ScannedAs {
  T before, total;
};
typedef ScannedAs<u32> Scanned;

// Sums a value over the threads of the block, for which it is also a barrier.
template <class T> INLINE ScannedAs<T> scan_block_as(T value) {
  __shared__ T warp_totals[BLOCK / WARP];
  T through = value;
  for (u32 distance = 1; distance < WARP; distance *= 2) {
    const T earlier = __shfl_up_sync(ALL_LANES, through, distance);
    if (threadIdx.x % WARP >= distance) through += earlier;
  }
  __syncthreads();
  if (threadIdx.x % WARP == WARP - 1) warp_totals[threadIdx.x / WARP] = through;
  __syncthreads();
  ScannedAs<T> result = {through - value, 0};
  for (u32 warp = 0; warp < BLOCK / WARP; warp++) {
    if (warp < threadIdx.x / WARP) result.before += warp_totals[warp];
    result.total += warp_totals[warp];
  }
  return result;
}

INLINE Scanned scan_block(u32 value) { return scan_block_as<u32>(value); }
