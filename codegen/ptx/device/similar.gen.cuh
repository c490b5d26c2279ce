// Code generated from internal/scalar/similar by make golden. DO NOT EDIT.
#pragma once
#include "similar_cells.cuh"
#include "text.cuh"

INLINE i64 similar_differ(i64 v4, i64 v5) {
  i64 v2{};
  {
    const bool v3 = v4 == v5;
    if (v3) {
      v2 = 0;
      goto after_b1;
    }
    v2 = 1;
  }
  after_b1:;
  return v2;
}

INLINE i64 similar_DamerauLevenshtein(Thread& thread, i64 v80, Str v81, Str v82) {
  const i64 v1 = size(v81);
  const i64 v2 = size(v82);
  const bool v3 = v1 < v2;
  Str v4;
  Str v5;
  if (v3) {
    v4 = v82;
    v5 = v81;
  } else {
    v4 = v81;
    v5 = v82;
  }
  const i64 v6 = size(v4);
  const i64 v7 = add(v6, 1);
  const i64 v8 = size(v5);
  const i64 v9 = add(v8, 1);
  i64 v11 = 0;
  for (;;) {
    const bool v12 = v11 < v9;
    const bool v13 = !v12;
    if (v13) {
      goto after_b10;
    }
    const i64 v14 = add(v11, 1);
    const i64 v15 = mul(3, v11);
    store_cell(v80, v15, v11);
    const i64 v16 = add(v15, 1);
    store_cell(v80, v16, v7);
    const i64 v17 = add(v15, 2);
    store_cell(v80, v17, v7);
    v11 = v14;
  }
  after_b10:;
  i64 v19{};
  i64 v20 = v8;
  i64 v21 = 1;
  #pragma unroll 1
  for (;;) {
    const bool v22 = v21 <= v6;
    bool v23;
    if (v22) {
      const bool v24 = thread.stops(v8);
      const bool v25 = !v24;
      v23 = v25;
    } else {
      v23 = false;
    }
    const bool v26 = !v23;
    if (v26) {
      v19 = v20;
      goto after_b18;
    }
    const i64 v27 = sub(v21, 1);
    const i64 v28 = sub(v21, 2);
    i64 v30{};
    i64 v31 = v21;
    i64 v32 = v27;
    i64 v33 = v7;
    i64 v34 = v28;
    i64 v35 = v7;
    i64 v36 = 1;
    #pragma unroll 1
    for (;;) {
      const bool v37 = v36 <= v8;
      const bool v38 = !v37;
      if (v38) {
        v30 = v31;
        goto after_b29;
      }
      const i64 v39 = mul(3, v36);
      const i64 v40 = load_cell(v80, v39);
      const i64 v41 = byte_at(v4, v27);
      const i64 v42 = sub(v36, 1);
      const i64 v43 = byte_at(v5, v42);
      const i64 v44 = similar_differ(v41, v43);
      const i64 v45 = add(v32, v44);
      const i64 v46 = add(v40, 1);
      const bool v47 = v46 < v45;
      const i64 v48 = v47 ? v46 : v45;
      const i64 v49 = add(v31, 1);
      const bool v50 = v49 < v48;
      const i64 v51 = v50 ? v49 : v48;
      const bool v52 = 1 < v36;
      bool v53;
      if (v52) {
        const i64 v54 = sub(v36, 2);
        const i64 v55 = byte_at(v5, v54);
        const bool v56 = v41 == v55;
        v53 = v56;
      } else {
        v53 = false;
      }
      i64 v57;
      if (v53) {
        const i64 v58 = add(v39, 2);
        const i64 v59 = load_cell(v80, v58);
        const i64 v60 = add(v59, v21);
        const bool v61 = v60 < v51;
        const i64 v62 = v61 ? v60 : v51;
        v57 = v62;
      } else {
        v57 = v51;
      }
      const bool v63 = 1 < v21;
      bool v64;
      if (v63) {
        const i64 v65 = byte_at(v4, v28);
        const bool v66 = v65 == v43;
        v64 = v66;
      } else {
        v64 = false;
      }
      i64 v67;
      if (v64) {
        const i64 v68 = add(v35, v36);
        const bool v69 = v68 < v57;
        const i64 v70 = v69 ? v68 : v57;
        v67 = v70;
      } else {
        v67 = v57;
      }
      const bool v71 = v41 == v43;
      i64 v72;
      if (v71) {
        const i64 v73 = add(v39, 2);
        const i64 v74 = sub(v33, v21);
        store_cell(v80, v73, v74);
        const i64 v75 = sub(v34, v36);
        v72 = v75;
      } else {
        v72 = v35;
      }
      const i64 v76 = add(v39, 1);
      const i64 v77 = load_cell(v80, v76);
      store_cell(v80, v76, v40);
      store_cell(v80, v39, v67);
      const i64 v78 = add(v36, 1);
      const i64 next_v33 = v32;
      v31 = v67;
      v32 = v40;
      v33 = next_v33;
      v34 = v77;
      v35 = v72;
      v36 = v78;
    }
    after_b29:;
    const i64 v79 = add(v21, 1);
    v20 = v30;
    v21 = v79;
  }
  after_b18:;
  return v19;
}

