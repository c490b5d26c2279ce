// Parses the records of CSV files.
#include "records.cuh"

#define DIALECT(f) f.delimiter, f.quote, f.escape, f.remark, bool(f.trims), f.nulls.str(), bool(f.quotes_nulls)

// Notes each line as a record. Every record starts a line, so that is right if there are no more lines than records.
INLINE bool note_lines(const TextArgs& args, const TextRun& run) {
  const u32 lane = threadIdx.x % WARP;
  const bool skips_empty_lines = run.file->skips_empty_lines;
  u64 lines = 0;
  for (u64 at = lane; at - lane < run.text.size; at += WARP) {
    bool is_start = false;
    if (at < run.text.size) {
      const u8 before = at == 0 ? '\n' : run.text.bytes[at - 1], own = run.text.bytes[at];
      is_start = cell_endsLine(before) && !(skips_empty_lines ? cell_endsLine(own) : before == '\r' && own == '\n');
    }
    const u32 starts = __ballot_sync(ALL_LANES, is_start);
    if (is_start) note_start(args, run, lines + __popc(starts & ((1u << lane) - 1)), at);
    lines += __popc(starts);
  }
  return lines == run.skip + run.rows;
}

extern "C" __global__ void __launch_bounds__(BLOCK) find(const TextArgs args) {
  find_records(
      args, [&](const TextRun& run) { return note_lines(args, run); },
      [](const TextFile& file, const Str& text, i64 at) { return file.skips_empty_lines ? cell_SkipEmptyLines(text, at) : at; },
      [](const TextFile& file, const Str& text, i64 at) { return cell_SkipRecord(DIALECT(file), text, at); });
}

extern "C" __global__ void __launch_bounds__(BLOCK) parse(const TextArgs args) {
  parse_records(args, [](const TextRecord& record, const TextFile& file, const Str& text, i64 start) {
    i64 field = -1, end = start - 1;
    Str value{};
    bool is_null = true;
#pragma unroll 1
    for (u64 i = 0; i < file.column_count; i++) {
      const TextColumn& column = file.columns[i];
      if (i64(column.field) > field) {
        const auto found = cell_FieldAfter(DIALECT(file), text, end, i64(column.field) - field, field < 0);
        field = column.field, end = found.r1, is_null = found.r2;
        value = found.r3 ? record.spell([&](Writer& out) { cell_AppendUnescaped(out, DIALECT(file), found.r0); }) : found.r0;
      }
      record.put(column, value, is_null);
    }
  });
}
