// Code generated from internal/scalar/cell by make golden. DO NOT EDIT.
#pragma once
#include "json.gen.cuh"
#include "notation.gen.cuh"

INLINE i64 cell_styleFor(i64 v4) {
  i64 v2{};
  {
    const bool v3 = v4 == 1;
    if (v3) {
      v2 = 0;
      goto after_b1;
    }
    v2 = 1;
  }
  after_b1:;
  return v2;
}

INLINE void cell_AppendJSONText(Writer& out, i64 v2, Str v3, i64 v4) {
  const i64 v1 = cell_styleFor(v2);
  json_AppendMinified(out, v3, v4, v1);
}

INLINE void cell_AppendUnescaped(Writer& out, i64 v25, i64 v26, i64 v27, i64 v28, bool v29, Str v30, bool v31, Str v32) {
  i64 v2 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v3 = size(v32);
    const bool v4 = v2 < v3;
    const bool v5 = !v4;
    if (v5) {
      goto after_b1;
    }
    const i64 v6 = byte_at(v32, v2);
    const bool v7 = v6 == v26;
    const bool v8 = !v7;
    bool v9;
    if (v8) {
      const bool v10 = v6 == v27;
      v9 = v10;
    } else {
      v9 = true;
    }
    bool v11;
    if (v9) {
      const i64 v12 = add(v2, 1);
      const bool v13 = v12 < v3;
      v11 = v13;
    } else {
      v11 = false;
    }
    bool v14;
    if (v11) {
      const i64 v15 = add(v2, 1);
      const i64 v16 = byte_at(v32, v15);
      const bool v17 = v16 == v26;
      const bool v18 = !v17;
      bool v19;
      if (v18) {
        const bool v20 = v16 == v27;
        v19 = v20;
      } else {
        v19 = true;
      }
      v14 = v19;
    } else {
      v14 = false;
    }
    i64 v21;
    if (v14) {
      const i64 v22 = add(v2, 1);
      v21 = v22;
    } else {
      v21 = v2;
    }
    const i64 v23 = byte_at(v32, v21);
    out.put(v23);
    const i64 v24 = add(v21, 1);
    v2 = v24;
  }
  after_b1:;
}

INLINE bool cell_endsLine(i64 v5) {
  const bool v1 = v5 == 10;
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const bool v4 = v5 == 13;
    v3 = v4;
  } else {
    v3 = true;
  }
  return v3;
}

INLINE i64 cell_pastRemark(i64 v20, i64 v21, i64 v22, i64 v23, bool v24, Str v25, bool v26, Str v27, i64 v28) {
  i64 v2{};
  {
    const i64 v3 = size(v27);
    const bool v4 = v3 <= v28;
    const bool v5 = !v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v27, v28);
      const bool v8 = v7 == v23;
      const bool v9 = !v8;
      v6 = v9;
    } else {
      v6 = true;
    }
    if (v6) {
      v2 = v28;
      goto after_b1;
    }
    i64 v11{};
    i64 v12 = v28;
    #pragma unroll 1
    for (;;) {
      const bool v13 = v12 < v3;
      bool v14;
      if (v13) {
        const i64 v15 = byte_at(v27, v12);
        const bool v16 = cell_endsLine(v15);
        const bool v17 = !v16;
        v14 = v17;
      } else {
        v14 = false;
      }
      const bool v18 = !v14;
      if (v18) {
        v11 = v12;
        goto after_b10;
      }
      const i64 v19 = add(v12, 1);
      v12 = v19;
    }
    after_b10:;
    v2 = v11;
  }
  after_b1:;
  return v2;
}

struct cell_quotedField_results { i64 r0; i64 r1; i64 r2; i64 r3; };
OUT_OF_LINE cell_quotedField_results cell_quotedField(i64 v57, i64 v58, i64 v59, i64 v60, bool v61, Str v62, bool v63, Str v64, i64 v65) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    i64 v6{};
    i64 v7{};
    i64 v8 = v65;
    i64 v9 = 1;
    #pragma unroll 1
    for (;;) {
      i64 v11{};
      i64 v12{};
      {
        const i64 v13 = size(v64);
        const bool v14 = v13 <= v8;
        if (v14) {
          v2 = v13;
          v3 = v13;
          v4 = 3;
          goto after_b1;
        }
        const i64 v15 = byte_at(v64, v8);
        const bool v16 = v15 == v58;
        const bool v17 = !v16;
        bool v18;
        if (v17) {
          const bool v19 = v15 == v59;
          const bool v20 = !v19;
          v18 = v20;
        } else {
          v18 = false;
        }
        if (v18) {
          v11 = v8;
          v12 = v9;
          goto after_b10;
        }
        bool v21;
        if (v16) {
          const i64 v22 = add(v8, 1);
          const bool v23 = v22 == v13;
          const bool v24 = !v23;
          bool v25;
          if (v24) {
            const i64 v26 = byte_at(v64, v22);
            const bool v27 = v26 == v58;
            const bool v28 = !v27;
            v25 = v28;
          } else {
            v25 = true;
          }
          v21 = v25;
        } else {
          v21 = false;
        }
        if (v21) {
          v6 = v8;
          v7 = v9;
          goto after_b5;
        }
        const i64 v29 = add(v8, 1);
        v11 = v29;
        v12 = 2;
      }
      after_b10:;
      const i64 v30 = add(v11, 1);
      v8 = v30;
      v9 = v12;
    }
    after_b5:;
    const i64 v31 = add(v6, 1);
    i64 v33{};
    i64 v34 = v31;
    #pragma unroll 1
    for (;;) {
      const i64 v35 = size(v64);
      const bool v36 = v34 < v35;
      bool v37;
      if (v36) {
        const i64 v38 = byte_at(v64, v34);
        const bool v39 = v38 == 32;
        v37 = v39;
      } else {
        v37 = false;
      }
      bool v40;
      if (v37) {
        const bool v41 = v57 == 32;
        const bool v42 = !v41;
        v40 = v42;
      } else {
        v40 = false;
      }
      const bool v43 = !v40;
      if (v43) {
        v33 = v34;
        goto after_b32;
      }
      const i64 v44 = add(v34, 1);
      v34 = v44;
    }
    after_b32:;
    const i64 v45 = cell_pastRemark(v57, v58, v59, v60, v61, v62, v63, v64, v33);
    const i64 v46 = size(v64);
    const bool v47 = v45 < v46;
    bool v48;
    if (v47) {
      const i64 v49 = byte_at(v64, v45);
      const bool v50 = v49 == v57;
      const bool v51 = !v50;
      v48 = v51;
    } else {
      v48 = false;
    }
    bool v52;
    if (v48) {
      const i64 v53 = byte_at(v64, v45);
      const bool v54 = cell_endsLine(v53);
      const bool v55 = !v54;
      v52 = v55;
    } else {
      v52 = false;
    }
    i64 v56;
    if (v52) {
      v56 = 4;
    } else {
      v56 = v7;
    }
    v2 = v6;
    v3 = v45;
    v4 = v56;
  }
  after_b1:;
  return {v65, v2, v3, v4};
}

