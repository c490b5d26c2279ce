// The IR's ops on whole lists of numbers. internal/scalar/nested/vector.go specifies them. They are written by hand to load each word once.
#pragma once
#include "machine.cuh"

INLINE u32 fixed_count(const Str& list, u32 width) { return u32(8ull * list.size() / (8 * width + 1)); }

INLINE f64 pair_sum(const Str& a, const Str& b, i64 form) {
  constexpr i64 OF_DOUBLES = 1, OF_DIFFERENCES = 2;
  const u32 width = form & OF_DOUBLES ? 8 : 4, count = lesser(fixed_count(a, width), fixed_count(b, width));
  const auto term = [&](f64 x, f64 y) { return form & OF_DIFFERENCES ? (x - y) * (x - y) : x * y; };
  if (count == 0) return 0;
  WordReader xs(a, 0), ys(b, 0);
  f64 even = 0, odd = 0;
#pragma unroll 2
  for (u32 i = 0; i < count; i += 2) {
    const u64 x = xs.next(), y = ys.next();
    if (form & OF_DOUBLES) {
      even += term(bits_double(x), bits_double(y));
      if (i + 1 < count) odd += term(bits_double(xs.next()), bits_double(ys.next()));
    } else {
      even += term(bits_single(x), bits_single(y));
      if (i + 1 < count) odd += term(bits_single(x >> 32), bits_single(y >> 32));
    }
  }
  return even + odd;
}

INLINE bool items_full(const Str& list, i64 width) {
  if (width < 1 || width > 16) return false;
  const u32 count = fixed_count(list, u32(width));
  u32 valid = 0;
#pragma unroll 1
  for (u32 i = count * u32(width); i < list.size(); i += 8) valid += u32(ones_count(first_bytes(list.word(i), list.size() - i)));
  return valid == count;
}
