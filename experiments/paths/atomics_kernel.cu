#include "experiments/paths/atomics_kernel.hpp"

#include "probes/cuda/chase/walk.cuh"
#include "probes/cuda/launch/draws.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"
#include "probes/cuda/launch/launch_record.cuh"
#include "probes/cuda/launch/launch_timer.hpp"

namespace cacheprobe::experiments::atomics {
namespace {

using namespace cuda;

struct AddArguments {
  LaunchRecord* record;
  void* counters;
  std::uint32_t count;
  std::uint32_t rounds;
  std::uint32_t salt;
  std::uint32_t one;  // the compiler must not know it, or it would merge a warp's adds to one counter
};

template <typename Number>
__device__ __forceinline__ void add_at_random(Number* counters, const AddArguments& arguments) {
  Draws draws{arguments.salt};
  const auto one = static_cast<Number>(arguments.one);
  record_start(arguments.record);
#pragma unroll 4
  for (std::uint32_t round = 1; round < arguments.rounds; ++round)
    atomicAdd(counters + draws.below(arguments.count), one);
  // An add that returns nothing may still be queued when its thread goes on. The last one queues behind them, and the
  // thread waits for its result. A fence would do too, but ptxas then makes every add return.
  wait_for(static_cast<std::uint32_t>(atomicAdd(counters + draws.below(arguments.count), one)));
  record_end(arguments.record);
}

// Adds the counters to the checksum, and leaves them at zero.
template <typename Number>
__device__ __forceinline__ void collect(Number* counters, const AddArguments& arguments, std::uint32_t first,
                                        std::uint32_t step) {
  std::uint32_t sum = 0;
  for (std::uint32_t i = first; i < arguments.count; i += step) {
    sum += static_cast<std::uint32_t>(counters[i]);
    counters[i] = 0;
  }
  add_to_checksum(&arguments.record->checksum, sum);
}

template <typename Number>
__global__ void __launch_bounds__(adding_threads) add_in_shared(const AddArguments arguments) {
  extern __shared__ std::uint32_t shared_counters[];
  auto* const counters = reinterpret_cast<Number*>(shared_counters);
  for (std::uint32_t i = threadIdx.x; i < arguments.count; i += adding_threads) counters[i] = 0;
  __syncthreads();
  add_at_random(counters, arguments);
  collect(counters, arguments, threadIdx.x, adding_threads);
}

template <typename Number>
__global__ void __launch_bounds__(adding_threads) add_in_global(const AddArguments arguments) {
  add_at_random(static_cast<Number*>(arguments.counters), arguments);
}

template <typename Number>
__global__ void __launch_bounds__(adding_threads) collect_global(const AddArguments arguments) {
  collect(static_cast<Number*>(arguments.counters), arguments, blockIdx.x * adding_threads + threadIdx.x,
          gridDim.x * adding_threads);
}

class CudaAddKernel final : public AddKernel {
 public:
  explicit CudaAddKernel(Card& card) : card_(&card), timer_(card) {}

  std::vector<Nanoseconds> time_adds(const Counters& counters, std::uint32_t rounds, int repeats) override {
    return counters.floats ? time<float>(counters, rounds, repeats) : time<std::uint32_t>(counters, rounds, repeats);
  }

 private:
  // A float counts exactly up to 2^24, which no counter reaches in a launch this short.
  template <typename Number>
  std::vector<Nanoseconds> time(const Counters& counters, std::uint32_t rounds, int repeats) {
    const auto* const kernel =
        reinterpret_cast<const void*>(counters.shared ? add_in_shared<Number> : add_in_global<Number>);
    const LaunchConfig adding = card_->config_for_each_sm(kernel, adding_threads);
    const LaunchConfig collecting{.kernel = reinterpret_cast<const void*>(collect_global<Number>),
                                  .grid = 2 * card_->sm_count(),
                                  .threads = adding_threads};
    if (!counters.shared) check(cudaMemsetAsync(card_->arena(), 0, counters.count * sizeof(Number)));
    return timer_.time(repeats, card_->sm_count() * adding_threads * rounds, [&](LaunchRecord* record) {
      const AddArguments arguments{record, card_->arena(), counters.count, rounds, ++salt_, 1};
      card_->launch(adding, arguments);
      if (!counters.shared) card_->launch(collecting, arguments);
    });
  }

  Card* card_;
  LaunchTimer timer_;
  std::uint32_t salt_ = 0;
};

const KernelRegistration<AddKernel, CudaAddKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::atomics