struct cell_Field_results { i64 r0; i64 r1; i64 r2; i64 r3; };
OUT_OF_LINE cell_Field_results cell_Field(i64 v59, i64 v60, i64 v61, i64 v62, bool v63, Str v64, bool v65, Str v66, i64 v67) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  {
    i64 v7{};
    i64 v8 = v67;
    #pragma unroll 1
    for (;;) {
      const i64 v9 = size(v66);
      const bool v10 = v8 < v9;
      bool v11;
      if (v10) {
        const i64 v12 = byte_at(v66, v8);
        const bool v13 = v12 == 32;
        v11 = v13;
      } else {
        v11 = false;
      }
      bool v14;
      if (v11) {
        const bool v15 = v59 == 32;
        const bool v16 = !v15;
        v14 = v16;
      } else {
        v14 = false;
      }
      const bool v17 = !v14;
      if (v17) {
        v7 = v8;
        goto after_b6;
      }
      const i64 v18 = add(v8, 1);
      v8 = v18;
    }
    after_b6:;
    const i64 v19 = size(v66);
    const bool v20 = v7 < v19;
    bool v21;
    if (v20) {
      const i64 v22 = byte_at(v66, v7);
      const bool v23 = v22 == v60;
      v21 = v23;
    } else {
      v21 = false;
    }
    if (v21) {
      const i64 v24 = add(v7, 1);
      const auto [v25, v26, v27, v28] = cell_quotedField(v59, v60, v61, v62, v63, v64, v65, v66, v24);
      v2 = v25;
      v3 = v26;
      v4 = v27;
      v5 = v28;
      goto after_b1;
    }
    i64 v30{};
    i64 v31 = v7;
    #pragma unroll 1
    for (;;) {
      const bool v32 = v31 < v19;
      bool v33;
      if (v32) {
        const i64 v34 = byte_at(v66, v31);
        const bool v35 = v34 == v59;
        const bool v36 = !v35;
        v33 = v36;
      } else {
        v33 = false;
      }
      bool v37;
      if (v33) {
        const i64 v38 = byte_at(v66, v31);
        const bool v39 = v38 == v62;
        const bool v40 = !v39;
        v37 = v40;
      } else {
        v37 = false;
      }
      bool v41;
      if (v37) {
        const i64 v42 = byte_at(v66, v31);
        const bool v43 = cell_endsLine(v42);
        const bool v44 = !v43;
        v41 = v44;
      } else {
        v41 = false;
      }
      const bool v45 = !v41;
      if (v45) {
        v30 = v31;
        goto after_b29;
      }
      const i64 v46 = add(v31, 1);
      v31 = v46;
    }
    after_b29:;
    const i64 v47 = cell_pastRemark(v59, v60, v61, v62, v63, v64, v65, v66, v30);
    const bool v48 = !v63;
    if (v48) {
      v2 = v67;
      v3 = v30;
      v4 = v47;
      v5 = 0;
      goto after_b1;
    }
    i64 v50{};
    i64 v51 = v30;
    #pragma unroll 1
    for (;;) {
      const bool v52 = v7 < v51;
      bool v53;
      if (v52) {
        const i64 v54 = sub(v51, 1);
        const i64 v55 = byte_at(v66, v54);
        const bool v56 = v55 == 32;
        v53 = v56;
      } else {
        v53 = false;
      }
      const bool v57 = !v53;
      if (v57) {
        v50 = v51;
        goto after_b49;
      }
      const i64 v58 = sub(v51, 1);
      v51 = v58;
    }
    after_b49:;
    v2 = v7;
    v3 = v50;
    v4 = v47;
    v5 = 0;
  }
  after_b1:;
  return {v2, v3, v4, v5};
}

INLINE bool cell_IsNull(i64 v26, i64 v27, i64 v28, i64 v29, bool v30, Str v31, bool v32, Str v33, i64 v34) {
  bool v2{};
  {
    const bool v3 = v34 == 0;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const bool v6 = !v32;
      v5 = v6;
    } else {
      v5 = false;
    }
    if (v5) {
      v2 = false;
      goto after_b1;
    }
    const i64 v7 = size(v31);
    i64 v9 = 0;
    i64 v10 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v11 = v10 < v7;
      const bool v12 = !v11;
      if (v12) {
        goto after_b8;
      }
      i64 v14{};
      i64 v15{};
      {
        const i64 v16 = add(v10, 1);
        const i64 v17 = byte_at(v31, v10);
        const bool v18 = v17 == 255;
        const bool v19 = !v18;
        if (v19) {
          v14 = v9;
          v15 = v16;
          goto after_b13;
        }
        const i64 v20 = sub(v10, v9);
        const i64 v21 = size(v33);
        const bool v22 = v20 == v21;
        bool v23;
        if (v22) {
          const Str v24 = bytes_between(v31, v9, v10);
          const bool v25 = equal(v24, v33);
          v23 = v25;
        } else {
          v23 = false;
        }
        if (v23) {
          v2 = true;
          goto after_b1;
        }
        v14 = v16;
        v15 = v16;
      }
      after_b13:;
      v9 = v14;
      v10 = v15;
    }
    after_b8:;
    v2 = false;
  }
  after_b1:;
  return v2;
}

struct cell_FieldAfter_results { Str r0; i64 r1; bool r2; bool r3; };
OUT_OF_LINE cell_FieldAfter_results cell_FieldAfter(i64 v37, i64 v38, i64 v39, i64 v40, bool v41, Str v42, bool v43, Str v44, i64 v45, i64 v46, bool v47) {
  Str v2{};
  i64 v3{};
  bool v4{};
  bool v5{};
  {
    i64 v7{};
    i64 v8{};
    i64 v9{};
    i64 v10{};
    i64 v11 = v45;
    i64 v12 = v46;
    bool v13 = v47;
    i64 v14 = 0;
    i64 v15 = 0;
    i64 v16 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v17 = 0 < v12;
      const bool v18 = !v17;
      if (v18) {
        v7 = v11;
        v8 = v14;
        v9 = v15;
        v10 = v16;
        goto after_b6;
      }
      const bool v19 = !v13;
      bool v20;
      if (v19) {
        const i64 v21 = size(v44);
        const bool v22 = v21 <= v11;
        const bool v23 = !v22;
        bool v24;
        if (v23) {
          const i64 v25 = byte_at(v44, v11);
          const bool v26 = v25 == v37;
          const bool v27 = !v26;
          v24 = v27;
        } else {
          v24 = true;
        }
        v20 = v24;
      } else {
        v20 = false;
      }
      if (v20) {
        v2 = str("");
        v3 = v11;
        v4 = true;
        v5 = false;
        goto after_b1;
      }
      const i64 v28 = add(v11, 1);
      const auto [v29, v30, v31, v32] = cell_Field(v37, v38, v39, v40, v41, v42, v43, v44, v28);
      const i64 v33 = sub(v12, 1);
      v11 = v31;
      v12 = v33;
      v13 = false;
      v14 = v29;
      v15 = v30;
      v16 = v32;
    }
    after_b6:;
    const Str v34 = bytes_between(v44, v8, v9);
    const bool v35 = cell_IsNull(v37, v38, v39, v40, v41, v42, v43, v34, v10);
    if (v35) {
      v2 = str("");
      v3 = v7;
      v4 = true;
      v5 = false;
      goto after_b1;
    }
    const bool v36 = v10 == 2;
    v2 = v34;
    v3 = v7;
    v4 = false;
    v5 = v36;
  }
  after_b1:;
  return {v2, v3, v4, v5};
}

struct cell_JSONText_results { Str r0; bool r1; bool r2; };
INLINE cell_JSONText_results cell_JSONText(i64 v43, Str v44, i64 v45) {
  Str v2{};
  bool v3{};
  bool v4{};
  {
    const bool v5 = v45 < 0;
    const bool v6 = !v5;
    bool v7;
    if (v6) {
      const i64 v8 = size(v44);
      const bool v9 = v8 <= v45;
      v7 = v9;
    } else {
      v7 = true;
    }
    const bool v10 = !v7;
    bool v11;
    if (v10) {
      const i64 v12 = size(v44);
      const i64 v13 = byte_at(v44, v45);
      const bool v14 = v13 == 110;
      bool v15;
      if (v14) {
        const i64 v16 = add(v45, 1);
        const bool v17 = v16 < v12;
        v15 = v17;
      } else {
        v15 = false;
      }
      bool v18;
      if (v15) {
        const i64 v19 = add(v45, 1);
        const i64 v20 = byte_at(v44, v19);
        const bool v21 = v20 == 117;
        v18 = v21;
      } else {
        v18 = false;
      }
      v11 = v18;
    } else {
      v11 = true;
    }
    const bool v22 = true == v11;
    if (v22) {
      v2 = str("");
      v3 = true;
      v4 = false;
      goto after_b1;
    }
    const bool v23 = v43 == 0;
    const bool v24 = !v23;
    bool v25;
    if (v24) {
      const bool v26 = v43 == 1;
      const bool v27 = !v26;
      v25 = v27;
    } else {
      v25 = false;
    }
    bool v28;
    if (v25) {
      const i64 v29 = byte_at(v44, v45);
      const bool v30 = v29 == 34;
      const bool v31 = !v30;
      v28 = v31;
    } else {
      v28 = false;
    }
    const bool v32 = true == v28;
    if (v32) {
      const i64 v33 = json_End(v44, v45);
      const Str v34 = bytes_between(v44, v45, v33);
      v2 = v34;
      v3 = false;
      v4 = false;
      goto after_b1;
    }
    const i64 v35 = cell_styleFor(v43);
    const auto [v36, v37, v38] = json_AsItStands(v44, v45, v35);
    bool v39;
    if (v38) {
      const i64 v40 = size(v44);
      const bool v41 = v40 < v37;
      v39 = v41;
    } else {
      v39 = true;
    }
    if (v39) {
      v2 = str("");
      v3 = false;
      v4 = true;
      goto after_b1;
    }
    const Str v42 = bytes_between(v44, v36, v37);
    v2 = v42;
    v3 = false;
    v4 = false;
  }
  after_b1:;
  return {v2, v3, v4};
}

