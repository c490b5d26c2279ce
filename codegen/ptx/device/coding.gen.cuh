// Code generated from internal/scalar/coding by make golden. DO NOT EDIT.
#pragma once
#include "build.cuh"
#include "machine.cuh"

INLINE void coding_AppendBytes(Writer& out, Str v30, i64 v31, Str v32) {
  const bool v1 = v31 < 1;
  const i64 v2 = v1 ? 1 : v31;
  const bool v3 = 8 < v2;
  const i64 v4 = v3 ? 8 : v2;
  const i64 v5 = size(v30);
  i64 v7 = 0;
  i64 v8 = 0;
  i64 v9 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v10 = v9 < v5;
    const bool v11 = !v10;
    if (v11) {
      goto after_b6;
    }
    const i64 v12 = add(v9, 1);
    const bool v13 = outside(v4, 0, 63);
    const i64 v14 = shift_left(v7, v4);
    const i64 v15 = v13 ? 0 : v14;
    const i64 v16 = add(v8, v4);
    const i64 v17 = byte_at(v30, v9);
    const i64 v18 = size(v32);
    const bool v19 = v17 < v18;
    i64 v20;
    if (v19) {
      const i64 v21 = byte_at(v32, v17);
      const i64 v22 = v15 | v21;
      v20 = v22;
    } else {
      v20 = v15;
    }
    const bool v23 = 8 <= v16;
    i64 v24;
    if (v23) {
      const i64 v25 = sub(v16, 8);
      const bool v26 = outside(v25, 0, 63);
      const i64 v27 = v26 ? 63 : v25;
      const i64 v28 = shift_right(v20, v27);
      const i64 v29 = v28 & 255;
      out.put(v29);
      v24 = v25;
    } else {
      v24 = v16;
    }
    v7 = v20;
    v8 = v24;
    v9 = v12;
  }
  after_b6:;
}

INLINE void coding_AppendDigits(Writer& out, Str v43, i64 v44, Str v45) {
  const bool v1 = v44 < 1;
  const i64 v2 = v1 ? 1 : v44;
  const bool v3 = 8 < v2;
  const i64 v4 = v3 ? 8 : v2;
  i64 v6 = 0;
  i64 v7 = 0;
  i64 v8 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v9 = size(v43);
    const bool v10 = v8 < v9;
    const bool v11 = !v10;
    bool v12;
    if (v11) {
      const bool v13 = 0 < v7;
      v12 = v13;
    } else {
      v12 = true;
    }
    const bool v14 = !v12;
    if (v14) {
      goto after_b5;
    }
    const bool v15 = v7 < v4;
    i64 v16;
    i64 v17;
    i64 v18;
    if (v15) {
      const i64 v19 = shift_left(v6, 8);
      i64 v20;
      i64 v21;
      if (v10) {
        const i64 v22 = byte_at(v43, v8);
        const i64 v23 = v19 | v22;
        v20 = v23;
        v21 = v7;
      } else {
        const i64 v24 = sub(8, v4);
        const i64 v25 = add(v24, v7);
        const bool v26 = outside(v25, 0, 63);
        const i64 v27 = v26 ? 63 : v25;
        const i64 v28 = shift_right(v19, v27);
        const i64 v29 = sub(v4, 8);
        v20 = v28;
        v21 = v29;
      }
      const i64 v30 = add(v8, 1);
      const i64 v31 = add(v21, 8);
      v16 = v20;
      v17 = v31;
      v18 = v30;
    } else {
      v16 = v6;
      v17 = v7;
      v18 = v8;
    }
    const i64 v32 = sub(v17, v4);
    const bool v33 = outside(v32, 0, 63);
    const i64 v34 = v33 ? 63 : v32;
    const i64 v35 = shift_right(v16, v34);
    const i64 v36 = size(v45);
    const bool v37 = v35 < v36;
    if (v37) {
      const i64 v38 = byte_at(v45, v35);
      out.put(v38);
    }
    const i64 v39 = shift_left(1, v32);
    const i64 v40 = v33 ? 0 : v39;
    const i64 v41 = sub(v40, 1);
    const i64 v42 = v16 & v41;
    v6 = v42;
    v7 = v32;
    v8 = v18;
  }
  after_b5:;
}

INLINE bool coding_isContinuation(i64 v3) {
  const i64 v1 = v3 & 192;
  const bool v2 = v1 == 128;
  return v2;
}

INLINE i64 coding_characterEnd(Str v12, i64 v13) {
  const i64 v1 = add(v13, 1);
  i64 v3{};
  i64 v4 = v1;
  #pragma unroll 1
  for (;;) {
    const i64 v5 = size(v12);
    const bool v6 = v4 < v5;
    bool v7;
    if (v6) {
      const i64 v8 = byte_at(v12, v4);
      const bool v9 = coding_isContinuation(v8);
      v7 = v9;
    } else {
      v7 = false;
    }
    const bool v10 = !v7;
    if (v10) {
      v3 = v4;
      goto after_b2;
    }
    const i64 v11 = add(v4, 1);
    v4 = v11;
  }
  after_b2:;
  return v3;
}

