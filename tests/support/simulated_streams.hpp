#pragma once

#include "tests/support/simulated_hierarchy.hpp"

namespace cacheprobe::sim {

// What a stream asked of each SM and of the rest of the GPU.
struct Work {
  double sm_cycles = 0;
  Traffic traffic{};

  void add(const Work& other, double times = 1);
};

// The SMs go in step through equal shares, so the L1 of the hierarchy's SM stands for all of theirs. Ends no launch.
Work stream(Hierarchy& hierarchy, const Stream& stream);

}  // namespace cacheprobe::sim
