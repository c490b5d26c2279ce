// Code generated from internal/scalar/json by make golden. DO NOT EDIT.
#pragma once
#include "json_parts.cuh"

INLINE bool json_isSpace(i64 v13) {
  const bool v1 = v13 <= 32;
  bool v2;
  if (v1) {
    const bool v3 = v13 == 32;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const bool v6 = v13 == 10;
      v5 = v6;
    } else {
      v5 = true;
    }
    const bool v7 = !v5;
    bool v8;
    if (v7) {
      const bool v9 = v13 == 13;
      v8 = v9;
    } else {
      v8 = true;
    }
    const bool v10 = !v8;
    bool v11;
    if (v10) {
      const bool v12 = v13 == 9;
      v11 = v12;
    } else {
      v11 = true;
    }
    v2 = v11;
  } else {
    v2 = false;
  }
  return v2;
}

struct json_nextByte_results { i64 r0; i64 r1; };
INLINE json_nextByte_results json_nextByte(Str v10, i64 v11) {
  i64 v2{};
  i64 v3{};
  {
    i64 v5 = v11;
    #pragma unroll 1
    for (;;) {
      const i64 v6 = byte_at(v10, v5);
      const bool v7 = json_isSpace(v6);
      const bool v8 = !v7;
      if (v8) {
        v2 = v5;
        v3 = v6;
        goto after_b1;
      }
      const i64 v9 = add(v5, 1);
      v5 = v9;
    }
    v2 = 0;
    v3 = 0;
  }
  after_b1:;
  return {v2, v3};
}

INLINE bool json_opens(i64 v3) {
  const i64 v1 = v3 | 32;
  const bool v2 = v1 == 123;
  return v2;
}

INLINE bool json_closes(i64 v3) {
  const i64 v1 = v3 | 32;
  const bool v2 = v1 == 125;
  return v2;
}

INLINE i64 json_flagSpecial(i64 v9) {
  const i64 v1 = v9 ^ 144680345676153346;
  const i64 v2 = sub(v1, 2387225703656530209);
  const i64 v3 = v9 ^ 6655295901103053916;
  const i64 v4 = sub(v3, 72340172838076673);
  const i64 v5 = v2 | v4;
  const i64 v6 = v9 ^ -1;
  const i64 v7 = v5 & v6;
  const i64 v8 = v7 & -9187201950435737472;
  return v8;
}

INLINE i64 json_firstFlagged(i64 v6) {
  const i64 v1 = sub(v6, 1);
  const i64 v2 = v6 ^ -1;
  const i64 v3 = v1 & v2;
  const i64 v4 = ones_count(v3);
  const i64 v5 = shift_right(v4, 3);
  return v5;
}

INLINE i64 json_malformed(Str v3) {
  const i64 v1 = size(v3);
  const i64 v2 = add(v1, 1);
  return v2;
}

INLINE bool json_isDigit(i64 v4) {
  const i64 v1 = sub(v4, 48);
  const i64 v2 = v1 & 255;
  const bool v3 = v2 < 10;
  return v3;
}

INLINE i64 json_codeUnit(Str v36, i64 v37) {
  i64 v2{};
  {
    const i64 v3 = json_word(v36, v37);
    const i64 v4 = v3 & 65535;
    const bool v5 = v4 == 30044;
    const bool v6 = !v5;
    if (v6) {
      v2 = -1;
      goto after_b1;
    }
    i64 v8{};
    i64 v9 = 0;
    i64 v10 = 16;
    for (;;) {
      const bool v11 = v10 < 48;
      const bool v12 = !v11;
      if (v12) {
        v8 = v9;
        goto after_b7;
      }
      const i64 v13 = v10 & 63;
      const bool v14 = outside(v13, 0, 63);
      const i64 v15 = shift_unsigned(v3, v13);
      const i64 v16 = v14 ? 0 : v15;
      const i64 v17 = v16 & 255;
      i64 v19{};
      {
        const bool v20 = json_isDigit(v17);
        const bool v21 = true == v20;
        if (v21) {
          const i64 v22 = shift_left(v9, 4);
          const i64 v23 = sub(v17, 48);
          const i64 v24 = v23 & 255;
          const i64 v25 = v22 | v24;
          v19 = v25;
          goto after_b18;
        }
        const i64 v26 = v17 | 32;
        const i64 v27 = sub(v26, 97);
        const i64 v28 = v27 & 255;
        const bool v29 = v28 < 6;
        const bool v30 = true == v29;
        if (v30) {
          const i64 v31 = shift_left(v9, 4);
          const i64 v32 = add(v28, 10);
          const i64 v33 = v32 & 255;
          const i64 v34 = v31 | v33;
          v19 = v34;
          goto after_b18;
        }
        v2 = -1;
        goto after_b1;
      }
      after_b18:;
      const i64 v35 = add(v10, 8);
      v9 = v19;
      v10 = v35;
    }
    after_b7:;
    v2 = v8;
  }
  after_b1:;
  return v2;
}

struct json_escape_results { i64 r0; i64 r1; };
OUT_OF_LINE json_escape_results json_escape(Str v51, i64 v52) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = byte_at(v51, v52);
    const bool v5 = v4 == 92;
    const bool v6 = !v5;
    if (v6) {
      const i64 v7 = json_malformed(v51);
      v2 = 0;
      v3 = v7;
      goto after_b1;
    }
    const i64 v8 = add(v52, 1);
    const i64 v9 = byte_at(v51, v8);
    const bool v10 = v9 == 34;
    const bool v11 = !v10;
    bool v12;
    if (v11) {
      const bool v13 = v9 == 92;
      v12 = v13;
    } else {
      v12 = true;
    }
    const bool v14 = !v12;
    bool v15;
    if (v14) {
      const bool v16 = v9 == 47;
      v15 = v16;
    } else {
      v15 = true;
    }
    if (v15) {
      const i64 v17 = add(v52, 2);
      v2 = v9;
      v3 = v17;
      goto after_b1;
    }
    const bool v18 = v9 == 98;
    if (v18) {
      const i64 v19 = add(v52, 2);
      v2 = 8;
      v3 = v19;
      goto after_b1;
    }
    const bool v20 = v9 == 102;
    if (v20) {
      const i64 v21 = add(v52, 2);
      v2 = 12;
      v3 = v21;
      goto after_b1;
    }
    const bool v22 = v9 == 110;
    if (v22) {
      const i64 v23 = add(v52, 2);
      v2 = 10;
      v3 = v23;
      goto after_b1;
    }
    const bool v24 = v9 == 114;
    if (v24) {
      const i64 v25 = add(v52, 2);
      v2 = 13;
      v3 = v25;
      goto after_b1;
    }
    const bool v26 = v9 == 116;
    if (v26) {
      const i64 v27 = add(v52, 2);
      v2 = 9;
      v3 = v27;
      goto after_b1;
    }
    const i64 v28 = json_codeUnit(v51, v52);
    const bool v29 = v28 < 0;
    const bool v30 = !v29;
    bool v31;
    if (v30) {
      const i64 v32 = shift_right(v28, 10);
      const bool v33 = v32 == 55;
      v31 = v33;
    } else {
      v31 = true;
    }
    if (v31) {
      const i64 v34 = json_malformed(v51);
      v2 = 0;
      v3 = v34;
      goto after_b1;
    }
    const i64 v35 = shift_right(v28, 10);
    const bool v36 = v35 == 54;
    const bool v37 = !v36;
    if (v37) {
      const i64 v38 = add(v52, 6);
      v2 = v28;
      v3 = v38;
      goto after_b1;
    }
    const i64 v39 = add(v52, 6);
    const i64 v40 = json_codeUnit(v51, v39);
    const i64 v41 = shift_right(v40, 10);
    const bool v42 = v41 == 55;
    const bool v43 = !v42;
    if (v43) {
      const i64 v44 = json_malformed(v51);
      v2 = 0;
      v3 = v44;
      goto after_b1;
    }
    const i64 v45 = v28 & 1023;
    const i64 v46 = shift_left(v45, 10);
    const i64 v47 = add(65536, v46);
    const i64 v48 = v40 & 1023;
    const i64 v49 = add(v47, v48);
    const i64 v50 = add(v52, 12);
    v2 = v49;
    v3 = v50;
  }
  after_b1:;
  return {v2, v3};
}

struct json_stringEnd_results { i64 r0; bool r1; };
INLINE json_stringEnd_results json_stringEnd(Str v29, i64 v30) {
  i64 v2{};
  bool v3{};
  {
    const i64 v4 = add(v30, 1);
    bool v6 = false;
    i64 v7 = v4;
    #pragma unroll 1
    for (;;) {
      bool v9{};
      i64 v10{};
      {
        const i64 v11 = json_word(v29, v7);
        const i64 v12 = json_flagSpecial(v11);
        const bool v13 = v12 == 0;
        if (v13) {
          const i64 v14 = add(v7, 8);
          v9 = v6;
          v10 = v14;
          goto after_b8;
        }
        const i64 v15 = json_firstFlagged(v12);
        const i64 v16 = add(v7, v15);
        const i64 v17 = mul(8, v15);
        const i64 v18 = v17 & 63;
        const bool v19 = outside(v18, 0, 63);
        const i64 v20 = shift_unsigned(v11, v18);
        const i64 v21 = v19 ? 0 : v20;
        const i64 v22 = v21 & 255;
        const bool v23 = v22 == 34;
        if (v23) {
          const i64 v24 = add(v16, 1);
          v2 = v24;
          v3 = v6;
          goto after_b1;
        }
        const auto [v25, v26] = json_escape(v29, v16);
        const i64 v27 = size(v29);
        const bool v28 = v27 < v26;
        if (v28) {
          v2 = v26;
          v3 = true;
          goto after_b1;
        }
        v9 = true;
        v10 = v26;
      }
      after_b8:;
      v6 = v9;
      v7 = v10;
    }
    v2 = 0;
    v3 = false;
  }
  after_b1:;
  return {v2, v3};
}

INLINE i64 json_flagEqual(i64 v7, i64 v8) {
  const i64 v1 = mul(v8, 72340172838076673);
  const i64 v2 = v7 ^ v1;
  const i64 v3 = sub(v2, 72340172838076673);
  const i64 v4 = v7 ^ -1;
  const i64 v5 = v3 & v4;
  const i64 v6 = v5 & -9187201950435737472;
  return v6;
}

