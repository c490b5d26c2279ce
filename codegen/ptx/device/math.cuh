// The IR's ops of mathematics that CUDA lacks, or does not get exact.
#pragma once
#include "arithmetic.cuh"
#include "power.gen.cuh"

INLINE f64 ln(f64 x) { return power_Ln(x); }
INLINE f64 log_two(f64 x) { return power_Log2(x); }
INLINE f64 log_ten(f64 x) { return power_Log10(x); }
INLINE f64 exponential(f64 x) { return power_Exp(x); }
INLINE f64 power(f64 x, f64 y) { return power_Pow(x, y); }
INLINE f64 exponential_of_sum(f64 hi, f64 lo) { return power_ExpOfSum(hi, lo); }

INLINE i128 ln_fixed(f64 x) {
  const auto [hi, lo] = power_LnFixed(x);
  return to_i128(hi) + to_i128(lo);
}
