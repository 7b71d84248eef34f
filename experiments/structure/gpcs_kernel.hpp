#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::gpcs {

struct Counter {
  int sm = 0;
  std::uint64_t cycles = 0;
};

class CounterKernel : public ExperimentKernel {
 public:
  // Every SM's cycle counter at one instant of the GPU's timer; none if an SM missed that instant.
  virtual std::optional<std::vector<Counter>> read_counters() = 0;
};

}  // namespace cacheprobe::experiments::gpcs
