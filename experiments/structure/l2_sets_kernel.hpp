#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::l2_sets {

// The lines of a batch are read in any order, and are so few that they seldom share a set.
constexpr std::uint32_t batch_lines = block_warps * warp_lanes;

// Loads by their cycles, the timer's own included. The last bin has all that are slower.
constexpr std::uint32_t bin_cycles = 16;
constexpr std::uint32_t latency_bins = 64;
using Histogram = std::array<std::uint32_t, latency_bins>;

// One SM reads the first `filled` lines of the arena in order through L2, and then times the last `timed` backwards.
struct ReadBack {
  int sm = 0;
  Bytes line{};
  std::uint32_t filled = 0;  // both are whole batches
  std::uint32_t timed = 0;
};

class ReadBackKernel : public ExperimentKernel {
 public:
  // None if the launch did not stay on that SM.
  virtual std::optional<Histogram> read_back(const ReadBack& reads) = 0;
};

}  // namespace cacheprobe::experiments::l2_sets
