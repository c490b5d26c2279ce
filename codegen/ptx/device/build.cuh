// How an op builds a string. Such an op takes the thread first, and returns what build does. The
// kernel gives the row up if the thread has then stalled.
#pragma once
#include "text.cuh"
#include "thread.cuh"

// Collects a string's bytes. With no room to store them, it counts them and keeps the first sixteen.
class Writer {
 public:
  static constexpr u64 MAX_SIZE = 16 << 20, MAX_JOINED_SIZE = 256 << 20;

  INLINE explicit Writer(u64* room) : room(room) {}

  // Adds the first count bytes of a word, at most eight.
  INLINE void put(u64 bytes, u32 count = 1) {
    const u32 held = size % 8;
    bytes = first_bytes(bytes, count);
    pending |= bytes << 8 * held;
    if (held + count >= 8) {
      store();
      pending = held ? bytes >> (64 - 8 * held) : 0;
    }
    size += count;
  }

  // Adds the bytes of s in [from, to).
  INLINE void put(const Str& s, u32 from, u32 to) {
    if (from >= to) return;
    WordReader words(s, from);
#pragma unroll 1
    for (; from < to && (room || size < 16); from += 8) put(words.next(), lesser(to - from, 8u));
    if (from < to) size += to - from;
  }

  INLINE void put(const Str& s) { put(s, 0, s.size()); }

  // For code that puts in many places, each of which would take long to compile.
  template <class... Part> __device__ __noinline__ void put_apart(Part... part) { put(part...); }

  // A loop that could go on for very long ends once this is true.
  INLINE bool is_too_long(u64 most = MAX_SIZE) const { return size > most; }

  INLINE Str finish() {
    if (size % 8) store();
    return make_str(first, second, u32(size), reinterpret_cast<const u8*>(room));
  }

 private:
  INLINE void store() {
    if (size < 8) first = pending;
    else if (size < 16) second = pending;
    if (room) room[size / 8] = pending;
  }

  u64* const room;
  u64 size = 0, pending = 0, first = 0, second = 0;
};

// The size past which a string becomes text.TooLong.
enum Limit : u64 { LIMITED = Writer::MAX_SIZE, ONLY_JOINED = Writer::MAX_JOINED_SIZE, UNLIMITED = ~0ull };

// Returns the string that write(Writer&) puts, which lasts until the row, or the iteration of a loop, ends.
// Unless the string is inline, write is called a second time, and must put the same,
// or only a start of it once the thread has been cancelled.
template <Limit LIMIT = LIMITED, class Write> INLINE Str build(Thread& thread, Write write) {
#pragma unroll 1
  for (u64* room = nullptr;;) {
    Writer out(room);
    write(out);
    if (out.is_too_long(LIMIT)) return str("\377too long\377");
    const Str s = out.finish();
    if (room || s.is_inline()) return s;
    if (!(room = thread.scratch.take(thread.launch, s.size()))) {
      thread.stall(NEEDS_SCRATCH);
      return Str{};
    }
  }
}

INLINE Str concat(Thread& thread, const Str& a, const Str& b) {
  return build<ONLY_JOINED>(thread, [&](Writer& out) { out.put(a), out.put(b); });
}

INLINE Str repeat(Thread& thread, const Str& s, i64 count) {
  return build(thread, [&](Writer& out) {
#pragma unroll 1
    for (i64 i = 0; s.size() && i < count && !out.is_too_long(); i++) out.put(s);
  });
}

INLINE Str replace(Thread& thread, const Str& s, const Str& old, const Str& replacement) {
  return build(thread, [&](Writer& out) {
    u32 copied = 0;
    for (i64 next; old.size() && !out.is_too_long() && (next = find(thread, s, old, copied)) >= 0; copied = u32(next)) {
      out.put(s, copied, u32(next) - old.size());
      out.put(replacement);
    }
    if (!thread.is_cancelled()) out.put(s, copied, s.size());
  });
}
