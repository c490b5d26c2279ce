// How PLAIN pages hold values, which the host's decoder numbers alike, and how columns do.
#pragma once
#include "bytes.cuh"
#include "str.cuh"

HOST_CONSTANT enum Storage : u64 {
  BITS = 1, SIGNED32, UNSIGNED32, SIGNED64, UNSIGNED64, MILLIS64, FLOAT32, FLOAT64, BIG_ENDIAN_BYTES, BYTES, FIXED_BYTES,
  UNSIGNED8, UNSIGNED16, FLOAT16, INT96, UUID, CLOCK_MILLIS, CLOCK_MICROS, CLOCK_NANOS, CLOCK_NANOS_AS_MICROS, INTERVAL
};

constexpr i64 DAY_IN_MICROS = 86400000000;

INLINE i128 get_value(const void* values, u32 width, u32 i) {
  switch (width) {
    case 1: return static_cast<const u8*>(values)[i];
    case 4: return static_cast<const u32*>(values)[i];
    case 8: return static_cast<const u64*>(values)[i];
    default: return static_cast<const i128*>(values)[i];
  }
}

INLINE void put_value(void* values, u32 width, u32 i, i128 value) {
  switch (width) {
    case 1: static_cast<u8*>(values)[i] = u8(value); break;
    case 4: static_cast<u32*>(values)[i] = u32(value); break;
    case 8: static_cast<u64*>(values)[i] = u64(value); break;
    default: static_cast<i128*>(values)[i] = value;
  }
}

INLINE i128 string_at(const u8* text, u32 length) {
  const Str s = make_str(load_unaligned(text), length > 8 ? load_unaligned(text + 8) : 0, length, text);
  return wide(s.tail, s.head);
}

INLINE i128 from_big_endian(const u8* stored, u32 size, bool& fits) {
  const u32 head = (size - 1) % 8 + 1;
  i128 value = i64(ByteReader::swap_bytes(load_unaligned(stored))) >> (64 - 8 * head);
#pragma unroll 1
  for (u32 at = head; at < size; at += 8) {
    fits &= value == i64(value);
    value = wide(value, ByteReader::swap_bytes(load_unaligned(stored + at)));
  }
  return value;
}

INLINE i128 from_int96(i64 nanos, i32 julian_day) {
  constexpr u64 EPOCH = 2440588 * DAY_IN_MICROS;
  const i128 micros = i128(julian_day) * DAY_IN_MICROS + nanos / 1000;
  return micros == i64(micros) ? i64(u64(micros) - EPOCH) : micros - EPOCH;
}

// Packs it as the host's calendar.PackInterval does.
INLINE i128 from_interval(i64 months, i64 days, u32 millis, bool& fits) {
  const i128 length = i128(30 * months + days) * DAY_IN_MICROS + millis * 1000ll;
  fits = length == i64(length);
  return wide(length, (u64(months) << 32) + u64(days) + (1ull << 31));
}

// Takes and returns bits.
INLINE i32 from_float16(u32 half) {
  const u32 sign = (half & 0x8000) << 16, size = half & 0x7fff;
  if (size == 0) return sign;
  if (size >= 0x7c00) return sign | size << 13 | 0x7f800000;
  const u32 shift = size < 0x400 ? __clz(size) - 21 : 0;  // makes a subnormal normal
  return sign | (size << shift << 13) + ((112 - shift) << 23);
}

// Reads a value of a fixed size, for a column of a width. A float or a string comes back as its bits.
INLINE i128 stored_value(Storage storage, const u8* stored, u32 size, u32 width, bool& fits) {
  const u64 word = load_unaligned(stored);
  switch (storage) {
    case SIGNED32: return i32(word);
    case UNSIGNED8: return u8(word);
    case UNSIGNED16: return u16(word);
    case UNSIGNED32: return u32(word);
    case UNSIGNED64: return word;
    case MILLIS64: return word == SIGN - 1 || word == SIGN + 1 ? i64(word) : i128(i64(word)) * 1000;
    case FLOAT16:
    case FLOAT32: {
      const i32 single = storage == FLOAT16 ? from_float16(u16(word)) : i32(word);
      return width == 4 ? single : __double_as_longlong(__int_as_float(single));
    }
    case BIG_ENDIAN_BYTES: return from_big_endian(stored, size, fits);
    case UUID: return from_big_endian(stored, size, fits) ^ wide(SIGN, 0);
    case FIXED_BYTES: return string_at(stored, size);
    case INT96: return from_int96(word, i32(load_unaligned(stored + 8)));
    case INTERVAL: return from_interval(i32(word), i32(word >> 32), u32(load_unaligned(stored + 8)), fits);
    case CLOCK_MILLIS: fits = u32(word) <= DAY_IN_MICROS / 1000; return u32(word) * 1000ll;
    case CLOCK_MICROS: fits = word <= DAY_IN_MICROS; return word;
    case CLOCK_NANOS: fits = word <= DAY_IN_MICROS * 1000; return word;
    case CLOCK_NANOS_AS_MICROS: fits = word <= DAY_IN_MICROS * 1000; return word / 1000;
    default: return i64(word);
  }
}