INLINE Str cell_Trimmed(Str v28) {
  const i64 v1 = size(v28);
  i64 v3{};
  i64 v4 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v5 = v4 < v1;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v28, v4);
      const bool v8 = v7 == 32;
      const bool v9 = !v8;
      bool v10;
      if (v9) {
        const bool v11 = v7 == 9;
        v10 = v11;
      } else {
        v10 = true;
      }
      v6 = v10;
    } else {
      v6 = false;
    }
    const bool v12 = !v6;
    if (v12) {
      v3 = v4;
      goto after_b2;
    }
    const i64 v13 = add(v4, 1);
    v4 = v13;
  }
  after_b2:;
  i64 v15{};
  i64 v16 = v1;
  #pragma unroll 1
  for (;;) {
    const bool v17 = v3 < v16;
    bool v18;
    if (v17) {
      const i64 v19 = sub(v16, 1);
      const i64 v20 = byte_at(v28, v19);
      const bool v21 = v20 == 32;
      const bool v22 = !v21;
      bool v23;
      if (v22) {
        const bool v24 = v20 == 9;
        v23 = v24;
      } else {
        v23 = true;
      }
      v18 = v23;
    } else {
      v18 = false;
    }
    const bool v25 = !v18;
    if (v25) {
      v15 = v16;
      goto after_b14;
    }
    const i64 v26 = sub(v16, 1);
    v16 = v26;
  }
  after_b14:;
  const Str v27 = bytes_between(v28, v3, v15);
  return v27;
}

INLINE bool cell_isDigit(i64 v4) {
  const i64 v1 = sub(v4, 48);
  const i64 v2 = v1 & 255;
  const bool v3 = v2 < 10;
  return v3;
}

INLINE i64 cell_pair(Str v18, i64 v19) {
  i64 v2{};
  {
    const i64 v3 = byte_at(v18, v19);
    const bool v4 = cell_isDigit(v3);
    bool v5;
    if (v4) {
      const i64 v6 = add(v19, 1);
      const i64 v7 = byte_at(v18, v6);
      const bool v8 = cell_isDigit(v7);
      const bool v9 = !v8;
      v5 = v9;
    } else {
      v5 = true;
    }
    if (v5) {
      v2 = -10000;
      goto after_b1;
    }
    const i64 v10 = sub(v3, 48);
    const i64 v11 = v10 & 255;
    const i64 v12 = mul(v11, 10);
    const i64 v13 = add(v19, 1);
    const i64 v14 = byte_at(v18, v13);
    const i64 v15 = sub(v14, 48);
    const i64 v16 = v15 & 255;
    const i64 v17 = add(v12, v16);
    v2 = v17;
  }
  after_b1:;
  return v2;
}

struct cell_plainDate_results { i64 r0; bool r1; };
OUT_OF_LINE cell_plainDate_results cell_plainDate(Str v58) {
  i64 v2{};
  bool v3{};
  {
    const i64 v4 = size(v58);
    const bool v5 = v4 == 10;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v58, 4);
      const bool v8 = v7 == 45;
      const bool v9 = !v8;
      v6 = v9;
    } else {
      v6 = true;
    }
    const bool v10 = !v6;
    bool v11;
    if (v10) {
      const i64 v12 = byte_at(v58, 7);
      const bool v13 = v12 == 45;
      const bool v14 = !v13;
      v11 = v14;
    } else {
      v11 = true;
    }
    if (v11) {
      v2 = 0;
      v3 = false;
      goto after_b1;
    }
    const i64 v15 = cell_pair(v58, 0);
    const i64 v16 = mul(100, v15);
    const i64 v17 = cell_pair(v58, 2);
    const i64 v18 = add(v16, v17);
    const i64 v19 = cell_pair(v58, 5);
    const i64 v20 = cell_pair(v58, 8);
    const i64 v21 = shift_right(v19, 3);
    const i64 v22 = add(v19, v21);
    const i64 v23 = v22 & 1;
    const i64 v24 = add(30, v23);
    const bool v25 = v19 == 2;
    i64 v26;
    if (v25) {
      v26 = 28;
    } else {
      v26 = v24;
    }
    const bool v27 = v18 < 1;
    const bool v28 = !v27;
    bool v29;
    if (v28) {
      const bool v30 = v19 < 1;
      v29 = v30;
    } else {
      v29 = true;
    }
    const bool v31 = !v29;
    bool v32;
    if (v31) {
      const bool v33 = 12 < v19;
      v32 = v33;
    } else {
      v32 = true;
    }
    const bool v34 = !v32;
    bool v35;
    if (v34) {
      const bool v36 = v20 < 1;
      v35 = v36;
    } else {
      v35 = true;
    }
    const bool v37 = !v35;
    bool v38;
    if (v37) {
      const bool v39 = v26 < v20;
      v38 = v39;
    } else {
      v38 = true;
    }
    if (v38) {
      v2 = 0;
      v3 = false;
      goto after_b1;
    }
    const bool v40 = v19 < 3;
    i64 v41;
    i64 v42;
    if (v40) {
      const i64 v43 = sub(v18, 1);
      const i64 v44 = add(v19, 12);
      v41 = v43;
      v42 = v44;
    } else {
      v41 = v18;
      v42 = v19;
    }
    const i64 v45 = mul(365, v41);
    const i64 v46 = div_unsigned(v41, 4);
    const i64 v47 = add(v45, v46);
    const i64 v48 = div_unsigned(v41, 100);
    const i64 v49 = sub(v47, v48);
    const i64 v50 = div_unsigned(v41, 400);
    const i64 v51 = add(v49, v50);
    const i64 v52 = mul(153, v42);
    const i64 v53 = sub(v52, 457);
    const i64 v54 = div_unsigned(v53, 5);
    const i64 v55 = add(v51, v54);
    const i64 v56 = add(v55, v20);
    const i64 v57 = sub(v56, 719469);
    v2 = v57;
    v3 = true;
  }
  after_b1:;
  return {v2, v3};
}

INLINE i64 cell_clockStart(Str v24) {
  i64 v2{};
  {
    const i64 v3 = size(v24);
    i64 v5 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v6 = v5 < v3;
      const bool v7 = !v6;
      if (v7) {
        goto after_b4;
      }
      i64 v9{};
      {
        const i64 v10 = add(v5, 1);
        const i64 v11 = byte_at(v24, v5);
        const bool v12 = v11 == 58;
        const bool v13 = !v12;
        if (v13) {
          v9 = v10;
          goto after_b8;
        }
        i64 v15{};
        i64 v16 = v5;
        #pragma unroll 1
        for (;;) {
          const bool v17 = 0 < v16;
          bool v18;
          if (v17) {
            const i64 v19 = sub(v16, 1);
            const i64 v20 = byte_at(v24, v19);
            const bool v21 = cell_isDigit(v20);
            v18 = v21;
          } else {
            v18 = false;
          }
          const bool v22 = !v18;
          if (v22) {
            v15 = v16;
            goto after_b14;
          }
          const i64 v23 = sub(v16, 1);
          v16 = v23;
        }
        after_b14:;
        v2 = v15;
        goto after_b1;
      }
      after_b8:;
      v5 = v9;
    }
    after_b4:;
    v2 = v3;
  }
  after_b1:;
  return v2;
}

