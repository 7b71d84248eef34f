#pragma once

#include "experiments/sizes/cache.hpp"

namespace cacheprobe::experiments::constant {

inline constexpr CurveKey footprint =
    footprint_curve("constant.footprint", "Constant memory: latency against footprint");

inline constexpr Cache l1{"constant_l1", "Constant L1", Path::constant, footprint, 0};
inline constexpr Cache l15{"constant_l15", "Constant L1.5", Path::constant, footprint, 1, &l1};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::constant
