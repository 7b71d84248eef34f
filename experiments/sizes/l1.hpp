#pragma once

#include "experiments/sizes/cache.hpp"
#include "experiments/sizes/l2.hpp"

namespace cacheprobe::experiments::l1 {

inline constexpr CurveKey footprint = footprint_curve("l1.footprint", "L1: latency against footprint");

inline constexpr Cache cache{"l1", "L1", Path::l1, footprint, 0, nullptr, {&l2::plateaus, l2::near_series}};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::l1
