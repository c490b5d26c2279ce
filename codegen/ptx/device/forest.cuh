// The IR's forest op. internal/scalar/forest has the layout of a model. Only the runtime makes one, so it is trusted.
//
// A row's features fill the registers, so a multiprocessor runs few warps, and each step of a search or of a walk waits
// for a load. A thread therefore takes several features, or trees, at once and without branches, so that their loads overlap.
#pragma once
#include "arithmetic.cuh"
#include "str.cuh"

namespace forests {

constexpr u32 HEADER_WORDS = 6, HAS_SETS_AT = 5, TOGETHER = 16;
constexpr u32 INNER = 1, BY_SET = 2, FEATURE_SHIFT = 2, MISSING_GOES_RIGHT = 1 << 15, LIMIT_SHIFT = 16;
constexpr u32 FEATURE_MASK = ((1 << 12) - 1) << FEATURE_SHIFT;

constexpr u32 BINNED_TOGETHER = 8;
// As many as leave a kernel's other shared memory its room.
constexpr u32 SHARED_FEATURES = 5 * BINNED_TOGETHER;

template <class = void> INLINE u16* shared_bins() {
  __shared__ u16 bins[SHARED_FEATURES * BLOCK];
  return bins;
}

// A thread's bins. Lanes ask for different features, so in shared memory each has a bank to itself: two warps share each word.
template <u32 FEATURES> struct Bins {
  static constexpr bool ARE_SHARED = FEATURES <= SHARED_FEATURES;
  u16 own[ARE_SHARED ? 1 : FEATURES];
  const u32 column = threadIdx.x / (2 * WARP) * (2 * WARP) + threadIdx.x % WARP * 2 + threadIdx.x / WARP % 2;

  INLINE u16& operator[](u32 feature) {
    if constexpr (ARE_SHARED) return (shared_bins() + column)[feature * BLOCK];
    else return own[feature];
  }
};

template <class T> struct Some {
  T of[BINNED_TOGETHER];
};

// Returns the bins of the features from first on. Those past the last are searched as the last is.
OUT_OF_LINE Some<u32> bins_of(const u64* model, u32 first, u32 last, Some<f64> values) {
  const u64* const words = in_device_memory<u64>(model);
  // A value lies above the cuts before at, and not above those from at + count on.
  u32 start[BINNED_TOGETHER], at[BINNED_TOGETHER], count[BINNED_TOGETHER], any = 0;
#pragma unroll
  for (u32 k = 0; k < BINNED_TOGETHER; k++) {
    const u64 run = words[HEADER_WORDS + lesser(first + k, last)];
    at[k] = start[k] = u32(run >> 32);
    any |= count[k] = u32(run);
  }
#pragma unroll 1
  for (; any; any /= 2) {
#pragma unroll
    for (u32 k = 0; k < BINNED_TOGETHER; k++) {
      const u32 step = (count[k] + 1) / 2;
      at[k] += float_bits(words[at[k] + step - 1]) < values.of[k] ? step : 0;
      count[k] -= step;
    }
  }
  Some<u32> bins;
#pragma unroll
  for (u32 k = 0; k < BINNED_TOGETHER; k++) bins.of[k] = values.of[k] != values.of[k] ? 0 : at[k] - start[k] + 1;
  return bins;
}

// In halves, since arithmetic on a whole word takes twice the instructions.
struct alignas(8) Node {
  u32 fields, left;
};

// Adds the leaves of some trees, in their order.
template <bool HAS_SETS, u32 TREES, class B> INLINE f64 add_leaves(f64 margin, const u64* words, u32 roots, B& bins) {
  const Node* const all = reinterpret_cast<const Node*>(words);
  Node nodes[TREES];
  u32 any = 0;
#pragma unroll
  for (u32 k = 0; k < TREES; k++) {
    nodes[k] = (all + roots)[k];
    any |= nodes[k].fields;
  }
#pragma unroll 1
  while (any & INNER) {
    u32 bin[TREES];
#pragma unroll
    for (u32 k = 0; k < TREES; k++) bin[k] = bins[(nodes[k].fields & INNER) * (nodes[k].fields & FEATURE_MASK) >> FEATURE_SHIFT];
#pragma unroll
    for (u32 k = 0; k < TREES; k++) {
      const u32 fields = nodes[k].fields, left = nodes[k].left;
      u32 right = (bin[k] << LIMIT_SHIFT) - (fields & MISSING_GOES_RIGHT) > fields;
      if (HAS_SETS && (fields & (INNER | BY_SET)) == (INNER | BY_SET)) right = words[left + 2 + bin[k] / 64] >> bin[k] % 64 & 1;
      if (fields & INNER) nodes[k] = all[left + right];
    }
    any = 0;
#pragma unroll
    for (u32 k = 0; k < TREES; k++) any |= nodes[k].fields;
  }
#pragma unroll
  for (u32 k = 0; k < TREES; k++) margin += float_bits(u64(nodes[k].left) << 32 | nodes[k].fields);
  return margin;
}

// Takes the place of an output's Run among the features' and the outputs'.
template <class B> INLINE f64 margin_of(const u64* words, u32 place, B& bins) {
  const u64 run = words[HEADER_WORDS + place];
  u32 roots = u32(run >> 32);
  const u32 end = roots + u32(run);
  f64 margin = float_bits(words[roots - 1]);
  if (words[HAS_SETS_AT]) {
#pragma unroll 1
    for (; roots < end; roots += TOGETHER / 2) margin = add_leaves<true, TOGETHER / 2>(margin, words, roots, bins);
  } else {
#pragma unroll 1
    for (; roots < end; roots += TOGETHER) margin = add_leaves<false, TOGETHER>(margin, words, roots, bins);
  }
  return margin;
}

}  // namespace forests

template <class... Features> INLINE f64 forest(const Str& model, i64 output, Features... features) {
  using namespace forests;
  constexpr u32 COUNT = sizeof...(Features), BATCHES = (COUNT + BINNED_TOGETHER - 1) / BINNED_TOGETHER;
  const u64* const words = in_device_memory<u64>(model.address());
  const Some<f64> values[BATCHES] = {f64(features)...};
  Bins<BATCHES * BINNED_TOGETHER> bins;
#pragma unroll
  for (u32 batch = 0; batch < BATCHES; batch++) {
    const Some<u32> found = bins_of(words, batch * BINNED_TOGETHER, COUNT - 1, values[batch]);
#pragma unroll
    for (u32 k = 0; k < BINNED_TOGETHER; k++) bins[batch * BINNED_TOGETHER + k] = u16(found.of[k]);
  }
  return margin_of(words, COUNT + u32(output), bins);
}
