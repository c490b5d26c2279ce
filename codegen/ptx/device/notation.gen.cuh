// Code generated from internal/scalar/notation by make golden. DO NOT EDIT.
#pragma once
#include "build.cuh"
#include "calendar.gen.cuh"
#include "nearest.cuh"

INLINE void notation_appendCount(Writer& out, i64 v8, Str v9, bool v10) {
  {
    const bool v2 = v8 == 0;
    if (v2) {
      goto after_b1;
    }
    const bool v3 = v8 < 0;
    i64 v4;
    if (v3) {
      out.put(45);
      const i64 v5 = sub(0, v8);
      v4 = v5;
    } else {
      v4 = v8;
    }
    calendar_AppendPadded(out, v4, 1);
    out.put(v9);
    const bool v6 = v4 == 1;
    const bool v7 = !v6;
    if (v7) {
      out.put(115);
    }
    if (v10) {
      out.put(32);
    }
  }
  after_b1:;
}

OUT_OF_LINE void notation_AppendInterval(Writer& out, i64 v34, i64 v35, i64 v36) {
  {
    const i64 v2 = quotient(v34, 12);
    const i64 v3 = modulus(v34, 12);
    const bool v4 = v3 == 0;
    bool v5;
    if (v4) {
      const bool v6 = v35 == 0;
      const bool v7 = !v6;
      v5 = v7;
    } else {
      v5 = true;
    }
    const bool v8 = !v5;
    bool v9;
    if (v8) {
      const bool v10 = v36 == 0;
      const bool v11 = !v10;
      v9 = v11;
    } else {
      v9 = true;
    }
    notation_appendCount(out, v2, str(" year"), v9);
    const bool v12 = v35 == 0;
    const bool v13 = !v12;
    bool v14;
    if (v12) {
      const bool v15 = v36 == 0;
      const bool v16 = !v15;
      v14 = v16;
    } else {
      v14 = true;
    }
    notation_appendCount(out, v3, str(" month"), v14);
    const bool v17 = v36 == 0;
    const bool v18 = !v17;
    notation_appendCount(out, v35, str(" day"), v18);
    bool v19;
    if (v17) {
      const bool v20 = v34 == 0;
      bool v21;
      if (v20) {
        v21 = v13;
      } else {
        v21 = true;
      }
      v19 = v21;
    } else {
      v19 = false;
    }
    if (v19) {
      goto after_b1;
    }
    const i64 v22 = quotient(v36, 3600000000);
    const i64 v23 = modulus(v36, 3600000000);
    const bool v24 = v36 < 0;
    i64 v25;
    i64 v26;
    if (v24) {
      out.put(45);
      const i64 v27 = sub(0, v22);
      const i64 v28 = sub(0, v23);
      v25 = v27;
      v26 = v28;
    } else {
      v25 = v22;
      v26 = v23;
    }
    calendar_AppendPadded(out, v25, 2);
    out.put(58);
    const i64 v29 = quotient(v26, 60000000);
    calendar_AppendPadded(out, v29, 2);
    out.put(58);
    const i64 v30 = modulus(v26, 60000000);
    const i64 v31 = quotient(v30, 1000000);
    calendar_AppendPadded(out, v31, 2);
    const i64 v32 = modulus(v26, 1000000);
    const i64 v33 = mul(1000, v32);
    calendar_AppendFraction(out, v33);
  }
  after_b1:;
}

INLINE i64 notation_reader_left(Str v3, i64 v4) {
  const i64 v1 = size(v3);
  const i64 v2 = sub(v1, v4);
  return v2;
}

INLINE bool notation_reader_isDone(Str v3, i64 v4) {
  const i64 v1 = notation_reader_left(v3, v4);
  const bool v2 = v1 == 0;
  return v2;
}

struct notation_reader_next_results { i64 r0; i64 r1; };
INLINE notation_reader_next_results notation_reader_next(Str v4, i64 v5) {
  const i64 v1 = add(v5, 1);
  const i64 v2 = sub(v1, 1);
  const i64 v3 = byte_at(v4, v2);
  return {v3, v1};
}

struct notation_reader_take_results { bool r0; i64 r1; };
INLINE notation_reader_take_results notation_reader_take(Str v8, i64 v9, i64 v10) {
  const bool v1 = notation_reader_isDone(v8, v9);
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const i64 v4 = byte_at(v8, v9);
    const bool v5 = v4 == v10;
    v3 = v5;
  } else {
    v3 = false;
  }
  i64 v6;
  if (v3) {
    const i64 v7 = add(v9, 1);
    v6 = v7;
  } else {
    v6 = v9;
  }
  return {v3, v6};
}

struct notation_reader_specifier_results { i64 r0; bool r1; bool r2; i64 r3; };
INLINE notation_reader_specifier_results notation_reader_specifier(Str v23, i64 v24) {
  i64 v2{};
  i64 v3{};
  bool v4{};
  bool v5{};
  {
    const auto [v6, v7] = notation_reader_next(v23, v24);
    const bool v8 = v6 == 37;
    bool v9;
    if (v8) {
      const bool v10 = notation_reader_isDone(v23, v7);
      v9 = v10;
    } else {
      v9 = true;
    }
    if (v9) {
      v2 = v7;
      v3 = v6;
      v4 = false;
      v5 = false;
      goto after_b1;
    }
    const i64 v11 = notation_reader_left(v23, v7);
    const bool v12 = v11 == 1;
    const bool v13 = !v12;
    i64 v14;
    bool v15;
    if (v13) {
      const auto [v16, v17] = notation_reader_take(v23, v7, 45);
      const bool v18 = !v16;
      v14 = v17;
      v15 = v18;
    } else {
      v14 = v7;
      v15 = true;
    }
    const auto [v19, v20] = notation_reader_next(v23, v14);
    const bool v21 = v19 == 37;
    const bool v22 = !v21;
    v2 = v20;
    v3 = v19;
    v4 = v22;
    v5 = v15;
  }
  after_b1:;
  return {v3, v4, v5, v2};
}

INLINE i64 notation_civil_sinceSunday(i64 v4, i64 v5, i64 v6, i64 v7, i64 v8) {
  const i64 v1 = modulus(v4, 7);
  const i64 v2 = add(v1, 11);
  const i64 v3 = modulus(v2, 7);
  return v3;
}

INLINE i64 notation_civil_hour(i64 v2, i64 v3, i64 v4, i64 v5, i64 v6) {
  const i64 v1 = quotient(v3, 3600000000000);
  return v1;
}

INLINE i64 notation_civil_ofYear(i64 v3, i64 v4, i64 v5, i64 v6, i64 v7) {
  const i64 v1 = calendar_Days(v5, 1, 1);
  const i64 v2 = sub(v3, v1);
  return v2;
}

INLINE i64 notation_civil_sinceMonday(i64 v4, i64 v5, i64 v6, i64 v7, i64 v8) {
  const i64 v1 = notation_civil_sinceSunday(v4, v5, v6, v7, v8);
  const i64 v2 = add(v1, 6);
  const i64 v3 = modulus(v2, 7);
  return v3;
}

struct notation_civil_number_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_civil_number_results notation_civil_number(i64 v69, i64 v70, i64 v71, i64 v72, i64 v73, i64 v74) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = v74 == 89;
    if (v4) {
      v2 = v71;
      v3 = 4;
      goto after_b1;
    }
    const bool v5 = v74 == 69;
    if (v5) {
      const i64 v6 = sub(1, v71);
      const bool v7 = v71 < v6;
      const i64 v8 = v7 ? v6 : v71;
      v2 = v8;
      v3 = 4;
      goto after_b1;
    }
    const bool v9 = v74 == 121;
    if (v9) {
      const i64 v10 = sub(0, v71);
      const bool v11 = v71 < v10;
      const i64 v12 = v11 ? v10 : v71;
      const i64 v13 = modulus(v12, 100);
      v2 = v13;
      v3 = 2;
      goto after_b1;
    }
    const bool v14 = v74 == 109;
    if (v14) {
      v2 = v72;
      v3 = 2;
      goto after_b1;
    }
    const bool v15 = v74 == 100;
    if (v15) {
      v2 = v73;
      v3 = 2;
      goto after_b1;
    }
    const bool v16 = v74 == 106;
    if (v16) {
      const i64 v17 = notation_civil_ofYear(v69, v70, v71, v72, v73);
      const i64 v18 = add(v17, 1);
      v2 = v18;
      v3 = 3;
      goto after_b1;
    }
    const bool v19 = v74 == 119;
    if (v19) {
      const i64 v20 = notation_civil_sinceSunday(v69, v70, v71, v72, v73);
      v2 = v20;
      v3 = 1;
      goto after_b1;
    }
    const bool v21 = v74 == 117;
    if (v21) {
      const i64 v22 = notation_civil_sinceMonday(v69, v70, v71, v72, v73);
      const i64 v23 = add(v22, 1);
      v2 = v23;
      v3 = 1;
      goto after_b1;
    }
    const bool v24 = v74 == 85;
    if (v24) {
      const i64 v25 = notation_civil_ofYear(v69, v70, v71, v72, v73);
      const i64 v26 = add(v25, 7);
      const i64 v27 = notation_civil_sinceSunday(v69, v70, v71, v72, v73);
      const i64 v28 = sub(v26, v27);
      const i64 v29 = quotient(v28, 7);
      v2 = v29;
      v3 = 2;
      goto after_b1;
    }
    const bool v30 = v74 == 87;
    if (v30) {
      const i64 v31 = notation_civil_ofYear(v69, v70, v71, v72, v73);
      const i64 v32 = add(v31, 7);
      const i64 v33 = notation_civil_sinceMonday(v69, v70, v71, v72, v73);
      const i64 v34 = sub(v32, v33);
      const i64 v35 = quotient(v34, 7);
      v2 = v35;
      v3 = 2;
      goto after_b1;
    }
    const bool v36 = v74 == 71;
    const bool v37 = !v36;
    bool v38;
    if (v37) {
      const bool v39 = v74 == 86;
      v38 = v39;
    } else {
      v38 = true;
    }
    if (v38) {
      const i64 v40 = notation_civil_sinceMonday(v69, v70, v71, v72, v73);
      const i64 v41 = sub(v69, v40);
      const i64 v42 = add(v41, 3);
      const auto [v43, v44, v45] = calendar_Civil(v42);
      if (v36) {
        v2 = v43;
        v3 = 4;
        goto after_b1;
      }
      const i64 v46 = notation_civil_ofYear(v42, 0, v43, 0, 0);
      const i64 v47 = quotient(v46, 7);
      const i64 v48 = add(v47, 1);
      v2 = v48;
      v3 = 2;
      goto after_b1;
    }
    const bool v49 = v74 == 72;
    if (v49) {
      const i64 v50 = notation_civil_hour(v69, v70, v71, v72, v73);
      v2 = v50;
      v3 = 2;
      goto after_b1;
    }
    const bool v51 = v74 == 73;
    if (v51) {
      const i64 v52 = notation_civil_hour(v69, v70, v71, v72, v73);
      const i64 v53 = add(v52, 11);
      const i64 v54 = modulus(v53, 12);
      const i64 v55 = add(v54, 1);
      v2 = v55;
      v3 = 2;
      goto after_b1;
    }
    const bool v56 = v74 == 77;
    if (v56) {
      const i64 v57 = quotient(v70, 60000000000);
      const i64 v58 = modulus(v57, 60);
      v2 = v58;
      v3 = 2;
      goto after_b1;
    }
    const bool v59 = v74 == 83;
    if (v59) {
      const i64 v60 = quotient(v70, 1000000000);
      const i64 v61 = modulus(v60, 60);
      v2 = v61;
      v3 = 2;
      goto after_b1;
    }
    const bool v62 = v74 == 103;
    if (v62) {
      const i64 v63 = modulus(v70, 1000000000);
      const i64 v64 = quotient(v63, 1000000);
      v2 = v64;
      v3 = 3;
      goto after_b1;
    }
    const bool v65 = v74 == 102;
    if (v65) {
      const i64 v66 = modulus(v70, 1000000000);
      const i64 v67 = quotient(v66, 1000);
      v2 = v67;
      v3 = 6;
      goto after_b1;
    }
    const i64 v68 = modulus(v70, 1000000000);
    v2 = v68;
    v3 = 9;
  }
  after_b1:;
  return {v2, v3};
}

OUT_OF_LINE void notation_civil_appendField(Writer& out, i64 v62, i64 v63, i64 v64, i64 v65, i64 v66, i64 v67, bool v68) {
  {
    const bool v2 = v67 == 97;
    if (v2) {
      const i64 v3 = notation_civil_sinceSunday(v62, v63, v64, v65, v66);
      alignas(8) static const char v4_text[88] = {
        "Sunday\000\000"
        "Monday\000\000"
        "Tuesday\000"
        "Wednesday\000\000\000\000\000\000\000"
        "Thursday"
        "Friday\000\000"
        "Saturday"
      };
      static const u64 v4_array[][2] = {
        {0, 6}, {8, 6}, {16, 7}, {24, 9}, {40, 8}, {48, 6}, {56, 8},
      };
      const u64* const v4_place = v4_array[chosen(v3, 7)];
      const Str v4 = str_at(v4_text + v4_place[0], v4_place[1]);
      const Str v5 = bytes_between(v4, 0, 3);
      out.put(v5);
      goto after_b1;
    }
    const bool v6 = v67 == 65;
    if (v6) {
      const i64 v7 = notation_civil_sinceSunday(v62, v63, v64, v65, v66);
      alignas(8) static const char v8_text[88] = {
        "Sunday\000\000"
        "Monday\000\000"
        "Tuesday\000"
        "Wednesday\000\000\000\000\000\000\000"
        "Thursday"
        "Friday\000\000"
        "Saturday"
      };
      static const u64 v8_array[][2] = {
        {0, 6}, {8, 6}, {16, 7}, {24, 9}, {40, 8}, {48, 6}, {56, 8},
      };
      const u64* const v8_place = v8_array[chosen(v7, 7)];
      const Str v8 = str_at(v8_text + v8_place[0], v8_place[1]);
      out.put(v8);
      goto after_b1;
    }
    const bool v9 = v67 == 98;
    if (v9) {
      const i64 v10 = sub(v65, 1);
      alignas(8) static const char v11_text[128] = {
        "January\000"
        "February"
        "March\000\000\000"
        "April\000\000\000"
        "May\000\000\000\000\000"
        "June\000\000\000\000"
        "July\000\000\000\000"
        "August\000\000"
        "September\000\000\000\000\000\000\000"
        "October\000"
        "November"
        "December"
      };
      static const u64 v11_array[][2] = {
        {0, 7}, {8, 8}, {16, 5}, {24, 5}, {32, 3}, {40, 4}, {48, 4}, {56, 6},
        {64, 9}, {80, 7}, {88, 8}, {96, 8},
      };
      const u64* const v11_place = v11_array[chosen(v10, 12)];
      const Str v11 = str_at(v11_text + v11_place[0], v11_place[1]);
      const Str v12 = bytes_between(v11, 0, 3);
      out.put(v12);
      goto after_b1;
    }
    const bool v13 = v67 == 66;
    if (v13) {
      const i64 v14 = sub(v65, 1);
      alignas(8) static const char v15_text[128] = {
        "January\000"
        "February"
        "March\000\000\000"
        "April\000\000\000"
        "May\000\000\000\000\000"
        "June\000\000\000\000"
        "July\000\000\000\000"
        "August\000\000"
        "September\000\000\000\000\000\000\000"
        "October\000"
        "November"
        "December"
      };
      static const u64 v15_array[][2] = {
        {0, 7}, {8, 8}, {16, 5}, {24, 5}, {32, 3}, {40, 4}, {48, 4}, {56, 6},
        {64, 9}, {80, 7}, {88, 8}, {96, 8},
      };
      const u64* const v15_place = v15_array[chosen(v14, 12)];
      const Str v15 = str_at(v15_text + v15_place[0], v15_place[1]);
      out.put(v15);
      goto after_b1;
    }
    const bool v16 = v67 == 112;
    if (v16) {
      const i64 v17 = notation_civil_hour(v62, v63, v64, v65, v66);
      const i64 v18 = quotient(v17, 12);
      const bool v19 = 1 < v18;
      const i64 v20 = v19 ? 1 : v18;
      const i64 v21 = byte_at(str("AP"), v20);
      out.put(v21);
      out.put(77);
      goto after_b1;
    }
    const bool v22 = v67 == 101;
    if (v22) {
      const bool v23 = v64 <= 0;
      if (v23) {
        out.put(str(" (BC)"));
      }
      goto after_b1;
    }
    const bool v24 = v67 == 46;
    if (v24) {
      const i64 v25 = modulus(v63, 1000000000);
      calendar_AppendFraction(out, v25);
      goto after_b1;
    }
    const auto [v26, v27] = notation_civil_number(v62, v63, v64, v65, v66, v67);
    const bool v28 = v26 < 0;
    const bool v29 = !v28;
    bool v30;
    if (v29) {
      const bool v31 = !v68;
      v30 = v31;
    } else {
      v30 = true;
    }
    if (v30) {
      i64 v32;
      if (v28) {
        out.put(45);
        const i64 v33 = sub(0, v26);
        v32 = v33;
      } else {
        v32 = v26;
      }
      i64 v35{};
      i64 v36{};
      i64 v37 = v32;
      i64 v38 = 0;
      i64 v39 = 0;
      for (;;) {
        const bool v40 = v39 == 0;
        const bool v41 = !v40;
        bool v42;
        if (v41) {
          const i64 v43 = v37 ^ i64(SIGN);
          const bool v44 = i64(SIGN) < v43;
          v42 = v44;
        } else {
          v42 = true;
        }
        const bool v45 = !v42;
        if (v45) {
          v35 = v38;
          v36 = v39;
          goto after_b34;
        }
        const i64 v46 = mul(10, v38);
        const i64 v47 = rem_unsigned(v37, 10);
        const i64 v48 = add(v46, v47);
        const i64 v49 = add(v39, 1);
        const i64 v50 = div_unsigned(v37, 10);
        v37 = v50;
        v38 = v48;
        v39 = v49;
      }
      after_b34:;
      i64 v52 = v35;
      i64 v53 = v36;
      for (;;) {
        const bool v54 = 0 < v53;
        const bool v55 = !v54;
        if (v55) {
          goto after_b51;
        }
        const i64 v56 = rem_unsigned(v52, 10);
        const i64 v57 = v56 & 255;
        const i64 v58 = add(48, v57);
        const i64 v59 = v58 & 255;
        out.put(v59);
        const i64 v60 = sub(v53, 1);
        const i64 v61 = div_unsigned(v52, 10);
        v52 = v61;
        v53 = v60;
      }
      after_b51:;
      goto after_b1;
    }
    calendar_AppendPadded(out, v26, v27);
  }
  after_b1:;
}

