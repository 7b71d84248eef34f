// The L2 and DRAM, through loads that L1 does not keep.

#include "experiments/sizes/l2.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "experiments/sizes/cache_sweeps.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::l2 {
namespace {

constexpr const char* far_series = "far";
constexpr const char* dram_series = "dram";
constexpr const char* span_parameter = "footprint";
constexpr const char* offset_parameter = "first_edge_offset";

// Enough that which lines happen to be timed moves the mean by well under 1%.
constexpr std::uint32_t timed_loads = 32768;

// Slow settling shows best with one node in each line, and the line is not yet known.
void sweep_settling(MeasureContext& context) {
  Curve curve = settling.with();
  for (const Bytes stride : {64_B, 128_B, 256_B}) {
    curve.series.push_back(sweep(context, size_text(stride) + " apart", {1, 2, 6}, [&](double lap) {
      const Ring ring{.footprint = context.device().l2_size / 4, .stride = stride, .seed = context.seed()};
      Trial trial{.steps = {flush_l2(context, ring.end())}};
      if (lap > 1) trial.steps.emplace_back(l2_laps(context, ring, static_cast<std::uint32_t>(lap) - 1));
      trial.steps.emplace_back(l2_sample(context, ring, std::min(timed_loads, ring.nodes())));
      return trial;
    }));
  }
  context.keep(std::move(curve));
}

Bytes widest_sweep(const MeasureContext& context) { return std::min(4 * context.device().l2_size, context.memory()); }

// A TLB may reach less far than the L2. Its misses then lift the plateau, and would pass for the L2's edge.
void sweep_tlb_control(MeasureContext& context) {
  // Many nodes in each page, so that the TLB misses as often as in a full ring; and few enough to hit in one partition
  // whatever the line, which is not yet known.
  constexpr std::uint64_t most_nodes = 2048;
  constexpr Bytes l2_per_node = 2_KiB;
  constexpr std::uint32_t lap_count = 3;  // so small a ring settles in these under any replacement policy
  const Bytes nominal = context.device().l2_size;
  const std::uint64_t nodes = std::clamp<std::uint64_t>(nominal / l2_per_node, 1, most_nodes);
  const TrialAt at = [&](double span) {
    const Ring ring = sparse_ring(context, to_bytes(span), nodes);
    return Trial{.steps = {l2_laps(context, ring, lap_count), l2_sample(context, ring, lap_count * ring.nodes())}};
  };
  const std::vector<double> spans = geometric(nominal / 32, widest_sweep(context), 1.2, Ring::pointer_size);
  context.keep(tlb_control.with({sweep(context, "L2 hits", spans, at, {deciding_repeats})}));
}

// Warps that walk in order each keep to a page of their own. A TLB holds those of a few warps, whatever the footprint.
// That is slower, and so is kept for a TLB whose misses could pass for a level.
Chase within_tlb(const MeasureContext& context, const Chase& chase) {
  constexpr std::uint32_t few_warps = 4;
  constexpr double harmless_rise = 0.1;  // of a hit's latency
  const double rise = context.tlb_share(footprint).at(widest_sweep(context).as_double());
  if (rise <= harmless_rise * median(points_of(context.curve(tlb_control)).front())) return chase;
  return [chase](const Ring& ring) {
    Trial trial = chase(ring);
    // The warm-up too, or the timed warps would meet lines in another order than that in which they were left.
    for (Step& step : trial.steps) {
      Walk* const walk = std::get_if<Walk>(&step);
      if (walk == nullptr || walk->warps <= few_warps) continue;
      walk->loads = walk->loads * walk->warps / few_warps;
      walk->warps = few_warps;
    }
    return trial;
  };
}

// Behind a wide fetch so few of a narrow stride's loads miss that no edge shows. The line is then wide too.
std::optional<Edge> rough_edge(MeasureContext& context, const Chase& chase) {
  const Bytes nominal = context.device().l2_size;
  for (const Bytes stride : {narrowest_line, 2 * narrowest_line, 4 * narrowest_line}) {
    const auto edge = rough_levels(context, nominal / 8, scaled(nominal, 1.6), chase, stride).front().edge;
    if (edge) return edge;
  }
  return std::nullopt;
}

// Each edge is swept from the page at which it comes latest. A plateau is the same from any.
struct EdgeSite {
  Edge edge;
  Bytes offset;
};

Bytes offset_for(double size, std::span<const EdgeSite> sites) {
  constexpr double ramp_end = 1.3;  // times the half-miss size
  const auto near = std::ranges::find_if(
      sites, [&](const EdgeSite& site) { return size >= site.edge.onset && size <= ramp_end * site.edge.half_miss; });
  return near == sites.end() ? 0_B : near->offset;
}

Series sweep_sizes(MeasureContext& context, const Chase& chase, Bytes line) {
  // A partitioned L2's second plateau spans less than a doubling, so the steps are finest where it could lie.
  constexpr double fine_ratio = 1.09;
  constexpr std::size_t most_edges = 2;
  const Bytes nominal = context.device().l2_size;
  std::vector<double> sizes = geometric(nominal / 128, nominal / 3, 1.6, line);
  for (const double size : geometric(nominal / 3, scaled(nominal, 1.4), fine_ratio, line)) sizes.push_back(size);
  for (const double size : geometric(scaled(nominal, 1.4), widest_sweep(context), 1.4, line)) sizes.push_back(size);

  const auto at_offset = [&](double size, Bytes offset) {
    return chase(
        {.offset = offset, .footprint = round_up(to_bytes(size), line), .stride = line, .seed = context.seed()});
  };
  std::vector<EdgeSite> sites;
  const TrialAt at = [&](double size) { return at_offset(size, offset_for(size, sites)); };
  Series series = sweep(context, name_of(Path::l2), sizes, at);
  const TlbShare tlb = context.tlb_share(footprint);
  const std::vector<Level> levels = tlb.levels(series.points);
  for (std::size_t i = 0; i < most_edges; ++i) {
    const std::optional<Edge>& edge = levels[i].edge;
    if (!edge) break;
    sites.push_back(
        {*edge, roomiest_offset(context, *edge, {levels[i].latency, levels[i + 1].latency}, tlb, at_offset)});
  }
  std::erase_if(series.points, [&](const Point& point) { return offset_for(point.x, sites) > 0_B; });
  extend(context, series, sizes, at);
  series.parameters = {{offset_parameter, sites.empty() ? 0 : sites.front().offset.as_double()}};
  refine(context, series, at,
         {.step = line, .precision = 0.01, .points_per_round = 2, .edges = most_edges, .tlb = tlb});
  return series;
}

void sweep_sms(MeasureContext& context, const Chase& chase) {
  // SMs differ most in their distance from the near partition's slices, so its median needs more of them.
  constexpr std::size_t near_sms = 27;
  constexpr std::size_t other_sms = 9;
  const Plateaus found = plateaus_of(context);
  const Bytes line = known_line(context, cache);
  Curve curve = plateaus.with();
  const auto across_sms = [&](const char* label, double size, const Chase& how) {
    const std::size_t sm_count = label == std::string_view{near_series} ? near_sms : other_sms;
    curve.series.push_back(sweep(context, label, spread_of_sms(context.device(), sm_count), [&](double sm) {
      Trial trial = how({.footprint = round_up(to_bytes(size), line), .stride = line, .seed = context.seed()});
      trial.sm = static_cast<int>(sm);
      return trial;
    }));
    curve.series.back().parameters = {{span_parameter, std::round(size)}};
  };
  across_sms(near_series, found.near.span.high / 8, chase);
  if (found.far) across_sms(far_series, std::sqrt(found.far->span.low * found.far->span.high), chase);
  across_sms(dram_series, context.device().l2_size.as_double() / 2,
             [&](const Ring& ring) { return Trial{.steps = {flush_l2(context, ring.end()), l2_peek(context, ring)}}; });
  context.keep(std::move(curve));
}

void measure(MeasureContext& context) {
  const Chase chase = [&](const Ring& ring) {
    // Short rings are timed for a few laps, and long ones for part of one.
    const std::uint32_t loads = std::min(timed_loads, std::max(ring.nodes(), timed_loads / 16));
    return Trial{.steps = {l2_laps(context, ring, warm_laps(context)), l2_sample(context, ring, loads)}};
  };
  sweep_settling(context);
  sweep_tlb_control(context);
  const Chase in_order = within_tlb(context, chase);
  if (const auto edge = rough_edge(context, in_order)) sweep_line(context, cache, *edge, context.memory(), in_order);
  sweep_footprint(context, cache, [&](Bytes line) { return sweep_sizes(context, chase, line); });
  sweep_sms(context, chase);
}

// A short far plateau has too few points to show its own noise, which can then pass for the start of its edge. The long
// near plateau shows how much there is.
bool rises_clear_of_noise(const std::vector<Point>& points, const Level& near, double plateau, double onset) {
  constexpr double well_past = 1.15;
  constexpr double deviations = 3;
  double squares = 0;
  double count = 0;
  for (std::size_t i = 1; i < points.size() && points[i].x <= near.span.high; ++i, ++count)
    squares += std::pow(median(points[i]) / median(points[i - 1]) - 1, 2);
  const double noise = std::sqrt(squares / std::max(1.0, 2 * count));
  const auto past = std::ranges::lower_bound(points, well_past * onset, {}, &Point::x);
  return past == points.end() || median(*past) > (1 + deviations * noise) * plateau;
}

// The level whose edge leads to DRAM.
Level whole_l2(const Curves& curves) {
  // A near partition ends at about half the nominal size. A lone edge so early may hide a second.
  constexpr double whole = 0.7;
  constexpr double whole_onset = 0.6;
  const double nominal = curves.device().l2_size.as_double();
  const Plateaus found = plateaus_of(curves);
  const Level last = found.far.value_or(found.near);
  if (last.edge && !found.dram) throw Unknown{"the only edge lies beyond the nominal size"};
  if (last.edge && !found.far && (last.edge->half_miss < whole * nominal || last.edge->onset < whole_onset * nominal)) {
    throw Unknown{"the only edge lies far below the nominal size, and may be one partition's"};
  }
  if (last.edge && found.far &&
      !rises_clear_of_noise(points_of(curves.curve(footprint)), found.near, last.latency, last.edge->onset))
    throw Unknown{"noise hides where the far plateau ends"};
  return curves.clear_of_tlb(footprint, last);
}

Figure latency_across_sms(const Curves& curves, const Curve& curve, const char* label) {
  const Series& series = series_of(curve, label);
  const Figure latency = typical_across(series.points);
  const TlbShare tlb = curves.tlb_share(footprint);
  return tlb.seen() ? difference(latency, exactly(tlb.at(parameter(series, span_parameter)))) : latency;
}

// Timed on flushed memory; the sweep's last plateau checks that the flush worked.
Figure flushed_latency(const Curves& curves, const Curve& curve) {
  constexpr double flushed = 0.88;
  Figure latency = latency_across_sms(curves, curve, dram_series);
  const std::optional<Level> dram = plateaus_of(curves).dram;
  if (!dram) throw Unknown{"the sweep never left the L2"};
  if (latency.value < flushed * dram->latency) throw Unknown{"flushed memory is faster than the sweep's last plateau"};
  return latency;
}

void infer(InferContext& context) {
  context.infer(cache.latency(), plateaus,
                [&](const Curve& curve) { return latency_across_sms(context, curve, near_series); });
  context.infer(dram_latency, plateaus, [&](const Curve& curve) { return flushed_latency(context, curve); });
  context.infer(cache.capacity(), footprint, [&](const Curve&) { return capacity_of(whole_l2(context)); });
  context.infer(cache.half_miss(), footprint, [&](const Curve&) { return half_miss_of(whole_l2(context)); });
  context.infer(cache.line(), cache.line_curve(), [&](const Curve&) { return line_of(context, cache); });
  context.infer(cache.miss_penalty(), plateaus, [&](const Curve&) {
    return difference(context.figure(dram_latency), context.figure(cache.latency()));
  });

  const Curve* const swept = context.find(footprint);
  if (swept == nullptr || swept->series.empty() || !plateaus_of(context).far) return;
  context.infer(near_capacity, footprint,
                [&](const Curve&) { return capacity_of(context.clear_of_tlb(footprint, plateaus_of(context).near)); });
  context.infer(far_latency, plateaus,
                [&](const Curve& curve) { return latency_across_sms(context, curve, far_series); });
}

}  // namespace