INLINE i64 coding_placeOf(Str v21, Str v22) {
  i64 v2{};
  {
    const i64 v3 = size(v22);
    i64 v5 = 0;
    i64 v6 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v7 = v6 < v3;
      const bool v8 = !v7;
      if (v8) {
        goto after_b4;
      }
      const i64 v9 = add(v6, 1);
      const i64 v10 = byte_at(v22, v6);
      const i64 v11 = byte_at(v21, 0);
      const bool v12 = v10 == v11;
      bool v13;
      if (v12) {
        const i64 v14 = coding_characterEnd(v22, v6);
        const Str v15 = bytes_between(v22, v6, v14);
        const bool v16 = equal(v15, v21);
        v13 = v16;
      } else {
        v13 = false;
      }
      if (v13) {
        v2 = v5;
        goto after_b1;
      }
      const bool v17 = coding_isContinuation(v10);
      const bool v18 = !v17;
      i64 v19;
      if (v18) {
        const i64 v20 = add(v5, 1);
        v19 = v20;
      } else {
        v19 = v5;
      }
      v5 = v19;
      v6 = v9;
    }
    after_b4:;
    v2 = -1;
  }
  after_b1:;
  return v2;
}

OUT_OF_LINE Str coding_characterAt(Str v17, i64 v18) {
  i64 v2{};
  i64 v3 = v18;
  i64 v4 = 0;
  #pragma unroll 1
  for (;;) {
    const bool v5 = 0 < v3;
    bool v6;
    if (v5) {
      const i64 v7 = size(v17);
      const bool v8 = v4 < v7;
      v6 = v8;
    } else {
      v6 = false;
    }
    const bool v9 = !v6;
    if (v9) {
      v2 = v4;
      goto after_b1;
    }
    const i64 v10 = coding_characterEnd(v17, v4);
    const i64 v11 = sub(v3, 1);
    v3 = v11;
    v4 = v10;
  }
  after_b1:;
  const i64 v12 = size(v17);
  const i64 v13 = coding_characterEnd(v17, v2);
  const bool v14 = v12 < v13;
  const i64 v15 = v14 ? v12 : v13;
  const Str v16 = bytes_between(v17, v2, v15);
  return v16;
}

INLINE void coding_AppendTranslated(Thread& thread, Writer& out, Str v15, Str v16, Str v17) {
  i64 v2 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v3 = size(v15);
    const bool v4 = v2 < v3;
    bool v5;
    if (v4) {
      const i64 v6 = size(v16);
      const bool v7 = thread.stops(v6);
      const bool v8 = !v7;
      v5 = v8;
    } else {
      v5 = false;
    }
    const bool v9 = !v5;
    if (v9) {
      goto after_b1;
    }
    const i64 v10 = coding_characterEnd(v15, v2);
    const Str v11 = bytes_between(v15, v2, v10);
    const i64 v12 = coding_placeOf(v11, v16);
    const bool v13 = v12 < 0;
    if (v13) {
      out.put(v11);
    } else {
      const Str v14 = coding_characterAt(v17, v12);
      out.put(v14);
    }
    v2 = v10;
  }
  after_b1:;
}

INLINE i64 coding_paddedSize(Str v5) {
  const i64 v1 = size(v5);
  const i64 v2 = add(v1, 8);
  const i64 v3 = add(v2, 64);
  const i64 v4 = v3 & -64;
  return v4;
}

INLINE i64 coding_wordAt(Str v38, i64 v39) {
  i64 v2{};
  {
    const i64 v3 = add(v39, 4);
    const i64 v4 = size(v38);
    const bool v5 = v3 <= v4;
    if (v5) {
      const i64 v6 = byte_at(v38, v39);
      const i64 v7 = shift_left(v6, 24);
      const i64 v8 = v7 & 4294967295;
      const i64 v9 = add(v39, 1);
      const i64 v10 = byte_at(v38, v9);
      const i64 v11 = shift_left(v10, 16);
      const i64 v12 = v11 & 4294967295;
      const i64 v13 = v8 | v12;
      const i64 v14 = add(v39, 2);
      const i64 v15 = byte_at(v38, v14);
      const i64 v16 = shift_left(v15, 8);
      const i64 v17 = v16 & 4294967295;
      const i64 v18 = v13 | v17;
      const i64 v19 = add(v39, 3);
      const i64 v20 = byte_at(v38, v19);
      const i64 v21 = v18 | v20;
      v2 = v21;
      goto after_b1;
    }
    i64 v23{};
    i64 v24 = 0;
    i64 v25 = v39;
    #pragma unroll 1
    for (;;) {
      const bool v26 = v25 < v3;
      const bool v27 = !v26;
      if (v27) {
        v23 = v24;
        goto after_b22;
      }
      const i64 v28 = shift_left(v24, 8);
      const i64 v29 = v28 & 4294967295;
      const bool v30 = v25 < v4;
      i64 v31;
      if (v30) {
        const i64 v32 = byte_at(v38, v25);
        const i64 v33 = v29 | v32;
        v31 = v33;
      } else {
        const bool v34 = v25 == v4;
        i64 v35;
        if (v34) {
          const i64 v36 = v29 | 128;
          v35 = v36;
        } else {
          v35 = v29;
        }
        v31 = v35;
      }
      const i64 v37 = add(v25, 1);
      v24 = v31;
      v25 = v37;
    }
    after_b22:;
    v2 = v23;
  }
  after_b1:;
  return v2;
}