OUT_OF_LINE void notation_AppendMoment(Writer& out, i64 v17, i64 v18, Str v19) {
  const i64 v1 = shift_left(v17, 32);
  const i64 v2 = shift_right(v1, 32);
  const bool v3 = v18 < 0;
  const i64 v4 = v3 ? 0 : v18;
  const bool v5 = 86400000000000 < v4;
  const i64 v6 = v5 ? 86400000000000 : v4;
  const auto [v7, v8, v9] = calendar_Civil(v2);
  i64 v11 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v12 = notation_reader_isDone(v19, v11);
    if (v12) {
      goto after_b10;
    }
    const auto [v13, v14, v15, v16] = notation_reader_specifier(v19, v11);
    if (v14) {
      notation_civil_appendField(out, v2, v6, v7, v8, v9, v13, v15);
    } else {
      out.put(v13);
    }
    v11 = v16;
  }
  after_b10:;
}

INLINE i64 notation_reader_peek(Str v7, i64 v8, i64 v9) {
  i64 v2{};
  {
    const i64 v3 = notation_reader_left(v7, v8);
    const bool v4 = v9 < v3;
    if (v4) {
      const i64 v5 = add(v8, v9);
      const i64 v6 = byte_at(v7, v5);
      v2 = v6;
      goto after_b1;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}

struct notation_reader_takeWord_results { bool r0; i64 r1; };
INLINE notation_reader_takeWord_results notation_reader_takeWord(Str v17, i64 v18, Str v19) {
  i64 v2{};
  bool v3{};
  {
    const i64 v4 = size(v19);
    i64 v6 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v7 = v6 < v4;
      const bool v8 = !v7;
      if (v8) {
        goto after_b5;
      }
      const i64 v9 = add(v6, 1);
      const i64 v10 = notation_reader_peek(v17, v18, v6);
      const i64 v11 = v10 | 32;
      const i64 v12 = byte_at(v19, v6);
      const i64 v13 = v12 | 32;
      const bool v14 = v11 == v13;
      const bool v15 = !v14;
      if (v15) {
        v2 = v18;
        v3 = false;
        goto after_b1;
      }
      v6 = v9;
    }
    after_b5:;
    const i64 v16 = add(v18, v4);
    v2 = v16;
    v3 = true;
  }
  after_b1:;
  return {v3, v2};
}

struct notation_ParseBool_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_ParseBool_results notation_ParseBool(Str v26) {
  i64 v2{};
  i64 v3{};
  {
    i64 v5 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v6 = v5 < 8;
      const bool v7 = !v6;
      if (v7) {
        goto after_b4;
      }
      alignas(8) static const char v8_text[88] = {
        "false\000\000\000"
        "true\000\000\000\000"
        "f\000\000\000\000\000\000\000"
        "t\000\000\000\000\000\000\000"
        "no\000\000\000\000\000\000"
        "yes\000\000\000\000\000"
        "n\000\000\000\000\000\000\000"
        "y\000\000\000\000\000\000\000"
      };
      static const u64 v8_array[][2] = {
        {0, 5}, {8, 4}, {16, 1}, {24, 1}, {32, 2}, {40, 3}, {48, 1}, {56, 1},
      };
      const u64* const v8_place = v8_array[chosen(v5, 8)];
      const Str v8 = str_at(v8_text + v8_place[0], v8_place[1]);
      const i64 v9 = add(v5, 1);
      const i64 v10 = size(v26);
      const i64 v11 = size(v8);
      const bool v12 = v10 == v11;
      bool v13;
      if (v12) {
        const auto [v14, v15] = notation_reader_takeWord(v26, 0, v8);
        v13 = v14;
      } else {
        v13 = false;
      }
      if (v13) {
        const i64 v16 = modulus(v5, 2);
        const i64 v17 = shift_right(v16, 63);
        v2 = v16;
        v3 = v17;
        goto after_b1;
      }
      v5 = v9;
    }
    after_b4:;
    const bool v18 = equal(v26, str("0"));
    const bool v19 = !v18;
    bool v20;
    if (v19) {
      const bool v21 = equal(v26, str("1"));
      v20 = v21;
    } else {
      v20 = true;
    }
    if (v20) {
      const i64 v22 = byte_at(v26, 0);
      const i64 v23 = sub(v22, 48);
      const i64 v24 = v23 & 255;
      const i64 v25 = shift_right(v24, 63);
      v2 = v24;
      v3 = v25;
      goto after_b1;
    }
    v2 = 0;
    v3 = 9223372036854710272;
  }
  after_b1:;
  return {v2, v3};
}

INLINE bool notation_isSpace(i64 v7) {
  const bool v1 = v7 == 32;
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const bool v4 = 9 <= v7;
    bool v5;
    if (v4) {
      const bool v6 = v7 <= 13;
      v5 = v6;
    } else {
      v5 = false;
    }
    v3 = v5;
  } else {
    v3 = true;
  }
  return v3;
}

INLINE i64 notation_reader_skipSpaces(Str v9, i64 v10) {
  i64 v2{};
  i64 v3 = v10;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = notation_reader_peek(v9, v3, 0);
    const bool v5 = notation_isSpace(v4);
    const bool v6 = !v5;
    if (v6) {
      v2 = v3;
      goto after_b1;
    }
    const auto [v7, v8] = notation_reader_next(v9, v3);
    v3 = v8;
  }
  after_b1:;
  return v2;
}

INLINE bool notation_isDigit(i64 v4) {
  const bool v1 = 48 <= v4;
  bool v2;
  if (v1) {
    const bool v3 = v4 <= 57;
    v2 = v3;
  } else {
    v2 = false;
  }
  return v2;
}

INLINE i64 notation_hexDigit(i64 v15) {
  i64 v2{};
  {
    const i64 v3 = v15 | 32;
    const bool v4 = notation_isDigit(v15);
    const bool v5 = true == v4;
    if (v5) {
      const i64 v6 = sub(v15, 48);
      const i64 v7 = v6 & 255;
      v2 = v7;
      goto after_b1;
    }
    const bool v8 = 97 <= v3;
    bool v9;
    if (v8) {
      const bool v10 = v3 <= 102;
      v9 = v10;
    } else {
      v9 = false;
    }
    const bool v11 = true == v9;
    if (v11) {
      const i64 v12 = sub(v3, 97);
      const i64 v13 = v12 & 255;
      const i64 v14 = add(v13, 10);
      v2 = v14;
      goto after_b1;
    }
    v2 = -1;
  }
  after_b1:;
  return v2;
}

struct notation_unlessVerdict_results { i64 r0; i64 r1; };
INLINE notation_unlessVerdict_results notation_unlessVerdict(i64 v7, i64 v8) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = v7 == 0;
    const bool v5 = v8 == 9223372036854710272;
    const bool v6 = v4 && v5;
    if (v6) {
      v2 = 1;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    v2 = v7;
    v3 = v8;
  }
  after_b1:;
  return {v2, v3};
}

struct notation_reader_inBase_results { i64 r0; i64 r1; i64 r2; };
OUT_OF_LINE notation_reader_inBase_results notation_reader_inBase(Str v44, i64 v45, i64 v46) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const i64 v5 = add(v45, 2);
    i64 v7 = v5;
    i64 v8 = 0;
    i64 v9 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v10 = notation_reader_peek(v44, v7, 0);
      const i64 v11 = notation_hexDigit(v10);
      const bool v12 = v11 < 0;
      const bool v13 = !v12;
      bool v14;
      if (v13) {
        const bool v15 = v46 <= v11;
        v14 = v15;
      } else {
        v14 = true;
      }
      const bool v16 = !v14;
      bool v17;
      if (v16) {
        const i64 v18 = quotient(9223372036854775807, v46);
        const bool v19 = v18 < v9;
        v17 = v19;
      } else {
        v17 = true;
      }
      if (v17) {
        v2 = v7;
        v3 = 0;
        v4 = 9223372036854710272;
        goto after_b1;
      }
      const i64 v20 = shift_right(v46, 63);
      const i64 v21 = mul_high(v8, v46);
      const i64 v22 = mul(v8, v46);
      const i64 v23 = mul(v9, v46);
      const i64 v24 = add(v21, v23);
      const i64 v25 = mul(v8, v20);
      const i64 v26 = add(v24, v25);
      const i64 v27 = shift_right(v11, 63);
      const i64 v28 = add(v22, v11);
      const i64 v29 = v28 ^ i64(SIGN);
      const i64 v30 = v22 ^ i64(SIGN);
      const bool v31 = v29 < v30;
      const bool v32 = !v31;
      bool v33;
      if (v32) {
        v33 = false;
      } else {
        v33 = true;
      }
      i64 v34;
      if (v33) {
        v34 = 1;
      } else {
        v34 = 0;
      }
      const i64 v35 = add(v26, v27);
      const i64 v36 = add(v35, v34);
      const auto [v37, v38] = notation_reader_next(v44, v7);
      const bool v39 = notation_reader_isDone(v44, v38);
      if (v39) {
        const auto [v40, v41] = notation_unlessVerdict(v28, v36);
        v2 = v38;
        v3 = v40;
        v4 = v41;
        goto after_b1;
      }
      const auto [v42, v43] = notation_reader_take(v44, v38, 95);
      v7 = v43;
      v8 = v28;
      v9 = v36;
    }
    v2 = v45;
    v3 = 0;
    v4 = 0;
  }
  after_b1:;
  return {v3, v4, v2};
}

struct notation_reader_takeSign_results { bool r0; i64 r1; };
INLINE notation_reader_takeSign_results notation_reader_takeSign(Str v8, i64 v9) {
  const auto [v1, v2] = notation_reader_take(v8, v9, 43);
  const bool v3 = !v1;
  i64 v4;
  bool v5;
  if (v3) {
    const auto [v6, v7] = notation_reader_take(v8, v2, 45);
    v4 = v7;
    v5 = v6;
  } else {
    v4 = v2;
    v5 = false;
  }
  return {v5, v4};
}

INLINE bool notation_hasOnlyZeros(Str v9, i64 v10) {
  i64 v2{};
  i64 v3 = v10;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = notation_reader_peek(v9, v3, 0);
    const bool v5 = v4 == 48;
    const bool v6 = !v5;
    if (v6) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v7 = add(v3, 1);
    v3 = v7;
  }
  after_b1:;
  const bool v8 = notation_reader_isDone(v9, v2);
  return v8;
}

