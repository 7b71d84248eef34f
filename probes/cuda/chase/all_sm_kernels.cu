// The parts of a trial that run on every SM. They share a module to save compile time, but not the trial kernel's: on
// sm_90, ptxas counts 1 KiB of shared memory for every kernel of a module in which one uses dynamic shared memory.

#include "probes/cuda/chase/trial_kernels.hpp"
#include "probes/cuda/launch/launch_record.cuh"
#include "probes/cuda/stream/stream.cuh"

namespace cacheprobe::cuda {
namespace {

// Loads in flight for each thread: enough to fill DRAM's pipeline with one block per SM.
constexpr std::uint32_t depth = 4;

__global__ void __launch_bounds__(block_threads, 1) run_stream(const StreamArguments arguments) {
  record_start(arguments.record);
  // The readers of one share lie all through the grid, and at no fixed period: neighbouring blocks, and blocks a round
  // of the GPCs apart, often run in the same partition of the L2.
  const std::uint32_t shares = gridDim.x / arguments.readers_per_byte;
  const std::uint32_t first = threadIdx.x + (blockIdx.x + blockIdx.x / shares) % shares * block_threads;
  const std::uint32_t step = shares * block_threads;
  add_to_checksum(&arguments.record->stream_checksum, stream<depth>(arguments.params, first, step));
  record_end(arguments.record);
}

__global__ void link_rings(const LinkParams* rings) {
  const LinkParams params = rings[blockIdx.y];
  const std::uint32_t nodes = params.ring.nodes();
  for (std::uint32_t position = blockIdx.x * blockDim.x + threadIdx.x; position < nodes;
       position += gridDim.x * blockDim.x) {
    auto* node =
        reinterpret_cast<std::uint64_t*>(params.memory + link_address(params.ring, position, params.hop).count);
    *node = (params.origin + link_address(params.ring, position + params.hop, params.hop).count) >> params.shift;
  }
}

}  // namespace

const void* stream_kernel() { return reinterpret_cast<const void*>(run_stream); }
const void* link_kernel() { return reinterpret_cast<const void*>(link_rings); }

}  // namespace cacheprobe::cuda
