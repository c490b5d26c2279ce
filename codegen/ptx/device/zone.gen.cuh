// Code generated from internal/scalar/zone by make golden. DO NOT EDIT.
#pragma once
#include "calendar.gen.cuh"
#include "machine.cuh"

INLINE i64 zone_hash(Str v18) {
  const i64 v1 = size(v18);
  i64 v3{};
  i64 v4 = 0;
  i64 v5 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v6 = v5 < v1;
    const bool v7 = !v6;
    if (v7) {
      v3 = v4;
      goto after_b2;
    }
    const i64 v8 = add(v5, 1);
    const i64 v9 = mul(31, v4);
    const i64 v10 = v9 & 4294967295;
    const i64 v11 = byte_at(v18, v5);
    const i64 v12 = v11 | 32;
    const i64 v13 = add(v10, v12);
    const i64 v14 = v13 & 4294967295;
    v4 = v14;
    v5 = v8;
  }
  after_b2:;
  const i64 v15 = mul(v3, 2654435761);
  const i64 v16 = v15 & 4294967295;
  const i64 v17 = shift_right(v16, 12);
  return v17;
}

INLINE i64 zone_lower(i64 v8) {
  i64 v2{};
  {
    const i64 v3 = sub(v8, 65);
    const i64 v4 = v3 & 255;
    const bool v5 = v4 < 26;
    if (v5) {
      const i64 v6 = add(v8, 32);
      const i64 v7 = v6 & 255;
      v2 = v7;
      goto after_b1;
    }
    v2 = v8;
  }
  after_b1:;
  return v2;
}

