// The float that some digits spell. On the host that is left to strconv.
#pragma once
#include "decimal.cuh"
#include "str.cuh"

// Takes 0.digits times ten to the power of magnitude. They start at a place in a text, and single marks may be among them.
template <class = void> OUT_OF_LINE f64 nearest_float(Str text, u32 at, u32 count, i64 magnitude, bool single) {
  const auto next_digit = [&]() -> u32 {
    if (!count) return 0;
    count--, at += u8(text[at] - '0') > 9;
    return text[at++] - '0';
  };
  if (!count || magnitude < -324) return 0;
  if (magnitude > 310) return infinity();
  const u32 kept = lesser(count, decimal::MAX_DIGITS);
  const int exponent = int(magnitude) - int(kept);
  u64 leading = 0;
  for (u32 i = 0; i < 19 && count; i++) leading = leading * 10 + next_digit();
  // Where the digits and the power of ten are both floats, one operation rounds correctly.
  if (const int size = exponent < 0 ? -exponent : exponent; leading >> decimal::precision(single) == 0 && size <= (single ? 10 : 22)) {
    f64 factor = 1;
    for (int i = 0; i < size; i++) factor *= 10;
    const f64 value = exponent < 0 ? f64(leading) / factor : f64(leading) * factor;
    return single ? f32(value) : value;
  }
  decimal::Big all(leading);
  for (u32 i = 19; i < kept; i++) all.multiply(10, next_digit());
  // Further digits only break a tie, so one digit stands for them all.
  bool is_more = false;
  while (count) is_more |= next_digit() != 0;
  if (is_more) all.multiply(10, 1);
  return decimal::nearest(all, exponent - is_more, single);
}
