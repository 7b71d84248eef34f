#pragma once

// Walks so short that one DRAM refresh moves their mean, and whose lines have few L2 slices to come from. Each is timed
// many times, in different pages.

#include <functional>
#include <vector>

#include "probes/sweep/prober.hpp"

namespace cacheprobe::probes {

struct ShortWalk {
  // Steps on a table at this offset of global memory. The last is the walk that is timed.
  std::function<std::vector<Step>(Bytes offset)> steps_at{};
  Bytes span{};           // the global memory that they use; none for a table in constant memory, which cannot move
  bool flushed = true;    // they start with nothing of theirs in the L2
  bool windowed = false;  // an access-policy window covers the table
};

// The walk's latency, as the point at `x`.
Point time_short_walk(Prober& prober, double x, const ShortWalk& walk);

}  // namespace cacheprobe::probes
