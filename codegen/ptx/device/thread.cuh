// How a pipeline's kernel walks its rows, reports failures, and stops and resumes when its state
// is full.
//
// Within a row's body, lanes must not wait for a subset of their warp, as by __syncwarp(__activemask()). They part and meet in
// ever different subsets there, some spin on what another holds, and a real GPU can then hang. The simulated one does not show that.
#pragma once
#include "launch.cuh"
#include "record.cuh"
#include "scratch.cuh"
#include "tile.cuh"

// Whether a row can stall after some of its effects, which resuming must then skip. The last is for a kernel whose warps share long series.
enum Resume { FROM_ROW_START, FROM_EFFECT, FROM_SHARED_EFFECT };

class Thread {
 public:
  const Launch& launch;
  Scratch scratch;

  INLINE Thread(const Launch& launch, Resume resume) : launch(launch), counts_effects(resume != FROM_ROW_START), shares(resume == FROM_SHARED_EFFECT) {
    start = launch.resuming ? launch.cursors[grid_thread()] : Cursor{};
    launch.cursors[grid_thread()].segment = FINISHED;
    if (shares) {
      wants_help = start.step >> WANTS_HELP_SHIFT;
      helped = u8(start.step >> HELPED_SHIFT);
      start.step = u16(start.step);
    }
  }

  INLINE ~Thread() {
    if (threadIdx.x % WARP == 0 && walked) atomicAdd(&launch.status->walked, u64(walked));
  }

  // Calls body for each segment that this warp has yet to finish.
  template <class Body> INLINE void each_segment(Body body) {
    for (; start.segment < launch.segment_count && !halted; start = Cursor{start.segment + 1, 0, 0, 0}) body();
  }

  INLINE const Segment& segment() const {
    return *reinterpret_cast<const Segment*>(launch.segments + start.segment * launch.segment_words);
  }

  INLINE const ColumnData& column(int index) const { return reinterpret_cast<const ColumnData*>(&segment() + 1)[index]; }

  INLINE i64 position(u64 row) const { return i64(segment().position + row); }

  // Calls body for each of this warp's tiles of the segment.
  template <class Body> INLINE void each_tile(Body body) {
    const u64 end = segment().end, stride = grid_size() / WARP * launch.tile_rows;
    const u32 block = (blockIdx.x + gridDim.x - u32(segment().first_block)) % gridDim.x;
    u64 first = segment().begin + (block * BLOCK + threadIdx.x) / WARP * launch.tile_rows + start.tile * stride;
    for (; first < end && !halted; first += stride, start.tile++, start.step = 0) {
      Tile tile(first, u32(lesser(end - first, launch.tile_rows)));
      body(tile);
    }
  }

  // Calls body for this thread's share of the rows that a tile has kept. A warp goes in step, and stops as one.
  template <class Body> INLINE void each_row(const Tile& tile, Body body) {
    if (start.step) walked -= tile.rows_before(start.step);
#pragma unroll 1
    for (; start.step < tile.steps(); start.step++, start.effects = 0) {
      do {
        effects = 0;
        scratch.clear();
        u32 place = tile.place(start.step);
        if (shares && helped) place = __shfl_sync(ALL_LANES, place, helped - 1);
        if (tile.has(place) && start.effects != FINISHED) body(tile.row(place));
        if (__any_sync(ALL_LANES, stalled | !proceeds())) return halt(tile);
      } while (shares && helps_next());
    }
    walked += tile.rows();
  }

  // These give the turns of a series that this thread takes. A long one waits until the step's other rows are done.
  // The whole warp then runs its row again, for that series alone.
  INLINE i64 first_turn(i64 count) {
    constexpr i64 LONG_SERIES = 1024;
    if (count <= LONG_SERIES) return helped ? count : 0;
    if (helped) return threadIdx.x % WARP;
    wants_help = true;
    return count;
  }

  INLINE i64 turn_stride() const { return helped ? WARP : 1; }

  // Counts an iteration of a loop, and is false once the query has been cancelled. The flag is across the
  // link, so most launches end before they first look at it.
  INLINE bool proceeds() {
    if (iterations < POLL_INTERVAL - 1) return ++iterations;
    if (iterations < POLL_INTERVAL) iterations = load_fresh(launch.cancelled) ? POLL_INTERVAL : 0;
    return iterations == 0;
  }

