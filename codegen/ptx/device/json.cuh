// The IR's ops on JSON. ir/jsonop.go specifies them.
#pragma once
#include "json.gen.cuh"

// The places of up to three paths lie within the view. The document is walked once however many there are, which build would not do.
template <int PATHS> INLINE Str json_scan(Thread& thread, const Str& doc, const Str& table) {
  const auto found = json_Scan(thread, doc, table);
  if (found.r16) return Str{u64(found.r16), 0};
  const i64 places[] = {found.r0, found.r1, found.r2,  found.r3,  found.r4,  found.r5,  found.r6,  found.r7,
                        found.r8, found.r9, found.r10, found.r11, found.r12, found.r13, found.r14, found.r15};
  const auto pair = [&](u32 i) { return u64(places[2 * i]) | u64(places[2 * i + 1]) << 32; };
  u64* room = nullptr;
  if (4 * PATHS > int(Str::INLINE_BYTES)) {
    room = thread.scratch.take(thread.launch, 4 * PATHS);
    if (!room) {
      thread.stall(NEEDS_SCRATCH);
      return Str{};
    }
#pragma unroll
    for (int i = 0; 2 * i < PATHS; i++) room[i] = pair(i);
  }
  return make_str(pair(0), pair(1), 4 * PATHS, reinterpret_cast<const u8*>(room));
}

OUT_OF_LINE i64 json_find(Str s, i64 at, Str path) { return json_Find(s, at, path); }
INLINE i64 json_end(const Str& s, i64 at) { return json_End(s, at); }
INLINE i64 json_next(const Str& s, i64 at) { return json_Next(s, at); }
INLINE i64 json_length(const Str& s, i64 at) { return json_Length(s, at); }
INLINE i64 json_kind(const Str& value) { return json_KindOf(value); }
INLINE bool json_strict(const Str& s, bool is_float) { return json_IsStrictNumber(s, is_float); }

// Without room, a string that needs some has no address. Most values are a part of their document, and need none.
OUT_OF_LINE Str json_minified(Str s, i64 at, i64 style, u64* room) {
  const auto [from, to, stands] = json_AsItStands(s, at, style);
  if (stands && to - from <= i64(Writer::MAX_SIZE)) return between(s, u32(from), u32(to));
  Writer out(room);
  json_AppendMinified(out, s, at, style);
  return out.is_too_long() ? str("\377too long\377") : out.finish();
}

// This is build, with all that does not need the thread out of line.
INLINE Str json_minify(Thread& thread, const Str& s, i64 at, i64 style) {
#pragma unroll 1
  for (u64* room = nullptr;;) {
    const Str minified = json_minified(s, at, style, room);
    if (minified.is_inline() || minified.address()) return minified;
    room = thread.scratch.take(thread.launch, minified.size());
    if (!room) {
      thread.stall(NEEDS_SCRATCH);
      return Str{};
    }
  }
}

INLINE Str json_descendants(Thread& thread, const Str& value) {
  return build(thread, [&](Writer& out) { json_AppendDescendants(out, value); });
}

INLINE Str json_patch(Thread& thread, const Str& doc, const Str& patch) {
  return build(thread, [&](Writer& out) { json_AppendPatched(thread, out, doc, patch); });
}

INLINE Str json_quote(Thread& thread, const Str& s) {
  return build(thread, [&](Writer& out) { json_AppendQuoted(out, s); });
}
