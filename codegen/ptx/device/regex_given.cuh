// A regular expression that is a parameter. internal/scalar/regex has the layout of its tables. Only the runtime makes them, so they are trusted.
#pragma once
#include "regex.cuh"

// Either kind of automaton, as large as one can be. Without CAPTURES it tells only whether there is a match.
template <bool CAPTURES> class GivenPattern {
 public:
  INLINE explicit GivenPattern(const Str& tables) : words(reinterpret_cast<const u32*>(tables.address())) {}

  template <class Result, class Use> INLINE Result with_searcher(Thread& thread, const Str& s, Use use) const {
    const Alphabet alphabet{table(0), words[ALPHABET_SIZE], words[CLASSES]};
    if (words[0] >> 8 * IS_DFA_AT) {
      const Dfa<CAPTURES ? MOST_REGISTERS : 1, 0, false> dfa{alphabet, table(1), table(2), table(3), words[GROUPS]};
      return dfa.template with_searcher<Result>(thread, s, use);
    }
    const Nfa<MOST_PLACES, false, IN_SCRATCH> nfa{alphabet, table(1), table(2), table(3)};
    return nfa.template with_searcher<Result>(thread, s, use);
  }

 private:
  static constexpr u32 IS_DFA_AT = 3, ALPHABET_SIZE = 2, CLASSES = 3, GROUPS = 4, FIRST_TABLE = 5;
  static constexpr u32 MOST_REGISTERS = 16, MOST_PLACES = 501;

  INLINE const u32* table(u32 index) const { return words + words[FIRST_TABLE + index]; }

  const u32* const words;
};
