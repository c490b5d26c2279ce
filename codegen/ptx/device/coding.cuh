// The IR's ops that turn bytes into digits and back, and into digests.
#pragma once
#include "coding.gen.cuh"

INLINE Str spell_digits(Thread& thread, const Str& s, i64 width, const Str& alphabet) {
  return build(thread, [&](Writer& out) { coding_AppendDigits(out, s, width, alphabet); });
}

INLINE Str read_digits(Thread& thread, const Str& digits, i64 width, const Str& values) {
  return build(thread, [&](Writer& out) { coding_AppendBytes(out, digits, width, values); });
}

INLINE Str translate(Thread& thread, const Str& s, const Str& from, const Str& to) {
  return build(thread, [&](Writer& out) { coding_AppendTranslated(thread, out, s, from, to); });
}

template <int WORDS, class Digest> INLINE Str build_digest(Thread& thread, const Digest& digest) {
  const i64 words[] = {digest.r0, digest.r1, digest.r2, digest.r3, digest.r4, digest.r5, digest.r6, digest.r7};
  return build<UNLIMITED>(thread, [&](Writer& out) {
#pragma unroll
    for (int i = 0; i < WORDS; i++) out.put(reverse_bytes(u64(words[i]) << 32), 4);
  });
}

INLINE Str digest_md5(Thread& thread, const Str& s) { return build_digest<4>(thread, coding_MD5(s)); }
INLINE Str digest_sha1(Thread& thread, const Str& s) { return build_digest<5>(thread, coding_SHA1(s)); }
INLINE Str digest_sha256(Thread& thread, const Str& s) { return build_digest<8>(thread, coding_SHA256(s)); }
