#pragma once

// What the kernels of this folder give back when one thread on each SM chases pointers.

#include <optional>
#include <vector>

#include "cacheprobe/units.hpp"

namespace cacheprobe::experiments {

struct SmWalk {
  int sm = 0;
  Cycles per_link{};
};

// None if other work preempted the launch.
using SmWalks = std::optional<std::vector<SmWalk>>;

}  // namespace cacheprobe::experiments
