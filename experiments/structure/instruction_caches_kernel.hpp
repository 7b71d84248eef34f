#pragma once

#include <optional>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::instruction_caches {

// From this architecture on, every instruction takes the same number of bytes.
constexpr int first_arch_with_fixed_width = 70;
constexpr Bytes instruction_size = 16_B;

// The loop's body is a run of segments, each of FMAs and a branch that may end the pass.
constexpr Bytes segment_size = 1_KiB;
constexpr std::uint32_t most_segments = 224;

class LoopKernel : public ExperimentKernel {
 public:
  // For each count, the cycles that one warp on the SM takes for a pass through that many segments, once they are warm.
  // None if other work preempted it.
  virtual std::optional<std::vector<Cycles>> time_passes(int sm, const std::vector<std::uint32_t>& segments) = 0;
};

}  // namespace cacheprobe::experiments::instruction_caches
