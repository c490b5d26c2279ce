// A regular expression that is a parameter. internal/scalar/regex has the layout of its tables. Only the runtime makes them, so they are trusted.
#pragma once
#include "regex.cuh"

// Either kind of automaton, as large as one can be.
class GivenPattern {
 public:
  static constexpr u32 MOST_REGISTERS = 16, MOST_PLACES = 501;

  INLINE GivenPattern(const Str& tables) : words(reinterpret_cast<const u32*>(tables.address())) {}

  INLINE bool is_dfa() const { return words[0] >> 8 * IS_DFA_AT; }

  template <u32 REGISTERS = MOST_REGISTERS> INLINE Dfa<REGISTERS, 0, false> dfa() const { return {alphabet(), table(1), table(2), table(3), words[GROUPS]}; }

  INLINE Nfa<MOST_PLACES, false, IN_SCRATCH> nfa() const { return {alphabet(), table(1), table(2), table(3)}; }

 private:
  static constexpr u32 IS_DFA_AT = 3, ALPHABET_SIZE = 2, CLASSES = 3, GROUPS = 4, FIRST_TABLE = 5;

  INLINE const u32* table(u32 index) const { return words + words[FIRST_TABLE + index]; }
  INLINE Alphabet alphabet() const { return {table(0), words[ALPHABET_SIZE], words[CLASSES]}; }

  const u32* const words;
};

INLINE bool matches_given(Thread& thread, const Str& s, const GivenPattern p) { return p.is_dfa() ? matches(thread, s, p.dfa<1>()) : matches(thread, s, p.nfa()); }

INLINE Str capture_given(Thread& thread, const Str& s, const GivenPattern p, i64 group) {
  return p.is_dfa() ? capture(thread, s, p.dfa(), group) : capture(thread, s, p.nfa(), group);
}

INLINE Str rewrite_given(Thread& thread, const Str& s, const GivenPattern p, const Str& replacement) {
  return p.is_dfa() ? rewrite(thread, s, p.dfa(), replacement) : rewrite(thread, s, p.nfa(), replacement);
}

INLINE Str rewriteall_given(Thread& thread, const Str& s, const GivenPattern p, const Str& replacement) {
  return p.is_dfa() ? rewriteall(thread, s, p.dfa(), replacement) : rewriteall(thread, s, p.nfa(), replacement);
}
