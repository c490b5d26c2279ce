// Summaries of ranges of sorted rows. One that counts rows is flags, and any other a tree.
//
// The items of a tree's first level are the rows, and each group of FAN items is one item of the next.
// A level is two arrays of nodes: each item's summary of its group up to it, and from it on. A range
// takes one node at each end, and leaves whole groups to the next level. So nothing is ever subtracted,
// and a NaN shows only in the ranges that hold it.
#pragma once
#include "record.cuh"

HOST_CONSTANT constexpr u32 FAN = 16;

// The nodes of one summary, and where a row holds what it summarises.
struct Tree {
  u64* nodes;
  u64 words[2];  // of the fields in a row
  u64 flag_word;
  bits64 flag_mask;
};
HOST_STRUCT(Tree, 40);

// The rows of a state with frames. It is followed in memory by a Tree for each summary.
struct Forest {
  const u64* rows;
  i64 row_words, count;

  INLINE const Tree& tree(int index) const { return reinterpret_cast<const Tree*>(this + 1)[index]; }
};
HOST_STRUCT(Forest, 24);

struct Leaves {
  const Forest& forest;
  const Tree& tree;

  template <class T> INLINE T value(i64 row, int field = 0) const { return read_words<T>(forest.rows + row * forest.row_words + tree.words[field]); }
  INLINE bool counts(i64 row) const { return forest.rows[row * forest.row_words + tree.flag_word] & tree.flag_mask; }
};

template <class T, class Sum = T> struct Total : Leaves {
  typedef Sum Node;

  INLINE static Node none() { return 0; }
  INLINE Node leaf(i64 row) const { return value<T>(row); }
  INLINE static Sum result(Node node) { return node; }

  INLINE Node merge(Node a, Node b) const {
    if constexpr (Same<T, f64>::value) return a + b;
    else return add(a, b);
  }
};

template <class T> using WideTotal = Total<T, i128>;

template <class T, bool LEAST> struct Best : Leaves {
  typedef i64 Node;

  INLINE static Node none() { return -1; }
  INLINE Node leaf(i64 row) const { return counts(row) ? row : -1; }
  INLINE static i64 result(Node node) { return node; }

  INLINE Node merge(Node a, Node b) const {
    const i64 first = lesser(a, b), second = greater(a, b);
    if (first < 0) return second;
    const T x = value<T>(first), y = value<T>(second);
    return (LEAST ? less(y, x) : less(x, y)) ? second : first;
  }
};

template <class T> using Lowest = Best<T, true>;
template <class T> using Highest = Best<T, false>;

// Merged as by Chan, Golub and LeVeque, so that nothing large is subtracted.
template <class T> struct Comoment : Leaves {
  struct Node {
    T count, mean_x, mean_y, sum;
  };

  INLINE static Node none() { return Node{}; }
  INLINE static T result(const Node& node) { return node.sum; }

  INLINE Node leaf(i64 row) const {
    const T x = value<T>(row), y = value<T>(row, 1);
    return counts(row) ? Node{1, x, y, (x - x) * (y - y)} : none();
  }

  INLINE Node merge(const Node& a, const Node& b) const {
    if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
    const T count = a.count + b.count, share = b.count / count, dx = b.mean_x - a.mean_x, dy = b.mean_y - a.mean_y;
    return Node{count, a.mean_x + dx * share, a.mean_y + dy * share, a.sum + b.sum + dx * dy * (a.count * share)};
  }
};

// The nodes in each array of a level, which is whole groups.
INLINE u64 level_size(u64 items) { return (items + FAN - 1) / FAN * FAN; }

template <class Summary> INLINE auto fold_range(const Summary& s, u32 from, u32 to) {
  typedef typename Summary::Node Node;
  const Node *prefixes = in_device_memory<Node>(s.tree.nodes), *below = nullptr;
  Node merged = Summary::none();
#pragma unroll 1
  for (u64 size = level_size(s.forest.count); from < to; size = level_size(size / FAN)) {
    const Node* const suffixes = prefixes + size;
    const u32 last = to - 1;
    if (from / FAN == last / FAN) {
      if (from % FAN == 0 || to % FAN == 0) return Summary::result(s.merge(merged, *(from % FAN ? suffixes + from : prefixes + last)));
#pragma unroll 1
      for (; from < to; from++) merged = s.merge(merged, below ? below[u64(from) * FAN] : s.leaf(from));
      break;
    }
    merged = s.merge(merged, s.merge(suffixes[from], prefixes[last]));
    from = from / FAN + 1;
    to = last / FAN;
    below = suffixes;
    prefixes = suffixes + size;
  }
  return Summary::result(merged);
}

// A cell has the flags of WARP rows in its low half, and in its high half the number of earlier flags.
// There is one for the row past the last too.
INLINE u32 flags_before(const u64* cells, u64 row) {
  const u64 cell = cells[row / WARP];
  return u32(cell >> 32) + __popc(u32(cell) & ~(ALL_LANES << row % WARP));
}

// After the cells comes a list of the flagged rows.
struct Flags {
  const u64* cells;
  const u32* rows;

  INLINE Flags(const Forest& forest, int summary)
      : cells(in_device_memory<u64>(forest.tree(summary).nodes)), rows(reinterpret_cast<const u32*>(cells + forest.count / WARP + 1)) {}

  INLINE u32 before(u64 row) const { return flags_before(cells, row); }
};
