// The IR's op on graphemes.
#pragma once
#include "grapheme.gen.cuh"

INLINE Str turn_graphemes(Thread& thread, const Str& s, const Str& table) {
  return build<UNLIMITED>(thread, [&](Writer& out) { grapheme_AppendTurned(out, s, table); });
}
