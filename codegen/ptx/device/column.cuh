// A pipeline's sources. The runtime picks each column's layout when it loads the kernel.
#pragma once
#include "thread.cuh"

// Values of a type that may be narrower than the column's.
template <class Stored> struct Plain {
  const Stored* __restrict__ values;

  INLINE explicit Plain(const ColumnData& data) : values(in_device_memory<Stored>(data.values)) {}
  INLINE Stored get(u64 row) const { return values[row]; }
  INLINE bool valid(u64) const { return true; }
};

// Strings as the numbers of groups, whose rows are a hash and a string.
template <class Code> struct Coded {
  Plain<Code> codes;
  const u64* __restrict__ dictionary;

  INLINE explicit Coded(const ColumnData& data) : codes(data), dictionary(in_device_memory<u64>(data.dictionary)) {}
  INLINE Str get(u64 row) const { return read_words<Str>(dictionary + 3 * u32(codes.get(row)) + 1); }
  INLINE bool valid(u64) const { return true; }
};

// Adds a byte of validity for each row, in those segments that have any NULL.
template <class Layout> struct Nullable : Layout {
  const u8* __restrict__ filled;

  INLINE explicit Nullable(const ColumnData& data) : Layout(data), filled(data.valid) {}
  INLINE bool valid(u64 row) const { return !filled || filled[row]; }
};

// The rows of a state that an earlier pipeline wrote.
template <class State> struct Stored {
  const u64* __restrict__ rows;

  INLINE explicit Stored(const ColumnData& data) : rows(in_device_memory<u64>(data.values)) {}
  template <int I> INLINE auto field(u64 row) const { return State::template field<I>(rows + row * State::WORDS); }
};
