// Code generated from internal/scalar/calendar by make golden. DO NOT EDIT.
#pragma once
#include "build.cuh"

INLINE i64 calendar_FloorDiv(i64 v9, i64 v10) {
  i64 v2{};
  {
    const bool v3 = v10 <= 0;
    if (v3) {
      v2 = 0;
      goto after_b1;
    }
    const i64 v4 = modulus(v9, v10);
    const bool v5 = v4 < 0;
    if (v5) {
      const i64 v6 = quotient(v9, v10);
      const i64 v7 = sub(v6, 1);
      v2 = v7;
      goto after_b1;
    }
    const i64 v8 = quotient(v9, v10);
    v2 = v8;
  }
  after_b1:;
  return v2;
}

INLINE i64 calendar_FirstOfMonth(i64 v17) {
  const i64 v1 = sub(v17, 2);
  const i64 v2 = calendar_FloorDiv(v1, 12);
  const i64 v3 = mul(v2, 12);
  const i64 v4 = sub(v1, v3);
  const i64 v5 = calendar_FloorDiv(v2, 4);
  const i64 v6 = calendar_FloorDiv(v2, 100);
  const i64 v7 = sub(v5, v6);
  const i64 v8 = calendar_FloorDiv(v2, 400);
  const i64 v9 = add(v7, v8);
  const i64 v10 = mul(v2, 365);
  const i64 v11 = add(v10, v9);
  const i64 v12 = mul(153, v4);
  const i64 v13 = add(v12, 2);
  const i64 v14 = quotient(v13, 5);
  const i64 v15 = add(v11, v14);
  const i64 v16 = sub(v15, 719468);
  return v16;
}

struct calendar_fromMarch_results { i64 r0; i64 r1; i64 r2; };
INLINE calendar_fromMarch_results calendar_fromMarch(i64 v50) {
  const i64 v1 = add(v50, 719468);
  const i64 v2 = calendar_FloorDiv(v1, 146097);
  const i64 v3 = mul(v2, 146097);
  const i64 v4 = sub(v1, v3);
  const i64 v5 = v4 & 4294967295;
  const i64 v6 = mul(4, v5);
  const i64 v7 = v6 & 4294967295;
  const i64 v8 = add(v7, 3);
  const i64 v9 = v8 & 4294967295;
  const i64 v10 = quotient(v9, 146097);
  const i64 v11 = v10 & 4294967295;
  const i64 v12 = mul(v11, 146097);
  const i64 v13 = v12 & 4294967295;
  const i64 v14 = quotient(v13, 4);
  const i64 v15 = v14 & 4294967295;
  const i64 v16 = sub(v5, v15);
  const i64 v17 = v16 & 4294967295;
  const i64 v18 = mul(4, v17);
  const i64 v19 = v18 & 4294967295;
  const i64 v20 = add(v19, 3);
  const i64 v21 = v20 & 4294967295;
  const i64 v22 = quotient(v21, 1461);
  const i64 v23 = v22 & 4294967295;
  const i64 v24 = mul(v23, 1461);
  const i64 v25 = v24 & 4294967295;
  const i64 v26 = quotient(v25, 4);
  const i64 v27 = v26 & 4294967295;
  const i64 v28 = sub(v17, v27);
  const i64 v29 = v28 & 4294967295;
  const i64 v30 = mul(5, v29);
  const i64 v31 = v30 & 4294967295;
  const i64 v32 = add(v31, 2);
  const i64 v33 = v32 & 4294967295;
  const i64 v34 = quotient(v33, 153);
  const i64 v35 = v34 & 4294967295;
  const i64 v36 = mul(v2, 400);
  const i64 v37 = mul(v11, 100);
  const i64 v38 = v37 & 4294967295;
  const i64 v39 = add(v38, v23);
  const i64 v40 = v39 & 4294967295;
  const i64 v41 = add(v36, v40);
  const i64 v42 = mul(153, v35);
  const i64 v43 = v42 & 4294967295;
  const i64 v44 = add(v43, 2);
  const i64 v45 = v44 & 4294967295;
  const i64 v46 = quotient(v45, 5);
  const i64 v47 = v46 & 4294967295;
  const i64 v48 = sub(v29, v47);
  const i64 v49 = v48 & 4294967295;
  return {v41, v35, v49};
}

INLINE i64 calendar_Months(i64 v7) {
  const auto [v1, v2, v3] = calendar_fromMarch(v7);
  const i64 v4 = mul(v1, 12);
  const i64 v5 = add(v4, v2);
  const i64 v6 = add(v5, 2);
  return v6;
}

