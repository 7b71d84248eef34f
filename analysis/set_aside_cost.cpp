#include <algorithm>
#include <cmath>

#include "analysis/analysers.hpp"
#include "analysis/retention.hpp"

namespace cacheprobe::analysis {
namespace {

// The edge at the place in memory that is slower than `share` of those tried.
std::optional<Edge> edge_at_quantile(std::vector<Point> points, double share) {
  for (Point& point : points) point.samples = {quantile(point.samples, share)};
  return find_levels(points).front().edge;
}

// Beside a full set-aside the ramp has ledges, on which the plain onset would jump from run to run.
Figure room_left(const Series& by_footprint) {
  const Level level = find_levels(by_footprint.points).front();
  Figure room = capacity_of(level);
  if (!level.edge) return room;
  room.value = std::round(level.edge->mean_onset);
  for (const double share : {0.25, 0.75}) {
    const double onset = std::round(edge_at_quantile(by_footprint.points, share).value_or(*level.edge).mean_onset);
    room.interval = {std::min({room.interval.low, onset, room.value}),
                     std::max({room.interval.high, onset, room.value})};
  }
  return room;
}

}  // namespace

void analyse_set_aside_cost(Findings& findings) {
  for (const auto& [name, size] : named_requests(findings.device())) {
    const Bytes request = size;
    for (const bool full : {false, true}) {
      if (full && request == 0_B) continue;
      const std::string state = full ? "full" : "empty";
      const std::string prefix = std::string{"set_aside."} + name + "." + state;
      findings.infer(prefix + ".l2_left", "set_aside.l2_left",
                     [&](const Curve& curve) { return room_left(series_for(curve, request, "full", full)); });
      findings.infer(prefix + ".read_bandwidth", "set_aside.bandwidth", [&](const Curve& curve) {
        return typical(Unit::gigabytes_per_second, point_at(series_of(curve, state), request.as_double()));
      });
    }
  }
}

}  // namespace cacheprobe::analysis
