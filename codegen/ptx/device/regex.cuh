// Runs the tables of a regular expression, as internal/scalar/regex does, which also describes them.
#pragma once
#include "build.cuh"

struct Alphabet {
  static constexpr u32 ASCII = 128, CLASS_BITS = 11;

  const u32* table;
  u32 size, classes;

  // For ASCII, or for any byte if all other characters are of one class.
  INLINE u32 class_of_byte(u32 byte) const { return table[lesser(byte, ASCII)] % (1 << CLASS_BITS); }

  INLINE u32 class_of(u32 rune) const {
    if (rune < ASCII) return table[rune];
    u32 low = ASCII;
    for (u32 high = size; high - low > 1;) {
      const u32 middle = (low + high) / 2;
      if (table[middle] >> CLASS_BITS <= rune) low = middle;
      else high = middle;
    }
    return table[low] % (1 << CLASS_BITS);
  }
};

struct Capture {
  u32 from, to;
  bool found;
};

constexpr u32 MAX_GROUP = 9;

INLINE bool is_in_words(u32 c) { return (c | 0x20) - 'a' < 26 || c - '0' < 10 || c == '_'; }

// The registers of a DFA from 1 to LAST. As an array they would be put in local memory, and the whole Thread with them.
template <u32 LAST> struct Positions {
  Positions<LAST - 1> earlier;
  u32 last = 0;

  INLINE void set(u32 index, u32 position) {
    last = index == LAST ? position : last;
    earlier.set(index, position);
  }

  INLINE u32 get(u32 index) const { return (last & -u32(index == LAST)) | earlier.get(index); }
};

template <> struct Positions<0> {
  INLINE void set(u32, u32) {}
  INLINE u32 get(u32) const { return 0; }
};

// Both kinds of automaton lend a searcher. Its next(at) finds the first match that starts at an offset or later,
// its group(g) returns a part of that match, and its first(g) does both for the text's start.
template <u32 REGISTERS, u32 GROUPS, bool BYTEWISE> struct Dfa {
  static constexpr u32 REGISTER_BITS = 4, FINAL = 1 << REGISTER_BITS, TARGET_SHIFT = 16;

  Alphabet alphabet;
  const u32 *starts, *moves, *outcomes;
  u32 groups = GROUPS;

  // Returns use(Searcher&).
  template <class Result, class Use> INLINE Result with_searcher(Thread& thread, const Str& s, Use use) const {
    Searcher searcher{*this, thread, s};
    return use(searcher);
  }

  struct Searcher {
    const Dfa& dfa;
    Thread& thread;
    const Str& s;
    u32 outcome = 0;
    Positions<REGISTERS - 1> positions{};

    // No move skips here: the lanes of a warp would wait for one another's loops.
    INLINE Capture next(const u32 start) {
      const u32 before = start ? s[start - 1] : 0;
      u32 move = dfa.starts[start == 0 ? 0 : before == '\n' ? 1 : is_in_words(before) ? 2 : 3];
      WordReader words(s, start);
      u32 at = start, rune_end = start;
      while (at < s.size() && !(move & FINAL)) {
        u64 word = words.next();
#pragma unroll 1
        for (const u32 end = lesser(at + 8, s.size()); at < end && !(move & FINAL); at++, word >>= 8) {
          if (BYTEWISE || u8(word) < Alphabet::ASCII) {
            move = follow(move, dfa.alphabet.class_of_byte(u8(word)), at);
          } else if (at >= rune_end) {
            const Rune rune = rune_at(s, at);
            move = follow(move, dfa.alphabet.class_of(rune.value), at);
            rune_end = at + rune.width;
          }
        }
      }
      if (!(move & FINAL)) move = follow(move, dfa.alphabet.classes, at);
      outcome = thread.proceeds_after(at - start) ? move >> TARGET_SHIFT : 0;
      return group(0);
    }

    INLINE Capture group(u32 g) const {
      const u32 ends = REGISTERS > 1 && g < dfa.groups ? dfa.outcomes[outcome + g] : 0;
      return Capture{positions.get(ends % FINAL), positions.get(ends >> REGISTER_BITS), outcome != 0};
    }

    INLINE Capture first(u32 g) {
      next(0);
      return group(g);
    }

    INLINE u32 follow(u32 last, u32 taken_class, u32 at) {
      const u32 move = dfa.moves[(last >> TARGET_SHIFT) + taken_class];
      positions.set(move % FINAL, at);
      return move;
    }
  };
};

