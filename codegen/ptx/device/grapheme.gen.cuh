// Code generated from internal/scalar/grapheme by make golden. DO NOT EDIT.
#pragma once
#include "build.cuh"
#include "machine.cuh"

OUT_OF_LINE i64 grapheme_classOf(i64 v87, Str v88) {
  i64 v2{};
  {
    const bool v3 = 32 <= v87;
    bool v4;
    if (v3) {
      const bool v5 = v87 < 127;
      v4 = v5;
    } else {
      v4 = false;
    }
    const bool v6 = true == v4;
    if (v6) {
      v2 = 0;
      goto after_b1;
    }
    const bool v7 = v87 == 8205;
    const bool v8 = true == v7;
    if (v8) {
      v2 = 9;
      goto after_b1;
    }
    const bool v9 = 127462 <= v87;
    bool v10;
    if (v9) {
      const bool v11 = v87 <= 127487;
      v10 = v11;
    } else {
      v10 = false;
    }
    const bool v12 = true == v10;
    if (v12) {
      v2 = 10;
      goto after_b1;
    }
    const bool v13 = 4352 <= v87;
    bool v14;
    if (v13) {
      const bool v15 = v87 < 4448;
      v14 = v15;
    } else {
      v14 = false;
    }
    const bool v16 = !v14;
    bool v17;
    if (v16) {
      const bool v18 = 43360 <= v87;
      bool v19;
      if (v18) {
        const bool v20 = v87 <= 43388;
        v19 = v20;
      } else {
        v19 = false;
      }
      v17 = v19;
    } else {
      v17 = true;
    }
    const bool v21 = true == v17;
    if (v21) {
      v2 = 11;
      goto after_b1;
    }
    const bool v22 = 4448 <= v87;
    bool v23;
    if (v22) {
      const bool v24 = v87 < 4520;
      v23 = v24;
    } else {
      v23 = false;
    }
    const bool v25 = !v23;
    bool v26;
    if (v25) {
      const bool v27 = 55216 <= v87;
      bool v28;
      if (v27) {
        const bool v29 = v87 <= 55238;
        v28 = v29;
      } else {
        v28 = false;
      }
      v26 = v28;
    } else {
      v26 = true;
    }
    const bool v30 = true == v26;
    if (v30) {
      v2 = 12;
      goto after_b1;
    }
    const bool v31 = 4520 <= v87;
    bool v32;
    if (v31) {
      const bool v33 = v87 < 4608;
      v32 = v33;
    } else {
      v32 = false;
    }
    const bool v34 = !v32;
    bool v35;
    if (v34) {
      const bool v36 = 55243 <= v87;
      bool v37;
      if (v36) {
        const bool v38 = v87 <= 55291;
        v37 = v38;
      } else {
        v37 = false;
      }
      v35 = v37;
    } else {
      v35 = true;
    }
    const bool v39 = true == v35;
    if (v39) {
      v2 = 13;
      goto after_b1;
    }
    const bool v40 = 44032 <= v87;
    bool v41;
    if (v40) {
      const bool v42 = v87 <= 55203;
      v41 = v42;
    } else {
      v41 = false;
    }
    bool v43;
    if (v41) {
      const i64 v44 = sub(v87, 44032);
      const i64 v45 = shift_left(v44, 32);
      const i64 v46 = shift_right(v45, 32);
      const i64 v47 = modulus(v46, 28);
      const i64 v48 = shift_left(v47, 32);
      const i64 v49 = shift_right(v48, 32);
      const bool v50 = v49 == 0;
      v43 = v50;
    } else {
      v43 = false;
    }
    const bool v51 = true == v43;
    if (v51) {
      v2 = 14;
      goto after_b1;
    }
    bool v52;
    if (v40) {
      const bool v53 = v87 <= 55203;
      v52 = v53;
    } else {
      v52 = false;
    }
    const bool v54 = true == v52;
    if (v54) {
      v2 = 15;
      goto after_b1;
    }
    const i64 v55 = size(v88);
    const i64 v56 = quotient(v55, 4);
    i64 v58{};
    i64 v59 = 0;
    i64 v60 = 0;
    i64 v61 = v56;
    #pragma unroll 1
    for (;;) {
      const bool v62 = v60 < v61;
      const bool v63 = !v62;
      if (v63) {
        v58 = v59;
        goto after_b57;
      }
      const i64 v64 = add(v60, v61);
      const i64 v65 = quotient(v64, 2);
      const i64 v66 = mul(v65, 4);
      const i64 v67 = byte_at(v88, v66);
      const i64 v68 = shift_left(v67, 16);
      const i64 v69 = shift_left(v68, 32);
      const i64 v70 = shift_right(v69, 32);
      const i64 v71 = add(v66, 1);
      const i64 v72 = byte_at(v88, v71);
      const i64 v73 = shift_left(v72, 8);
      const i64 v74 = shift_left(v73, 32);
      const i64 v75 = shift_right(v74, 32);
      const i64 v76 = v70 | v75;
      const i64 v77 = add(v66, 2);
      const i64 v78 = byte_at(v88, v77);
      const i64 v79 = v76 | v78;
      const bool v80 = v79 <= v87;
      i64 v81;
      i64 v82;
      i64 v83;
      if (v80) {
        const i64 v84 = add(v66, 3);
        const i64 v85 = byte_at(v88, v84);
        const i64 v86 = add(v65, 1);
        v81 = v85;
        v82 = v86;
        v83 = v61;
      } else {
        v81 = v59;
        v82 = v60;
        v83 = v65;
      }
      v59 = v81;
      v60 = v82;
      v61 = v83;
    }
    after_b57:;
    v2 = v58;
  }
  after_b1:;
  return v2;
}

