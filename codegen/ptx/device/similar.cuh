// The IR's ops that compare strings loosely.
#pragma once
#include "similar.gen.cuh"

INLINE bool glob_matches(Thread& thread, const Str& s, const Str& pattern) { return similar_Glob(thread, s, pattern); }

// Gives measure the address of its room, or stalls.
template <class Result, class Measure> INLINE Result measure_in_room(Thread& thread, const Str& a, const Str& b, Measure measure) {
  const ScratchScope scope(thread.scratch);
  u64* const room = thread.scratch.take(thread.launch, similar_RoomFor(a, b));
  if (room) return measure(reinterpret_cast<i64>(room));
  thread.stall(NEEDS_SCRATCH);
  return 0;
}

INLINE i64 distance_levenshtein(Thread& thread, const Str& a, const Str& b) {
  return measure_in_room<i64>(thread, a, b, [&](i64 room) { return similar_Levenshtein(thread, room, a, b); });
}

INLINE i64 distance_damerau(Thread& thread, const Str& a, const Str& b) {
  return measure_in_room<i64>(thread, a, b, [&](i64 room) { return similar_DamerauLevenshtein(thread, room, a, b); });
}

INLINE f64 similarity_jaro(Thread& thread, const Str& a, const Str& b) {
  return measure_in_room<f64>(thread, a, b, [&](i64 room) { return similar_Jaro(thread, room, a, b); });
}