// What is true of a position, as Go's syntax.EmptyOp has it.
INLINE u32 context_at(const Str& s, u32 at) {
  const u32 before = at > 0 ? s[at - 1] : '\n', after = at < s.size() ? s[at] : '\n';
  return (before == '\n') | (after == '\n') << 1 | (at == 0) << 2 | (at == s.size()) << 3 | (is_in_words(before) != is_in_words(after)) << 4;
}

// Where a search keeps its paths. For a stack past 1 KiB the driver sets memory aside for every thread that
// the GPU can hold, and no limit would count that.
enum Home { ON_STACK, IN_SCRATCH };

template <u32 PLACES, bool ANCHORED, Home HOME> struct Nfa {
  static constexpr u32 NEEDS_SHIFT = 9, MARKS_SHIFT = 14;
  // A search in such a text ends soon, and is spared looking for a cancellation.
  static constexpr u32 SHORT_TEXT = 256;

  Alphabet alphabet;
  const u32 *starts, *edges, *takes;

  // Those before a character, and those after it.
  struct Paths {
    u32 froms[2][PLACES], tos[2][PLACES];
    u16 places[2][PLACES];
  };

  // It searches again for each group, since paths that held them all would take much memory.
  struct Searcher {
    const Nfa& nfa;
    Thread& thread;
    const Str& s;
    Paths& paths;
    Capture match{};

    INLINE Capture next(u32 at) { return match = nfa.search(thread, paths, s, at, 0); }
    INLINE Capture group(u32 g) { return g ? nfa.search(thread, paths, s, match.from, g) : match; }
    INLINE Capture first(u32 g) { return nfa.search(thread, paths, s, 0, g); }
  };

  // Returns use(Searcher&), unless the thread stalls for want of room.
  template <class Result, class Use> INLINE Result with_searcher(Thread& thread, const Str& s, Use use) const {
    if constexpr (HOME == ON_STACK) {
      Paths paths;
      Searcher searcher{*this, thread, s, paths};
      return use(searcher);
    } else {
      u64* const room = thread.scratch.take(thread.launch, sizeof(Paths));
      if (!room) {
        thread.stall(NEEDS_SCRATCH);
        return Result{};
      }
      Searcher searcher{*this, thread, s, *reinterpret_cast<Paths*>(room)};
      return use(searcher);
    }
  }

  // Finds the first match that starts at an offset or later, and returns a group of it. It follows
  // all paths at once, the preferred first, and no two at one place.
  INLINE Capture search(Thread& thread, Paths& paths, const Str& s, u32 at, u32 group) const {
    auto &froms = paths.froms, &tos = paths.tos;
    auto& places = paths.places;
    const u32 opens = group ? 1 << (MARKS_SHIFT + 2 * (group - 1)) : 0;
    Capture best{};
    for (u32 now = 0, count = 0; at <= s.size(); now ^= 1) {
      if (!best.found && (at == 0 || !ANCHORED)) {
        places[now][count] = 0, froms[now][count] = tos[now][count] = at;
        count++;
      }
      if (count == 0) break;
      if (s.size() > SHORT_TEXT && !thread.proceeds()) return Capture{};
      const Rune rune = at < s.size() ? rune_at(s, at) : Rune{0, 1};
      const u32 taken_class = alphabet.class_of(rune.value), unmet = (~context_at(s, at) << NEEDS_SHIFT) % (1 << MARKS_SHIFT);
      u32 occupied[PLACES / 32 + 1] = {}, kept = 0;
#pragma unroll 1
      for (u32 path = 0; path < count; path++) {
#pragma unroll 1
        for (u32 e = starts[places[now][path]], end = starts[places[now][path] + 1]; e < end; e++) {
          const u32 edge = edges[e], target = edge % (1 << NEEDS_SHIFT);
          if (edge & unmet || (target && (at == s.size() || has_bit(occupied, target) || !has_bit(takes, target * alphabet.classes + taken_class)))) continue;
          const u32 from = edge & opens ? at : froms[now][path], to = edge & opens << 1 || !group ? at : tos[now][path];
          if (!target) {  // paths that are preferred less end here
            best = Capture{from, to, true};
            count = 0;
            break;
          }
          occupied[target / 32] |= 1u << target % 32;
          places[now ^ 1][kept] = u16(target), froms[now ^ 1][kept] = from, tos[now ^ 1][kept] = to;
          kept++;
        }
      }
      count = kept;
      at += rune.width;
    }
    return best;
  }

 private:
  INLINE static bool has_bit(const u32* bits, u32 index) { return bits[index / 32] >> index % 32 & 1; }
};