struct notation_reader_numeral_results { bool r0; bool r1; Str r2; i64 r3; i64 r4; i64 r5; i64 r6; bool r7; i64 r8; };
OUT_OF_LINE notation_reader_numeral_results notation_reader_numeral(Str v118, i64 v119, bool v120, i64 v121, i64 v122) {
  i64 v2{};
  Str v3{};
  i64 v4{};
  i64 v5{};
  bool v6{};
  i64 v7 = v119;
  Str v8 = str("");
  i64 v9 = 0;
  i64 v10 = 0;
  bool v11 = false;
  #pragma unroll 1
  for (;;) {
    const i64 v12 = notation_reader_peek(v118, v7, 0);
    const bool v13 = notation_isDigit(v12);
    const bool v14 = !v13;
    if (v14) {
      v2 = v7;
      v3 = v8;
      v4 = v9;
      v5 = v10;
      v6 = v11;
      goto after_b1;
    }
    const i64 v15 = notation_reader_peek(v118, v7, 0);
    const i64 v16 = sub(v15, 48);
    const i64 v17 = v16 & 255;
    const bool v18 = v10 == 0;
    Str v19;
    i64 v20;
    if (v18) {
      v19 = v118;
      v20 = v7;
    } else {
      v19 = v8;
      v20 = v9;
    }
    const bool v21 = 0 < v10;
    const bool v22 = !v21;
    bool v23;
    if (v22) {
      const bool v24 = 0 < v17;
      v23 = v24;
    } else {
      v23 = true;
    }
    i64 v25;
    if (v23) {
      const i64 v26 = add(v10, 1);
      v25 = v26;
    } else {
      v25 = v10;
    }
    const auto [v27, v28] = notation_reader_next(v118, v7);
    const i64 v29 = notation_reader_peek(v118, v28, 1);
    const bool v30 = notation_isDigit(v29);
    i64 v31;
    if (v30) {
      const auto [v32, v33] = notation_reader_take(v118, v28, v122);
      v31 = v33;
    } else {
      v31 = v28;
    }
    v7 = v31;
    v8 = v19;
    v9 = v20;
    v10 = v25;
    v11 = true;
  }
  after_b1:;
  const auto [v34, v35] = notation_reader_take(v118, v2, v121);
  i64 v36;
  Str v37;
  i64 v38;
  i64 v39;
  i64 v40;
  bool v41;
  if (v34) {
    i64 v43{};
    Str v44{};
    i64 v45{};
    i64 v46{};
    i64 v47{};
    bool v48{};
    i64 v49 = v35;
    Str v50 = v3;
    i64 v51 = v4;
    i64 v52 = v5;
    i64 v53 = v5;
    bool v54 = false;
    #pragma unroll 1
    for (;;) {
      const i64 v55 = notation_reader_peek(v118, v49, 0);
      const bool v56 = notation_isDigit(v55);
      const bool v57 = !v56;
      if (v57) {
        v43 = v49;
        v44 = v50;
        v45 = v51;
        v46 = v52;
        v47 = v53;
        v48 = v54;
        goto after_b42;
      }
      const i64 v58 = notation_reader_peek(v118, v49, 0);
      const i64 v59 = sub(v58, 48);
      const i64 v60 = v59 & 255;
      const bool v61 = v52 == 0;
      Str v62;
      i64 v63;
      if (v61) {
        v62 = v118;
        v63 = v49;
      } else {
        v62 = v50;
        v63 = v51;
      }
      const bool v64 = 0 < v52;
      const bool v65 = !v64;
      bool v66;
      if (v65) {
        const bool v67 = 0 < v60;
        v66 = v67;
      } else {
        v66 = true;
      }
      i64 v68;
      if (v66) {
        const i64 v69 = add(v52, 1);
        v68 = v69;
      } else {
        v68 = v52;
      }
      const bool v70 = v68 == 0;
      i64 v71;
      if (v70) {
        const i64 v72 = sub(v53, 1);
        v71 = v72;
      } else {
        v71 = v53;
      }
      const auto [v73, v74] = notation_reader_next(v118, v49);
      const i64 v75 = notation_reader_peek(v118, v74, 1);
      const bool v76 = notation_isDigit(v75);
      i64 v77;
      if (v76) {
        const auto [v78, v79] = notation_reader_take(v118, v74, v122);
        v77 = v79;
      } else {
        v77 = v74;
      }
      v49 = v77;
      v50 = v62;
      v51 = v63;
      v52 = v68;
      v53 = v71;
      v54 = true;
    }
    after_b42:;
    const bool v80 = !v48;
    bool v81;
    if (v80) {
      v81 = v6;
    } else {
      v81 = true;
    }
    v36 = v43;
    v37 = v44;
    v38 = v45;
    v39 = v46;
    v40 = v47;
    v41 = v81;
  } else {
    v36 = v35;
    v37 = v3;
    v38 = v4;
    v39 = v5;
    v40 = v5;
    v41 = v6;
  }
  const auto [v82, v83] = notation_reader_takeWord(v118, v36, str("e"));
  i64 v84;
  i64 v85;
  i64 v86;
  bool v87;
  if (v82) {
    const auto [v88, v89] = notation_reader_takeSign(v118, v83);
    i64 v91{};
    i64 v92{};
    bool v93{};
    i64 v94 = v89;
    i64 v95 = 0;
    bool v96 = false;
    #pragma unroll 1
    for (;;) {
      const i64 v97 = notation_reader_peek(v118, v94, 0);
      const bool v98 = notation_isDigit(v97);
      const bool v99 = !v98;
      if (v99) {
        v91 = v94;
        v92 = v95;
        v93 = v96;
        goto after_b90;
      }
      const i64 v100 = notation_reader_peek(v118, v94, 0);
      const i64 v101 = sub(v100, 48);
      const i64 v102 = v101 & 255;
      const i64 v103 = mul(v95, 10);
      const i64 v104 = add(v103, v102);
      const bool v105 = 1099511627776 < v104;
      const i64 v106 = v105 ? 1099511627776 : v104;
      const auto [v107, v108] = notation_reader_next(v118, v94);
      const i64 v109 = notation_reader_peek(v118, v108, 1);
      const bool v110 = notation_isDigit(v109);
      i64 v111;
      if (v110) {
        const auto [v112, v113] = notation_reader_take(v118, v108, v122);
        v111 = v113;
      } else {
        v111 = v108;
      }
      v94 = v111;
      v95 = v106;
      v96 = true;
    }
    after_b90:;
    bool v114;
    if (v93) {
      v114 = v41;
    } else {
      v114 = false;
    }
    i64 v115;
    if (v88) {
      const i64 v116 = sub(0, v92);
      v115 = v116;
    } else {
      v115 = v92;
    }
    const i64 v117 = add(v40, v115);
    v84 = v91;
    v85 = v117;
    v86 = v115;
    v87 = v114;
  } else {
    v84 = v83;
    v85 = v40;
    v86 = 0;
    v87 = v41;
  }
  return {v120, v82, v37, v38, v39, v85, v86, v87, v84};
}

struct notation_reader_ends_results { bool r0; i64 r1; };
INLINE notation_reader_ends_results notation_reader_ends(Str v3, i64 v4) {
  const i64 v1 = notation_reader_skipSpaces(v3, v4);
  const bool v2 = notation_reader_isDone(v3, v1);
  return {v2, v1};
}

struct notation_numeral_nextDigit_results { i64 r0; i64 r1; i64 r2; };
INLINE notation_numeral_nextDigit_results notation_numeral_nextDigit(bool v16, bool v17, Str v18, i64 v19, i64 v20, i64 v21, i64 v22) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const bool v5 = v20 == 0;
    if (v5) {
      v2 = v19;
      v3 = v20;
      v4 = 0;
      goto after_b1;
    }
    const i64 v6 = notation_reader_peek(v18, v19, 0);
    const bool v7 = notation_isDigit(v6);
    const bool v8 = !v7;
    i64 v9;
    if (v8) {
      const i64 v10 = add(v19, 1);
      v9 = v10;
    } else {
      v9 = v19;
    }
    const i64 v11 = sub(v20, 1);
    const auto [v12, v13] = notation_reader_next(v18, v9);
    const i64 v14 = sub(v12, 48);
    const i64 v15 = v14 & 255;
    v2 = v13;
    v3 = v11;
    v4 = v15;
  }
  after_b1:;
  return {v4, v2, v3};
}

struct notation_numeral_scaled_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_numeral_scaled_results notation_numeral_scaled(bool v82, bool v83, Str v84, i64 v85, i64 v86, i64 v87, i64 v88, i64 v89) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = v86 == 0;
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const bool v7 = v89 < 0;
      v6 = v7;
    } else {
      v6 = true;
    }
    if (v6) {
      v2 = 0;
      v3 = 0;
      goto after_b1;
    }
    i64 v9{};
    i64 v10{};
    i64 v11{};
    i64 v12{};
    i64 v13 = 0;
    i64 v14 = 0;
    i64 v15 = v85;
    i64 v16 = v86;
    i64 v17 = v89;
    #pragma unroll 1
    for (;;) {
      const bool v18 = 0 < v17;
      const bool v19 = !v18;
      if (v19) {
        v9 = v13;
        v10 = v14;
        v11 = v15;
        v12 = v16;
        goto after_b8;
      }
      const bool v20 = v14 < 0;
      const bool v21 = !v20;
      bool v22;
      if (v21) {
        const bool v23 = 922337203685477580 < v14;
        const bool v24 = !v23;
        bool v25;
        if (v24) {
          const bool v26 = 922337203685477580 == v14;
          bool v27;
          if (v26) {
            const i64 v28 = v13 ^ i64(SIGN);
            const bool v29 = 5534023222112865484 < v28;
            v27 = v29;
          } else {
            v27 = false;
          }
          v25 = v27;
        } else {
          v25 = true;
        }
        v22 = v25;
      } else {
        v22 = true;
      }
      if (v22) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      const i64 v30 = mul_high(v13, 10);
      const i64 v31 = mul(v13, 10);
      const i64 v32 = mul(v14, 10);
      const i64 v33 = add(v30, v32);
      const i64 v34 = mul(v13, 0);
      const i64 v35 = add(v33, v34);
      const auto [v36, v37, v38] = notation_numeral_nextDigit(v82, v83, v84, v15, v16, v87, v88);
      const i64 v39 = shift_right(v36, 63);
      const i64 v40 = add(v31, v36);
      const i64 v41 = v40 ^ i64(SIGN);
      const i64 v42 = v31 ^ i64(SIGN);
      const bool v43 = v41 < v42;
      const bool v44 = !v43;
      bool v45;
      if (v44) {
        v45 = false;
      } else {
        v45 = true;
      }
      i64 v46;
      if (v45) {
        v46 = 1;
      } else {
        v46 = 0;
      }
      const i64 v47 = add(v35, v39);
      const i64 v48 = add(v47, v46);
      const i64 v49 = sub(v17, 1);
      v13 = v40;
      v14 = v48;
      v15 = v37;
      v16 = v38;
      v17 = v49;
    }
    after_b8:;
    const auto [v50, v51, v52] = notation_numeral_nextDigit(v82, v83, v84, v11, v12, v87, v88);
    const i64 v53 = quotient(v50, 5);
    const i64 v54 = shift_right(v53, 63);
    const i64 v55 = add(v9, v53);
    const i64 v56 = v55 ^ i64(SIGN);
    const i64 v57 = v9 ^ i64(SIGN);
    const bool v58 = v56 < v57;
    const bool v59 = !v58;
    bool v60;
    if (v59) {
      v60 = false;
    } else {
      v60 = true;
    }
    i64 v61;
    if (v60) {
      v61 = 1;
    } else {
      v61 = 0;
    }
    const i64 v62 = add(v10, v54);
    const i64 v63 = add(v62, v61);
    const bool v64 = v63 < 0;
    bool v65;
    if (v64) {
      const bool v66 = v55 == 0;
      const bool v67 = v63 == i64(SIGN);
      const bool v68 = v66 && v67;
      bool v69;
      if (v68) {
        const bool v70 = !v82;
        v69 = v70;
      } else {
        v69 = true;
      }
      v65 = v69;
    } else {
      v65 = false;
    }
    const bool v71 = true == v65;
    if (v71) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v72 = true == v82;
    if (v72) {
      const bool v73 = i64(SIGN) < v56;
      const bool v74 = !v73;
      bool v75;
      if (v74) {
        v75 = false;
      } else {
        v75 = true;
      }
      i64 v76;
      if (v75) {
        v76 = 1;
      } else {
        v76 = 0;
      }
      const i64 v77 = sub(0, v55);
      const i64 v78 = sub(0, v63);
      const i64 v79 = sub(v78, v76);
      v2 = v77;
      v3 = v79;
      goto after_b1;
    }
    const auto [v80, v81] = notation_unlessVerdict(v55, v63);
    v2 = v80;
    v3 = v81;
  }
  after_b1:;
  return {v2, v3};
}

struct notation_Marks_ParseExact_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_Marks_ParseExact_results notation_Marks_ParseExact(i64 v59, i64 v60, Str v61, i64 v62, i64 v63) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = notation_reader_skipSpaces(v61, 0);
    const bool v5 = v63 == 0;
    const bool v6 = !v5;
    bool v7;
    if (v6) {
      const i64 v8 = notation_reader_peek(v61, v4, 0);
      const bool v9 = v8 == 48;
      v7 = v9;
    } else {
      v7 = false;
    }
    if (v7) {
      const i64 v10 = notation_reader_peek(v61, v4, 1);
      const bool v11 = v10 == 120;
      const bool v12 = !v11;
      bool v13;
      if (v12) {
        const bool v14 = v10 == 88;
        v13 = v14;
      } else {
        v13 = true;
      }
      if (v13) {
        const auto [v15, v16, v17] = notation_reader_inBase(v61, v4, 16);
        v2 = v15;
        v3 = v16;
        goto after_b1;
      }
      const bool v18 = v10 == 98;
      const bool v19 = !v18;
      bool v20;
      if (v19) {
        const bool v21 = v10 == 66;
        v20 = v21;
      } else {
        v20 = true;
      }
      if (v20) {
        const auto [v22, v23, v24] = notation_reader_inBase(v61, v4, 2);
        v2 = v22;
        v3 = v23;
        goto after_b1;
      }
    }
    const auto [v25, v26] = notation_reader_takeSign(v61, v4);
    const bool v27 = v63 == 2;
    bool v28;
    if (v27) {
      v28 = v25;
    } else {
      v28 = false;
    }
    bool v29;
    if (v28) {
      const bool v30 = notation_hasOnlyZeros(v61, v26);
      const bool v31 = !v30;
      v29 = v31;
    } else {
      v29 = false;
    }
    if (v29) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const auto [v32, v33, v34, v35, v36, v37, v38, v39, v40] = notation_reader_numeral(v61, v26, v25, v59, v60);
    i64 v41;
    if (v33) {
      const auto [v42, v43] = notation_reader_take(v61, v40, 46);
      v41 = v43;
    } else {
      v41 = v40;
    }
    bool v44;
    if (v39) {
      const auto [v45, v46] = notation_reader_ends(v61, v41);
      const bool v47 = !v45;
      v44 = v47;
    } else {
      v44 = true;
    }
    const bool v48 = !v44;
    bool v49;
    if (v48) {
      const bool v50 = v38 < -32768;
      v49 = v50;
    } else {
      v49 = true;
    }
    const bool v51 = !v49;
    bool v52;
    if (v51) {
      const bool v53 = 32767 < v38;
      v52 = v53;
    } else {
      v52 = true;
    }
    if (v52) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const i64 v54 = shift_left(v62, 56);
    const i64 v55 = shift_right(v54, 56);
    const i64 v56 = add(v37, v55);
    const auto [v57, v58] = notation_numeral_scaled(v32, v33, v34, v35, v36, v37, v38, v56);
    v2 = v57;
    v3 = v58;
  }
  after_b1:;
  return {v2, v3};
}

struct notation_ParseExact_results { i64 r0; i64 r1; };
INLINE notation_ParseExact_results notation_ParseExact(Str v3, i64 v4, i64 v5) {
  const auto [v1, v2] = notation_Marks_ParseExact(46, 95, v3, v4, v5);
  return {v1, v2};
}

INLINE bool notation_isWordByte(i64 v11) {
  const i64 v1 = v11 | 32;
  const bool v2 = 97 <= v1;
  bool v3;
  if (v2) {
    const bool v4 = v1 <= 122;
    v3 = v4;
  } else {
    v3 = false;
  }
  const bool v5 = !v3;
  bool v6;
  if (v5) {
    const bool v7 = notation_isDigit(v11);
    v6 = v7;
  } else {
    v6 = true;
  }
  const bool v8 = !v6;
  bool v9;
  if (v8) {
    const bool v10 = v11 == 95;
    v9 = v10;
  } else {
    v9 = true;
  }
  return v9;
}

struct notation_reader_takePayload_results { bool r0; i64 r1; };
INLINE notation_reader_takePayload_results notation_reader_takePayload(Str v17, i64 v18) {
  i64 v2{};
  bool v3{};
  {
    const auto [v4, v5] = notation_reader_take(v17, v18, 40);
    const bool v6 = !v4;
    if (v6) {
      v2 = v5;
      v3 = true;
      goto after_b1;
    }
    i64 v8{};
    i64 v9 = v5;
    #pragma unroll 1
    for (;;) {
      const i64 v10 = notation_reader_peek(v17, v9, 0);
      const bool v11 = notation_isWordByte(v10);
      const bool v12 = !v11;
      if (v12) {
        v8 = v9;
        goto after_b7;
      }
      const auto [v13, v14] = notation_reader_next(v17, v9);
      v9 = v14;
    }
    after_b7:;
    const auto [v15, v16] = notation_reader_take(v17, v8, 41);
    v2 = v16;
    v3 = v15;
  }
  after_b1:;
  return {v3, v2};
}

struct notation_Marks_ParseFloat_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_Marks_ParseFloat_results notation_Marks_ParseFloat(i64 v44, i64 v45, Str v46, bool v47) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = notation_reader_skipSpaces(v46, 0);
    const auto [v5, v6] = notation_reader_take(v46, v4, 43);
    const auto [v7, v8] = notation_reader_take(v46, v6, 45);
    i64 v10{};
    f64 v11{};
    bool v12{};
    {
      const auto [v13, v14] = notation_reader_takeWord(v46, v8, str("nan"));
      const bool v15 = true == v13;
      if (v15) {
        const auto [v16, v17] = notation_reader_takePayload(v46, v14);
        v10 = v17;
        v11 = float_bits(0x7ff8000000000000);
        v12 = v16;
        goto after_b9;
      }
      const auto [v18, v19] = notation_reader_takeWord(v46, v14, str("infinity"));
      const bool v20 = !v18;
      i64 v21;
      bool v22;
      if (v20) {
        const auto [v23, v24] = notation_reader_takeWord(v46, v19, str("inf"));
        v21 = v24;
        v22 = v23;
      } else {
        v21 = v19;
        v22 = true;
      }
      const bool v25 = true == v22;
      if (v25) {
        v10 = v21;
        v11 = float_bits(0x7ff0000000000000);
        v12 = true;
        goto after_b9;
      }
      const auto [v26, v27, v28, v29, v30, v31, v32, v33, v34] = notation_reader_numeral(v46, v21, v7, v44, v45);
      const f64 v35 = nearest_float(v28, v29, v30, v31, v47);
      v10 = v34;
      v11 = v35;
      v12 = v33;
    }
    after_b9:;
    bool v36;
    if (v12) {
      const auto [v37, v38] = notation_reader_ends(v46, v10);
      const bool v39 = !v37;
      v36 = v39;
    } else {
      v36 = true;
    }
    if (v36) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const i64 v40 = double_bits(v11);
    i64 v41;
    if (v7) {
      const i64 v42 = v40 ^ -1;
      v41 = v42;
    } else {
      v41 = v40;
    }
    const i64 v43 = shift_right(v41, 63);
    v2 = v41;
    v3 = v43;
  }
  after_b1:;
  return {v2, v3};
}