struct cell_parseClock_results { i64 r0; i64 r1; };
OUT_OF_LINE cell_parseClock_results cell_parseClock(i64 v52, i64 v53, i64 v54, i64 v55, i64 v56, i64 v57, i64 v58, i64 v59, Str v60, Str v61) {
  i64 v2{};
  i64 v3{};
  {
    const bool v4 = v53 == 9;
    i64 v5;
    if (v4) {
      v5 = 43200000000000;
    } else {
      v5 = 43200000000;
    }
    const i64 v6 = size(v61);
    const bool v7 = 2 < v6;
    bool v8;
    if (v7) {
      const i64 v9 = sub(v6, 1);
      const i64 v10 = byte_at(v61, v9);
      const i64 v11 = v10 | 32;
      const bool v12 = v11 == 109;
      v8 = v12;
    } else {
      v8 = false;
    }
    bool v13;
    if (v8) {
      const i64 v14 = sub(v6, 2);
      const i64 v15 = byte_at(v61, v14);
      const i64 v16 = v15 | 32;
      const bool v17 = v16 == 97;
      const bool v18 = !v17;
      bool v19;
      if (v18) {
        const bool v20 = v16 == 112;
        v19 = v20;
      } else {
        v19 = true;
      }
      v13 = v19;
    } else {
      v13 = false;
    }
    i64 v21;
    bool v22;
    bool v23;
    if (v13) {
      const i64 v24 = sub(v6, 2);
      const i64 v25 = byte_at(v61, v24);
      const i64 v26 = v25 | 32;
      const bool v27 = v26 == 112;
      v21 = v24;
      v22 = v27;
      v23 = true;
    } else {
      v21 = v6;
      v22 = false;
      v23 = false;
    }
    const Str v28 = bytes_between(v61, 0, v21);
    const Str v29 = cell_Trimmed(v28);
    const i64 v30 = cell_clockStart(v29);
    const bool v31 = 0 < v30;
    if (v31) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const auto [v32, v33] = notation_ParseMoment(v29, 4, v4);
    const bool v34 = v33 == 0;
    const bool v35 = !v34;
    const bool v36 = true == v35;
    if (v36) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v37 = !v23;
    const bool v38 = true == v37;
    if (v38) {
      v2 = v32;
      v3 = v33;
      goto after_b1;
    }
    const i64 v39 = quotient(v5, 12);
    const bool v40 = v32 < v39;
    const bool v41 = !v40;
    bool v42;
    if (v41) {
      const i64 v43 = add(v5, v39);
      const bool v44 = v43 <= v32;
      v42 = v44;
    } else {
      v42 = true;
    }
    const bool v45 = true == v42;
    if (v45) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v46 = true == v22;
    if (v46) {
      const i64 v47 = modulus(v32, v5);
      const i64 v48 = add(v47, v5);
      const i64 v49 = shift_right(v48, 63);
      v2 = v48;
      v3 = v49;
      goto after_b1;
    }
    const i64 v50 = modulus(v32, v5);
    const i64 v51 = shift_right(v50, 63);
    v2 = v50;
    v3 = v51;
  }
  after_b1:;
  return {v2, v3};
}

INLINE bool cell_isSpaceOrT(i64 v5) {
  const bool v1 = v5 == 32;
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const bool v4 = v5 == 84;
    v3 = v4;
  } else {
    v3 = true;
  }
  return v3;
}

struct cell_parseInLayout_results { i64 r0; i64 r1; };
OUT_OF_LINE cell_parseInLayout_results cell_parseInLayout(i64 v83, i64 v84, i64 v85, i64 v86, i64 v87, i64 v88, i64 v89, i64 v90, Str v91, Str v92, Str v93) {
  i64 v2{};
  i64 v3{};
  {
    const auto [v4, v5] = notation_ParseLayout(v92, v93);
    const i64 v6 = cell_clockStart(v92);
    const bool v7 = v4 == 0;
    const bool v8 = v5 == 9223372036854710272;
    const bool v9 = v7 && v8;
    bool v10;
    if (v9) {
      const bool v11 = 1 < v6;
      v10 = v11;
    } else {
      v10 = false;
    }
    bool v12;
    if (v10) {
      const i64 v13 = size(v92);
      const bool v14 = v6 < v13;
      v12 = v14;
    } else {
      v12 = false;
    }
    bool v15;
    if (v12) {
      const i64 v16 = sub(v6, 1);
      const i64 v17 = byte_at(v92, v16);
      const bool v18 = cell_isSpaceOrT(v17);
      v15 = v18;
    } else {
      v15 = false;
    }
    i64 v19;
    i64 v20;
    i64 v21;
    i64 v22;
    if (v15) {
      const i64 v23 = sub(v6, 1);
      const i64 v24 = sub(v23, 1);
      const i64 v25 = size(v92);
      const i64 v26 = byte_at(v92, v24);
      const bool v27 = v26 == 44;
      i64 v28;
      if (v27) {
        v28 = v24;
      } else {
        v28 = v23;
      }
      const Str v29 = bytes_between(v92, 0, v28);
      const auto [v30, v31] = notation_ParseLayout(v29, v93);
      const Str v32 = bytes_between(v92, v6, v25);
      const auto [v33, v34] = cell_parseClock(v83, v84, v85, v86, v87, v88, v89, v90, v91, v32);
      v19 = v30;
      v20 = v31;
      v21 = v33;
      v22 = v34;
    } else {
      v19 = v4;
      v20 = v5;
      v21 = 0;
      v22 = 0;
    }
    i64 v36{};
    i64 v37{};
    {
      const bool v38 = v19 == 0;
      const bool v39 = v20 == 9223372036854710272;
      const bool v40 = v38 && v39;
      const bool v41 = !v40;
      bool v42;
      if (v41) {
        const bool v43 = v21 == 0;
        const bool v44 = v22 == 9223372036854710272;
        const bool v45 = v43 && v44;
        v42 = v45;
      } else {
        v42 = true;
      }
      const bool v46 = true == v42;
      if (v46) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      const bool v47 = v19 == 9223372036854775807;
      const bool v48 = v20 == 0;
      const bool v49 = v47 && v48;
      const bool v50 = true == v49;
      if (v50) {
        v2 = 0;
        v3 = 4294967296;
        goto after_b1;
      }
      const bool v51 = v19 == -9223372036854775807;
      const bool v52 = v20 == -1;
      const bool v53 = v51 && v52;
      const bool v54 = true == v53;
      if (v54) {
        v2 = 0;
        v3 = -4294967296;
        goto after_b1;
      }
      const bool v55 = v83 == 9;
      bool v56;
      if (v55) {
        const i64 v57 = modulus(v19, 86400000000);
        const bool v58 = v57 == 0;
        bool v59;
        if (v58) {
          const bool v60 = v21 == 0;
          const bool v61 = !v60;
          v59 = v61;
        } else {
          v59 = true;
        }
        v56 = v59;
      } else {
        v56 = false;
      }
      const bool v62 = true == v56;
      if (v62) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      const bool v63 = true == v55;
      if (v63) {
        const i64 v64 = quotient(v19, 86400000000);
        const i64 v65 = shift_right(v64, 63);
        v2 = v64;
        v3 = v65;
        goto after_b1;
      }
      const bool v66 = v84 == 9;
      const bool v67 = true == v66;
      if (v67) {
        const i64 v68 = mul_high(v19, 1000);
        const i64 v69 = mul(v19, 1000);
        const i64 v70 = mul(v20, 1000);
        const i64 v71 = add(v68, v70);
        const i64 v72 = mul(v19, 0);
        const i64 v73 = add(v71, v72);
        v36 = v69;
        v37 = v73;
        goto after_b35;
      }
      v36 = v19;
      v37 = v20;
    }
    after_b35:;
    const i64 v74 = add(v36, v21);
    const i64 v75 = v74 ^ i64(SIGN);
    const i64 v76 = v36 ^ i64(SIGN);
    const bool v77 = v75 < v76;
    const bool v78 = !v77;
    bool v79;
    if (v78) {
      v79 = false;
    } else {
      v79 = true;
    }
    i64 v80;
    if (v79) {
      v80 = 1;
    } else {
      v80 = 0;
    }
    const i64 v81 = add(v37, v22);
    const i64 v82 = add(v81, v80);
    v2 = v74;
    v3 = v82;
  }
  after_b1:;
  return {v2, v3};
}

