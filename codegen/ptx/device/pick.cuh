// An accumulator that keeps a group's best row, which is too wide for an atomic.
//
// Its first word is a rank: 64 bits of the keys, such that a better row's is never less. A thread raises the rank before it
// writes its row, so most rows learn from that one word that they have lost, and never wait for the winner.
// The second word is a version: 0 while there is no row, and odd while one is being written. The keys and the rest follow.
#pragma once
#include "thread.cuh"

template <class T, bool LEAST> struct PickKey {
  typedef T Type;
  static constexpr int SIGN_OF_BETTER = LEAST ? -1 : 1;

  // A bool needs one bit, and leaves the others to the later keys.
  INLINE static u64 rank(const T& value, u64 of_later_keys) {
    if constexpr (Same<T, bool>::value) return u64(value != LEAST) << 63 | of_later_keys >> 1;
    else return LEAST ? ~ordered_bits(value) : ordered_bits(value);
  }

  INLINE static int advantage(const T& value, const T& held) {
    if constexpr (Same<T, Str>::value) return compare<true>(value, held) * SIGN_OF_BETTER;
    else return ((value > held) - (value < held)) * SIGN_OF_BETTER;
  }

 private:
  INLINE static u64 ordered_bits(i64 value) { return u64(value) ^ SIGN; }
  INLINE static u64 ordered_bits(const Str& value) { return value.leading(); }

  // Both small and large values are told apart: the middle half of the ranks is for the small ones.
  INLINE static u64 ordered_bits(i128 value) {
    constexpr i64 SMALL = 1ll << 62;
    if (-SMALL <= value && value < SMALL) return ordered_bits(i64(value));
    return ordered_bits(i64((high(value) >> 1) + (value < 0 ? -SMALL : SMALL)));
  }
};

template <class T> using LeastFirst = PickKey<T, true>;
template <class T> using GreatestFirst = PickKey<T, false>;

// Orders this thread's later loads after it, as publish does the earlier stores.
INLINE u64 load_published(const u64* p) {
#ifdef __CUDA_ARCH__
  u64 value;
  asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(value) : "l"(p) : "memory");
  return value;
#else
  return load_fresh(p);
#endif
}

template <class Payload, class... Keys> struct Pick {
  typedef Record<typename Keys::Type...> Key;
  static constexpr int RANK = 0, VERSION = 1, KEY = 2, PAYLOAD = KEY + Key::WORDS;
  static constexpr int WORDS = PAYLOAD + Payload::WORDS;
  static constexpr int FIELDS = 1 + Key::FIELDS + Payload::FIELDS;
  static constexpr bool IS_RANKED = true;

  template <int I> INLINE static auto read(const u64* words) {
    if constexpr (I == 0) return words[VERSION] != 0;
    else if constexpr (I <= Key::FIELDS) return Key::template get<I - 1>(words + KEY);
    else return Payload::template get<I - 1 - Key::FIELDS>(words + PAYLOAD);
  }

  // If known is set, it is the block's own copy of a rank that has been reached. Returns false if the thread stalled.
  // The others may have given way to its row by then, which is right, since it offers that again when it resumes.
  INLINE static bool offer(Thread& thread, u64* words, u64* known, Key key, Payload payload) {
    const u64 rank = rank_from<0>(key.words);
    const u64 reached = known ? load_fresh(known) : 0;
    if (rank < reached) return true;
    u64 best = load_fresh(words + RANK);
    if (rank > best) best = atomicMax(words + RANK, rank);
    // An exchange may lower the copy, which only costs a later load. In shared memory, a 64-bit atomicMax would loop.
    if (known && greater(best, rank) > reached) atomicExch(known, greater(best, rank));

    for (; rank >= best; best = load_fresh(words + RANK)) {
      u64 version = load_fresh(words + VERSION);
      if (version != 0) version = load_published(words + VERSION);
      if (version % 2) {
        __nanosleep(20);
        continue;
      }
      if (version != 0) {
        u64 held[Key::WORDS];
#pragma unroll
        for (int w = 0; w < Key::WORDS; w++) held[w] = load_published(words + KEY + w);
        if (load_fresh(words + VERSION) != version) continue;
        if (!beats<0>(key.words, held)) return true;
      }
      if (atomicCAS(words + VERSION, version, version + 1) == version) return replace(thread, words, version, key, payload);
    }
    return true;
  }

 private:
  template <int I> INLINE static u64 rank_from(const u64* key) {
    if constexpr (I == Key::FIELDS) return 0;
    else return Nth<I, Keys...>::rank(Key::template get<I>(key), rank_from<I + 1>(key));
  }

  template <int I> INLINE static bool beats(const u64* key, const u64* held) {
    if constexpr (I == Key::FIELDS) {
      return false;
    } else {
      const int advantage = Nth<I, Keys...>::advantage(Key::template get<I>(key), Key::template get<I>(held));
      return advantage ? advantage > 0 : beats<I + 1>(key, held);
    }
  }

  // The thread has made the version odd.
  INLINE static bool replace(Thread& thread, u64* words, u64 version, Key& key, Payload& payload) {
    const bool adopted = thread.adopt(key) && thread.adopt(payload);
    if (adopted) {
      // Whoever reads a new word must then find the version changed. Nobody reads the words of version 0.
      if (version != 0) __threadfence();
#pragma unroll
      for (int w = 0; w < Key::WORDS; w++) store_fresh(words + KEY + w, key.words[w]);
      payload.store(words + PAYLOAD);
    }
    publish(words + VERSION, adopted ? version + 2 : version);
    return adopted;
  }
};
