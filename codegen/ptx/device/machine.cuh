// The IR's ops on bits and bytes. ir/machineop.go specifies them.
#pragma once
#include "arithmetic.cuh"
#include "str.cuh"

INLINE i64 div_unsigned(u64 x, u64 y) { return y ? x / y : 0; }
INLINE i64 rem_unsigned(u64 x, u64 y) { return y ? x % y : 0; }
INLINE i64 mul_high(u64 x, u64 y) { return i64(u128(x) * y >> 64); }
INLINE i64 shift_unsigned(u64 x, i64 count) { return x >> (count & 63); }
INLINE i64 ones_count(u64 x) { return __popc(u32(x)) + __popc(u32(x >> 32)); }
INLINE i64 bit_length(i64 x) { return 64 - __clzll(x); }

INLINE i64 reverse_bytes(u64 x) {
  x = (x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff);
  x = (x & 0x0000ffff0000ffff) << 16 | (x >> 16 & 0x0000ffff0000ffff);
  return x << 32 | x >> 32;
}

INLINE i64 double_bits(f64 x) { return __double_as_longlong(x); }
INLINE f64 bits_double(i64 bits) { return float_bits(bits); }
INLINE i64 single_bits(f64 x) { return __float_as_uint(f32(x)); }
INLINE f64 bits_single(i64 bits) { return __uint_as_float(u32(bits)); }

INLINE i64 byte_at(const Str& s, u64 i) { return i < s.size() ? s[u32(i)] : 0; }
INLINE i64 word_at(const Str& s, u64 i) { return i < s.size() / 8 ? s.word(8 * u32(i)) : 0; }

INLINE i64 signed_at(const Str& s, u64 i, u64 width) {
  if (width != 1 && width != 2 && width != 4 && width != 8) return 0;
  const u32 spare = 64 - 8 * u32(width);
  return i < s.size() && width <= s.size() - i ? i64(s.word(u32(i)) << spare) >> spare : 0;
}

// The bytes in [start, end), which must lie within the string.
INLINE Str between(const Str& s, u32 start, u32 end) {
  return make_str(s.word(start), end - start > 8 ? s.word(start + 8) : 0, end - start, reinterpret_cast<const u8*>(s.tail + start));
}

INLINE Str bytes_between(const Str& s, i64 from, i64 to) {
  to = lesser<i64>(greater<i64>(to, 0), s.size());
  return between(s, u32(lesser(greater<i64>(from, 0), to)), u32(to));
}

// Which of so many values a choose op takes.
INLINE u32 chosen(u64 index, u32 count) { return u32(lesser<u64>(index, count - 1)); }