INLINE i64 coding_md5Word(Str v30, i64 v31) {
  i64 v2{};
  {
    const i64 v3 = coding_paddedSize(v30);
    const i64 v4 = sub(v3, 8);
    const i64 v5 = sub(v31, v4);
    const bool v6 = 0 <= v5;
    if (v6) {
      const i64 v7 = size(v30);
      const i64 v8 = mul(v7, 8);
      const i64 v9 = mul(8, v5);
      const bool v10 = outside(v9, 0, 63);
      const i64 v11 = shift_unsigned(v8, v9);
      const i64 v12 = v10 ? 0 : v11;
      const i64 v13 = v12 & 4294967295;
      v2 = v13;
      goto after_b1;
    }
    const i64 v14 = coding_wordAt(v30, v31);
    const i64 v15 = v14 & 71777214294589695;
    const i64 v16 = shift_left(v15, 8);
    const i64 v17 = shift_unsigned(v14, 8);
    const i64 v18 = v17 & 71777214294589695;
    const i64 v19 = v16 | v18;
    const i64 v20 = v19 & 281470681808895;
    const i64 v21 = shift_left(v20, 16);
    const i64 v22 = shift_unsigned(v19, 16);
    const i64 v23 = v22 & 281470681808895;
    const i64 v24 = v21 | v23;
    const i64 v25 = shift_left(v24, 32);
    const i64 v26 = shift_unsigned(v24, 32);
    const i64 v27 = v25 | v26;
    const i64 v28 = shift_unsigned(v27, 32);
    const i64 v29 = v28 & 4294967295;
    v2 = v29;
  }
  after_b1:;
  return v2;
}

