// Parses the records of CSV files.
#include "records.cuh"

#define DIALECT(f) f.delimiter, f.quote, f.escape, f.remark, bool(f.trims), f.nulls.str(), bool(f.quotes_nulls)

extern "C" __global__ void __launch_bounds__(BLOCK) find(const TextArgs args) {
  find_records(
      args, [](const TextFile& file, const Str& text, i64 at) { return file.skips_empty_lines ? cell_SkipEmptyLines(text, at) : at; },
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
