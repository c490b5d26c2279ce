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

INLINE bool json_isDigit(i64 v4) {
  const i64 v1 = sub(v4, 48);
  const i64 v2 = v1 & 255;
  const bool v3 = v2 < 10;
  return v3;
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

struct json_scalarEnd_results { i64 r0; i64 r1; };
OUT_OF_LINE json_scalarEnd_results json_scalarEnd(Str v54, i64 v55) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = json_word(v54, v55);
    i64 v6{};
    i64 v7{};
    {
      const i64 v8 = v4 & 4294967295;
      const bool v9 = v8 == 1702195828;
      const bool v10 = !v9;
      bool v11;
      if (v10) {
        const bool v12 = v8 == 1819047278;
        v11 = v12;
      } else {
        v11 = true;
      }
      const bool v13 = true == v11;
      if (v13) {
        const i64 v14 = add(v55, 4);
        v2 = v14;
        v3 = 0;
        goto after_b1;
      }
      const i64 v15 = v4 & 1099511627775;
      const bool v16 = v15 == 435728179558;
      const bool v17 = true == v16;
      if (v17) {
        const i64 v18 = add(v55, 5);
        v2 = v18;
        v3 = 0;
        goto after_b1;
      }
      const i64 v19 = v4 & 255;
      const bool v20 = v19 == 45;
      const bool v21 = true == v20;
      if (v21) {
        const i64 v22 = add(v55, 1);
        const i64 v23 = shift_unsigned(v4, 8);
        v6 = v22;
        v7 = v23;
        goto after_b5;
      }
      v6 = v55;
      v7 = v4;
    }
    after_b5:;
    i64 v25{};
    {
      const i64 v26 = v7 & 255;
      const bool v27 = v26 == 48;
      const bool v28 = true == v27;
      if (v28) {
        const i64 v29 = add(v6, 1);
        v25 = v29;
        goto after_b24;
      }
      const bool v30 = json_isDigit(v26);
      const bool v31 = true == v30;
      if (v31) {
        const i64 v32 = json_digitsEnd(v54, v6);
        v25 = v32;
        goto after_b24;
      }
      const i64 v33 = json_nonFiniteEnd(v54, v6);
      v2 = v33;
      v3 = 0;
      goto after_b1;
    }
    after_b24:;
    const i64 v34 = byte_at(v54, v25);
    const bool v35 = v34 == 46;
    i64 v36;
    i64 v37;
    i64 v38;
    if (v35) {
      const i64 v39 = add(v25, 1);
      const i64 v40 = json_digitsEnd(v54, v39);
      const i64 v41 = byte_at(v54, v40);
      v36 = v25;
      v37 = v40;
      v38 = v41;
    } else {
      v36 = 0;
      v37 = v25;
      v38 = v34;
    }
    const i64 v42 = v38 | 32;
    const bool v43 = v42 == 101;
    const bool v44 = !v43;
    if (v44) {
      v2 = v37;
      v3 = v36;
      goto after_b1;
    }
    const i64 v45 = add(v37, 1);
    const i64 v46 = byte_at(v54, v45);
    const bool v47 = v46 == 43;
    const bool v48 = !v47;
    bool v49;
    if (v48) {
      const bool v50 = v46 == 45;
      v49 = v50;
    } else {
      v49 = true;
    }
    i64 v51;
    if (v49) {
      v51 = v45;
    } else {
      v51 = v37;
    }
    const i64 v52 = add(v51, 1);
    const i64 v53 = json_digitsEnd(v54, v52);
    v2 = v53;
    v3 = -1;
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

INLINE i64 json_escapedBy(i64 v15) {
  i64 v2{};
  {
    const bool v3 = v15 == 34;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const bool v6 = v15 == 92;
      v5 = v6;
    } else {
      v5 = true;
    }
    const bool v7 = !v5;
    bool v8;
    if (v7) {
      const bool v9 = v15 == 47;
      v8 = v9;
    } else {
      v8 = true;
    }
    if (v8) {
      v2 = v15;
      goto after_b1;
    }
    const bool v10 = v15 == 98;
    if (v10) {
      v2 = 8;
      goto after_b1;
    }
    const bool v11 = v15 == 102;
    if (v11) {
      v2 = 12;
      goto after_b1;
    }
    const bool v12 = v15 == 110;
    if (v12) {
      v2 = 10;
      goto after_b1;
    }
    const bool v13 = v15 == 114;
    if (v13) {
      v2 = 13;
      goto after_b1;
    }
    const bool v14 = v15 == 116;
    if (v14) {
      v2 = 9;
      goto after_b1;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_hexadecimal(i64 v30) {
  i64 v2{};
  {
    i64 v4{};
    i64 v5 = 0;
    i64 v6 = v30;
    i64 v7 = 0;
    for (;;) {
      const bool v8 = v7 < 4;
      const bool v9 = !v8;
      if (v9) {
        v4 = v5;
        goto after_b3;
      }
      const i64 v10 = add(v7, 1);
      const i64 v11 = v6 & 255;
      i64 v13{};
      {
        const bool v14 = json_isDigit(v11);
        const bool v15 = true == v14;
        if (v15) {
          const i64 v16 = shift_left(v5, 4);
          const i64 v17 = sub(v11, 48);
          const i64 v18 = v17 & 255;
          const i64 v19 = v16 | v18;
          v13 = v19;
          goto after_b12;
        }
        const i64 v20 = v11 | 32;
        const i64 v21 = sub(v20, 97);
        const i64 v22 = v21 & 255;
        const bool v23 = v22 < 6;
        const bool v24 = true == v23;
        if (v24) {
          const i64 v25 = shift_left(v5, 4);
          const i64 v26 = add(v22, 10);
          const i64 v27 = v26 & 255;
          const i64 v28 = v25 | v27;
          v13 = v28;
          goto after_b12;
        }
        v2 = -1;
        goto after_b1;
      }
      after_b12:;
      const i64 v29 = shift_unsigned(v6, 8);
      v5 = v13;
      v6 = v29;
      v7 = v10;
    }
    after_b3:;
    v2 = v4;
  }
  after_b1:;
  return v2;
}

struct json_escape_results { i64 r0; i64 r1; };
OUT_OF_LINE json_escape_results json_escape(Str v52, i64 v53) {
  i64 v2{};
  i64 v3{};
  {
    i64 v5 = 0;
    i64 v6 = v53;
    i64 v7 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v8 = json_word(v52, v6);
      const i64 v9 = shift_unsigned(v8, 8);
      const i64 v10 = v9 & 255;
      const i64 v11 = json_escapedBy(v10);
      const bool v12 = 0 < v11;
      bool v13;
      if (v12) {
        const i64 v14 = v8 & 255;
        const bool v15 = v14 == 92;
        v13 = v15;
      } else {
        v13 = false;
      }
      bool v16;
      if (v13) {
        const bool v17 = v7 == 0;
        v16 = v17;
      } else {
        v16 = false;
      }
      if (v16) {
        const i64 v18 = add(v6, 2);
        v2 = v11;
        v3 = v18;
        goto after_b1;
      }
      const i64 v19 = shift_unsigned(v8, 16);
      const i64 v20 = json_hexadecimal(v19);
      const i64 v21 = v8 & 255;
      const bool v22 = v21 == 92;
      bool v23;
      if (v22) {
        const bool v24 = v10 == 117;
        const bool v25 = !v24;
        v23 = v25;
      } else {
        v23 = true;
      }
      const bool v26 = !v23;
      bool v27;
      if (v26) {
        const bool v28 = v20 < 0;
        v27 = v28;
      } else {
        v27 = true;
      }
      const bool v29 = !v27;
      bool v30;
      if (v29) {
        const i64 v31 = shift_right(v20, 10);
        const bool v32 = v31 == 55;
        const bool v33 = 0 < v7;
        const bool v34 = v32 == v33;
        const bool v35 = !v34;
        v30 = v35;
      } else {
        v30 = true;
      }
      const bool v36 = true == v30;
      if (v36) {
        const i64 v37 = json_malformed(v52);
        v2 = 0;
        v3 = v37;
        goto after_b1;
      }
      const bool v38 = 0 < v7;
      const bool v39 = true == v38;
      if (v39) {
        const i64 v40 = v7 & 1023;
        const i64 v41 = shift_left(v40, 10);
        const i64 v42 = add(65536, v41);
        const i64 v43 = v20 & 1023;
        const i64 v44 = add(v42, v43);
        const i64 v45 = add(v6, 6);
        v2 = v44;
        v3 = v45;
        goto after_b1;
      }
      const i64 v46 = shift_right(v20, 10);
      const bool v47 = v46 == 54;
      const bool v48 = !v47;
      const bool v49 = true == v48;
      if (v49) {
        const i64 v50 = add(v6, 6);
        v2 = v20;
        v3 = v50;
        goto after_b1;
      }
      const i64 v51 = add(v6, 6);
      v5 = v20;
      v6 = v51;
      v7 = v20;
    }
    v2 = 0;
    v3 = 0;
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

OUT_OF_LINE i64 json_End(Str v60, i64 v61) {
  i64 v2{};
  {
    const bool v3 = v61 < 0;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const i64 v6 = size(v60);
      const bool v7 = v6 <= v61;
      v5 = v7;
    } else {
      v5 = true;
    }
    if (v5) {
      v2 = 0;
      goto after_b1;
    }
    const i64 v8 = byte_at(v60, v61);
    const bool v9 = v8 == 34;
    const bool v10 = !v9;
    bool v11;
    if (v10) {
      const bool v12 = json_opens(v8);
      const bool v13 = !v12;
      v11 = v13;
    } else {
      v11 = false;
    }
    if (v11) {
      const auto [v14, v15] = json_scalarEnd(v60, v61);
      const i64 v16 = size(v60);
      const bool v17 = v16 < v14;
      const i64 v18 = v17 ? v16 : v14;
      v2 = v18;
      goto after_b1;
    }
    i64 v20{};
    i64 v21 = v61;
    i64 v22 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v23 = size(v60);
      const bool v24 = v21 < v23;
      const bool v25 = !v24;
      if (v25) {
        v20 = v21;
        goto after_b19;
      }
      i64 v27{};
      i64 v28{};
      {
        const i64 v29 = json_word(v60, v21);
        const i64 v30 = v29 | 2314885530818453536;
        const i64 v31 = json_flagEqual(v30, 34);
        const i64 v32 = json_flagEqual(v30, 123);
        const i64 v33 = v31 | v32;
        const i64 v34 = json_flagEqual(v30, 125);
        const i64 v35 = v33 | v34;
        const i64 v36 = json_firstFlagged(v35);
        const i64 v37 = add(v21, v36);
        const bool v38 = v36 == 8;
        if (v38) {
          v27 = v37;
          v28 = v22;
          goto after_b26;
        }
        const i64 v39 = mul(8, v36);
        const i64 v40 = v39 & 63;
        const bool v41 = outside(v40, 0, 63);
        const i64 v42 = shift_unsigned(v30, v40);
        const i64 v43 = v41 ? 0 : v42;
        const i64 v44 = v43 & 255;
        i64 v46{};
        i64 v47{};
        {
          const bool v48 = v44 == 34;
          if (v48) {
            const auto [v49, v50] = json_stringEnd(v60, v37);
            v46 = v49;
            v47 = v22;
            goto after_b45;
          }
          const bool v51 = v44 == 123;
          if (v51) {
            const i64 v52 = add(v37, 1);
            const i64 v53 = add(v22, 1);
            v46 = v52;
            v47 = v53;
            goto after_b45;
          }
          const i64 v54 = add(v37, 1);
          const i64 v55 = sub(v22, 1);
          v46 = v54;
          v47 = v55;
        }
        after_b45:;
        const bool v56 = v47 == 0;
        if (v56) {
          v20 = v46;
          goto after_b19;
        }
        v27 = v46;
        v28 = v47;
      }
      after_b26:;
      v21 = v27;
      v22 = v28;
    }
    after_b19:;
    const i64 v57 = size(v60);
    const bool v58 = v57 < v20;
    const i64 v59 = v58 ? v57 : v20;
    v2 = v59;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_tokenEnd(Str v20, i64 v21) {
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

INLINE void json_putBytes(Writer& out, i64 v9, i64 v10) {
  i64 v2 = v9;
  i64 v3 = v10;
  for (;;) {
    const bool v4 = 0 < v3;
    const bool v5 = !v4;
    if (v5) {
      goto after_b1;
    }
    const i64 v6 = v2 & 255;
    out.put_apart(v6);
    const i64 v7 = shift_right(v2, 8);
    const i64 v8 = sub(v3, 1);
    v2 = v7;
    v3 = v8;
  }
  after_b1:;
}

OUT_OF_LINE void json_AppendDescendants(Writer& out, Str v49) {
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
      const i64 v18 = size(v49);
      const bool v19 = v16 < v18;
      const bool v20 = !v19;
      if (v20) {
        v12 = v14;
        v13 = v15;
        goto after_b11;
      }
      const auto [v21, v22] = json_nextByte(v49, v16);
      const i64 v23 = json_tokenEnd(v49, v21);
      const auto [v24, v25] = json_nextByte(v49, v23);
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
          json_putBytes(out, v21, 4);
          const i64 v41 = add(v14, 1);
          v40 = v41;
        } else {
          v40 = v14;
        }
        v27 = v40;
        v28 = v17;
      }
      const bool v42 = json_opens(v22);
      i64 v43;
      i64 v44;
      if (v42) {
        const i64 v45 = add(v28, 1);
        const bool v46 = v15 < v45;
        const i64 v47 = v46 ? v45 : v15;
        v43 = v47;
        v44 = v45;
      } else {
        v43 = v15;
        v44 = v28;
      }
      v14 = v27;
      v15 = v43;
      v16 = v23;
      v17 = v44;
    }
    after_b11:;
    const i64 v48 = add(v3, 1);
    v2 = v12;
    v3 = v48;
    v4 = v13;
  }
  after_b1:;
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

INLINE i64 json_nullMemberEnd(Str v17, i64 v18) {
  i64 v2{};
  {
    const i64 v3 = json_End(v17, v18);
    const auto [v4, v5] = json_nextByte(v17, v3);
    const i64 v6 = json_Next(v17, v3);
    const bool v7 = v5 == 58;
    bool v8;
    if (v7) {
      const bool v9 = v6 < 0;
      v8 = v9;
    } else {
      v8 = true;
    }
    const bool v10 = !v8;
    bool v11;
    if (v10) {
      const i64 v12 = json_word(v17, v6);
      const i64 v13 = v12 & 65535;
      const bool v14 = v13 == 30062;
      const bool v15 = !v14;
      v11 = v15;
    } else {
      v11 = true;
    }
    if (v11) {
      v2 = -1;
      goto after_b1;
    }
    const i64 v16 = add(v6, 4);
    v2 = v16;
  }
  after_b1:;
  return v2;
}

INLINE void json_startLine(Writer& out, i64 v6) {
  out.put_apart(10);
  i64 v2 = 0;
  for (;;) {
    const bool v3 = v2 < v6;
    const bool v4 = !v3;
    if (v4) {
      goto after_b1;
    }
    const i64 v5 = add(v2, 1);
    out.put_apart(32);
    v2 = v5;
  }
  after_b1:;
}

INLINE i64 json_plainEnd(Str v12, i64 v13) {
  i64 v2{};
  {
    i64 v4 = v13;
    #pragma unroll 1
    for (;;) {
      const i64 v5 = json_word(v12, v4);
      const i64 v6 = json_flagSpecial(v5);
      const bool v7 = v6 == 0;
      const bool v8 = !v7;
      if (v8) {
        const i64 v9 = json_firstFlagged(v6);
        const i64 v10 = add(v4, v9);
        v2 = v10;
        goto after_b1;
      }
      const i64 v11 = add(v4, 8);
      v4 = v11;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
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

struct json_escapeOf_results { i64 r0; i64 r1; };
INLINE json_escapeOf_results json_escapeOf(i64 v34) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = 32 <= v34;
    const bool v5 = true == v4;
    if (v5) {
      const i64 v6 = shift_left(v34, 8);
      const i64 v7 = 92 | v6;
      v2 = v7;
      v3 = 2;
      goto after_b1;
    }
    const bool v8 = 8 <= v34;
    bool v9;
    if (v8) {
      const bool v10 = v34 <= 13;
      v9 = v10;
    } else {
      v9 = false;
    }
    bool v11;
    if (v9) {
      const bool v12 = v34 == 11;
      const bool v13 = !v12;
      v11 = v13;
    } else {
      v11 = false;
    }
    const bool v14 = true == v11;
    if (v14) {
      const i64 v15 = v34 & 7;
      const i64 v16 = mul(8, v15);
      const bool v17 = outside(v16, 0, 63);
      const i64 v18 = v17 ? 63 : v16;
      const i64 v19 = shift_right(125782419469410, v18);
      const i64 v20 = v19 & 255;
      const i64 v21 = shift_left(v20, 8);
      const i64 v22 = 92 | v21;
      v2 = v22;
      v3 = 2;
      goto after_b1;
    }
    const i64 v23 = v34 & 15;
    const i64 v24 = add(48, v23);
    const bool v25 = 57 < v24;
    i64 v26;
    if (v25) {
      const i64 v27 = add(v24, 7);
      v26 = v27;
    } else {
      v26 = v24;
    }
    const i64 v28 = shift_right(v34, 4);
    const i64 v29 = add(48, v28);
    const i64 v30 = shift_left(v29, 32);
    const i64 v31 = 808482140 | v30;
    const i64 v32 = shift_left(v26, 40);
    const i64 v33 = v31 | v32;
    v2 = v33;
    v3 = 6;
  }
  after_b1:;
  return {v2, v3};
}

OUT_OF_LINE i64 json_appendString(Writer& out, Str v30, i64 v31, bool v32) {
  if (v32) {
    out.put_apart(34);
  }
  const i64 v1 = add(v31, 1);
  i64 v3{};
  i64 v4 = 0;
  i64 v5 = v1;
  #pragma unroll 1
  for (;;) {
    const i64 v6 = size(v30);
    const bool v7 = v5 < v6;
    const bool v8 = !v7;
    if (v8) {
      v3 = v5;
      goto after_b2;
    }
    const i64 v9 = json_plainEnd(v30, v5);
    out.put_apart(v30, v5, v9);
    const i64 v10 = byte_at(v30, v9);
    const bool v11 = v10 == 92;
    const bool v12 = !v11;
    if (v12) {
      const i64 v13 = add(v9, 1);
      v3 = v13;
      goto after_b2;
    }
    const auto [v14, v15] = json_escape(v30, v9);
    const auto [v16, v17] = json_encode(v14);
    bool v18;
    if (v32) {
      const bool v19 = v14 < 32;
      const bool v20 = !v19;
      bool v21;
      if (v20) {
        const bool v22 = v14 == 34;
        v21 = v22;
      } else {
        v21 = true;
      }
      const bool v23 = !v21;
      bool v24;
      if (v23) {
        const bool v25 = v14 == 92;
        v24 = v25;
      } else {
        v24 = true;
      }
      v18 = v24;
    } else {
      v18 = false;
    }
    i64 v26;
    i64 v27;
    if (v18) {
      const auto [v28, v29] = json_escapeOf(v14);
      v26 = v28;
      v27 = v29;
    } else {
      v26 = v16;
      v27 = v17;
    }
    json_putBytes(out, v26, v27);
    v4 = v9;
    v5 = v15;
  }
  after_b2:;
  if (v32) {
    out.put_apart(34);
  }
  return v3;
}

INLINE bool json_isMinimal(Str v35, i64 v36, i64 v37, i64 v38) {
  bool v2{};
  {
    const bool v3 = v37 == 0;
    if (v3) {
      const i64 v4 = add(v36, 2);
      const bool v5 = v38 == v4;
      bool v6;
      if (v5) {
        const i64 v7 = byte_at(v35, v36);
        const bool v8 = v7 == 45;
        const bool v9 = !v8;
        v6 = v9;
      } else {
        v6 = true;
      }
      const bool v10 = !v6;
      bool v11;
      if (v10) {
        const i64 v12 = add(v36, 1);
        const i64 v13 = byte_at(v35, v12);
        const bool v14 = v13 == 48;
        const bool v15 = !v14;
        v11 = v15;
      } else {
        v11 = true;
      }
      v2 = v11;
      goto after_b1;
    }
    const bool v16 = v37 == -1;
    const bool v17 = !v16;
    bool v18;
    if (v17) {
      const i64 v19 = sub(v38, v36);
      const bool v20 = 16 < v19;
      v18 = v20;
    } else {
      v18 = true;
    }
    if (v18) {
      v2 = false;
      goto after_b1;
    }
    const i64 v21 = add(v37, 1);
    const i64 v22 = json_word(v35, v21);
    const i64 v23 = v22 & 281474976710655;
    const bool v24 = v23 == 52983525027888;
    const bool v25 = !v24;
    bool v26;
    if (v25) {
      const i64 v27 = add(v37, 2);
      const bool v28 = v38 == v27;
      const bool v29 = !v28;
      bool v30;
      if (v29) {
        const i64 v31 = sub(v38, 1);
        const i64 v32 = byte_at(v35, v31);
        const bool v33 = v32 == 48;
        const bool v34 = !v33;
        v30 = v34;
      } else {
        v30 = true;
      }
      v26 = v30;
    } else {
      v26 = false;
    }
    v2 = v26;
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
OUT_OF_LINE json_readNumeral_results json_readNumeral(Str v58, i64 v59, i64 v60) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  {
    i64 v7{};
    i64 v8{};
    i64 v9{};
    i64 v10{};
    i64 v11 = 0;
    i64 v12 = 0;
    i64 v13 = 0;
    i64 v14 = 0;
    i64 v15 = v59;
    i64 v16 = 0;
    i64 v17 = 0;
    bool v18 = false;
    #pragma unroll 1
    for (;;) {
      const bool v19 = v15 < v60;
      const bool v20 = !v19;
      if (v20) {
        v7 = v11;
        v8 = v12;
        v9 = v13;
        v10 = v14;
        goto after_b6;
      }
      const i64 v21 = byte_at(v58, v15);
      i64 v23{};
      i64 v24{};
      i64 v25{};
      i64 v26{};
      i64 v27{};
      i64 v28{};
      bool v29{};
      {
        const i64 v30 = v21 | 32;
        const bool v31 = v30 == 101;
        const bool v32 = true == v31;
        if (v32) {
          const i64 v33 = add(v15, 1);
          const i64 v34 = json_readExponent(v58, v33);
          const i64 v35 = add(v13, v34);
          v2 = v11;
          v3 = v12;
          v4 = v35;
          v5 = v14;
          goto after_b1;
        }
        const bool v36 = v21 == 46;
        const bool v37 = true == v36;
        if (v37) {
          v23 = v11;
          v24 = v12;
          v25 = v13;
          v26 = v14;
          v27 = v16;
          v28 = v17;
          v29 = true;
          goto after_b22;
        }
        const bool v38 = v21 == 48;
        bool v39;
        if (v38) {
          const bool v40 = v16 == 0;
          v39 = v40;
        } else {
          v39 = false;
        }
        const bool v41 = true == v39;
        if (v41) {
          i64 v42;
          if (v18) {
            const i64 v43 = sub(v13, 1);
            v42 = v43;
          } else {
            v42 = v13;
          }
          v23 = v11;
          v24 = v12;
          v25 = v42;
          v26 = v14;
          v27 = v16;
          v28 = v17;
          v29 = v18;
          goto after_b22;
        }
        const bool v44 = v16 == 0;
        i64 v45;
        if (v44) {
          v45 = v15;
        } else {
          v45 = v11;
        }
        const bool v46 = !v18;
        i64 v47;
        if (v46) {
          const i64 v48 = add(v13, 1);
          v47 = v48;
        } else {
          v47 = v13;
        }
        const i64 v49 = add(v16, 1);
        const i64 v50 = mul(10, v17);
        const i64 v51 = sub(v21, 48);
        const i64 v52 = v51 & 255;
        const i64 v53 = add(v50, v52);
        const bool v54 = !v38;
        i64 v55;
        i64 v56;
        if (v54) {
          v55 = v49;
          v56 = v53;
        } else {
          v55 = v12;
          v56 = v14;
        }
        v23 = v45;
        v24 = v55;
        v25 = v47;
        v26 = v56;
        v27 = v49;
        v28 = v53;
        v29 = v18;
      }
      after_b22:;
      const i64 v57 = add(v15, 1);
      v11 = v23;
      v12 = v24;
      v13 = v25;
      v14 = v26;
      v15 = v57;
      v16 = v27;
      v17 = v28;
      v18 = v29;
    }
    after_b6:;
    v2 = v7;
    v3 = v8;
    v4 = v9;
    v5 = v10;
  }
  after_b1:;
  return {v2, v3, v4, v5};
}

OUT_OF_LINE void json_appendDouble(Writer& out, i64 v73, i64 v74) {
  {
    const bool v2 = v73 == 0;
    i64 v3;
    if (v2) {
      v3 = 0;
    } else {
      v3 = v74;
    }
    const bool v4 = v3 < -5;
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const bool v7 = 21 < v3;
      v6 = v7;
    } else {
      v6 = true;
    }
    i64 v8;
    i64 v9;
    i64 v10;
    if (v6) {
      const i64 v11 = sub(v3, 1);
      v8 = 1;
      v9 = v11;
      v10 = 0;
    } else {
      v8 = v3;
      v9 = 0;
      v10 = -1;
    }
    i64 v13{};
    i64 v14 = 0;
    i64 v15 = v73;
    for (;;) {
      const i64 v16 = v15 ^ i64(SIGN);
      const bool v17 = i64(SIGN) < v16;
      const bool v18 = !v17;
      if (v18) {
        v13 = v14;
        goto after_b12;
      }
      const i64 v19 = mul(10, v14);
      const i64 v20 = rem_unsigned(v15, 10);
      const i64 v21 = add(v19, v20);
      const i64 v22 = div_unsigned(v15, 10);
      v14 = v21;
      v15 = v22;
    }
    after_b12:;
    const i64 v23 = sub(v8, 1);
    const bool v24 = v23 < 0;
    const i64 v25 = v24 ? 0 : v23;
    i64 v27 = v13;
    i64 v28 = v25;
    for (;;) {
      const bool v29 = v10 <= v28;
      const bool v30 = !v29;
      bool v31;
      if (v30) {
        const i64 v32 = v27 ^ i64(SIGN);
        const bool v33 = i64(SIGN) < v32;
        v31 = v33;
      } else {
        v31 = true;
      }
      const bool v34 = !v31;
      if (v34) {
        goto after_b26;
      }
      const bool v35 = v28 == -1;
      if (v35) {
        out.put_apart(46);
      }
      const bool v36 = v28 < v8;
      i64 v37;
      i64 v38;
      if (v36) {
        const i64 v39 = rem_unsigned(v27, 10);
        const i64 v40 = v39 & 255;
        const i64 v41 = add(48, v40);
        const i64 v42 = v41 & 255;
        const i64 v43 = div_unsigned(v27, 10);
        v37 = v43;
        v38 = v42;
      } else {
        v37 = v27;
        v38 = 48;
      }
      out.put_apart(v38);
      const i64 v44 = sub(v28, 1);
      v27 = v37;
      v28 = v44;
    }
    after_b26:;
    const bool v45 = v9 == 0;
    if (v45) {
      goto after_b1;
    }
    const i64 v46 = sub(0, v9);
    const bool v47 = v9 < v46;
    const i64 v48 = v47 ? v46 : v9;
    i64 v50{};
    i64 v51{};
    i64 v52 = 0;
    i64 v53 = 0;
    i64 v54 = v48;
    for (;;) {
      const i64 v55 = v54 ^ i64(SIGN);
      const bool v56 = i64(SIGN) < v55;
      const bool v57 = !v56;
      if (v57) {
        v50 = v52;
        v51 = v53;
        goto after_b49;
      }
      const i64 v58 = shift_left(v52, 8);
      const i64 v59 = rem_unsigned(v54, 10);
      const i64 v60 = add(48, v59);
      const i64 v61 = v58 | v60;
      const i64 v62 = add(v53, 1);
      const i64 v63 = div_unsigned(v54, 10);
      v52 = v61;
      v53 = v62;
      v54 = v63;
    }
    after_b49:;
    const bool v64 = v9 < 0;
    i64 v65;
    i64 v66;
    if (v64) {
      const i64 v67 = shift_left(v50, 8);
      const i64 v68 = v67 | 45;
      const i64 v69 = add(v51, 1);
      v65 = v68;
      v66 = v69;
    } else {
      v65 = v50;
      v66 = v51;
    }
    const i64 v70 = shift_left(v65, 8);
    const i64 v71 = v70 | 101;
    const i64 v72 = add(v66, 1);
    json_putBytes(out, v71, v72);
  }
  after_b1:;
}

INLINE i64 json_appendScalar(Writer& out, Str v33, i64 v34, bool v35) {
  i64 v2{};
  {
    const auto [v3, v4] = json_scalarEnd(v33, v34);
    const i64 v5 = size(v33);
    const bool v6 = v5 < v3;
    if (v6) {
      v2 = v3;
      goto after_b1;
    }
    const bool v7 = !v35;
    bool v8;
    if (v7) {
      const bool v9 = json_isMinimal(v33, v34, v4, v3);
      v8 = v9;
    } else {
      v8 = true;
    }
    if (v8) {
      out.put_apart(v33, v34, v3);
      v2 = v3;
      goto after_b1;
    }
    const bool v10 = v4 == 0;
    if (v10) {
      out.put_apart(48);
      v2 = v3;
      goto after_b1;
    }
    const i64 v11 = byte_at(v33, v34);
    const bool v12 = v11 == 45;
    i64 v13;
    if (v12) {
      const i64 v14 = add(v34, 1);
      v13 = v14;
    } else {
      v13 = v34;
    }
    const auto [v15, v16, v17, v18] = json_readNumeral(v33, v13, v3);
    const bool v19 = 15 < v16;
    const bool v20 = !v19;
    bool v21;
    if (v20) {
      const bool v22 = 0 < v16;
      bool v23;
      if (v22) {
        const i64 v24 = sub(0, v17);
        const bool v25 = v17 < v24;
        const i64 v26 = v25 ? v24 : v17;
        const bool v27 = 300 < v26;
        v23 = v27;
      } else {
        v23 = false;
      }
      v21 = v23;
    } else {
      v21 = true;
    }
    i64 v28;
    i64 v29;
    if (v21) {
      const auto [v30, v31] = json_shortest(v33, v15, v16, v17);
      v28 = v30;
      v29 = v31;
    } else {
      v28 = v18;
      v29 = v17;
    }
    const bool v32 = v28 < 0;
    if (v32) {
      out.put_apart(v33, v34, v3);
      v2 = v3;
      goto after_b1;
    }
    out.put_apart(v33, v34, v13);
    json_appendDouble(out, v28, v29);
    v2 = v3;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE void json_AppendMinified(Writer& out, Str v91, i64 v92, i64 v93) {
  i64 v2 = v92;
  i64 v3 = 0;
  i64 v4 = 0;
  i64 v5 = 58;
  #pragma unroll 1
  for (;;) {
    const bool v6 = 0 <= v2;
    bool v7;
    if (v6) {
      const i64 v8 = size(v91);
      const bool v9 = v2 < v8;
      v7 = v9;
    } else {
      v7 = false;
    }
    bool v10;
    if (v7) {
      const bool v11 = v4 <= 16777216;
      v10 = v11;
    } else {
      v10 = false;
    }
    const bool v12 = !v10;
    if (v12) {
      goto after_b1;
    }
    i64 v14{};
    i64 v15{};
    i64 v16{};
    i64 v17{};
    {
      const auto [v18, v19] = json_nextByte(v91, v2);
      const i64 v20 = add(v18, 1);
      const bool v21 = v19 == 44;
      const bool v22 = !v21;
      bool v23;
      if (v22) {
        const i64 v24 = size(v91);
        const bool v25 = v24 <= v18;
        v23 = v25;
      } else {
        v23 = true;
      }
      if (v23) {
        v14 = v20;
        v15 = v3;
        v16 = v4;
        v17 = v5;
        goto after_b13;
      }
      const i64 v26 = v93 & 4;
      const bool v27 = v26 == 0;
      const bool v28 = !v27;
      bool v29;
      if (v28) {
        const bool v30 = v19 == 34;
        v29 = v30;
      } else {
        v29 = false;
      }
      bool v31;
      if (v29) {
        const bool v32 = v5 == 58;
        const bool v33 = !v32;
        v31 = v33;
      } else {
        v31 = false;
      }
      if (v31) {
        const i64 v34 = json_nullMemberEnd(v91, v18);
        const bool v35 = 0 <= v34;
        if (v35) {
          v14 = v34;
          v15 = v3;
          v16 = v4;
          v17 = v5;
          goto after_b13;
        }
      }
      const bool v36 = json_closes(v19);
      i64 v37;
      if (v36) {
        const i64 v38 = sub(v3, 1);
        v37 = v38;
      } else {
        v37 = v3;
      }
      const bool v39 = v5 == 58;
      const bool v40 = !v39;
      bool v41;
      if (v40) {
        const bool v42 = v19 == 58;
        const bool v43 = !v42;
        v41 = v43;
      } else {
        v41 = false;
      }
      bool v44;
      if (v41) {
        const bool v45 = json_closes(v19);
        const bool v46 = !v45;
        v44 = v46;
      } else {
        v44 = false;
      }
      bool v47;
      if (v44) {
        const bool v48 = json_opens(v5);
        const bool v49 = !v48;
        v47 = v49;
      } else {
        v47 = false;
      }
      if (v47) {
        out.put_apart(44);
      }
      const i64 v50 = v93 & 2;
      const bool v51 = v50 == 0;
      const bool v52 = !v51;
      bool v53;
      if (v52) {
        const bool v54 = !v44;
        bool v55;
        if (v54) {
          const bool v56 = json_closes(v19);
          bool v57;
          if (v56) {
            const bool v58 = json_opens(v5);
            const bool v59 = !v58;
            v57 = v59;
          } else {
            v57 = false;
          }
          v55 = v57;
        } else {
          v55 = true;
        }
        v53 = v55;
      } else {
        v53 = false;
      }
      i64 v60;
      if (v53) {
        const i64 v61 = mul(4, v37);
        json_startLine(out, v61);
        const i64 v62 = add(v4, v61);
        v60 = v62;
      } else {
        v60 = v4;
      }
      i64 v64{};
      {
        const bool v65 = v19 == 34;
        const bool v66 = true == v65;
        if (v66) {
          const bool v67 = 0 < v37;
          const bool v68 = !v67;
          bool v69;
          if (v68) {
            const i64 v70 = v93 & 1;
            const bool v71 = v70 == 0;
            v69 = v71;
          } else {
            v69 = true;
          }
          const i64 v72 = json_appendString(out, v91, v18, v69);
          v64 = v72;
          goto after_b63;
        }
        const bool v73 = json_opens(v19);
        const bool v74 = !v73;
        bool v75;
        if (v74) {
          const bool v76 = json_closes(v19);
          v75 = v76;
        } else {
          v75 = true;
        }
        const bool v77 = !v75;
        bool v78;
        if (v77) {
          const bool v79 = v19 == 58;
          v78 = v79;
        } else {
          v78 = true;
        }
        const bool v80 = true == v78;
        if (v80) {
          out.put_apart(v19);
          v64 = v20;
          goto after_b63;
        }
        const i64 v81 = v93 & 8;
        const bool v82 = v81 == 0;
        const bool v83 = !v82;
        const i64 v84 = json_appendScalar(out, v91, v18, v83);
        v64 = v84;
      }
      after_b63:;
      const bool v85 = v19 == 58;
      bool v86;
      if (v85) {
        v86 = v52;
      } else {
        v86 = false;
      }
      if (v86) {
        out.put_apart(32);
      }
      const bool v87 = json_opens(v19);
      i64 v88;
      if (v87) {
        const i64 v89 = add(v37, 1);
        v88 = v89;
      } else {
        v88 = v37;
      }
      const bool v90 = v88 <= 0;
      if (v90) {
        goto after_b1;
      }
      v14 = v64;
      v15 = v88;
      v16 = v60;
      v17 = v19;
    }
    after_b13:;
    v2 = v14;
    v3 = v15;
    v4 = v16;
    v5 = v17;
  }
  after_b1:;
}

INLINE i64 json_firstKey(Str v8, i64 v9) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v8, v9);
    const bool v4 = v3 == 123;
    const bool v5 = !v4;
    if (v5) {
      v2 = -1;
      goto after_b1;
    }
    const i64 v6 = add(v9, 1);
    const i64 v7 = json_Next(v8, v6);
    v2 = v7;
  }
  after_b1:;
  return v2;
}

INLINE i64 json_following(Str v3, i64 v4) {
  const i64 v1 = json_End(v3, v4);
  const i64 v2 = json_Next(v3, v1);
  return v2;
}

INLINE i64 json_namesake(Str v18, i64 v19, Str v20, i64 v21) {
  i64 v2{};
  {
    const i64 v3 = json_End(v20, v21);
    const Str v4 = bytes_between(v20, v21, v3);
    const i64 v5 = json_firstKey(v18, v19);
    i64 v7 = v5;
    #pragma unroll 1
    for (;;) {
      const bool v8 = 0 <= v7;
      const bool v9 = !v8;
      if (v9) {
        goto after_b6;
      }
      const i64 v10 = json_End(v18, v7);
      const i64 v11 = json_Next(v18, v10);
      const bool v12 = v11 < 0;
      const bool v13 = !v12;
      bool v14;
      if (v13) {
        const Str v15 = bytes_between(v18, v7, v10);
        const bool v16 = equal(v15, v4);
        v14 = v16;
      } else {
        v14 = true;
      }
      if (v14) {
        v2 = v11;
        goto after_b1;
      }
      const i64 v17 = json_following(v18, v11);
      v7 = v17;
    }
    after_b6:;
    v2 = -1;
  }
  after_b1:;
  return v2;
}

INLINE void json_appendMember(Writer& out, Str v3, i64 v4, i64 v5, bool v6) {
  if (v6) {
    out.put_apart(44);
  }
  const bool v1 = v4 < v5;
  const i64 v2 = v1 ? v5 : v4;
  out.put_apart(v3, v4, v2);
}

INLINE bool json_appendUnpatched(Thread& thread, Writer& out, Str v21, i64 v22, Str v23, i64 v24) {
  const i64 v1 = json_firstKey(v21, v22);
  bool v3{};
  bool v4 = false;
  i64 v5 = v1;
  #pragma unroll 1
  for (;;) {
    const bool v6 = 0 <= v5;
    bool v7;
    if (v6) {
      const i64 v8 = size(v23);
      const bool v9 = thread.stops(v8);
      const bool v10 = !v9;
      v7 = v10;
    } else {
      v7 = false;
    }
    const bool v11 = !v7;
    if (v11) {
      v3 = v4;
      goto after_b2;
    }
    const i64 v12 = json_following(v21, v5);
    const i64 v13 = json_End(v21, v12);
    const i64 v14 = json_namesake(v23, v24, v21, v5);
    const bool v15 = v14 < 0;
    bool v16;
    if (v15) {
      json_appendMember(out, v21, v5, v13, v4);
      v16 = true;
    } else {
      v16 = v4;
    }
    const i64 v17 = add(v5, 1);
    const bool v18 = v13 < v17;
    const i64 v19 = v18 ? v17 : v13;
    const i64 v20 = json_Next(v21, v19);
    v4 = v16;
    v5 = v20;
  }
  after_b2:;
  return v3;
}

INLINE void json_AppendPatched(Thread& thread, Writer& out, Str v152, Str v153) {
  {
    const i64 v2 = byte_at(v152, 0);
    const bool v3 = v2 == 123;
    bool v4;
    if (v3) {
      const i64 v5 = byte_at(v153, 0);
      const bool v6 = v5 == 123;
      const bool v7 = !v6;
      v4 = v7;
    } else {
      v4 = true;
    }
    if (v4) {
      const i64 v8 = size(v153);
      out.put_apart(v153, 0, v8);
      goto after_b1;
    }
    i64 v10 = 0;
    i64 v11 = 0;
    i64 v12 = 0;
    i64 v13 = 0;
    i64 v14 = 0;
    i64 v15 = 0;
    i64 v16 = 0;
    i64 v17 = 0;
    i64 v18 = 0;
    i64 v19 = 0;
    i64 v20 = 0;
    i64 v21 = 0;
    i64 v22 = 0;
    i64 v23 = 0;
    i64 v24 = 0;
    i64 v25 = 0;
    i64 v26 = 0;
    i64 v27 = 0;
    bool v28 = false;
    i64 v29 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v30 = 0 <= v29;
      bool v31;
      if (v30) {
        const i64 v32 = size(v153);
        const bool v33 = v29 < v32;
        v31 = v33;
      } else {
        v31 = false;
      }
      bool v34;
      if (v31) {
        const i64 v35 = size(v152);
        const bool v36 = thread.stops(v35);
        const bool v37 = !v36;
        v34 = v37;
      } else {
        v34 = false;
      }
      const bool v38 = !v34;
      if (v38) {
        goto after_b9;
      }
      i64 v40{};
      i64 v41{};
      i64 v42{};
      i64 v43{};
      i64 v44{};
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
      i64 v55{};
      i64 v56{};
      i64 v57{};
      bool v58{};
      i64 v59{};
      {
        const i64 v60 = byte_at(v153, v29);
        i64 v62{};
        i64 v63{};
        i64 v64{};
        i64 v65{};
        i64 v66{};
        i64 v67{};
        i64 v68{};
        i64 v69{};
        i64 v70{};
        i64 v71{};
        i64 v72{};
        i64 v73{};
        i64 v74{};
        i64 v75{};
        i64 v76{};
        i64 v77{};
        i64 v78{};
        i64 v79{};
        bool v80{};
        i64 v81{};
        {
          const bool v82 = v60 == 123;
          bool v83;
          if (v82) {
            const bool v84 = v26 == 16;
            v83 = v84;
          } else {
            v83 = false;
          }
          const bool v85 = true == v83;
          if (v85) {
            out.put_apart(254);
            goto after_b1;
          }
          const bool v86 = true == v82;
          if (v86) {
            const i64 v87 = shift_left(v27, 32);
            const i64 v88 = shift_right(v87, 32);
            const bool v89 = v26 == 0;
            const i64 v90 = v89 ? v88 : v10;
            const bool v91 = v26 == 1;
            const i64 v92 = v91 ? v88 : v11;
            const bool v93 = v26 == 2;
            const i64 v94 = v93 ? v88 : v12;
            const bool v95 = v26 == 3;
            const i64 v96 = v95 ? v88 : v13;
            const bool v97 = v26 == 4;
            const i64 v98 = v97 ? v88 : v14;
            const bool v99 = v26 == 5;
            const i64 v100 = v99 ? v88 : v15;
            const bool v101 = v26 == 6;
            const i64 v102 = v101 ? v88 : v16;
            const bool v103 = v26 == 7;
            const i64 v104 = v103 ? v88 : v17;
            const bool v105 = v26 == 8;
            const i64 v106 = v105 ? v88 : v18;
            const bool v107 = v26 == 9;
            const i64 v108 = v107 ? v88 : v19;
            const bool v109 = v26 == 10;
            const i64 v110 = v109 ? v88 : v20;
            const bool v111 = v26 == 11;
            const i64 v112 = v111 ? v88 : v21;
            const bool v113 = v26 == 12;
            const i64 v114 = v113 ? v88 : v22;
            const bool v115 = v26 == 13;
            const i64 v116 = v115 ? v88 : v23;
            const bool v117 = v26 == 14;
            const i64 v118 = v117 ? v88 : v24;
            const bool v119 = v26 == 15;
            const i64 v120 = v119 ? v88 : v25;
            out.put_apart(123);
            const bool v121 = json_appendUnpatched(thread, out, v152, v27, v153, v29);
            const i64 v122 = add(v26, 1);
            const i64 v123 = add(v29, 1);
            v62 = v90;
            v63 = v92;
            v64 = v94;
            v65 = v96;
            v66 = v98;
            v67 = v100;
            v68 = v102;
            v69 = v104;
            v70 = v106;
            v71 = v108;
            v72 = v110;
            v73 = v112;
            v74 = v114;
            v75 = v116;
            v76 = v118;
            v77 = v120;
            v78 = v122;
            v79 = v27;
            v80 = v121;
            v81 = v123;
            goto after_b61;
          }
          const bool v124 = v60 == 44;
          const bool v125 = true == v124;
          if (v125) {
            const i64 v126 = add(v29, 1);
            v62 = v10;
            v63 = v11;
            v64 = v12;
            v65 = v13;
            v66 = v14;
            v67 = v15;
            v68 = v16;
            v69 = v17;
            v70 = v18;
            v71 = v19;
            v72 = v20;
            v73 = v21;
            v74 = v22;
            v75 = v23;
            v76 = v24;
            v77 = v25;
            v78 = v26;
            v79 = v27;
            v80 = v28;
            v81 = v126;
            goto after_b61;
          }
          const bool v127 = v60 == 34;
          const bool v128 = true == v127;
          if (v128) {
            const i64 v129 = json_following(v153, v29);
            const i64 v130 = byte_at(v153, v129);
            const bool v131 = v130 == 110;
            bool v132;
            if (v131) {
              const i64 v133 = add(v129, 1);
              const i64 v134 = byte_at(v153, v133);
              const bool v135 = v134 == 117;
              v132 = v135;
            } else {
              v132 = false;
            }
            if (v132) {
              const i64 v136 = add(v129, 4);
              v40 = v10;
              v41 = v11;
              v42 = v12;
              v43 = v13;
              v44 = v14;
              v45 = v15;
              v46 = v16;
              v47 = v17;
              v48 = v18;
              v49 = v19;
              v50 = v20;
              v51 = v21;
              v52 = v22;
              v53 = v23;
              v54 = v24;
              v55 = v25;
              v56 = v26;
              v57 = v27;
              v58 = v28;
              v59 = v136;
              goto after_b39;
            }
            const i64 v137 = json_End(v153, v129);
            const i64 v138 = byte_at(v153, v129);
            const bool v139 = v138 == 123;
            i64 v140;
            i64 v141;
            if (v139) {
              const i64 v142 = sub(v26, 1);
              const u32 v143_at = chosen(v142, 16);
              const i64 v143 = (v143_at & 8 ? (v143_at & 4 ? (v143_at & 2 ? (v143_at & 1 ? v25 : v24) : (v143_at & 1 ? v23 : v22)) : (v143_at & 2 ? (v143_at & 1 ? v21 : v20) : (v143_at & 1 ? v19 : v18))) : (v143_at & 4 ? (v143_at & 2 ? (v143_at & 1 ? v17 : v16) : (v143_at & 1 ? v15 : v14)) : (v143_at & 2 ? (v143_at & 1 ? v13 : v12) : (v143_at & 1 ? v11 : v10))));
              const i64 v144 = json_namesake(v152, v143, v153, v29);
              v140 = v144;
              v141 = v129;
            } else {
              v140 = v27;
              v141 = v137;
            }
            json_appendMember(out, v153, v29, v141, v28);
            const i64 v145 = add(v29, 1);
            const bool v146 = v141 < v145;
            const i64 v147 = v146 ? v145 : v141;
            v62 = v10;
            v63 = v11;
            v64 = v12;
            v65 = v13;
            v66 = v14;
            v67 = v15;
            v68 = v16;
            v69 = v17;
            v70 = v18;
            v71 = v19;
            v72 = v20;
            v73 = v21;
            v74 = v22;
            v75 = v23;
            v76 = v24;
            v77 = v25;
            v78 = v26;
            v79 = v140;
            v80 = true;
            v81 = v147;
            goto after_b61;
          }
          const bool v148 = v26 == 1;
          const bool v149 = true == v148;
          if (v149) {
            out.put_apart(125);
            goto after_b1;
          }
          out.put_apart(125);
          const i64 v150 = sub(v26, 1);
          const i64 v151 = add(v29, 1);
          v62 = v10;
          v63 = v11;
          v64 = v12;
          v65 = v13;
          v66 = v14;
          v67 = v15;
          v68 = v16;
          v69 = v17;
          v70 = v18;
          v71 = v19;
          v72 = v20;
          v73 = v21;
          v74 = v22;
          v75 = v23;
          v76 = v24;
          v77 = v25;
          v78 = v150;
          v79 = v27;
          v80 = true;
          v81 = v151;
        }
        after_b61:;
        v40 = v62;
        v41 = v63;
        v42 = v64;
        v43 = v65;
        v44 = v66;
        v45 = v67;
        v46 = v68;
        v47 = v69;
        v48 = v70;
        v49 = v71;
        v50 = v72;
        v51 = v73;
        v52 = v74;
        v53 = v75;
        v54 = v76;
        v55 = v77;
        v56 = v78;
        v57 = v79;
        v58 = v80;
        v59 = v81;
      }
      after_b39:;
      v10 = v40;
      v11 = v41;
      v12 = v42;
      v13 = v43;
      v14 = v44;
      v15 = v45;
      v16 = v46;
      v17 = v47;
      v18 = v48;
      v19 = v49;
      v20 = v50;
      v21 = v51;
      v22 = v52;
      v23 = v53;
      v24 = v54;
      v25 = v55;
      v26 = v56;
      v27 = v57;
      v28 = v58;
      v29 = v59;
    }
    after_b9:;
  }
  after_b1:;
}

OUT_OF_LINE void json_AppendQuoted(Writer& out, Str v12) {
  out.put_apart(34);
  i64 v2 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v3 = size(v12);
    const bool v4 = v2 < v3;
    const bool v5 = !v4;
    if (v5) {
      goto after_b1;
    }
    const i64 v6 = json_plainEnd(v12, v2);
    out.put_apart(v12, v2, v6);
    const bool v7 = v6 < v3;
    if (v7) {
      const i64 v8 = byte_at(v12, v6);
      const auto [v9, v10] = json_escapeOf(v8);
      json_putBytes(out, v9, v10);
    }
    const i64 v11 = add(v6, 1);
    v2 = v11;
  }
  after_b1:;
  out.put_apart(34);
}

