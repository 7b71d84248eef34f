#pragma once

#include "experiments/sizes/cache.hpp"
#include "experiments/sizes/l2.hpp"

namespace cacheprobe::experiments::read_only {

inline constexpr CurveKey footprint = footprint_curve("read_only.footprint", "Read-only: latency against footprint");

inline constexpr Cache cache{
    "read_only", "Read-only", Path::read_only, footprint, 0, nullptr, {&l2::plateaus, l2::near_series}};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::read_only
