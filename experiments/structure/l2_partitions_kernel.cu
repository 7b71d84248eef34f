#include "experiments/structure/l2_partitions_kernel.hpp"

#include "experiments/structure/timed_atomic.cuh"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::l2_partitions {
namespace {

using namespace cuda;

// The first may miss in L2. A queue or a preemption spoils another now and then.
constexpr std::uint32_t tries = 4;

struct HomeRecord {
  std::uint32_t sm;
  std::uint32_t checksum;
};

struct HomeArguments {
  char* page;
  const std::uint32_t* offsets;
  std::uint32_t count;
  std::uint32_t zero;  // which the compiler must not know
  HomeRecord* records;
  std::uint32_t* cycles;  // a row for each block
};

__global__ void time_homes(const HomeArguments arguments) {
  extern __shared__ volatile std::uint32_t atomic_sink[];
  std::uint32_t sum = 0;
#pragma unroll 1
  for (std::uint32_t step = 0; step < arguments.count; ++step) {
    // The SMs are spread over the list, so that they do not queue for one line.
    const std::uint32_t i = (step + blockIdx.x * arguments.count / gridDim.x) % arguments.count;
    const std::uint32_t offset = arguments.offsets[i];
    std::uint32_t quickest = ~0U;
#pragma unroll 1
    for (std::uint32_t attempt = 0; attempt < tries; ++attempt)
      quickest = min(quickest, time_atomic(arguments.page, offset, arguments.zero, atomic_sink, sum));
    arguments.cycles[blockIdx.x * arguments.count + i] = quickest;
  }
  arguments.records[blockIdx.x] = {this_sm(), sum};
}

class CudaHomeKernel final : public HomeKernel {
 public:
  explicit CudaHomeKernel(Card& card) : card_(&card) {}

  LatenciesBySm time_atomics(const std::vector<std::uint32_t>& offsets) override {
    const auto count = static_cast<std::uint32_t>(offsets.size());
    char* const aligned = card_->aligned_arena(page);
    check(cudaMemsetAsync(aligned, atomic_fill_byte, page.count));
    offsets_.upload(offsets);
    records_.assign(card_->sm_count());
    cycles_.assign(std::size_t{card_->sm_count()} * count);
    card_->launch(card_->config_for_each_sm(reinterpret_cast<const void*>(time_homes)),
                  HomeArguments{aligned, offsets_.on_gpu(), count, 0, records_.on_gpu(), cycles_.on_gpu()});
    const std::vector<HomeRecord> records = records_.download();
    const std::vector<std::uint32_t> cycles = cycles_.download();

    LatenciesBySm latencies;
    for (std::size_t block = 0; block < records.size(); ++block) {
      if (records[block].checksum != tries * count * atomic_fill_word)
        throw std::runtime_error{"atomics returned the wrong values, so their timings are void"};
      const auto row = std::span{cycles}.subspan(block * count, count);
      latencies[static_cast<int>(records[block].sm)].assign(row.begin(), row.end());
    }
    return latencies;
  }

 private:
  Card* card_;
  DeviceBuffer<std::uint32_t> offsets_;
  DeviceBuffer<HomeRecord> records_;
  DeviceBuffer<std::uint32_t> cycles_;
};

const KernelRegistration<HomeKernel, CudaHomeKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::l2_partitions