struct notation_ParseFloat_results { i64 r0; i64 r1; };
INLINE notation_ParseFloat_results notation_ParseFloat(Str v3, bool v4) {
  const auto [v1, v2] = notation_Marks_ParseFloat(46, 95, v3, v4);
  return {v1, v2};
}

struct notation_reader_number_results { i64 r0; i64 r1; };
INLINE notation_reader_number_results notation_reader_number(Str v21, i64 v22, i64 v23) {
  i64 v2{};
  i64 v3{};
  i64 v4 = v22;
  i64 v5 = v23;
  i64 v6 = -1;
  #pragma unroll 1
  for (;;) {
    const bool v7 = 0 < v5;
    bool v8;
    if (v7) {
      const i64 v9 = notation_reader_peek(v21, v4, 0);
      const bool v10 = notation_isDigit(v9);
      v8 = v10;
    } else {
      v8 = false;
    }
    const bool v11 = !v8;
    if (v11) {
      v2 = v4;
      v3 = v6;
      goto after_b1;
    }
    const bool v12 = v6 < 0;
    const i64 v13 = v12 ? 0 : v6;
    const i64 v14 = mul(v13, 10);
    const auto [v15, v16] = notation_reader_next(v21, v4);
    const i64 v17 = sub(v15, 48);
    const i64 v18 = v17 & 255;
    const i64 v19 = add(v14, v18);
    const i64 v20 = sub(v5, 1);
    v4 = v16;
    v5 = v20;
    v6 = v19;
  }
  after_b1:;
  return {v3, v2};
}

struct notation_reader_fraction_results { i64 r0; i64 r1; };
INLINE notation_reader_fraction_results notation_reader_fraction(Str v21, i64 v22, i64 v23) {
  i64 v2{};
  i64 v3{};
  i64 v4 = v22;
  i64 v5 = 0;
  i64 v6 = v23;
  i64 v7 = 100000000;
  #pragma unroll 1
  for (;;) {
    const bool v8 = 0 < v6;
    bool v9;
    if (v8) {
      const i64 v10 = notation_reader_peek(v21, v4, 0);
      const bool v11 = notation_isDigit(v10);
      v9 = v11;
    } else {
      v9 = false;
    }
    const bool v12 = !v9;
    if (v12) {
      v2 = v4;
      v3 = v5;
      goto after_b1;
    }
    const auto [v13, v14] = notation_reader_next(v21, v4);
    const i64 v15 = sub(v13, 48);
    const i64 v16 = v15 & 255;
    const i64 v17 = mul(v16, v7);
    const i64 v18 = add(v5, v17);
    const i64 v19 = sub(v6, 1);
    const i64 v20 = quotient(v7, 10);
    v4 = v14;
    v5 = v18;
    v6 = v19;
    v7 = v20;
  }
  after_b1:;
  return {v3, v2};
}

struct notation_reader_afterHours_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_reader_afterHours_results notation_reader_afterHours(Str v30, i64 v31) {
  const auto [v1, v2] = notation_reader_number(v30, v31, 2);
  const bool v3 = v1 < 0;
  const i64 v4 = v3 ? 0 : v1;
  const auto [v5, v6] = notation_reader_take(v30, v2, 58);
  i64 v7;
  i64 v8;
  i64 v9;
  if (v5) {
    const auto [v10, v11] = notation_reader_number(v30, v6, 2);
    const bool v12 = v10 < 0;
    const i64 v13 = v12 ? 0 : v10;
    const auto [v14, v15] = notation_reader_take(v30, v11, 46);
    i64 v16;
    i64 v17;
    if (v14) {
      const auto [v18, v19] = notation_reader_fraction(v30, v15, 2147483647);
      const i64 v20 = quotient(v18, 1000);
      v16 = v19;
      v17 = v20;
    } else {
      v16 = v15;
      v17 = 0;
    }
    v7 = v16;
    v8 = v17;
    v9 = v13;
  } else {
    v7 = v6;
    v8 = 0;
    v9 = 0;
  }
  const bool v21 = 60 <= v4;
  const bool v22 = !v21;
  bool v23;
  if (v22) {
    const bool v24 = 60 <= v9;
    v23 = v24;
  } else {
    v23 = true;
  }
  i64 v25;
  if (v23) {
    v25 = v31;
  } else {
    v25 = v7;
  }
  const i64 v26 = mul(v4, 60000000);
  const i64 v27 = mul(v9, 1000000);
  const i64 v28 = add(v26, v27);
  const i64 v29 = add(v28, v8);
  return {v29, v25};
}

struct notation_span_addMicros_results { i64 r0; i64 r1; };
INLINE notation_span_addMicros_results notation_span_addMicros(i64 v27, i64 v28, i64 v29, i64 v30, i64 v31, i64 v32, i64 v33, i64 v34, i64 v35) {
  const i64 v1 = shift_right(v33, 63);
  const i64 v2 = shift_right(v34, 63);
  const i64 v3 = mul_high(v33, v34);
  const i64 v4 = mul(v33, v34);
  const i64 v5 = mul(v1, v34);
  const i64 v6 = add(v3, v5);
  const i64 v7 = mul(v33, v2);
  const i64 v8 = add(v6, v7);
  const i64 v9 = add(v31, v4);
  const i64 v10 = v9 ^ i64(SIGN);
  const i64 v11 = v31 ^ i64(SIGN);
  const bool v12 = v10 < v11;
  const bool v13 = !v12;
  bool v14;
  if (v13) {
    v14 = false;
  } else {
    v14 = true;
  }
  i64 v15;
  if (v14) {
    v15 = 1;
  } else {
    v15 = 0;
  }
  const i64 v16 = add(v32, v8);
  const i64 v17 = add(v16, v15);
  const i64 v18 = shift_right(v35, 63);
  const i64 v19 = add(v9, v35);
  const i64 v20 = v19 ^ i64(SIGN);
  const bool v21 = v20 < v10;
  const bool v22 = !v21;
  bool v23;
  if (v22) {
    v23 = false;
  } else {
    v23 = true;
  }
  i64 v24;
  if (v23) {
    v24 = 1;
  } else {
    v24 = 0;
  }
  const i64 v25 = add(v17, v18);
  const i64 v26 = add(v25, v24);
  return {v19, v26};
}

struct notation_reader_unit_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_reader_unit_results notation_reader_unit(Str v55, i64 v56) {
  i64 v2{};
  i64 v3{};
  {
    i64 v5{};
    i64 v6 = v56;
    #pragma unroll 1
    for (;;) {
      const i64 v7 = notation_reader_peek(v55, v6, 0);
      const i64 v8 = v7 | 32;
      const i64 v9 = sub(v8, 97);
      const i64 v10 = v9 & 255;
      const bool v11 = v10 < 26;
      const bool v12 = !v11;
      if (v12) {
        v5 = v6;
        goto after_b4;
      }
      const i64 v13 = add(v6, 1);
      v6 = v13;
    }
    after_b4:;
    i64 v15 = 0;
    i64 v16 = 0;
    i64 v17 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v18 = v17 < 194;
      const bool v19 = !v18;
      if (v19) {
        goto after_b14;
      }
      i64 v21{};
      i64 v22{};
      i64 v23{};
      {
        const i64 v24 = add(v17, 1);
        const i64 v25 = byte_at(LONG_STR("microsecond usecond usec us,millisecond msecond msec ms,second sec s,minute min m,hour hr h,day d,week w,month mon,quarter,year yr y,decade dec,century centuries cent c,millennium millennia mil,"), v17);
        const bool v26 = v25 == 32;
        const bool v27 = !v26;
        bool v28;
        if (v27) {
          const bool v29 = v25 == 44;
          const bool v30 = !v29;
          v28 = v30;
        } else {
          v28 = false;
        }
        if (v28) {
          v21 = v15;
          v22 = v16;
          v23 = v24;
          goto after_b20;
        }
        const Str v31 = bytes_between(v55, 0, v5);
        const Str v32 = bytes_between(LONG_STR("microsecond usecond usec us,millisecond msecond msec ms,second sec s,minute min m,hour hr h,day d,week w,month mon,quarter,year yr y,decade dec,century centuries cent c,millennium millennia mil,"), v16, v17);
        const auto [v33, v34] = notation_reader_takeWord(v31, v56, v32);
        bool v35;
        if (v33) {
          const bool v36 = notation_reader_isDone(v31, v34);
          const bool v37 = !v36;
          bool v38;
          if (v37) {
            const i64 v39 = sub(v17, v16);
            const bool v40 = 1 < v39;
            bool v41;
            if (v40) {
              const i64 v42 = sub(v17, 1);
              const i64 v43 = byte_at(LONG_STR("microsecond usecond usec us,millisecond msecond msec ms,second sec s,minute min m,hour hr h,day d,week w,month mon,quarter,year yr y,decade dec,century centuries cent c,millennium millennia mil,"), v42);
              const bool v44 = v43 == 115;
              const bool v45 = !v44;
              v41 = v45;
            } else {
              v41 = false;
            }
            i64 v46;
            bool v47;
            if (v41) {
              const auto [v48, v49] = notation_reader_takeWord(v31, v34, str("s"));
              v46 = v49;
              v47 = v48;
            } else {
              v46 = v34;
              v47 = false;
            }
            bool v50;
            if (v47) {
              const bool v51 = notation_reader_isDone(v31, v46);
              v50 = v51;
            } else {
              v50 = false;
            }
            v38 = v50;
          } else {
            v38 = true;
          }
          v35 = v38;
        } else {
          v35 = false;
        }
        if (v35) {
          v2 = v5;
          v3 = v15;
          goto after_b1;
        }
        const bool v52 = v25 == 44;
        i64 v53;
        if (v52) {
          const i64 v54 = add(v15, 1);
          v53 = v54;
        } else {
          v53 = v15;
        }
        v21 = v53;
        v22 = v24;
        v23 = v24;
      }
      after_b20:;
      v15 = v21;
      v16 = v22;
      v17 = v23;
    }
    after_b14:;
    v2 = v5;
    v3 = -1;
  }
  after_b1:;
  return {v3, v2};
}

INLINE i64 notation_nearest(f64 v3) {
  const f64 v1 = round(v3);
  const i64 v2 = to_i64(v1);
  return v2;
}

struct notation_span_addDays_results { i64 r0; i64 r1; i64 r2; i64 r3; };
INLINE notation_span_addDays_results notation_span_addDays(i64 v18, i64 v19, i64 v20, i64 v21, i64 v22, i64 v23, f64 v24) {
  const i64 v1 = to_i64(v24);
  const i64 v2 = shift_right(v1, 63);
  const i64 v3 = add(v20, v1);
  const i64 v4 = v3 ^ i64(SIGN);
  const i64 v5 = v20 ^ i64(SIGN);
  const bool v6 = v4 < v5;
  const bool v7 = !v6;
  bool v8;
  if (v7) {
    v8 = false;
  } else {
    v8 = true;
  }
  i64 v9;
  if (v8) {
    v9 = 1;
  } else {
    v9 = 0;
  }
  const i64 v10 = add(v21, v2);
  const i64 v11 = add(v10, v9);
  const f64 v12 = f64(v1);
  const f64 v13 = v24 - v12;
  const f64 v14 = v13 * 8.64e+10;
  const i64 v15 = notation_nearest(v14);
  const auto [v16, v17] = notation_span_addMicros(v18, v19, v3, v11, v22, v23, 0, 0, v15);
  return {v3, v11, v16, v17};
}

struct notation_span_add_results { i64 r0; i64 r1; i64 r2; i64 r3; i64 r4; i64 r5; };
OUT_OF_LINE notation_span_add_results notation_span_add(i64 v115, i64 v116, i64 v117, i64 v118, i64 v119, i64 v120, i64 v121, f64 v122, i64 v123) {
  const bool v1 = v123 < 0;
  const i64 v2 = v1 ? 0 : v123;
  static const u64 v3_array[][1] = {
    {0x1}, {0x3e8}, {0xf4240}, {0x3938700}, {0xd693a400}, {0x1}, {0x7}, {0x1},
    {0x3}, {0xc}, {0x78}, {0x4b0}, {0x2ee0},
  };
  const i64 v3 = read_words<i64>(v3_array[chosen(v2, 13)]);
  const i64 v4 = shift_right(v121, 63);
  const i64 v5 = shift_right(v3, 63);
  const i64 v6 = mul_high(v121, v3);
  const i64 v7 = mul(v121, v3);
  const i64 v8 = mul(v4, v3);
  const i64 v9 = add(v6, v8);
  const i64 v10 = mul(v121, v5);
  const i64 v11 = add(v9, v10);
  const f64 v12 = f64(v3);
  const f64 v13 = v122 * v12;
  i64 v15{};
  i64 v16{};
  i64 v17{};
  i64 v18{};
  i64 v19{};
  i64 v20{};
  {
    const bool v21 = v123 <= 0;
    const bool v22 = true == v21;
    if (v22) {
      const auto [v23, v24] = notation_span_addMicros(v115, v116, v117, v118, v119, v120, v121, 1, 0);
      v15 = v115;
      v16 = v116;
      v17 = v117;
      v18 = v118;
      v19 = v23;
      v20 = v24;
      goto after_b14;
    }
    const bool v25 = v123 <= 4;
    const bool v26 = true == v25;
    if (v26) {
      const i64 v27 = notation_nearest(v13);
      const auto [v28, v29] = notation_span_addMicros(v115, v116, v117, v118, v119, v120, v121, v3, v27);
      v15 = v115;
      v16 = v116;
      v17 = v117;
      v18 = v118;
      v19 = v28;
      v20 = v29;
      goto after_b14;
    }
    const bool v30 = v123 <= 6;
    const bool v31 = true == v30;
    if (v31) {
      const i64 v32 = add(v117, v7);
      const i64 v33 = v32 ^ i64(SIGN);
      const i64 v34 = v117 ^ i64(SIGN);
      const bool v35 = v33 < v34;
      const bool v36 = !v35;
      bool v37;
      if (v36) {
        v37 = false;
      } else {
        v37 = true;
      }
      i64 v38;
      if (v37) {
        v38 = 1;
      } else {
        v38 = 0;
      }
      const i64 v39 = add(v118, v11);
      const i64 v40 = add(v39, v38);
      const auto [v41, v42, v43, v44] = notation_span_addDays(v115, v116, v32, v40, v119, v120, v13);
      v15 = v115;
      v16 = v116;
      v17 = v41;
      v18 = v42;
      v19 = v43;
      v20 = v44;
      goto after_b14;
    }
    const bool v45 = v123 == 7;
    const bool v46 = true == v45;
    if (v46) {
      const i64 v47 = add(v115, v7);
      const i64 v48 = v47 ^ i64(SIGN);
      const i64 v49 = v115 ^ i64(SIGN);
      const bool v50 = v48 < v49;
      const bool v51 = !v50;
      bool v52;
      if (v51) {
        v52 = false;
      } else {
        v52 = true;
      }
      i64 v53;
      if (v52) {
        v53 = 1;
      } else {
        v53 = 0;
      }
      const i64 v54 = add(v116, v11);
      const i64 v55 = add(v54, v53);
      const f64 v56 = v13 * 30.0;
      const auto [v57, v58, v59, v60] = notation_span_addDays(v47, v55, v117, v118, v119, v120, v56);
      v15 = v47;
      v16 = v55;
      v17 = v57;
      v18 = v58;
      v19 = v59;
      v20 = v60;
      goto after_b14;
    }
    const bool v61 = v123 == 8;
    const bool v62 = true == v61;
    if (v62) {
      const i64 v63 = add(v115, v7);
      const i64 v64 = v63 ^ i64(SIGN);
      const i64 v65 = v115 ^ i64(SIGN);
      const bool v66 = v64 < v65;
      const bool v67 = !v66;
      bool v68;
      if (v67) {
        v68 = false;
      } else {
        v68 = true;
      }
      i64 v69;
      if (v68) {
        v69 = 1;
      } else {
        v69 = 0;
      }
      const i64 v70 = add(v116, v11);
      const i64 v71 = add(v70, v69);
      const i64 v72 = to_i64(v13);
      const i64 v73 = shift_right(v72, 63);
      const i64 v74 = add(v63, v72);
      const i64 v75 = v74 ^ i64(SIGN);
      const bool v76 = v75 < v64;
      const bool v77 = !v76;
      bool v78;
      if (v77) {
        v78 = false;
      } else {
        v78 = true;
      }
      i64 v79;
      if (v78) {
        v79 = 1;
      } else {
        v79 = 0;
      }
      const i64 v80 = add(v71, v73);
      const i64 v81 = add(v80, v79);
      const f64 v82 = f64(v72);
      const f64 v83 = v13 - v82;
      const f64 v84 = v83 * 30.0;
      const i64 v85 = notation_nearest(v84);
      const i64 v86 = shift_right(v85, 63);
      const i64 v87 = add(v117, v85);
      const i64 v88 = v87 ^ i64(SIGN);
      const i64 v89 = v117 ^ i64(SIGN);
      const bool v90 = v88 < v89;
      const bool v91 = !v90;
      bool v92;
      if (v91) {
        v92 = false;
      } else {
        v92 = true;
      }
      i64 v93;
      if (v92) {
        v93 = 1;
      } else {
        v93 = 0;
      }
      const i64 v94 = add(v118, v86);
      const i64 v95 = add(v94, v93);
      v15 = v74;
      v16 = v81;
      v17 = v87;
      v18 = v95;
      v19 = v119;
      v20 = v120;
      goto after_b14;
    }
    const i64 v96 = add(v115, v7);
    const i64 v97 = v96 ^ i64(SIGN);
    const i64 v98 = v115 ^ i64(SIGN);
    const bool v99 = v97 < v98;
    const bool v100 = !v99;
    bool v101;
    if (v100) {
      v101 = false;
    } else {
      v101 = true;
    }
    i64 v102;
    if (v101) {
      v102 = 1;
    } else {
      v102 = 0;
    }
    const i64 v103 = add(v116, v11);
    const i64 v104 = add(v103, v102);
    const i64 v105 = notation_nearest(v13);
    const i64 v106 = shift_right(v105, 63);
    const i64 v107 = add(v96, v105);
    const i64 v108 = v107 ^ i64(SIGN);
    const bool v109 = v108 < v97;
    const bool v110 = !v109;
    bool v111;
    if (v110) {
      v111 = false;
    } else {
      v111 = true;
    }
    i64 v112;
    if (v111) {
      v112 = 1;
    } else {
      v112 = 0;
    }
    const i64 v113 = add(v104, v106);
    const i64 v114 = add(v113, v112);
    v15 = v107;
    v16 = v114;
    v17 = v117;
    v18 = v118;
    v19 = v119;
    v20 = v120;
  }
  after_b14:;
  return {v15, v16, v17, v18, v19, v20};
}

