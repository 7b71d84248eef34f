#pragma once

#include <stdexcept>
#include <vector>

#include "probes/cuda/launch/card.hpp"
#include "probes/cuda/launch/device_buffer.hpp"

namespace cacheprobe::cuda {

// Times launches of a kernel that calls record_start, record_end and add_to_checksum (launch_record.cuh).
class LaunchTimer {
 public:
  explicit LaunchTimer(Card& card) : card_(&card) {}

  // Calls `launch(LaunchRecord*)` once to warm up and then `repeats` times, and gives the times of the latter. Throws
  // unless each launch leaves `checksum` in its record.
  template <typename Launch>
  std::vector<Nanoseconds> time(int repeats, std::uint32_t checksum, Launch launch) {
    const std::size_t launches = 1 + static_cast<std::size_t>(repeats);
    records_.assign(launches);
    for (std::size_t i = 0; i < launches; ++i) launch(records_.on_gpu(i));
    const std::vector<LaunchRecord> records = records_.download();
    card_->track_longest_launch(records);

    std::vector<Nanoseconds> times;
    for (const LaunchRecord& record : std::span{records}.subspan(1)) {
      if (record.checksum != checksum || record.end == 0)
        throw std::runtime_error{"a kernel gave the wrong checksum, so its timing is void"};
      times.push_back(record.elapsed());
    }
    return times;
  }

 private:
  Card* card_;
  DeviceBuffer<LaunchRecord> records_;
};

}  // namespace cacheprobe::cuda