INLINE bool zone_isAt(Str v22, i64 v23, Str v24) {
  bool v2{};
  {
    const bool v3 = v23 < 0;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const i64 v6 = size(v22);
      const i64 v7 = size(v24);
      const i64 v8 = sub(v6, v7);
      const bool v9 = v8 < v23;
      v5 = v9;
    } else {
      v5 = true;
    }
    if (v5) {
      v2 = false;
      goto after_b1;
    }
    const i64 v10 = size(v24);
    i64 v12 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v13 = v12 < v10;
      const bool v14 = !v13;
      if (v14) {
        goto after_b11;
      }
      const i64 v15 = add(v12, 1);
      const i64 v16 = add(v23, v12);
      const i64 v17 = byte_at(v22, v16);
      const i64 v18 = byte_at(v24, v12);
      const i64 v19 = zone_lower(v18);
      const bool v20 = v17 == v19;
      const bool v21 = !v20;
      if (v21) {
        v2 = false;
        goto after_b1;
      }
      v12 = v15;
    }
    after_b11:;
    v2 = true;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 zone_Find(Str v28, Str v29) {
  i64 v2{};
  {
    const i64 v3 = size(v29);
    const bool v4 = 256 <= v3;
    if (v4) {
      v2 = 0;
      goto after_b1;
    }
    const i64 v5 = word_at(v28, 0);
    const i64 v6 = shift_right(v5, 32);
    const i64 v7 = word_at(v28, 0);
    const i64 v8 = v7 & 65535;
    const i64 v9 = zone_hash(v29);
    i64 v11 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v12 = v11 < v8;
      const bool v13 = !v12;
      if (v13) {
        goto after_b10;
      }
      const i64 v14 = add(v11, 1);
      const i64 v15 = add(v9, v11);
      const i64 v16 = sub(v8, 1);
      const i64 v17 = v15 & v16;
      const i64 v18 = add(v6, v17);
      const i64 v19 = word_at(v28, v18);
      const bool v20 = v19 == 0;
      if (v20) {
        goto after_b10;
      }
      const i64 v21 = shift_right(v19, 24);
      const i64 v22 = v21 & 255;
      const bool v23 = v22 == v3;
      bool v24;
      if (v23) {
        const i64 v25 = shift_right(v19, 32);
        const bool v26 = zone_isAt(v28, v25, v29);
        v24 = v26;
      } else {
        v24 = false;
      }
      if (v24) {
        const i64 v27 = v19 & 16777215;
        v2 = v27;
        goto after_b1;
      }
      v11 = v14;
    }
    after_b10:;
    v2 = 0;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 zone_inCycle(i64 v28) {
  i64 v2{};
  {
    const i64 v3 = quotient(v28, 86400);
    const i64 v4 = calendar_Months(v3);
    const i64 v5 = quotient(v4, 12);
    const i64 v6 = mul(v5, 12);
    const i64 v7 = calendar_FirstOfMonth(v6);
    const i64 v8 = add(v6, 12);
    const i64 v9 = calendar_FirstOfMonth(v8);
    const i64 v10 = sub(v9, v7);
    i64 v12 = 25212;
    for (;;) {
      const bool v13 = v12 < 25548;
      const bool v14 = !v13;
      if (v14) {
        goto after_b11;
      }
      const i64 v15 = calendar_FirstOfMonth(v12);
      const i64 v16 = sub(v7, v15);
      const i64 v17 = modulus(v16, 7);
      const bool v18 = v17 == 0;
      bool v19;
      if (v18) {
        const i64 v20 = add(v12, 12);
        const i64 v21 = calendar_FirstOfMonth(v20);
        const i64 v22 = calendar_FirstOfMonth(v12);
        const i64 v23 = sub(v21, v22);
        const bool v24 = v23 == v10;
        v19 = v24;
      } else {
        v19 = false;
      }
      if (v19) {
        const i64 v25 = mul(v16, 86400);
        const i64 v26 = sub(v28, v25);
        v2 = v26;
        goto after_b1;
      }
      const i64 v27 = add(v12, 12);
      v12 = v27;
    }
    after_b11:;
    v2 = v28;
  }
  after_b1:;
  return v2;
}

INLINE i64 zone_offsetOf(i64 v3) {
  const i64 v1 = shift_left(v3, 44);
  const i64 v2 = shift_right(v1, 44);
  return v2;
}

INLINE i64 zone_search(Str v27, i64 v28, i64 v29, i64 v30) {
  const bool v1 = 5017593600 <= v29;
  i64 v2;
  if (v1) {
    const i64 v3 = zone_inCycle(v29);
    v2 = v3;
  } else {
    v2 = v29;
  }
  const i64 v4 = add(v28, 1);
  const i64 v5 = word_at(v27, v28);
  i64 v7{};
  i64 v8 = v4;
  i64 v9 = v5;
  #pragma unroll 1
  for (;;) {
    const bool v10 = 1 < v9;
    const bool v11 = !v10;
    if (v11) {
      v7 = v8;
      goto after_b6;
    }
    const i64 v12 = shift_right(v9, 1);
    const i64 v13 = add(v8, v12);
    const i64 v14 = word_at(v27, v13);
    const i64 v15 = shift_right(v14, 20);
    const i64 v16 = sub(v2, v15);
    const i64 v17 = zone_offsetOf(v14);
    const i64 v18 = v17 & v30;
    const i64 v19 = sub(v16, v18);
    const i64 v20 = shift_right(v19, 63);
    const i64 v21 = v20 ^ -1;
    const i64 v22 = v12 & v21;
    const i64 v23 = add(v8, v22);
    const i64 v24 = sub(v9, v12);
    v8 = v23;
    v9 = v24;
  }
  after_b6:;
  const i64 v25 = word_at(v27, v7);
  const i64 v26 = zone_offsetOf(v25);
  return v26;
}

INLINE i64 zone_Offset(Str v2, i64 v3, i64 v4) {
  const i64 v1 = zone_search(v2, v3, v4, 0);
  return v1;
}

INLINE i64 zone_WallOffset(Str v2, i64 v3, i64 v4) {
  const i64 v1 = zone_search(v2, v3, v4, -1);
  return v1;
}