struct similar_matchSet_results { i64 r0; bool r1; };
INLINE similar_matchSet_results similar_matchSet(i64 v49, Str v50, i64 v51) {
  i64 v2{};
  bool v3{};
  {
    const i64 v4 = size(v50);
    const bool v5 = v51 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v50, v51);
      const bool v8 = v7 == 33;
      v6 = v8;
    } else {
      v6 = false;
    }
    i64 v9;
    if (v6) {
      const i64 v10 = add(v51, 1);
      v9 = v10;
    } else {
      v9 = v51;
    }
    bool v12 = false;
    i64 v13 = v9;
    #pragma unroll 1
    for (;;) {
      const i64 v14 = add(v13, 1);
      const bool v15 = v14 < v4;
      const bool v16 = !v15;
      if (v16) {
        goto after_b11;
      }
      const i64 v17 = byte_at(v50, v14);
      const bool v18 = v17 == 45;
      bool v19;
      if (v18) {
        const i64 v20 = add(v13, 2);
        const bool v21 = v20 < v4;
        v19 = v21;
      } else {
        v19 = false;
      }
      bool v22;
      if (v19) {
        const i64 v23 = add(v13, 2);
        const i64 v24 = byte_at(v50, v23);
        const bool v25 = v24 == 93;
        const bool v26 = !v25;
        v22 = v26;
      } else {
        v22 = false;
      }
      bool v27;
      i64 v28;
      if (v22) {
        const bool v29 = !v12;
        bool v30;
        if (v29) {
          const i64 v31 = byte_at(v50, v13);
          const bool v32 = v31 <= v49;
          bool v33;
          if (v32) {
            const i64 v34 = add(v13, 2);
            const i64 v35 = byte_at(v50, v34);
            const bool v36 = v49 <= v35;
            v33 = v36;
          } else {
            v33 = false;
          }
          v30 = v33;
        } else {
          v30 = true;
        }
        const i64 v37 = add(v13, 3);
        v27 = v30;
        v28 = v37;
      } else {
        const bool v38 = !v12;
        bool v39;
        if (v38) {
          const i64 v40 = byte_at(v50, v13);
          const bool v41 = v40 == v49;
          v39 = v41;
        } else {
          v39 = true;
        }
        v27 = v39;
        v28 = v14;
      }
      const bool v42 = v28 < v4;
      bool v43;
      if (v42) {
        const i64 v44 = byte_at(v50, v28);
        const bool v45 = v44 == 93;
        v43 = v45;
      } else {
        v43 = false;
      }
      if (v43) {
        const i64 v46 = add(v28, 1);
        const bool v47 = v27 == v6;
        const bool v48 = !v47;
        v2 = v46;
        v3 = v48;
        goto after_b1;
      }
      v12 = v27;
      v13 = v28;
    }
    after_b11:;
    v2 = v4;
    v3 = false;
  }
  after_b1:;
  return {v2, v3};
}