OUT_OF_LINE bool cell_hasTimeOfDay(Str v15) {
  bool v2{};
  {
    const i64 v3 = cell_clockStart(v15);
    i64 v5 = v3;
    #pragma unroll 1
    for (;;) {
      const i64 v6 = size(v15);
      const bool v7 = v5 < v6;
      const bool v8 = !v7;
      if (v8) {
        goto after_b4;
      }
      const i64 v9 = byte_at(v15, v5);
      const bool v10 = cell_isDigit(v9);
      bool v11;
      if (v10) {
        const bool v12 = v9 == 48;
        const bool v13 = !v12;
        v11 = v13;
      } else {
        v11 = false;
      }
      if (v11) {
        v2 = true;
        goto after_b1;
      }
      const i64 v14 = add(v5, 1);
      v5 = v14;
    }
    after_b4:;
    v2 = false;
  }
  after_b1:;
  return v2;
}

INLINE bool cell_mayHaveOffset(Str v19) {
  bool v2{};
  {
    const i64 v3 = size(v19);
    const i64 v4 = sub(v3, 1);
    i64 v6 = v4;
    #pragma unroll 1
    for (;;) {
      const bool v7 = 0 <= v6;
      bool v8;
      if (v7) {
        const i64 v9 = byte_at(v19, v6);
        const bool v10 = cell_isSpaceOrT(v9);
        const bool v11 = !v10;
        v8 = v11;
      } else {
        v8 = false;
      }
      const bool v12 = !v8;
      if (v12) {
        goto after_b5;
      }
      const i64 v13 = byte_at(v19, v6);
      const bool v14 = v13 == 43;
      const bool v15 = !v14;
      bool v16;
      if (v15) {
        const bool v17 = v13 == 45;
        v16 = v17;
      } else {
        v16 = true;
      }
      if (v16) {
        v2 = true;
        goto after_b1;
      }
      const i64 v18 = sub(v6, 1);
      v6 = v18;
    }
    after_b5:;
    v2 = false;
  }
  after_b1:;
  return v2;
}

struct cell_parseISO_results { i64 r0; i64 r1; };
OUT_OF_LINE cell_parseISO_results cell_parseISO(i64 v41, i64 v42, i64 v43, i64 v44, i64 v45, i64 v46, i64 v47, i64 v48, Str v49, Str v50) {
  i64 v2{};
  i64 v3{};
  {
    const i64 v4 = size(v50);
    const i64 v5 = byte_at(v50, 0);
    const bool v6 = cell_isDigit(v5);
    bool v7;
    if (v6) {
      const bool v8 = v4 < 4;
      const bool v9 = !v8;
      bool v10;
      if (v9) {
        const i64 v11 = cell_pair(v50, 0);
        const bool v12 = v11 < 0;
        v10 = v12;
      } else {
        v10 = true;
      }
      const bool v13 = !v10;
      bool v14;
      if (v13) {
        const i64 v15 = cell_pair(v50, 2);
        const bool v16 = v15 < 0;
        v14 = v16;
      } else {
        v14 = true;
      }
      v7 = v14;
    } else {
      v7 = false;
    }
    if (v7) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v17 = v41 == 9;
    if (v17) {
      const bool v18 = cell_hasTimeOfDay(v50);
      if (v18) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      const auto [v19, v20] = notation_ParseMoment(v50, 0, false);
      v2 = v19;
      v3 = v20;
      goto after_b1;
    }
    const bool v21 = v42 == 9;
    const auto [v22, v23] = notation_ParseMoment(v50, 2, v21);
    const bool v24 = v41 == 10;
    bool v25;
    if (v24) {
      const bool v26 = cell_mayHaveOffset(v50);
      v25 = v26;
    } else {
      v25 = false;
    }
    bool v27;
    if (v25) {
      const auto [v28, v29] = notation_ParseMoment(v50, 1, v21);
      const bool v30 = v22 == v28;
      const bool v31 = v23 == v29;
      const bool v32 = v30 && v31;
      const bool v33 = !v32;
      v27 = v33;
    } else {
      v27 = false;
    }
    if (v27) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v34 = v22 == 0;
    const bool v35 = v23 == 9223372036854710272;
    const bool v36 = v34 && v35;
    bool v37;
    if (v36) {
      const bool v38 = cell_isDigit(v5);
      v37 = v38;
    } else {
      v37 = false;
    }
    if (v37) {
      const auto [v39, v40] = cell_parseInLayout(v41, v42, v43, v44, v45, v46, v47, v48, v49, v50, str("%Y-%m-%d"));
      v2 = v39;
      v3 = v40;
      goto after_b1;
    }
    v2 = v22;
    v3 = v23;
  }
  after_b1:;
  return {v2, v3};
}

struct cell_parseMoment_results { i64 r0; i64 r1; };
INLINE cell_parseMoment_results cell_parseMoment(i64 v67, i64 v68, i64 v69, i64 v70, i64 v71, i64 v72, i64 v73, i64 v74, Str v75, Str v76) {
  i64 v2{};
  i64 v3{};
  {
    const auto [v4, v5] = cell_plainDate(v76);
    i64 v7{};
    i64 v8{};
    {
      bool v9;
      if (v5) {
        const bool v10 = v67 == 9;
        v9 = v10;
      } else {
        v9 = false;
      }
      bool v11;
      if (v9) {
        const bool v12 = equal(v75, str(""));
        v11 = v12;
      } else {
        v11 = false;
      }
      const bool v13 = true == v11;
      if (v13) {
        const i64 v14 = shift_right(v4, 63);
        v2 = v4;
        v3 = v14;
        goto after_b1;
      }
      const bool v15 = v67 < 9;
      const bool v16 = true == v15;
      if (v16) {
        const auto [v17, v18] = cell_parseClock(v67, v68, v69, v70, v71, v72, v73, v74, v75, v76);
        v2 = v17;
        v3 = v18;
        goto after_b1;
      }
      const bool v19 = equal(v75, str(""));
      const bool v20 = !v19;
      const bool v21 = true == v20;
      if (v21) {
        const auto [v22, v23] = cell_parseInLayout(v67, v68, v69, v70, v71, v72, v73, v74, v75, v76, v75);
        v7 = v22;
        v8 = v23;
        goto after_b6;
      }
      const auto [v24, v25] = cell_parseISO(v67, v68, v69, v70, v71, v72, v73, v74, v75, v76);
      v7 = v24;
      v8 = v25;
    }
    after_b6:;
    const bool v26 = v7 == 0;
    const bool v27 = v8 == 4294967296;
    const bool v28 = v26 && v27;
    const bool v29 = true == v28;
    if (v29) {
      const i64 v30 = add(v71, 1);
      const i64 v31 = v30 ^ i64(SIGN);
      const i64 v32 = v71 ^ i64(SIGN);
      const bool v33 = v31 < v32;
      const bool v34 = !v33;
      bool v35;
      if (v34) {
        v35 = false;
      } else {
        v35 = true;
      }
      i64 v36;
      if (v35) {
        v36 = 1;
      } else {
        v36 = 0;
      }
      const i64 v37 = add(v72, v36);
      v2 = v30;
      v3 = v37;
      goto after_b1;
    }
    const bool v38 = v8 == -4294967296;
    const bool v39 = v26 && v38;
    const bool v40 = true == v39;
    if (v40) {
      const i64 v41 = v69 ^ i64(SIGN);
      const bool v42 = v41 < -9223372036854775807;
      const bool v43 = !v42;
      bool v44;
      if (v43) {
        v44 = false;
      } else {
        v44 = true;
      }
      i64 v45;
      if (v44) {
        v45 = 1;
      } else {
        v45 = 0;
      }
      const i64 v46 = sub(v69, 1);
      const i64 v47 = sub(v70, v45);
      v2 = v46;
      v3 = v47;
      goto after_b1;
    }
    const bool v48 = v8 < v70;
    const bool v49 = !v48;
    bool v50;
    if (v49) {
      const bool v51 = v8 == v70;
      bool v52;
      if (v51) {
        const i64 v53 = v7 ^ i64(SIGN);
        const i64 v54 = v69 ^ i64(SIGN);
        const bool v55 = v53 < v54;
        v52 = v55;
      } else {
        v52 = false;
      }
      v50 = v52;
    } else {
      v50 = true;
    }
    const bool v56 = !v50;
    bool v57;
    if (v56) {
      const bool v58 = v72 < v8;
      const bool v59 = !v58;
      bool v60;
      if (v59) {
        const bool v61 = v72 == v8;
        bool v62;
        if (v61) {
          const i64 v63 = v71 ^ i64(SIGN);
          const i64 v64 = v7 ^ i64(SIGN);
          const bool v65 = v63 < v64;
          v62 = v65;
        } else {
          v62 = false;
        }
        v60 = v62;
      } else {
        v60 = true;
      }
      v57 = v60;
    } else {
      v57 = true;
    }
    const bool v66 = true == v57;
    if (v66) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    v2 = v7;
    v3 = v8;
  }
  after_b1:;
  return {v2, v3};
}