struct coding_MD5_results { i64 r0; i64 r1; i64 r2; i64 r3; i64 r4; i64 r5; i64 r6; i64 r7; };
OUT_OF_LINE coding_MD5_results coding_MD5(Str v152) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  i64 v6 = 1732584193;
  i64 v7 = 4023233417;
  i64 v8 = 2562383102;
  i64 v9 = 271733878;
  i64 v10 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v11 = coding_paddedSize(v152);
    const bool v12 = v10 < v11;
    const bool v13 = !v12;
    if (v13) {
      v2 = v6;
      v3 = v7;
      v4 = v8;
      v5 = v9;
      goto after_b1;
    }
    i64 v15{};
    i64 v16{};
    i64 v17{};
    i64 v18{};
    i64 v19 = v6;
    i64 v20 = v7;
    i64 v21 = v8;
    i64 v22 = v9;
    i64 v23 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v24 = v23 < 64;
      const bool v25 = !v24;
      if (v25) {
        v15 = v19;
        v16 = v20;
        v17 = v21;
        v18 = v22;
        goto after_b14;
      }
      const i64 v26 = add(v23, 1);
      const i64 v27 = quotient(v23, 16);
      i64 v29{};
      i64 v30{};
      {
        const bool v31 = v27 == 0;
        if (v31) {
          const i64 v32 = v20 & v21;
          const i64 v33 = v20 ^ -1;
          const i64 v34 = v33 & 4294967295;
          const i64 v35 = v34 & v22;
          const i64 v36 = v32 | v35;
          v29 = v36;
          v30 = v23;
          goto after_b28;
        }
        const bool v37 = v27 == 1;
        if (v37) {
          const i64 v38 = v22 & v20;
          const i64 v39 = v22 ^ -1;
          const i64 v40 = v39 & 4294967295;
          const i64 v41 = v40 & v21;
          const i64 v42 = v38 | v41;
          const i64 v43 = mul(5, v23);
          const i64 v44 = add(v43, 1);
          v29 = v42;
          v30 = v44;
          goto after_b28;
        }
        const bool v45 = v27 == 2;
        if (v45) {
          const i64 v46 = v20 ^ v21;
          const i64 v47 = v46 ^ v22;
          const i64 v48 = mul(3, v23);
          const i64 v49 = add(v48, 5);
          v29 = v47;
          v30 = v49;
          goto after_b28;
        }
        const i64 v50 = v22 ^ -1;
        const i64 v51 = v50 & 4294967295;
        const i64 v52 = v20 | v51;
        const i64 v53 = v21 ^ v52;
        const i64 v54 = mul(7, v23);
        v29 = v53;
        v30 = v54;
      }
      after_b28:;
      static const u64 v55_array[][1] = {
        {0xd76aa478}, {0xe8c7b756}, {0x242070db}, {0xc1bdceee}, {0xf57c0faf}, {0x4787c62a}, {0xa8304613}, {0xfd469501},
        {0x698098d8}, {0x8b44f7af}, {0xffff5bb1}, {0x895cd7be}, {0x6b901122}, {0xfd987193}, {0xa679438e}, {0x49b40821},
        {0xf61e2562}, {0xc040b340}, {0x265e5a51}, {0xe9b6c7aa}, {0xd62f105d}, {0x2441453}, {0xd8a1e681}, {0xe7d3fbc8},
        {0x21e1cde6}, {0xc33707d6}, {0xf4d50d87}, {0x455a14ed}, {0xa9e3e905}, {0xfcefa3f8}, {0x676f02d9}, {0x8d2a4c8a},
        {0xfffa3942}, {0x8771f681}, {0x6d9d6122}, {0xfde5380c}, {0xa4beea44}, {0x4bdecfa9}, {0xf6bb4b60}, {0xbebfbc70},
        {0x289b7ec6}, {0xeaa127fa}, {0xd4ef3085}, {0x4881d05}, {0xd9d4d039}, {0xe6db99e5}, {0x1fa27cf8}, {0xc4ac5665},
        {0xf4292244}, {0x432aff97}, {0xab9423a7}, {0xfc93a039}, {0x655b59c3}, {0x8f0ccc92}, {0xffeff47d}, {0x85845dd1},
        {0x6fa87e4f}, {0xfe2ce6e0}, {0xa3014314}, {0x4e0811a1}, {0xf7537e82}, {0xbd3af235}, {0x2ad7d2bb}, {0xeb86d391},
      };
      const i64 v55 = read_words<i64>(v55_array[chosen(v23, 64)]);
      const i64 v56 = add(v19, v55);
      const i64 v57 = v56 & 4294967295;
      const i64 v58 = v30 & 15;
      const i64 v59 = mul(4, v58);
      const i64 v60 = add(v10, v59);
      const i64 v61 = coding_md5Word(v152, v60);
      const i64 v62 = add(v57, v61);
      const i64 v63 = v62 & 4294967295;
      const i64 v64 = add(v29, v63);
      const i64 v65 = v64 & 4294967295;
      const i64 v66 = mul(v27, 4);
      const i64 v67 = v23 & 3;
      const i64 v68 = add(v66, v67);
      static const u64 v69_array[][1] = {
        {0x7}, {0xc}, {0x11}, {0x16}, {0x5}, {0x9}, {0xe}, {0x14},
        {0x4}, {0xb}, {0x10}, {0x17}, {0x6}, {0xa}, {0xf}, {0x15},
      };
      const i64 v69 = read_words<i64>(v69_array[chosen(v68, 16)]);
      const i64 v70 = v69 & 31;
      const bool v71 = outside(v70, 0, 63);
      const i64 v72 = shift_left(v65, v70);
      const i64 v73 = v72 & 4294967295;
      const i64 v74 = v71 ? 0 : v73;
      const i64 v75 = sub(0, v69);
      const i64 v76 = v75 & 31;
      const bool v77 = outside(v76, 0, 63);
      const i64 v78 = v77 ? 63 : v76;
      const i64 v79 = shift_right(v65, v78);
      const i64 v80 = v74 | v79;
      const i64 v81 = add(v20, v80);
      const i64 v82 = v81 & 4294967295;
      const i64 next_v21 = v20;
      const i64 next_v22 = v21;
      v19 = v22;
      v20 = v82;
      v21 = next_v21;
      v22 = next_v22;
      v23 = v26;
    }
    after_b14:;
    const i64 v83 = add(v6, v15);
    const i64 v84 = v83 & 4294967295;
    const i64 v85 = add(v7, v16);
    const i64 v86 = v85 & 4294967295;
    const i64 v87 = add(v8, v17);
    const i64 v88 = v87 & 4294967295;
    const i64 v89 = add(v9, v18);
    const i64 v90 = v89 & 4294967295;
    const i64 v91 = add(v10, 64);
    v6 = v84;
    v7 = v86;
    v8 = v88;
    v9 = v90;
    v10 = v91;
  }
  after_b1:;
  const i64 v92 = v2 & 71777214294589695;
  const i64 v93 = shift_left(v92, 8);
  const i64 v94 = shift_unsigned(v2, 8);
  const i64 v95 = v94 & 71777214294589695;
  const i64 v96 = v93 | v95;
  const i64 v97 = v96 & 281470681808895;
  const i64 v98 = shift_left(v97, 16);
  const i64 v99 = shift_unsigned(v96, 16);
  const i64 v100 = v99 & 281470681808895;
  const i64 v101 = v98 | v100;
  const i64 v102 = shift_left(v101, 32);
  const i64 v103 = shift_unsigned(v101, 32);
  const i64 v104 = v102 | v103;
  const i64 v105 = shift_unsigned(v104, 32);
  const i64 v106 = v105 & 4294967295;
  const i64 v107 = v3 & 71777214294589695;
  const i64 v108 = shift_left(v107, 8);
  const i64 v109 = shift_unsigned(v3, 8);
  const i64 v110 = v109 & 71777214294589695;
  const i64 v111 = v108 | v110;
  const i64 v112 = v111 & 281470681808895;
  const i64 v113 = shift_left(v112, 16);
  const i64 v114 = shift_unsigned(v111, 16);
  const i64 v115 = v114 & 281470681808895;
  const i64 v116 = v113 | v115;
  const i64 v117 = shift_left(v116, 32);
  const i64 v118 = shift_unsigned(v116, 32);
  const i64 v119 = v117 | v118;
  const i64 v120 = shift_unsigned(v119, 32);
  const i64 v121 = v120 & 4294967295;
  const i64 v122 = v4 & 71777214294589695;
  const i64 v123 = shift_left(v122, 8);
  const i64 v124 = shift_unsigned(v4, 8);
  const i64 v125 = v124 & 71777214294589695;
  const i64 v126 = v123 | v125;
  const i64 v127 = v126 & 281470681808895;
  const i64 v128 = shift_left(v127, 16);
  const i64 v129 = shift_unsigned(v126, 16);
  const i64 v130 = v129 & 281470681808895;
  const i64 v131 = v128 | v130;
  const i64 v132 = shift_left(v131, 32);
  const i64 v133 = shift_unsigned(v131, 32);
  const i64 v134 = v132 | v133;
  const i64 v135 = shift_unsigned(v134, 32);
  const i64 v136 = v135 & 4294967295;
  const i64 v137 = v5 & 71777214294589695;
  const i64 v138 = shift_left(v137, 8);
  const i64 v139 = shift_unsigned(v5, 8);
  const i64 v140 = v139 & 71777214294589695;
  const i64 v141 = v138 | v140;
  const i64 v142 = v141 & 281470681808895;
  const i64 v143 = shift_left(v142, 16);
  const i64 v144 = shift_unsigned(v141, 16);
  const i64 v145 = v144 & 281470681808895;
  const i64 v146 = v143 | v145;
  const i64 v147 = shift_left(v146, 32);
  const i64 v148 = shift_unsigned(v146, 32);
  const i64 v149 = v147 | v148;
  const i64 v150 = shift_unsigned(v149, 32);
  const i64 v151 = v150 & 4294967295;
  return {v106, v121, v136, v151, 0, 0, 0, 0};
}

