// Code generated from internal/scalar/nested by make golden. DO NOT EDIT.
#pragma once
#include "build.cuh"

INLINE bool nested_isSpace(i64 v7) {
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

INLINE Str nested_trimmed(Str v26) {
  Str v2{};
  Str v3 = v26;
  #pragma unroll 1
  for (;;) {
    const bool v4 = equal(v3, str(""));
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v3, 0);
      const bool v8 = nested_isSpace(v7);
      v6 = v8;
    } else {
      v6 = false;
    }
    const bool v9 = !v6;
    if (v9) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v10 = size(v3);
    const Str v11 = bytes_between(v3, 1, v10);
    v3 = v11;
  }
  after_b1:;
  Str v13{};
  Str v14 = v2;
  #pragma unroll 1
  for (;;) {
    const bool v15 = equal(v14, str(""));
    const bool v16 = !v15;
    bool v17;
    if (v16) {
      const i64 v18 = size(v14);
      const i64 v19 = sub(v18, 1);
      const i64 v20 = byte_at(v14, v19);
      const bool v21 = nested_isSpace(v20);
      v17 = v21;
    } else {
      v17 = false;
    }
    const bool v22 = !v17;
    if (v22) {
      v13 = v14;
      goto after_b12;
    }
    const i64 v23 = size(v14);
    const i64 v24 = sub(v23, 1);
    const Str v25 = bytes_between(v14, 0, v24);
    v14 = v25;
  }
  after_b12:;
  return v13;
}

INLINE bool nested_nesting_isOutside(i64 v8, i64 v9, bool v10, bool v11) {
  const bool v1 = v8 == 0;
  bool v2;
  if (v1) {
    const bool v3 = v9 == 0;
    v2 = v3;
  } else {
    v2 = false;
  }
  bool v4;
  if (v2) {
    const bool v5 = !v10;
    v4 = v5;
  } else {
    v4 = false;
  }
  bool v6;
  if (v4) {
    const bool v7 = !v11;
    v6 = v7;
  } else {
    v6 = false;
  }
  return v6;
}

INLINE bool nested_isQuote(i64 v5) {
  const bool v1 = v5 == 34;
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const bool v4 = v5 == 39;
    v3 = v4;
  } else {
    v3 = true;
  }
  return v3;
}

