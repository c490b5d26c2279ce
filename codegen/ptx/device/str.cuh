// A string is a view, valid for as long as the bytes that it points to.
#pragma once
#include "base.cuh"

struct Str {
  static constexpr u32 INLINE_BYTES = 12;

  u64 head;  // the size, then the first four bytes
  u64 tail;  // the other bytes of a short string, padded with zeros; else the address of all of them

  INLINE u32 size() const { return u32(head); }
  INLINE bool is_inline() const { return size() <= INLINE_BYTES; }
  INLINE const u8* address() const { return reinterpret_cast<const u8*>(tail); }

  INLINE u8 operator[](u32 i) const {
    if (!is_inline()) return address()[i];
    return u8(i < 4 ? head >> (32 + 8 * i) : tail >> (8 * (i - 4)));
  }

  // The first eight bytes as a number that orders as they do.
  INLINE u64 leading() const {
    u64 bytes = 0;
    for (u32 i = 0; i < 8; i++) bytes = bytes << 8 | (i < size() ? (*this)[i] : 0);
    return bytes;
  }
};

// Makes a string of size bytes from bytes[from]. If it is long, those are at address.
template <class Bytes> INLINE Str make_str(const Bytes& bytes, u32 from, u32 size, const u8* address) {
  const bool is_inline = size <= Str::INLINE_BYTES;
  Str s = {size, is_inline ? 0 : reinterpret_cast<u64>(address)};
#pragma unroll
  for (u32 i = 0; i < Str::INLINE_BYTES; i++) {
    if (i < 4 && i < size) s.head |= u64(u8(bytes[from + i])) << (32 + 8 * (i % 4));
    if (i >= 4 && i < size && is_inline) s.tail |= u64(u8(bytes[from + i])) << (8 * ((i - 4) % 8));
  }
  return s;
}

template <u32 N> INLINE Str str(const char (&literal)[N]) {
  return make_str(literal, 0, N - 1, reinterpret_cast<const u8*>(literal));
}

// FRESH is for a second string whose bytes another block may have just written.
template <bool FRESH> INLINE u8 byte_of(const Str& s, u32 i) { return FRESH && !s.is_inline() ? load_fresh(s.address() + i) : s[i]; }

template <bool FRESH = false> INLINE bool equal(const Str& a, const Str& b) {
  if (a.head != b.head) return false;
  if (a.tail == b.tail) return true;
  if (a.is_inline()) return false;
  for (u32 i = 4; i < a.size(); i++) {
    if (a.address()[i] != byte_of<FRESH>(b, i)) return false;
  }
  return true;
}

// Negative, zero or positive, as a is less than, equal to or greater than b.
template <bool FRESH = false> INLINE int compare(const Str& a, const Str& b) {
  const u32 shared = lesser(a.size(), b.size());
  for (u32 i = 0; i < shared; i++) {
    if (const int difference = a[i] - byte_of<FRESH>(b, i)) return difference;
  }
  return (a.size() > shared) - (b.size() > shared);
}

INLINE bool less(const Str& a, const Str& b) { return compare(a, b) < 0; }
