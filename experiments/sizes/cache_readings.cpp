#include "experiments/sizes/cache_readings.hpp"

#include <optional>

#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments {
namespace {

// For a check, which a warning is too slight to move; none if it was not measured.
std::optional<double> hit_latency(const Curves& curves, const Cache::Behind& level) {
  const Curve* const curve = curves.find_undisturbed(*level.curve);
  const Series* const hits = curve == nullptr ? nullptr : curve->find(level.series);
  if (hits == nullptr || hits->points.empty()) return std::nullopt;
  return typical_across(hits->points).value;
}

Figure line_by_stride(const Curves& curves, const Cache& cache) {
  // No stride can be much slower than missing on every load. If one is, all its repeats were disturbed.
  constexpr double implausible = 1.3;
  const double all_missing = curves.levels(cache.footprint).back().latency;
  const std::vector<Point>& by_stride = points_of(curves.curve(cache.line_curve()));
  for (const Point& point : by_stride) {
    if (std::ranges::min(point.samples) > implausible * all_missing) throw Unknown{"a stride was slower than any miss"};
  }
  if (const auto line = find_line(by_stride)) return exactly(*line);
  throw Unknown{"latency does not fall clearly at any stride"};
}

}  // namespace

const Level& level_of(const Curves& curves, const Cache& cache) {
  const std::vector<Level>& levels = curves.levels(cache.footprint);
  if (levels.size() <= cache.level) throw Unknown{"the curve has no such plateau"};
  const Level& level = levels[cache.level];
  if (cache.behind.curve == nullptr) return level;

  // Some old cards cache nothing of a global load in the SM, and the first plateau is then the L2's.
  constexpr double l2_like = 0.85;
  const std::optional<double> l2_latency = hit_latency(curves, cache.behind);
  if (l2_latency && level.latency > l2_like * *l2_latency) throw Unknown{"loads on this path are no faster than L2's"};
  if (!level.edge && !l2_latency) throw Unknown{"with no edge, the plateau may be the L2's"};
  return level;
}

Figure line_of(const Curves& curves, const Cache& cache) {
  Figure line = line_by_stride(curves, cache);
  if (cache.in_front == nullptr) return line;
  // Latency also falls where the nodes become few enough for the cache in front, whatever this one's line.
  constexpr double well_beyond = 1.8;
  const double nodes_past_line = half_miss_of(level_of(curves, cache)).value / (2 * line.value);
  const Cache& front = *cache.in_front;
  const double front_lines = capacity_of(level_of(curves, front)).value / line_of(curves, front).value;
  if (nodes_past_line < well_beyond * front_lines) {
    throw Unknown{"at wide strides the cache in front of it holds the nodes"};
  }
  return line;
}

Bytes known_line(const Curves& curves, const Cache& cache) {
  return if_known([&] { return to_bytes(line_of(curves, cache).value); }).value_or(narrowest_line);
}

KnownCache known(const Curves& curves, const Cache& cache) {
  try {
    const Level& level = level_of(curves, cache);
    const Figure capacity = capacity_of(curves.clear_of_tlb(cache.footprint, level));
    if (!level.edge) throw Unknown{capacity.reason};
    return {cache.path, to_bytes(capacity.value), to_bytes(level.edge->half_miss), known_line(curves, cache)};
  } catch (const Unknown& why) {
    throw Unknown{"it builds on the capacity of " + std::string{cache.name} + ", which was not found (" + why.what() +
                  ")"};
  }
}

}  // namespace cacheprobe::experiments
