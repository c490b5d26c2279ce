// The IR's forest ops for features that come in a list. internal/scalar/forest/list.go specifies them.
#pragma once
#include "forest.cuh"
#include "machine.cuh"
#include "thread.cuh"

INLINE Str forest_bins(Thread& thread, const Str& model, const Str& features) {
  using namespace forests;
  const u64 count = word_at(model, 0);
  if (count == 0 || count > features.size() / 8) return Str{};
  u64* const room = thread.scratch.take(thread.launch, 2 * u32(count) + 4 * BINNED_TOGETHER);
  if (!room) {
    thread.stall(NEEDS_SCRATCH);
    return Str{};
  }
#pragma unroll 1
  for (u32 first = 0; first < count; first += BINNED_TOGETHER) {
    Some<f64> values;
#pragma unroll
    for (u32 k = 0; k < BINNED_TOGETHER; k++) values.of[k] = float_bits(word_at(features, first + k));
    const Some<u32> bins = bins_of(in_device_memory<u64>(model.address()), first, u32(count) - 1, values);
#pragma unroll
    for (u32 k = 0; k < BINNED_TOGETHER; k += 4) {
      room[(first + k) / 4] = bins.of[k] | bins.of[k + 1] << 16 | u64(bins.of[k + 2]) << 32 | u64(bins.of[k + 3]) << 48;
    }
  }
  return make_str(room[0], room[1], 2 * u32(count), reinterpret_cast<const u8*>(room));
}

INLINE f64 forest_walk(const Str& model, i64 output, const Str& bins) {
  if (bins.size() == 0 || bins.size() != 2 * u64(word_at(model, 0))) return 0;
  struct {
    const Str& all;
    INLINE u16 operator[](u32 feature) const { return all.is_inline() ? u16(all.word(2 * feature)) : reinterpret_cast<const u16*>(all.address())[feature]; }
  } of_feature{bins};
  return forests::margin_of(in_device_memory<u64>(model.address()), bins.size() / 2 + u32(output), of_feature);
}
