#pragma once

// Loads from one small allocation that is mapped many times over, so that a span of hundreds of GiB needs no more
// memory.

#include <optional>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::tlb {

// The lines that are read, and the order. The allocation, or the part of it that is used, is cut into grains with one
// line in each. Every `lines` loads read each line once, in a shuffled order, and through a mapping drawn at random.
// Reading the same lines at every span keeps the differences between L2 slices out of the curve.
struct Scatter {
  std::uint64_t grain = 0;  // in bytes: a power of two
  std::uint32_t lines = 0;  // a power of two
  std::uint32_t mappings = 1;
  std::uint32_t seed = 0;

  static constexpr std::uint64_t line_size = 128;

  [[nodiscard]] constexpr std::uint32_t line_of(std::uint32_t load) const {
    std::uint32_t line = load + seed;
    for (int round = 0; round < 3; ++round) {  // each step can be undone, so no two loads meet
      line = line * 0x9E3779B1U & (lines - 1);
      line ^= line >> 5U;
    }
    return line;
  }
  [[nodiscard]] constexpr std::uint64_t offset_of(std::uint32_t load) const {
    const std::uint64_t mapping = std::uint64_t{scramble(seed + load)} * mappings >> 32U;
    return (mapping * lines + line_of(load)) * grain + (scramble(line_of(load)) & (grain - line_size));
  }
};

class AliasKernel : public ExperimentKernel {
 public:
  // Maps an allocation of `size`, a power of two, over up to `span`. Gives what was mapped: zero if the driver refuses.
  virtual Bytes map(Bytes size, Bytes span) = 0;
  virtual void unmap() noexcept = 0;

  // The latency of a load on that SM, once the L2 and the TLBs are warm. None if other work preempted it.
  virtual std::optional<Cycles> time_loads(int sm, const Scatter& scatter) = 0;
};

}  // namespace cacheprobe::experiments::tlb
