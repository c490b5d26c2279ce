// Types and small tools. NVRTC ships no headers, so none is used.
#pragma once

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef __int128 i128;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;

#define INLINE __device__ __forceinline__
// For a large function: a kernel has one copy of it, or none.
#define OUT_OF_LINE static __device__ __noinline__

// Calls a lambda, of which a kernel then has one copy.
template <class Lambda, class... Args> OUT_OF_LINE auto call_apart(Lambda lambda, Args... args) { return lambda(args...); }

// The host's side of what these two mark is generated: run go generate in internal/cuda/kernels/abi after a change.
#define HOST_CONSTANT
#define HOST_STRUCT(Name, bytes) static_assert(sizeof(Name) == bytes, #Name " has another size on the host")

// In such a struct, the host takes a u64 for a signed number. These are for words that are none.
typedef u64 bits64;
typedef u64 flag64;  // true unless it is 0

HOST_CONSTANT constexpr u32 BLOCK = 256;  // threads, in every kernel
HOST_CONSTANT constexpr u32 WARP = 32;    // threads
constexpr u32 ALL_LANES = 0xffffffff;
HOST_CONSTANT constexpr u64 SIGN = 1ull << 63;

template <class T> INLINE T lesser(T a, T b) { return a < b ? a : b; }
template <class T> INLINE T greater(T a, T b) { return a < b ? b : a; }

INLINE i128 wide(u64 high, u64 low) { return i128(u128(high) << 64 | low); }

INLINE u64 grid_thread() { return u64(blockIdx.x) * BLOCK + threadIdx.x; }
INLINE u64 grid_size() { return u64(gridDim.x) * BLOCK; }

// Says where a pointer that was itself loaded points, which makes loads through it cheaper.
template <class T> INLINE const T* in_device_memory(const void* p) {
  __builtin_assume(__isGlobal(p));
  return static_cast<const T*>(p);
}

// Reads past this multiprocessor's cache, for what another block may have written during the launch.
template <class T> INLINE T load_fresh(const T* p) { return *static_cast<const volatile T*>(p); }
template <class T> INLINE void store_fresh(T* p, T value) { *static_cast<volatile T*>(p) = value; }

// Stores a word that others see only after this thread's earlier stores. A fence would also empty the multiprocessor's cache.
INLINE void publish(u64* p, u64 value) {
#ifdef __CUDA_ARCH__
  asm volatile("st.release.gpu.u64 [%0], %1;" : : "l"(p), "l"(value) : "memory");
#else
  __threadfence();
  store_fresh(p, value);
#endif
}

// Reads 8 bytes at any address. Buffers are aligned and padded so that whole words can be read.
template <bool FRESH = false> INLINE u64 load_unaligned(const u8* p) {
  const u32 shift = u32(reinterpret_cast<u64>(p)) % 8 * 8;
  const u64* const words = reinterpret_cast<const u64*>(p - shift / 8);
  const u64 first = FRESH ? load_fresh(words) : words[0];
  return shift ? first >> shift | (FRESH ? load_fresh(words + 1) : words[1]) << (64 - shift) : first;
}

// Keeps the first count bytes of a word, or all of them.
INLINE u64 first_bytes(u64 word, u32 count) { return count >= 8 ? word : word & ((1ull << 8 * count) - 1); }

// Raises a word to the greatest of a whole warp's values.
INLINE void raise_by_warp(u64* word, u64 value) {
  for (u32 distance = WARP / 2; distance; distance /= 2) value = greater(value, __shfl_xor_sync(ALL_LANES, value, distance));
  if (threadIdx.x % WARP == 0 && value > load_fresh(word)) atomicMax(word, value);
}

template <int I, class... T> struct NthOf;
template <int I, class First, class... Rest> struct NthOf<I, First, Rest...> { typedef typename NthOf<I - 1, Rest...>::Type Type; };
template <class First, class... Rest> struct NthOf<0, First, Rest...> { typedef First Type; };
template <int I, class... T> using Nth = typename NthOf<I, T...>::Type;

template <class A, class B> struct Same { static constexpr bool value = false; };
template <class A> struct Same<A, A> { static constexpr bool value = true; };
