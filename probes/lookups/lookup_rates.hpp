#pragma once

#include <algorithm>
#include <numeric>

#include "probes/kernels/launch_rates.hpp"

namespace cacheprobe::probes {

// Enough to keep the fastest path busy for some 20 microseconds.
inline std::uint32_t usual_batches(const Device& device) {
  constexpr std::uint32_t batches_per_warp = most_batches_per_warp / 2;
  return static_cast<std::uint32_t>(device.sm_count()) * block_warps * batches_per_warp;
}

inline std::vector<Nanoseconds> steady_times(Prober& prober, const Lookups& lookups, const Variant& variant,
                                             int count) {
  return steady_times([&](int repeats) { return prober.gpu().time_lookups(lookups, variant, repeats); }, count);
}

// Lookups/ns on the whole GPU, times `scale`, as the point at `x`.
inline Point lookup_rate(Prober& prober, double x, const Lookups& lookups, const Variant& variant, double scale = 1) {
  // Short launches are timed several to a sample.
  constexpr int short_launches_a_sample = 8;
  const int samples = prober.least_repeats() + 1;
  std::vector<Nanoseconds> times = steady_times(prober, lookups, variant, samples);
  const int launches = times.front() < usual_launch ? short_launches_a_sample : 1;
  if (launches > 1) times = steady_times(prober, lookups, variant, samples * launches);

  Point point{x};
  for (auto first = times.begin(); first != times.end(); first += launches) {
    const Nanoseconds total = std::accumulate(first, first + launches, Nanoseconds{});
    point.samples.push_back(scale * launches * lookups.count() / std::max(total.count, 1.0));
  }
  return point;
}

}  // namespace cacheprobe::probes
