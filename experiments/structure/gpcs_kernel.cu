#include "experiments/structure/gpcs_kernel.hpp"

#include <algorithm>
#include <set>

#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/job.cuh"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::gpcs {
namespace {

using namespace cuda;

// Time for every block to start.
constexpr std::uint64_t notice_ns = 30'000;
constexpr std::uint32_t most_polls = 100'000;

// A few turns of the polling loop. A timer with coarser steps gives every SM the same value.
constexpr std::uint64_t same_instant_ns = 256;

struct CounterRecord {
  unsigned long long instant;  // the first record's is the one that all wait for
  std::uint64_t seen;
  std::uint64_t cycles;
  std::uint32_t sm;
};

__global__ void read_counter(CounterRecord* const records) {
  const unsigned long long proposed = nanoseconds_now() + notice_ns;
  const unsigned long long earlier = atomicCAS(&records->instant, 0, proposed);
  const std::uint64_t instant = earlier == 0 ? proposed : earlier;
  std::uint64_t seen = 0;
#pragma unroll 1
  for (std::uint32_t poll = 0; poll < most_polls && seen < instant; ++poll) seen = nanoseconds_now();
  const std::uint64_t cycles = cycles_now();
  CounterRecord& record = records[blockIdx.x];
  record.seen = seen;
  record.cycles = cycles;
  record.sm = this_sm();
}

class CudaCounterKernel final : public CounterKernel {
 public:
  explicit CudaCounterKernel(Card& card) : card_(&card) {}

  std::optional<std::vector<Counter>> read_counters() override {
    records_.assign(card_->sm_count());
    card_->launch(card_->config_for_each_sm(reinterpret_cast<const void*>(read_counter)), records_.on_gpu());
    const std::vector<CounterRecord> records = records_.download();

    const auto [first, last] = std::ranges::minmax(records, {}, &CounterRecord::seen);
    std::vector<Counter> counters;
    std::set<std::uint32_t> sms;
    for (const CounterRecord& record : records) {
      counters.push_back({static_cast<int>(record.sm), record.cycles});
      sms.insert(record.sm);
    }
    if (last.seen - first.seen > same_instant_ns || sms.size() != counters.size()) return std::nullopt;
    return counters;
  }

 private:
  Card* card_;
  DeviceBuffer<CounterRecord> records_;
};

const KernelRegistration<CounterKernel, CudaCounterKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::gpcs
