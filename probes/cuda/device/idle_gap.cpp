#include "probes/cuda/device/idle_gap.hpp"

#include "probes/cuda/device/query_kernels.hpp"
#include "probes/cuda/launch/card.hpp"
#include "probes/cuda/launch/device_buffer.hpp"

namespace cacheprobe::cuda {

std::uint64_t measure_idle_gap_ns(const Card& card) {
  constexpr std::size_t burst_count = 3;
  constexpr std::size_t launches_per_burst = 33;
  std::vector<std::vector<LaunchRecord>> bursts(burst_count);
  DeviceBuffer<LaunchRecord> records;
  for (std::vector<LaunchRecord>& burst : bursts) {
    records.assign(launches_per_burst);
    for (std::size_t i = 0; i < launches_per_burst; ++i) {
      card.launch({.kernel = empty_launch_kernel(), .threads = 1}, records.on_gpu(i));
    }
    burst = records.download();
  }
  return idle_gap_ns(bursts);
}

}  // namespace cacheprobe::cuda