OUT_OF_LINE i64 json_containerEnd(Str v37, i64 v38) {
  i64 v2{};
  i64 v3 = v38;
  i64 v4 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v5 = size(v37);
    const bool v6 = v3 < v5;
    const bool v7 = !v6;
    if (v7) {
      v2 = v3;
      goto after_b1;
    }
    i64 v9{};
    i64 v10{};
    {
      const i64 v11 = json_word(v37, v3);
      const i64 v12 = v11 | 2314885530818453536;
      const i64 v13 = json_flagEqual(v12, 34);
      const i64 v14 = json_flagEqual(v12, 123);
      const i64 v15 = v13 | v14;
      const i64 v16 = json_flagEqual(v12, 125);
      const i64 v17 = v15 | v16;
      const i64 v18 = json_firstFlagged(v17);
      const i64 v19 = add(v3, v18);
      const bool v20 = v18 == 8;
      if (v20) {
        v9 = v19;
        v10 = v4;
        goto after_b8;
      }
      const i64 v21 = mul(8, v18);
      const i64 v22 = v21 & 63;
      const bool v23 = outside(v22, 0, 63);
      const i64 v24 = shift_unsigned(v12, v22);
      const i64 v25 = v23 ? 0 : v24;
      const i64 v26 = v25 & 255;
      i64 v28{};
      {
        const bool v29 = v26 == 34;
        if (v29) {
          const auto [v30, v31] = json_stringEnd(v37, v19);
          v9 = v30;
          v10 = v4;
          goto after_b8;
        }
        const bool v32 = v26 == 123;
        if (v32) {
          const i64 v33 = add(v4, 1);
          v28 = v33;
          goto after_b27;
        }
        const i64 v34 = sub(v4, 1);
        v28 = v34;
      }
      after_b27:;
      const i64 v35 = add(v19, 1);
      const bool v36 = v28 == 0;
      if (v36) {
        v2 = v35;
        goto after_b1;
      }
      v9 = v35;
      v10 = v28;
    }
    after_b8:;
    v3 = v9;
    v4 = v10;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_digitsEnd(Str v18, i64 v19) {
  i64 v2{};
  {
    i64 v4 = v19;
    #pragma unroll 1
    for (;;) {
      i64 v6{};
      {
        const i64 v7 = json_word(v18, v4);
        const i64 v8 = sub(v7, 3472328296227680304);
        const i64 v9 = add(v7, 5063812098665367110);
        const i64 v10 = v8 | v9;
        const i64 v11 = v10 & -9187201950435737472;
        const bool v12 = v11 == 0;
        if (v12) {
          const i64 v13 = add(v4, 8);
          v6 = v13;
          goto after_b5;
        }
        const i64 v14 = json_firstFlagged(v11);
        const i64 v15 = add(v4, v14);
        const bool v16 = v15 == v19;
        if (v16) {
          const i64 v17 = json_malformed(v18);
          v2 = v17;
          goto after_b1;
        }
        v2 = v15;
        goto after_b1;
      }
      after_b5:;
      v4 = v6;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_nonFiniteEnd(Str v16, i64 v17) {
  i64 v2{};
  {
    const i64 v3 = json_word(v16, v17);
    const i64 v4 = v3 | 2314885530818453536;
    const i64 v5 = v4 & 16777215;
    const bool v6 = v4 == 8751735898823356009;
    const bool v7 = true == v6;
    if (v7) {
      const i64 v8 = add(v17, 8);
      v2 = v8;
      goto after_b1;
    }
    const bool v9 = v5 == 7233902;
    const bool v10 = !v9;
    bool v11;
    if (v10) {
      const bool v12 = v5 == 6712937;
      v11 = v12;
    } else {
      v11 = true;
    }
    const bool v13 = true == v11;
    if (v13) {
      const i64 v14 = add(v17, 3);
      v2 = v14;
      goto after_b1;
    }
    const i64 v15 = json_malformed(v16);
    v2 = v15;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 json_scalarEnd(Str v52, i64 v53) {
  i64 v2{};
  {
    const i64 v3 = json_word(v52, v53);
    i64 v5{};
    i64 v6{};
    {
      const i64 v7 = v3 & 4294967295;
      const bool v8 = v7 == 1702195828;
      const bool v9 = !v8;
      bool v10;
      if (v9) {
        const bool v11 = v7 == 1819047278;
        v10 = v11;
      } else {
        v10 = true;
      }
      const bool v12 = true == v10;
      if (v12) {
        const i64 v13 = add(v53, 4);
        v2 = v13;
        goto after_b1;
      }
      const i64 v14 = v3 & 1099511627775;
      const bool v15 = v14 == 435728179558;
      const bool v16 = true == v15;
      if (v16) {
        const i64 v17 = add(v53, 5);
        v2 = v17;
        goto after_b1;
      }
      const i64 v18 = v3 & 255;
      const bool v19 = v18 == 45;
      const bool v20 = true == v19;
      if (v20) {
        const i64 v21 = add(v53, 1);
        const i64 v22 = shift_unsigned(v3, 8);
        v5 = v21;
        v6 = v22;
        goto after_b4;
      }
      v5 = v53;
      v6 = v3;
    }
    after_b4:;
    i64 v24{};
    {
      const i64 v25 = v6 & 255;
      const bool v26 = v25 == 48;
      const bool v27 = true == v26;
      if (v27) {
        const i64 v28 = add(v5, 1);
        v24 = v28;
        goto after_b23;
      }
      const bool v29 = json_isDigit(v25);
      const bool v30 = true == v29;
      if (v30) {
        const i64 v31 = json_digitsEnd(v52, v5);
        v24 = v31;
        goto after_b23;
      }
      const i64 v32 = json_nonFiniteEnd(v52, v5);
      v2 = v32;
      goto after_b1;
    }
    after_b23:;
    const i64 v33 = byte_at(v52, v24);
    const bool v34 = v33 == 46;
    i64 v35;
    i64 v36;
    if (v34) {
      const i64 v37 = add(v24, 1);
      const i64 v38 = json_digitsEnd(v52, v37);
      const i64 v39 = byte_at(v52, v38);
      v35 = v38;
      v36 = v39;
    } else {
      v35 = v24;
      v36 = v33;
    }
    const i64 v40 = v36 | 32;
    const bool v41 = v40 == 101;
    const bool v42 = !v41;
    if (v42) {
      v2 = v35;
      goto after_b1;
    }
    const i64 v43 = add(v35, 1);
    const i64 v44 = byte_at(v52, v43);
    const bool v45 = v44 == 43;
    const bool v46 = !v45;
    bool v47;
    if (v46) {
      const bool v48 = v44 == 45;
      v47 = v48;
    } else {
      v47 = true;
    }
    i64 v49;
    if (v47) {
      v49 = v43;
    } else {
      v49 = v35;
    }
    const i64 v50 = add(v49, 1);
    const i64 v51 = json_digitsEnd(v52, v50);
    v2 = v51;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_End(Str v22, i64 v23) {
  i64 v2{};
  {
    const bool v3 = v23 < 0;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const i64 v6 = size(v22);
      const bool v7 = v6 <= v23;
      v5 = v7;
    } else {
      v5 = true;
    }
    if (v5) {
      v2 = 0;
      goto after_b1;
    }
    const i64 v8 = byte_at(v22, v23);
    i64 v10{};
    {
      const bool v11 = v8 == 34;
      const bool v12 = true == v11;
      if (v12) {
        const auto [v13, v14] = json_stringEnd(v22, v23);
        v10 = v13;
        goto after_b9;
      }
      const bool v15 = json_opens(v8);
      const bool v16 = true == v15;
      if (v16) {
        const i64 v17 = json_containerEnd(v22, v23);
        v10 = v17;
        goto after_b9;
      }
      const i64 v18 = json_scalarEnd(v22, v23);
      v10 = v18;
    }
    after_b9:;
    const i64 v19 = size(v22);
    const bool v20 = v19 < v10;
    const i64 v21 = v20 ? v19 : v10;
    v2 = v21;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 json_tokenEnd(Str v20, i64 v21) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v20, v21);
    const bool v4 = json_opens(v3);
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const bool v7 = json_closes(v3);
      v6 = v7;
    } else {
      v6 = true;
    }
    const bool v8 = !v6;
    bool v9;
    if (v8) {
      const bool v10 = v3 == 44;
      v9 = v10;
    } else {
      v9 = true;
    }
    const bool v11 = !v9;
    bool v12;
    if (v11) {
      const bool v13 = v3 == 58;
      v12 = v13;
    } else {
      v12 = true;
    }
    const bool v14 = !v12;
    bool v15;
    if (v14) {
      const i64 v16 = size(v20);
      const bool v17 = v16 <= v21;
      v15 = v17;
    } else {
      v15 = true;
    }
    if (v15) {
      const i64 v18 = add(v21, 1);
      v2 = v18;
      goto after_b1;
    }
    const i64 v19 = json_End(v20, v21);
    v2 = v19;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE void json_AppendDescendants(Writer& out, Str v56) {
  i64 v2 = 0;
  i64 v3 = 0;
  i64 v4 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v5 = 256 < v4;
    const i64 v6 = v5 ? 256 : v4;
    const bool v7 = v3 <= v6;
    bool v8;
    if (v7) {
      const bool v9 = v2 <= 4194304;
      v8 = v9;
    } else {
      v8 = false;
    }
    const bool v10 = !v8;
    if (v10) {
      goto after_b1;
    }
    i64 v12{};
    i64 v13{};
    i64 v14 = v2;
    i64 v15 = v4;
    i64 v16 = 0;
    i64 v17 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v18 = size(v56);
      const bool v19 = v16 < v18;
      const bool v20 = !v19;
      if (v20) {
        v12 = v14;
        v13 = v15;
        goto after_b11;
      }
      const auto [v21, v22] = json_nextByte(v56, v16);
      const i64 v23 = json_tokenEnd(v56, v21);
      const auto [v24, v25] = json_nextByte(v56, v23);
      const bool v26 = json_closes(v22);
      i64 v27;
      i64 v28;
      if (v26) {
        const i64 v29 = sub(v17, 1);
        v27 = v14;
        v28 = v29;
      } else {
        const bool v30 = v17 == v3;
        bool v31;
        if (v30) {
          const bool v32 = v22 == 44;
          const bool v33 = !v32;
          v31 = v33;
        } else {
          v31 = false;
        }
        bool v34;
        if (v31) {
          const bool v35 = v22 == 58;
          const bool v36 = !v35;
          v34 = v36;
        } else {
          v34 = false;
        }
        bool v37;
        if (v34) {
          const bool v38 = v25 == 58;
          const bool v39 = !v38;
          v37 = v39;
        } else {
          v37 = false;
        }
        i64 v40;
        if (v37) {
          const i64 v41 = v21 & 255;
          out.put(v41);
          const i64 v42 = shift_right(v21, 8);
          const i64 v43 = v42 & 255;
          out.put(v43);
          const i64 v44 = shift_right(v21, 16);
          const i64 v45 = v44 & 255;
          out.put(v45);
          const i64 v46 = shift_right(v21, 24);
          const i64 v47 = v46 & 255;
          out.put(v47);
          const i64 v48 = add(v14, 1);
          v40 = v48;
        } else {
          v40 = v14;
        }
        v27 = v40;
        v28 = v17;
      }
      const bool v49 = json_opens(v22);
      i64 v50;
      i64 v51;
      if (v49) {
        const i64 v52 = add(v28, 1);
        const bool v53 = v15 < v52;
        const i64 v54 = v53 ? v52 : v15;
        v50 = v54;
        v51 = v52;
      } else {
        v50 = v15;
        v51 = v28;
      }
      v14 = v27;
      v15 = v50;
      v16 = v23;
      v17 = v51;
    }
    after_b11:;
    const i64 v55 = add(v3, 1);
    v2 = v12;
    v3 = v55;
    v4 = v13;
  }
  after_b1:;
}

OUT_OF_LINE i64 json_nullMemberEnd(Str v20, i64 v21) {
  i64 v2{};
  {
    const auto [v3, v4] = json_nextByte(v20, v21);
    const i64 v5 = add(v3, 1);
    const auto [v6, v7] = json_nextByte(v20, v5);
    const bool v8 = v4 == 58;
    bool v9;
    if (v8) {
      const i64 v10 = byte_at(v20, v6);
      const bool v11 = v10 == 110;
      const bool v12 = !v11;
      v9 = v12;
    } else {
      v9 = true;
    }
    const bool v13 = !v9;
    bool v14;
    if (v13) {
      const i64 v15 = add(v6, 1);
      const i64 v16 = byte_at(v20, v15);
      const bool v17 = v16 == 117;
      const bool v18 = !v17;
      v14 = v18;
    } else {
      v14 = true;
    }
    if (v14) {
      v2 = -1;
      goto after_b1;
    }
    const i64 v19 = add(v6, 4);
    v2 = v19;
  }
  after_b1:;
  return v2;
}

INLINE bool json_IsPlain(Str v10) {
  const auto [v1, v2] = json_stringEnd(v10, 0);
  const i64 v3 = byte_at(v10, 0);
  const bool v4 = v3 == 34;
  bool v5;
  if (v4) {
    const i64 v6 = size(v10);
    const bool v7 = v1 == v6;
    v5 = v7;
  } else {
    v5 = false;
  }
  bool v8;
  if (v5) {
    const bool v9 = !v2;
    v8 = v9;
  } else {
    v8 = false;
  }
  return v8;
}

OUT_OF_LINE bool json_IsMinimal(Str v57) {
  bool v2{};
  {
    const i64 v3 = byte_at(v57, 0);
    i64 v5{};
    {
      const bool v6 = v3 == 34;
      const bool v7 = true == v6;
      if (v7) {
        const bool v8 = json_IsPlain(v57);
        v2 = v8;
        goto after_b1;
      }
      const bool v9 = v3 == 45;
      const bool v10 = true == v9;
      if (v10) {
        v5 = 1;
        goto after_b4;
      }
      const bool v11 = json_isDigit(v3);
      const bool v12 = !v11;
      const bool v13 = true == v12;
      if (v13) {
        const i64 v14 = v3 | 32;
        const i64 v15 = sub(v14, 97);
        const i64 v16 = v15 & 255;
        const bool v17 = v16 < 26;
        bool v18;
        if (v17) {
          const i64 v19 = json_scalarEnd(v57, 0);
          const i64 v20 = size(v57);
          const bool v21 = v19 == v20;
          v18 = v21;
        } else {
          v18 = false;
        }
        v2 = v18;
        goto after_b1;
      }
      v5 = 0;
    }
    after_b4:;
    const i64 v22 = byte_at(v57, v5);
    const bool v23 = json_isDigit(v22);
    const bool v24 = !v23;
    if (v24) {
      const i64 v25 = json_scalarEnd(v57, 0);
      const i64 v26 = size(v57);
      const bool v27 = v25 == v26;
      v2 = v27;
      goto after_b1;
    }
    const i64 v28 = json_digitsEnd(v57, v5);
    const i64 v29 = size(v57);
    const bool v30 = v28 == v29;
    if (v30) {
      const bool v31 = equal(v57, str("-0"));
      const bool v32 = !v31;
      v2 = v32;
      goto after_b1;
    }
    const i64 v33 = sub(v29, v5);
    const bool v34 = v33 <= 16;
    const i64 v35 = sub(v29, 1);
    const i64 v36 = byte_at(v57, v35);
    const bool v37 = v36 == 48;
    bool v38;
    if (v37) {
      const i64 v39 = add(v28, 2);
      const bool v40 = v39 < v29;
      v38 = v40;
    } else {
      v38 = false;
    }
    const i64 v41 = add(v5, 8);
    const bool v42 = v41 < v29;
    bool v43;
    if (v42) {
      const Str v44 = bytes_between(v57, v5, v41);
      const bool v45 = equal(v44, str("0.000000"));
      v43 = v45;
    } else {
      v43 = false;
    }
    const i64 v46 = byte_at(v57, v28);
    const bool v47 = v46 == 46;
    bool v48;
    if (v47) {
      const i64 v49 = add(v28, 1);
      const i64 v50 = json_digitsEnd(v57, v49);
      const bool v51 = v50 == v29;
      v48 = v51;
    } else {
      v48 = false;
    }
    bool v52;
    if (v48) {
      v52 = v34;
    } else {
      v52 = false;
    }
    bool v53;
    if (v52) {
      const bool v54 = !v38;
      v53 = v54;
    } else {
      v53 = false;
    }
    bool v55;
    if (v53) {
      const bool v56 = !v43;
      v55 = v56;
    } else {
      v55 = false;
    }
    v2 = v55;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_plainEnd(Str v10, i64 v11) {
  i64 v2{};
  {
    i64 v4 = v11;
    #pragma unroll 1
    for (;;) {
      const i64 v5 = json_word(v10, v4);
      const i64 v6 = json_flagSpecial(v5);
      const i64 v7 = json_firstFlagged(v6);
      const i64 v8 = add(v4, v7);
      const bool v9 = v7 < 8;
      if (v9) {
        v2 = v8;
        goto after_b1;
      }
      v4 = v8;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}

INLINE void json_appendEscape(Writer& out, i64 v19) {
  {
    const bool v2 = 32 <= v19;
    const bool v3 = true == v2;
    if (v3) {
      out.put(92);
      out.put(v19);
      goto after_b1;
    }
    const bool v4 = 8 <= v19;
    bool v5;
    if (v4) {
      const bool v6 = v19 <= 13;
      v5 = v6;
    } else {
      v5 = false;
    }
    bool v7;
    if (v5) {
      const bool v8 = v19 == 11;
      const bool v9 = !v8;
      v7 = v9;
    } else {
      v7 = false;
    }
    const bool v10 = true == v7;
    if (v10) {
      out.put(92);
      const i64 v11 = sub(v19, 8);
      const i64 v12 = v11 & 255;
      const i64 v13 = byte_at(str("btnufr"), v12);
      out.put(v13);
      goto after_b1;
    }
    out.put(str("\134u00"));
    const i64 v14 = shift_right(v19, 4);
    const i64 v15 = add(48, v14);
    const i64 v16 = v15 & 255;
    out.put(v16);
    const i64 v17 = v19 & 15;
    const i64 v18 = byte_at(LONG_STR("0123456789ABCDEF"), v17);
    out.put(v18);
  }
  after_b1:;
}

struct json_encode_results { i64 r0; i64 r1; };
INLINE json_encode_results json_encode(i64 v31) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = v31 < 128;
    if (v4) {
      v2 = v31;
      v3 = 1;
      goto after_b1;
    }
    i64 v6{};
    i64 v7{};
    i64 v8{};
    i64 v9 = 0;
    i64 v10 = 1;
    i64 v11 = v31;
    for (;;) {
      const i64 v12 = v10 & 7;
      const bool v13 = outside(v12, 0, 63);
      const i64 v14 = v13 ? 63 : v12;
      const i64 v15 = shift_right(128, v14);
      const bool v16 = v15 <= v11;
      const bool v17 = !v16;
      if (v17) {
        v6 = v9;
        v7 = v10;
        v8 = v11;
        goto after_b5;
      }
      const i64 v18 = v9 | 128;
      const i64 v19 = v11 & 63;
      const i64 v20 = v18 | v19;
      const i64 v21 = shift_left(v20, 8);
      const i64 v22 = shift_right(v11, 6);
      const i64 v23 = add(v10, 1);
      v9 = v21;
      v10 = v23;
      v11 = v22;
    }
    after_b5:;
    const i64 v24 = v6 | v8;
    const i64 v25 = v7 & 7;
    const bool v26 = outside(v25, 0, 63);
    const i64 v27 = v26 ? 63 : v25;
    const i64 v28 = shift_right(3840, v27);
    const i64 v29 = v28 & 255;
    const i64 v30 = v24 | v29;
    v2 = v30;
    v3 = v7;
  }
  after_b1:;
  return {v2, v3};
}

OUT_OF_LINE void json_appendContent(Writer& out, Str v34, bool v35) {
  i64 v2 = 1;
  #pragma unroll 1
  for (;;) {
    const i64 v3 = size(v34);
    const bool v4 = v2 < v3;
    const bool v5 = !v4;
    if (v5) {
      goto after_b1;
    }
    i64 v7{};
    {
      const i64 v8 = json_plainEnd(v34, v2);
      const Str v9 = bytes_between(v34, v2, v8);
      out.put(v9);
      const i64 v10 = byte_at(v34, v8);
      const bool v11 = v10 == 92;
      const bool v12 = !v11;
      if (v12) {
        goto after_b1;
      }
      const auto [v13, v14] = json_escape(v34, v8);
      bool v15;
      if (v35) {
        const bool v16 = v13 < 32;
        const bool v17 = !v16;
        bool v18;
        if (v17) {
          const bool v19 = v13 == 34;
          v18 = v19;
        } else {
          v18 = true;
        }
        const bool v20 = !v18;
        bool v21;
        if (v20) {
          const bool v22 = v13 == 92;
          v21 = v22;
        } else {
          v21 = true;
        }
        v15 = v21;
      } else {
        v15 = false;
      }
      if (v15) {
        const i64 v23 = v13 & 255;
        json_appendEscape(out, v23);
        v7 = v14;
        goto after_b6;
      }
      const auto [v24, v25] = json_encode(v13);
      i64 v27 = v24;
      i64 v28 = v25;
      for (;;) {
        const bool v29 = 0 < v28;
        const bool v30 = !v29;
        if (v30) {
          goto after_b26;
        }
        const i64 v31 = v27 & 255;
        out.put(v31);
        const i64 v32 = shift_right(v27, 8);
        const i64 v33 = sub(v28, 1);
        v27 = v32;
        v28 = v33;
      }
      after_b26:;
      v7 = v14;
    }
    after_b6:;
    v2 = v7;
  }
  after_b1:;
}

INLINE i64 json_powerOfTen(i64 v9) {
  i64 v2{};
  i64 v3 = 1;
  i64 v4 = 0;
  for (;;) {
    const bool v5 = v4 < v9;
    const bool v6 = !v5;
    if (v6) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v7 = add(v4, 1);
    const i64 v8 = mul(v3, 10);
    v3 = v8;
    v4 = v7;
  }
  after_b1:;
  return v2;
}

struct json_readIndex_results { i64 r0; i64 r1; };
INLINE json_readIndex_results json_readIndex(Str v17, i64 v18) {
  i64 v2{};
  i64 v3{};
  i64 v4 = 0;
  i64 v5 = v18;
  #pragma unroll 1
  for (;;) {
    const i64 v6 = byte_at(v17, v5);
    const bool v7 = json_isDigit(v6);
    const bool v8 = !v7;
    if (v8) {
      v2 = v4;
      v3 = v5;
      goto after_b1;
    }
    const i64 v9 = mul(10, v4);
    const i64 v10 = byte_at(v17, v5);
    const i64 v11 = sub(v10, 48);
    const i64 v12 = v11 & 255;
    const i64 v13 = add(v9, v12);
    const bool v14 = 2147483647 < v13;
    const i64 v15 = v14 ? 2147483647 : v13;
    const i64 v16 = add(v5, 1);
    v4 = v15;
    v5 = v16;
  }
  after_b1:;
  return {v2, v3};
}

INLINE i64 json_readExponent(Str v13, i64 v14) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v13, v14);
    const bool v4 = v3 == 45;
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const bool v7 = v3 == 43;
      v6 = v7;
    } else {
      v6 = true;
    }
    i64 v8;
    if (v6) {
      const i64 v9 = add(v14, 1);
      v8 = v9;
    } else {
      v8 = v14;
    }
    const auto [v10, v11] = json_readIndex(v13, v8);
    if (v4) {
      const i64 v12 = sub(0, v10);
      v2 = v12;
      goto after_b1;
    }
    v2 = v10;
  }
  after_b1:;
  return v2;
}

struct json_readNumeral_results { i64 r0; i64 r1; i64 r2; i64 r3; };
OUT_OF_LINE json_readNumeral_results json_readNumeral(Str v60, i64 v61) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  i64 v6{};
  i64 v7 = 0;
  i64 v8 = 0;
  i64 v9 = 0;
  i64 v10 = 0;
  i64 v11 = v61;
  i64 v12 = 0;
  bool v13 = false;
  #pragma unroll 1
  for (;;) {
    const i64 v14 = size(v60);
    const bool v15 = v11 < v14;
    bool v16;
    if (v15) {
      const i64 v17 = byte_at(v60, v11);
      const i64 v18 = v17 | 32;
      const bool v19 = v18 == 101;
      const bool v20 = !v19;
      v16 = v20;
    } else {
      v16 = false;
    }
    const bool v21 = !v16;
    if (v21) {
      v2 = v7;
      v3 = v8;
      v4 = v9;
      v5 = v10;
      v6 = v11;
      goto after_b1;
    }
    i64 v23{};
    i64 v24{};
    i64 v25{};
    i64 v26{};
    i64 v27{};
    bool v28{};
    {
      const i64 v29 = byte_at(v60, v11);
      i64 v31{};
      {
        const bool v32 = v29 == 46;
        const bool v33 = true == v32;
        if (v33) {
          v23 = v7;
          v24 = v8;
          v25 = v9;
          v26 = v10;
          v27 = v12;
          v28 = true;
          goto after_b22;
        }
        const bool v34 = v29 == 48;
        bool v35;
        if (v34) {
          const bool v36 = v8 == 0;
          v35 = v36;
        } else {
          v35 = false;
        }
        const bool v37 = true == v35;
        if (v37) {
          i64 v38;
          if (v13) {
            const i64 v39 = sub(v9, 1);
            v38 = v39;
          } else {
            v38 = v9;
          }
          v23 = v7;
          v24 = v8;
          v25 = v38;
          v26 = v10;
          v27 = v12;
          v28 = v13;
          goto after_b22;
        }
        const bool v40 = !v13;
        const bool v41 = true == v40;
        if (v41) {
          const i64 v42 = add(v9, 1);
          v31 = v42;
          goto after_b30;
        }
        v31 = v9;
      }
      after_b30:;
      const bool v43 = v29 == 48;
      if (v43) {
        const i64 v44 = add(v12, 1);
        v23 = v7;
        v24 = v8;
        v25 = v31;
        v26 = v10;
        v27 = v44;
        v28 = v13;
        goto after_b22;
      }
      const bool v45 = v8 == 0;
      i64 v46;
      if (v45) {
        v46 = v11;
      } else {
        v46 = v7;
      }
      const i64 v47 = add(v12, 1);
      const i64 v48 = add(v8, v47);
      const bool v49 = v48 <= 15;
      i64 v50;
      if (v49) {
        const i64 v51 = json_powerOfTen(v47);
        const i64 v52 = mul(v10, v51);
        const i64 v53 = sub(v29, 48);
        const i64 v54 = v53 & 255;
        const i64 v55 = add(v52, v54);
        v50 = v55;
      } else {
        v50 = v10;
      }
      v23 = v46;
      v24 = v48;
      v25 = v31;
      v26 = v50;
      v27 = 0;
      v28 = v13;
    }
    after_b22:;
    const i64 v56 = add(v11, 1);
    v7 = v23;
    v8 = v24;
    v9 = v25;
    v10 = v26;
    v11 = v56;
    v12 = v27;
    v13 = v28;
  }
  after_b1:;
  const i64 v57 = add(v6, 1);
  const i64 v58 = json_readExponent(v60, v57);
  const i64 v59 = add(v4, v58);
  return {v2, v3, v59, v5};
}

INLINE i64 json_countDigits(i64 v9) {
  i64 v2{};
  i64 v3 = v9;
  i64 v4 = 1;
  for (;;) {
    const bool v5 = 10 <= v3;
    const bool v6 = !v5;
    if (v6) {
      v2 = v4;
      goto after_b1;
    }
    const i64 v7 = add(v4, 1);
    const i64 v8 = quotient(v3, 10);
    v3 = v8;
    v4 = v7;
  }
  after_b1:;
  return v2;
}

INLINE void json_appendDigits(Writer& out, i64 v27, i64 v28, i64 v29) {
  i64 v2{};
  i64 v3 = v27;
  i64 v4 = 0;
  i64 v5 = 0;
  for (;;) {
    const bool v6 = v5 < v28;
    const bool v7 = !v6;
    if (v7) {
      v2 = v4;
      goto after_b1;
    }
    const i64 v8 = add(v5, 1);
    const i64 v9 = mul(10, v4);
    const i64 v10 = modulus(v3, 10);
    const i64 v11 = add(v9, v10);
    const i64 v12 = quotient(v3, 10);
    v3 = v12;
    v4 = v11;
    v5 = v8;
  }
  after_b1:;
  i64 v14 = v2;
  i64 v15 = 0;
  for (;;) {
    const bool v16 = v15 < v28;
    const bool v17 = !v16;
    if (v17) {
      goto after_b13;
    }
    const i64 v18 = add(v15, 1);
    const bool v19 = v15 == v29;
    bool v20;
    if (v19) {
      const bool v21 = 0 < v15;
      v20 = v21;
    } else {
      v20 = false;
    }
    if (v20) {
      out.put(46);
    }
    const i64 v22 = modulus(v14, 10);
    const i64 v23 = v22 & 255;
    const i64 v24 = add(48, v23);
    const i64 v25 = v24 & 255;
    out.put(v25);
    const i64 v26 = quotient(v14, 10);
    v14 = v26;
    v15 = v18;
  }
  after_b13:;
}

INLINE void json_appendZeros(Writer& out, i64 v6) {
  i64 v2 = 0;
  for (;;) {
    const bool v3 = v2 < v6;
    const bool v4 = !v3;
    if (v4) {
      goto after_b1;
    }
    const i64 v5 = add(v2, 1);
    out.put(48);
    v2 = v5;
  }
  after_b1:;
}

OUT_OF_LINE void json_appendDouble(Writer& out, i64 v20, i64 v21) {
  {
    const i64 v2 = json_countDigits(v20);
    const bool v3 = v21 < -5;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const bool v6 = 21 < v21;
      v5 = v6;
    } else {
      v5 = true;
    }
    const bool v7 = true == v5;
    if (v7) {
      json_appendDigits(out, v20, v2, 1);
      out.put(101);
      const bool v8 = v21 < 1;
      if (v8) {
        out.put(45);
      }
      const i64 v9 = sub(v21, 1);
      const i64 v10 = sub(1, v21);
      const bool v11 = v9 < v10;
      const i64 v12 = v11 ? v10 : v9;
      const i64 v13 = json_countDigits(v12);
      json_appendDigits(out, v12, v13, 0);
      goto after_b1;
    }
    const bool v14 = v21 <= 0;
    const bool v15 = true == v14;
    if (v15) {
      out.put(str("0."));
      const i64 v16 = sub(0, v21);
      json_appendZeros(out, v16);
      json_appendDigits(out, v20, v2, 0);
      goto after_b1;
    }
    const bool v17 = v21 < v2;
    const bool v18 = true == v17;
    if (v18) {
      json_appendDigits(out, v20, v2, v21);
      goto after_b1;
    }
    json_appendDigits(out, v20, v2, 0);
    const i64 v19 = sub(v21, v2);
    json_appendZeros(out, v19);
    out.put(str(".0"));
  }
  after_b1:;
}

INLINE void json_appendNumber(Writer& out, Str v33) {
  {
    const bool v2 = equal(v33, str("-0"));
    if (v2) {
      out.put(48);
      goto after_b1;
    }
    const i64 v3 = byte_at(v33, 0);
    const bool v4 = v3 == 45;
    i64 v5;
    if (v4) {
      v5 = 1;
    } else {
      v5 = 0;
    }
    const i64 v6 = byte_at(v33, v5);
    const bool v7 = json_isDigit(v6);
    bool v8;
    if (v7) {
      const i64 v9 = json_scalarEnd(v33, 0);
      const i64 v10 = size(v33);
      const bool v11 = v9 == v10;
      const bool v12 = !v11;
      v8 = v12;
    } else {
      v8 = true;
    }
    if (v8) {
      out.put(v33);
      goto after_b1;
    }
    const auto [v13, v14, v15, v16] = json_readNumeral(v33, v5);
    const bool v17 = 15 < v14;
    const bool v18 = !v17;
    bool v19;
    if (v18) {
      const bool v20 = 0 < v14;
      bool v21;
      if (v20) {
        const i64 v22 = sub(0, v15);
        const bool v23 = v15 < v22;
        const i64 v24 = v23 ? v22 : v15;
        const bool v25 = 300 < v24;
        v21 = v25;
      } else {
        v21 = false;
      }
      v19 = v21;
    } else {
      v19 = true;
    }
    i64 v26;
    i64 v27;
    if (v19) {
      const auto [v28, v29] = json_shortest(v33, v13, v14, v15);
      v26 = v28;
      v27 = v29;
    } else {
      v26 = v16;
      v27 = v15;
    }
    const bool v30 = v26 < 0;
    if (v30) {
      out.put(v33);
      goto after_b1;
    }
    const bool v31 = v5 == 1;
    if (v31) {
      out.put(45);
    }
    const bool v32 = v26 == 0;
    if (v32) {
      out.put(str("0.0"));
      goto after_b1;
    }
    json_appendDouble(out, v26, v27);
  }
  after_b1:;
}

INLINE void json_appendToken(Writer& out, Str v25, i64 v26) {
  {
    const i64 v2 = byte_at(v25, 0);
    const bool v3 = v2 == 58;
    bool v4;
    if (v3) {
      const i64 v5 = v26 & 1;
      const bool v6 = v5 == 0;
      const bool v7 = !v6;
      v4 = v7;
    } else {
      v4 = false;
    }
    const bool v8 = true == v4;
    if (v8) {
      out.put(str(": "));
      goto after_b1;
    }
    const i64 v9 = size(v25);
    const bool v10 = v9 == 1;
    const bool v11 = !v10;
    bool v12;
    if (v11) {
      const bool v13 = json_IsMinimal(v25);
      v12 = v13;
    } else {
      v12 = true;
    }
    const bool v14 = !v12;
    bool v15;
    if (v14) {
      const bool v16 = v2 == 34;
      const bool v17 = !v16;
      bool v18;
      if (v17) {
        const i64 v19 = v26 & 4;
        const bool v20 = v19 == 0;
        const bool v21 = !v20;
        v18 = v21;
      } else {
        v18 = false;
      }
      v15 = v18;
    } else {
      v15 = true;
    }
    const bool v22 = true == v15;
    if (v22) {
      out.put(v25);
      goto after_b1;
    }
    const bool v23 = v2 == 34;
    const bool v24 = true == v23;
    if (v24) {
      out.put(34);
      json_appendContent(out, v25, true);
      out.put(34);
      goto after_b1;
    }
    json_appendNumber(out, v25);
  }
  after_b1:;
}

OUT_OF_LINE void json_AppendMinified(Writer& out, Str v67, i64 v68) {
  i64 v2 = 0;
  i64 v3 = 0;
  i64 v4 = 58;
  i64 v5 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v6 = size(v67);
    const bool v7 = v5 < v6;
    bool v8;
    if (v7) {
      const bool v9 = v3 <= 16777216;
      v8 = v9;
    } else {
      v8 = false;
    }
    const bool v10 = !v8;
    if (v10) {
      goto after_b1;
    }
    i64 v12{};
    i64 v13{};
    i64 v14{};
    i64 v15{};
    {
      const auto [v16, v17] = json_nextByte(v67, v5);
      const i64 v18 = json_tokenEnd(v67, v16);
      const bool v19 = v17 == 44;
      const bool v20 = !v19;
      bool v21;
      if (v20) {
        const bool v22 = v6 <= v16;
        v21 = v22;
      } else {
        v21 = true;
      }
      if (v21) {
        v12 = v2;
        v13 = v3;
        v14 = v4;
        v15 = v18;
        goto after_b11;
      }
      const i64 v23 = v68 & 2;
      const bool v24 = v23 == 0;
      const bool v25 = !v24;
      bool v26;
      if (v25) {
        const bool v27 = v17 == 34;
        v26 = v27;
      } else {
        v26 = false;
      }
      if (v26) {
        const i64 v28 = json_nullMemberEnd(v67, v18);
        const bool v29 = 0 <= v28;
        if (v29) {
          v12 = v2;
          v13 = v3;
          v14 = v4;
          v15 = v28;
          goto after_b11;
        }
      }
      const bool v30 = json_closes(v17);
      i64 v31;
      if (v30) {
        const i64 v32 = sub(v2, 1);
        v31 = v32;
      } else {
        v31 = v2;
      }
      const bool v33 = v4 == 58;
      const bool v34 = !v33;
      bool v35;
      if (v34) {
        const bool v36 = v17 == 58;
        const bool v37 = !v36;
        v35 = v37;
      } else {
        v35 = false;
      }
      bool v38;
      if (v35) {
        const bool v39 = json_closes(v17);
        const bool v40 = !v39;
        v38 = v40;
      } else {
        v38 = false;
      }
      bool v41;
      if (v38) {
        const bool v42 = json_opens(v4);
        const bool v43 = !v42;
        v41 = v43;
      } else {
        v41 = false;
      }
      if (v41) {
        out.put(44);
      }
      const i64 v44 = v68 & 1;
      const bool v45 = v44 == 0;
      const bool v46 = !v45;
      bool v47;
      if (v46) {
        const bool v48 = !v38;
        bool v49;
        if (v48) {
          const bool v50 = json_closes(v17);
          bool v51;
          if (v50) {
            const bool v52 = json_opens(v4);
            const bool v53 = !v52;
            v51 = v53;
          } else {
            v51 = false;
          }
          v49 = v51;
        } else {
          v49 = true;
        }
        v47 = v49;
      } else {
        v47 = false;
      }
      i64 v54;
      if (v47) {
        out.put(10);
        i64 v56{};
        i64 v57 = v3;
        i64 v58 = 0;
        #pragma unroll 1
        for (;;) {
          const bool v59 = v58 < v31;
          const bool v60 = !v59;
          if (v60) {
            v56 = v57;
            goto after_b55;
          }
          const i64 v61 = add(v58, 1);
          out.put(str("    "));
          const i64 v62 = add(v57, 4);
          v57 = v62;
          v58 = v61;
        }
        after_b55:;
        v54 = v56;
      } else {
        v54 = v3;
      }
      const Str v63 = bytes_between(v67, v16, v18);
      json_appendToken(out, v63, v68);
      const bool v64 = json_opens(v17);
      i64 v65;
      if (v64) {
        const i64 v66 = add(v31, 1);
        v65 = v66;
      } else {
        v65 = v31;
      }
      v12 = v65;
      v13 = v54;
      v14 = v17;
      v15 = v18;
    }
    after_b11:;
    v2 = v12;
    v3 = v13;
    v4 = v14;
    v5 = v15;
  }
  after_b1:;
}

