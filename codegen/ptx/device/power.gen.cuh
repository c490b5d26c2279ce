// Code generated from internal/scalar/power by make golden. DO NOT EDIT.
#pragma once
#include "machine.cuh"
#include "record.cuh"

struct power_sum_results { f64 r0; f64 r1; };
INLINE power_sum_results power_sum(f64 v7, f64 v8) {
  const f64 v1 = v7 + v8;
  const f64 v2 = v1 - v7;
  const f64 v3 = v1 - v2;
  const f64 v4 = v7 - v3;
  const f64 v5 = v8 - v2;
  const f64 v6 = v4 + v5;
  return {v1, v6};
}

struct power_pair_times_results { f64 r0; f64 r1; };
INLINE power_pair_times_results power_pair_times(f64 v8, f64 v9, f64 v10, f64 v11) {
  const f64 v1 = v8 * v10;
  const f64 v2 = -(v1);
  const f64 v3 = fma(v8, v10, v2);
  const f64 v4 = fma(v9, v10, v3);
  const f64 v5 = fma(v8, v11, v4);
  const auto [v6, v7] = power_sum(v1, v5);
  return {v6, v7};
}

struct power_pair_plus_results { f64 r0; f64 r1; };
INLINE power_pair_plus_results power_pair_plus(f64 v7, f64 v8, f64 v9, f64 v10) {
  const auto [v1, v2] = power_sum(v7, v9);
  const f64 v3 = v8 + v10;
  const f64 v4 = v2 + v3;
  const auto [v5, v6] = power_sum(v1, v4);
  return {v5, v6};
}

OUT_OF_LINE f64 power_exponential(f64 v86, f64 v87, f64 v88) {
  f64 v2{};
  {
    const f64 v3 = v86 * v88;
    const bool v4 = equal(v3, v3);
    const bool v5 = less(float_bits(0x7ff0000000000000), v3);
    const bool v6 = !v5;
    const bool v7 = v4 && v6;
    const bool v8 = !v7;
    const bool v9 = true == v8;
    if (v9) {
      v2 = v3;
      goto after_b1;
    }
    const bool v10 = less(710.0, v3);
    const bool v11 = v10 && v6;
    const bool v12 = true == v11;
    if (v12) {
      v2 = float_bits(0x7ff0000000000000);
      goto after_b1;
    }
    const bool v13 = less(v3, -746.0);
    const bool v14 = true == v13;
    if (v14) {
      v2 = 0.0;
      goto after_b1;
    }
    const auto [v15, v16] = power_pair_times(v86, v87, v88, 0.0);
    const f64 v17 = v15 * 1.4426950408889634;
    const f64 v18 = rint(v17);
    const f64 v19 = -(v18);
    const auto [v20, v21] = power_pair_times(0.6931471805599453, 2.3190468138462996e-17, v19, 0.0);
    const auto [v22, v23] = power_pair_plus(v15, v16, v20, v21);
    f64 v25{};
    f64 v26 = 0.0;
    i64 v27 = 16;
    for (;;) {
      const bool v28 = 3 <= v27;
      const bool v29 = !v28;
      if (v29) {
        v25 = v26;
        goto after_b24;
      }
      const f64 v30 = v26 + 1.0;
      static const u64 v31_array[][1] = {
        {0x7ff0000000000000}, {0x3ff0000000000000}, {0x3fe0000000000000}, {0x3fd5555555555555}, {0x3fd0000000000000}, {0x3fc999999999999a}, {0x3fc5555555555555}, {0x3fc2492492492492},
        {0x3fc0000000000000}, {0x3fbc71c71c71c71c}, {0x3fb999999999999a}, {0x3fb745d1745d1746}, {0x3fb5555555555555}, {0x3fb3b13b13b13b14}, {0x3fb2492492492492}, {0x3fb1111111111111},
        {0x3fb0000000000000}, {0x3fae1e1e1e1e1e1e}, {0x3fac71c71c71c71c}, {0x3faaf286bca1af28}, {0x3fa999999999999a}, {0x3fa8618618618618}, {0x3fa745d1745d1746}, {0x3fa642c8590b2164},
        {0x3fa5555555555555}, {0x3fa47ae147ae147b},
      };
      const f64 v31 = read_words<f64>(v31_array[chosen(v27, 26)]);
      const f64 v32 = v22 * v31;
      const f64 v33 = v30 * v32;
      const i64 v34 = sub(v27, 1);
      v26 = v33;
      v27 = v34;
    }
    after_b24:;
    const auto [v35, v36] = power_pair_times(v22, v23, v22, v23);
    const f64 v37 = 0.5 * v25;
    const auto [v38, v39] = power_sum(0.5, v37);
    const auto [v40, v41] = power_pair_times(v35, v36, v38, v39);
    const auto [v42, v43] = power_pair_plus(1.0, 0.0, v22, v23);
    const auto [v44, v45] = power_pair_plus(v42, v43, v40, v41);
    const i64 v46 = to_i64(v18);
    f64 v48{};
    i64 v49{};
    {
      const bool v50 = equal(v44, 0.0);
      const bool v51 = !v50;
      bool v52;
      if (v51) {
        const f64 v53 = fabs(v44);
        const bool v54 = less(v53, float_bits(0x7ff0000000000000));
        v52 = v54;
      } else {
        v52 = false;
      }
      const bool v55 = !v52;
      if (v55) {
        v48 = v44;
        v49 = 0;
        goto after_b47;
      }
      const f64 v56 = fabs(v44);
      const bool v57 = less(v56, 2.2250738585072014e-308);
      i64 v58;
      f64 v59;
      if (v57) {
        const f64 v60 = v44 * 1.8014398509481984e+16;
        v58 = -54;
        v59 = v60;
      } else {
        v58 = 0;
        v59 = v44;
      }
      const i64 v61 = double_bits(v59);
      const i64 v62 = v61 & -9218868437227405313;
      const i64 v63 = v62 | 4602678819172646912;
      const f64 v64 = bits_double(v63);
      const i64 v65 = shift_unsigned(v61, 52);
      const i64 v66 = v65 & 2047;
      const i64 v67 = add(v58, v66);
      const i64 v68 = sub(v67, 1022);
      v48 = v64;
      v49 = v68;
    }
    after_b47:;
    const i64 v69 = sub(v49, 1);
    const i64 v70 = add(v46, v69);
    const bool v71 = v70 < -1100;
    const i64 v72 = v71 ? -1100 : v70;
    const bool v73 = 1100 < v72;
    const i64 v74 = v73 ? 1100 : v72;
    const i64 v75 = add(v74, 1);
    const i64 v76 = quotient(v75, 2);
    const i64 v77 = add(v76, 1023);
    const i64 v78 = shift_left(v77, 52);
    const f64 v79 = bits_double(v78);
    const f64 v80 = v48 * v79;
    const i64 v81 = sub(v75, v76);
    const i64 v82 = add(v81, 1023);
    const i64 v83 = shift_left(v82, 52);
    const f64 v84 = bits_double(v83);
    const f64 v85 = v80 * v84;
    v2 = v85;
  }
  after_b1:;
  return v2;
}

