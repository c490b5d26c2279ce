// The running values of a group. All start as zero words.
#pragma once
#include "pick.cuh"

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
  static constexpr int WORDS = Words<T>::count, FIELDS = 1;
  static constexpr bool IS_RANKED = false;

  template <int> INLINE static T read(const u64* words) { return read_words<T>(words); }

  // There is no portable 128-bit atomic, but each carry can be added on its own.
  INLINE static void update(Thread&, u64* words, T value) {
    const u64 before = u64(value) ? atomicAdd(words, u64(value)) : 0;
    if constexpr (WORDS == 2) {
      const u64 upper = u64(high(value)) + (before + u64(value) < before);
      if (upper) atomicAdd(words + 1, upper);
    }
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
#pragma unroll 1
    for (u32 r = 0; r < cell.replicas; r++) total += i64(u64(*cell.high(r)) << 32 | *cell.low(r));
    update(thread, words, T(total));
  }
};

template <> struct Sum<f64> {
  static constexpr int WORDS = 1, FIELDS = 1;
  static constexpr bool IS_RANKED = false;

  template <int> INLINE static f64 read(const u64* words) { return read_words<f64>(words); }

  INLINE static void update(Thread&, u64* words, f64 value) {
    if (value != 0) atomicAdd(reinterpret_cast<f64*>(words), value);
  }

  INLINE static void update_cell(Thread& thread, const Cell& cell, u64*, f64 value) { update(thread, cell.whole(cell.mine()), value); }

  INLINE static void flush(Thread& thread, const Cell& cell, u64* words) {
    f64 total = 0;
#pragma unroll 1
    for (u32 r = 0; r < cell.replicas; r++) total += read_words<f64>(cell.whole(r));
    update(thread, words, total);
  }
};

// A value that is too wide for an atomic is picked, as a row of one key.
template <class T, bool LEAST> struct Extreme {
  typedef Pick<Record<>, PickKey<T, LEAST>> Picked;
  static constexpr int WORDS = Picked::WORDS, FIELDS = 1;
  static constexpr bool IS_RANKED = true;

  template <int> INLINE static T read(const u64* words) { return Picked::template read<1>(words); }

  INLINE static bool offer(Thread& thread, u64* words, u64* known, const T& value) {
    return Picked::offer(thread, words, known, Record<T>(value), Record<>());
  }
};

// Stored so that the better value is the greater unsigned one, and zero is the worst.
template <bool LEAST> struct Extreme<i64, LEAST> {
  static constexpr int WORDS = 1, FIELDS = 1;
  static constexpr bool IS_RANKED = false;
  static constexpr u64 FLIP = LEAST ? ~SIGN : SIGN;

  template <int> INLINE static i64 read(const u64* words) { return i64(*words ^ FLIP); }

  INLINE static void update(Thread&, u64* words, i64 value) {
    if (load_fresh(words) < (u64(value) ^ FLIP)) atomicMax(words, u64(value) ^ FLIP);
  }

  INLINE static void update_cell(Thread& thread, const Cell& cell, u64*, i64 value) { update(thread, cell.whole(cell.mine()), value); }

  INLINE static void flush(Thread&, const Cell& cell, u64* words) {
    u64 best = 0;
#pragma unroll 1
    for (u32 r = 0; r < cell.replicas; r++) best = greater(best, *cell.whole(r));
    if (best) atomicMax(words, best);
  }
};

template <class T> using Least = Extreme<T, true>;
template <class T> using Greatest = Extreme<T, false>;

template <class T, bool TOGGLES> struct Bitwise {
  static constexpr int WORDS = 1, FIELDS = 1;
  static constexpr bool IS_RANKED = false;

  template <int> INLINE static T read(const u64* words) { return T(*words); }

  INLINE static void update(Thread&, u64* words, T value) {
    if (TOGGLES) atomicXor(words, u64(value));
    else if (u64(value) & ~load_fresh(words)) atomicOr(words, u64(value));
  }

  INLINE static void update_cell(Thread& thread, const Cell& cell, u64*, T value) { update(thread, cell.whole(cell.mine()), value); }

  INLINE static void flush(Thread& thread, const Cell& cell, u64* words) {
    u64 all = 0;
#pragma unroll 1
    for (u32 r = 0; r < cell.replicas; r++) all = TOGGLES ? all ^ *cell.whole(r) : all | *cell.whole(r);
    if (all) update(thread, words, T(all));
  }
};

template <class T> using BitOr = Bitwise<T, false>;
template <class T> using BitXor = Bitwise<T, true>;