INLINE i64 coding_shaWord(Str v15, i64 v16) {
  i64 v2{};
  {
    const i64 v3 = coding_paddedSize(v15);
    const i64 v4 = sub(v3, 4);
    const i64 v5 = sub(v4, v16);
    const bool v6 = v5 < 8;
    if (v6) {
      const i64 v7 = size(v15);
      const i64 v8 = mul(v7, 8);
      const i64 v9 = mul(8, v5);
      const bool v10 = outside(v9, 0, 63);
      const i64 v11 = shift_unsigned(v8, v9);
      const i64 v12 = v10 ? 0 : v11;
      const i64 v13 = v12 & 4294967295;
      v2 = v13;
      goto after_b1;
    }
    const i64 v14 = coding_wordAt(v15, v16);
    v2 = v14;
  }
  after_b1:;
  return v2;
}

struct coding_schedule_then_results { i64 r0; i64 r1; i64 r2; i64 r3; i64 r4; i64 r5; i64 r6; i64 r7; i64 r8; i64 r9; i64 r10; i64 r11; i64 r12; i64 r13; i64 r14; i64 r15; };
INLINE coding_schedule_then_results coding_schedule_then(i64 v1, i64 v2, i64 v3, i64 v4, i64 v5, i64 v6, i64 v7, i64 v8, i64 v9, i64 v10, i64 v11, i64 v12, i64 v13, i64 v14, i64 v15, i64 v16, i64 v17) {
  return {v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17};
}

