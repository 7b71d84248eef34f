#include <algorithm>

#include "analysis/analysers.hpp"

namespace cacheprobe::analysis {
namespace {

Figure narrowest_write_that_hits(const Curve& curve) {
  // A miss costs at least half as much again as a hit on any card, and each width is wholly one or the other.
  constexpr double least_ratio = 1.25;
  constexpr double hitting = 0.75;
  constexpr double missing = 0.25;
  const std::vector<Point>& by_width = points_of(curve);
  const double miss = median(by_width.front());
  const double hit = median(by_width.back());
  if (miss < least_ratio * hit) throw Unknown{"no width of write makes a cold line hit where a narrower one does not"};
  const auto hit_share = [&](const Point& point) { return (miss - median(point)) / (miss - hit); };
  const auto first = std::ranges::find_if(by_width, [&](const Point& point) { return hit_share(point) > missing; });
  if (first == by_width.end() || hit_share(*first) < hitting) throw Unknown{"latency does not fall at one width"};
  return exactly(Unit::bytes, first->x);
}

}  // namespace

void analyse_fills(Findings& findings) {
  findings.infer("l2.sector", "l2.sector", narrowest_write_that_hits);
  findings.infer("dram.fetch", "dram.fetch", saturation_of);
}

}  // namespace cacheprobe::analysis
