// What internal/scalar/json leaves to libraries on the host.
#pragma once
#include "build.cuh"
#include "nearest.cuh"

INLINE i64 json_word(const Str& s, u64 at) { return at < s.size() ? first_bytes(s.word(u32(at)), s.size() - u32(at)) : 0; }

struct JsonDigits {
  i64 digits, magnitude;
};

template <class = void> OUT_OF_LINE JsonDigits json_shortest(Str s, i64 start, i64 count, i64 magnitude) {
  const f64 x = nearest_float(s, u32(start), u32(count), magnitude, false);
  if (x == 0 || x == infinity()) return {x == 0 ? 0 : -1, 0};
  const decimal::Digits shortest = decimal::shortest(x, false);
  JsonDigits result{i64(shortest.digits), shortest.exponent};
#pragma unroll 1
  for (u64 rest = shortest.digits; rest; rest /= 10) result.magnitude++;
  return result;
}
