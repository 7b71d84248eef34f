// The program calibrates the idle gap only under WSL2. This runs the calibration on any card.

#include <gtest/gtest.h>

#include "probes/cuda/device/idle_gap.hpp"
#include "probes/cuda/device/query_kernels.hpp"
#include "probes/cuda/launch/card.hpp"
#include "probes/cuda/launch/device_buffer.hpp"

namespace cacheprobe::cuda {
namespace {

TEST(IdleGapOnCard, EmptyLaunchesRecordTheirTimesInOrder) {
  const Card card{{}, 0_B, {}, 0_B};
  DeviceBuffer<LaunchRecord> buffer;
  buffer.assign(2);
  for (std::size_t i = 0; i < 2; ++i) card.launch({.kernel = empty_launch_kernel(), .threads = 1}, buffer.on_gpu(i));
  const std::vector<LaunchRecord> records = buffer.download();
  EXPECT_LE(records[0].start(), records[0].end);
  EXPECT_LE(records[0].end, records[1].start());
  EXPECT_LE(records[1].start(), records[1].end);
  RecordProperty("idle_gap_ns", std::to_string(measure_idle_gap_ns(card)));
}

}  // namespace
}  // namespace cacheprobe::cuda
