#include "experiments/sizes/tlb_unmapped.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "experiments/sizes/cache_readings.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::tlb {
namespace {

// Which lines happen to be timed moves their mean latency by less, and so does a miss in a first-level TLB.
constexpr double flat_share = 0.04;

// Past its reach a TLB misses ever more often, which can pass for drift. At twice its reach half of the loads miss, so
// a span that shows under a quarter of the whole rise is well short of that.
Figure bound_before_creep(const std::vector<Point>& points) {
  const double barely_risen = std::lerp(median(points.front()), median(points.back()), 0.25);
  const auto last = std::find_if(points.rbegin(), points.rend() - 1,
                                 [&](const Point& point) { return median(point) <= barely_risen; });
  return at_least(std::floor(last->x / 2), "latency creeps up beyond it, with no clear step");
}

Figure reach_at_step(std::vector<Point> points) {
  constexpr double confirming_span = 1.5;  // a rise at the last span or two could still be unlucky strides
  // A stride that crowds L2's sets only ever adds misses.
  for (Point& point : points) point.samples = {std::ranges::min(point.samples)};
  const double flat = (1 + flat_share) * median(points.front());
  const Point& last_flat =
      *std::find_if(points.rbegin(), points.rend() - 1, [&](const Point& point) { return median(point) <= flat; });
  const Level first = find_levels(points).front();
  const bool stays_slow = points.back().x >= confirming_span * last_flat.x;
  if (first.edge && first.edge->onset <= last_flat.x && stays_slow) return capacity_of(first);
  return &last_flat == &points.back() ? at_least(last_flat.x, "no rise within the sweep") : bound_before_creep(points);
}

// The sweep starts near the L2's size. A step so early leaves it no flat start, and only the L2's control shows it.
std::optional<Figure> early_reach(const Curves& curves, double first_span) {
  constexpr double flat_start = 2;  // times the first span
  constexpr double begun = 0.1;     // of the whole rise
  const TlbShare share = curves.tlb_share(l2::footprint);
  if (!share.seen()) return std::nullopt;
  const std::vector<Point>& control = points_of(curves.curve(l2::tlb_control));
  const double rise = share.at(control.back().x);
  if (rise <= flat_share * median(control.front()) || share.at(flat_start * first_span) < begun * rise)
    return std::nullopt;
  return bound_before_creep(control);
}

}  // namespace

Series sweep_real_memory(MeasureContext& context) {
  constexpr std::uint64_t most_nodes = 2048;
  const KnownCache near = known(context, l2::cache);
  // Only more nodes than the TLB has entries can overflow it, so take as many as surely hit.
  const std::uint64_t nodes = std::min(most_nodes, near.capacity / near.line / 3);
  const Bytes step = nodes * near.line;
  const TrialAt at = [&](double span) {
    // Shuffled, or the nodes of a page would share one miss.
    const Ring ring = sparse_ring(context, to_bytes(span), nodes);
    return Trial{.steps = {laps(Path::l2, ring, l2::warm_laps(context)), laps(Path::l2, ring, 1)}};
  };
  Series series = sweep(context, "l2 hits", geometric(2 * step, context.memory(), 1.6, step), at);
  refine(context, series, at, {.step = step, .precision = 0.02, .points_per_round = 3});
  return series;
}

Figure reach_in_real_memory(const Curves& curves, const std::vector<Point>& by_span) {
  return early_reach(curves, by_span.front().x).value_or(reach_at_step(by_span));
}

}  // namespace cacheprobe::experiments::tlb
