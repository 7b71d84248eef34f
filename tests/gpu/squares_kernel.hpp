#pragma once

#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe {

// The smallest example of an experiment's own kernel.
class SquaresKernel : public ExperimentKernel {
 public:
  // 0, 1, 4 and so on, each from a thread of one block.
  virtual std::vector<std::uint32_t> squares(std::uint32_t count) = 0;
};

}  // namespace cacheprobe
