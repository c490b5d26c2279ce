// Parses the records of JSON files.
#include "records.cuh"

extern "C" __global__ void __launch_bounds__(BLOCK) find(const TextArgs args) {
  find_records(
      args, [](const TextRun&) { return false; }, [](const TextFile&, const Str& text, i64 at) { return cell_SkipGap(text, at); },
      [](const TextFile&, const Str& text, i64 at) { return greater(json_End(text, at), at); });
}

extern "C" __global__ void __launch_bounds__(BLOCK) parse(const TextArgs args) {
  parse_records(args, [](const TextRecord& record, const TextFile& file, const Str& text, i64 start) {
#pragma unroll 1
    for (u64 i = 0; i < file.column_count; i++) {
      const TextColumn& column = file.columns[i];
      const i64 at = json_Find(text, start, column.pointer.str());
      const auto found = cell_JSONText(column.kind, text, at);
      const Str value = found.r2 ? record.spell([&](Writer& out) { cell_AppendJSONText(out, column.kind, text, at); }) : found.r0;
      record.put(column, value, found.r1);
    }
  });
}
