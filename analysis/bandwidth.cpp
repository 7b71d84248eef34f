#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {
namespace {

constexpr Unit rate = Unit::gigabytes_per_second;

// The best among footprints that fit with room to spare: the smallest are too short to keep every SM busy.
// Each SM rereads a slice of its own, so on a partitioned L2 more than the near capacity can be as fast.
Figure l2_bandwidth(const Findings& findings, const Series& series) {
  const double fits =
      0.9 * findings.figure(findings.has_value("l2.capacity") ? "l2.capacity" : "l2.near_capacity").value;
  const Point* best = nullptr;
  for (const Point& point : series.points) {
    if (point.x <= fits && (best == nullptr || median(point) > median(*best))) best = &point;
  }
  if (best == nullptr) throw Unknown{"no footprint fits the L2"};
  return typical(rate, *best);
}

Figure dram_bandwidth(const Findings& findings, const Series& series) {
  constexpr double least_l2s = 6;  // so that what the L2 happens to keep adds little
  const Point& largest = series.points.back();
  if (largest.x < least_l2s * findings.device().l2_size.as_double())
    throw Unknown{"too little memory was free to get well past the L2"};
  return typical(rate, largest);
}

}  // namespace

void analyse_bandwidth(Findings& findings) {
  for (const std::string cache : {"constant_l1", "constant_l15", "l1", "read_only", "texture", "shared"}) {
    findings.infer(cache + ".read_bandwidth", "bandwidth.paths",
                   [&](const Curve& curve) { return typical(rate, point_at(curve, "read", cache)); });
  }
  for (const std::string way : {"read", "write"}) {
    findings.infer("l2." + way + "_bandwidth", "bandwidth.footprint",
                   [&](const Curve& curve) { return l2_bandwidth(findings, series_of(curve, way)); });
    findings.infer("dram." + way + "_bandwidth", "bandwidth.footprint",
                   [&](const Curve& curve) { return dram_bandwidth(findings, series_of(curve, way)); });
  }
}

}  // namespace cacheprobe::analysis