struct json_AsItStands_results { i64 r0; i64 r1; bool r2; };
OUT_OF_LINE json_AsItStands_results json_AsItStands(Str v28, i64 v29, i64 v30) {
  i64 v2{};
  i64 v3{};
  bool v4{};
  {
    const bool v5 = v29 < 0;
    const bool v6 = !v5;
    bool v7;
    if (v6) {
      const i64 v8 = size(v28);
      const bool v9 = v8 <= v29;
      v7 = v9;
    } else {
      v7 = true;
    }
    if (v7) {
      v2 = 0;
      v3 = 0;
      v4 = true;
      goto after_b1;
    }
    const i64 v10 = byte_at(v28, v29);
    const bool v11 = v10 == 34;
    const bool v12 = !v11;
    if (v12) {
      const auto [v13, v14] = json_scalarEnd(v28, v29);
      const i64 v15 = size(v28);
      const bool v16 = v13 <= v15;
      bool v17;
      if (v16) {
        const bool v18 = json_isMinimal(v28, v29, v14, v13);
        v17 = v18;
      } else {
        v17 = false;
      }
      v2 = v29;
      v3 = v13;
      v4 = v17;
      goto after_b1;
    }
    const auto [v19, v20] = json_stringEnd(v28, v29);
    const i64 v21 = v30 & 1;
    const bool v22 = v21 == 0;
    const bool v23 = !v22;
    if (v23) {
      const i64 v24 = add(v29, 1);
      const i64 v25 = sub(v19, 1);
      const bool v26 = !v20;
      v2 = v24;
      v3 = v25;
      v4 = v26;
      goto after_b1;
    }
    const bool v27 = !v20;
    v2 = v29;
    v3 = v19;
    v4 = v27;
  }
  after_b1:;
  return {v2, v3, v4};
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

INLINE i64 json_member(Str v15, i64 v16, Str v17, i64 v18) {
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

INLINE i64 json_Length(Str v16, i64 v17) {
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

INLINE i64 json_element(Str v16, i64 v17, i64 v18) {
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

OUT_OF_LINE i64 json_Find(Str v53, i64 v54, Str v55) {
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
  const i64 v2 = json_table_word(v3, v1);
  return v2;
}

struct json_trail_arrive_results { i64 r0; i64 r1; };
INLINE json_trail_arrive_results json_trail_arrive(i64 v19, i64 v20, i64 v21, i64 v22, i64 v23, Str v24) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = v22 < 0;
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const i64 v7 = v22 & 63;
      const bool v8 = outside(v7, 0, 63);
      const i64 v9 = shift_unsigned(v23, v7);
      const i64 v10 = v8 ? 0 : v9;
      const i64 v11 = v10 & 1;
      const bool v12 = v11 == 1;
      v6 = v12;
    } else {
      v6 = true;
    }
    if (v6) {
      v2 = v23;
      v3 = 0;
      goto after_b1;
    }
    const i64 v13 = v22 & 63;
    const bool v14 = outside(v13, 0, 63);
    const i64 v15 = shift_left(1, v13);
    const i64 v16 = v14 ? 0 : v15;
    const i64 v17 = v23 | v16;
    const i64 v18 = json_Table_node(v24, v22);
    v2 = v17;
    v3 = v18;
  }
  after_b1:;
  return {v3, v2};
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

struct json_trail_enter_results { i64 r0; i64 r1; i64 r2; };
INLINE json_trail_enter_results json_trail_enter(i64 v5, i64 v6, i64 v7, i64 v8, i64 v9, i64 v10, i64 v11) {
  const bool v1 = json_node_hasChildren(v10);
  i64 v2;
  i64 v3;
  i64 v4;
  if (v1) {
    v2 = v11;
    v3 = v8;
    v4 = 0;
  } else {
    v2 = v5;
    v3 = v6;
    v4 = v7;
  }
  return {v2, v3, v4};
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

struct json_trail_leave_results { i64 r0; i64 r1; i64 r2; };
INLINE json_trail_leave_results json_trail_leave(i64 v10, i64 v11, i64 v12, i64 v13, i64 v14, Str v15, i64 v16) {
  const bool v1 = v10 == v16;
  i64 v2;
  i64 v3;
  i64 v4;
  if (v1) {
    const i64 v5 = json_Table_node(v15, v11);
    const i64 v6 = sub(v16, 1);
    const i64 v7 = json_node_parent(v5);
    const i64 v8 = json_node_index(v5);
    const i64 v9 = add(v8, 1);
    v2 = v6;
    v3 = v7;
    v4 = v9;
  } else {
    v2 = v10;
    v3 = v11;
    v4 = v12;
  }
  return {v2, v3, v4};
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
  const i64 v3 = json_table_word(v5, v2);
  const i64 v4 = shift_unsigned(v3, 32);
  return v4;
}

INLINE i64 json_Table_keyStart(Str v5, i64 v6) {
  const i64 v1 = mul(2, v6);
  const i64 v2 = add(v1, 1);
  const i64 v3 = json_table_word(v5, v2);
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
      const i64 v16 = json_table_word(v24, v15);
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
INLINE json_Scan_results json_Scan(Thread& thread, Str v278, Str v279) {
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
    const auto [v19, v20] = json_nextByte(v278, 0);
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
      i64 v70{};
      i64 v71{};
      i64 v72{};
      i64 v73{};
      i64 v74{};
      i64 v75{};
      i64 v76{};
      i64 v77{};
      i64 v78{};
      i64 v79{};
      i64 v80{};
      i64 v81{};
      i64 v82{};
      i64 v83{};
      i64 v84{};
      i64 v85{};
      i64 v86{};
      i64 v87{};
      i64 v88{};
      i64 v89{};
      i64 v90{};
      i64 v91{};
      i64 v92{};
      i64 v93{};
      i64 v94{};
      i64 v95{};
      i64 v96{};
      i64 v97{};
      i64 v98{};
      {
        const auto [v99, v100] = json_trail_arrive(v62, v63, v64, v65, v66, v279);
        const i64 v101 = json_node_path(v99);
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
          const i64 v119 = json_node_path(v99);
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
            const auto [v167, v168] = json_stringEnd(v278, v67);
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
            const auto [v179, v180, v181] = json_trail_enter(v62, v63, v64, v65, v100, v99, v177);
            v156 = v173;
            v157 = v174;
            v158 = v175;
            v159 = v176;
            v160 = v177;
            v161 = v179;
            v162 = v180;
            v163 = v181;
            v164 = v178;
            goto after_b155;
          }
          const auto [v182, v183] = json_scalarEnd(v278, v67);
          v156 = v56;
          v157 = v57;
          v158 = v58;
          v159 = v59;
          v160 = v60;
          v161 = v62;
          v162 = v63;
          v163 = v64;
          v164 = v182;
        }
        after_b155:;
        const bool v184 = 256 < v160;
        if (v184) {
          v2 = v103;
          v3 = v104;
          v4 = v105;
          v5 = v106;
          v6 = v107;
          v7 = v108;
          v8 = v109;
          v9 = v110;
          v10 = v111;
          v11 = v112;
          v12 = v113;
          v13 = v114;
          v14 = v115;
          v15 = v116;
          v16 = v117;
          v17 = v118;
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
            const auto [v220, v221] = json_nextByte(v278, v205);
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
            const auto [v233, v234, v235] = json_trail_leave(v202, v203, v204, v65, v100, v279, v201);
            const auto [v236, v237, v238, v239] = json_brackets_pop(v197, v198, v199, v200);
            const i64 v240 = sub(v201, 1);
            v209 = v236;
            v210 = v237;
            v211 = v238;
            v212 = v239;
            v213 = v240;
            v214 = v233;
            v215 = v234;
            v216 = v235;
            v217 = v220;
            v218 = v221;
            v219 = false;
          }
          after_b208:;
          const i64 v241 = add(v217, 1);
          v197 = v209;
          v198 = v210;
          v199 = v211;
          v200 = v212;
          v201 = v213;
          v202 = v214;
          v203 = v215;
          v204 = v216;
          v205 = v241;
          v206 = v218;
          v207 = v219;
        }
        after_b185:;
        const bool v242 = !v196;
        if (v242) {
          v22 = v103;
          v23 = v104;
          v24 = v105;
          v25 = v106;
          v26 = v107;
          v27 = v108;
          v28 = v109;
          v29 = v110;
          v30 = v111;
          v31 = v112;
          v32 = v113;
          v33 = v114;
          v34 = v115;
          v35 = v116;
          v36 = v117;
          v37 = v118;
          v38 = v190;
          v39 = v194;
          goto after_b21;
        }
        const bool v243 = json_brackets_isInObject(v186, v187, v188, v189);
        i64 v244;
        i64 v245;
        i64 v246;
        i64 v247;
        if (v243) {
          const auto [v248, v249] = json_stringEnd(v278, v194);
          const auto [v250, v251] = json_nextByte(v278, v248);
          const bool v252 = v195 == 34;
          bool v253;
          if (v252) {
            const bool v254 = v251 == 58;
            const bool v255 = !v254;
            v253 = v255;
          } else {
            v253 = true;
          }
          if (v253) {
            v22 = v103;
            v23 = v104;
            v24 = v105;
            v25 = v106;
            v26 = v107;
            v27 = v108;
            v28 = v109;
            v29 = v110;
            v30 = v111;
            v31 = v112;
            v32 = v113;
            v33 = v114;
            v34 = v115;
            v35 = v116;
            v36 = v117;
            v37 = v118;
            v38 = v190;
            v39 = v194;
            goto after_b21;
          }
          const bool v256 = v191 == v190;
          i64 v257;
          if (v256) {
            const i64 v258 = json_Table_member(v279, v192, v278, v194, v248, v249);
            v257 = v258;
          } else {
            v257 = -1;
          }
          const i64 v259 = add(v250, 1);
          const auto [v260, v261] = json_nextByte(v278, v259);
          v244 = v193;
          v245 = v257;
          v246 = v260;
          v247 = v261;
        } else {
          const bool v262 = v191 == v190;
          i64 v263;
          i64 v264;
          if (v262) {
            const i64 v265 = json_Table_element(v279, v192, v193);
            const i64 v266 = add(v193, 1);
            v263 = v266;
            v264 = v265;
          } else {
            v263 = v193;
            v264 = -1;
          }
          v244 = v263;
          v245 = v264;
          v246 = v194;
          v247 = v195;
        }
        const bool v267 = v246 < v61;
        if (v267) {
          v70 = v103;
          v71 = v104;
          v72 = v105;
          v73 = v106;
          v74 = v107;
          v75 = v108;
          v76 = v109;
          v77 = v110;
          v78 = v111;
          v79 = v112;
          v80 = v113;
          v81 = v114;
          v82 = v115;
          v83 = v116;
          v84 = v117;
          v85 = v118;
          v86 = v186;
          v87 = v187;
          v88 = v188;
          v89 = v189;
          v90 = v190;
          v91 = v61;
          v92 = v191;
          v93 = v192;
          v94 = v244;
          v95 = v245;
          v96 = v100;
          v97 = v246;
          v98 = v247;
          goto after_b69;
        }
        const i64 v268 = sub(v246, v61);
        const i64 v269 = add(v268, 4096);
        const bool v270 = thread.stops(v269);
        if (v270) {
          v22 = v103;
          v23 = v104;
          v24 = v105;
          v25 = v106;
          v26 = v107;
          v27 = v108;
          v28 = v109;
          v29 = v110;
          v30 = v111;
          v31 = v112;
          v32 = v113;
          v33 = v114;
          v34 = v115;
          v35 = v116;
          v36 = v117;
          v37 = v118;
          v38 = v190;
          v39 = v246;
          goto after_b21;
        }
        const i64 v271 = add(v246, 4096);
        v70 = v103;
        v71 = v104;
        v72 = v105;
        v73 = v106;
        v74 = v107;
        v75 = v108;
        v76 = v109;
        v77 = v110;
        v78 = v111;
        v79 = v112;
        v80 = v113;
        v81 = v114;
        v82 = v115;
        v83 = v116;
        v84 = v117;
        v85 = v118;
        v86 = v186;
        v87 = v187;
        v88 = v188;
        v89 = v189;
        v90 = v190;
        v91 = v271;
        v92 = v191;
        v93 = v192;
        v94 = v244;
        v95 = v245;
        v96 = v100;
        v97 = v246;
        v98 = v247;
      }
      after_b69:;
      v40 = v70;
      v41 = v71;
      v42 = v72;
      v43 = v73;
      v44 = v74;
      v45 = v75;
      v46 = v76;
      v47 = v77;
      v48 = v78;
      v49 = v79;
      v50 = v80;
      v51 = v81;
      v52 = v82;
      v53 = v83;
      v54 = v84;
      v55 = v85;
      v56 = v86;
      v57 = v87;
      v58 = v88;
      v59 = v89;
      v60 = v90;
      v61 = v91;
      v62 = v92;
      v63 = v93;
      v64 = v94;
      v65 = v95;
      v66 = v96;
      v67 = v97;
      v68 = v98;
    }
    after_b21:;
    const bool v272 = 0 < v38;
    const bool v273 = !v272;
    bool v274;
    if (v273) {
      const i64 v275 = size(v278);
      const bool v276 = v39 == v275;
      const bool v277 = !v276;
      v274 = v277;
    } else {
      v274 = true;
    }
    if (v274) {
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
