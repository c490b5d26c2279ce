// What the parsers of CSV and JSON share. Their scalar work is generated from internal/scalar/cell.
// The host has checked the records, and has cut them into runs whose rows it has counted.
#pragma once
#include "block.cuh"
#include "cell.gen.cuh"
#include "storage.cuh"

// Bytes of a constant.
struct TextConstant {
  const u8* bytes;
  u64 size;

  INLINE Str str() const { return make_str(load_unaligned(bytes), size > 8 ? load_unaligned(bytes + 8) : 0, u32(size), bytes); }
};
HOST_STRUCT(TextConstant, 16);

// One that is read of a file. The members from kind to layout are a cell.Rule.
struct TextColumn {
  u64 field;  // its place in a CSV record
  TextConstant pointer;  // its path in a JSON record
  i64 kind, scale;
  u64 least_low, least_high, greatest_low, greatest_high;
  u64 point, group;
  TextConstant layout;
  flag64 is_string, is_single;

  void* values;
  u64 width;
  u8* valid;  // null if a NULL is an error
};
HOST_STRUCT(TextColumn, 144);

// The members from delimiter to quotes_nulls are a CSV file's cell.Dialect. Its columns are in the order of their fields.
struct TextFile {
  u64 delimiter, quote, escape, remark;
  flag64 trims;
  TextConstant nulls;
  flag64 quotes_nulls, skips_empty_lines;
  const TextColumn* columns;
  u64 column_count;
};
HOST_STRUCT(TextFile, 88);

// Records that follow one another. The pass has so many rows of them, from first_row on, after the first skip.
struct TextRun {
  const TextFile* file;
  TextConstant text;
  u64 skip, rows, first_row;
  u64 span;
};
HOST_STRUCT(TextRun, 56);

struct TextStatus {
  bits64 bad_span;  // the complement of the first that has a bad value
  u64 scratch_needed;
};
HOST_STRUCT(TextStatus, 16);

struct TextArgs {
  const TextRun* runs;
  u64 run_count;
  u32* starts;  // of each of the pass's rows, within its run
  u64 first, end;  // the rows of the piece
  u8* scratch;  // for strings that are no part of the text
  u64 scratch_size;
  TextStatus* status;
  DecodeStatus* decode_status;
};
HOST_STRUCT(TextArgs, 72);

// Takes a record's number in its run.
INLINE void note_start(const TextArgs& args, const TextRun& run, u64 record, u64 at) {
  if (record >= run.skip && record < run.skip + run.rows) args.starts[run.first_row + record - run.skip] = u32(at);
}

// A warp takes each run. All its lanes call shortcut, which is true if it has noted the starts. Else one lane goes through the run,
// since several would wait for each other's branches. record_at moves past what lies before a record, and record_end past the record.
template <class Shortcut, class RecordAt, class RecordEnd>
INLINE void find_records(const TextArgs& args, Shortcut shortcut, RecordAt record_at, RecordEnd record_end) {
  for (u64 i = grid_thread() / WARP; i < args.run_count; i += grid_size() / WARP) {
    const TextRun run = args.runs[i];
    const bool is_noted = shortcut(run);
    __syncwarp();
    if (!is_noted && threadIdx.x % WARP == 0) {
      const Str text = run.text.str();
      i64 at = 0;
      for (u64 record = 0; record < run.skip + run.rows; record++) {
        at = record_at(*run.file, text, at);
        note_start(args, run, record, at);
        at = record_end(*run.file, text, at);
      }
    }
  }
}

// One row of a piece, as it is parsed.
struct TextRecord {
  const TextArgs& args;
  const TextRun& run;
  u32 index;

  // Returns the string that write(Writer&) puts. If the scratch space runs out, the host parses the piece again with more.
  template <class Write> INLINE Str spell(Write write) const {
#pragma unroll 1
    for (u64* room = nullptr;;) {
      Writer out(room);
      write(out);
      const Str s = out.finish();
      if (room || s.is_inline()) return s;
      const u64 taken = atomicAdd(&args.status->scratch_needed, u64(s.room()));
      if (taken + s.room() > args.scratch_size) return Str{};
      room = reinterpret_cast<u64*>(args.scratch + taken);
    }
  }

  INLINE void put(const TextColumn& c, const Str& text, bool is_null) const {
    i128 value = is_null ? 0 : wide(text.tail, text.head);
    bool is_bad = false;
    if (!c.is_string && !is_null) {
      const auto parsed = cell_Parse(c.kind, c.scale, c.least_low, c.least_high, c.greatest_low, c.greatest_high, c.point, c.group, c.layout.str(), text);
      value = c.is_single ? i128(__float_as_uint(f32(__longlong_as_double(parsed.r0)))) : wide(parsed.r1, parsed.r0);
      is_null = !parsed.r2;
      is_bad = parsed.r3;
    }
    put_value(c.values, u32(c.width), index, value);
    if (c.valid) c.valid[index] = !is_null;
    if (is_null) args.decode_status->has_nulls = 1;
    if (is_bad || (is_null && !c.valid)) atomicMax(&args.status->bad_span, ~run.span);
  }
};

// A block takes a run, and a thread each of its records that the piece has.
template <class Parse> INLINE void parse_records(const TextArgs& args, Parse parse) {
  const TextRun run = args.runs[blockIdx.x];
  const Str text = run.text.str();
  const u64 end = lesser(run.first_row + run.rows, args.end);
  for (u64 row = greater(run.first_row, args.first) + threadIdx.x; row < end; row += BLOCK) {
    parse(TextRecord{args, run, u32(row - args.first)}, *run.file, text, i64(args.starts[row]));
  }
}