OUT_OF_LINE void json_AppendQuoted(Writer& out, Str v11) {
  out.put(34);
  i64 v2 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v3 = size(v11);
    const bool v4 = v2 < v3;
    const bool v5 = !v4;
    if (v5) {
      goto after_b1;
    }
    const i64 v6 = json_plainEnd(v11, v2);
    const Str v7 = bytes_between(v11, v2, v6);
    out.put(v7);
    const bool v8 = v6 < v3;
    if (v8) {
      const i64 v9 = byte_at(v11, v6);
      json_appendEscape(out, v9);
    }
    const i64 v10 = add(v6, 1);
    v2 = v10;
  }
  after_b1:;
  out.put(34);
}

INLINE void json_AppendUnquoted(Writer& out, Str v1) {
  json_appendContent(out, v1, false);
}

INLINE i64 json_FirstStep(Str v5) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v5, 0);
    const bool v4 = v3 == 36;
    if (v4) {
      v2 = 1;
      goto after_b1;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_until(Str v16, i64 v17, i64 v18, i64 v19) {
  i64 v2{};
  i64 v3 = v17;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = size(v16);
    const bool v5 = v3 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v16, v3);
      const bool v8 = v7 == v18;
      const bool v9 = !v8;
      v6 = v9;
    } else {
      v6 = false;
    }
    bool v10;
    if (v6) {
      const i64 v11 = byte_at(v16, v3);
      const bool v12 = v11 == v19;
      const bool v13 = !v12;
      v10 = v13;
    } else {
      v10 = false;
    }
    const bool v14 = !v10;
    if (v14) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v15 = add(v3, 1);
    v3 = v15;
  }
  after_b1:;
  return v2;
}