template <class A> INLINE Capture search_once(Thread& thread, const Str& s, const A& automaton, u32 group) {
  const ScratchScope scope(thread.scratch);
  return automaton.template with_searcher<Capture>(thread, s, [&](typename A::Searcher& searcher) { return searcher.first(group); });
}

template <class A> INLINE bool matches(Thread& thread, const Str& s, const A& automaton) { return search_once(thread, s, automaton, 0).found; }

template <class A> INLINE Str capture(Thread& thread, const Str& s, const A& automaton, i64 group) {
  const Capture captured = u64(group) <= MAX_GROUP ? search_once(thread, s, automaton, u32(group)) : Capture{};
  return between(s, captured.from, captured.to);
}

template <class Searcher> INLINE void put_replacement(Thread& thread, Writer& out, const Str& s, Searcher& searcher, const Str& replacement) {
#pragma unroll 1
  for (u32 i = 0; i < replacement.size() && !out.is_too_long() && !thread.is_cancelled(); i++) {
    const bool escaped = replacement[i] == '\\' && i + 1 < replacement.size();
    const u32 group = replacement[i += escaped] - '0';
    if (escaped && group <= MAX_GROUP) {
      const Capture captured = searcher.group(group);
      out.put(s, captured.from, captured.to);
    } else {
      out.put(replacement[i]);
    }
  }
}

// The search comes before the building, which may go over its string twice.
template <class A> INLINE Str rewrite(Thread& thread, const Str& s, const A& automaton, const Str& replacement) {
  return automaton.template with_searcher<Str>(thread, s, [&](typename A::Searcher& searcher) {
    const Capture match = searcher.next(0);
    return build(thread, [&](Writer& out) {
      out.put(s, 0, match.from);
      if (match.found) put_replacement(thread, out, s, searcher, replacement);
      if (!thread.is_cancelled()) out.put(s, match.to, s.size());
    });
  });
}

template <class Searcher> INLINE void put_all_rewritten(Thread& thread, Writer& out, const Str& s, Searcher& searcher, const Str& replacement) {
  u32 copied = 0;
  for (u32 at = 0, last_end = ~0u; at <= s.size() && !out.is_too_long() && !thread.is_cancelled();) {
    const Capture match = searcher.next(at);
    if (!match.found) break;
    if (match.to == last_end) {  // an empty match counts only apart from the one before
      at += at < s.size() ? rune_at(s, at).width : 1;
      continue;
    }
    out.put(s, copied, match.from);
    put_replacement(thread, out, s, searcher, replacement);
    at = copied = last_end = match.to;
  }
  if (!thread.is_cancelled()) out.put(s, copied, s.size());
}

template <class A> INLINE Str rewriteall(Thread& thread, const Str& s, const A& automaton, const Str& replacement) {
  return automaton.template with_searcher<Str>(thread, s, [&](typename A::Searcher& searcher) {
    return build(thread, [&](Writer& out) { put_all_rewritten(thread, out, s, searcher, replacement); });
  });
}
