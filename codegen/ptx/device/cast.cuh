// The IR's ops that read values from text, and those that spell times.
#pragma once
#include "notation.gen.cuh"

// Go has an int128 as its lower half, and then its upper.
template <class Halves> INLINE i128 of_halves(const Halves& halves) { return wide(halves.r1, halves.r0); }

INLINE i128 parse_bool(const Str& s) { return of_halves(notation_ParseBool(s)); }
INLINE i128 parse_exact(const Str& s, i64 scale, i64 form) { return of_halves(notation_ParseExact(s, scale, form)); }
INLINE i128 parse_float(const Str& s, bool single) { return of_halves(notation_ParseFloat(s, single)); }
INLINE i128 parse_uuid(const Str& s) { return of_halves(notation_ParseUUID(s)); }
INLINE i128 parse_moment(const Str& s, i64 form, bool in_nanos) { return of_halves(notation_ParseMoment(s, form, in_nanos)); }
INLINE i128 parse_layout(const Str& s, const Str& layout) { return of_halves(notation_ParseLayout(s, layout)); }
INLINE i128 parse_interval(const Str& s) { return of_halves(notation_ParseInterval(s)); }

INLINE Str spell_moment(Thread& thread, i64 days, i64 nanos, const Str& layout) {
  return build<UNLIMITED>(thread, [&](Writer& out) { notation_AppendMoment(out, days, nanos, layout); });
}

INLINE Str spell_interval(Thread& thread, i64 months, i64 days, i64 micros) {
  return build<UNLIMITED>(thread, [&](Writer& out) { notation_AppendInterval(out, months, days, micros); });
}