struct similar_matchByte_results { i64 r0; bool r1; };
INLINE similar_matchByte_results similar_matchByte(i64 v26, Str v27, i64 v28) {
  i64 v2{};
  bool v3{};
  {
    const i64 v4 = size(v27);
    const bool v5 = v28 == v4;
    const bool v6 = true == v5;
    if (v6) {
      v2 = v28;
      v3 = false;
      goto after_b1;
    }
    const i64 v7 = byte_at(v27, v28);
    const bool v8 = v7 == 91;
    const bool v9 = true == v8;
    if (v9) {
      const i64 v10 = add(v28, 1);
      const auto [v11, v12] = similar_matchSet(v26, v27, v10);
      v2 = v11;
      v3 = v12;
      goto after_b1;
    }
    const bool v13 = v7 == 92;
    const bool v14 = true == v13;
    if (v14) {
      const i64 v15 = add(v28, 2);
      const i64 v16 = add(v28, 1);
      const bool v17 = v16 < v4;
      bool v18;
      if (v17) {
        const i64 v19 = byte_at(v27, v16);
        const bool v20 = v19 == v26;
        v18 = v20;
      } else {
        v18 = false;
      }
      v2 = v15;
      v3 = v18;
      goto after_b1;
    }
    const i64 v21 = add(v28, 1);
    const bool v22 = v7 == 63;
    const bool v23 = !v22;
    bool v24;
    if (v23) {
      const bool v25 = v7 == v26;
      v24 = v25;
    } else {
      v24 = true;
    }
    v2 = v21;
    v3 = v24;
  }
  after_b1:;
  return {v2, v3};
}

INLINE bool similar_Glob(Thread& thread, Str v51, Str v52) {
  bool v2{};
  {
    i64 v4{};
    i64 v5 = 0;
    i64 v6 = 0;
    i64 v7 = 0;
    i64 v8 = -1;
    #pragma unroll 1
    for (;;) {
      const i64 v9 = size(v51);
      const bool v10 = v5 < v9;
      const bool v11 = !v10;
      if (v11) {
        v4 = v6;
        goto after_b3;
      }
      i64 v13{};
      i64 v14{};
      i64 v15{};
      i64 v16{};
      {
        const i64 v17 = size(v52);
        const bool v18 = v6 < v17;
        bool v19;
        if (v18) {
          const i64 v20 = byte_at(v52, v6);
          const bool v21 = v20 == 42;
          v19 = v21;
        } else {
          v19 = false;
        }
        if (v19) {
          const i64 v22 = add(v6, 1);
          v13 = v5;
          v14 = v22;
          v15 = v5;
          v16 = v22;
          goto after_b12;
        }
        const i64 v23 = byte_at(v51, v5);
        const auto [v24, v25] = similar_matchByte(v23, v52, v6);
        i64 v27{};
        i64 v28{};
        i64 v29{};
        {
          const bool v30 = true == v25;
          if (v30) {
            const i64 v31 = add(v5, 1);
            v27 = v31;
            v28 = v24;
            v29 = v7;
            goto after_b26;
          }
          const bool v32 = v8 < 0;
          const bool v33 = !v32;
          bool v34;
          if (v33) {
            const i64 v35 = sub(v24, v8);
            const bool v36 = thread.stops(v35);
            v34 = v36;
          } else {
            v34 = true;
          }
          const bool v37 = true == v34;
          if (v37) {
            v2 = false;
            goto after_b1;
          }
          const i64 v38 = add(v7, 1);
          v27 = v38;
          v28 = v8;
          v29 = v38;
        }
        after_b26:;
        v13 = v27;
        v14 = v28;
        v15 = v29;
        v16 = v8;
      }
      after_b12:;
      v5 = v13;
      v6 = v14;
      v7 = v15;
      v8 = v16;
    }
    after_b3:;
    i64 v40{};
    i64 v41 = v4;
    #pragma unroll 1
    for (;;) {
      const i64 v42 = size(v52);
      const bool v43 = v41 < v42;
      bool v44;
      if (v43) {
        const i64 v45 = byte_at(v52, v41);
        const bool v46 = v45 == 42;
        v44 = v46;
      } else {
        v44 = false;
      }
      const bool v47 = !v44;
      if (v47) {
        v40 = v41;
        goto after_b39;
      }
      const i64 v48 = add(v41, 1);
      v41 = v48;
    }
    after_b39:;
    const i64 v49 = size(v52);
    const bool v50 = v40 == v49;
    v2 = v50;
  }
  after_b1:;
  return v2;
}