Plateaus plateaus_of(const Curves& curves) {
  // A cache cannot hold more than its size, so a later rise is a TLB's.
  constexpr double beyond_l2 = 1.25;
  const std::vector<Level>& levels = curves.levels(footprint);
  const double limit = beyond_l2 * curves.device().l2_size.as_double();
  std::size_t edges = 0;
  while (levels[edges].edge && levels[edges].edge->onset < limit) ++edges;
  Plateaus found{.near = levels.front()};
  if (edges > 1) found.far = levels[edges - 1];
  if (edges > 0) found.dram = levels[edges];
  return found;
}

Bytes even_start(const Curves& curves) {
  return to_bytes(parameter(curves.curve(footprint).series.at(0), offset_parameter));
}

std::uint32_t warm_laps(const Curves& curves) {
  // Under random replacement a ring evicts its own lines as often as stale ones, and needs many laps to be rid of them.
  constexpr std::uint32_t slow_settling_laps = 32;
  constexpr double settled_share = 0.02;
  const bool quick = std::ranges::all_of(curves.curve(settling).series, [](const Series& by_lap) {
    const double warm = median(by_lap.points.back());
    return median(by_lap.points.at(1)) - warm <= settled_share * (median(by_lap.points.front()) - warm);
  });
  return quick ? 1 : slow_settling_laps;
}

const Experiment experiment{.name = "l2",
                            .summary = "L2's sizes, latencies and line, and DRAM's latency",
                            .curves = {settling, tlb_control, cache.line_curve(), footprint, plateaus},
                            .figures = {cache.latency(), cache.capacity(), cache.half_miss(), cache.miss_penalty(),
                                        cache.line(), near_capacity, far_latency, dram_latency},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::l2
