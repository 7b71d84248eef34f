#pragma once

#include <utility>

#include "probes/sweep/prober.hpp"

namespace cacheprobe::probes {

// The result of a launch of an experiment's own kernel. `launch` gives an empty optional if other work preempted it,
// and is then called again.
template <typename Launch>
auto undisturbed(Prober& prober, const Launch& launch) {
  for (int tries = 0; tries < most_tries; ++tries) {
    prober.gpu();  // throws if the user has asked to stop
    if (auto result = launch()) return std::move(*result);
  }
  throw kept_being_interrupted();
}

}  // namespace cacheprobe::probes
