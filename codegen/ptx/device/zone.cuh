// The IR's ops of time zones.
#pragma once
#include "notation.gen.cuh"
#include "zone.gen.cuh"

INLINE i64 zone_find(const Str& table, const Str& name) { return zone_Find(table, name); }
INLINE i64 zone_offset(const Str& table, i64 zone, i64 instant) { return zone_Offset(table, zone, instant); }
INLINE i64 zone_wall_offset(const Str& table, i64 zone, i64 wall) { return zone_WallOffset(table, zone, wall); }
INLINE i64 zone_written(const Str& s) { return notation_WrittenZone(s); }