struct notation_ReadInterval_results { i64 r0; i64 r1; i64 r2; bool r3; };
OUT_OF_LINE notation_ReadInterval_results notation_ReadInterval(Str v141) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  bool v5{};
  {
    const i64 v6 = notation_reader_skipSpaces(v141, 0);
    const auto [v7, v8] = notation_reader_take(v141, v6, 64);
    i64 v10{};
    i64 v11{};
    i64 v12{};
    i64 v13{};
    i64 v14{};
    i64 v15{};
    i64 v16{};
    i64 v17{};
    i64 v18{};
    i64 v19 = v8;
    i64 v20 = 0;
    i64 v21 = 0;
    i64 v22 = 0;
    i64 v23 = 0;
    i64 v24 = 0;
    i64 v25 = 0;
    i64 v26 = 0;
    #pragma unroll 1
    for (;;) {
      const auto [v27, v28] = notation_reader_ends(v141, v19);
      if (v27) {
        v10 = v28;
        v11 = v20;
        v12 = v21;
        v13 = v22;
        v14 = v23;
        v15 = v24;
        v16 = v25;
        v17 = v26;
        v18 = 1;
        goto after_b9;
      }
      const bool v29 = 0 < v26;
      i64 v30;
      bool v31;
      if (v29) {
        const auto [v32, v33] = notation_reader_takeWord(v141, v28, str("ago"));
        v30 = v33;
        v31 = v32;
      } else {
        v30 = v28;
        v31 = false;
      }
      if (v31) {
        v10 = v30;
        v11 = v20;
        v12 = v21;
        v13 = v22;
        v14 = v23;
        v15 = v24;
        v16 = v25;
        v17 = v26;
        v18 = -1;
        goto after_b9;
      }
      const bool v34 = v26 == 0;
      i64 v36{};
      i64 v37{};
      i64 v38{};
      i64 v39{};
      i64 v40{};
      i64 v41{};
      i64 v42{};
      bool v43{};
      bool v44{};
      {
        const auto [v45, v46] = notation_reader_take(v141, v30, 45);
        i64 v47;
        if (v45) {
          v47 = -1;
        } else {
          v47 = 1;
        }
        const auto [v48, v49] = notation_reader_number(v141, v46, 18);
        const auto [v50, v51] = notation_reader_take(v141, v49, 58);
        if (v50) {
          const i64 v52 = mul(v47, v48);
          const auto [v53, v54] = notation_reader_afterHours(v141, v51);
          const i64 v55 = mul(v47, v53);
          const auto [v56, v57] = notation_span_addMicros(v20, v21, v22, v23, v24, v25, v52, 3600000000, v55);
          const bool v58 = 0 <= v48;
          i64 v59;
          bool v60;
          if (v58) {
            const auto [v61, v62] = notation_reader_ends(v141, v54);
            v59 = v62;
            v60 = v61;
          } else {
            v59 = v54;
            v60 = false;
          }
          v36 = v59;
          v37 = v20;
          v38 = v21;
          v39 = v22;
          v40 = v23;
          v41 = v56;
          v42 = v57;
          v43 = true;
          v44 = v60;
          goto after_b35;
        }
        const auto [v63, v64] = notation_reader_take(v141, v51, 46);
        i64 v65;
        f64 v66;
        if (v63) {
          i64 v68{};
          i64 v69{};
          f64 v70{};
          i64 v71 = v64;
          i64 v72 = 0;
          f64 v73 = 1.0;
          #pragma unroll 1
          for (;;) {
            const i64 v74 = notation_reader_peek(v141, v71, 0);
            const bool v75 = notation_isDigit(v74);
            const bool v76 = !v75;
            if (v76) {
              v68 = v71;
              v69 = v72;
              v70 = v73;
              goto after_b67;
            }
            const auto [v77, v78] = notation_reader_next(v141, v71);
            const i64 v79 = sub(v77, 48);
            const i64 v80 = v79 & 255;
            const bool v81 = less(v73, 1e+15);
            i64 v82;
            f64 v83;
            if (v81) {
              const i64 v84 = mul(10, v72);
              const i64 v85 = add(v84, v80);
              const f64 v86 = 10.0 * v73;
              v82 = v85;
              v83 = v86;
            } else {
              v82 = v72;
              v83 = v73;
            }
            v71 = v78;
            v72 = v82;
            v73 = v83;
          }
          after_b67:;
          const i64 v87 = mul(v47, v69);
          const f64 v88 = f64(v87);
          const f64 v89 = v88 / v70;
          v65 = v68;
          v66 = v89;
        } else {
          v65 = v64;
          v66 = 0.0;
        }
        const auto [v90, v91] = notation_reader_ends(v141, v65);
        bool v92;
        if (v90) {
          const bool v93 = !v34;
          v92 = v93;
        } else {
          v92 = true;
        }
        i64 v94;
        i64 v95;
        if (v92) {
          const auto [v96, v97] = notation_reader_unit(v141, v91);
          v94 = v97;
          v95 = v96;
        } else {
          v94 = v91;
          v95 = 2;
        }
        const i64 v98 = mul(v47, v48);
        const auto [v99, v100, v101, v102, v103, v104] = notation_span_add(v20, v21, v22, v23, v24, v25, v98, v66, v95);
        const bool v105 = 0 <= v48;
        bool v106;
        if (v105) {
          const bool v107 = 0 <= v95;
          v106 = v107;
        } else {
          v106 = false;
        }
        v36 = v94;
        v37 = v99;
        v38 = v100;
        v39 = v101;
        v40 = v102;
        v41 = v103;
        v42 = v104;
        v43 = false;
        v44 = v106;
      }
      after_b35:;
      const bool v108 = !v44;
      if (v108) {
        v2 = 0;
        v3 = 0;
        v4 = 0;
        v5 = false;
        goto after_b1;
      }
      if (v43) {
        const i64 v109 = add(v26, 1);
        v10 = v36;
        v11 = v37;
        v12 = v38;
        v13 = v39;
        v14 = v40;
        v15 = v41;
        v16 = v42;
        v17 = v109;
        v18 = 1;
        goto after_b9;
      }
      const i64 v110 = add(v26, 1);
      v19 = v36;
      v20 = v37;
      v21 = v38;
      v22 = v39;
      v23 = v40;
      v24 = v41;
      v25 = v42;
      v26 = v110;
    }
    after_b9:;
    const i64 v111 = mul(v18, v11);
    const i64 v112 = mul(v18, v13);
    const i64 v113 = mul(v18, v15);
    const i64 v114 = shift_right(v11, 63);
    const bool v115 = v12 == v114;
    bool v116;
    if (v115) {
      const i64 v117 = shift_right(v13, 63);
      const bool v118 = v14 == v117;
      v116 = v118;
    } else {
      v116 = false;
    }
    bool v119;
    if (v116) {
      const i64 v120 = shift_right(v15, 63);
      const bool v121 = v16 == v120;
      v119 = v121;
    } else {
      v119 = false;
    }
    bool v122;
    if (v119) {
      const bool v123 = 0 < v18;
      const bool v124 = !v123;
      bool v125;
      if (v124) {
        const bool v126 = v113 == i64(SIGN);
        const bool v127 = !v126;
        v125 = v127;
      } else {
        v125 = true;
      }
      v122 = v125;
    } else {
      v122 = false;
    }
    const bool v128 = 0 < v17;
    bool v129;
    if (v128) {
      const auto [v130, v131] = notation_reader_ends(v141, v10);
      v129 = v130;
    } else {
      v129 = false;
    }
    bool v132;
    if (v129) {
      v132 = v122;
    } else {
      v132 = false;
    }
    bool v133;
    if (v132) {
      const i64 v134 = shift_left(v111, 32);
      const i64 v135 = shift_right(v134, 32);
      const bool v136 = v111 == v135;
      v133 = v136;
    } else {
      v133 = false;
    }
    bool v137;
    if (v133) {
      const i64 v138 = shift_left(v112, 32);
      const i64 v139 = shift_right(v138, 32);
      const bool v140 = v112 == v139;
      v137 = v140;
    } else {
      v137 = false;
    }
    v2 = v111;
    v3 = v112;
    v4 = v113;
    v5 = v137;
  }
  after_b1:;
  return {v2, v3, v4, v5};
}

struct notation_ParseInterval_results { i64 r0; i64 r1; };
INLINE notation_ParseInterval_results notation_ParseInterval(Str v16) {
  i64 v2{};
  i64 v3{};
  {
    const auto [v4, v5, v6, v7] = notation_ReadInterval(v16);
    const auto [v8, v9, v10] = calendar_PackInterval(v4, v5, v6);
    bool v11;
    if (v7) {
      const bool v12 = !v10;
      v11 = v12;
    } else {
      v11 = true;
    }
    const bool v13 = !v11;
    bool v14;
    if (v13) {
      const bool v15 = v9 == 9223372036854710272;
      v14 = v15;
    } else {
      v14 = true;
    }
    if (v14) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    v2 = v8;
    v3 = v9;
  }
  after_b1:;
  return {v2, v3};
}