struct coding_SHA1_results { i64 r0; i64 r1; i64 r2; i64 r3; i64 r4; i64 r5; i64 r6; i64 r7; };
OUT_OF_LINE coding_SHA1_results coding_SHA1(Str v134) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  i64 v6{};
  i64 v7 = 1732584193;
  i64 v8 = 4023233417;
  i64 v9 = 2562383102;
  i64 v10 = 271733878;
  i64 v11 = 3285377520;
  i64 v12 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v13 = coding_paddedSize(v134);
    const bool v14 = v12 < v13;
    const bool v15 = !v14;
    if (v15) {
      v2 = v7;
      v3 = v8;
      v4 = v9;
      v5 = v10;
      v6 = v11;
      goto after_b1;
    }
    i64 v17{};
    i64 v18{};
    i64 v19{};
    i64 v20{};
    i64 v21{};
    i64 v22 = v7;
    i64 v23 = v8;
    i64 v24 = v9;
    i64 v25 = v10;
    i64 v26 = v11;
    i64 v27 = 0;
    i64 v28 = 0;
    i64 v29 = 0;
    i64 v30 = 0;
    i64 v31 = 0;
    i64 v32 = 0;
    i64 v33 = 0;
    i64 v34 = 0;
    i64 v35 = 0;
    i64 v36 = 0;
    i64 v37 = 0;
    i64 v38 = 0;
    i64 v39 = 0;
    i64 v40 = 0;
    i64 v41 = 0;
    i64 v42 = 0;
    i64 v43 = 0;
    #pragma unroll 1
    for (;;) {
      const bool v44 = v43 < 80;
      const bool v45 = !v44;
      if (v45) {
        v17 = v22;
        v18 = v23;
        v19 = v24;
        v20 = v25;
        v21 = v26;
        goto after_b16;
      }
      const i64 v46 = add(v43, 1);
      const i64 v47 = v40 ^ v35;
      const i64 v48 = v47 ^ v29;
      const i64 v49 = v48 ^ v27;
      const i64 v50 = shift_left(v49, 1);
      const i64 v51 = v50 & 4294967295;
      const i64 v52 = shift_right(v49, 31);
      const i64 v53 = v51 | v52;
      const bool v54 = v43 < 16;
      i64 v55;
      if (v54) {
        const i64 v56 = mul(4, v43);
        const i64 v57 = add(v12, v56);
        const i64 v58 = coding_shaWord(v134, v57);
        v55 = v58;
      } else {
        v55 = v53;
      }
      const auto [v59, v60, v61, v62, v63, v64, v65, v66, v67, v68, v69, v70, v71, v72, v73, v74] = coding_schedule_then(v27, v28, v29, v30, v31, v32, v33, v34, v35, v36, v37, v38, v39, v40, v41, v42, v55);
      const i64 v75 = quotient(v43, 20);
      i64 v77{};
      {
        const bool v78 = v75 == 0;
        if (v78) {
          const i64 v79 = v23 & v24;
          const i64 v80 = v23 ^ -1;
          const i64 v81 = v80 & 4294967295;
          const i64 v82 = v81 & v25;
          const i64 v83 = v79 | v82;
          const i64 v84 = add(v83, 1518500249);
          const i64 v85 = v84 & 4294967295;
          const i64 v86 = add(v55, v85);
          const i64 v87 = v86 & 4294967295;
          v77 = v87;
          goto after_b76;
        }
        const bool v88 = v75 == 1;
        if (v88) {
          const i64 v89 = v23 ^ v24;
          const i64 v90 = v89 ^ v25;
          const i64 v91 = add(v90, 1859775393);
          const i64 v92 = v91 & 4294967295;
          const i64 v93 = add(v55, v92);
          const i64 v94 = v93 & 4294967295;
          v77 = v94;
          goto after_b76;
        }
        const bool v95 = v75 == 2;
        if (v95) {
          const i64 v96 = v23 & v24;
          const i64 v97 = v23 & v25;
          const i64 v98 = v96 | v97;
          const i64 v99 = v24 & v25;
          const i64 v100 = v98 | v99;
          const i64 v101 = add(v100, 2400959708);
          const i64 v102 = v101 & 4294967295;
          const i64 v103 = add(v55, v102);
          const i64 v104 = v103 & 4294967295;
          v77 = v104;
          goto after_b76;
        }
        const i64 v105 = v23 ^ v24;
        const i64 v106 = v105 ^ v25;
        const i64 v107 = add(v106, 3395469782);
        const i64 v108 = v107 & 4294967295;
        const i64 v109 = add(v55, v108);
        const i64 v110 = v109 & 4294967295;
        v77 = v110;
      }
      after_b76:;
      const i64 v111 = shift_left(v22, 5);
      const i64 v112 = v111 & 4294967295;
      const i64 v113 = shift_right(v22, 27);
      const i64 v114 = v112 | v113;
      const i64 v115 = add(v114, v26);
      const i64 v116 = v115 & 4294967295;
      const i64 v117 = add(v116, v77);
      const i64 v118 = v117 & 4294967295;
      const i64 v119 = shift_left(v23, 30);
      const i64 v120 = v119 & 4294967295;
      const i64 v121 = shift_right(v23, 2);
      const i64 v122 = v120 | v121;
      const i64 next_v23 = v22;
      const i64 next_v25 = v24;
      const i64 next_v26 = v25;
      v22 = v118;
      v23 = next_v23;
      v24 = v122;
      v25 = next_v25;
      v26 = next_v26;
      v27 = v59;
      v28 = v60;
      v29 = v61;
      v30 = v62;
      v31 = v63;
      v32 = v64;
      v33 = v65;
      v34 = v66;
      v35 = v67;
      v36 = v68;
      v37 = v69;
      v38 = v70;
      v39 = v71;
      v40 = v72;
      v41 = v73;
      v42 = v74;
      v43 = v46;
    }
    after_b16:;
    const i64 v123 = add(v7, v17);
    const i64 v124 = v123 & 4294967295;
    const i64 v125 = add(v8, v18);
    const i64 v126 = v125 & 4294967295;
    const i64 v127 = add(v9, v19);
    const i64 v128 = v127 & 4294967295;
    const i64 v129 = add(v10, v20);
    const i64 v130 = v129 & 4294967295;
    const i64 v131 = add(v11, v21);
    const i64 v132 = v131 & 4294967295;
    const i64 v133 = add(v12, 64);
    v7 = v124;
    v8 = v126;
    v9 = v128;
    v10 = v130;
    v11 = v132;
    v12 = v133;
  }
  after_b1:;
  return {v2, v3, v4, v5, v6, 0, 0, 0};
}

