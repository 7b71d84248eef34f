#pragma once

#include <algorithm>
#include <numeric>

#include "probes/lab.hpp"

namespace cacheprobe::probes {

// Enough to keep the fastest path busy for some 20 microseconds.
inline std::uint32_t usual_batches(const Device& device) {
  constexpr std::uint32_t batches_per_warp = most_batches_per_warp / 2;
  return static_cast<std::uint32_t>(device.sm_count()) * block_warps * batches_per_warp;
}

// Look-ups a nanosecond on the whole GPU, times `scale`, as the point at `x`.
inline Point lookup_rate(Lab& lab, double x, const Lookups& lookups, const Contender& contender, double scale = 1) {
  // Some cards' timers step by a microsecond, so short launches are timed several to a sample.
  constexpr Nanoseconds long_enough{100'000};
  constexpr int short_launches_a_sample = 8;
  const int samples = lab.least_repeats() + 1;
  std::vector<Nanoseconds> times = lab.gpu().time_lookups(lookups, contender, samples);
  const int launches = times.front() < long_enough ? short_launches_a_sample : 1;
  if (launches > 1) times = lab.gpu().time_lookups(lookups, contender, samples * launches);

  Point point{x};
  for (auto first = times.begin(); first != times.end(); first += launches) {
    const Nanoseconds total = std::accumulate(first, first + launches, Nanoseconds{});
    point.samples.push_back(scale * launches * lookups.count() / std::max(total.count, 1.0));
  }
  return point;
}

inline Axis throughput_axis() { return {"Throughput", Unit::lookups_per_ns, true}; }

}  // namespace cacheprobe::probes