INLINE f64 similar_Jaro(Thread& thread, i64 v83, Str v84, Str v85) {
  f64 v2{};
  {
    const i64 v3 = size(v84);
    const i64 v4 = size(v85);
    const bool v5 = v3 < v4;
    Str v6;
    Str v7;
    if (v5) {
      v6 = v85;
      v7 = v84;
    } else {
      v6 = v84;
      v7 = v85;
    }
    const i64 v8 = size(v7);
    i64 v10 = 0;
    for (;;) {
      const bool v11 = v10 < v8;
      const bool v12 = !v11;
      if (v12) {
        goto after_b9;
      }
      const i64 v13 = add(v10, 1);
      store_cell(v83, v10, 0);
      v10 = v13;
    }
    after_b9:;
    const i64 v14 = size(v6);
    const i64 v15 = quotient(v14, 2);
    const i64 v16 = sub(v15, 1);
    const bool v17 = v16 < 0;
    const i64 v18 = v17 ? 0 : v16;
    i64 v20{};
    i64 v21 = 0;
    i64 v22 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v23 = v22 < v14;
      bool v24;
      if (v23) {
        const bool v25 = thread.stops(v8);
        const bool v26 = !v25;
        v24 = v26;
      } else {
        v24 = false;
      }
      const bool v27 = !v24;
      if (v27) {
        v20 = v21;
        goto after_b19;
      }
      const i64 v28 = sub(v22, v18);
      const bool v29 = v28 < 0;
      const i64 v30 = v29 ? 0 : v28;
      i64 v32{};
      i64 v33 = v30;
      #pragma unroll 1
      for (;;) {
        const i64 v34 = add(v22, v18);
        const i64 v35 = add(v34, 1);
        const bool v36 = v8 < v35;
        const i64 v37 = v36 ? v8 : v35;
        const bool v38 = v33 < v37;
        const bool v39 = !v38;
        if (v39) {
          v32 = v21;
          goto after_b31;
        }
        const i64 v40 = byte_at(v6, v22);
        const i64 v41 = byte_at(v7, v33);
        const bool v42 = v40 == v41;
        bool v43;
        if (v42) {
          const i64 v44 = load_cell(v83, v33);
          const bool v45 = v44 == 0;
          v43 = v45;
        } else {
          v43 = false;
        }
        if (v43) {
          store_cell(v83, v33, 1);
          const i64 v46 = add(v8, v21);
          store_cell(v83, v46, v40);
          const i64 v47 = add(v21, 1);
          v32 = v47;
          goto after_b31;
        }
        const i64 v48 = add(v33, 1);
        v33 = v48;
      }
      after_b31:;
      const i64 v49 = add(v22, 1);
      v21 = v32;
      v22 = v49;
    }
    after_b19:;
    const bool v50 = v20 == 0;
    if (v50) {
      v2 = 0.0;
      goto after_b1;
    }
    i64 v52{};
    i64 v53 = 0;
    i64 v54 = 0;
    i64 v55 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v56 = v55 < v8;
      const bool v57 = !v56;
      if (v57) {
        v52 = v54;
        goto after_b51;
      }
      const i64 v58 = add(v55, 1);
      const i64 v59 = load_cell(v83, v55);
      const bool v60 = v59 == 0;
      const bool v61 = !v60;
      i64 v62;
      i64 v63;
      if (v61) {
        const i64 v64 = byte_at(v7, v55);
        const i64 v65 = add(v8, v53);
        const i64 v66 = load_cell(v83, v65);
        const i64 v67 = v66 & 255;
        const i64 v68 = similar_differ(v64, v67);
        const i64 v69 = add(v54, v68);
        const i64 v70 = add(v53, 1);
        v62 = v70;
        v63 = v69;
      } else {
        v62 = v53;
        v63 = v54;
      }
      v53 = v62;
      v54 = v63;
      v55 = v58;
    }
    after_b51:;
    const f64 v71 = f64(v20);
    const f64 v72 = f64(v14);
    const f64 v73 = v71 / v72;
    const f64 v74 = f64(v8);
    const f64 v75 = v71 / v74;
    const f64 v76 = v73 + v75;
    const i64 v77 = quotient(v52, 2);
    const i64 v78 = sub(v20, v77);
    const f64 v79 = f64(v78);
    const f64 v80 = v79 / v71;
    const f64 v81 = v76 + v80;
    const f64 v82 = v81 / 3.0;
    v2 = v82;
  }
  after_b1:;
  return v2;
}