struct cell_plainNumber_results { i64 r0; i64 r1; i64 r2; };
INLINE cell_plainNumber_results cell_plainNumber(Str v42, i64 v43) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  {
    const i64 v5 = size(v42);
    const bool v6 = 18 < v5;
    if (v6) {
      v2 = 0;
      v3 = 0;
      v4 = 0;
      goto after_b1;
    }
    i64 v8{};
    i64 v9{};
    i64 v10{};
    i64 v11 = 0;
    i64 v12 = 0;
    i64 v13 = 0;
    i64 v14 = -1;
    i64 v15 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v16 = v15 < v5;
      const bool v17 = !v16;
      if (v17) {
        v8 = v11;
        v9 = v12;
        v10 = v13;
        goto after_b7;
      }
      const i64 v18 = add(v15, 1);
      const i64 v19 = byte_at(v42, v15);
      i64 v21{};
      i64 v22{};
      i64 v23{};
      i64 v24{};
      {
        const bool v25 = cell_isDigit(v19);
        const bool v26 = true == v25;
        if (v26) {
          const i64 v27 = mul(10, v11);
          const i64 v28 = sub(v19, 48);
          const i64 v29 = v28 & 255;
          const i64 v30 = add(v27, v29);
          const i64 v31 = add(v12, 1);
          v21 = v30;
          v22 = v31;
          v23 = v13;
          v24 = v14;
          goto after_b20;
        }
        const bool v32 = v19 == v43;
        bool v33;
        if (v32) {
          const bool v34 = v14 < 0;
          v33 = v34;
        } else {
          v33 = false;
        }
        const bool v35 = true == v33;
        if (v35) {
          const i64 v36 = sub(v5, v15);
          const i64 v37 = sub(v36, 1);
          v21 = v11;
          v22 = v12;
          v23 = v37;
          v24 = v15;
          goto after_b20;
        }
        const bool v38 = v19 == 45;
        bool v39;
        if (v38) {
          const bool v40 = 0 < v15;
          v39 = v40;
        } else {
          v39 = true;
        }
        const bool v41 = true == v39;
        if (v41) {
          v2 = 0;
          v3 = 0;
          v4 = 0;
          goto after_b1;
        }
        v21 = v11;
        v22 = v12;
        v23 = v13;
        v24 = v14;
      }
      after_b20:;
      v11 = v21;
      v12 = v22;
      v13 = v23;
      v14 = v24;
      v15 = v18;
    }
    after_b7:;
    v2 = v8;
    v3 = v9;
    v4 = v10;
  }
  after_b1:;
  return {v2, v3, v4};
}

struct cell_marksOf_results { i64 r0; i64 r1; };
INLINE cell_marksOf_results cell_marksOf(i64 v1, i64 v2, i64 v3, i64 v4, i64 v5, i64 v6, i64 v7, i64 v8, Str v9) {
  return {v7, v8};
}

INLINE bool cell_hasTrueGroups(i64 v49, i64 v50, i64 v51, i64 v52, i64 v53, i64 v54, i64 v55, i64 v56, Str v57, Str v58) {
  bool v2{};
  {
    const i64 v3 = size(v58);
    i64 v5{};
    i64 v6{};
    i64 v7 = 0;
    i64 v8 = 0;
    bool v9 = true;
    i64 v10 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v11 = v10 < v3;
      const bool v12 = !v11;
      if (v12) {
        v5 = v7;
        v6 = v8;
        goto after_b4;
      }
      const i64 v13 = add(v10, 1);
      const i64 v14 = byte_at(v58, v10);
      i64 v16{};
      i64 v17{};
      bool v18{};
      {
        const bool v19 = v14 == v56;
        const bool v20 = true == v19;
        if (v20) {
          bool v21;
          if (v9) {
            const bool v22 = v7 == 0;
            v21 = v22;
          } else {
            v21 = true;
          }
          const bool v23 = !v21;
          bool v24;
          if (v23) {
            const bool v25 = 3 < v7;
            v24 = v25;
          } else {
            v24 = true;
          }
          const bool v26 = !v24;
          bool v27;
          if (v26) {
            const bool v28 = 0 < v8;
            bool v29;
            if (v28) {
              const bool v30 = v7 < 3;
              v29 = v30;
            } else {
              v29 = false;
            }
            v27 = v29;
          } else {
            v27 = true;
          }
          const bool v31 = !v27;
          bool v32;
          if (v31) {
            const bool v33 = v8 == 0;
            bool v34;
            if (v33) {
              const i64 v35 = sub(v10, v7);
              const i64 v36 = byte_at(v58, v35);
              const bool v37 = v36 == 48;
              v34 = v37;
            } else {
              v34 = false;
            }
            v32 = v34;
          } else {
            v32 = true;
          }
          if (v32) {
            v2 = false;
            goto after_b1;
          }
          const i64 v38 = add(v8, 1);
          v16 = 0;
          v17 = v38;
          v18 = v9;
          goto after_b15;
        }
        const bool v39 = cell_isDigit(v14);
        bool v40;
        if (v39) {
          v40 = v9;
        } else {
          v40 = false;
        }
        const bool v41 = true == v40;
        if (v41) {
          const i64 v42 = add(v7, 1);
          v16 = v42;
          v17 = v8;
          v18 = v9;
          goto after_b15;
        }
        const bool v43 = 0 < v10;
        const bool v44 = true == v43;
        if (v44) {
          v16 = v7;
          v17 = v8;
          v18 = false;
          goto after_b15;
        }
        v16 = v7;
        v17 = v8;
        v18 = v9;
      }
      after_b15:;
      v7 = v16;
      v8 = v17;
      v9 = v18;
      v10 = v13;
    }
    after_b4:;
    const bool v45 = v6 == 0;
    const bool v46 = !v45;
    bool v47;
    if (v46) {
      const bool v48 = v5 == 3;
      v47 = v48;
    } else {
      v47 = true;
    }
    v2 = v47;
  }
  after_b1:;
  return v2;
}