INLINE i64 nested_bracket(i64 v6, i64 v7, i64 v8, i64 v9) {
  i64 v2{};
  {
    const bool v3 = v6 == v7;
    if (v3) {
      v2 = 1;
      goto after_b1;
    }
    const bool v4 = v6 == v8;
    if (v4) {
      v2 = 2;
      goto after_b1;
    }
    const bool v5 = v6 == v9;
    if (v5) {
      v2 = 3;
      goto after_b1;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}

struct nested_nesting_take_results { bool r0; i64 r1; i64 r2; bool r3; bool r4; };
INLINE nested_nesting_take_results nested_nesting_take(i64 v46, i64 v47, bool v48, bool v49, Str v50, i64 v51) {
  i64 v2{};
  i64 v3{};
  bool v4{};
  bool v5{};
  bool v6{};
  {
    const i64 v7 = size(v50);
    const i64 v8 = byte_at(v50, v51);
    i64 v10{};
    bool v11{};
    bool v12{};
    {
      const bool v13 = true == v48;
      if (v13) {
        v10 = v46;
        v11 = false;
        v12 = v49;
        goto after_b9;
      }
      const bool v14 = v8 == 92;
      const bool v15 = true == v14;
      if (v15) {
        const bool v16 = v47 == 0;
        bool v17;
        if (v16) {
          const i64 v18 = add(v51, 1);
          const bool v19 = v18 < v7;
          bool v20;
          if (v19) {
            const i64 v21 = byte_at(v50, v18);
            const bool v22 = nested_isQuote(v21);
            v20 = v22;
          } else {
            v20 = false;
          }
          v17 = v20;
        } else {
          v17 = true;
        }
        v2 = v46;
        v3 = v47;
        v4 = v17;
        v5 = v49;
        v6 = v17;
        goto after_b1;
      }
      const bool v23 = v47 == 0;
      const bool v24 = !v23;
      const bool v25 = true == v24;
      if (v25) {
        const bool v26 = v8 == v47;
        if (v26) {
          v2 = v46;
          v3 = 0;
          v4 = v48;
          v5 = v49;
          v6 = true;
          goto after_b1;
        }
        v10 = v46;
        v11 = v48;
        v12 = v49;
        goto after_b9;
      }
      const bool v27 = nested_isQuote(v8);
      const bool v28 = true == v27;
      if (v28) {
        v2 = v46;
        v3 = v8;
        v4 = v48;
        v5 = v49;
        v6 = true;
        goto after_b1;
      }
      const i64 v29 = nested_bracket(v8, 91, 123, 40);
      const bool v30 = v29 == 0;
      const bool v31 = !v30;
      const bool v32 = true == v31;
      if (v32) {
        const bool v33 = !v49;
        bool v34;
        if (v33) {
          const i64 v35 = shift_unsigned(v46, 62);
          const bool v36 = v35 == 0;
          const bool v37 = !v36;
          v34 = v37;
        } else {
          v34 = true;
        }
        const i64 v38 = shift_left(v46, 2);
        const i64 v39 = nested_bracket(v8, 91, 123, 40);
        const i64 v40 = v38 | v39;
        v10 = v40;
        v11 = v48;
        v12 = v34;
        goto after_b9;
      }
      const i64 v41 = nested_bracket(v8, 93, 125, 41);
      const i64 v42 = v46 & 3;
      const bool v43 = v41 == v42;
      const bool v44 = true == v43;
      if (v44) {
        const i64 v45 = shift_unsigned(v46, 2);
        v10 = v45;
        v11 = v48;
        v12 = v49;
        goto after_b9;
      }
      v10 = v46;
      v11 = v48;
      v12 = v49;
    }
    after_b9:;
    v2 = v10;
    v3 = v47;
    v4 = v11;
    v5 = v12;
    v6 = false;
  }
  after_b1:;
  return {v6, v2, v3, v4, v5};
}

OUT_OF_LINE i64 nested_itemEnd(Str v41, i64 v42, Str v43, i64 v44) {
  i64 v2{};
  {
    const i64 v3 = size(v43);
    const bool v4 = 2 < v3;
    bool v5;
    if (v4) {
      const i64 v6 = modulus(v44, 2);
      const bool v7 = v6 == 0;
      v5 = v7;
    } else {
      v5 = false;
    }
    i64 v8;
    if (v5) {
      const i64 v9 = byte_at(v43, 2);
      v8 = v9;
    } else {
      v8 = 44;
    }
    i64 v11{};
    i64 v12{};
    bool v13{};
    bool v14{};
    i64 v15 = 0;
    i64 v16 = 0;
    bool v17 = false;
    bool v18 = false;
    i64 v19 = v42;
    #pragma unroll 1
    for (;;) {
      const i64 v20 = size(v41);
      const bool v21 = v19 < v20;
      const bool v22 = !v21;
      if (v22) {
        v11 = v15;
        v12 = v16;
        v13 = v17;
        v14 = v18;
        goto after_b10;
      }
      const bool v23 = nested_nesting_isOutside(v15, v16, v17, v18);
      bool v24;
      if (v23) {
        const i64 v25 = byte_at(v41, v19);
        const bool v26 = v25 == v8;
        v24 = v26;
      } else {
        v24 = false;
      }
      if (v24) {
        v2 = v19;
        goto after_b1;
      }
      const bool v27 = nested_nesting_isOutside(v15, v16, v17, v18);
      bool v28;
      if (v27) {
        const i64 v29 = byte_at(v41, v19);
        const i64 v30 = byte_at(v43, 1);
        const bool v31 = v29 == v30;
        v28 = v31;
      } else {
        v28 = false;
      }
      if (v28) {
        v2 = -1;
        goto after_b1;
      }
      const auto [v32, v33, v34, v35, v36] = nested_nesting_take(v15, v16, v17, v18, v41, v19);
      const i64 v37 = add(v19, 1);
      v15 = v33;
      v16 = v34;
      v17 = v35;
      v18 = v36;
      v19 = v37;
    }
    after_b10:;
    const bool v38 = nested_nesting_isOutside(v11, v12, v13, v14);
    const bool v39 = !v38;
    if (v39) {
      v2 = -1;
      goto after_b1;
    }
    const i64 v40 = size(v41);
    v2 = v40;
  }
  after_b1:;
  return v2;
}

INLINE void nested_appendPlace(Writer& out, i64 v11) {
  i64 v2 = 0;
  for (;;) {
    const bool v3 = v2 < 4;
    const bool v4 = !v3;
    if (v4) {
      goto after_b1;
    }
    const i64 v5 = add(v2, 1);
    const i64 v6 = mul(8, v2);
    const bool v7 = outside(v6, 0, 63);
    const i64 v8 = v7 ? 63 : v6;
    const i64 v9 = shift_right(v11, v8);
    const i64 v10 = v9 & 255;
    out.put(v10);
    v2 = v5;
  }
  after_b1:;
}

INLINE bool nested_isNull(Str v19) {
  const i64 v1 = size(v19);
  const bool v2 = v1 == 4;
  bool v3;
  if (v2) {
    const i64 v4 = byte_at(v19, 0);
    const i64 v5 = v4 | 32;
    const bool v6 = v5 == 110;
    v3 = v6;
  } else {
    v3 = false;
  }
  bool v7;
  if (v3) {
    const i64 v8 = byte_at(v19, 1);
    const i64 v9 = v8 | 32;
    const bool v10 = v9 == 117;
    v7 = v10;
  } else {
    v7 = false;
  }
  bool v11;
  if (v7) {
    const i64 v12 = byte_at(v19, 2);
    const i64 v13 = v12 | 32;
    const bool v14 = v13 == 108;
    v11 = v14;
  } else {
    v11 = false;
  }
  bool v15;
  if (v11) {
    const i64 v16 = byte_at(v19, 3);
    const i64 v17 = v16 | 32;
    const bool v18 = v17 == 108;
    v15 = v18;
  } else {
    v15 = false;
  }
  return v15;
}

OUT_OF_LINE i64 nested_appendUnquoted(Writer& out, Str v29, bool v30) {
  const i64 v1 = size(v29);
  i64 v3{};
  i64 v4 = 0;
  i64 v5 = 0;
  i64 v6 = 0;
  bool v7 = false;
  bool v8 = false;
  i64 v9 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v10 = v9 < v1;
    const bool v11 = !v10;
    if (v11) {
      v3 = v4;
      goto after_b2;
    }
    i64 v13{};
    i64 v14{};
    i64 v15{};
    bool v16{};
    bool v17{};
    i64 v18{};
    {
      const i64 v19 = add(v9, 1);
      const auto [v20, v21, v22, v23, v24] = nested_nesting_take(v5, v6, v7, v8, v29, v9);
      bool v25;
      if (v20) {
        const bool v26 = v21 == 0;
        v25 = v26;
      } else {
        v25 = false;
      }
      if (v25) {
        v13 = v4;
        v14 = v21;
        v15 = v22;
        v16 = v23;
        v17 = v24;
        v18 = v19;
        goto after_b12;
      }
      const i64 v27 = add(v4, 1);
      if (v30) {
        const i64 v28 = byte_at(v29, v9);
        out.put(v28);
      }
      v13 = v27;
      v14 = v21;
      v15 = v22;
      v16 = v23;
      v17 = v24;
      v18 = v19;
    }
    after_b12:;
    v4 = v13;
    v5 = v14;
    v6 = v15;
    v7 = v16;
    v8 = v17;
    v9 = v18;
  }
  after_b2:;
  return v3;
}

OUT_OF_LINE void nested_appendItems(Writer& out, Str v30, Str v31, i64 v32) {
  const i64 v1 = add(v32, 1);
  const i64 v2 = mul(4, v1);
  nested_appendPlace(out, v2);
  i64 v4 = v2;
  i64 v5 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v6 = v5 < 2;
    const bool v7 = !v6;
    if (v7) {
      goto after_b3;
    }
    const i64 v8 = add(v5, 1);
    i64 v10{};
    i64 v11 = v4;
    i64 v12 = 0;
    i64 v13 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v14 = v13 < v32;
      const bool v15 = !v14;
      if (v15) {
        v10 = v11;
        goto after_b9;
      }
      const i64 v16 = add(v13, 1);
      const i64 v17 = nested_itemEnd(v30, v12, v31, v13);
      const Str v18 = bytes_between(v30, v12, v17);
      const Str v19 = nested_trimmed(v18);
      const i64 v20 = add(v17, 1);
      const bool v21 = nested_isNull(v19);
      const bool v22 = !v21;
      i64 v23;
      i64 v24;
      if (v22) {
        const bool v25 = v5 == 1;
        const i64 v26 = nested_appendUnquoted(out, v19, v25);
        v23 = v26;
        v24 = 0;
      } else {
        v23 = 0;
        v24 = 2147483648;
      }
      const i64 v27 = add(v11, v23);
      const bool v28 = v5 == 0;
      if (v28) {
        const i64 v29 = v27 | v24;
        nested_appendPlace(out, v29);
      }
      v11 = v27;
      v12 = v20;
      v13 = v16;
    }
    after_b9:;
    v4 = v10;
    v5 = v8;
  }
  after_b3:;
}

