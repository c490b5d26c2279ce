// Sorts the items of one varying value, on one thread. internal/scalar/nested/order.go specifies the ops.
#pragma once
#include "machine.cuh"
#include "thread.cuh"

class ItemOrder {
 public:
  INLINE ItemOrder(const Str& items, bool descending, bool nulls_first) : items(items), descending(descending), nulls_first(nulls_first) {}

  INLINE u32 count() const { return greater(lesser(place(0), items.size()) / 4, 1u) - 1; }

  // Negative, zero or positive, as the item a sorts before b, with it or after it.
  INLINE int compare_items(u32 a, u32 b) const {
    const bool a_null = place(a + 1) & NULL_BIT, b_null = place(b + 1) & NULL_BIT;
    if (a_null != b_null) return a_null == nulls_first ? -1 : 1;
    const int order = compare(item(a), item(b));
    return descending ? -order : order;
  }

 private:
  static constexpr u32 NULL_BIT = 1u << 31;

  INLINE u32 place(u32 i) const { return u32(signed_at(items, 4ull * i, 4)); }
  INLINE Str item(u32 i) const { return bytes_between(items, place(i) & ~NULL_BIT, place(i + 1) & ~NULL_BIT); }

  const Str items;
  const bool descending, nulls_first;
};

OUT_OF_LINE int compare_items(const ItemOrder& order, u32 a, u32 b) { return order.compare_items(a, b); }

// Heapsort needs no room besides the indices. Those break ties, so it is stable.
OUT_OF_LINE void sort_items(const ItemOrder& order, u32* indices, u32 count) {
  const auto is_before = [&](u32 a, u32 b) {
    const int sign = compare_items(order, a, b);
    return sign < 0 || (sign == 0 && a < b);
  };
  for (u32 i = 0; i < count; i++) indices[i] = i;
  for (u32 unheaped = count / 2, end = count; end > 1;) {
    u32 sinking;
    if (unheaped) {
      sinking = indices[--unheaped];
    } else {
      sinking = indices[--end];
      indices[end] = indices[0];
    }
    u32 at = unheaped;
    for (u32 child; (child = 2 * at + 1) < end; at = child) {
      if (child + 1 < end && is_before(indices[child], indices[child + 1])) child++;
      if (!is_before(sinking, indices[child])) break;
      indices[at] = indices[child];
    }
    indices[at] = sinking;
  }
}

// Takes the room for a list of indices, or stalls.
INLINE u32* index_room(Thread& thread, u32 count) {
  u64* const room = thread.scratch.take(thread.launch, 4 * count + count / 8 + 24);
  if (!room) thread.stall(NEEDS_SCRATCH);
  return reinterpret_cast<u32*>(room);
}

OUT_OF_LINE Str index_list(u32* indices, u32 count) {
  u8* const bytes = reinterpret_cast<u8*>(indices);
  u32 size = 4 * count;
  for (u32 first = 0; first < count; first += 8) bytes[size++] = 0xff >> (8 - lesser(count - first, 8u));
  return make_str(indices[0] | u64(indices[1]) << 32, indices[2], size, bytes);
}

INLINE Str items_order(Thread& thread, const Str& items, bool descending, bool nulls_first) {
  const ItemOrder order(items, descending, nulls_first);
  u32* const indices = index_room(thread, order.count());
  if (!indices) return Str{};
  sort_items(order, indices, order.count());
  return index_list(indices, order.count());
}

INLINE Str items_firsts(Thread& thread, const Str& items) {
  const ItemOrder order(items, false, false);
  const u32 count = order.count();
  u32* const sorted = index_room(thread, count);
  u32* const firsts = sorted ? index_room(thread, count) : nullptr;
  if (!firsts) return Str{};
  sort_items(order, sorted, count);
#pragma unroll 1
  for (u32 i = 0, first = 0; i < count; i++) {
    if (i == 0 || compare_items(order, first, sorted[i])) first = sorted[i];
    firsts[sorted[i]] = first;
  }
  return index_list(firsts, count);
}
