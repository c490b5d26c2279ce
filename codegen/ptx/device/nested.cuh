// The IR's ops on the text of nested values. ir/nestedop.go specifies them.
#pragma once
#include "nested.gen.cuh"

INLINE Str item_quoted(Thread& thread, const Str& text) {
  return build<UNLIMITED>(thread, [&](Writer& out) { nested_AppendQuoted(out, text); });
}

INLINE Str items_parse(Thread& thread, const Str& text, const Str& marks) {
  return build<UNLIMITED>(thread, [&](Writer& out) { nested_AppendParsed(out, text, marks); });
}