OUT_OF_LINE void nested_AppendParsed(Writer& out, Str v57, Str v58) {
  {
    const Str v2 = nested_trimmed(v57);
    const i64 v3 = size(v58);
    const bool v4 = v3 < 2;
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const i64 v7 = size(v2);
      const bool v8 = v7 < 2;
      v6 = v8;
    } else {
      v6 = true;
    }
    const bool v9 = !v6;
    bool v10;
    if (v9) {
      const i64 v11 = byte_at(v2, 0);
      const i64 v12 = byte_at(v58, 0);
      const bool v13 = v11 == v12;
      const bool v14 = !v13;
      v10 = v14;
    } else {
      v10 = true;
    }
    const bool v15 = !v10;
    bool v16;
    if (v15) {
      const i64 v17 = size(v2);
      const i64 v18 = sub(v17, 1);
      const i64 v19 = byte_at(v2, v18);
      const i64 v20 = byte_at(v58, 1);
      const bool v21 = v19 == v20;
      const bool v22 = !v21;
      v16 = v22;
    } else {
      v16 = true;
    }
    if (v16) {
      out.put(str("\377"));
      goto after_b1;
    }
    const i64 v23 = size(v2);
    const i64 v24 = sub(v23, 1);
    const Str v25 = bytes_between(v2, 1, v24);
    const Str v26 = nested_trimmed(v25);
    const i64 v27 = byte_at(v58, 0);
    const bool v28 = v27 == 40;
    bool v29;
    if (v28) {
      const i64 v30 = size(v26);
      const bool v31 = 1 < v30;
      v29 = v31;
    } else {
      v29 = false;
    }
    bool v32;
    if (v29) {
      const i64 v33 = size(v26);
      const i64 v34 = sub(v33, 1);
      const i64 v35 = byte_at(v26, v34);
      const bool v36 = v35 == 44;
      v32 = v36;
    } else {
      v32 = false;
    }
    Str v37;
    if (v32) {
      const i64 v38 = size(v26);
      const i64 v39 = sub(v38, 1);
      const Str v40 = bytes_between(v26, 0, v39);
      v37 = v40;
    } else {
      v37 = v26;
    }
    const bool v41 = equal(v37, str(""));
    if (v41) {
      goto after_b1;
    }
    i64 v43{};
    i64 v44 = 0;
    i64 v45 = 0;
    #pragma unroll 1
    for (;;) {
      const i64 v46 = size(v37);
      const bool v47 = v45 <= v46;
      const bool v48 = !v47;
      if (v48) {
        v43 = v44;
        goto after_b42;
      }
      const i64 v49 = nested_itemEnd(v37, v45, v58, v44);
      const i64 v50 = add(v49, 1);
      const bool v51 = v50 == 0;
      if (v51) {
        out.put(str("\377"));
        goto after_b1;
      }
      const i64 v52 = add(v44, 1);
      v44 = v52;
      v45 = v50;
    }
    after_b42:;
    const bool v53 = 2 < v3;
    bool v54;
    if (v53) {
      const i64 v55 = modulus(v43, 2);
      const bool v56 = v55 == 1;
      v54 = v56;
    } else {
      v54 = false;
    }
    if (v54) {
      out.put(str("\377"));
      goto after_b1;
    }
    nested_appendItems(out, v37, v58, v43);
  }
  after_b1:;
}

