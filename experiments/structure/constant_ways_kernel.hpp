#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::constant_ways {

// A kernel for each bank runs on one SM. From the first to the last, each reads the `filled` offsets of its bank. Then,
// from the last to the first, each times the `timed` ones.
struct Turns {
  int sm = 0;
  std::vector<std::uint32_t> filled{};
  std::vector<std::uint32_t> timed{};
};

class TurnsKernel : public ExperimentKernel {
 public:
  // The cycles of every timed load, the timer's own included; none if the kernels could not be made to run together.
  virtual std::optional<std::vector<double>> take_turns(const Turns& turns) = 0;
};

}  // namespace cacheprobe::experiments::constant_ways
