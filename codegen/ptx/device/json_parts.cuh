// What internal/scalar/json leaves to libraries on the host.
#pragma once
#include "build.cuh"
#include "nearest.cuh"

INLINE i64 json_word(const Str& s, u64 at) { return at < s.size() ? first_bytes(s.word(u32(at)), s.size() - u32(at)) : 0; }

// A table is a long constant, and so is aligned.
INLINE i64 json_table_word(const Str& table, i64 i) { return reinterpret_cast<const u64*>(table.address())[i]; }

struct JsonDigits {
  i64 digits, magnitude;
};

template <class = void> OUT_OF_LINE JsonDigits json_digits(f64 x) {
  if (x == 0 || x == infinity()) return {x == 0 ? 0 : -1, 0};
  const decimal::Digits shortest = decimal::shortest(x, false);
  JsonDigits result{i64(shortest.digits), shortest.exponent};
#pragma unroll 1
  for (u64 rest = shortest.digits; rest; rest /= 10) result.magnitude++;
  return result;
}

// Each of the two has a large frame, so neither calls the other.
template <class = void> INLINE JsonDigits json_shortest(const Str& s, i64 start, i64 count, i64 magnitude) {
  return json_digits(nearest_float(s, u32(start), u32(count), magnitude, false));
}