struct cell_parseFloat_results { i64 r0; i64 r1; };
OUT_OF_LINE cell_parseFloat_results cell_parseFloat(i64 v38, i64 v39, i64 v40, i64 v41, i64 v42, i64 v43, i64 v44, i64 v45, Str v46, Str v47) {
  i64 v2{};
  i64 v3{};
  {
    const auto [v4, v5, v6] = cell_plainNumber(v47, v44);
    const bool v7 = 0 < v5;
    bool v8;
    if (v7) {
      const bool v9 = v5 <= 15;
      v8 = v9;
    } else {
      v8 = false;
    }
    bool v10;
    if (v8) {
      const bool v11 = v38 == 6;
      v10 = v11;
    } else {
      v10 = false;
    }
    if (v10) {
      const f64 v12 = f64(v4);
      static const u64 v13_array[][1] = {
        {0x1}, {0xa}, {0x64}, {0x3e8}, {0x2710}, {0x186a0}, {0xf4240}, {0x989680},
        {0x5f5e100}, {0x3b9aca00}, {0x2540be400}, {0x174876e800}, {0xe8d4a51000}, {0x9184e72a000}, {0x5af3107a4000}, {0x38d7ea4c68000},
        {0x2386f26fc10000}, {0x16345785d8a0000}, {0xde0b6b3a7640000},
      };
      const i64 v13 = read_words<i64>(v13_array[chosen(v6, 19)]);
      const f64 v14 = f64(v13);
      const f64 v15 = v12 / v14;
      const i64 v16 = double_bits(v15);
      const i64 v17 = byte_at(v47, 0);
      const bool v18 = v17 == 45;
      i64 v19;
      if (v18) {
        const i64 v20 = v16 | i64(SIGN);
        v19 = v20;
      } else {
        v19 = v16;
      }
      v2 = v19;
      v3 = 0;
      goto after_b1;
    }
    const auto [v21, v22] = cell_marksOf(v38, v39, v40, v41, v42, v43, v44, v45, v46);
    const bool v23 = v38 == 5;
    const auto [v24, v25] = notation_Marks_ParseFloat(v21, v22, v47, v23);
    const bool v26 = v24 == 0;
    const bool v27 = v25 == 9223372036854710272;
    const bool v28 = v26 && v27;
    const bool v29 = !v28;
    bool v30;
    if (v29) {
      const bool v31 = cell_hasTrueGroups(v38, v39, v40, v41, v42, v43, v44, v45, v46, v47);
      const bool v32 = !v31;
      v30 = v32;
    } else {
      v30 = true;
    }
    const bool v33 = true == v30;
    if (v33) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    const bool v34 = v25 < 0;
    const bool v35 = true == v34;
    if (v35) {
      const i64 v36 = v24 ^ -1;
      const i64 v37 = v36 | i64(SIGN);
      v2 = v37;
      v3 = 0;
      goto after_b1;
    }
    v2 = v24;
    v3 = v25;
  }
  after_b1:;
  return {v2, v3};
}