struct notation_reader_namedMoment_results { i64 r0; i64 r1; i64 r2; };
OUT_OF_LINE notation_reader_namedMoment_results notation_reader_namedMoment(Str v30, i64 v31, bool v32) {
  i64 v2{};
  i64 v3{};
  {
    const auto [v4, v5] = notation_reader_take(v30, v31, 45);
    const auto [v6, v7] = notation_reader_takeWord(v30, v5, str("infinity"));
    const bool v8 = !v6;
    i64 v9;
    bool v10;
    if (v8) {
      i64 v11;
      bool v12;
      if (v32) {
        const auto [v13, v14] = notation_reader_takeWord(v30, v7, str("inf"));
        v11 = v14;
        v12 = v13;
      } else {
        v11 = v7;
        v12 = false;
      }
      v9 = v11;
      v10 = v12;
    } else {
      v9 = v7;
      v10 = true;
    }
    const bool v15 = !v10;
    i64 v16;
    bool v17;
    if (v15) {
      const auto [v18, v19] = notation_reader_takeWord(v30, v9, str("epoch"));
      const bool v20 = !v18;
      v16 = v19;
      v17 = v20;
    } else {
      v16 = v9;
      v17 = false;
    }
    const bool v21 = !v17;
    i64 v22;
    bool v23;
    if (v21) {
      const auto [v24, v25] = notation_reader_ends(v30, v16);
      const bool v26 = !v24;
      v22 = v25;
      v23 = v26;
    } else {
      v22 = v16;
      v23 = true;
    }
    const bool v27 = true == v23;
    if (v27) {
      v2 = v22;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v28 = true == v15;
    if (v28) {
      v2 = v22;
      v3 = 0;
      goto after_b1;
    }
    const bool v29 = true == v4;
    if (v29) {
      v2 = v22;
      v3 = -4294967296;
      goto after_b1;
    }
    v2 = v22;
    v3 = 4294967296;
  }
  after_b1:;
  return {0, v3, v2};
}

INLINE bool notation_reader_startsPair(Str v6, i64 v7) {
  const i64 v1 = notation_reader_peek(v6, v7, 0);
  const bool v2 = notation_isDigit(v1);
  bool v3;
  if (v2) {
    const i64 v4 = notation_reader_peek(v6, v7, 1);
    const bool v5 = notation_isDigit(v4);
    v3 = v5;
  } else {
    v3 = false;
  }
  return v3;
}

struct notation_reader_offset_results { i64 r0; bool r1; i64 r2; };
OUT_OF_LINE notation_reader_offset_results notation_reader_offset(Str v50, i64 v51) {
  i64 v2{};
  i64 v3{};
  bool v4{};
  {
    const i64 v5 = notation_reader_peek(v50, v51, 0);
    const bool v6 = v5 == 45;
    const auto [v7, v8] = notation_reader_take(v50, v51, 43);
    const bool v9 = !v7;
    i64 v10;
    bool v11;
    if (v9) {
      const auto [v12, v13] = notation_reader_take(v50, v8, 45);
      const bool v14 = !v12;
      v10 = v13;
      v11 = v14;
    } else {
      v10 = v8;
      v11 = false;
    }
    const bool v15 = !v11;
    bool v16;
    if (v15) {
      const bool v17 = notation_reader_startsPair(v50, v10);
      const bool v18 = !v17;
      v16 = v18;
    } else {
      v16 = true;
    }
    if (v16) {
      v2 = v10;
      v3 = 0;
      v4 = false;
      goto after_b1;
    }
    const auto [v19, v20] = notation_reader_number(v50, v10, 2);
    const i64 v21 = mul(v19, 3600);
    const bool v22 = notation_reader_startsPair(v50, v20);
    i64 v23;
    i64 v24;
    if (v22) {
      const auto [v25, v26] = notation_reader_number(v50, v20, 2);
      const i64 v27 = mul(v25, 60);
      const i64 v28 = add(v21, v27);
      v23 = v26;
      v24 = v28;
    } else {
      i64 v30{};
      i64 v31{};
      i64 v32 = v20;
      i64 v33 = v21;
      i64 v34 = 60;
      #pragma unroll 1
      for (;;) {
        const bool v35 = 0 < v34;
        i64 v36;
        bool v37;
        if (v35) {
          const auto [v38, v39] = notation_reader_take(v50, v32, 58);
          v36 = v39;
          v37 = v38;
        } else {
          v36 = v32;
          v37 = false;
        }
        const bool v40 = !v37;
        if (v40) {
          v30 = v36;
          v31 = v33;
          goto after_b29;
        }
        const bool v41 = notation_reader_startsPair(v50, v36);
        const bool v42 = !v41;
        if (v42) {
          v2 = v36;
          v3 = 0;
          v4 = false;
          goto after_b1;
        }
        const auto [v43, v44] = notation_reader_number(v50, v36, 2);
        const i64 v45 = mul(v43, v34);
        const i64 v46 = add(v33, v45);
        const i64 v47 = quotient(v34, 60);
        v32 = v44;
        v33 = v46;
        v34 = v47;
      }
      after_b29:;
      v23 = v30;
      v24 = v31;
    }
    i64 v48;
    if (v6) {
      const i64 v49 = sub(0, v24);
      v48 = v49;
    } else {
      v48 = v24;
    }
    v2 = v23;
    v3 = v48;
    v4 = true;
  }
  after_b1:;
  return {v3, v4, v2};
}

struct notation_dayOf_results { i64 r0; bool r1; };
OUT_OF_LINE notation_dayOf_results notation_dayOf(i64 v11, i64 v12, i64 v13) {
  const i64 v1 = calendar_Days(v11, v12, v13);
  const bool v2 = 1 <= v12;
  bool v3;
  if (v2) {
    const bool v4 = v12 <= 12;
    v3 = v4;
  } else {
    v3 = false;
  }
  bool v5;
  if (v3) {
    const bool v6 = 1 <= v13;
    v5 = v6;
  } else {
    v5 = false;
  }
  bool v7;
  if (v5) {
    const i64 v8 = add(v12, 1);
    const i64 v9 = calendar_Days(v11, v8, 1);
    const bool v10 = v1 < v9;
    v7 = v10;
  } else {
    v7 = false;
  }
  return {v1, v7};
}

struct notation_ParseLayout_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_ParseLayout_results notation_ParseLayout(Str v238, Str v239) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = notation_reader_skipSpaces(v238, 0);
    const auto [v5, v6, v7] = notation_reader_namedMoment(v238, v4, false);
    const bool v8 = v5 == 0;
    const bool v9 = v6 == 4294967296;
    const bool v10 = v8 && v9;
    if (v10) {
      v2 = 9223372036854775807;
      v3 = 0;
      goto after_b1;
    }
    const bool v11 = v6 == -4294967296;
    const bool v12 = v8 && v11;
    if (v12) {
      v2 = -9223372036854775807;
      v3 = -1;
      goto after_b1;
    }
    const bool v13 = v6 == 0;
    const bool v14 = v8 && v13;
    if (v14) {
      v2 = 0;
      v3 = 0;
      goto after_b1;
    }
    i64 v16{};
    i64 v17{};
    i64 v18{};
    i64 v19{};
    i64 v20{};
    i64 v21{};
    i64 v22{};
    i64 v23{};
    i64 v24{};
    i64 v25{};
    bool v26{};
    i64 v27 = v4;
    i64 v28 = 1900;
    i64 v29 = 1;
    i64 v30 = 1;
    i64 v31 = 0;
    i64 v32 = 0;
    i64 v33 = 0;
    i64 v34 = 0;
    i64 v35 = 0;
    i64 v36 = 0;
    bool v37 = false;
    i64 v38 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v39 = notation_reader_isDone(v239, v38);
      if (v39) {
        v16 = v27;
        v17 = v28;
        v18 = v29;
        v19 = v30;
        v20 = v31;
        v21 = v32;
        v22 = v33;
        v23 = v34;
        v24 = v35;
        v25 = v36;
        v26 = v37;
        goto after_b15;
      }
      const auto [v40, v41, v42, v43] = notation_reader_specifier(v239, v38);
      i64 v45{};
      i64 v46{};
      i64 v47{};
      i64 v48{};
      i64 v49{};
      i64 v50{};
      i64 v51{};
      i64 v52{};
      i64 v53{};
      i64 v54{};
      bool v55{};
      i64 v56{};
      bool v57{};
      {
        const bool v58 = true == v41;
        if (v58) {
          i64 v60{};
          i64 v61{};
          i64 v62{};
          i64 v63{};
          i64 v64{};
          i64 v65{};
          i64 v66{};
          i64 v67{};
          i64 v68{};
          i64 v69{};
          bool v70{};
          bool v71{};
          {
            i64 v73{};
            i64 v74{};
            i64 v75{};
            i64 v76{};
            bool v77{};
            {
              const bool v78 = v40 == 89;
              if (v78) {
                const auto [v79, v80] = notation_reader_number(v238, v27, 4);
                const bool v81 = 0 <= v79;
                bool v82;
                if (v81) {
                  const bool v83 = v79 <= 9999;
                  v82 = v83;
                } else {
                  v82 = false;
                }
                v60 = v80;
                v61 = v79;
                v62 = v29;
                v63 = v30;
                v64 = v31;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v82;
                goto after_b59;
              }
              const bool v84 = v40 == 121;
              if (v84) {
                const auto [v85, v86] = notation_reader_number(v238, v27, 2);
                const bool v87 = 0 <= v85;
                bool v88;
                if (v87) {
                  const bool v89 = v85 <= 99;
                  v88 = v89;
                } else {
                  v88 = false;
                }
                const i64 v90 = add(v85, 31);
                const i64 v91 = modulus(v90, 100);
                const i64 v92 = add(v91, 1969);
                v73 = v86;
                v74 = v92;
                v75 = v34;
                v76 = v35;
                v77 = v88;
                goto after_b72;
              }
              const bool v93 = v40 == 109;
              if (v93) {
                const auto [v94, v95] = notation_reader_number(v238, v27, 2);
                const bool v96 = 1 <= v94;
                bool v97;
                if (v96) {
                  const bool v98 = v94 <= 12;
                  v97 = v98;
                } else {
                  v97 = false;
                }
                v60 = v95;
                v61 = v28;
                v62 = v94;
                v63 = v30;
                v64 = v31;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v97;
                goto after_b59;
              }
              const bool v99 = v40 == 100;
              if (v99) {
                const auto [v100, v101] = notation_reader_number(v238, v27, 2);
                const bool v102 = 1 <= v100;
                bool v103;
                if (v102) {
                  const bool v104 = v100 <= 31;
                  v103 = v104;
                } else {
                  v103 = false;
                }
                v60 = v101;
                v61 = v28;
                v62 = v29;
                v63 = v100;
                v64 = v31;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v103;
                goto after_b59;
              }
              const bool v105 = v40 == 72;
              if (v105) {
                const auto [v106, v107] = notation_reader_number(v238, v27, 2);
                const bool v108 = 0 <= v106;
                bool v109;
                if (v108) {
                  const bool v110 = v106 <= 23;
                  v109 = v110;
                } else {
                  v109 = false;
                }
                v60 = v107;
                v61 = v28;
                v62 = v29;
                v63 = v30;
                v64 = v106;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v109;
                goto after_b59;
              }
              const bool v111 = v40 == 73;
              if (v111) {
                const auto [v112, v113] = notation_reader_number(v238, v27, 2);
                const bool v114 = 1 <= v112;
                bool v115;
                if (v114) {
                  const bool v116 = v112 <= 12;
                  v115 = v116;
                } else {
                  v115 = false;
                }
                v60 = v113;
                v61 = v28;
                v62 = v29;
                v63 = v30;
                v64 = v112;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v115;
                goto after_b59;
              }
              const bool v117 = v40 == 77;
              if (v117) {
                const auto [v118, v119] = notation_reader_number(v238, v27, 2);
                const bool v120 = 0 <= v118;
                bool v121;
                if (v120) {
                  const bool v122 = v118 <= 59;
                  v121 = v122;
                } else {
                  v121 = false;
                }
                v60 = v119;
                v61 = v28;
                v62 = v29;
                v63 = v30;
                v64 = v31;
                v65 = v118;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v121;
                goto after_b59;
              }
              const bool v123 = v40 == 83;
              if (v123) {
                const auto [v124, v125] = notation_reader_number(v238, v27, 2);
                const bool v126 = 0 <= v124;
                bool v127;
                if (v126) {
                  const bool v128 = v124 <= 59;
                  v127 = v128;
                } else {
                  v127 = false;
                }
                v60 = v125;
                v61 = v28;
                v62 = v29;
                v63 = v30;
                v64 = v31;
                v65 = v32;
                v66 = v124;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v127;
                goto after_b59;
              }
              const bool v129 = v40 == 103;
              if (v129) {
                const i64 v130 = notation_reader_peek(v238, v27, 0);
                const bool v131 = notation_isDigit(v130);
                const auto [v132, v133] = notation_reader_fraction(v238, v27, 3);
                v73 = v133;
                v74 = v28;
                v75 = v132;
                v76 = v35;
                v77 = v131;
                goto after_b72;
              }
              const bool v134 = v40 == 102;
              if (v134) {
                const i64 v135 = notation_reader_peek(v238, v27, 0);
                const bool v136 = notation_isDigit(v135);
                const auto [v137, v138] = notation_reader_fraction(v238, v27, 6);
                v73 = v138;
                v74 = v28;
                v75 = v137;
                v76 = v35;
                v77 = v136;
                goto after_b72;
              }
              const bool v139 = v40 == 112;
              if (v139) {
                i64 v141{};
                i64 v142{};
                {
                  i64 v144{};
                  i64 v145 = v27;
                  i64 v146 = 0;
                  #pragma unroll 1
                  for (;;) {
                    const bool v147 = v146 < 2;
                    const bool v148 = !v147;
                    if (v148) {
                      v144 = v145;
                      goto after_b143;
                    }
                    alignas(8) static const char v149_text[40] = {
                      "AM\000\000\000\000\000\000"
                      "PM\000\000\000\000\000\000"
                    };
                    static const u64 v149_array[][2] = {
                      {0, 2}, {8, 2},
                    };
                    const u64* const v149_place = v149_array[chosen(v146, 2)];
                    const Str v149 = str_at(v149_text + v149_place[0], v149_place[1]);
                    const i64 v150 = add(v146, 1);
                    const auto [v151, v152] = notation_reader_takeWord(v238, v145, v149);
                    if (v151) {
                      v141 = v152;
                      v142 = v146;
                      goto after_b140;
                    }
                    v145 = v152;
                    v146 = v150;
                  }
                  after_b143:;
                  v141 = v144;
                  v142 = -1;
                }
                after_b140:;
                const bool v153 = 0 <= v142;
                v60 = v141;
                v61 = v28;
                v62 = v29;
                v63 = v30;
                v64 = v31;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v142;
                v70 = true;
                v71 = v153;
                goto after_b59;
              }
              const bool v154 = v40 == 97;
              const bool v155 = !v154;
              bool v156;
              if (v155) {
                const bool v157 = v40 == 65;
                v156 = v157;
              } else {
                v156 = true;
              }
              if (v156) {
                const bool v158 = v40 == 65;
                i64 v160{};
                i64 v161{};
                {
                  i64 v163{};
                  i64 v164 = v27;
                  i64 v165 = 0;
                  #pragma unroll 1
                  for (;;) {
                    const bool v166 = v165 < 7;
                    const bool v167 = !v166;
                    if (v167) {
                      v163 = v164;
                      goto after_b162;
                    }
                    alignas(8) static const char v168_text[88] = {
                      "Sunday\000\000"
                      "Monday\000\000"
                      "Tuesday\000"
                      "Wednesday\000\000\000\000\000\000\000"
                      "Thursday"
                      "Friday\000\000"
                      "Saturday"
                    };
                    static const u64 v168_array[][2] = {
                      {0, 6}, {8, 6}, {16, 7}, {24, 9}, {40, 8}, {48, 6}, {56, 8},
                    };
                    const u64* const v168_place = v168_array[chosen(v165, 7)];
                    const Str v168 = str_at(v168_text + v168_place[0], v168_place[1]);
                    const i64 v169 = add(v165, 1);
                    const bool v170 = !v158;
                    Str v171;
                    if (v170) {
                      const Str v172 = bytes_between(v168, 0, 3);
                      v171 = v172;
                    } else {
                      v171 = v168;
                    }
                    const auto [v173, v174] = notation_reader_takeWord(v238, v164, v171);
                    if (v173) {
                      v160 = v174;
                      v161 = v165;
                      goto after_b159;
                    }
                    v164 = v174;
                    v165 = v169;
                  }
                  after_b162:;
                  v160 = v163;
                  v161 = -1;
                }
                after_b159:;
                const bool v175 = 0 <= v161;
                v60 = v160;
                v61 = v28;
                v62 = v29;
                v63 = v30;
                v64 = v31;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v175;
                goto after_b59;
              }
              const bool v176 = v40 == 98;
              const bool v177 = !v176;
              bool v178;
              if (v177) {
                const bool v179 = v40 == 66;
                v178 = v179;
              } else {
                v178 = true;
              }
              if (v178) {
                const bool v180 = v40 == 66;
                i64 v182{};
                i64 v183{};
                {
                  i64 v185{};
                  i64 v186 = v27;
                  i64 v187 = 0;
                  #pragma unroll 1
                  for (;;) {
                    const bool v188 = v187 < 12;
                    const bool v189 = !v188;
                    if (v189) {
                      v185 = v186;
                      goto after_b184;
                    }
                    alignas(8) static const char v190_text[128] = {
                      "January\000"
                      "February"
                      "March\000\000\000"
                      "April\000\000\000"
                      "May\000\000\000\000\000"
                      "June\000\000\000\000"
                      "July\000\000\000\000"
                      "August\000\000"
                      "September\000\000\000\000\000\000\000"
                      "October\000"
                      "November"
                      "December"
                    };
                    static const u64 v190_array[][2] = {
                      {0, 7}, {8, 8}, {16, 5}, {24, 5}, {32, 3}, {40, 4}, {48, 4}, {56, 6},
                      {64, 9}, {80, 7}, {88, 8}, {96, 8},
                    };
                    const u64* const v190_place = v190_array[chosen(v187, 12)];
                    const Str v190 = str_at(v190_text + v190_place[0], v190_place[1]);
                    const i64 v191 = add(v187, 1);
                    const bool v192 = !v180;
                    Str v193;
                    if (v192) {
                      const Str v194 = bytes_between(v190, 0, 3);
                      v193 = v194;
                    } else {
                      v193 = v190;
                    }
                    const auto [v195, v196] = notation_reader_takeWord(v238, v186, v193);
                    if (v195) {
                      v182 = v196;
                      v183 = v187;
                      goto after_b181;
                    }
                    v186 = v196;
                    v187 = v191;
                  }
                  after_b184:;
                  v182 = v185;
                  v183 = -1;
                }
                after_b181:;
                const i64 v197 = add(v183, 1);
                const bool v198 = 0 < v197;
                v60 = v182;
                v61 = v28;
                v62 = v197;
                v63 = v30;
                v64 = v31;
                v65 = v32;
                v66 = v33;
                v67 = v34;
                v68 = v35;
                v69 = v36;
                v70 = v37;
                v71 = v198;
                goto after_b59;
              }
              const bool v199 = v40 == 122;
              if (v199) {
                const auto [v200, v201, v202] = notation_reader_offset(v238, v27);
                v73 = v202;
                v74 = v28;
                v75 = v34;
                v76 = v200;
                v77 = v201;
                goto after_b72;
              }
              v73 = v27;
              v74 = v28;
              v75 = v34;
              v76 = v35;
              v77 = false;
            }
            after_b72:;
            v60 = v73;
            v61 = v74;
            v62 = v29;
            v63 = v30;
            v64 = v31;
            v65 = v32;
            v66 = v33;
            v67 = v75;
            v68 = v76;
            v69 = v36;
            v70 = v37;
            v71 = v77;
          }
          after_b59:;
          v45 = v60;
          v46 = v61;
          v47 = v62;
          v48 = v63;
          v49 = v64;
          v50 = v65;
          v51 = v66;
          v52 = v67;
          v53 = v68;
          v54 = v69;
          v55 = v70;
          v56 = v43;
          v57 = v71;
          goto after_b44;
        }
        const bool v203 = notation_isSpace(v40);
        const bool v204 = true == v203;
        if (v204) {
          const i64 v205 = notation_reader_peek(v238, v27, 0);
          const bool v206 = notation_isSpace(v205);
          const i64 v207 = notation_reader_skipSpaces(v239, v43);
          const i64 v208 = notation_reader_skipSpaces(v238, v27);
          v45 = v208;
          v46 = v28;
          v47 = v29;
          v48 = v30;
          v49 = v31;
          v50 = v32;
          v51 = v33;
          v52 = v34;
          v53 = v35;
          v54 = v36;
          v55 = v37;
          v56 = v207;
          v57 = v206;
          goto after_b44;
        }
        const auto [v209, v210] = notation_reader_take(v238, v27, v40);
        v45 = v210;
        v46 = v28;
        v47 = v29;
        v48 = v30;
        v49 = v31;
        v50 = v32;
        v51 = v33;
        v52 = v34;
        v53 = v35;
        v54 = v36;
        v55 = v37;
        v56 = v43;
        v57 = v209;
      }
      after_b44:;
      const bool v211 = !v57;
      if (v211) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      v27 = v45;
      v28 = v46;
      v29 = v47;
      v30 = v48;
      v31 = v49;
      v32 = v50;
      v33 = v51;
      v34 = v52;
      v35 = v53;
      v36 = v54;
      v37 = v55;
      v38 = v56;
    }
    after_b15:;
    const auto [v212, v213] = notation_dayOf(v17, v18, v19);
    const auto [v214, v215] = notation_reader_ends(v238, v16);
    bool v216;
    if (v214) {
      const bool v217 = !v213;
      v216 = v217;
    } else {
      v216 = true;
    }
    const bool v218 = !v216;
    bool v219;
    if (v218) {
      bool v220;
      if (v26) {
        const bool v221 = 12 < v20;
        v220 = v221;
      } else {
        v220 = false;
      }
      v219 = v220;
    } else {
      v219 = true;
    }
    i64 v222;
    if (v219) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    } else {
      i64 v223;
      if (v26) {
        const i64 v224 = modulus(v20, 12);
        const i64 v225 = mul(v25, 12);
        const i64 v226 = add(v224, v225);
        v223 = v226;
      } else {
        v223 = v20;
      }
      v222 = v223;
    }
    const i64 v227 = mul(v212, 86400000000);
    const i64 v228 = mul(v222, 3600);
    const i64 v229 = mul(v21, 60);
    const i64 v230 = add(v228, v229);
    const i64 v231 = add(v230, v22);
    const i64 v232 = sub(v231, v24);
    const i64 v233 = mul(v232, 1000000);
    const i64 v234 = add(v227, v233);
    const i64 v235 = quotient(v23, 1000);
    const i64 v236 = add(v234, v235);
    const i64 v237 = shift_right(v236, 63);
    v2 = v236;
    v3 = v237;
  }
  after_b1:;
  return {v2, v3};
}

