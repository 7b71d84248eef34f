#pragma once

// Where each load goes to a page drawn at random from a span, a TLB that holds `reach` bytes misses on a share of
// 1 - reach / span of them, whatever its replacement policy. So latency against 1 / span is a chain of straight lines,
// with a bend at each level's reach.

#include <span>
#include <vector>

#include "cacheprobe/curve.hpp"

namespace cacheprobe::analysis {

struct TlbLevel {
  double reach = 0;
  Interval reach_interval{};
  double miss_penalty = 0;
  Interval miss_penalty_interval{};
};

struct TlbLevels {
  std::vector<TlbLevel> levels{};  // the nearest first; none if the curve is flat
  double widest_span = 0;          // that they explain
};

// Throws Unknown if no such chain fits the curve.
TlbLevels find_tlb_levels(std::span<const Point> by_span);

}  // namespace cacheprobe::analysis
