#pragma once

#include <algorithm>

#include "probes/lab.hpp"

namespace cacheprobe::probes {

// Enough to keep the fastest path busy for some 20 microseconds.
inline std::uint32_t usual_batches(const Device& device) {
  constexpr std::uint32_t batches_per_warp = most_batches_per_warp / 2;
  return static_cast<std::uint32_t>(device.sm_count()) * block_warps * batches_per_warp;
}

// Look-ups a nanosecond on the whole GPU, times `scale`, as the point at `x`.
inline Point lookup_rate(Lab& lab, double x, const Lookups& lookups, const Contender& contender, double scale = 1) {
  Point point{x};
  for (const Nanoseconds time : lab.gpu().time_lookups(lookups, contender, lab.least_repeats() + 1)) {
    point.samples.push_back(scale * lookups.count() / std::max(time.count, 1.0));
  }
  return point;
}

inline Axis throughput_axis() { return {"Throughput", Unit::lookups_per_ns, true}; }

}  // namespace cacheprobe::probes