INLINE bool cell_hasExponent(Str v21) {
  bool v2{};
  {
    const i64 v3 = size(v21);
    const i64 v4 = sub(v3, 1);
    i64 v6 = v4;
    #pragma unroll 1
    for (;;) {
      const bool v7 = 0 <= v6;
      const bool v8 = !v7;
      if (v8) {
        goto after_b5;
      }
      const i64 v9 = byte_at(v21, v6);
      const bool v10 = cell_isDigit(v9);
      const bool v11 = !v10;
      bool v12;
      if (v11) {
        const bool v13 = v9 == 45;
        const bool v14 = !v13;
        v12 = v14;
      } else {
        v12 = false;
      }
      bool v15;
      if (v12) {
        const bool v16 = v9 == 43;
        const bool v17 = !v16;
        v15 = v17;
      } else {
        v15 = false;
      }
      if (v15) {
        const i64 v18 = v9 | 32;
        const bool v19 = v18 == 101;
        v2 = v19;
        goto after_b1;
      }
      const i64 v20 = sub(v6, 1);
      v6 = v20;
    }
    after_b5:;
    v2 = false;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE bool cell_hasFraction(i64 v41, i64 v42, i64 v43, i64 v44, i64 v45, i64 v46, i64 v47, i64 v48, Str v49, Str v50, i64 v51, i64 v52) {
  bool v2{};
  {
    const i64 v3 = size(v50);
    bool v5 = false;
    i64 v6 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v7 = v6 < v3;
      const bool v8 = !v7;
      if (v8) {
        goto after_b4;
      }
      const i64 v9 = add(v6, 1);
      const i64 v10 = byte_at(v50, v6);
      bool v12{};
      {
        const i64 v13 = v10 | 32;
        const bool v14 = v13 == 120;
        const bool v15 = true == v14;
        if (v15) {
          v2 = false;
          goto after_b1;
        }
        const bool v16 = v13 == 101;
        const bool v17 = true == v16;
        if (v17) {
          const auto [v18, v19] = cell_marksOf(v41, v42, v43, v44, v45, v46, v47, v48, v49);
          const auto [v20, v21] = notation_Marks_ParseExact(v18, v19, v50, 18, 0);
          const i64 v22 = mul_high(v51, 1000000000000000000);
          const i64 v23 = mul(v51, 1000000000000000000);
          const i64 v24 = mul(v52, 1000000000000000000);
          const i64 v25 = add(v22, v24);
          const i64 v26 = mul(v51, 0);
          const i64 v27 = add(v25, v26);
          const bool v28 = v20 == v23;
          const bool v29 = v21 == v27;
          const bool v30 = v28 && v29;
          const bool v31 = !v30;
          v2 = v31;
          goto after_b1;
        }
        const bool v32 = v10 == v47;
        const bool v33 = true == v32;
        if (v33) {
          v12 = true;
          goto after_b11;
        }
        bool v34;
        if (v5) {
          const bool v35 = v10 == 48;
          const bool v36 = !v35;
          v34 = v36;
        } else {
          v34 = false;
        }
        bool v37;
        if (v34) {
          const bool v38 = cell_hasExponent(v50);
          const bool v39 = !v38;
          v37 = v39;
        } else {
          v37 = false;
        }
        const bool v40 = true == v37;
        if (v40) {
          v2 = true;
          goto after_b1;
        }
        v12 = v5;
      }
      after_b11:;
      v5 = v12;
      v6 = v9;
    }
    after_b4:;
    v2 = false;
  }
  after_b1:;
  return v2;
}

struct cell_parseExact_results { i64 r0; i64 r1; };
OUT_OF_LINE cell_parseExact_results cell_parseExact(i64 v57, i64 v58, i64 v59, i64 v60, i64 v61, i64 v62, i64 v63, i64 v64, Str v65, Str v66) {
  i64 v2{};
  i64 v3{};
  {
    const auto [v4, v5, v6] = cell_plainNumber(v66, v63);
    const i64 v7 = sub(v58, v6);
    i64 v9{};
    i64 v10{};
    {
      const bool v11 = 0 < v5;
      bool v12;
      if (v11) {
        const bool v13 = 0 <= v7;
        v12 = v13;
      } else {
        v12 = false;
      }
      bool v14;
      if (v12) {
        const i64 v15 = add(v5, v7);
        const bool v16 = v15 < 19;
        v14 = v16;
      } else {
        v14 = false;
      }
      const bool v17 = true == v14;
      if (v17) {
        static const u64 v18_array[][1] = {
          {0x1}, {0xa}, {0x64}, {0x3e8}, {0x2710}, {0x186a0}, {0xf4240}, {0x989680},
          {0x5f5e100}, {0x3b9aca00}, {0x2540be400}, {0x174876e800}, {0xe8d4a51000}, {0x9184e72a000}, {0x5af3107a4000}, {0x38d7ea4c68000},
          {0x2386f26fc10000}, {0x16345785d8a0000}, {0xde0b6b3a7640000},
        };
        const i64 v18 = read_words<i64>(v18_array[chosen(v7, 19)]);
        const i64 v19 = mul(v4, v18);
        const i64 v20 = byte_at(v66, 0);
        const bool v21 = v20 == 45;
        i64 v22;
        if (v21) {
          const i64 v23 = sub(0, v19);
          v22 = v23;
        } else {
          v22 = v19;
        }
        const i64 v24 = shift_right(v22, 63);
        v9 = v22;
        v10 = v24;
        goto after_b8;
      }
      const bool v25 = cell_hasTrueGroups(v57, v58, v59, v60, v61, v62, v63, v64, v65, v66);
      const bool v26 = !v25;
      const bool v27 = true == v26;
      if (v27) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      const bool v28 = v57 == 4;
      const bool v29 = true == v28;
      if (v29) {
        const auto [v30, v31] = cell_marksOf(v57, v58, v59, v60, v61, v62, v63, v64, v65);
        const auto [v32, v33] = notation_Marks_ParseExact(v30, v31, v66, v58, 0);
        v9 = v32;
        v10 = v33;
        goto after_b8;
      }
      const auto [v34, v35] = cell_marksOf(v57, v58, v59, v60, v61, v62, v63, v64, v65);
      const auto [v36, v37] = notation_Marks_ParseExact(v34, v35, v66, 0, 1);
      const bool v38 = cell_hasFraction(v57, v58, v59, v60, v61, v62, v63, v64, v65, v66, v36, v37);
      if (v38) {
        v2 = 0;
        v3 = 9223372036854710272;
        goto after_b1;
      }
      v9 = v36;
      v10 = v37;
    }
    after_b8:;
    const bool v39 = v10 < v60;
    const bool v40 = !v39;
    bool v41;
    if (v40) {
      const bool v42 = v10 == v60;
      bool v43;
      if (v42) {
        const i64 v44 = v9 ^ i64(SIGN);
        const i64 v45 = v59 ^ i64(SIGN);
        const bool v46 = v44 < v45;
        v43 = v46;
      } else {
        v43 = false;
      }
      v41 = v43;
    } else {
      v41 = true;
    }
    const bool v47 = !v41;
    bool v48;
    if (v47) {
      const bool v49 = v62 < v10;
      const bool v50 = !v49;
      bool v51;
      if (v50) {
        const bool v52 = v62 == v10;
        bool v53;
        if (v52) {
          const i64 v54 = v61 ^ i64(SIGN);
          const i64 v55 = v9 ^ i64(SIGN);
          const bool v56 = v54 < v55;
          v53 = v56;
        } else {
          v53 = false;
        }
        v51 = v53;
      } else {
        v51 = true;
      }
      v48 = v51;
    } else {
      v48 = true;
    }
    if (v48) {
      v2 = 0;
      v3 = 9223372036854710272;
      goto after_b1;
    }
    v2 = v9;
    v3 = v10;
  }
  after_b1:;
  return {v2, v3};
}

struct cell_Parse_results { i64 r0; i64 r1; bool r2; bool r3; };
OUT_OF_LINE cell_Parse_results cell_Parse(i64 v34, i64 v35, i64 v36, i64 v37, i64 v38, i64 v39, i64 v40, i64 v41, Str v42, Str v43) {
  i64 v2{};
  i64 v3{};
  bool v4{};
  bool v5{};
  {
    const Str v6 = cell_Trimmed(v43);
    i64 v8{};
    i64 v9{};
    {
      const bool v10 = equal(v6, str(""));
      const bool v11 = true == v10;
      if (v11) {
        v2 = 0;
        v3 = 0;
        v4 = false;
        v5 = false;
        goto after_b1;
      }
      const bool v12 = 8 <= v34;
      const bool v13 = true == v12;
      if (v13) {
        const auto [v14, v15] = cell_parseMoment(v34, v35, v36, v37, v38, v39, v40, v41, v42, v6);
        v8 = v14;
        v9 = v15;
        goto after_b7;
      }
      const bool v16 = v34 == 7;
      const bool v17 = true == v16;
      if (v17) {
        const auto [v18, v19] = notation_ParseUUID(v6);
        v8 = v18;
        v9 = v19;
        goto after_b7;
      }
      const bool v20 = v34 == 2;
      const bool v21 = true == v20;
      if (v21) {
        const auto [v22, v23] = notation_ParseBool(v6);
        v8 = v22;
        v9 = v23;
        goto after_b7;
      }
      const bool v24 = 5 <= v34;
      const bool v25 = true == v24;
      if (v25) {
        const auto [v26, v27] = cell_parseFloat(v34, v35, v36, v37, v38, v39, v40, v41, v42, v6);
        v8 = v26;
        v9 = v27;
        goto after_b7;
      }
      const auto [v28, v29] = cell_parseExact(v34, v35, v36, v37, v38, v39, v40, v41, v42, v6);
      v8 = v28;
      v9 = v29;
    }
    after_b7:;
    const bool v30 = v9 == 9223372036854710272;
    bool v31;
    if (v30) {
      const i64 v32 = v8 ^ i64(SIGN);
      const bool v33 = v32 <= -9223372036854775807;
      v31 = v33;
    } else {
      v31 = false;
    }
    if (v31) {
      v2 = 0;
      v3 = 0;
      v4 = false;
      v5 = true;
      goto after_b1;
    }
    v2 = v8;
    v3 = v9;
    v4 = true;
    v5 = false;
  }
  after_b1:;
  return {v2, v3, v4, v5};
}

INLINE i64 cell_SkipEmptyLines(Str v11, i64 v12) {
  i64 v2{};
  i64 v3 = v12;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = size(v11);
    const bool v5 = v3 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v11, v3);
      const bool v8 = cell_endsLine(v7);
      v6 = v8;
    } else {
      v6 = false;
    }
    const bool v9 = !v6;
    if (v9) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v10 = add(v3, 1);
    v3 = v10;
  }
  after_b1:;
  return v2;
}

INLINE i64 cell_SkipGap(Str v14, i64 v15) {
  i64 v2{};
  i64 v3 = v15;
  #pragma unroll 1
  for (;;) {
    const i64 v4 = size(v14);
    const bool v5 = v3 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v14, v3);
      const bool v8 = v7 <= 32;
      const bool v9 = !v8;
      bool v10;
      if (v9) {
        const bool v11 = v7 == 44;
        v10 = v11;
      } else {
        v10 = true;
      }
      v6 = v10;
    } else {
      v6 = false;
    }
    const bool v12 = !v6;
    if (v12) {
      v2 = v3;
      goto after_b1;
    }
    const i64 v13 = add(v3, 1);
    v3 = v13;
  }
  after_b1:;
  return v2;
}

INLINE i64 cell_NextLine(Str v15, i64 v16) {
  i64 v2{};
  {
    const i64 v3 = add(v16, 1);
    const i64 v4 = size(v15);
    const bool v5 = v3 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v15, v16);
      const bool v8 = v7 == 13;
      v6 = v8;
    } else {
      v6 = false;
    }
    bool v9;
    if (v6) {
      const i64 v10 = byte_at(v15, v3);
      const bool v11 = v10 == 10;
      v9 = v11;
    } else {
      v9 = false;
    }
    if (v9) {
      const i64 v12 = add(v16, 2);
      v2 = v12;
      goto after_b1;
    }
    const bool v13 = v4 < v3;
    const i64 v14 = v13 ? v4 : v3;
    v2 = v14;
  }
  after_b1:;
  return v2;
}

INLINE i64 cell_SkipRecord(i64 v18, i64 v19, i64 v20, i64 v21, bool v22, Str v23, bool v24, Str v25, i64 v26) {
  i64 v2{};
  {
    i64 v4 = v26;
    #pragma unroll 1
    for (;;) {
      const auto [v5, v6, v7, v8] = cell_Field(v18, v19, v20, v21, v22, v23, v24, v25, v4);
      const i64 v9 = size(v25);
      const bool v10 = v9 <= v7;
      const bool v11 = !v10;
      bool v12;
      if (v11) {
        const i64 v13 = byte_at(v25, v7);
        const bool v14 = v13 == v18;
        const bool v15 = !v14;
        v12 = v15;
      } else {
        v12 = true;
      }
      if (v12) {
        const i64 v16 = cell_NextLine(v25, v7);
        v2 = v16;
        goto after_b1;
      }
      const i64 v17 = add(v7, 1);
      v4 = v17;
    }
    v2 = 0;
  }
  after_b1:;
  return v2;
}