INLINE bool notation_reader_startsClock(Str v12, i64 v13) {
  i64 v2{};
  i64 v3 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = notation_reader_peek(v12, v13, v3);
    const bool v5 = notation_isDigit(v4);
    const bool v6 = !v5;
    if (v6) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v7 = add(v3, 1);
    v3 = v7;
  }
  after_b1:;
  const bool v8 = 0 < v2;
  bool v9;
  if (v8) {
    const i64 v10 = notation_reader_peek(v12, v13, v2);
    const bool v11 = v10 == 58;
    v9 = v11;
  } else {
    v9 = false;
  }
  return v9;
}

struct notation_reader_clock_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_reader_clock_results notation_reader_clock(Str v70, i64 v71, i64 v72) {
  i64 v2{};
  i64 v3{};
  {
    i64 v5{};
    i64 v6 = v71;
    #pragma unroll 1
    for (;;) {
      const i64 v7 = notation_reader_peek(v70, v6, 0);
      const bool v8 = v7 == 48;
      bool v9;
      if (v8) {
        const i64 v10 = notation_reader_peek(v70, v6, 1);
        const bool v11 = notation_isDigit(v10);
        v9 = v11;
      } else {
        v9 = false;
      }
      const bool v12 = !v9;
      if (v12) {
        v5 = v6;
        goto after_b4;
      }
      const auto [v13, v14] = notation_reader_next(v70, v6);
      v6 = v14;
    }
    after_b4:;
    const auto [v15, v16] = notation_reader_number(v70, v5, 2);
    const bool v17 = v15 < 0;
    const bool v18 = !v17;
    i64 v19;
    bool v20;
    if (v18) {
      const auto [v21, v22] = notation_reader_take(v70, v16, 58);
      const bool v23 = !v21;
      v19 = v22;
      v20 = v23;
    } else {
      v19 = v16;
      v20 = true;
    }
    if (v20) {
      v2 = v19;
      v3 = -1;
      goto after_b1;
    }
    const bool v24 = notation_reader_isDone(v70, v19);
    const bool v25 = !v24;
    i64 v26;
    i64 v27;
    if (v25) {
      const auto [v28, v29] = notation_reader_number(v70, v19, 2);
      v26 = v29;
      v27 = v28;
    } else {
      v26 = v19;
      v27 = 0;
    }
    const bool v30 = notation_reader_isDone(v70, v26);
    const bool v31 = !v30;
    i64 v32;
    bool v33;
    if (v31) {
      const auto [v34, v35] = notation_reader_take(v70, v26, 58);
      const bool v36 = !v34;
      v32 = v35;
      v33 = v36;
    } else {
      v32 = v26;
      v33 = false;
    }
    if (v33) {
      v2 = v32;
      v3 = -1;
      goto after_b1;
    }
    const bool v37 = notation_reader_isDone(v70, v32);
    const bool v38 = !v37;
    i64 v39;
    i64 v40;
    if (v38) {
      const auto [v41, v42] = notation_reader_number(v70, v32, 2);
      v39 = v42;
      v40 = v41;
    } else {
      v39 = v32;
      v40 = 0;
    }
    const auto [v43, v44] = notation_reader_take(v70, v39, 46);
    i64 v45;
    i64 v46;
    if (v43) {
      const auto [v47, v48] = notation_reader_fraction(v70, v44, 2147483647);
      v45 = v48;
      v46 = v47;
    } else {
      v45 = v44;
      v46 = 0;
    }
    const i64 v49 = mul(v15, 3600);
    const i64 v50 = mul(v27, 60);
    const i64 v51 = add(v49, v50);
    const i64 v52 = add(v51, v40);
    const i64 v53 = mul(v52, 1000000000);
    const i64 v54 = add(v53, v46);
    const i64 v55 = quotient(v54, v72);
    const bool v56 = v27 < 0;
    const bool v57 = !v56;
    bool v58;
    if (v57) {
      const bool v59 = 60 <= v27;
      v58 = v59;
    } else {
      v58 = true;
    }
    const bool v60 = !v58;
    bool v61;
    if (v60) {
      const bool v62 = v40 < 0;
      v61 = v62;
    } else {
      v61 = true;
    }
    const bool v63 = !v61;
    bool v64;
    if (v63) {
      const bool v65 = 60 <= v40;
      v64 = v65;
    } else {
      v64 = true;
    }
    const bool v66 = !v64;
    bool v67;
    if (v66) {
      const i64 v68 = quotient(86400000000000, v72);
      const bool v69 = v68 < v55;
      v67 = v69;
    } else {
      v67 = true;
    }
    if (v67) {
      v2 = v45;
      v3 = -1;
      goto after_b1;
    }
    v2 = v45;
    v3 = v55;
  }
  after_b1:;
  return {v3, v2};
}

OUT_OF_LINE bool notation_namesHalfOfDay(Str v22, i64 v23) {
  bool v2{};
  {
    const i64 v3 = notation_reader_skipSpaces(v22, v23);
    const auto [v4, v5] = notation_reader_takeWord(v22, v3, str("a"));
    const bool v6 = !v4;
    i64 v7;
    bool v8;
    if (v6) {
      const auto [v9, v10] = notation_reader_takeWord(v22, v5, str("p"));
      const bool v11 = !v9;
      v7 = v10;
      v8 = v11;
    } else {
      v7 = v5;
      v8 = false;
    }
    if (v8) {
      v2 = false;
      goto after_b1;
    }
    const auto [v12, v13] = notation_reader_take(v22, v7, 46);
    const auto [v14, v15] = notation_reader_takeWord(v22, v13, str("m"));
    bool v16;
    if (v14) {
      const i64 v17 = notation_reader_peek(v22, v15, 0);
      const i64 v18 = v17 | 32;
      const i64 v19 = sub(v18, 97);
      const i64 v20 = v19 & 255;
      const bool v21 = 26 <= v20;
      v16 = v21;
    } else {
      v16 = false;
    }
    v2 = v16;
  }
  after_b1:;
  return v2;
}

struct notation_reader_timeOfDay_results { i64 r0; i64 r1; i64 r2; };
INLINE notation_reader_timeOfDay_results notation_reader_timeOfDay(Str v25, i64 v26, i64 v27, i64 v28) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const auto [v5, v6] = notation_reader_clock(v25, v26, v28);
    const bool v7 = v5 < 0;
    const bool v8 = !v7;
    bool v9;
    if (v8) {
      const bool v10 = notation_namesHalfOfDay(v25, v6);
      v9 = v10;
    } else {
      v9 = true;
    }
    if (v9) {
      v2 = v6;
      v3 = 0;
      v4 = 9223372036854710272;
      goto after_b1;
    }
    const bool v11 = v27 == 4;
    i64 v12;
    bool v13;
    if (v11) {
      const auto [v14, v15] = notation_reader_ends(v25, v6);
      const bool v16 = !v14;
      v12 = v15;
      v13 = v16;
    } else {
      v12 = v6;
      v13 = false;
    }
    i64 v17;
    if (v13) {
      const auto [v18, v19, v20] = notation_reader_offset(v25, v12);
      const bool v21 = !v19;
      if (v21) {
        v2 = v20;
        v3 = 0;
        v4 = 9223372036854710272;
        goto after_b1;
      }
      const bool v22 = v18 == 0;
      const bool v23 = !v22;
      if (v23) {
        v2 = v20;
        v3 = 1;
        v4 = 9223372036854710272;
        goto after_b1;
      }
      v17 = v20;
    } else {
      v17 = v12;
    }
    const i64 v24 = shift_right(v5, 63);
    v2 = v17;
    v3 = v5;
    v4 = v24;
  }
  after_b1:;
  return {v3, v4, v2};
}

struct notation_reader_date_results { i64 r0; bool r1; i64 r2; };
OUT_OF_LINE notation_reader_date_results notation_reader_date(Str v72, i64 v73, bool v74) {
  i64 v2{};
  i64 v3{};
  bool v4{};
  {
    i64 v6{};
    i64 v7 = v73;
    #pragma unroll 1
    for (;;) {
      const i64 v8 = notation_reader_peek(v72, v7, 0);
      const bool v9 = v8 == 48;
      bool v10;
      if (v9) {
        const i64 v11 = notation_reader_peek(v72, v7, 1);
        const bool v12 = notation_isDigit(v11);
        v10 = v12;
      } else {
        v10 = false;
      }
      const bool v13 = !v10;
      if (v13) {
        v6 = v7;
        goto after_b5;
      }
      const auto [v14, v15] = notation_reader_next(v72, v7);
      v7 = v15;
    }
    after_b5:;
    const auto [v16, v17] = notation_reader_number(v72, v6, 7);
    const i64 v18 = notation_reader_peek(v72, v17, 0);
    const bool v19 = v18 == 45;
    const bool v20 = !v19;
    bool v21;
    if (v20) {
      const bool v22 = v18 == 47;
      const bool v23 = !v22;
      v21 = v23;
    } else {
      v21 = false;
    }
    bool v24;
    if (v21) {
      const bool v25 = v18 == 92;
      const bool v26 = !v25;
      v24 = v26;
    } else {
      v24 = false;
    }
    bool v27;
    if (v24) {
      const bool v28 = v18 == 32;
      const bool v29 = !v28;
      v27 = v29;
    } else {
      v27 = false;
    }
    if (v27) {
      v2 = v17;
      v3 = 0;
      v4 = false;
      goto after_b1;
    }
    const auto [v30, v31] = notation_reader_next(v72, v17);
    const auto [v32, v33] = notation_reader_number(v72, v31, 2);
    const auto [v34, v35] = notation_reader_take(v72, v33, v18);
    const auto [v36, v37] = notation_reader_number(v72, v35, 2);
    const i64 v38 = notation_reader_peek(v72, v37, 0);
    const bool v39 = notation_isSpace(v38);
    i64 v40;
    bool v41;
    i64 v42;
    if (v39) {
      const auto [v43, v44] = notation_reader_next(v72, v37);
      const auto [v45, v46] = notation_reader_take(v72, v44, 40);
      i64 v47;
      bool v48;
      if (v45) {
        const auto [v49, v50] = notation_reader_takeWord(v72, v46, str("bc"));
        v47 = v50;
        v48 = v49;
      } else {
        v47 = v46;
        v48 = false;
      }
      i64 v51;
      bool v52;
      if (v48) {
        const auto [v53, v54] = notation_reader_take(v72, v47, 41);
        v51 = v54;
        v52 = v53;
      } else {
        v51 = v47;
        v52 = false;
      }
      i64 v55;
      bool v56;
      i64 v57;
      if (v52) {
        bool v58;
        if (v34) {
          const bool v59 = 0 < v16;
          v58 = v59;
        } else {
          v58 = false;
        }
        bool v60;
        if (v58) {
          const bool v61 = !v74;
          v60 = v61;
        } else {
          v60 = false;
        }
        const i64 v62 = sub(1, v16);
        v55 = v51;
        v56 = v60;
        v57 = v62;
      } else {
        v55 = v37;
        v56 = v34;
        v57 = v16;
      }
      v40 = v55;
      v41 = v56;
      v42 = v57;
    } else {
      v40 = v37;
      v41 = v34;
      v42 = v16;
    }
    i64 v63;
    if (v74) {
      const i64 v64 = sub(0, v42);
      v63 = v64;
    } else {
      v63 = v42;
    }
    const auto [v65, v66] = notation_dayOf(v63, v32, v36);
    bool v67;
    if (v41) {
      v67 = v66;
    } else {
      v67 = false;
    }
    bool v68;
    if (v67) {
      const i64 v69 = notation_reader_peek(v72, v40, 0);
      const bool v70 = notation_isDigit(v69);
      const bool v71 = !v70;
      v68 = v71;
    } else {
      v68 = false;
    }
    v2 = v40;
    v3 = v65;
    v4 = v68;
  }
  after_b1:;
  return {v3, v4, v2};
}

INLINE bool notation_isZoneByte(i64 v14) {
  const bool v1 = notation_isWordByte(v14);
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const bool v4 = v14 == 47;
    v3 = v4;
  } else {
    v3 = true;
  }
  const bool v5 = !v3;
  bool v6;
  if (v5) {
    const bool v7 = v14 == 43;
    v6 = v7;
  } else {
    v6 = true;
  }
  const bool v8 = !v6;
  bool v9;
  if (v8) {
    const bool v10 = v14 == 45;
    v9 = v10;
  } else {
    v9 = true;
  }
  const bool v11 = !v9;
  bool v12;
  if (v11) {
    const bool v13 = v14 == 58;
    v12 = v13;
  } else {
    v12 = true;
  }
  return v12;
}

