#include "experiments/sizes/tlb_kernel.hpp"

#include "probes/cuda/batch/walk_checks.hpp"
#include "probes/cuda/chase/load_global.cuh"
#include "probes/cuda/chase/walk.cuh"
#include "probes/cuda/driver/aliased_memory.hpp"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::tlb {
namespace {

using namespace cuda;

// By each thread of the block, all at once. Together they fill a TLB of several thousand entries ten times over.
constexpr std::uint32_t warming_loads = 48;

// So few that their misses do not queue.
constexpr std::uint32_t timing_warps = 16;
constexpr std::uint32_t warmup_loads = 3 * loads_per_chunk;
constexpr std::uint32_t timed_loads = 1024;

struct ScatterJob {
  Job job;
  Scatter scatter;
  std::uint32_t wrong_words;
  LaneRecord lanes[timing_warps];
};

struct ScatterArguments {
  char* memory;
  ScatterJob* job;
  std::uint32_t sm;
};

// What a load should find: enough to show a load from the wrong line, and little enough to add to an address.
constexpr std::uint64_t word_of(const Scatter& scatter, std::uint32_t load) {
  return sizeof(std::uint64_t) * (1 + scatter.line_of(load) % 8);
}

constexpr std::uint32_t first_load_of(std::uint32_t warp) { return warming_loads * block_threads + warp * timed_loads; }

__global__ void __launch_bounds__(block_threads, 1) scatter_loads(const ScatterArguments arguments) {
  if (!takes_job(&arguments.job->job, arguments.sm)) return;
  const Scatter scatter = read_uncached(&arguments.job->scatter);
  const auto line = [&](std::uint32_t load) {
    return reinterpret_cast<std::uint64_t*>(arguments.memory + scatter.offset_of(load));
  };
  for (std::uint32_t load = threadIdx.x; load < scatter.lines; load += block_threads)
    __stcg(line(load), word_of(scatter, load));
  __threadfence();
  __syncthreads();
  std::uint32_t wrong_words = 0;
#pragma unroll 8
  for (std::uint32_t i = 0; i < warming_loads; ++i) {
    const std::uint32_t load = i * block_threads + threadIdx.x;
    wrong_words += __ldcg(line(load)) != word_of(scatter, load) ? 1 : 0;
  }
  if (__syncthreads_or(static_cast<int>(wrong_words)) != 0) {
    arguments.job->wrong_words = 1;
  } else if (const std::uint32_t warp = threadIdx.x / warp_lanes;
             threadIdx.x % warp_lanes == 0 && warp < timing_warps) {
    // Each address is worked out while the load before it is in flight, and only then made to depend on that load.
    std::uint32_t load = first_load_of(warp);
    auto address_less_word = reinterpret_cast<std::uint64_t>(line(load));
    timed_walk<std::uint64_t>(&arguments.job->lanes[warp], warmup_loads, timed_loads, [&](std::uint64_t word) {
      word = load_global<Path::l2>(address_less_word + word);
      const std::uint64_t expected = word_of(scatter, load);
      address_less_word = reinterpret_cast<std::uint64_t>(line(++load)) - expected;
      asm volatile("" : "+l"(address_less_word));
      return word;
    });
  }
  __syncthreads();
  if (threadIdx.x == 0) finish(&arguments.job->job, arguments.sm);
}

class CudaAliasKernel final : public AliasKernel {
 public:
  explicit CudaAliasKernel(Card& card) : card_(&card) {}

  Bytes map(Bytes size, Bytes span) override {
    memory_ = AliasedMemory::map(size, span);
    return memory_ ? span : 0_B;
  }

  void unmap() noexcept override { memory_.reset(); }

  std::optional<Cycles> time_loads(int sm, const Scatter& scatter) override {
    ScatterJob job{};
    job.scatter = scatter;
    job_.assign(1, job);
    card_->launch_for_one_sm(scatter_loads,
                             ScatterArguments{memory_->start(), job_.on_gpu(), static_cast<std::uint32_t>(sm)});
    job = job_.download().front();

    if (job.job.state != JobState::finished) return std::nullopt;
    if (job.wrong_words != 0) throw std::runtime_error{"two mappings of one allocation held different data"};
    double cycles = 0;
    for (std::uint32_t warp = 0; warp < timing_warps; ++warp) {
      const LaneRecord& lane = job.lanes[warp];
      verify_final_node(lane.node, word_of(scatter, first_load_of(warp) + warmup_loads + timed_loads - 1));
      if (was_briefly_preempted(lane, 1)) return std::nullopt;
      cycles += static_cast<double>(lane.cycles);
    }
    return Cycles{cycles / (timing_warps * timed_loads)};
  }

 private:
  Card* card_;
  std::unique_ptr<AliasedMemory> memory_;
  DeviceBuffer<ScatterJob> job_;
};

const KernelRegistration<AliasKernel, CudaAliasKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::tlb
