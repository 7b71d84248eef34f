#include "experiments/structure/l2_map.hpp"

#include <algorithm>
#include <cmath>

#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::l2_map {
namespace {

void map_sms(MeasureContext& context, const KnownCache& near) {
  constexpr std::uint64_t most_nodes = 2048;  // enough to meet every slice of the L2 many times
  const std::vector<int>& sms = context.device().sm_ids;
  const TrialAt at = [&](double sm) {
    Ring ring = near.ring(context, 0.125);
    ring.footprint = std::min(ring.footprint, most_nodes * near.line);
    return Trial{.steps = {laps(Path::l2, ring, l2::warm_laps(context)), laps(Path::l2, ring, 1)},
                 .sm = static_cast<int>(sm),
                 .side_by_side = true};
  };
  context.keep(by_sm.with({sweep(context, name_of(Path::l2), {sms.begin(), sms.end()}, at)}));
}

Series histogram(MeasureContext& context, std::string label, const Step& before, const Ring& ring) {
  constexpr std::uint32_t most_loads = 4096;
  constexpr double bin_cycles = 10;
  const Walk timed{.path = Path::l2, .ring = ring, .loads = std::min(most_loads, ring.nodes()), .time_each_load = true};
  const std::vector<Cycles> loads = context.run({{.steps = {before, timed}}}).front().back().each_load;
  const auto bins = transformed(loads, [](Cycles load) { return std::round(load.count / bin_cycles) * bin_cycles; });

  // The few loads that met a DRAM refresh would stretch the axis.
  const double last = quantile(bins, 0.98) + 2 * bin_cycles;
  Series series{std::move(label)};
  for (const double bin : evenly(std::ranges::min(bins) - bin_cycles, last, bin_cycles)) {
    series.points.push_back(
        {bin, {static_cast<double>(std::ranges::count(bins, bin)) / static_cast<double>(bins.size())}});
  }
  return series;
}

void time_single_loads(MeasureContext& context, const KnownCache& near) {
  Curve curve = single_loads.with();
  const auto add_warm = [&](const char* label, double share) {
    const Ring ring = near.ring(context, share);
    curve.series.push_back(histogram(context, label, l2_laps(context, ring, l2::warm_laps(context)), ring));
  };
  add_warm("near", 0.25);
  if (const std::optional<Level> far = l2::plateaus_of(context).far) {
    add_warm("far", std::sqrt(far->span.low * far->span.high) / near.capacity.as_double());
  }
  const Ring cold = near.ring(context, 1);
  curve.series.push_back(histogram(context, "dram", flush_l2(context, cold.end()), cold));
  context.keep(std::move(curve));
}

void measure(MeasureContext& context) {
  const KnownCache near = known(context, l2::cache);
  map_sms(context, near);
  time_single_loads(context, near);
}

// The slowest of many SMs would be whichever met the most disturbance, so repeats far above an SM's best are left out.
std::vector<Figure> latencies_of(const Curve& curve) {
  constexpr double undisturbed = 1.1;
  std::vector<Figure> latencies;
  for (Point point : points_of(curve)) {
    const double best = std::ranges::min(point.samples);
    std::erase_if(point.samples, [&](double sample) { return sample > undisturbed * best; });
    latencies.push_back(typical(point));
  }
  return latencies;
}

void infer(InferContext& context) {
  context.infer(fastest_sm, by_sm,
                [](const Curve& curve) { return std::ranges::min(latencies_of(curve), {}, &Figure::value); });
  context.infer(slowest_sm, by_sm,
                [](const Curve& curve) { return std::ranges::max(latencies_of(curve), {}, &Figure::value); });
}

}  // namespace

const Experiment experiment{.name = "l2_map",
                            .summary = "L2 latency from every SM, and of single loads",
                            .needs = {&l2::experiment},
                            .curves = {by_sm, single_loads},
                            .figures = {fastest_sm, slowest_sm},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::l2_map
