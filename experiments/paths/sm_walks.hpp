#pragma once

// What the kernels of this folder give back when one thread on each SM chases pointers.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cacheprobe/curve.hpp"

namespace cacheprobe::probes {
class Prober;
}

namespace cacheprobe::experiments {

struct SmWalk {
  int sm = 0;
  Cycles per_link{};
};

// None if other work preempted the launch.
using SmWalks = std::optional<std::vector<SmWalk>>;

// A point for each SM that the launches reach.
Series latency_by_sm(probes::Prober& prober, std::string label, const std::function<SmWalks()>& launch);

}  // namespace cacheprobe::experiments