INLINE f64 power_Exp(f64 v2) {
  const f64 v1 = power_exponential(1.0, 0.0, v2);
  return v1;
}

INLINE f64 power_ExpOfSum(f64 v2, f64 v3) {
  const f64 v1 = power_exponential(v2, v3, 1.0);
  return v1;
}

struct power_logarithm_results { f64 r0; f64 r1; };
OUT_OF_LINE power_logarithm_results power_logarithm(f64 v63) {
  f64 v2{};
  i64 v3{};
  {
    const bool v4 = equal(v63, 0.0);
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const f64 v7 = fabs(v63);
      const bool v8 = less(v7, float_bits(0x7ff0000000000000));
      v6 = v8;
    } else {
      v6 = false;
    }
    const bool v9 = !v6;
    if (v9) {
      v2 = v63;
      v3 = 0;
      goto after_b1;
    }
    const f64 v10 = fabs(v63);
    const bool v11 = less(v10, 2.2250738585072014e-308);
    i64 v12;
    f64 v13;
    if (v11) {
      const f64 v14 = v63 * 1.8014398509481984e+16;
      v12 = -54;
      v13 = v14;
    } else {
      v12 = 0;
      v13 = v63;
    }
    const i64 v15 = double_bits(v13);
    const i64 v16 = v15 & -9218868437227405313;
    const i64 v17 = v16 | 4602678819172646912;
    const f64 v18 = bits_double(v17);
    const i64 v19 = shift_unsigned(v15, 52);
    const i64 v20 = v19 & 2047;
    const i64 v21 = add(v12, v20);
    const i64 v22 = sub(v21, 1022);
    v2 = v18;
    v3 = v22;
  }
  after_b1:;
  const bool v23 = less(v2, 0.7071);
  f64 v24;
  i64 v25;
  if (v23) {
    const f64 v26 = v2 + v2;
    const i64 v27 = sub(v3, 1);
    v24 = v26;
    v25 = v27;
  } else {
    v24 = v2;
    v25 = v3;
  }
  const auto [v28, v29] = power_sum(v24, 1.0);
  const f64 v30 = v24 - 1.0;
  const f64 v31 = v30 / v28;
  const f64 v32 = -(v31);
  const f64 v33 = fma(v32, v28, v30);
  const f64 v34 = fma(v32, v29, v33);
  const f64 v35 = v34 / v28;
  const auto [v36, v37] = power_pair_times(v31, v35, v31, v35);
  f64 v39{};
  f64 v40 = 0.0;
  i64 v41 = 25;
  for (;;) {
    const bool v42 = 5 <= v41;
    const bool v43 = !v42;
    if (v43) {
      v39 = v40;
      goto after_b38;
    }
    static const u64 v44_array[][1] = {
      {0x7ff0000000000000}, {0x3ff0000000000000}, {0x3fe0000000000000}, {0x3fd5555555555555}, {0x3fd0000000000000}, {0x3fc999999999999a}, {0x3fc5555555555555}, {0x3fc2492492492492},
      {0x3fc0000000000000}, {0x3fbc71c71c71c71c}, {0x3fb999999999999a}, {0x3fb745d1745d1746}, {0x3fb5555555555555}, {0x3fb3b13b13b13b14}, {0x3fb2492492492492}, {0x3fb1111111111111},
      {0x3fb0000000000000}, {0x3fae1e1e1e1e1e1e}, {0x3fac71c71c71c71c}, {0x3faaf286bca1af28}, {0x3fa999999999999a}, {0x3fa8618618618618}, {0x3fa745d1745d1746}, {0x3fa642c8590b2164},
      {0x3fa5555555555555}, {0x3fa47ae147ae147b},
    };
    const f64 v44 = read_words<f64>(v44_array[chosen(v41, 26)]);
    const f64 v45 = v40 + v44;
    const f64 v46 = v45 * v36;
    const i64 v47 = sub(v41, 2);
    v40 = v46;
    v41 = v47;
  }
  after_b38:;
  const auto [v48, v49] = power_pair_times(v31, v35, v36, v37);
  const auto [v50, v51] = power_pair_plus(0.3333333333333333, 1.850371707708594e-17, v39, 0.0);
  const auto [v52, v53] = power_pair_times(v48, v49, v50, v51);
  const auto [v54, v55] = power_pair_plus(v31, v35, v52, v53);
  const f64 v56 = f64(v25);
  const auto [v57, v58] = power_pair_times(0.6931471805599453, 2.3190468138462996e-17, v56, 0.0);
  const f64 v59 = v54 + v54;
  const f64 v60 = v55 + v55;
  const auto [v61, v62] = power_pair_plus(v57, v58, v59, v60);
  return {v61, v62};
}

