// How a pipeline's kernel walks its rows, reports failures, and stops and resumes when its state
// is full. runtime/internal/gpu/abi.go mirrors the structs.
#pragma once
#include "record.cuh"

// What a state ran out of.
constexpr u64 NEEDS_ROWS = 1, NEEDS_ARENA = 2, NEEDS_HASH = 4;

// The host writes this before a launch, and reads it after.
struct Status {
  u64 failure;  // the complement of the first fail op's number that fired, or 0
  u64 needs;
  u64 rows;        // reserved, so perhaps more than there is room for
  u64 arena_used;  // likewise
  u64 largest_refused;
  u64 steps;  // of a row for each lane of a warp
  // Of a table. The better value is the greater unsigned one, and zero is the worst.
  u64 least_key, greatest_key;
};

// The memory of the state that a pipeline writes.
struct Sink {
  u64* rows;
  u64 capacity;
  u8* arena;
  u64 arena_size;
  u64 borrows;  // strings outlive the state, so need no copy

  u64* slots;  // of groups
  u64 slot_mask;
  u64 hash_mask;
  u64 direct_slots;  // if not 0, each key from the least has a slot of its own, after one for NULL
  u64 least_direct_key;
  u64 settled;       // groups from before this launch
  u64 local_groups;  // how many each block accumulates in shared memory,
  u64 replicas;      // and in how many copies

  const u64* cutoff;  // of rows: if set, only those that sort before it are wanted
};

struct ColumnData {
  const void* values;
  const u8* valid;
  const u64* dictionary;
};

// A range of rows, followed in memory by a ColumnData for each column.
struct Segment {
  u64 begin, end;
  u64 first_block;
  u64 position;  // of row 0
};

// Where a thread stopped.
struct Cursor {
  u32 segment, tile, step, effects;
};

struct Launch {
  Status* status;
  const u64* segments;
  u64 segment_count, segment_words;
  Cursor* cursors;
  u64 resuming;
  Sink sink;
};

// Whether a row can stall after some of its effects, which resuming must then skip.
enum Resume { FROM_ROW_START, FROM_EFFECT };

class Thread {
 public:
  // A thread takes this many neighbouring rows in turn, so that one trip to memory serves them all.
  static constexpr u32 RUN = 4;
  static constexpr u64 TILE = BLOCK * RUN;

  const Launch& launch;

  INLINE Thread(const Launch& launch, Resume resume) : launch(launch), counts_effects(resume == FROM_EFFECT) {
    start = launch.resuming ? launch.cursors[grid_thread()] : Cursor{};
    launch.cursors[grid_thread()].segment = FINISHED;
  }

  INLINE ~Thread() {
    if (threadIdx.x % WARP == 0 && steps) atomicAdd(&launch.status->steps, u64(steps));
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

  // Calls body for this thread's rows of the segment. A warp goes in step, and stops as one.
  template <class Body> INLINE void each_row(Body body) {
    const u64 end = segment().end, stride = gridDim.x * TILE;
    const u32 lane = threadIdx.x % WARP, block = (blockIdx.x + gridDim.x - u32(segment().first_block)) % gridDim.x;
    u64 first = segment().begin + block * TILE + (threadIdx.x - lane) * RUN + start.tile * stride;
    for (; first < end; first += stride, start.tile++, start.step = 0) {
#pragma unroll 1
      for (; start.step < RUN; start.step++, start.effects = 0) {
        const u64 row = first + lane * RUN + start.step;
        effects = 0;
        steps++;
        if (row < end && start.effects != FINISHED) body(row);
        if (__any_sync(ALL_LANES, stalled)) return halt();
      }
    }
  }

  INLINE void fail(u32 number) const {
    if (load_fresh(&launch.status->failure) < ~u64(number)) atomicMax(&launch.status->failure, ~u64(number));
  }

  // An effect is run only if due, and is then marked done, unless it stalls.
  INLINE bool due() const { return !counts_effects || effects >= start.effects; }
  INLINE void done() { effects++; }

  // Gives the row up until the host has made room. The caller returns from the row's body.
  INLINE void stall(u64 need) {
    stalled = true;
    if (!(load_fresh(&launch.status->needs) & need)) atomicOr(&launch.status->needs, need);
  }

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
    for (u32 i = 0; i < s.size(); i += 8) *reinterpret_cast<u64*>(to + i) = load_unaligned(s.address() + i);
    words[1] = reinterpret_cast<u64>(to);
    return s.room();
  }

 private:
  static constexpr u32 FINISHED = ~0u;

  INLINE void halt() {
    start.effects = !stalled ? FINISHED : counts_effects ? greater(effects, start.effects) : 0;
    launch.cursors[grid_thread()] = start;
    halted = true;
  }

  const bool counts_effects;
  Cursor start;  // of the current row
  u32 effects = 0, steps = 0;
  bool stalled = false, halted = false;
};
