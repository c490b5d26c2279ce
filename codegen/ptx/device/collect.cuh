// Builds a list, a struct or a text from items that come one at a time. internal/scalar/nested has the layouts.
#pragma once
#include "build.cuh"

constexpr int VARYING = 0, JOINED = -1;

// The items grow from the start of a buffer in the thread's scratch, and marks from its end: where each item of a
// varying value ends, or which items of a fixed one are NULL. The kernel gives the row up if the thread has stalled.
template <int LAYOUT> class Collector {
 public:
  INLINE void emit(Thread& thread, bool valid, u64 item, u32 width) {
    if (!reserve(thread, width)) return;
    if (valid || LAYOUT > 0) put(valid ? item : 0, width);
    end_item(valid);
  }

  INLINE void emit_wide(Thread& thread, bool valid, u128 item) {
    if (!reserve(thread, 16)) return;
    if (valid || LAYOUT > 0) put(valid ? u64(item) : 0, 8), put(valid ? u64(item >> 64) : 0, 8);
    end_item(valid);
  }

  INLINE void emit(Thread& thread, bool valid, const Str& item) {
    const u32 bytes = valid ? item.size() : 0;
    if (!reserve(thread, bytes)) return;
#pragma unroll 1
    for (u32 i = 0; i < bytes; i += 8) put(item.word(i), lesser(bytes - i, 8u));
    end_item(valid);
  }

  INLINE Str finish(Thread& thread) {
    if (is_too_long()) return str("\377too long\377");
    if (count == 0) return Str{};
    if (LAYOUT == VARYING) return finish_varying(thread);
    if (LAYOUT > 0) put_validity();
    return view(room, size);
  }

 private:
  static constexpr u32 MAX_SIZE = 256 << 20, NULL_BIT = 1u << 31;
  // Whole words are written past the items, and read past a string.
  static constexpr u32 SLACK = 24;

  INLINE static Str view(const u64* words, u32 bytes) { return make_str(words[0], words[1], bytes, reinterpret_cast<const u8*>(words)); }

  INLINE bool is_too_long() const { return size + (LAYOUT == VARYING ? 4 * (count + 1) : LAYOUT > 0 ? (count + 7) / 8 : 0) > MAX_SIZE; }

  INLINE u32& mark(u32 i) const { return reinterpret_cast<u32*>(room)[capacity / 4 - 1 - i]; }

  INLINE bool reserve(Thread& thread, u64 bytes) {
    if (bytes > MAX_SIZE) size = MAX_SIZE + 1;
    if (is_too_long()) return false;
    const u64 needed = size + bytes + 4 * (marks + 1ull) + (LAYOUT > 0 ? count / 8 : 0) + SLACK;
    if (needed <= capacity) return true;
    const u32 larger = u32(2 * needed + 7) / 8 * 8;
    u64* const moved = thread.scratch.take(thread.launch, larger);
    if (!moved) {
      thread.stall(NEEDS_SCRATCH);
      return false;
    }
    if (room) move(room, capacity / 8, moved, larger / 8, (size + 7) / 8, (marks + 1) / 2);
    room = moved;
    capacity = larger;
    return true;
  }

  OUT_OF_LINE void move(const u64* from, u32 from_words, u64* to, u32 to_words, u32 front, u32 back) {
#pragma unroll 1
    for (u32 i = 0; i < front; i++) to[i] = from[i];
#pragma unroll 1
    for (u32 i = 1; i <= 2 * back; i++) *(reinterpret_cast<u32*>(to + to_words) - i) = *(reinterpret_cast<const u32*>(from + from_words) - i);
  }

  INLINE void put(u64 bytes, u32 width) {
    const u32 held = size % 8;
    bytes = first_bytes(bytes, width);
    room[size / 8] = pending |= bytes << 8 * held;
    if (held + width >= 8) room[size / 8 + 1] = pending = held ? bytes >> (64 - 8 * held) : 0;
    size += width;
  }

  INLINE void end_item(bool valid) {
    if (LAYOUT == VARYING) mark(marks++) = valid ? size : size | NULL_BIT;
    if (LAYOUT > 0 && !valid) mark(marks++) = count;
    count++;
  }

  INLINE void put_validity() {
    u32 next = 0;
#pragma unroll 1
    for (u32 first = 0; first < count; first += 64) {
      const u32 items = lesser(count - first, 64u);
      u64 bits = ~0ull >> (64 - items);
      for (; next < marks && mark(next) < first + 64; next++) bits &= ~(1ull << (mark(next) - first));
      put(bits, (items + 7) / 8);
    }
  }

  INLINE Str finish_varying(Thread& thread) {
    const u32 start = 4 * (count + 1);
    u64* const value = thread.scratch.take(thread.launch, start + size + 8);
    if (!value) {
      thread.stall(NEEDS_SCRATCH);
      return Str{};
    }
    return write_varying(value, room, &mark(0), count, size);
  }

  OUT_OF_LINE Str write_varying(u64* value, const u64* items, const u32* first_end, u32 count, u32 size) {
    const u32 start = 4 * (count + 1);
    Writer out(value);
    out.put(start, 4);
#pragma unroll 1
    for (u32 i = 0; i < count; i++) out.put(start + *(first_end - i), 4);
#pragma unroll 1
    for (u32 i = 0; i < size; i += 8) out.put(items[i / 8], lesser(size - i, 8u));
    return out.finish();
  }

  u64* room = nullptr;
  u64 pending = 0;  // the word that size is in
  u32 capacity = 0, size = 0, count = 0, marks = 0;
};
