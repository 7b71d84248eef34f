#include <algorithm>
#include <cmath>
#include <numeric>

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

// Tables that outgrow a set-aside all keep about as many bytes, and the largest of such readings would be the luckiest.
double mean_of_the_best(std::vector<double> readings) {
  constexpr double tied = 0.94;
  if (readings.empty()) return 0;
  const double best = std::ranges::max(readings);
  std::erase_if(readings, [&](double reading) { return reading < tied * best; });
  return std::reduce(readings.begin(), readings.end()) / static_cast<double>(readings.size());
}

Figure most_retained(const Series& by_size, const RetentionScale& scale) {
  // The noise is in the misses: a table that is nearly whole has little, and a small share of a large one is mostly
  // noise times its size.
  constexpr double nearly_whole = 0.9;
  constexpr double least_share = 1.0 / 3;
  double of_whole = 0;
  std::vector<double> of_outgrown;
  Interval interval;
  for (const Point& point : by_size.points) {
    const Figure kept = scale.kept(point);
    if (kept.value < least_share && &point != &by_size.points.front()) continue;
    if (kept.value >= nearly_whole) {
      of_whole = std::max(of_whole, kept.value * point.x);
    } else {
      of_outgrown.push_back(kept.value * point.x);
    }
    interval = {std::max(interval.low, std::floor(kept.interval.low * point.x)),
                std::max(interval.high, std::ceil(kept.interval.high * point.x))};
  }
  const double most = std::round(std::max(of_whole, mean_of_the_best(of_outgrown)));
  return Figure::measured(Unit::bytes, most, {std::min(interval.low, most), interval.high});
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