struct json_byKey_results { i64 r0; Str r1; i64 r2; i64 r3; i64 r4; };
INLINE json_byKey_results json_byKey(Str v8, i64 v9, i64 v10) {
  i64 v2{};
  Str v3{};
  i64 v4{};
  i64 v5{};
  {
    const bool v6 = equal(v8, str(""));
    if (v6) {
      v2 = 8;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      goto after_b1;
    }
    const bool v7 = equal(v8, str("*"));
    if (v7) {
      v2 = 5;
      v3 = str("");
      v4 = 0;
      v5 = v10;
      goto after_b1;
    }
    v2 = 0;
    v3 = v8;
    v4 = v9;
    v5 = v10;
  }
  after_b1:;
  return {v2, v3, v4, 0, v5};
}

INLINE i64 json_quotedEnd(Str v16, i64 v17) {
  i64 v2{};
  i64 v3 = v17;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = size(v16);
    const bool v5 = v3 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v16, v3);
      const bool v8 = v7 == 34;
      const bool v9 = !v8;
      v6 = v9;
    } else {
      v6 = false;
    }
    const bool v10 = !v6;
    if (v10) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v11 = byte_at(v16, v3);
    const bool v12 = v11 == 92;
    i64 v13;
    if (v12) {
      const i64 v14 = add(v3, 1);
      v13 = v14;
    } else {
      v13 = v3;
    }
    const i64 v15 = add(v13, 1);
    v3 = v15;
  }
  after_b1:;
  return v2;
}

