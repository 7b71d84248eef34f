#include "analysis/readings/edges.hpp"

#include <algorithm>

#include "analysis/transformed.hpp"

namespace cacheprobe::analysis {
namespace {

// Disturbances and crowded sets only ever add to a latency.
std::vector<double> fastest(std::span<const Point> points) {
  return transformed(points, [](const Point& point) { return std::ranges::min(point.samples); });
}

}  // namespace

std::optional<double> find_saturation(std::span<const Point> by_stride, double hit) {
  if (by_stride.size() < 2 || hit <= 0) return std::nullopt;
  const std::vector<double> latency = fastest(by_stride);
  const double rise = std::ranges::max(latency) - hit;
  if (rise < least_contrast * latency[0]) return std::nullopt;

  // One doubling before saturation, half the loads miss, and two before it a quarter.
  constexpr double saturated = 0.8;
  constexpr Interval half{0.35, 0.68};
  constexpr double most_for_a_quarter = 0.4;
  const auto missing = [&](std::size_t i) { return (latency[i] - hit) / rise; };
  for (std::size_t i = 0; i + 1 < latency.size(); ++i) {
    if (missing(i) < saturated) continue;
    if ((i < 2 || missing(i - 2) <= most_for_a_quarter) && (i < 1 || half.holds(missing(i - 1)))) return by_stride[i].x;
    break;
  }
  return std::nullopt;
}

std::optional<double> find_saturation(std::span<const Point> by_stride) {
  if (by_stride.size() < 3) return std::nullopt;
  const std::vector<double> latency = fastest(by_stride);
  // The second stride misses twice as often as the first, which gives the latency with no misses.
  return find_saturation(by_stride, 2 * latency[0] - latency[1]);
}

std::optional<double> find_line(std::span<const Point> by_stride) {
  if (by_stride.size() < 3) return std::nullopt;
  const std::vector<double> latency = fastest(by_stride);
  const double hit = latency.back();
  const double rise = std::ranges::max(latency) - hit;
  if (hit <= 0 || rise < least_contrast * hit) return std::nullopt;

  // Past the line half as many lines are touched, and they fit but for a few crowded sets. Four ways with random
  // replacement can still miss three quarters as often, which must not pass for the line.
  constexpr double still_missing = 0.8;
  constexpr double fitting = 0.55;
  std::size_t widest = latency.size() - 1;
  while ((latency[widest] - hit) / rise < still_missing) --widest;
  if ((latency[widest + 1] - hit) / rise > fitting) return std::nullopt;
  return by_stride[widest].x;
}

std::optional<double> find_most_that_fit(std::span<const Point> points) {
  if (points.size() < 2) return std::nullopt;
  const std::vector<double> latency = medians_of(points);
  const double hit = latency.front();
  const double rise = latency.back() - hit;
  // A few lines of the L2 may all lie in near or in far slices, which moves their latency by a fifth or so.
  if (hit <= 0 || rise < 2 * least_contrast * hit) return std::nullopt;

  // With one node too many in one of several sets, or a random policy, only some of the loads miss.
  constexpr double missing = 0.05;
  const auto misses = [&](double value) { return value > hit + missing * rise; };
  const auto first_miss = std::ranges::find_if(latency, misses);
  if (!std::all_of(first_miss, latency.end(), misses)) return std::nullopt;
  return points[static_cast<std::size_t>(first_miss - latency.begin()) - 1].x;
}

}  // namespace cacheprobe::analysis
