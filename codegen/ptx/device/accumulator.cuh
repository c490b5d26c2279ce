// The running values of a group. All start as zero words.
#pragma once
#include "thread.cuh"

// A block's copy of one accumulator of one group: 8 bytes of shared memory for each replica.
// Lanes use different replicas, so that they do not wait for one another.
struct Cell {
  u32* halves;
  u32 replicas;

  INLINE u32* low(u32 replica) const { return halves + replica; }
  INLINE u32* high(u32 replica) const { return halves + replicas + replica; }
  INLINE u64* whole(u32 replica) const { return reinterpret_cast<u64*>(halves) + replica; }
  INLINE u32 mine() const { return threadIdx.x & (replicas - 1); }
};

template <class T> struct Sum {
  static constexpr int WORDS = Words<T>::count;
  static constexpr bool HAS_CELL = true;

  INLINE static T read(const u64* words) { return read_words<T>(words); }

  // There is no portable 128-bit atomic, but each carry can be added on its own.
  INLINE static bool update(Thread&, u64* words, T value) {
    const u64 before = u64(value) ? atomicAdd(words, u64(value)) : 0;
    if constexpr (WORDS == 2) {
      const u64 upper = u64(high(value)) + (before + u64(value) < before);
      if (upper) atomicAdd(words + 1, upper);
    }
    return true;
  }

  // Shared memory adds only 32 bits in hardware. Most values never need the cell's upper half, and
  // what does not fit that goes to the group's own words.
  template <class V> INLINE static void update_cell(Thread& thread, const Cell& cell, u64* words, V value) {
    const u32 before = atomicAdd(cell.low(cell.mine()), u32(value));
    const auto upper = ((value + i64(0)) >> 32) + (before + u32(value) < before);
    if (upper == 0) return;
    if (upper != i32(upper)) {
      update(thread, words, T(u128(upper) << 32));
      return;
    }
    const i64 sum = i32(atomicAdd(cell.high(cell.mine()), u32(upper))) + i64(upper);
    if (sum != i32(sum)) update(thread, words, T(u128(sum - i32(sum)) << 32));
  }

  INLINE static void flush(Thread& thread, const Cell& cell, u64* words) {
    i128 total = 0;
    for (u32 r = 0; r < cell.replicas; r++) total += i64(u64(*cell.high(r)) << 32 | *cell.low(r));
    update(thread, words, T(total));
  }
};

template <> struct Sum<f64> {
  static constexpr int WORDS = 1;
  static constexpr bool HAS_CELL = true;

  INLINE static f64 read(const u64* words) { return read_words<f64>(words); }

  INLINE static bool update(Thread&, u64* words, f64 value) {
    if (value != 0) atomicAdd(reinterpret_cast<f64*>(words), value);
    return true;
  }

  INLINE static void update_cell(Thread& thread, const Cell& cell, u64*, f64 value) { update(thread, cell.whole(cell.mine()), value); }

  INLINE static void flush(Thread& thread, const Cell& cell, u64* words) {
    f64 total = 0;
    for (u32 r = 0; r < cell.replicas; r++) total += read(cell.whole(r));
    update(thread, words, total);
  }
};

// A value too wide for an atomic, after a version: 0 while unset, and odd while being written.
// Most rows only read it, and find that they do not beat it.
template <class T, bool LEAST> struct Extreme {
  static constexpr int WORDS = 3;
  static constexpr bool HAS_CELL = false;

  INLINE static T read(const u64* words) { return read_words<T>(words + 1); }

  INLINE static bool update(Thread& thread, u64* words, const T& value) {
    for (;;) {
      const u64 version = load_fresh(words);
      __threadfence();
      const u64 best[2] = {load_fresh(words + 1), load_fresh(words + 2)};
      __threadfence();
      if (version % 2 || load_fresh(words) != version) continue;
      if (version && !beats(value, read_words<T>(best))) return true;
      if (atomicCAS(words, version, version + 1) != version) continue;

      Record<T> kept(value);
      const bool adopted = thread.adopt(kept);
      __threadfence();
      if (adopted) store_fresh(words + 1, kept.words[0]), store_fresh(words + 2, kept.words[1]);
      __threadfence();
      atomicExch(words, adopted ? version + 2 : version);
      return adopted;
    }
  }

 private:
  INLINE static bool beats(i128 value, i128 best) { return LEAST ? value < best : value > best; }
  INLINE static bool beats(const Str& value, const Str& best) { return compare<true>(value, best) * (LEAST ? -1 : 1) > 0; }
};

// Stored so that the better value is the greater unsigned one, and zero is the worst.
template <bool LEAST> struct Extreme<i64, LEAST> {
  static constexpr int WORDS = 1;
  static constexpr bool HAS_CELL = true;
  static constexpr u64 FLIP = LEAST ? ~SIGN : SIGN;

  INLINE static i64 read(const u64* words) { return i64(*words ^ FLIP); }

  INLINE static bool update(Thread&, u64* words, i64 value) {
    if (load_fresh(words) < (u64(value) ^ FLIP)) atomicMax(words, u64(value) ^ FLIP);
    return true;
  }

  INLINE static void update_cell(Thread&, const Cell& cell, u64*, i64 value) { atomicMax(cell.whole(cell.mine()), u64(value) ^ FLIP); }

  INLINE static void flush(Thread&, const Cell& cell, u64* words) {
    u64 best = 0;
    for (u32 r = 0; r < cell.replicas; r++) best = greater(best, *cell.whole(r));
    if (best) atomicMax(words, best);
  }
};

template <class T> using Least = Extreme<T, true>;
template <class T> using Greatest = Extreme<T, false>;
