// The same few lines always hit in the L2, so spreading them further can only add TLB misses.

#include "experiments/sizes/tlb.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>

#include "analysis/readings/tlb_levels.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/tlb_kernel.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::tlb {
namespace {

constexpr const char* allocation_parameter = "mapped_allocation";

// Each mapping takes time, so the allocation is as large as the run's limit on memory allows.
constexpr Bytes largest_allocation = 128_MiB;

// A TLB is seldom built to reach far past the card's memory. The span must exceed its reach well to show a miss's cost.
constexpr double spanned_memories = 1.25;
constexpr std::uint64_t least_mappings = 1024;

// Doublings within the allocation, and then whole mappings of it. They are closer at the top, since four spans must
// follow a bend to show it.
std::vector<double> spans_between(Bytes least, Bytes allocation, Bytes mapped) {
  constexpr double coarse_ratio = 1.33;
  constexpr double fine_ratio = 1.12;
  std::vector<double> spans = doublings(least, allocation);
  std::ranges::copy(geometric(allocation, mapped / 4, coarse_ratio, allocation), std::back_inserter(spans));
  std::ranges::copy(geometric(mapped / 4, mapped, fine_ratio, allocation), std::back_inserter(spans));
  spans.erase(std::unique(spans.begin(), spans.end()), spans.end());
  return spans;
}

std::optional<Series> sweep_mappings(MeasureContext& context, AliasKernel& kernel) {
  constexpr std::uint64_t most_lines = 16384;
  constexpr std::uint64_t l2_parts = 8;  // lines at random places overfill no set of an L2 this empty
  const Bytes line{Scatter::line_size};
  const std::uint64_t lines =
      std::bit_floor(std::min(most_lines, known(context, l2::cache).capacity / line / l2_parts));
  const Bytes allocation{std::bit_floor(std::min(largest_allocation, context.memory() / 2).count)};

  const Bytes wanted = std::max(least_mappings * allocation, scaled(context.device().memory, spanned_memories));
  const Bytes mapped = kernel.map(allocation, round_up(wanted, allocation));
  if (mapped == 0_B) return std::nullopt;
  const std::unique_ptr<AliasKernel, void (*)(AliasKernel*)> unmapping{&kernel, [](AliasKernel* k) { k->unmap(); }};

  const Sampler time_loads = [&](const std::vector<double>& spans) {
    std::vector<double> latencies;
    for (const double span : spans) {
      const Bytes used = std::min(to_bytes(span), allocation);
      const Scatter scatter{used.count / lines, static_cast<std::uint32_t>(lines),
                            static_cast<std::uint32_t>(to_bytes(span) / used), context.seed()};
      latencies.push_back(
          undisturbed(context, [&] { return kernel.time_loads(context.device().sm_ids.front(), scatter); }).count);
    }
    return latencies;
  };
  Series series{"l2 hits", {{allocation_parameter, allocation.as_double()}}};
  std::vector<double> spans = spans_between(lines * line, allocation, mapped);
  sample(context, series, spans, time_loads);
  // A miss in the first level costs so little that a tenth of a cycle moves its reach by a percent.
  constexpr std::uint64_t first_level_mappings = 12;
  std::erase_if(spans, [&](double span) { return span > (first_level_mappings * allocation).as_double(); });
  sample(context, series, spans, time_loads, {2 * deciding_repeats});
  return series;
}

// Where the driver will not map an allocation many times, and in runs of release 0.1, a ring is spread over real
// memory. That seldom spans enough to show more than a lower bound.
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

void measure(MeasureContext& context) {
  auto* const kernel = context.gpu().kernel<AliasKernel>();
  std::optional<Series> series = kernel == nullptr ? std::nullopt : sweep_mappings(context, *kernel);
  context.keep(by_span.with({series ? std::move(*series) : sweep_real_memory(context)}));
}

bool is_mapped(const Curve& curve) {
  return !curve.series.empty() && curve.series.front().parameters.contains(allocation_parameter);
}

struct Levels {
  std::optional<TlbLevel> first{};
  std::optional<TlbLevel> last{};
  double clear_span = 0;  // without a last level: up to here, nothing but the first level misses
};

// A miss in the last level walks the page table, which costs a good part of an L2 hit at least. A cheaper one was
// served by a further TLB. A third bend beyond the card's memory comes from the page table's own caches, which no
// kernel meets.
Levels levels_of(const InferContext& context, const Curve& curve) {
  constexpr double like_a_hit = 0.25;
  constexpr double least_walk = 0.1;
  if (!is_mapped(curve)) throw Unknown{"it takes an allocation that is mapped many times, which this run did not have"};
  const double hit = median(points_of(curve).front());
  if (std::abs(hit - context.figure(l2::cache.latency()).value) > like_a_hit * hit)
    throw Unknown{"the lines did not take the time of an L2 hit"};
  const TlbLevels found = find_tlb_levels(points_of(curve));
  // A bend within the last few spans would not have shown.
  Levels levels{.clear_span = found.widest_span / 2};
  for (const TlbLevel& level : found.levels) {
    if (level.miss_penalty < least_walk * hit) {
      if (levels.first) levels.clear_span = std::min(levels.clear_span, level.reach_interval.low);
      if (!levels.last && !levels.first) levels.first = level;
    } else if (!levels.last || !levels.first || level.reach <= context.device().memory.as_double()) {
      if (!levels.first) levels.first = levels.last;
      levels.last = level;
    }
  }
  return levels;
}

Figure reach_of(const TlbLevel& level) {
  // With more noise than this, the fit may put the bend between the wrong two spans, which its interval does not show.
  constexpr double widest_interval = 1.18;
  if (level.reach_interval.high > widest_interval * level.reach_interval.low)
    throw Unknown{"the miss penalty is too small beside the noise to show where misses begin"};
  return estimate(std::round(level.reach),
                  {std::floor(level.reach_interval.low), std::ceil(level.reach_interval.high)});
}

Figure miss_penalty_of(const TlbLevel& level) {
  constexpr double widest_interval = 1.3;  // of the penalty; beyond it, the value is often off by over 15%
  if (level.miss_penalty_interval.high > widest_interval * level.miss_penalty)
    throw Unknown{"the miss penalty is too small beside the noise"};
  return estimate(level.miss_penalty, level.miss_penalty_interval);
}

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

Figure reach_in_real_memory(const Curves& curves, const std::vector<Point>& by_span) {
  return early_reach(curves, by_span.front().x).value_or(reach_at_step(by_span));
}

Figure last_reach(const InferContext& context, const Curve& curve) {
  context.require(l2::cache.line());
  if (!is_mapped(curve)) return reach_in_real_memory(context, points_of(curve));
  const Levels levels = levels_of(context, curve);
  if (levels.last) return reach_of(*levels.last);
  return at_least(std::floor(levels.clear_span), "no costly miss within the sweep");
}

void infer(InferContext& context) {
  const auto from_level = [&](const FigureKey& key, std::optional<TlbLevel> Levels::* which,
                              Figure (*read)(const TlbLevel&)) {
    context.infer(key, by_span, [&](const Curve& curve) {
      if (const std::optional<TlbLevel> level = levels_of(context, curve).*which) return read(*level);
      throw Unknown{"the curve shows no such level"};
    });
  };
  from_level(l1_reach, &Levels::first, reach_of);
  from_level(l1_miss_penalty, &Levels::first, miss_penalty_of);
  context.infer(reach, by_span, last_reach);
  from_level(miss_penalty, &Levels::last, miss_penalty_of);
}

}  // namespace

const Experiment experiment{.name = "tlb",
                            .summary = "each TLB level's reach and miss penalty",
                            .needs = {&l2::experiment},
                            .curves = {by_span},
                            .figures = {l1_reach, l1_miss_penalty, reach, miss_penalty},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::tlb