INLINE f64 power_scaledLogarithm(f64 v13, f64 v14, f64 v15) {
  f64 v2{};
  {
    const bool v3 = equal(v13, 0.0);
    const bool v4 = true == v3;
    if (v4) {
      v2 = float_bits(0xfff0000000000000);
      goto after_b1;
    }
    const bool v5 = less(v13, 0.0);
    const bool v6 = true == v5;
    if (v6) {
      v2 = float_bits(0x7ff8000000000001);
      goto after_b1;
    }
    const bool v7 = less(v13, float_bits(0x7ff0000000000000));
    const bool v8 = true == v7;
    if (v8) {
      const auto [v9, v10] = power_logarithm(v13);
      const auto [v11, v12] = power_pair_times(v9, v10, v14, v15);
      v2 = v11;
      goto after_b1;
    }
    v2 = v13;
  }
  after_b1:;
  return v2;
}

INLINE f64 power_Ln(f64 v2) {
  const f64 v1 = power_scaledLogarithm(v2, 1.0, 0.0);
  return v1;
}

struct power_LnFixed_results { f64 r0; f64 r1; };
INLINE power_LnFixed_results power_LnFixed(f64 v23) {
  f64 v2{};
  f64 v3{};
  {
    const bool v4 = equal(v23, 0.0);
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const bool v7 = equal(v23, v23);
      const bool v8 = less(float_bits(0x7ff0000000000000), v23);
      const bool v9 = !v8;
      const bool v10 = v7 && v9;
      const bool v11 = !v10;
      v6 = v11;
    } else {
      v6 = true;
    }
    const bool v12 = !v6;
    bool v13;
    if (v12) {
      const bool v14 = equal(v23, float_bits(0x7ff0000000000000));
      const bool v15 = !v14;
      bool v16;
      if (v15) {
        const bool v17 = equal(v23, float_bits(0xfff0000000000000));
        v16 = v17;
      } else {
        v16 = true;
      }
      v13 = v16;
    } else {
      v13 = true;
    }
    if (v13) {
      v2 = 0.0;
      v3 = 0.0;
      goto after_b1;
    }
    const f64 v18 = fabs(v23);
    const auto [v19, v20] = power_logarithm(v18);
    const f64 v21 = v19 * 4.722366482869645e+21;
    const f64 v22 = v20 * 4.722366482869645e+21;
    v2 = v21;
    v3 = v22;
  }
  after_b1:;
  return {v2, v3};
}

