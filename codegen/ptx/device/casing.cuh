// Upper and lower case. These are templates so that only the kernels that use them hold their tables.
#pragma once
#include "build.cuh"
#include "casetables.cuh"  // written by casing.go

// Every step-th code point from first to last changes by delta.
struct CaseRun {
  u32 first, last, step;
  i32 delta;
};

template <u32 N> INLINE u32 recase_rune(const CaseRun (&runs)[N], u32 rune) {
  u32 low = 0;
  for (u32 high = N - 1; low < high;) {
    const u32 middle = (low + high) / 2;
    if (runs[middle].last < rune) low = middle + 1;
    else high = middle;
  }
  const CaseRun& run = runs[low];
  return run.first <= rune && rune <= run.last && ((rune - run.first) & (run.step - 1)) == 0 ? rune + run.delta : rune;
}

// ASCII goes eight bytes at a time: a byte's top bit takes the carry of comparing it.
template <u32 N> INLINE Str recase(Thread& thread, const Str& s, u8 first_letter, const CaseRun (&runs)[N]) {
  constexpr u64 EACH_BYTE = 0x0101010101010101, TOP_BITS = EACH_BYTE << 7;
  return build<UNLIMITED>(thread, [&](Writer& out) {
    for (u32 i = 0; i < s.size();) {
      u32 taken = lesser(s.size() - i, 8u), given;
      u64 bytes = first_bytes(s.word(i), taken);
      if (bytes & 0x80) {
        const Rune rune = rune_at(s, i);
        given = taken = rune.width;
        if (taken > 1) {
          const Str changed = character(recase_rune(runs, rune.value));
          bytes = changed.word(0), given = changed.size();
        }
      } else {
        given = taken = bytes & TOP_BITS ? __ffsll(bytes & TOP_BITS) / 8 - 1 : taken;
        bytes ^= ((bytes + (0x80 - first_letter) * EACH_BYTE) & ~(bytes + (0x80 - first_letter - 26) * EACH_BYTE) & TOP_BITS) >> 2;
      }
      out.put(bytes, given);
      i += taken;
    }
  });
}

template <class = void> INLINE Str upper(Thread& thread, const Str& s) {
  static const CaseRun runs[] = {UPPER_RUNS};
  return recase(thread, s, 'a', runs);
}

template <class = void> INLINE Str lower(Thread& thread, const Str& s) {
  static const CaseRun runs[] = {LOWER_RUNS};
  return recase(thread, s, 'A', runs);
}