OUT_OF_LINE bool nested_needsQuotes(Str v58) {
  bool v2{};
  {
    const bool v3 = equal(v58, str(""));
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const i64 v6 = byte_at(v58, 0);
      const bool v7 = nested_isSpace(v6);
      v5 = v7;
    } else {
      v5 = true;
    }
    const bool v8 = !v5;
    bool v9;
    if (v8) {
      const i64 v10 = size(v58);
      const i64 v11 = sub(v10, 1);
      const i64 v12 = byte_at(v58, v11);
      const bool v13 = nested_isSpace(v12);
      v9 = v13;
    } else {
      v9 = true;
    }
    const bool v14 = !v9;
    bool v15;
    if (v14) {
      const bool v16 = nested_isNull(v58);
      v15 = v16;
    } else {
      v15 = true;
    }
    if (v15) {
      v2 = true;
      goto after_b1;
    }
    const i64 v17 = size(v58);
    i64 v19 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v20 = v19 < v17;
      const bool v21 = !v20;
      if (v21) {
        goto after_b18;
      }
      const i64 v22 = add(v19, 1);
      const i64 v23 = byte_at(v58, v19);
      const bool v24 = v23 == 34;
      const bool v25 = !v24;
      bool v26;
      if (v25) {
        const bool v27 = v23 == 39;
        v26 = v27;
      } else {
        v26 = true;
      }
      const bool v28 = !v26;
      bool v29;
      if (v28) {
        const bool v30 = v23 == 92;
        v29 = v30;
      } else {
        v29 = true;
      }
      const bool v31 = !v29;
      bool v32;
      if (v31) {
        const bool v33 = v23 == 40;
        v32 = v33;
      } else {
        v32 = true;
      }
      const bool v34 = !v32;
      bool v35;
      if (v34) {
        const bool v36 = v23 == 41;
        v35 = v36;
      } else {
        v35 = true;
      }
      const bool v37 = !v35;
      bool v38;
      if (v37) {
        const bool v39 = v23 == 44;
        v38 = v39;
      } else {
        v38 = true;
      }
      const bool v40 = !v38;
      bool v41;
      if (v40) {
        const bool v42 = v23 == 58;
        v41 = v42;
      } else {
        v41 = true;
      }
      const bool v43 = !v41;
      bool v44;
      if (v43) {
        const bool v45 = v23 == 61;
        v44 = v45;
      } else {
        v44 = true;
      }
      const bool v46 = !v44;
      bool v47;
      if (v46) {
        const bool v48 = v23 == 91;
        v47 = v48;
      } else {
        v47 = true;
      }
      const bool v49 = !v47;
      bool v50;
      if (v49) {
        const bool v51 = v23 == 93;
        v50 = v51;
      } else {
        v50 = true;
      }
      const bool v52 = !v50;
      bool v53;
      if (v52) {
        const bool v54 = v23 == 123;
        v53 = v54;
      } else {
        v53 = true;
      }
      const bool v55 = !v53;
      bool v56;
      if (v55) {
        const bool v57 = v23 == 125;
        v56 = v57;
      } else {
        v56 = true;
      }
      if (v56) {
        v2 = true;
        goto after_b1;
      }
      v19 = v22;
    }
    after_b18:;
    v2 = false;
  }
  after_b1:;
  return v2;
}

INLINE void nested_AppendQuoted(Writer& out, Str v15) {
  {
    const bool v2 = nested_needsQuotes(v15);
    const bool v3 = !v2;
    if (v3) {
      out.put(v15);
      goto after_b1;
    }
    out.put(39);
    const i64 v4 = size(v15);
    i64 v6 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v7 = v6 < v4;
      const bool v8 = !v7;
      if (v8) {
        goto after_b5;
      }
      const i64 v9 = add(v6, 1);
      const i64 v10 = byte_at(v15, v6);
      const bool v11 = v10 == 39;
      const bool v12 = !v11;
      bool v13;
      if (v12) {
        const bool v14 = v10 == 92;
        v13 = v14;
      } else {
        v13 = true;
      }
      if (v13) {
        out.put(92);
      }
      out.put(v10);
      v6 = v9;
    }
    after_b5:;
    out.put(39);
  }
  after_b1:;
}
