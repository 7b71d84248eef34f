#include "experiments/structure/l2_sets_kernel.hpp"

#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"
#include "probes/cuda/launch/launch_record.cuh"

namespace cacheprobe::experiments::l2_sets {
namespace {

using namespace cuda;

struct ReadBackRecord {
  Job job;
  LaunchRecord launch;  // the checksum is what the timed lines held on the way out, less what they held on the way back
  std::uint32_t loads[latency_bins];
};

struct ReadBackArguments {
  ReadBackRecord* record;
  const char* arena;
  std::uint64_t line;
  std::uint32_t filled;
  std::uint32_t timed;
  std::uint32_t sm;
};

__device__ __forceinline__ std::uint32_t load_past_l1(const char* address) {
  std::uint32_t word = 0;
  asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
  return word;
}

// Nothing but the lines may pass through L2 meanwhile, so the counts stay in shared memory. A store there waits for its
// value, and so makes the barrier or the clock wait for the load.
__global__ void __launch_bounds__(block_threads, 1) read_back_lines(const ReadBackArguments arguments) {
  __shared__ std::uint32_t sinks[block_threads];
  __shared__ std::uint32_t loads[latency_bins];
  if (!takes_job(&arguments.record->job, arguments.sm)) return;
  record_start(&arguments.record->launch);
  volatile std::uint32_t* const sink = sinks + threadIdx.x;
  if (threadIdx.x < latency_bins) loads[threadIdx.x] = 0;
  const std::uint32_t first_timed = arguments.filled - arguments.timed;
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t line = threadIdx.x; line < arguments.filled; line += batch_lines) {
    const std::uint32_t word = load_past_l1(arguments.arena + line * arguments.line);
    *sink = word;
    sum += line < first_timed ? 0 : word;
    __syncthreads();
  }
#pragma unroll 1
  for (std::uint32_t end = arguments.filled; end > first_timed; end -= batch_lines) {
#pragma unroll 1
    for (std::uint32_t i = threadIdx.x / warp_lanes; i < batch_lines && threadIdx.x % warp_lanes == 0;
         i += block_warps) {
      const char* const address = arguments.arena + (end - 1 - i) * arguments.line;
      *sink = static_cast<std::uint32_t>(reinterpret_cast<std::uint64_t>(address));
      const std::uint32_t start = cycles32_now();
      const std::uint32_t word = load_past_l1(address);
      *sink = word;
      atomicAdd(loads + min((cycles32_now() - start) / bin_cycles, latency_bins - 1), 1);
      sum -= word;
    }
    __syncthreads();
  }
  record_end(&arguments.record->launch);
  add_to_checksum(&arguments.record->launch.checksum, sum);
  if (threadIdx.x < latency_bins) arguments.record->loads[threadIdx.x] = loads[threadIdx.x];
  if (threadIdx.x == 0) finish(&arguments.record->job, arguments.sm);
}

class CudaReadBackKernel final : public ReadBackKernel {
 public:
  explicit CudaReadBackKernel(Card& card) : card_(&card) {}

  std::optional<Histogram> read_back(const ReadBack& reads) override {
    record_.assign(1);
    card_->launch_for_one_sm(read_back_lines,
                             ReadBackArguments{record_.on_gpu(), card_->arena(), reads.line.count, reads.filled,
                                               reads.timed, static_cast<std::uint32_t>(reads.sm)});
    const ReadBackRecord record = record_.download().front();
    card_->track_longest_launch({&record.launch, 1});
    if (record.job.state != JobState::finished) return std::nullopt;
    if (record.launch.checksum != 0) throw std::runtime_error{"lines read back differently, so their timings are void"};
    return std::to_array(record.loads);
  }

 private:
  Card* card_;
  DeviceBuffer<ReadBackRecord> record_;
};

const KernelRegistration<ReadBackKernel, CudaReadBackKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::l2_sets
