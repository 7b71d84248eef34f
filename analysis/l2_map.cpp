#include <algorithm>

#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {
namespace {

// The slowest of many SMs would be whichever met the most disturbance, so repeats far above an SM's best are left out.
std::vector<Figure> latency_by_sm(const Curve& curve) {
  constexpr double undisturbed = 1.1;
  std::vector<Figure> latencies;
  for (Point point : points_of(curve)) {
    const double best = std::ranges::min(point.samples);
    std::erase_if(point.samples, [&](double sample) { return sample > undisturbed * best; });
    latencies.push_back(typical(Unit::cycles, point));
  }
  return latencies;
}

}  // namespace

void analyse_l2_map(Findings& findings) {
  findings.infer("l2.latency_fastest_sm", "l2.by_sm",
                 [](const Curve& curve) { return std::ranges::min(latency_by_sm(curve), {}, &Figure::value); });
  findings.infer("l2.latency_slowest_sm", "l2.by_sm",
                 [](const Curve& curve) { return std::ranges::max(latency_by_sm(curve), {}, &Figure::value); });
}

}  // namespace cacheprobe::analysis
