// Reports the pages that nvCOMP could not decompress.
#include "block.cuh"

struct ZstdCheckArgs {
  u64 pages;
  const u64 *target_sizes, *written, *owners;
  const u32* statuses;
  DecodeStatus* status;
};

extern "C" __global__ void __launch_bounds__(BLOCK) check_zstd(const ZstdCheckArgs args) {
  for (u64 i = grid_thread(); i < args.pages; i += grid_size()) {
    if (args.statuses[i] || args.written[i] != args.target_sizes[i]) args.status->report(args.owners[i], BAD_COMPRESSION);
  }
}