struct json_afterDot_results { i64 r0; Str r1; i64 r2; i64 r3; i64 r4; };
OUT_OF_LINE json_afterDot_results json_afterDot(Str v56, i64 v57) {
  i64 v2{};
  Str v3{};
  i64 v4{};
  i64 v5{};
  i64 v6{};
  {
    const i64 v7 = byte_at(v56, v57);
    const i64 v8 = add(v57, 1);
    const i64 v9 = byte_at(v56, v8);
    const bool v10 = v7 == 42;
    const bool v11 = !v10;
    bool v12;
    if (v11) {
      const bool v13 = v7 == 46;
      v12 = v13;
    } else {
      v12 = true;
    }
    bool v14;
    if (v12) {
      const bool v15 = v9 == 42;
      v14 = v15;
    } else {
      v14 = false;
    }
    const bool v16 = true == v14;
    if (v16) {
      const i64 v17 = add(v57, 2);
      v2 = 7;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = v17;
      goto after_b1;
    }
    const bool v18 = true == v10;
    if (v18) {
      v2 = 5;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = v8;
      goto after_b1;
    }
    const bool v19 = v7 == 46;
    bool v20;
    if (v19) {
      const bool v21 = v9 == 91;
      v20 = v21;
    } else {
      v20 = false;
    }
    const bool v22 = true == v20;
    if (v22) {
      v2 = 7;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = v8;
      goto after_b1;
    }
    bool v23;
    if (v19) {
      const bool v24 = v9 == 46;
      v23 = v24;
    } else {
      v23 = false;
    }
    const bool v25 = true == v23;
    if (v25) {
      v2 = 8;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = 0;
      goto after_b1;
    }
    bool v26;
    if (v19) {
      const i64 v27 = size(v56);
      const i64 v28 = add(v57, 4);
      const bool v29 = v27 < v28;
      const i64 v30 = v29 ? v27 : v28;
      const Str v31 = bytes_between(v56, v8, v30);
      const bool v32 = equal(v31, str("\042*\042"));
      v26 = v32;
    } else {
      v26 = false;
    }
    const bool v33 = true == v26;
    if (v33) {
      const i64 v34 = add(v57, 4);
      v2 = 7;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = v34;
      goto after_b1;
    }
    const bool v35 = true == v19;
    if (v35) {
      v2 = 7;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = v57;
      goto after_b1;
    }
    const bool v36 = v7 == 34;
    const bool v37 = !v36;
    const bool v38 = true == v37;
    if (v38) {
      const i64 v39 = json_until(v56, v57, 46, 91);
      const Str v40 = bytes_between(v56, v57, v39);
      const auto [v41, v42, v43, v44, v45] = json_byKey(v40, 0, v39);
      v2 = v41;
      v3 = v42;
      v4 = v43;
      v5 = v44;
      v6 = v45;
      goto after_b1;
    }
    const i64 v46 = json_quotedEnd(v56, v8);
    const i64 v47 = size(v56);
    const bool v48 = v47 <= v46;
    if (v48) {
      v2 = 8;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = 0;
      goto after_b1;
    }
    const Str v49 = bytes_between(v56, v8, v46);
    const i64 v50 = add(v46, 1);
    const auto [v51, v52, v53, v54, v55] = json_byKey(v49, 92, v50);
    v2 = v51;
    v3 = v52;
    v4 = v53;
    v5 = v54;
    v6 = v55;
  }
  after_b1:;
  return {v2, v3, v4, v5, v6};
}

struct json_inBrackets_results { i64 r0; Str r1; i64 r2; i64 r3; i64 r4; };
INLINE json_inBrackets_results json_inBrackets(Str v42, i64 v43) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const i64 v5 = byte_at(v42, v43);
    const i64 v6 = add(v43, 1);
    const i64 v7 = byte_at(v42, v6);
    i64 v9{};
    i64 v10{};
    {
      const bool v11 = v5 == 42;
      bool v12;
      if (v11) {
        const bool v13 = v7 == 93;
        v12 = v13;
      } else {
        v12 = false;
      }
      const bool v14 = true == v12;
      if (v14) {
        const i64 v15 = add(v43, 2);
        v2 = 6;
        v3 = 0;
        v4 = v15;
        goto after_b1;
      }
      const bool v16 = v5 == 35;
      bool v17;
      if (v16) {
        const bool v18 = v7 == 93;
        v17 = v18;
      } else {
        v17 = false;
      }
      const bool v19 = true == v17;
      if (v19) {
        const i64 v20 = add(v43, 2);
        v2 = 4;
        v3 = 0;
        v4 = v20;
        goto after_b1;
      }
      bool v21;
      if (v16) {
        const bool v22 = v7 == 45;
        v21 = v22;
      } else {
        v21 = false;
      }
      const bool v23 = true == v21;
      if (v23) {
        const i64 v24 = add(v43, 2);
        v9 = v24;
        v10 = 2;
        goto after_b8;
      }
      const bool v25 = v5 == 45;
      const bool v26 = true == v25;
      if (v26) {
        v9 = v6;
        v10 = 2;
        goto after_b8;
      }
      v9 = v43;
      v10 = 1;
    }
    after_b8:;
    const auto [v27, v28] = json_readIndex(v42, v9);
    const bool v29 = v28 == v9;
    const bool v30 = !v29;
    bool v31;
    if (v30) {
      const i64 v32 = sub(v28, v9);
      const bool v33 = 19 < v32;
      v31 = v33;
    } else {
      v31 = true;
    }
    const bool v34 = !v31;
    bool v35;
    if (v34) {
      const i64 v36 = byte_at(v42, v28);
      const bool v37 = v36 == 93;
      const bool v38 = !v37;
      v35 = v38;
    } else {
      v35 = true;
    }
    if (v35) {
      v2 = 8;
      v3 = 0;
      v4 = 0;
      goto after_b1;
    }
    const bool v39 = v27 == 0;
    i64 v40;
    if (v39) {
      v40 = 1;
    } else {
      v40 = v10;
    }
    const i64 v41 = add(v28, 1);
    v2 = v40;
    v3 = v27;
    v4 = v41;
  }
  after_b1:;
  return {v2, str(""), 0, v3, v4};
}

struct json_inPointer_results { i64 r0; Str r1; i64 r2; i64 r3; i64 r4; };
OUT_OF_LINE json_inPointer_results json_inPointer(Str v32, i64 v33) {
  const i64 v1 = json_until(v32, v33, 47, 47);
  const Str v2 = bytes_between(v32, v33, v1);
  i64 v4{};
  i64 v5 = 0;
  i64 v6 = v33;
  #pragma unroll 1
  for (;;) {
    const bool v7 = v6 < v1;
    const bool v8 = !v7;
    if (v8) {
      v4 = v5;
      goto after_b3;
    }
    const i64 v9 = byte_at(v32, v6);
    const bool v10 = v9 == 126;
    bool v11;
    if (v10) {
      const i64 v12 = add(v6, 1);
      const i64 v13 = byte_at(v32, v12);
      const i64 v14 = v13 | 1;
      const bool v15 = v14 == 49;
      const bool v16 = !v15;
      v11 = v16;
    } else {
      v11 = false;
    }
    i64 v17;
    if (v11) {
      v17 = 4;
    } else {
      v17 = v5;
    }
    const i64 v18 = add(v6, 1);
    v5 = v17;
    v6 = v18;
  }
  after_b3:;
  const auto [v19, v20] = json_readIndex(v32, v33);
  const bool v21 = v20 == v1;
  bool v22;
  if (v21) {
    const bool v23 = v33 < v1;
    v22 = v23;
  } else {
    v22 = false;
  }
  bool v24;
  if (v22) {
    const i64 v25 = byte_at(v32, v33);
    const bool v26 = v25 == 48;
    bool v27;
    if (v26) {
      const i64 v28 = add(v33, 1);
      const bool v29 = v1 == v28;
      v27 = v29;
    } else {
      v27 = true;
    }
    v24 = v27;
  } else {
    v24 = false;
  }
  i64 v30;
  i64 v31;
  if (v24) {
    v30 = 3;
    v31 = v19;
  } else {
    v30 = v4;
    v31 = 0;
  }
  return {v30, v2, 126, v31, v1};
}

struct json_ReadStep_results { i64 r0; Str r1; i64 r2; i64 r3; i64 r4; };
OUT_OF_LINE json_ReadStep_results json_ReadStep(Str v57, i64 v58) {
  i64 v2{};
  Str v3{};
  i64 v4{};
  i64 v5{};
  i64 v6{};
  {
    const i64 v7 = byte_at(v57, 0);
    const bool v8 = v7 == 36;
    bool v9;
    if (v8) {
      const i64 v10 = byte_at(v57, v58);
      const bool v11 = v10 == 46;
      v9 = v11;
    } else {
      v9 = false;
    }
    const bool v12 = true == v9;
    if (v12) {
      const i64 v13 = add(v58, 1);
      const auto [v14, v15, v16, v17, v18] = json_afterDot(v57, v13);
      v2 = v14;
      v3 = v15;
      v4 = v16;
      v5 = v17;
      v6 = v18;
      goto after_b1;
    }
    bool v19;
    if (v8) {
      const i64 v20 = byte_at(v57, v58);
      const bool v21 = v20 == 91;
      v19 = v21;
    } else {
      v19 = false;
    }
    const bool v22 = true == v19;
    if (v22) {
      const i64 v23 = add(v58, 1);
      const auto [v24, v25, v26, v27, v28] = json_inBrackets(v57, v23);
      v2 = v24;
      v3 = v25;
      v4 = v26;
      v5 = v27;
      v6 = v28;
      goto after_b1;
    }
    const bool v29 = true == v8;
    if (v29) {
      v2 = 8;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = 0;
      goto after_b1;
    }
    const bool v30 = v7 == 47;
    const bool v31 = !v30;
    bool v32;
    if (v31) {
      const bool v33 = 0 < v58;
      v32 = v33;
    } else {
      v32 = true;
    }
    const bool v34 = true == v32;
    if (v34) {
      const i64 v35 = add(v58, 1);
      const auto [v36, v37, v38, v39, v40] = json_inPointer(v57, v35);
      v2 = v36;
      v3 = v37;
      v4 = v38;
      v5 = v39;
      v6 = v40;
      goto after_b1;
    }
    const i64 v41 = json_until(v57, 0, 34, 34);
    const i64 v42 = size(v57);
    const bool v43 = v41 < v42;
    const bool v44 = true == v43;
    if (v44) {
      const auto [v45, v46, v47, v48, v49] = json_inPointer(v57, 0);
      v2 = v45;
      v3 = v46;
      v4 = v47;
      v5 = v48;
      v6 = v49;
      goto after_b1;
    }
    const i64 v50 = json_quotedEnd(v57, 0);
    const bool v51 = v42 < v50;
    if (v51) {
      v2 = 8;
      v3 = str("");
      v4 = 0;
      v5 = 0;
      v6 = 0;
      goto after_b1;
    }
    const auto [v52, v53, v54, v55, v56] = json_byKey(v57, 92, v42);
    v2 = v52;
    v3 = v53;
    v4 = v54;
    v5 = v55;
    v6 = v56;
  }
  after_b1:;
  return {v2, v3, v4, v5, v6};
}

OUT_OF_LINE i64 json_Next(Str v24, i64 v25) {
  i64 v2{};
  {
    const bool v3 = v25 < 0;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const i64 v6 = size(v24);
      const bool v7 = v6 <= v25;
      v5 = v7;
    } else {
      v5 = true;
    }
    if (v5) {
      v2 = -1;
      goto after_b1;
    }
    const auto [v8, v9] = json_nextByte(v24, v25);
    const bool v10 = v9 == 44;
    const bool v11 = !v10;
    bool v12;
    if (v11) {
      const bool v13 = v9 == 58;
      v12 = v13;
    } else {
      v12 = true;
    }
    i64 v14;
    i64 v15;
    if (v12) {
      const i64 v16 = add(v8, 1);
      const auto [v17, v18] = json_nextByte(v24, v16);
      v14 = v17;
      v15 = v18;
    } else {
      v14 = v8;
      v15 = v9;
    }
    const bool v19 = json_closes(v15);
    const bool v20 = !v19;
    bool v21;
    if (v20) {
      const i64 v22 = size(v24);
      const bool v23 = v22 <= v14;
      v21 = v23;
    } else {
      v21 = true;
    }
    if (v21) {
      v2 = -1;
      goto after_b1;
    }
    v2 = v14;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_following(Str v3, i64 v4) {
  const i64 v1 = json_End(v3, v4);
  const i64 v2 = json_Next(v3, v1);
  return v2;
}

struct json_keyByte_results { i64 r0; i64 r1; };
INLINE json_keyByte_results json_keyByte(Str v28, i64 v29, i64 v30) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = size(v28);
    const bool v5 = v4 <= v29;
    if (v5) {
      v2 = -1;
      v3 = v29;
      goto after_b1;
    }
    const i64 v6 = byte_at(v28, v29);
    const i64 v7 = add(v29, 1);
    const i64 v8 = byte_at(v28, v7);
    {
      const bool v10 = v6 == v30;
      const bool v11 = !v10;
      const bool v12 = true == v11;
      if (v12) {
        goto after_b9;
      }
      const bool v13 = v30 == 126;
      bool v14;
      if (v13) {
        const bool v15 = v8 == 48;
        v14 = v15;
      } else {
        v14 = false;
      }
      const bool v16 = true == v14;
      if (v16) {
        const i64 v17 = add(v29, 2);
        v2 = 126;
        v3 = v17;
        goto after_b1;
      }
      const bool v18 = true == v13;
      if (v18) {
        const i64 v19 = add(v29, 2);
        v2 = 47;
        v3 = v19;
        goto after_b1;
      }
      const bool v20 = v30 == 92;
      bool v21;
      if (v20) {
        const bool v22 = v8 == 34;
        const bool v23 = !v22;
        bool v24;
        if (v23) {
          const bool v25 = v8 == 92;
          v24 = v25;
        } else {
          v24 = true;
        }
        v21 = v24;
      } else {
        v21 = false;
      }
      const bool v26 = true == v21;
      if (v26) {
        const i64 v27 = add(v29, 2);
        v2 = v8;
        v3 = v27;
        goto after_b1;
      }
    }
    after_b9:;
    v2 = v6;
    v3 = v7;
  }
  after_b1:;
  return {v2, v3};
}

