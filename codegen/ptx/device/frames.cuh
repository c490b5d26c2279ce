// A source of sorted rows in which each row can see the others.
#pragma once
#include "build.cuh"
#include "column.cuh"
#include "ordering.cuh"

template <class State> struct Framed : Stored<State> {
  const Forest& forest;
  const i64 count;

  INLINE explicit Framed(const ColumnData& data) : Stored<State>(data), forest(*in_device_memory<Forest>(data.dictionary)), count(forest.count) {}

  template <int I> INLINE auto peek(i64 row) const { return this->template field<I>(u64(row) < u64(count) ? row : 0); }

  // The lanes of a warp have neighbouring rows, so they mostly load the same ones.
  template <int I, bool DESCENDING, bool PAST, class T> INLINE i64 seek(i64 from, i64 to, const T& sought) const {
    to = cut(to);
#pragma unroll 1
    for (from = cut(from); from < to;) {
      const i64 middle = (from + to) / 2;
      const auto key = this->template field<I>(middle), x = decltype(key)(sought);
      if ((DESCENDING != PAST ? less(x, key) : less(key, x)) != PAST) from = middle + 1;
      else to = middle;
    }
    return to;
  }

  template <class Summary> INLINE auto fold(int summary, i64 from, i64 to) const {
    return fold_range(Summary{{forest, forest.tree(summary)}}, u32(cut(from)), u32(cut(to)));
  }

  INLINE i64 count_flags(int summary, i64 from, i64 to) const {
    const Flags flags(forest, summary);
    return i64(flags.before(cut(to))) - flags.before(cut(lesser(from, to)));
  }

  // The reach op, for a summary that is flags.
  INLINE i64 find_flag(int summary, i64 from, i64 n) const {
    const Flags flags(forest, summary);
    const i64 before = flags.before(cut(from));
    if (n == 0 || (n > 0 ? n > flags.before(count) - before : n < -before)) return -1;
    return flags.rows[before + n - (n > 0)];
  }

  INLINE i64 below(int summary, i64 from, i64 to, i64 value) const { return Ordering(forest, summary).below(u32(cut(lesser(from, to))), u32(cut(to)), value); }

  INLINE i64 nth(int summary, i64 from, i64 to, i64 n) const { return Ordering(forest, summary).nth(u32(cut(lesser(from, to))), u32(cut(to)), n); }

  template <int I> INLINE Str join(Thread& thread, i64 from, i64 to, const Str& separator) const {
    return build<ONLY_JOINED>(thread, [&](Writer& out) {
      bool started = false;
#pragma unroll 1
      for (i64 row = cut(from); row < cut(to) && !out.is_too_long(ONLY_JOINED) && thread.proceeds(); row++) {
        if (!this->template field<I + 1>(row)) continue;
        if (started) out.put(separator);
        out.put(this->template field<I>(row));
        started = true;
      }
    });
  }

  // The reach op, for a total. It doubles the distance until it has enough rows, and then halves the step.
  INLINE i64 reach(int summary, i64 from, i64 n) const {
    from = cut(from);
    const i64 most = n > 0 ? count - from : from;
    if (n == 0 || n > most || n < -most) return -1;
    i64 too_near = 0, enough = -1;
#pragma unroll 1
    while (enough < 0 ? too_near < most : too_near + 1 < enough) {
      const i64 distance = enough < 0 ? lesser(2 * too_near + 1, most) : (too_near + enough) / 2;
      const i64 start = n > 0 ? from : from - distance;
      (fold<Total<i64>>(summary, start, start + distance) >= (n > 0 ? n : -n) ? enough : too_near) = distance;
    }
    return enough < 0 ? -1 : n > 0 ? from + enough - 1 : from - enough;
  }

 private:
  INLINE i64 cut(i64 row) const { return greater<i64>(lesser(row, count), 0); }
};