OUT_OF_LINE void calendar_AppendPadded(Writer& out, i64 v40, i64 v41) {
  i64 v2 = v41;
  i64 v3 = 10;
  for (;;) {
    const bool v4 = 1 < v2;
    const bool v5 = !v4;
    if (v5) {
      goto after_b1;
    }
    const bool v6 = v40 < v3;
    if (v6) {
      out.put(48);
    }
    const i64 v7 = sub(v2, 1);
    const i64 v8 = mul(v3, 10);
    v2 = v7;
    v3 = v8;
  }
  after_b1:;
  const bool v9 = v40 < 0;
  i64 v10;
  if (v9) {
    out.put(45);
    const i64 v11 = sub(0, v40);
    v10 = v11;
  } else {
    v10 = v40;
  }
  i64 v13{};
  i64 v14{};
  i64 v15 = v10;
  i64 v16 = 0;
  i64 v17 = 0;
  for (;;) {
    const bool v18 = v17 == 0;
    const bool v19 = !v18;
    bool v20;
    if (v19) {
      const i64 v21 = v15 ^ i64(SIGN);
      const bool v22 = i64(SIGN) < v21;
      v20 = v22;
    } else {
      v20 = true;
    }
    const bool v23 = !v20;
    if (v23) {
      v13 = v16;
      v14 = v17;
      goto after_b12;
    }
    const i64 v24 = mul(10, v16);
    const i64 v25 = rem_unsigned(v15, 10);
    const i64 v26 = add(v24, v25);
    const i64 v27 = add(v17, 1);
    const i64 v28 = div_unsigned(v15, 10);
    v15 = v28;
    v16 = v26;
    v17 = v27;
  }
  after_b12:;
  i64 v30 = v13;
  i64 v31 = v14;
  for (;;) {
    const bool v32 = 0 < v31;
    const bool v33 = !v32;
    if (v33) {
      goto after_b29;
    }
    const i64 v34 = rem_unsigned(v30, 10);
    const i64 v35 = v34 & 255;
    const i64 v36 = add(48, v35);
    const i64 v37 = v36 & 255;
    out.put(v37);
    const i64 v38 = sub(v31, 1);
    const i64 v39 = div_unsigned(v30, 10);
    v30 = v39;
    v31 = v38;
  }
  after_b29:;
}

INLINE void calendar_AppendFraction(Writer& out, i64 v13) {
  {
    const bool v2 = v13 == 0;
    if (v2) {
      goto after_b1;
    }
    i64 v4{};
    i64 v5{};
    i64 v6 = v13;
    i64 v7 = 9;
    for (;;) {
      const i64 v8 = modulus(v6, 10);
      const bool v9 = v8 == 0;
      const bool v10 = !v9;
      if (v10) {
        v4 = v6;
        v5 = v7;
        goto after_b3;
      }
      const i64 v11 = sub(v7, 1);
      const i64 v12 = quotient(v6, 10);
      v6 = v12;
      v7 = v11;
    }
    after_b3:;
    out.put(46);
    calendar_AppendPadded(out, v4, v5);
  }
  after_b1:;
}

struct calendar_Civil_results { i64 r0; i64 r1; i64 r2; };
INLINE calendar_Civil_results calendar_Civil(i64 v14) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const auto [v5, v6, v7] = calendar_fromMarch(v14);
    const bool v8 = 10 <= v6;
    if (v8) {
      const i64 v9 = add(v5, 1);
      const i64 v10 = sub(v6, 9);
      const i64 v11 = add(v7, 1);
      v2 = v9;
      v3 = v10;
      v4 = v11;
      goto after_b1;
    }
    const i64 v12 = add(v6, 3);
    const i64 v13 = add(v7, 1);
    v2 = v5;
    v3 = v12;
    v4 = v13;
  }
  after_b1:;
  return {v2, v3, v4};
}

INLINE i64 calendar_Days(i64 v7, i64 v8, i64 v9) {
  const i64 v1 = mul(v7, 12);
  const i64 v2 = add(v1, v8);
  const i64 v3 = sub(v2, 1);
  const i64 v4 = calendar_FirstOfMonth(v3);
  const i64 v5 = add(v4, v9);
  const i64 v6 = sub(v5, 1);
  return v6;
}

struct calendar_PackInterval_results { i64 r0; i64 r1; bool r2; };
INLINE calendar_PackInterval_results calendar_PackInterval(i64 v33, i64 v34, i64 v35) {
  const i64 v1 = mul(30, v33);
  const i64 v2 = add(v1, v34);
  const i64 v3 = shift_right(v2, 63);
  const i64 v4 = mul_high(v2, 86400000000);
  const i64 v5 = mul(v2, 86400000000);
  const i64 v6 = mul(v3, 86400000000);
  const i64 v7 = add(v4, v6);
  const i64 v8 = mul(v2, 0);
  const i64 v9 = add(v7, v8);
  const i64 v10 = shift_right(v35, 63);
  const i64 v11 = add(v5, v35);
  const i64 v12 = v11 ^ i64(SIGN);
  const i64 v13 = v5 ^ i64(SIGN);
  const bool v14 = v12 < v13;
  const bool v15 = !v14;
  bool v16;
  if (v15) {
    v16 = false;
  } else {
    v16 = true;
  }
  i64 v17;
  if (v16) {
    v17 = 1;
  } else {
    v17 = 0;
  }
  const i64 v18 = add(v9, v10);
  const i64 v19 = add(v18, v17);
  const i64 v20 = shift_right(v11, 63);
  const bool v21 = v19 == v20;
  bool v22;
  if (v21) {
    const i64 v23 = shift_left(v33, 32);
    const i64 v24 = shift_right(v23, 32);
    const bool v25 = v33 == v24;
    v22 = v25;
  } else {
    v22 = false;
  }
  bool v26;
  if (v22) {
    const i64 v27 = shift_left(v34, 32);
    const i64 v28 = shift_right(v27, 32);
    const bool v29 = v34 == v28;
    v26 = v29;
  } else {
    v26 = false;
  }
  const i64 v30 = mul(v33, 4294967296);
  const i64 v31 = add(v30, v34);
  const i64 v32 = add(v31, 2147483648);
  return {v32, v11, v26};
}
