#include <algorithm>
#include <cmath>

#include "analysis/analysers.hpp"
#include "analysis/retention.hpp"

namespace cacheprobe::analysis {
namespace {

// The smallest grant, if every other is a multiple of it. The largest may be cut short by the limit.
Figure step(const Curve& curve, Bytes most) {
  const double smallest = median(point_at(series_of(curve, "granted"), 1));
  const bool regular = smallest > 0 && std::ranges::all_of(points_of(curve), [&](const Point& point) {
                         return std::fmod(median(point), smallest) == 0 || median(point) == most.as_double();
                       });
  if (!regular) throw Unknown{"the grants are not multiples of one step"};
  return Figure::reported(Unit::bytes, smallest);
}

Figure most_retained(const Series& by_size, const RetentionScale& scale) {
  Figure most = exactly(Unit::bytes, 0);
  for (const Point& point : by_size.points) {
    const Figure kept = scale.kept(point);
    // A small share of a large table is mostly noise times its size.
    constexpr double least_share = 1.0 / 3;
    if (kept.value < least_share && &point != &by_size.points.front()) continue;
    most.value = std::max(most.value, std::round(kept.value * point.x));
    most.interval = {std::max(most.interval.low, std::floor(kept.interval.low * point.x)),
                     std::max(most.interval.high, std::ceil(kept.interval.high * point.x))};
  }
  return most;
}

}  // namespace

void analyse_persisting(Findings& findings) {
  const Bytes most = findings.device().max_set_aside;
  findings.infer("persisting.step", "persisting.grant", [&](const Curve& curve) { return step(curve, most); });
  const auto retained_at = [&](Bytes request) {
    return [&, request](const Curve& curve) {
      return most_retained(series_for(curve, request, "hinted", true), retention_scale(findings));
    };
  };
  findings.infer("persisting.max_retained", "persisting.retention", retained_at(most));
  findings.infer("persisting.latency", "persisting.retention", [&](const Curve& curve) {
    return typical(Unit::cycles, series_for(curve, most, "hinted", true).points.at(0));
  });
  for (const auto& [name, request] : named_requests(findings.device())) {
    const std::string prefix = std::string{"set_aside."} + name;
    findings.infer(prefix + ".protected", "persisting.retention", retained_at(request));
    findings.infer(prefix + ".granted", "persisting.retention", [request = request](const Curve& curve) {
      return Figure::reported(Unit::bytes, parameter(series_for(curve, request, "hinted", true), "set_aside"));
    });
  }
}

}  // namespace cacheprobe::analysis