INLINE bool grapheme_extends(i64 v8) {
  const bool v1 = v8 == 4;
  const bool v2 = !v1;
  bool v3;
  if (v2) {
    const bool v4 = v8 == 5;
    v3 = v4;
  } else {
    v3 = true;
  }
  const bool v5 = !v3;
  bool v6;
  if (v5) {
    const bool v7 = v8 == 6;
    v6 = v7;
  } else {
    v6 = true;
  }
  return v6;
}

INLINE bool grapheme_joins(i64 v40, i64 v41) {
  bool v2{};
  {
    const bool v3 = v40 == 1;
    const bool v4 = !v3;
    bool v5;
    if (v4) {
      const bool v6 = v41 == 1;
      v5 = v6;
    } else {
      v5 = true;
    }
    const bool v7 = true == v5;
    if (v7) {
      v2 = false;
      goto after_b1;
    }
    const bool v8 = v40 == 2;
    const bool v9 = !v8;
    bool v10;
    if (v9) {
      const bool v11 = grapheme_extends(v41);
      v10 = v11;
    } else {
      v10 = true;
    }
    const bool v12 = !v10;
    bool v13;
    if (v12) {
      const bool v14 = v41 == 9;
      v13 = v14;
    } else {
      v13 = true;
    }
    const bool v15 = !v13;
    bool v16;
    if (v15) {
      const bool v17 = v41 == 3;
      v16 = v17;
    } else {
      v16 = true;
    }
    const bool v18 = true == v16;
    if (v18) {
      v2 = true;
      goto after_b1;
    }
    const bool v19 = v40 == 11;
    const bool v20 = true == v19;
    if (v20) {
      const bool v21 = 11 <= v41;
      bool v22;
      if (v21) {
        const bool v23 = v41 == 13;
        const bool v24 = !v23;
        v22 = v24;
      } else {
        v22 = false;
      }
      v2 = v22;
      goto after_b1;
    }
    const bool v25 = v40 == 12;
    const bool v26 = !v25;
    bool v27;
    if (v26) {
      const bool v28 = v40 == 14;
      v27 = v28;
    } else {
      v27 = true;
    }
    const bool v29 = true == v27;
    if (v29) {
      const bool v30 = v41 == 12;
      const bool v31 = !v30;
      bool v32;
      if (v31) {
        const bool v33 = v41 == 13;
        v32 = v33;
      } else {
        v32 = true;
      }
      v2 = v32;
      goto after_b1;
    }
    const bool v34 = v40 == 13;
    const bool v35 = !v34;
    bool v36;
    if (v35) {
      const bool v37 = v40 == 15;
      v36 = v37;
    } else {
      v36 = true;
    }
    bool v38;
    if (v36) {
      const bool v39 = v41 == 13;
      v38 = v39;
    } else {
      v38 = false;
    }
    v2 = v38;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE i64 grapheme_end(Str v91, i64 v92, Str v93) {
  i64 v2{};
  {
    const i64 v3 = add(v92, 1);
    const i64 v4 = size(v91);
    const bool v5 = v3 < v4;
    bool v6;
    if (v5) {
      const i64 v7 = byte_at(v91, v92);
      const bool v8 = v7 == 13;
      v6 = v8;
    } else {
      v6 = false;
    }
    bool v9;
    if (v6) {
      const i64 v10 = byte_at(v91, v3);
      const bool v11 = v10 == 10;
      v9 = v11;
    } else {
      v9 = false;
    }
    if (v9) {
      const i64 v12 = add(v92, 2);
      v2 = v12;
      goto after_b1;
    }
    i64 v14{};
    i64 v15 = 0;
    bool v16 = false;
    bool v17 = false;
    bool v18 = false;
    bool v19 = false;
    i64 v20 = v92;
    #pragma unroll 1
    for (;;) {
      const bool v21 = v20 < v4;
      const bool v22 = !v21;
      if (v22) {
        v14 = v20;
        goto after_b13;
      }
      const Str v23 = bytes_between(v91, v20, v4);
      i64 v25{};
      i64 v26{};
      {
        const bool v27 = equal(v23, str(""));
        if (v27) {
          v25 = 65533;
          v26 = 0;
          goto after_b24;
        }
        i64 v29{};
        i64 v30{};
        {
          const i64 v31 = byte_at(v23, 0);
          const bool v32 = v31 < 128;
          if (v32) {
            v29 = v31;
            v30 = 1;
            goto after_b28;
          }
          const Str v33 = bytes_between(v23, 0, 4);
          const i64 v34 = codepoint(v33);
          const bool v35 = v34 == 65533;
          bool v36;
          if (v35) {
            const Str v37 = bytes_between(v23, 0, 3);
            const bool v38 = equal(v37, str("\357\277\275"));
            const bool v39 = !v38;
            v36 = v39;
          } else {
            v36 = false;
          }
          if (v36) {
            v29 = v34;
            v30 = 1;
            goto after_b28;
          }
          const Str v40 = character(v34);
          const i64 v41 = size(v40);
          v29 = v34;
          v30 = v41;
        }
        after_b28:;
        v25 = v29;
        v26 = v30;
      }
      after_b24:;
      const i64 v42 = grapheme_classOf(v25, v93);
      const bool v43 = v42 == 7;
      bool v44;
      if (v43) {
        v44 = v16;
      } else {
        v44 = false;
      }
      bool v45;
      if (v44) {
        const bool v46 = v15 == 9;
        v45 = v46;
      } else {
        v45 = false;
      }
      const bool v47 = !v45;
      bool v48;
      if (v47) {
        const bool v49 = v42 == 8;
        bool v50;
        if (v49) {
          v50 = v18;
        } else {
          v50 = false;
        }
        v48 = v50;
      } else {
        v48 = true;
      }
      const bool v51 = !v48;
      bool v52;
      if (v51) {
        const bool v53 = v42 == 10;
        bool v54;
        if (v53) {
          v54 = v19;
        } else {
          v54 = false;
        }
        v52 = v54;
      } else {
        v52 = true;
      }
      const bool v55 = v92 < v20;
      bool v56;
      if (v55) {
        const bool v57 = !v52;
        v56 = v57;
      } else {
        v56 = false;
      }
      bool v58;
      if (v56) {
        const bool v59 = grapheme_joins(v15, v42);
        const bool v60 = !v59;
        v58 = v60;
      } else {
        v58 = false;
      }
      if (v58) {
        v14 = v20;
        goto after_b13;
      }
      const bool v61 = !v43;
      bool v62;
      if (v61) {
        bool v63;
        if (v16) {
          const bool v64 = v15 == 9;
          const bool v65 = !v64;
          v63 = v65;
        } else {
          v63 = false;
        }
        bool v66;
        if (v63) {
          const bool v67 = grapheme_extends(v42);
          const bool v68 = !v67;
          bool v69;
          if (v68) {
            const bool v70 = v42 == 9;
            v69 = v70;
          } else {
            v69 = true;
          }
          v66 = v69;
        } else {
          v66 = false;
        }
        v62 = v66;
      } else {
        v62 = true;
      }
      const bool v71 = v42 == 8;
      const bool v72 = !v71;
      bool v73;
      if (v72) {
        bool v74;
        if (v17) {
          const bool v75 = v42 == 5;
          const bool v76 = !v75;
          bool v77;
          if (v76) {
            const bool v78 = v42 == 6;
            v77 = v78;
          } else {
            v77 = true;
          }
          const bool v79 = !v77;
          bool v80;
          if (v79) {
            const bool v81 = v42 == 9;
            v80 = v81;
          } else {
            v80 = true;
          }
          v74 = v80;
        } else {
          v74 = false;
        }
        v73 = v74;
      } else {
        v73 = true;
      }
      bool v82;
      if (v73) {
        v82 = v72;
      } else {
        v82 = false;
      }
      bool v83;
      if (v82) {
        const bool v84 = !v18;
        bool v85;
        if (v84) {
          const bool v86 = v42 == 6;
          v85 = v86;
        } else {
          v85 = true;
        }
        v83 = v85;
      } else {
        v83 = false;
      }
      const bool v87 = v42 == 10;
      bool v88;
      if (v87) {
        const bool v89 = !v19;
        v88 = v89;
      } else {
        v88 = false;
      }
      const i64 v90 = add(v20, v26);
      v15 = v42;
      v16 = v62;
      v17 = v73;
      v18 = v83;
      v19 = v88;
      v20 = v90;
    }
    after_b13:;
    v2 = v14;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE void grapheme_AppendTurned(Writer& out, Str v32, Str v33) {
  {
    i64 v3{};
    i64 v4 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v5 = equal(v33, str(""));
      const bool v6 = !v5;
      bool v7;
      if (v6) {
        const i64 v8 = size(v32);
        const bool v9 = v4 < v8;
        v7 = v9;
      } else {
        v7 = false;
      }
      bool v10;
      if (v7) {
        const i64 v11 = byte_at(v32, v4);
        const bool v12 = v11 < 128;
        v10 = v12;
      } else {
        v10 = false;
      }
      const bool v13 = !v10;
      if (v13) {
        v3 = v4;
        goto after_b2;
      }
      const i64 v14 = add(v4, 1);
      v4 = v14;
    }
    after_b2:;
    const i64 v15 = size(v32);
    const bool v16 = v3 == v15;
    if (v16) {
      out.put(v32);
      goto after_b1;
    }
    i64 v18 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v19 = v18 < v15;
      const bool v20 = !v19;
      if (v20) {
        goto after_b17;
      }
      const bool v21 = equal(v33, str(""));
      const bool v22 = !v21;
      i64 v23;
      if (v22) {
        const i64 v24 = grapheme_end(v32, v18, v33);
        v23 = v24;
      } else {
        v23 = v15;
      }
      const i64 v25 = sub(v23, 1);
      i64 v27 = v25;
      #pragma unroll 1
      for (;;) {
        const bool v28 = v18 <= v27;
        const bool v29 = !v28;
        if (v29) {
          goto after_b26;
        }
        const i64 v30 = byte_at(v32, v27);
        out.put(v30);
        const i64 v31 = sub(v27, 1);
        v27 = v31;
      }
      after_b26:;
      v18 = v23;
    }
    after_b17:;
  }
  after_b1:;
}
