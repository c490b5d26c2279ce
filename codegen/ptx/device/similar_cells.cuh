// How internal/scalar/similar reaches its room.
#pragma once
#include "machine.cuh"
#include "thread.cuh"

INLINE i64 load_cell(i64 start, i64 cell) { return reinterpret_cast<const int*>(start)[cell]; }
INLINE void store_cell(i64 start, i64 cell, i64 value) { reinterpret_cast<int*>(start)[cell] = int(value); }
