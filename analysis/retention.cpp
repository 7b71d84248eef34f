#include <algorithm>

#include "analysis/retention.hpp"

namespace cacheprobe::analysis {

// A persisting line lives in its home partition alone, so its latency lies between the near and the far plateau's.
// Tables well within the largest set-aside give it, unless they are slower than any hit, and so were partly evicted.
RetentionScale retention_scale(const Findings& findings) {
  const Curve& curve = findings.curve("persisting.retention");
  const Bytes most = findings.device().max_set_aside;
  std::vector<double> small_tables;
  for (const Point& point : series_for(curve, most, "hinted", true).points) {
    if (point.x <= most.as_double() / 2) small_tables.push_back(median(point));
  }
  constexpr double slowest_sm = 1.1;  // against the median SM
  const double slowest_hit =
      slowest_sm * findings.figure(findings.has_value("l2.far_latency") ? "l2.far_latency" : "l2.latency").value;
  return {.hit = std::min(typical(Unit::cycles, small_tables).value, slowest_hit),
          .miss = typical_across(Unit::cycles, series_for(curve, most, "hinted", false).points).value};
}

std::array<NamedRequest, 4> named_requests(const Device& device) {
  return {{{"none", 0_B}, {"64KiB", 64_KiB}, {"4MiB", 4_MiB}, {"largest", device.max_set_aside}}};
}

const Series& series_for(const Curve& curve, Bytes request, std::string_view flag, bool value) {
  const auto found = std::ranges::find_if(curve.series, [&](const Series& series) {
    return parameter(series, "request") == request.as_double() && (parameter(series, flag) != 0) == value;
  });
  if (found == curve.series.end()) throw Unknown{"that set-aside was not tried on this GPU"};
  return *found;
}

}  // namespace cacheprobe::analysis