  // Like proceeds, for an iteration that has gone over so many bytes. Short ones are not counted, since they add up to linear time.
  INLINE bool proceeds_after(u32 bytes) {
    constexpr u32 BYTES_PER_ITERATION = 64;
    if (bytes < BYTES_PER_ITERATION) return true;
    if (iterations < POLL_INTERVAL) iterations = lesser(iterations + bytes / BYTES_PER_ITERATION, POLL_INTERVAL - 1);
    return proceeds();
  }

  INLINE bool stops(u32 bytes) { return !proceeds_after(bytes); }

  INLINE bool is_cancelled() const { return iterations == POLL_INTERVAL; }

  INLINE void fail(u32 number) const {
    if (load_fresh(&launch.status->failure) < ~u64(number)) atomicMax(&launch.status->failure, ~u64(number));
  }

  // An effect is run only if due, and is then marked done, unless it stalls.
  INLINE bool due() const { return !counts_effects || effects >= start.effects; }
  INLINE void done() { effects++; }

  // Starts a run of at most count effects, and is false if a stall came after all of them.
  INLINE bool any_due(u32 count) {
    if (counts_effects) effects = (effects / count + 1) * count;
    return !counts_effects || effects + count > start.effects;
  }

  // Gives the row up until the host has made room. The caller returns from the row's body.
  INLINE void stall(u64 need) {
    stalled = true;
    if (!(load_fresh(&launch.status->needs) & need)) atomicOr(&launch.status->needs, need);
  }

  INLINE bool has_stalled() const { return stalled; }

  // Waits a moment for another thread's insertion, unless the state is full. Thousands could
  // otherwise try that insertion and fail, one after another. Returns false if it stalled.
  INLINE bool wait_for_insertion() {
    __nanosleep(20);
    stalled = load_fresh(&launch.status->needs) != 0;
    return !stalled;
  }

  // Copies a record's long strings into the sink's arena. Returns false if it stalled.
  template <class R> INLINE bool adopt(R& record) {
    u64 size = 0;
    R::visit([&](int w) { size += read_words<Str>(record.words + w).room(); }, [](int) {});
    if (size == 0 || launch.sink.borrows) return true;
    u64 at = atomicAdd(&launch.status->arena_used, size);
    if (at + size > launch.sink.arena_size) {
      atomicMax(&launch.status->largest_refused, size);
      stall(NEEDS_ARENA);
      return false;
    }
    R::visit([&](int w) { at += move_text(record.words + w, launch.sink.arena + at); }, [](int) {});
    return true;
  }

  // Returns the index of a new row of the sink, which is beyond its capacity if it stalled.
  INLINE u64 reserve_row() {
    const u64 index = atomicAdd(&launch.status->rows, 1ull);
    if (index >= launch.sink.capacity) stall(NEEDS_ROWS);
    return index;
  }

  // Moves the string in these words, unless it is inline, and returns how many bytes that took.
  INLINE static u32 move_text(u64* words, u8* to) {
    const Str s = read_words<Str>(words);
    if (s.is_inline()) return 0;
#pragma unroll 1
    for (u32 i = 0; i < s.size(); i += 8) *reinterpret_cast<u64*>(to + i) = load_unaligned(s.address() + i);
    words[1] = reinterpret_cast<u64>(to);
    return s.room();
  }

 private:
  static constexpr u32 FINISHED = ~0u, POLL_INTERVAL = 1 << 14;
  // A cursor's step also holds these.
  static constexpr u32 HELPED_SHIFT = 16, WANTS_HELP_SHIFT = 24;

  // Moves on to the next lane that has a long series, if there is one.
  INLINE bool helps_next() {
    const u64 waiting = u64(__ballot_sync(ALL_LANES, wants_help)) >> helped;
    helped = waiting ? helped + __ffsll(waiting) : 0;
    wants_help = wants_help && waiting;
    start.effects = 0;
    return waiting;
  }

  INLINE void halt(const Tile& tile) {
    walked += tile.rows_before(start.step + 1);
    start.effects = !stalled ? FINISHED : counts_effects ? greater(effects, start.effects) : 0;
    launch.cursors[grid_thread()] = start;
    if (shares) launch.cursors[grid_thread()].step |= helped << HELPED_SHIFT | u32(wants_help) << WANTS_HELP_SHIFT;
    halted = true;
  }

  const bool counts_effects, shares;
  Cursor start;  // of the current row
  u32 effects = 0, walked = 0, iterations = 0;
  u32 helped = 0;  // the lane whose row the warp is running, from 1
  bool stalled = false, halted = false, wants_help = false;
};