OUT_OF_LINE bool json_isKey(Str v41, i64 v42, Str v43, i64 v44) {
  bool v2{};
  {
    const i64 v3 = add(v42, 1);
    i64 v5{};
    i64 v6 = v3;
    i64 v7 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v8 = size(v41);
      const bool v9 = v6 < v8;
      bool v10;
      if (v9) {
        const i64 v11 = byte_at(v41, v6);
        const bool v12 = v11 == 34;
        const bool v13 = !v12;
        v10 = v13;
      } else {
        v10 = false;
      }
      const bool v14 = !v10;
      if (v14) {
        v5 = v7;
        goto after_b4;
      }
      const i64 v15 = byte_at(v41, v6);
      const bool v16 = v15 == 92;
      i64 v17;
      i64 v18;
      i64 v19;
      if (v16) {
        const auto [v20, v21] = json_escape(v41, v6);
        const auto [v22, v23] = json_encode(v20);
        v17 = v21;
        v18 = v22;
        v19 = v23;
      } else {
        const i64 v24 = add(v6, 1);
        v17 = v24;
        v18 = v15;
        v19 = 1;
      }
      i64 v26{};
      i64 v27 = v7;
      i64 v28 = v18;
      i64 v29 = v19;
      #pragma unroll 1
      for (;;) {
        const bool v30 = 0 < v29;
        const bool v31 = !v30;
        if (v31) {
          v26 = v27;
          goto after_b25;
        }
        const auto [v32, v33] = json_keyByte(v43, v27, v44);
        const i64 v34 = v28 & 255;
        const bool v35 = v32 == v34;
        const bool v36 = !v35;
        if (v36) {
          v2 = false;
          goto after_b1;
        }
        const i64 v37 = sub(v29, 1);
        const i64 v38 = shift_right(v28, 8);
        v27 = v33;
        v28 = v38;
        v29 = v37;
      }
      after_b25:;
      v6 = v17;
      v7 = v26;
    }
    after_b4:;
    const i64 v39 = size(v43);
    const bool v40 = v5 == v39;
    v2 = v40;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 json_member(Str v15, i64 v16, Str v17, i64 v18) {
  i64 v2{};
  {
    const i64 v3 = add(v16, 1);
    const i64 v4 = json_Next(v15, v3);
    i64 v6 = v4;
    #pragma unroll 1
    for (;;) {
      const bool v7 = 0 <= v6;
      const bool v8 = !v7;
      if (v8) {
        goto after_b5;
      }
      const i64 v9 = json_following(v15, v6);
      const bool v10 = v9 < 0;
      const bool v11 = !v10;
      bool v12;
      if (v11) {
        const bool v13 = json_isKey(v15, v6, v17, v18);
        v12 = v13;
      } else {
        v12 = true;
      }
      if (v12) {
        v2 = v9;
        goto after_b1;
      }
      const i64 v14 = json_following(v15, v9);
      v6 = v14;
    }
    after_b5:;
    v2 = -1;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 json_Length(Str v16, i64 v17) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v16, v17);
    const bool v4 = v3 == 91;
    const bool v5 = !v4;
    if (v5) {
      v2 = 0;
      goto after_b1;
    }
    const i64 v6 = add(v17, 1);
    const i64 v7 = json_Next(v16, v6);
    i64 v9{};
    i64 v10 = 0;
    i64 v11 = v7;
    #pragma unroll 1
    for (;;) {
      const bool v12 = 0 <= v11;
      const bool v13 = !v12;
      if (v13) {
        v9 = v10;
        goto after_b8;
      }
      const i64 v14 = add(v10, 1);
      const i64 v15 = json_following(v16, v11);
      v10 = v14;
      v11 = v15;
    }
    after_b8:;
    v2 = v9;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 json_element(Str v16, i64 v17, i64 v18) {
  i64 v2{};
  {
    const bool v3 = v18 < 0;
    if (v3) {
      v2 = -1;
      goto after_b1;
    }
    const i64 v4 = add(v17, 1);
    const i64 v5 = json_Next(v16, v4);
    i64 v7{};
    i64 v8 = v18;
    i64 v9 = v5;
    #pragma unroll 1
    for (;;) {
      const bool v10 = 0 <= v9;
      bool v11;
      if (v10) {
        const bool v12 = 0 < v8;
        v11 = v12;
      } else {
        v11 = false;
      }
      const bool v13 = !v11;
      if (v13) {
        v7 = v9;
        goto after_b6;
      }
      const i64 v14 = json_following(v16, v9);
      const i64 v15 = sub(v8, 1);
      v8 = v15;
      v9 = v14;
    }
    after_b6:;
    v2 = v7;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_Find(Str v53, i64 v54, Str v55) {
  i64 v2{};
  {
    const bool v3 = v54 < 0;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const i64 v6 = size(v53);
      const bool v7 = v6 <= v54;
      v5 = v7;
    } else {
      v5 = true;
    }
    i64 v8;
    if (v5) {
      v8 = -1;
    } else {
      v8 = v54;
    }
    const i64 v9 = json_FirstStep(v55);
    i64 v11{};
    bool v12{};
    i64 v13 = v8;
    bool v14 = false;
    i64 v15 = v9;
    #pragma unroll 1
    for (;;) {
      const i64 v16 = size(v55);
      const bool v17 = v15 < v16;
      const bool v18 = !v17;
      if (v18) {
        v11 = v13;
        v12 = v14;
        goto after_b10;
      }
      const auto [v19, v20, v21, v22, v23] = json_ReadStep(v55, v15);
      const bool v24 = v19 == 8;
      if (v24) {
        v2 = -2;
        goto after_b1;
      }
      const bool v25 = !v14;
      bool v26;
      if (v25) {
        const bool v27 = 5 <= v19;
        v26 = v27;
      } else {
        v26 = true;
      }
      const i64 v28 = byte_at(v53, v13);
      i64 v30{};
      {
        const bool v31 = v28 == 123;
        bool v32;
        if (v31) {
          const bool v33 = v19 == 0;
          const bool v34 = !v33;
          bool v35;
          if (v34) {
            const bool v36 = v19 == 3;
            v35 = v36;
          } else {
            v35 = true;
          }
          v32 = v35;
        } else {
          v32 = false;
        }
        const bool v37 = true == v32;
        if (v37) {
          const i64 v38 = json_member(v53, v13, v20, v21);
          v30 = v38;
          goto after_b29;
        }
        const bool v39 = v28 == 91;
        bool v40;
        if (v39) {
          const bool v41 = v19 == 2;
          v40 = v41;
        } else {
          v40 = false;
        }
        const bool v42 = true == v40;
        if (v42) {
          const i64 v43 = json_Length(v53, v13);
          const i64 v44 = sub(v43, v22);
          const i64 v45 = json_element(v53, v13, v44);
          v30 = v45;
          goto after_b29;
        }
        bool v46;
        if (v39) {
          const bool v47 = v19 == 1;
          const bool v48 = !v47;
          bool v49;
          if (v48) {
            const bool v50 = v19 == 3;
            v49 = v50;
          } else {
            v49 = true;
          }
          v46 = v49;
        } else {
          v46 = false;
        }
        const bool v51 = true == v46;
        if (v51) {
          const i64 v52 = json_element(v53, v13, v22);
          v30 = v52;
          goto after_b29;
        }
        v30 = -1;
      }
      after_b29:;
      v13 = v30;
      v14 = v26;
      v15 = v23;
    }
    after_b10:;
    if (v12) {
      v2 = -3;
      goto after_b1;
    }
    v2 = v11;
  }
  after_b1:;
  return v2;
}

INLINE bool json_isBlank(i64 v7) {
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

OUT_OF_LINE bool json_IsStrictNumber(Str v48, bool v49) {
  bool v2{};
  {
    i64 v4{};
    i64 v5 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v6 = byte_at(v48, v5);
      const bool v7 = json_isBlank(v6);
      const bool v8 = !v7;
      if (v8) {
        v4 = v5;
        goto after_b3;
      }
      const i64 v9 = add(v5, 1);
      v5 = v9;
    }
    after_b3:;
    const i64 v10 = byte_at(v48, v4);
    const i64 v11 = add(v4, 1);
    const i64 v12 = byte_at(v48, v11);
    const bool v13 = v10 == 43;
    const bool v14 = !v13;
    bool v15;
    if (v14) {
      const bool v16 = v10 == 48;
      bool v17;
      if (v16) {
        const bool v18 = json_isDigit(v12);
        v17 = v18;
      } else {
        v17 = false;
      }
      v15 = v17;
    } else {
      v15 = true;
    }
    if (v15) {
      v2 = false;
      goto after_b1;
    }
    const bool v19 = !v49;
    bool v20;
    if (v19) {
      const bool v21 = v10 == 48;
      v20 = v21;
    } else {
      v20 = false;
    }
    bool v22;
    if (v20) {
      const i64 v23 = v12 | 32;
      const bool v24 = v23 == 120;
      const bool v25 = !v24;
      bool v26;
      if (v25) {
        const bool v27 = v23 == 98;
        v26 = v27;
      } else {
        v26 = true;
      }
      v22 = v26;
    } else {
      v22 = false;
    }
    if (v22) {
      v2 = true;
      goto after_b1;
    }
    i64 v29 = v4;
    #pragma unroll 1
    for (;;) {
      const i64 v30 = size(v48);
      const bool v31 = v29 < v30;
      const bool v32 = !v31;
      if (v32) {
        goto after_b28;
      }
      const i64 v33 = byte_at(v48, v29);
      const bool v34 = v33 == 95;
      const bool v35 = !v34;
      bool v36;
      if (v35) {
        bool v37;
        if (v49) {
          const bool v38 = json_isBlank(v33);
          v37 = v38;
        } else {
          v37 = false;
        }
        v36 = v37;
      } else {
        v36 = true;
      }
      const bool v39 = !v36;
      bool v40;
      if (v39) {
        bool v41;
        if (v19) {
          const bool v42 = v33 == 46;
          const bool v43 = !v42;
          bool v44;
          if (v43) {
            const i64 v45 = v33 | 32;
            const bool v46 = v45 == 101;
            v44 = v46;
          } else {
            v44 = true;
          }
          v41 = v44;
        } else {
          v41 = false;
        }
        v40 = v41;
      } else {
        v40 = true;
      }
      if (v40) {
        v2 = false;
        goto after_b1;
      }
      const i64 v47 = add(v29, 1);
      v29 = v47;
    }
    after_b28:;
    v2 = true;
  }
  after_b1:;
  return v2;
}

INLINE bool json_isWithin(Str v9, Str v10) {
  const i64 v1 = size(v9);
  const i64 v2 = size(v10);
  const bool v3 = v1 < v2;
  const bool v4 = !v3;
  bool v5;
  if (v4) {
    const bool v6 = v1 == v2;
    bool v7;
    if (v6) {
      const bool v8 = !less(v10, v9);
      v7 = v8;
    } else {
      v7 = false;
    }
    v5 = v7;
  } else {
    v5 = true;
  }
  return v5;
}

OUT_OF_LINE i64 json_KindOf(Str v32) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v32, 0);
    i64 v5{};
    {
      const bool v6 = v3 == 34;
      if (v6) {
        v2 = 6;
        goto after_b1;
      }
      const bool v7 = v3 == 91;
      if (v7) {
        v2 = 7;
        goto after_b1;
      }
      const bool v8 = v3 == 123;
      if (v8) {
        v2 = 8;
        goto after_b1;
      }
      const bool v9 = v3 == 116;
      const bool v10 = !v9;
      bool v11;
      if (v10) {
        const bool v12 = v3 == 102;
        v11 = v12;
      } else {
        v11 = true;
      }
      if (v11) {
        v2 = 1;
        goto after_b1;
      }
      const bool v13 = v3 == 45;
      if (v13) {
        v5 = 1;
        goto after_b4;
      }
      v5 = 0;
    }
    after_b4:;
    const bool v14 = equal(v32, str("null"));
    const bool v15 = true == v14;
    if (v15) {
      v2 = 0;
      goto after_b1;
    }
    const i64 v16 = byte_at(v32, v5);
    const bool v17 = json_isDigit(v16);
    const bool v18 = !v17;
    const bool v19 = true == v18;
    if (v19) {
      v2 = 5;
      goto after_b1;
    }
    const i64 v20 = json_digitsEnd(v32, v5);
    const i64 v21 = size(v32);
    const bool v22 = v20 < v21;
    const bool v23 = true == v22;
    if (v23) {
      v2 = 4;
      goto after_b1;
    }
    const bool v24 = v5 == 0;
    bool v25;
    if (v24) {
      const bool v26 = json_isWithin(v32, LONG_STR("18446744073709551615"));
      v25 = v26;
    } else {
      v25 = false;
    }
    const bool v27 = true == v25;
    if (v27) {
      v2 = 2;
      goto after_b1;
    }
    const bool v28 = v5 == 1;
    bool v29;
    if (v28) {
      const bool v30 = json_isWithin(v32, LONG_STR("-9223372036854775808"));
      v29 = v30;
    } else {
      v29 = false;
    }
    const bool v31 = true == v29;
    if (v31) {
      v2 = 3;
      goto after_b1;
    }
    v2 = 5;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_Table_node(Str v3, i64 v4) {
  const i64 v1 = mul(2, v4);
  const i64 v2 = word_at(v3, v1);
  return v2;
}

INLINE i64 json_node_path(i64 v4) {
  const i64 v1 = shift_unsigned(v4, 24);
  const i64 v2 = v1 & 255;
  const i64 v3 = sub(v2, 1);
  return v3;
}

struct json_brackets_push_results { i64 r0; i64 r1; i64 r2; i64 r3; };
INLINE json_brackets_push_results json_brackets_push(i64 v12, i64 v13, i64 v14, i64 v15, i64 v16) {
  const i64 v1 = shift_left(v12, 1);
  const i64 v2 = v1 | v16;
  const i64 v3 = shift_left(v13, 1);
  const i64 v4 = shift_unsigned(v12, 63);
  const i64 v5 = v3 | v4;
  const i64 v6 = shift_left(v14, 1);
  const i64 v7 = shift_unsigned(v13, 63);
  const i64 v8 = v6 | v7;
  const i64 v9 = shift_left(v15, 1);
  const i64 v10 = shift_unsigned(v14, 63);
  const i64 v11 = v9 | v10;
  return {v2, v5, v8, v11};
}

INLINE i64 json_node_childrenEnd(i64 v3) {
  const i64 v1 = shift_unsigned(v3, 8);
  const i64 v2 = v1 & 255;
  return v2;
}

INLINE i64 json_node_firstChild(i64 v2) {
  const i64 v1 = v2 & 255;
  return v1;
}

INLINE bool json_node_hasChildren(i64 v4) {
  const i64 v1 = json_node_childrenEnd(v4);
  const i64 v2 = json_node_firstChild(v4);
  const bool v3 = v2 < v1;
  return v3;
}

INLINE i64 json_brackets_closer(i64 v6, i64 v7, i64 v8, i64 v9) {
  const i64 v1 = v6 & 1;
  const i64 v2 = v1 & 255;
  const i64 v3 = mul(v2, 32);
  const i64 v4 = v3 & 255;
  const i64 v5 = 93 | v4;
  return v5;
}

INLINE i64 json_node_parent(i64 v3) {
  const i64 v1 = shift_unsigned(v3, 16);
  const i64 v2 = v1 & 255;
  return v2;
}

INLINE i64 json_node_label(i64 v2) {
  const i64 v1 = shift_unsigned(v2, 32);
  return v1;
}

INLINE i64 json_node_index(i64 v3) {
  const i64 v1 = json_node_label(v3);
  const i64 v2 = v1 & -2147483649;
  return v2;
}

struct json_brackets_pop_results { i64 r0; i64 r1; i64 r2; i64 r3; };
INLINE json_brackets_pop_results json_brackets_pop(i64 v11, i64 v12, i64 v13, i64 v14) {
  const i64 v1 = shift_unsigned(v11, 1);
  const i64 v2 = shift_left(v12, 63);
  const i64 v3 = v1 | v2;
  const i64 v4 = shift_unsigned(v12, 1);
  const i64 v5 = shift_left(v13, 63);
  const i64 v6 = v4 | v5;
  const i64 v7 = shift_unsigned(v13, 1);
  const i64 v8 = shift_left(v14, 63);
  const i64 v9 = v7 | v8;
  const i64 v10 = shift_unsigned(v14, 1);
  return {v3, v6, v9, v10};
}

INLINE bool json_brackets_isInObject(i64 v3, i64 v4, i64 v5, i64 v6) {
  const i64 v1 = v3 & 1;
  const bool v2 = v1 == 1;
  return v2;
}

INLINE i64 json_Table_keySizes(Str v5, i64 v6) {
  const i64 v1 = mul(2, v6);
  const i64 v2 = add(v1, 1);
  const i64 v3 = word_at(v5, v2);
  const i64 v4 = shift_unsigned(v3, 32);
  return v4;
}

INLINE i64 json_Table_keyStart(Str v5, i64 v6) {
  const i64 v1 = mul(2, v6);
  const i64 v2 = add(v1, 1);
  const i64 v3 = word_at(v5, v2);
  const i64 v4 = v3 & 4294967295;
  return v4;
}

INLINE bool json_Table_holds(Str v24, i64 v25, Str v26, i64 v27, i64 v28) {
  bool v2{};
  {
    i64 v4 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v5 = v4 < v28;
      const bool v6 = !v5;
      if (v6) {
        goto after_b3;
      }
      const i64 v7 = add(v4, 8);
      const i64 v8 = sub(v7, v28);
      const bool v9 = v8 < 0;
      const i64 v10 = v9 ? 0 : v8;
      const i64 v11 = mul(8, v10);
      const i64 v12 = add(v27, v4);
      const i64 v13 = json_word(v26, v12);
      const i64 v14 = add(v25, v4);
      const i64 v15 = shift_right(v14, 3);
      const i64 v16 = word_at(v24, v15);
      const i64 v17 = v13 ^ v16;
      const i64 v18 = v11 & 63;
      const bool v19 = outside(v18, 0, 63);
      const i64 v20 = shift_left(v17, v18);
      const i64 v21 = v19 ? 0 : v20;
      const bool v22 = v21 == 0;
      const bool v23 = !v22;
      if (v23) {
        v2 = false;
        goto after_b1;
      }
      v4 = v7;
    }
    after_b3:;
    v2 = true;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 json_Table_search(Str v28, i64 v29, Str v30, i64 v31, i64 v32, bool v33) {
  i64 v2{};
  {
    const i64 v3 = json_Table_node(v28, v29);
    const i64 v4 = json_node_firstChild(v3);
    i64 v6 = v4;
    #pragma unroll 1
    for (;;) {
      const i64 v7 = json_node_childrenEnd(v3);
      const bool v8 = v6 < v7;
      const bool v9 = !v8;
      if (v9) {
        goto after_b5;
      }
      const i64 v10 = json_Table_node(v28, v6);
      const i64 v11 = json_node_label(v10);
      const bool v12 = !v33;
      bool v13;
      if (v12) {
        const bool v14 = v11 == v32;
        v13 = v14;
      } else {
        v13 = false;
      }
      bool v15;
      if (v13) {
        const i64 v16 = json_Table_keyStart(v28, v6);
        const i64 v17 = add(v31, 1);
        const bool v18 = json_Table_holds(v28, v16, v30, v17, v32);
        v15 = v18;
      } else {
        v15 = false;
      }
      if (v15) {
        v2 = v6;
        goto after_b1;
      }
      bool v19;
      if (v33) {
        const bool v20 = v11 < 2147483648;
        v19 = v20;
      } else {
        v19 = false;
      }
      bool v21;
      if (v19) {
        const i64 v22 = size(v28);
        const i64 v23 = json_Table_keyStart(v28, v6);
        const Str v24 = bytes_between(v28, v23, v22);
        const Str v25 = bytes_between(v24, 0, v11);
        const bool v26 = json_isKey(v30, v31, v25, 0);
        v21 = v26;
      } else {
        v21 = false;
      }
      if (v21) {
        v2 = v6;
        goto after_b1;
      }
      const i64 v27 = add(v6, 1);
      v6 = v27;
    }
    after_b5:;
    v2 = -1;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_Table_member(Str v15, i64 v16, Str v17, i64 v18, i64 v19, bool v20) {
  i64 v2{};
  {
    const i64 v3 = sub(v19, v18);
    const i64 v4 = sub(v3, 2);
    const bool v5 = !v20;
    bool v6;
    if (v5) {
      const i64 v7 = json_Table_keySizes(v15, v16);
      const i64 v8 = v4 & 31;
      const bool v9 = outside(v8, 0, 63);
      const i64 v10 = shift_unsigned(v7, v8);
      const i64 v11 = v9 ? 0 : v10;
      const i64 v12 = v11 & 1;
      const bool v13 = v12 == 0;
      v6 = v13;
    } else {
      v6 = false;
    }
    if (v6) {
      v2 = -1;
      goto after_b1;
    }
    const i64 v14 = json_Table_search(v15, v16, v17, v18, v4, v20);
    v2 = v14;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_Table_element(Str v15, i64 v16, i64 v17) {
  i64 v2{};
  {
    const i64 v3 = json_Table_node(v15, v16);
    const i64 v4 = json_node_firstChild(v3);
    i64 v6 = v4;
    #pragma unroll 1
    for (;;) {
      const i64 v7 = json_node_childrenEnd(v3);
      const bool v8 = v6 < v7;
      const bool v9 = !v8;
      if (v9) {
        goto after_b5;
      }
      const i64 v10 = json_Table_node(v15, v6);
      const i64 v11 = json_node_label(v10);
      const i64 v12 = v17 | 2147483648;
      const bool v13 = v11 == v12;
      if (v13) {
        v2 = v6;
        goto after_b1;
      }
      const i64 v14 = add(v6, 1);
      v6 = v14;
    }
    after_b5:;
    v2 = -1;
  }
  after_b1:;
  return v2;
}

struct json_Scan_results { i64 r0; i64 r1; i64 r2; i64 r3; i64 r4; i64 r5; i64 r6; i64 r7; i64 r8; i64 r9; i64 r10; i64 r11; i64 r12; i64 r13; i64 r14; i64 r15; i64 r16; };
INLINE json_Scan_results json_Scan(Thread& thread, Str v285, Str v286) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  i64 v6{};
  i64 v7{};
  i64 v8{};
  i64 v9{};
  i64 v10{};
  i64 v11{};
  i64 v12{};
  i64 v13{};
  i64 v14{};
  i64 v15{};
  i64 v16{};
  i64 v17{};
  i64 v18{};
  {
    const auto [v19, v20] = json_nextByte(v285, 0);
    i64 v22{};
    i64 v23{};
    i64 v24{};
    i64 v25{};
    i64 v26{};
    i64 v27{};
    i64 v28{};
    i64 v29{};
    i64 v30{};
    i64 v31{};
    i64 v32{};
    i64 v33{};
    i64 v34{};
    i64 v35{};
    i64 v36{};
    i64 v37{};
    i64 v38{};
    i64 v39{};
    i64 v40 = 0;
    i64 v41 = 0;
    i64 v42 = 0;
    i64 v43 = 0;
    i64 v44 = 0;
    i64 v45 = 0;
    i64 v46 = 0;
    i64 v47 = 0;
    i64 v48 = 0;
    i64 v49 = 0;
    i64 v50 = 0;
    i64 v51 = 0;
    i64 v52 = 0;
    i64 v53 = 0;
    i64 v54 = 0;
    i64 v55 = 0;
    i64 v56 = 0;
    i64 v57 = 0;
    i64 v58 = 0;
    i64 v59 = 0;
    i64 v60 = 0;
    i64 v61 = 4096;
    i64 v62 = 0;
    i64 v63 = 0;
    i64 v64 = 0;
    i64 v65 = 0;
    i64 v66 = 0;
    i64 v67 = v19;
    i64 v68 = v20;
    #pragma unroll 1
    for (;;) {
      const bool v69 = 0 <= v65;
      bool v70;
      if (v69) {
        const i64 v71 = v65 & 63;
        const bool v72 = outside(v71, 0, 63);
        const i64 v73 = shift_unsigned(v66, v71);
        const i64 v74 = v72 ? 0 : v73;
        const i64 v75 = v74 & 1;
        const bool v76 = v75 == 0;
        v70 = v76;
      } else {
        v70 = false;
      }
      i64 v77;
      i64 v78;
      i64 v79;
      i64 v80;
      i64 v81;
      i64 v82;
      i64 v83;
      i64 v84;
      i64 v85;
      i64 v86;
      i64 v87;
      i64 v88;
      i64 v89;
      i64 v90;
      i64 v91;
      i64 v92;
      i64 v93;
      i64 v94;
      if (v70) {
        const i64 v95 = v65 & 63;
        const bool v96 = outside(v95, 0, 63);
        const i64 v97 = shift_left(1, v95);
        const i64 v98 = v96 ? 0 : v97;
        const i64 v99 = v66 | v98;
        const i64 v100 = json_Table_node(v286, v65);
        const i64 v101 = json_node_path(v100);
        const bool v102 = 0 <= v101;
        i64 v103;
        i64 v104;
        i64 v105;
        i64 v106;
        i64 v107;
        i64 v108;
        i64 v109;
        i64 v110;
        i64 v111;
        i64 v112;
        i64 v113;
        i64 v114;
        i64 v115;
        i64 v116;
        i64 v117;
        i64 v118;
        if (v102) {
          const i64 v119 = json_node_path(v100);
          const i64 v120 = add(v67, 1);
          const i64 v121 = v120 & 4294967295;
          const bool v122 = v119 == 0;
          const i64 v123 = v122 ? v121 : v40;
          const bool v124 = v119 == 1;
          const i64 v125 = v124 ? v121 : v41;
          const bool v126 = v119 == 2;
          const i64 v127 = v126 ? v121 : v42;
          const bool v128 = v119 == 3;
          const i64 v129 = v128 ? v121 : v43;
          const bool v130 = v119 == 4;
          const i64 v131 = v130 ? v121 : v44;
          const bool v132 = v119 == 5;
          const i64 v133 = v132 ? v121 : v45;
          const bool v134 = v119 == 6;
          const i64 v135 = v134 ? v121 : v46;
          const bool v136 = v119 == 7;
          const i64 v137 = v136 ? v121 : v47;
          const bool v138 = v119 == 8;
          const i64 v139 = v138 ? v121 : v48;
          const bool v140 = v119 == 9;
          const i64 v141 = v140 ? v121 : v49;
          const bool v142 = v119 == 10;
          const i64 v143 = v142 ? v121 : v50;
          const bool v144 = v119 == 11;
          const i64 v145 = v144 ? v121 : v51;
          const bool v146 = v119 == 12;
          const i64 v147 = v146 ? v121 : v52;
          const bool v148 = v119 == 13;
          const i64 v149 = v148 ? v121 : v53;
          const bool v150 = v119 == 14;
          const i64 v151 = v150 ? v121 : v54;
          const bool v152 = v119 == 15;
          const i64 v153 = v152 ? v121 : v55;
          v103 = v123;
          v104 = v125;
          v105 = v127;
          v106 = v129;
          v107 = v131;
          v108 = v133;
          v109 = v135;
          v110 = v137;
          v111 = v139;
          v112 = v141;
          v113 = v143;
          v114 = v145;
          v115 = v147;
          v116 = v149;
          v117 = v151;
          v118 = v153;
        } else {
          v103 = v40;
          v104 = v41;
          v105 = v42;
          v106 = v43;
          v107 = v44;
          v108 = v45;
          v109 = v46;
          v110 = v47;
          v111 = v48;
          v112 = v49;
          v113 = v50;
          v114 = v51;
          v115 = v52;
          v116 = v53;
          v117 = v54;
          v118 = v55;
        }
        v77 = v103;
        v78 = v104;
        v79 = v105;
        v80 = v106;
        v81 = v107;
        v82 = v108;
        v83 = v109;
        v84 = v110;
        v85 = v111;
        v86 = v112;
        v87 = v113;
        v88 = v114;
        v89 = v115;
        v90 = v116;
        v91 = v117;
        v92 = v118;
        v93 = v99;
        v94 = v100;
      } else {
        v77 = v40;
        v78 = v41;
        v79 = v42;
        v80 = v43;
        v81 = v44;
        v82 = v45;
        v83 = v46;
        v84 = v47;
        v85 = v48;
        v86 = v49;
        v87 = v50;
        v88 = v51;
        v89 = v52;
        v90 = v53;
        v91 = v54;
        v92 = v55;
        v93 = v66;
        v94 = 0;
      }
      const bool v154 = json_opens(v68);
      i64 v156{};
      i64 v157{};
      i64 v158{};
      i64 v159{};
      i64 v160{};
      i64 v161{};
      i64 v162{};
      i64 v163{};
      i64 v164{};
      {
        const bool v165 = v68 == 34;
        const bool v166 = true == v165;
        if (v166) {
          const auto [v167, v168] = json_stringEnd(v285, v67);
          v156 = v56;
          v157 = v57;
          v158 = v58;
          v159 = v59;
          v160 = v60;
          v161 = v62;
          v162 = v63;
          v163 = v64;
          v164 = v167;
          goto after_b155;
        }
        const bool v169 = true == v154;
        if (v169) {
          const i64 v170 = quotient(v68, 32);
          const i64 v171 = v170 & 255;
          const i64 v172 = v171 & 1;
          const auto [v173, v174, v175, v176] = json_brackets_push(v56, v57, v58, v59, v172);
          const i64 v177 = add(v60, 1);
          const i64 v178 = add(v67, 1);
          const bool v179 = json_node_hasChildren(v94);
          i64 v180;
          i64 v181;
          i64 v182;
          if (v179) {
            v180 = v177;
            v181 = v65;
            v182 = 0;
          } else {
            v180 = v62;
            v181 = v63;
            v182 = v64;
          }
          v156 = v173;
          v157 = v174;
          v158 = v175;
          v159 = v176;
          v160 = v177;
          v161 = v180;
          v162 = v181;
          v163 = v182;
          v164 = v178;
          goto after_b155;
        }
        const i64 v183 = json_scalarEnd(v285, v67);
        v156 = v56;
        v157 = v57;
        v158 = v58;
        v159 = v59;
        v160 = v60;
        v161 = v62;
        v162 = v63;
        v163 = v64;
        v164 = v183;
      }
      after_b155:;
      const bool v184 = 256 < v160;
      if (v184) {
        v2 = v77;
        v3 = v78;
        v4 = v79;
        v5 = v80;
        v6 = v81;
        v7 = v82;
        v8 = v83;
        v9 = v84;
        v10 = v85;
        v11 = v86;
        v12 = v87;
        v13 = v88;
        v14 = v89;
        v15 = v90;
        v16 = v91;
        v17 = v92;
        v18 = 2;
        goto after_b1;
      }
      i64 v186{};
      i64 v187{};
      i64 v188{};
      i64 v189{};
      i64 v190{};
      i64 v191{};
      i64 v192{};
      i64 v193{};
      i64 v194{};
      i64 v195{};
      bool v196{};
      i64 v197 = v156;
      i64 v198 = v157;
      i64 v199 = v158;
      i64 v200 = v159;
      i64 v201 = v160;
      i64 v202 = v161;
      i64 v203 = v162;
      i64 v204 = v163;
      i64 v205 = v164;
      i64 v206 = v68;
      bool v207 = v154;
      #pragma unroll 1
      for (;;) {
        i64 v209{};
        i64 v210{};
        i64 v211{};
        i64 v212{};
        i64 v213{};
        i64 v214{};
        i64 v215{};
        i64 v216{};
        i64 v217{};
        i64 v218{};
        bool v219{};
        {
          const auto [v220, v221] = json_nextByte(v285, v205);
          const bool v222 = 0 < v201;
          bool v223;
          if (v222) {
            const bool v224 = v221 == 44;
            v223 = v224;
          } else {
            v223 = false;
          }
          bool v225;
          if (v223) {
            const bool v226 = !v207;
            v225 = v226;
          } else {
            v225 = false;
          }
          if (v225) {
            v209 = v197;
            v210 = v198;
            v211 = v199;
            v212 = v200;
            v213 = v201;
            v214 = v202;
            v215 = v203;
            v216 = v204;
            v217 = v220;
            v218 = v221;
            v219 = true;
            goto after_b208;
          }
          const bool v227 = v201 == 0;
          const bool v228 = !v227;
          bool v229;
          if (v228) {
            const i64 v230 = json_brackets_closer(v197, v198, v199, v200);
            const bool v231 = v221 == v230;
            const bool v232 = !v231;
            v229 = v232;
          } else {
            v229 = true;
          }
          if (v229) {
            v186 = v197;
            v187 = v198;
            v188 = v199;
            v189 = v200;
            v190 = v201;
            v191 = v202;
            v192 = v203;
            v193 = v204;
            v194 = v220;
            v195 = v221;
            v196 = v207;
            goto after_b185;
          }
          const bool v233 = v202 == v201;
          i64 v234;
          i64 v235;
          i64 v236;
          if (v233) {
            const i64 v237 = json_Table_node(v286, v203);
            const i64 v238 = sub(v201, 1);
            const i64 v239 = json_node_parent(v237);
            const i64 v240 = json_node_index(v237);
            const i64 v241 = add(v240, 1);
            v234 = v238;
            v235 = v239;
            v236 = v241;
          } else {
            v234 = v202;
            v235 = v203;
            v236 = v204;
          }
          const auto [v242, v243, v244, v245] = json_brackets_pop(v197, v198, v199, v200);
          const i64 v246 = sub(v201, 1);
          v209 = v242;
          v210 = v243;
          v211 = v244;
          v212 = v245;
          v213 = v246;
          v214 = v234;
          v215 = v235;
          v216 = v236;
          v217 = v220;
          v218 = v221;
          v219 = false;
        }
        after_b208:;
        const i64 v247 = add(v217, 1);
        v197 = v209;
        v198 = v210;
        v199 = v211;
        v200 = v212;
        v201 = v213;
        v202 = v214;
        v203 = v215;
        v204 = v216;
        v205 = v247;
        v206 = v218;
        v207 = v219;
      }
      after_b185:;
      const bool v248 = !v196;
      if (v248) {
        v22 = v77;
        v23 = v78;
        v24 = v79;
        v25 = v80;
        v26 = v81;
        v27 = v82;
        v28 = v83;
        v29 = v84;
        v30 = v85;
        v31 = v86;
        v32 = v87;
        v33 = v88;
        v34 = v89;
        v35 = v90;
        v36 = v91;
        v37 = v92;
        v38 = v190;
        v39 = v194;
        goto after_b21;
      }
      const bool v249 = json_brackets_isInObject(v186, v187, v188, v189);
      i64 v250;
      i64 v251;
      i64 v252;
      i64 v253;
      if (v249) {
        const auto [v254, v255] = json_stringEnd(v285, v194);
        const auto [v256, v257] = json_nextByte(v285, v254);
        const bool v258 = v195 == 34;
        bool v259;
        if (v258) {
          const bool v260 = v257 == 58;
          const bool v261 = !v260;
          v259 = v261;
        } else {
          v259 = true;
        }
        if (v259) {
          v22 = v77;
          v23 = v78;
          v24 = v79;
          v25 = v80;
          v26 = v81;
          v27 = v82;
          v28 = v83;
          v29 = v84;
          v30 = v85;
          v31 = v86;
          v32 = v87;
          v33 = v88;
          v34 = v89;
          v35 = v90;
          v36 = v91;
          v37 = v92;
          v38 = v190;
          v39 = v194;
          goto after_b21;
        }
        const bool v262 = v191 == v190;
        i64 v263;
        if (v262) {
          const i64 v264 = json_Table_member(v286, v192, v285, v194, v254, v255);
          v263 = v264;
        } else {
          v263 = -1;
        }
        const i64 v265 = add(v256, 1);
        const auto [v266, v267] = json_nextByte(v285, v265);
        v250 = v193;
        v251 = v263;
        v252 = v266;
        v253 = v267;
      } else {
        const bool v268 = v191 == v190;
        i64 v269;
        i64 v270;
        if (v268) {
          const i64 v271 = json_Table_element(v286, v192, v193);
          const i64 v272 = add(v193, 1);
          v269 = v272;
          v270 = v271;
        } else {
          v269 = v193;
          v270 = -1;
        }
        v250 = v269;
        v251 = v270;
        v252 = v194;
        v253 = v195;
      }
      const bool v273 = v61 <= v252;
      i64 v274;
      if (v273) {
        const i64 v275 = sub(v252, v61);
        const i64 v276 = add(v275, 4096);
        const bool v277 = thread.stops(v276);
        if (v277) {
          v22 = v77;
          v23 = v78;
          v24 = v79;
          v25 = v80;
          v26 = v81;
          v27 = v82;
          v28 = v83;
          v29 = v84;
          v30 = v85;
          v31 = v86;
          v32 = v87;
          v33 = v88;
          v34 = v89;
          v35 = v90;
          v36 = v91;
          v37 = v92;
          v38 = v190;
          v39 = v252;
          goto after_b21;
        }
        const i64 v278 = add(v252, 4096);
        v274 = v278;
      } else {
        v274 = v61;
      }
      v40 = v77;
      v41 = v78;
      v42 = v79;
      v43 = v80;
      v44 = v81;
      v45 = v82;
      v46 = v83;
      v47 = v84;
      v48 = v85;
      v49 = v86;
      v50 = v87;
      v51 = v88;
      v52 = v89;
      v53 = v90;
      v54 = v91;
      v55 = v92;
      v56 = v186;
      v57 = v187;
      v58 = v188;
      v59 = v189;
      v60 = v190;
      v61 = v274;
      v62 = v191;
      v63 = v192;
      v64 = v250;
      v65 = v251;
      v66 = v93;
      v67 = v252;
      v68 = v253;
    }
    after_b21:;
    const bool v279 = 0 < v38;
    const bool v280 = !v279;
    bool v281;
    if (v280) {
      const i64 v282 = size(v285);
      const bool v283 = v39 == v282;
      const bool v284 = !v283;
      v281 = v284;
    } else {
      v281 = true;
    }
    if (v281) {
      v2 = v22;
      v3 = v23;
      v4 = v24;
      v5 = v25;
      v6 = v26;
      v7 = v27;
      v8 = v28;
      v9 = v29;
      v10 = v30;
      v11 = v31;
      v12 = v32;
      v13 = v33;
      v14 = v34;
      v15 = v35;
      v16 = v36;
      v17 = v37;
      v18 = 1;
      goto after_b1;
    }
    v2 = v22;
    v3 = v23;
    v4 = v24;
    v5 = v25;
    v6 = v26;
    v7 = v27;
    v8 = v28;
    v9 = v29;
    v10 = v30;
    v11 = v31;
    v12 = v32;
    v13 = v33;
    v14 = v34;
    v15 = v35;
    v16 = v36;
    v17 = v37;
    v18 = 0;
  }
  after_b1:;
  return {v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18};
}