INLINE f64 power_Log10(f64 v2) {
  const f64 v1 = power_scaledLogarithm(v2, 0.4342944819032518, 1.098319650216765e-17);
  return v1;
}

INLINE f64 power_Log2(f64 v2) {
  const f64 v1 = power_scaledLogarithm(v2, 1.4426950408889634, 2.0355273740931033e-17);
  return v1;
}

INLINE f64 power_otherPower(f64 v66, f64 v67) {
  f64 v2{};
  {
    const f64 v3 = fabs(v66);
    const f64 v4 = trunc(v67);
    const bool v5 = equal(v67, v4);
    const bool v6 = less(float_bits(0x7ff0000000000000), v4);
    const bool v7 = !v6;
    const bool v8 = v5 && v7;
    f64 v10{};
    {
      const bool v11 = equal(v67, 0.0);
      const bool v12 = !v11;
      bool v13;
      if (v12) {
        const bool v14 = equal(v66, 1.0);
        v13 = v14;
      } else {
        v13 = true;
      }
      const bool v15 = true == v13;
      if (v15) {
        v2 = 1.0;
        goto after_b1;
      }
      const bool v16 = equal(v66, v66);
      const bool v17 = less(float_bits(0x7ff0000000000000), v66);
      const bool v18 = !v17;
      const bool v19 = v16 && v18;
      bool v20;
      if (v19) {
        const bool v21 = equal(v67, v67);
        const bool v22 = less(float_bits(0x7ff0000000000000), v67);
        const bool v23 = !v22;
        const bool v24 = v21 && v23;
        const bool v25 = !v24;
        v20 = v25;
      } else {
        v20 = true;
      }
      const bool v26 = !v20;
      bool v27;
      if (v26) {
        const bool v28 = less(v66, 0.0);
        bool v29;
        if (v28) {
          const bool v30 = equal(v66, float_bits(0xfff0000000000000));
          const bool v31 = !v30;
          v29 = v31;
        } else {
          v29 = false;
        }
        bool v32;
        if (v29) {
          const bool v33 = !v8;
          v32 = v33;
        } else {
          v32 = false;
        }
        v27 = v32;
      } else {
        v27 = true;
      }
      const bool v34 = true == v27;
      if (v34) {
        v2 = float_bits(0x7ff8000000000001);
        goto after_b1;
      }
      const bool v35 = equal(v3, 1.0);
      const bool v36 = true == v35;
      if (v36) {
        v10 = 1.0;
        goto after_b9;
      }
      const bool v37 = equal(v3, 0.0);
      const bool v38 = !v37;
      bool v39;
      if (v38) {
        const bool v40 = equal(v66, float_bits(0x7ff0000000000000));
        const bool v41 = !v40;
        bool v42;
        if (v41) {
          const bool v43 = equal(v66, float_bits(0xfff0000000000000));
          v42 = v43;
        } else {
          v42 = true;
        }
        const bool v44 = !v42;
        v39 = v44;
      } else {
        v39 = false;
      }
      const bool v45 = true == v39;
      if (v45) {
        const auto [v46, v47] = power_logarithm(v3);
        const f64 v48 = power_exponential(v46, v47, v67);
        v10 = v48;
        goto after_b9;
      }
      const bool v49 = less(v67, 0.0);
      const bool v50 = v37 == v49;
      const bool v51 = true == v50;
      if (v51) {
        v10 = float_bits(0x7ff0000000000000);
        goto after_b9;
      }
      v10 = 0.0;
    }
    after_b9:;
    bool v52;
    if (v8) {
      const f64 v53 = v67 / 2.0;
      const f64 v54 = trunc(v53);
      const bool v55 = equal(v53, v54);
      const bool v56 = less(float_bits(0x7ff0000000000000), v54);
      const bool v57 = !v56;
      const bool v58 = v55 && v57;
      const bool v59 = !v58;
      v52 = v59;
    } else {
      v52 = false;
    }
    if (v52) {
      const f64 v60 = fabs(v10);
      const i64 v61 = double_bits(v60);
      const i64 v62 = double_bits(v66);
      const i64 v63 = v62 & i64(SIGN);
      const i64 v64 = v61 | v63;
      const f64 v65 = bits_double(v64);
      v2 = v65;
      goto after_b1;
    }
    v2 = v10;
  }
  after_b1:;
  return v2;
}

INLINE f64 power_Pow(f64 v6, f64 v7) {
  f64 v2{};
  {
    const bool v3 = equal(v7, 2.0);
    if (v3) {
      const f64 v4 = v6 * v6;
      v2 = v4;
      goto after_b1;
    }
    const f64 v5 = power_otherPower(v6, v7);
    v2 = v5;
  }
  after_b1:;
  return v2;
}
