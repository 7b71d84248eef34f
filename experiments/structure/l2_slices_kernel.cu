#include "experiments/structure/l2_slices_kernel.hpp"

#include <algorithm>

#include "experiments/structure/l2_partitions_kernel.hpp"
#include "experiments/structure/timed_atomic.cuh"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::l2_slices {
namespace {

using namespace cuda;

constexpr std::uint32_t no_role = ~0U;
constexpr std::uint32_t no_target = ~0U;

// A crowding warp looks whether it may stop after this many adds.
constexpr std::uint32_t adds_per_turn = 2;
constexpr std::uint32_t queue_forming_cycles = 2'000;
constexpr std::uint32_t most_crowding_cycles = 4'000'000;

// The first words of a launch's results. The cycles of the lines follow.
enum CrowdWord : std::uint8_t { crowding, timers_done, gave_up, atomic_sum, first_line };

struct CrowdArguments {
  char* page;
  const std::uint32_t* roles;  // by SM id: the SM's place in the crowd's list
  const std::uint32_t* lines;
  std::uint32_t* results;
  std::uint32_t line_count;
  std::uint32_t crowding_sms;
  std::uint32_t timing_sms;
  std::uint32_t target;
  std::uint32_t zero;  // which the compiler must not know
};

// Whether to go on waiting until a word of the results reaches `wanted`.
__device__ __forceinline__ bool waits_for(std::uint32_t* results, CrowdWord word, std::uint32_t wanted,
                                          std::uint32_t start) {
  if (*static_cast<volatile std::uint32_t*>(results + word) >= wanted) return false;
  if (cycles32_now() - start < most_crowding_cycles) return true;
  results[gave_up] = 1;
  return false;
}

// Integer adds to one word are combined within a warp, but float adds reach the slice one by one.
__device__ __forceinline__ void crowd_target(const CrowdArguments& arguments, std::uint32_t start) {
  char* const word = arguments.page + arguments.target + sizeof(float) + (threadIdx.x & arguments.zero);
  if (threadIdx.x == 0) atomicAdd(arguments.results + crowding, 1);
  do {
#pragma unroll
    for (std::uint32_t add = 0; add < adds_per_turn; ++add)
      asm volatile("red.global.add.f32 [%0], %1;" ::"l"(word), "f"(1.0F) : "memory");
  } while (waits_for(arguments.results, timers_done, arguments.timing_sms, start));
}

__global__ void crowd_slice(const CrowdArguments arguments) {
  extern __shared__ volatile std::uint32_t crowd_sink[];
  const std::uint32_t role = arguments.roles[this_sm()];
  const std::uint32_t start = cycles32_now();
  const std::uint32_t crowding_sms = arguments.target == no_target ? 0 : arguments.crowding_sms;
  if (role < crowding_sms) return crowd_target(arguments, start);
  if (role < arguments.crowding_sms || role == no_role || threadIdx.x != 0) return occupy_sm_briefly();

  while (waits_for(arguments.results, crowding, crowding_sms, start)) {
  }
  for (const std::uint32_t began = cycles32_now(); cycles32_now() - began < queue_forming_cycles;) {
  }
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t i = role - arguments.crowding_sms; i < arguments.line_count; i += arguments.timing_sms) {
    // The median of three: the first may miss in L2, and any one may slip through the queue.
    const std::uint32_t line = arguments.lines[i];
    const std::uint32_t a = time_atomic(arguments.page, line, arguments.zero, crowd_sink, sum);
    const std::uint32_t b = time_atomic(arguments.page, line, arguments.zero, crowd_sink, sum);
    const std::uint32_t c = time_atomic(arguments.page, line, arguments.zero, crowd_sink, sum);
    arguments.results[first_line + i] = max(min(a, b), min(max(a, b), c));
  }
  atomicAdd(arguments.results + atomic_sum, sum);
  atomicAdd(arguments.results + timers_done, 1);
}

class CudaCrowdKernel final : public CrowdKernel {
 public:
  explicit CudaCrowdKernel(Card& card) : card_(&card) {}

  void prepare(const Crowd& crowd) override {
    std::vector<std::uint32_t> roles(static_cast<std::size_t>(card_->device().sm_ids.back()) + 1, no_role);
    std::uint32_t role = 0;
    for (const int sm : crowd.sms) roles.at(static_cast<std::size_t>(sm)) = role++;
    roles_.upload(roles);
    lines_.upload(crowd.lines);
    config_ = card_->config_for_each_sm(reinterpret_cast<const void*>(crowd_slice), crowd.warps * warp_lanes);
    arguments_.page = card_->aligned_arena(l2_partitions::page);
    arguments_.roles = roles_.on_gpu();
    arguments_.lines = lines_.on_gpu();
    arguments_.line_count = static_cast<std::uint32_t>(crowd.lines.size());
    arguments_.crowding_sms = crowd.crowding_sms;
    arguments_.timing_sms = role - crowd.crowding_sms;
    check(cudaMemsetAsync(arguments_.page, atomic_fill_byte, l2_partitions::page.count));
  }

  std::optional<std::vector<double>> time_lines(std::optional<std::uint32_t> target) override {
    results_.assign(first_line + arguments_.line_count);
    arguments_.results = results_.on_gpu();
    arguments_.target = target.value_or(no_target);
    card_->launch(config_, arguments_);
    const std::vector<std::uint32_t> results = results_.download();
    std::vector<double> cycles(results.begin() + first_line, results.end());
    if (results[gave_up] != 0 || results[timers_done] != arguments_.timing_sms || std::ranges::count(cycles, 0) > 0)
      return std::nullopt;
    if (results[atomic_sum] != 3 * arguments_.line_count * atomic_fill_word)
      throw std::runtime_error{"atomics returned the wrong values, so their timings are void"};
    return cycles;
  }

 private:
  Card* card_;
  LaunchConfig config_;
  CrowdArguments arguments_{};
  DeviceBuffer<std::uint32_t> roles_;
  DeviceBuffer<std::uint32_t> lines_;
  DeviceBuffer<std::uint32_t> results_;
};

const KernelRegistration<CrowdKernel, CudaCrowdKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::l2_slices
