#include "experiments/throughput/bandwidth.hpp"

#include <algorithm>
#include <iterator>

#include "experiments/sizes/first_caches.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/toolbox.hpp"
#include "probes/lookups/lookup_rates.hpp"

namespace cacheprobe::experiments::bandwidth {
namespace {

constexpr std::array caches{constant::l1,   constant::l15,  l1::cache, read_only::cache,
                            texture::cache, shared::memory, l2::cache};
constexpr const char* read_series = "read";
constexpr const char* write_series = "write";

// The footprint with the best bandwidth among those that fit with room to spare: the smallest are too short to keep
// every SM busy. Each SM rereads a slice of its own, so on a partitioned L2 more than the near capacity can be as fast.
const Point* best_that_fits(const Series& series, double capacity) {
  constexpr double with_room_to_spare = 0.9;
  const Point* best = nullptr;
  for (const Point& point : series.points) {
    if (point.x <= with_room_to_spare * capacity && (best == nullptr || median(point) > median(*best))) best = &point;
  }
  return best;
}

Series sweep_footprints(MeasureContext& context, const char* label, Hint hint) {
  // Each timing moves this many times the L2, so that filling and draining it do not count.
  constexpr std::uint64_t moved_l2s = 48;
  const Bytes nominal = context.device().l2_size;
  const Bytes widest = std::min(24 * nominal, context.memory());
  std::vector<double> sizes = geometric(nominal / 8, std::min(nominal, widest), 1.35, 4_KiB);
  std::ranges::copy(geometric(std::min(scaled(nominal, 1.35), widest), widest, 4, 4_KiB), std::back_inserter(sizes));
  const auto at = [&](double footprint, Bytes offset) {
    const Bytes size = to_bytes(footprint);
    const auto passes = static_cast<std::uint32_t>(moved_l2s * nominal / size + 1);
    // The reads are checked against what the first step writes.
    return Trial{.steps = {Stream{.hint = Hint::store, .offset = offset, .size = size},
                           Stream{.hint = hint, .offset = offset, .size = size, .passes = l2::warm_laps(context)},
                           Stream{.hint = hint, .offset = offset, .size = size, .passes = passes}}};
  };
  const TrialAt anywhere = [&](double size) { return at(size, 0_B); };
  Series series = sweep(context, label, sizes, anywhere, {0, last_bandwidth});

  // Only two points give figures. In the L2, bandwidth depends on the physical pages.
  extend(context, series, {sizes.back()}, anywhere, {deciding_repeats, last_bandwidth});
  const l2::Plateaus plateaus = l2::plateaus_of(context);
  const std::optional<Edge> edge = plateaus.far.value_or(plateaus.near).edge;
  const double capacity = std::min(nominal.as_double(), edge ? edge->onset : nominal.as_double());
  for (const Point* best = nullptr; (best = best_that_fits(series, capacity)) != nullptr;) {
    if (std::ssize(best->samples) >= context.least_repeats() + offset_repeats) break;
    extend(context, series, {best->x}, at_varied_offsets(context, at), {offset_repeats, last_bandwidth});
  }
  return series;
}

void compare_caches(MeasureContext& context) {
  constexpr Bytes element = 16_B;
  const Lookups coalesced{.table = std::min(16_KiB, known(context, l1::cache).capacity / 2),
                          .element = element,
                          .distinct = warp_lanes,
                          .order = LookupOrder::sequential,
                          .batches = usual_batches(context.device())};
  // Constant memory serves one address at a time, so its best is a broadcast.
  const Bytes constant_l1 = known(context, constant::l1).capacity;
  const Lookups broadcast{.table = constant_l1 / 2, .element = element, .batches = coalesced.batches};
  Lookups past_l1 = broadcast;
  past_l1.table = std::min(8 * constant_l1, context.device().constant_bank);

  Curve curve = by_cache.with({{read_series}});
  const auto add = [&](const Cache& cache, const Lookups& lookups, Placement placement) {
    const auto x = static_cast<double>(curve.x.categories.size());
    curve.series[0].points.push_back(lookup_rate(context, x, lookups, {placement}, element.as_double()));
    curve.x.categories.emplace_back(cache.name);
  };
  add(constant::l1, broadcast, Placement::constant);
  add(constant::l15, past_l1, Placement::constant);
  add(l1::cache, coalesced, Placement::global);
  add(read_only::cache, coalesced, Placement::read_only);
  add(texture::cache, coalesced, Placement::texture);
  add(shared::memory, coalesced, Placement::shared);
  context.keep(std::move(curve));
}

void measure(MeasureContext& context) {
  context.keep(by_footprint.with(
      {sweep_footprints(context, read_series, Hint::cg), sweep_footprints(context, write_series, Hint::store)}));
  compare_caches(context);
}

Figure l2_bandwidth(const InferContext& context, const Series& series) {
  const FigureKey whole = l2::cache.capacity();
  const Point* const best =
      best_that_fits(series, context.figure(context.has_value(whole) ? whole : l2::near_capacity).value);
  if (best == nullptr) throw Unknown{"no footprint fits the L2"};
  return typical(*best);
}

// A run's samples agree, but runs of one card settle at rates that lie up to 4% apart.
Figure l2_write_bandwidth(const InferContext& context, const Series& series) {
  constexpr double between_runs = 0.025;
  const Figure rate = l2_bandwidth(context, series);
  return with_relative_margin(rate, between_runs);
}

Figure dram_bandwidth(const InferContext& context, const Series& series) {
  constexpr double least_l2s = 6;  // so that what the L2 happens to keep adds little
  const Point& largest = series.points.back();
  if (largest.x < least_l2s * context.device().l2_size.as_double())
    throw Unknown{"too little memory was free to get well past the L2"};
  return typical(largest);
}

void infer(InferContext& context) {
  for (const Cache& cache : caches) {
    if (cache.path == Path::l2) continue;
    context.infer(read(cache), by_cache,
                  [&](const Curve& curve) { return typical(point_at(curve, read_series, cache.name)); });
  }
  const auto from_sweep = [&](const FigureKey& key, const char* label, auto reading) {
    context.infer(key, by_footprint, [&](const Curve& curve) { return reading(context, series_of(curve, label)); });
  };
  from_sweep(read(l2::cache), read_series, l2_bandwidth);
  from_sweep(l2_write, write_series, l2_write_bandwidth);
  from_sweep(dram_read, read_series, dram_bandwidth);
  from_sweep(dram_write, write_series, dram_bandwidth);
}

}  // namespace

const Experiment experiment{.name = "bandwidth",
                            .summary = "bandwidth of every path, of L2 and of DRAM",
                            .needs = {&constant::experiment, &l1::experiment, &l2::experiment},
                            .curves = {by_footprint, by_cache},
                            .figures = {read.all, l2_write, dram_read, dram_write},
                            .placeholders = {placeholder("cache", caches)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::bandwidth