struct notation_reader_zone_results { i64 r0; Str r1; bool r2; i64 r3; };
OUT_OF_LINE notation_reader_zone_results notation_reader_zone(Str v31, i64 v32) {
  i64 v2{};
  i64 v3{};
  Str v4{};
  bool v5{};
  {
    const bool v6 = notation_reader_isDone(v31, v32);
    const bool v7 = !v6;
    i64 v8;
    bool v9;
    if (v7) {
      const auto [v10, v11] = notation_reader_take(v31, v32, 90);
      v8 = v11;
      v9 = v10;
    } else {
      v8 = v32;
      v9 = true;
    }
    const bool v12 = true == v9;
    if (v12) {
      v2 = v8;
      v3 = 0;
      v4 = str("");
      v5 = true;
      goto after_b1;
    }
    const auto [v13, v14] = notation_reader_take(v31, v8, 32);
    const bool v15 = true == v13;
    if (v15) {
      i64 v17{};
      i64 v18 = v14;
      #pragma unroll 1
      for (;;) {
        const i64 v19 = notation_reader_peek(v31, v18, 0);
        const bool v20 = notation_isZoneByte(v19);
        const bool v21 = !v20;
        if (v21) {
          v17 = v18;
          goto after_b16;
        }
        const i64 v22 = add(v18, 1);
        v18 = v22;
      }
      after_b16:;
      const Str v23 = bytes_between(v31, v14, v17);
      v2 = v17;
      v3 = 0;
      v4 = v23;
      v5 = true;
      goto after_b1;
    }
    const auto [v24, v25, v26] = notation_reader_offset(v31, v14);
    v2 = v26;
    v3 = v24;
    v4 = str("");
    v5 = v25;
  }
  after_b1:;
  i64 v27;
  bool v28;
  if (v5) {
    const auto [v29, v30] = notation_reader_ends(v31, v2);
    v27 = v30;
    v28 = v29;
  } else {
    v27 = v2;
    v28 = false;
  }
  return {v3, v4, v28, v27};
}

OUT_OF_LINE bool notation_isUTC(Str v12) {
  const auto [v1, v2] = notation_reader_takeWord(v12, 0, str("etc/"));
  const auto [v3, v4] = notation_reader_takeWord(v12, v2, str("utc"));
  const bool v5 = !v3;
  i64 v6;
  bool v7;
  if (v5) {
    const auto [v8, v9] = notation_reader_takeWord(v12, v4, str("gmt"));
    v6 = v9;
    v7 = v8;
  } else {
    v6 = v4;
    v7 = true;
  }
  bool v10;
  if (v7) {
    const bool v11 = notation_reader_isDone(v12, v6);
    v10 = v11;
  } else {
    v10 = false;
  }
  return v10;
}

struct notation_reader_afterDate_results { i64 r0; i64 r1; i64 r2; };
OUT_OF_LINE notation_reader_afterDate_results notation_reader_afterDate(Str v82, i64 v83, i64 v84, i64 v85, i64 v86) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const auto [v5, v6] = notation_reader_take(v82, v83, 84);
    const i64 v7 = notation_reader_skipSpaces(v82, v6);
    i64 v9{};
    i64 v10 = v7;
    #pragma unroll 1
    for (;;) {
      const i64 v11 = notation_reader_peek(v82, v10, 0);
      const bool v12 = notation_isDigit(v11);
      const bool v13 = !v12;
      bool v14;
      if (v13) {
        const i64 v15 = notation_reader_peek(v82, v10, 0);
        const bool v16 = v15 == 58;
        v14 = v16;
      } else {
        v14 = true;
      }
      const bool v17 = !v14;
      bool v18;
      if (v17) {
        const i64 v19 = notation_reader_peek(v82, v10, 0);
        const bool v20 = v19 == 46;
        v18 = v20;
      } else {
        v18 = true;
      }
      const bool v21 = !v18;
      if (v21) {
        v9 = v10;
        goto after_b8;
      }
      const i64 v22 = add(v10, 1);
      v10 = v22;
    }
    after_b8:;
    const Str v23 = bytes_between(v82, 0, v9);
    const auto [v24, v25] = notation_reader_clock(v23, v7, v86);
    const bool v26 = v85 == 0;
    const bool v27 = !v26;
    bool v28;
    if (v27) {
      const bool v29 = notation_namesHalfOfDay(v82, v9);
      v28 = v29;
    } else {
      v28 = false;
    }
    if (v28) {
      v2 = v9;
      v3 = 0;
      v4 = 9223372036854710272;
      goto after_b1;
    }
    const auto [v30, v31, v32, v33] = notation_reader_zone(v82, v9);
    const bool v34 = v24 < 0;
    const bool v35 = !v34;
    bool v36;
    if (v35) {
      const bool v37 = notation_reader_isDone(v23, v25);
      const bool v38 = !v37;
      v36 = v38;
    } else {
      v36 = true;
    }
    const bool v39 = !v36;
    bool v40;
    if (v39) {
      const bool v41 = !v32;
      v40 = v41;
    } else {
      v40 = true;
    }
    if (v40) {
      v2 = v33;
      v3 = 0;
      v4 = 9223372036854710272;
      goto after_b1;
    }
    const bool v42 = v85 == 2;
    const bool v43 = !v42;
    bool v44;
    if (v43) {
      const bool v45 = v85 == 4;
      v44 = v45;
    } else {
      v44 = true;
    }
    i64 v46;
    if (v44) {
      const bool v47 = equal(v31, str(""));
      const bool v48 = !v47;
      bool v49;
      if (v48) {
        const bool v50 = notation_isUTC(v31);
        const bool v51 = !v50;
        v49 = v51;
      } else {
        v49 = false;
      }
      if (v49) {
        v2 = v33;
        v3 = 1;
        v4 = 9223372036854710272;
        goto after_b1;
      }
      const i64 v52 = mul(v30, 1000000000);
      const i64 v53 = quotient(v52, v86);
      const i64 v54 = sub(v24, v53);
      v46 = v54;
    } else {
      v46 = v24;
    }
    const i64 v55 = quotient(86400000000000, v86);
    const bool v56 = true == v26;
    if (v56) {
      const i64 v57 = shift_right(v84, 63);
      v2 = v33;
      v3 = v84;
      v4 = v57;
      goto after_b1;
    }
    const bool v58 = 3 <= v85;
    const bool v59 = true == v58;
    if (v59) {
      const i64 v60 = modulus(v46, v55);
      const i64 v61 = add(v60, v55);
      const i64 v62 = modulus(v61, v55);
      const i64 v63 = shift_right(v62, 63);
      v2 = v33;
      v3 = v62;
      v4 = v63;
      goto after_b1;
    }
    const i64 v64 = shift_right(v84, 63);
    const i64 v65 = shift_right(v55, 63);
    const i64 v66 = mul_high(v84, v55);
    const i64 v67 = mul(v84, v55);
    const i64 v68 = mul(v64, v55);
    const i64 v69 = add(v66, v68);
    const i64 v70 = mul(v84, v65);
    const i64 v71 = add(v69, v70);
    const i64 v72 = shift_right(v46, 63);
    const i64 v73 = add(v67, v46);
    const i64 v74 = v73 ^ i64(SIGN);
    const i64 v75 = v67 ^ i64(SIGN);
    const bool v76 = v74 < v75;
    const bool v77 = !v76;
    bool v78;
    if (v77) {
      v78 = false;
    } else {
      v78 = true;
    }
    i64 v79;
    if (v78) {
      v79 = 1;
    } else {
      v79 = 0;
    }
    const i64 v80 = add(v71, v72);
    const i64 v81 = add(v80, v79);
    v2 = v33;
    v3 = v73;
    v4 = v81;
  }
  after_b1:;
  return {v3, v4, v2};
}

struct notation_ParseMoment_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_ParseMoment_results notation_ParseMoment(Str v53, i64 v54, bool v55) {
  i64 v2{};
  i64 v3{};
  {
    i64 v4;
    if (v55) {
      v4 = 1;
    } else {
      v4 = 1000;
    }
    const i64 v5 = notation_reader_skipSpaces(v53, 0);
    const bool v6 = 3 <= v54;
    bool v7;
    if (v6) {
      const bool v8 = notation_reader_startsClock(v53, v5);
      v7 = v8;
    } else {
      v7 = false;
    }
    if (v7) {
      const auto [v9, v10, v11] = notation_reader_timeOfDay(v53, v5, v54, v4);
      v2 = v9;
      v3 = v10;
      goto after_b1;
    }
    const i64 v12 = notation_reader_peek(v53, v5, 0);
    const bool v13 = notation_isDigit(v12);
    const bool v14 = !v13;
    bool v15;
    if (v14) {
      const i64 v16 = notation_reader_peek(v53, v5, 0);
      const bool v17 = v16 == 45;
      bool v18;
      if (v17) {
        const i64 v19 = notation_reader_peek(v53, v5, 1);
        const bool v20 = notation_isDigit(v19);
        v18 = v20;
      } else {
        v18 = false;
      }
      v15 = v18;
    } else {
      v15 = true;
    }
    const bool v21 = !v15;
    if (v21) {
      const auto [v22, v23, v24] = notation_reader_namedMoment(v53, v5, true);
      bool v25;
      if (v6) {
        const bool v26 = v22 == 0;
        const bool v27 = v23 == 0;
        const bool v28 = v26 && v27;
        const bool v29 = !v28;
        v25 = v29;
      } else {
        v25 = false;
      }
      if (v25) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      v2 = v22;
      v3 = v23;
      goto after_b1;
    }
    const auto [v30, v31] = notation_reader_take(v53, v5, 45);
    const auto [v32, v33, v34] = notation_reader_date(v53, v31, v30);
    bool v35;
    if (v33) {
      bool v36;
      if (v6) {
        const i64 v37 = sub(0, v32);
        const bool v38 = v32 < v37;
        const i64 v39 = v38 ? v37 : v32;
        const bool v40 = 106751991 < v39;
        v36 = v40;
      } else {
        v36 = false;
      }
      v35 = v36;
    } else {
      v35 = true;
    }
    if (v35) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v41 = notation_reader_isDone(v53, v34);
    const bool v42 = !v41;
    bool v43;
    if (v42) {
      const bool v44 = v54 == 0;
      bool v45;
      if (v44) {
        const auto [v46, v47] = notation_reader_ends(v53, v34);
        v45 = v46;
      } else {
        v45 = false;
      }
      v43 = v45;
    } else {
      v43 = true;
    }
    Str v48;
    i64 v49;
    if (v43) {
      v48 = str("0:0");
      v49 = 0;
    } else {
      v48 = v53;
      v49 = v34;
    }
    const auto [v50, v51, v52] = notation_reader_afterDate(v48, v49, v32, v54, v4);
    v2 = v50;
    v3 = v51;
  }
  after_b1:;
  return {v2, v3};
}

struct notation_ParseUUID_results { i64 r0; i64 r1; };
OUT_OF_LINE notation_ParseUUID_results notation_ParseUUID(Str v64) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = size(v64);
    const bool v5 = 2 <= v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v64, 0);
      const bool v8 = v7 == 123;
      v6 = v8;
    } else {
      v6 = false;
    }
    bool v9;
    if (v6) {
      const i64 v10 = sub(v4, 1);
      const i64 v11 = byte_at(v64, v10);
      const bool v12 = v11 == 125;
      v9 = v12;
    } else {
      v9 = false;
    }
    Str v13;
    if (v9) {
      const i64 v14 = sub(v4, 1);
      const Str v15 = bytes_between(v64, 1, v14);
      v13 = v15;
    } else {
      v13 = v64;
    }
    const i64 v16 = size(v13);
    i64 v18{};
    i64 v19{};
    i64 v20{};
    i64 v21 = 0;
    i64 v22 = 0;
    i64 v23 = 0;
    i64 v24 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v25 = v24 < v16;
      const bool v26 = !v25;
      if (v26) {
        v18 = v21;
        v19 = v22;
        v20 = v23;
        goto after_b17;
      }
      const i64 v27 = byte_at(v13, v24);
      const i64 v28 = add(v24, 1);
      const i64 v29 = notation_hexDigit(v27);
      const bool v30 = 0 <= v29;
      i64 v31;
      i64 v32;
      i64 v33;
      if (v30) {
        const i64 v34 = mul_high(v21, 16);
        const i64 v35 = mul(v21, 16);
        const i64 v36 = mul(v22, 16);
        const i64 v37 = add(v34, v36);
        const i64 v38 = mul(v21, 0);
        const i64 v39 = add(v37, v38);
        const i64 v40 = shift_right(v29, 63);
        const i64 v41 = add(v35, v29);
        const i64 v42 = v41 ^ i64(SIGN);
        const i64 v43 = v35 ^ i64(SIGN);
        const bool v44 = v42 < v43;
        const bool v45 = !v44;
        bool v46;
        if (v45) {
          v46 = false;
        } else {
          v46 = true;
        }
        i64 v47;
        if (v46) {
          v47 = 1;
        } else {
          v47 = 0;
        }
        const i64 v48 = add(v39, v40);
        const i64 v49 = add(v48, v47);
        const i64 v50 = add(v23, 1);
        v31 = v41;
        v32 = v49;
        v33 = v50;
      } else {
        const bool v51 = v27 == 45;
        const bool v52 = !v51;
        if (v52) {
          v2 = 0;
          v3 = 9223372036854710272;
          goto after_b1;
        }
        v31 = v21;
        v32 = v22;
        v33 = v23;
      }
      v21 = v31;
      v22 = v32;
      v23 = v33;
      v24 = v28;
    }
    after_b17:;
    const bool v53 = v20 == 32;
    const bool v54 = !v53;
    if (v54) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const i64 v55 = v18 ^ i64(SIGN);
    const bool v56 = v55 < v55;
    const bool v57 = !v56;
    bool v58;
    if (v57) {
      v58 = false;
    } else {
      v58 = true;
    }
    i64 v59;
    if (v58) {
      v59 = 1;
    } else {
      v59 = 0;
    }
    const i64 v60 = add(v19, i64(SIGN));
    const i64 v61 = add(v60, v59);
    const auto [v62, v63] = notation_unlessVerdict(v18, v61);
    v2 = v62;
    v3 = v63;
  }
  after_b1:;
  return {v2, v3};
}

OUT_OF_LINE i64 notation_WrittenZone(Str v32) {
  i64 v2{};
  {
    const i64 v3 = notation_reader_skipSpaces(v32, 0);
    const auto [v4, v5] = notation_reader_take(v32, v3, 45);
    const auto [v6, v7, v8] = notation_reader_date(v32, v5, v4);
    const bool v9 = !v7;
    if (v9) {
      v2 = -1;
      goto after_b1;
    }
    const auto [v10, v11] = notation_reader_take(v32, v8, 84);
    const i64 v12 = notation_reader_skipSpaces(v32, v11);
    i64 v14{};
    i64 v15 = v12;
    #pragma unroll 1
    for (;;) {
      const i64 v16 = notation_reader_peek(v32, v15, 0);
      const bool v17 = notation_isDigit(v16);
      const bool v18 = !v17;
      bool v19;
      if (v18) {
        const i64 v20 = notation_reader_peek(v32, v15, 0);
        const bool v21 = v20 == 58;
        v19 = v21;
      } else {
        v19 = true;
      }
      const bool v22 = !v19;
      bool v23;
      if (v22) {
        const i64 v24 = notation_reader_peek(v32, v15, 0);
        const bool v25 = v24 == 46;
        v23 = v25;
      } else {
        v23 = true;
      }
      const bool v26 = !v23;
      if (v26) {
        v14 = v15;
        goto after_b13;
      }
      const i64 v27 = add(v15, 1);
      v15 = v27;
    }
    after_b13:;
    const auto [v28, v29] = notation_reader_ends(v32, v14);
    if (v28) {
      v2 = 0;
      goto after_b1;
    }
    const auto [v30, v31] = notation_reader_take(v32, v14, 32);
    if (v30) {
      v2 = v31;
      goto after_b1;
    }
    v2 = -1;
  }
  after_b1:;
  return v2;
}
