#include <algorithm>

#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {

void analyse_l2_map(Findings& findings) {
  const auto latency = [](const Point& point) { return median(point); };
  findings.infer("l2.latency_fastest_sm", "l2.by_sm", [&](const Curve& curve) {
    return typical(Unit::cycles, std::ranges::min(points_of(curve), {}, latency));
  });
  findings.infer("l2.latency_slowest_sm", "l2.by_sm", [&](const Curve& curve) {
    return typical(Unit::cycles, std::ranges::max(points_of(curve), {}, latency));
  });
}

}  // namespace cacheprobe::analysis