INLINE i64 similar_Levenshtein(Thread& thread, i64 v42, Str v43, Str v44) {
  const i64 v1 = size(v43);
  const i64 v2 = size(v44);
  const bool v3 = v1 < v2;
  Str v4;
  Str v5;
  if (v3) {
    v4 = v44;
    v5 = v43;
  } else {
    v4 = v43;
    v5 = v44;
  }
  const i64 v6 = size(v5);
  i64 v8 = 0;
  for (;;) {
    const bool v9 = v8 < v6;
    const bool v10 = !v9;
    if (v10) {
      goto after_b7;
    }
    const i64 v11 = add(v8, 1);
    store_cell(v42, v8, v11);
    v8 = v11;
  }
  after_b7:;
  i64 v13{};
  i64 v14 = v6;
  i64 v15 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v16 = size(v4);
    const bool v17 = v15 < v16;
    bool v18;
    if (v17) {
      const bool v19 = thread.stops(v6);
      const bool v20 = !v19;
      v18 = v20;
    } else {
      v18 = false;
    }
    const bool v21 = !v18;
    if (v21) {
      v13 = v14;
      goto after_b12;
    }
    const i64 v22 = add(v15, 1);
    i64 v24{};
    i64 v25 = v22;
    i64 v26 = v15;
    i64 v27 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v28 = v27 < v6;
      const bool v29 = !v28;
      if (v29) {
        v24 = v25;
        goto after_b23;
      }
      const i64 v30 = add(v27, 1);
      const i64 v31 = load_cell(v42, v27);
      const i64 v32 = byte_at(v4, v15);
      const i64 v33 = byte_at(v5, v27);
      const i64 v34 = similar_differ(v32, v33);
      const i64 v35 = add(v26, v34);
      const i64 v36 = add(v31, 1);
      const bool v37 = v36 < v35;
      const i64 v38 = v37 ? v36 : v35;
      const i64 v39 = add(v25, 1);
      const bool v40 = v39 < v38;
      const i64 v41 = v40 ? v39 : v38;
      store_cell(v42, v27, v41);
      v25 = v41;
      v26 = v31;
      v27 = v30;
    }
    after_b23:;
    v14 = v24;
    v15 = v22;
  }
  after_b12:;
  return v13;
}

INLINE i64 similar_RoomFor(Str v8, Str v9) {
  const i64 v1 = size(v8);
  const i64 v2 = size(v9);
  const bool v3 = v2 < v1;
  const i64 v4 = v3 ? v2 : v1;
  const i64 v5 = mul(3, v4);
  const i64 v6 = add(v5, 3);
  const i64 v7 = mul(v6, 4);
  return v7;
}
