#include "analysis/analysers.hpp"
#include "cacheprobe/edges.hpp"

namespace cacheprobe::analysis {
namespace {

Figure sms_sharing(const Curve& curve) {
  const Series& beside = series_of(curve, "beside that SM");
  const Point& alone = series_of(curve, "alone").points.front();
  // The SM beside itself is the control: it certainly shares the cache.
  const double hit = median(alone);
  const double miss = median(point_at(beside, alone.x));
  constexpr Interval unclear{0.4, 0.85};
  double sharing = 0;
  for (const Point& point : beside.points) {
    const double kept = share_kept(point, hit, miss).value;
    if (unclear.holds(kept)) throw Unknown{"some SMs neither evict the data nor leave it alone"};
    sharing += kept < unclear.low ? 1 : 0;
  }
  return exactly(Unit::count, sharing);
}

// The slowest arrangement at the largest footprint misses on every load.
Figure miss_penalty(const Findings& findings, const Curve& curve) {
  const Point& largest = curve.series.back().points.back();
  constexpr double all_missing = 1.4;
  if (largest.x < all_missing * findings.figure("constant_l15.capacity").value)
    throw Unknown{"the banks do not overflow the cache by enough"};
  return difference(typical(Unit::cycles, largest), findings.figure("constant_l15.latency"));
}

}  // namespace

void analyse_constant_banks(Findings& findings) {
  findings.infer("constant_l15.shared_by_sms", "constant_l15.neighbours", sms_sharing);

  // Without this curve the bound from one bank stands.
  const Curve* const banks = findings.find_curve("constant_l15.banks");
  if (banks == nullptr || banks->series.empty()) return;
  const auto level = [](const Curve& curve) {
    return Level{.span = {0, curve.series.back().points.back().x}, .edge = find_bank_edge(curve)};
  };
  findings.infer("constant_l15.capacity", banks->name, [&](const Curve& curve) { return capacity_of(level(curve)); });
  findings.infer("constant_l15.half_miss", banks->name, [&](const Curve& curve) { return half_miss_of(level(curve)); });
  findings.infer("constant_l15.miss_penalty", banks->name,
                 [&](const Curve& curve) { return miss_penalty(findings, curve); });
}

}  // namespace cacheprobe::analysis
