// A float as text, rounded to so many digits. On the host that is left to a library.
#pragma once
#include "build.cuh"
#include "machine.cuh"

// Every digit of a finite float's size. A digit's place is the power of ten that it counts.
class ExactDigits {
 public:
  INLINE explicit ExactDigits(f64 x) {
    const u64 bits = double_bits(x), fraction = bits & ((1ull << 52) - 1);
    const int biased = int(bits >> 52 & 0x7ff);
    u64 whole = biased ? fraction | 1ull << 52 : fraction;
    int twos = whole ? greater(biased, 1) - 1075 : 0;
#pragma unroll 1
    for (; twos < 0 && whole % 2 == 0; twos++) whole /= 2;
    append(whole);
    // To halve is to multiply by five, and to move the point.
    lowest = lesser(twos, 0);
#pragma unroll 1
    for (; twos > 0; twos -= 29) multiply(1u << lesser(twos, 29));
#pragma unroll 1
    for (int fives = -lowest; fives > 0; fives -= 13) multiply(raised(5, lesser(fives, 13)));
  }

  INLINE u32 at(int place) const {
    const int index = place - lowest;
    return index < 0 || index >= 9 * count ? 0 : limbs[index / 9] / raised(10, index % 9) % 10;
  }

  // The place of the first digit that is not zero, or else 0.
  INLINE int highest() const {
    int place = count ? lowest + 9 * count - 1 : 0;
#pragma unroll 1
    while (count && !at(place)) place--;
    return place;
  }

  // Rounds to a place, a half to even. The digits below it then mean nothing.
  INLINE void round_to(int place) {
    const u32 next = at(place - 1);
    bool goes_up = next > 5 || (next == 5 && at(place) % 2);
#pragma unroll 1
    for (int below = place - 2; next == 5 && !goes_up && below >= lowest; below--) goes_up = at(below);
    if (!goes_up) return;
    const int index = place - lowest;
    u32 carry = raised(10, index % 9);
#pragma unroll 1
    for (int i = index / 9; i < count; i++) {
      const u32 sum = limbs[i] + carry;
      limbs[i] = sum % LIMB, carry = sum / LIMB;
    }
    append(carry);
  }

 private:
  static constexpr u32 LIMB = 1000000000;

  static INLINE u32 raised(u32 base, int exponent) {
    u32 result = 1;
#pragma unroll 1
    while (exponent--) result *= base;
    return result;
  }

  INLINE void append(u64 carry) {
#pragma unroll 1
    for (; carry; carry /= LIMB) limbs[count++] = carry % LIMB;
  }

  INLINE void multiply(u32 factor) {
    u64 carry = 0;
#pragma unroll 1
    for (int i = 0; i < count; i++) {
      carry += u64(limbs[i]) * factor;
      limbs[i] = carry % LIMB, carry /= LIMB;
    }
    append(carry);
  }

  u32 limbs[88];  // a float has at most 767 digits
  int count = 0, lowest;
};

template <class = void> OUT_OF_LINE void put_rounded(Writer& out, f64 x, int digits, bool scientific) {
  ExactDigits exact(x);
  exact.round_to((scientific ? exact.highest() : 0) - digits);
  const int highest = exact.highest(), units = scientific ? highest : 0;
#pragma unroll 1
  for (int place = greater(highest, units); place >= units - digits; place--) {
    if (place == units - 1) out.put('.');
    out.put('0' + exact.at(place));
  }
  if (!scientific) return;
  const int exponent = greater(highest, -highest);
  out.put('e');
  out.put(highest < 0 ? '-' : '+');
  if (exponent >= 100) out.put('0' + exponent / 100);
  out.put('0' + exponent / 10 % 10);
  out.put('0' + exponent % 10);
}

INLINE Str spell_rounded(Thread& thread, f64 x, i64 digits, bool scientific) {
  constexpr i64 MAX_DIGITS = 1100;  // ir.MaxRoundedDigits
  if ((double_bits(x) >> 52 & 0x7ff) == 0x7ff) return Str{};
  return build<UNLIMITED>(thread, [&](Writer& out) { put_rounded(out, x, int(lesser(greater<i64>(digits, 0), MAX_DIGITS)), scientific); });
}
