#include <algorithm>

#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {
namespace {

// Which lines happen to be timed moves their mean latency by less than this.
constexpr double flat_share = 0.04;

// A rise at the last span or two could still be unlucky strides.
constexpr double confirming_span = 1.5;

// Past its reach a translation cache misses ever more often, which can pass for drift. So a bound stops where that
// begins.
Figure reach(const Findings& findings, const Curve& curve) {
  findings.require("l2.line");
  // A stride that crowds L2's sets only ever adds misses.
  std::vector<Point> by_span = points_of(curve);
  for (Point& point : by_span) point.samples = {std::ranges::min(point.samples)};
  const double flat = (1 + flat_share) * median(by_span.front());
  const Point& last_flat =
      *std::find_if(by_span.rbegin(), by_span.rend() - 1, [&](const Point& point) { return median(point) <= flat; });
  const Level first = find_levels(by_span).front();
  const bool stays_slow = by_span.back().x >= confirming_span * last_flat.x;
  if (first.edge && first.edge->onset <= last_flat.x && stays_slow) return capacity_of(first);
  const bool rises = &last_flat != &by_span.back();
  return Figure::at_least(Unit::bytes, last_flat.x,
                          rises ? "latency creeps up beyond it, with no clear step" : "no rise within the sweep");
}

}  // namespace

void analyse_tlb(Findings& findings) {
  findings.infer("tlb.reach", "tlb.span", [&](const Curve& curve) { return reach(findings, curve); });
}

}  // namespace cacheprobe::analysis