INLINE i64 coding_turned(i64 v10, i64 v11) {
  const bool v1 = outside(v11, 0, 63);
  const i64 v2 = v1 ? 63 : v11;
  const i64 v3 = shift_right(v10, v2);
  const i64 v4 = sub(32, v11);
  const bool v5 = outside(v4, 0, 63);
  const i64 v6 = shift_left(v10, v4);
  const i64 v7 = v6 & 4294967295;
  const i64 v8 = v5 ? 0 : v7;
  const i64 v9 = v3 | v8;
  return v9;
}

struct coding_SHA256_results { i64 r0; i64 r1; i64 r2; i64 r3; i64 r4; i64 r5; i64 r6; i64 r7; };
OUT_OF_LINE coding_SHA256_results coding_SHA256(Str v148) {
  i64 v2{};
  i64 v3{};
  i64 v4{};
  i64 v5{};
  i64 v6{};
  i64 v7{};
  i64 v8{};
  i64 v9{};
  i64 v10 = 1779033703;
  i64 v11 = 3144134277;
  i64 v12 = 1013904242;
  i64 v13 = 2773480762;
  i64 v14 = 1359893119;
  i64 v15 = 2600822924;
  i64 v16 = 528734635;
  i64 v17 = 1541459225;
  i64 v18 = 0;
  #pragma unroll 1
  for (;;) {
    const i64 v19 = coding_paddedSize(v148);
    const bool v20 = v18 < v19;
    const bool v21 = !v20;
    if (v21) {
      v2 = v10;
      v3 = v11;
      v4 = v12;
      v5 = v13;
      v6 = v14;
      v7 = v15;
      v8 = v16;
      v9 = v17;
      goto after_b1;
    }
    i64 v23{};
    i64 v24{};
    i64 v25{};
    i64 v26{};
    i64 v27{};
    i64 v28{};
    i64 v29{};
    i64 v30{};
    i64 v31 = v10;
    i64 v32 = v11;
    i64 v33 = v12;
    i64 v34 = v13;
    i64 v35 = v14;
    i64 v36 = v15;
    i64 v37 = v16;
    i64 v38 = v17;
    i64 v39 = 0;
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
    #pragma unroll 1
    for (;;) {
      const bool v56 = v55 < 64;
      const bool v57 = !v56;
      if (v57) {
        v23 = v31;
        v24 = v32;
        v25 = v33;
        v26 = v34;
        v27 = v35;
        v28 = v36;
        v29 = v37;
        v30 = v38;
        goto after_b22;
      }
      const i64 v58 = add(v55, 1);
      const i64 v59 = coding_turned(v40, 7);
      const i64 v60 = coding_turned(v40, 18);
      const i64 v61 = v59 ^ v60;
      const i64 v62 = shift_right(v40, 3);
      const i64 v63 = v61 ^ v62;
      const i64 v64 = add(v39, v63);
      const i64 v65 = v64 & 4294967295;
      const i64 v66 = add(v65, v48);
      const i64 v67 = v66 & 4294967295;
      const i64 v68 = coding_turned(v53, 17);
      const i64 v69 = coding_turned(v53, 19);
      const i64 v70 = v68 ^ v69;
      const i64 v71 = shift_right(v53, 10);
      const i64 v72 = v70 ^ v71;
      const i64 v73 = add(v67, v72);
      const i64 v74 = v73 & 4294967295;
      const bool v75 = v55 < 16;
      i64 v76;
      if (v75) {
        const i64 v77 = mul(4, v55);
        const i64 v78 = add(v18, v77);
        const i64 v79 = coding_shaWord(v148, v78);
        v76 = v79;
      } else {
        v76 = v74;
      }
      const auto [v80, v81, v82, v83, v84, v85, v86, v87, v88, v89, v90, v91, v92, v93, v94, v95] = coding_schedule_then(v39, v40, v41, v42, v43, v44, v45, v46, v47, v48, v49, v50, v51, v52, v53, v54, v76);
      const i64 v96 = coding_turned(v35, 6);
      const i64 v97 = coding_turned(v35, 11);
      const i64 v98 = v96 ^ v97;
      const i64 v99 = coding_turned(v35, 25);
      const i64 v100 = v98 ^ v99;
      const i64 v101 = add(v38, v100);
      const i64 v102 = v101 & 4294967295;
      const i64 v103 = v35 & v36;
      const i64 v104 = v35 ^ -1;
      const i64 v105 = v104 & 4294967295;
      const i64 v106 = v105 & v37;
      const i64 v107 = v103 ^ v106;
      const i64 v108 = add(v102, v107);
      const i64 v109 = v108 & 4294967295;
      static const u64 v110_array[][1] = {
        {0x428a2f98}, {0x71374491}, {0xb5c0fbcf}, {0xe9b5dba5}, {0x3956c25b}, {0x59f111f1}, {0x923f82a4}, {0xab1c5ed5},
        {0xd807aa98}, {0x12835b01}, {0x243185be}, {0x550c7dc3}, {0x72be5d74}, {0x80deb1fe}, {0x9bdc06a7}, {0xc19bf174},
        {0xe49b69c1}, {0xefbe4786}, {0xfc19dc6}, {0x240ca1cc}, {0x2de92c6f}, {0x4a7484aa}, {0x5cb0a9dc}, {0x76f988da},
        {0x983e5152}, {0xa831c66d}, {0xb00327c8}, {0xbf597fc7}, {0xc6e00bf3}, {0xd5a79147}, {0x6ca6351}, {0x14292967},
        {0x27b70a85}, {0x2e1b2138}, {0x4d2c6dfc}, {0x53380d13}, {0x650a7354}, {0x766a0abb}, {0x81c2c92e}, {0x92722c85},
        {0xa2bfe8a1}, {0xa81a664b}, {0xc24b8b70}, {0xc76c51a3}, {0xd192e819}, {0xd6990624}, {0xf40e3585}, {0x106aa070},
        {0x19a4c116}, {0x1e376c08}, {0x2748774c}, {0x34b0bcb5}, {0x391c0cb3}, {0x4ed8aa4a}, {0x5b9cca4f}, {0x682e6ff3},
        {0x748f82ee}, {0x78a5636f}, {0x84c87814}, {0x8cc70208}, {0x90befffa}, {0xa4506ceb}, {0xbef9a3f7}, {0xc67178f2},
      };
      const i64 v110 = read_words<i64>(v110_array[chosen(v55, 64)]);
      const i64 v111 = add(v109, v110);
      const i64 v112 = v111 & 4294967295;
      const i64 v113 = add(v112, v76);
      const i64 v114 = v113 & 4294967295;
      const i64 v115 = coding_turned(v31, 2);
      const i64 v116 = coding_turned(v31, 13);
      const i64 v117 = v115 ^ v116;
      const i64 v118 = coding_turned(v31, 22);
      const i64 v119 = v117 ^ v118;
      const i64 v120 = v31 & v32;
      const i64 v121 = v31 & v33;
      const i64 v122 = v120 ^ v121;
      const i64 v123 = v32 & v33;
      const i64 v124 = v122 ^ v123;
      const i64 v125 = add(v119, v124);
      const i64 v126 = v125 & 4294967295;
      const i64 v127 = add(v114, v126);
      const i64 v128 = v127 & 4294967295;
      const i64 v129 = add(v34, v114);
      const i64 v130 = v129 & 4294967295;
      const i64 next_v32 = v31;
      const i64 next_v33 = v32;
      const i64 next_v34 = v33;
      const i64 next_v36 = v35;
      const i64 next_v37 = v36;
      const i64 next_v38 = v37;
      v31 = v128;
      v32 = next_v32;
      v33 = next_v33;
      v34 = next_v34;
      v35 = v130;
      v36 = next_v36;
      v37 = next_v37;
      v38 = next_v38;
      v39 = v80;
      v40 = v81;
      v41 = v82;
      v42 = v83;
      v43 = v84;
      v44 = v85;
      v45 = v86;
      v46 = v87;
      v47 = v88;
      v48 = v89;
      v49 = v90;
      v50 = v91;
      v51 = v92;
      v52 = v93;
      v53 = v94;
      v54 = v95;
      v55 = v58;
    }
    after_b22:;
    const i64 v131 = add(v10, v23);
    const i64 v132 = v131 & 4294967295;
    const i64 v133 = add(v11, v24);
    const i64 v134 = v133 & 4294967295;
    const i64 v135 = add(v12, v25);
    const i64 v136 = v135 & 4294967295;
    const i64 v137 = add(v13, v26);
    const i64 v138 = v137 & 4294967295;
    const i64 v139 = add(v14, v27);
    const i64 v140 = v139 & 4294967295;
    const i64 v141 = add(v15, v28);
    const i64 v142 = v141 & 4294967295;
    const i64 v143 = add(v16, v29);
    const i64 v144 = v143 & 4294967295;
    const i64 v145 = add(v17, v30);
    const i64 v146 = v145 & 4294967295;
    const i64 v147 = add(v18, 64);
    v10 = v132;
    v11 = v134;
    v12 = v136;
    v13 = v138;
    v14 = v140;
    v15 = v142;
    v16 = v144;
    v17 = v146;
    v18 = v147;
  }
  after_b1:;
  return {v2, v3, v4, v5, v6, v7, v8, v9};
}
