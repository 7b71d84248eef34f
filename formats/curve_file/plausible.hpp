#pragma once

#include <vector>

#include "cacheprobe/curve.hpp"

// What the figures of a real curve are like.
namespace cacheprobe::curve_file {

// From the fastest cache to the slowest memory, latency grows less than this.
inline constexpr double widest_latency_ratio = 200;

// The ends of the range are left out, since they may be outliers.
inline bool ranges_widely(const std::vector<double>& values) {
  return quantile(values, 0.9) > widest_latency_ratio * quantile(values, 0.1);
}

// No load takes this many cycles or nanoseconds.
inline constexpr double longest_latency = 10'000;

// Sweeps in KiB or MiB start lower than this, or end lower than this.
inline constexpr double least_first_bytes = 128;
inline constexpr double least_last_bytes = 2048;

}  // namespace cacheprobe::curve_file
