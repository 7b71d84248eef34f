#include "experiments/placement/persisting.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "experiments/placement/set_asides.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::persisting {
namespace {

constexpr const char* granted_series = "granted";
constexpr const char* hinted_flag = "hinted";
constexpr Bytes smallest_request = 1_B;
constexpr int first_offsets = 5;            // beyond the least repeats
constexpr double small_among_pages = 0.03;  // what a small set-aside keeps moves so much if a run gets other pages
constexpr double alike_at_every_offset = 1.02;

void sweep_grants(MeasureContext& context) {
  constexpr std::uint64_t parts = 24;
  Series series{granted_series};
  const auto ask = [&](Bytes request) {
    series.points.push_back({request.as_double(), {context.gpu().granted_set_aside(request).as_double()}});
  };
  ask(0_B);
  ask(smallest_request);
  for (std::uint64_t part = 1; part <= parts; ++part) ask(part * context.device().max_set_aside / parts);
  context.keep(grants.with({series}));
}

double smallest_grant(const Curve& curve) {
  return median(point_at(series_of(curve, granted_series), smallest_request.as_double()));
}

// The smaller a set-aside, the fewer pages its table has to average over. These keep two runs within 2%.
int scattered_repeats(double grant, Bytes most) {
  const double share = grant / most.as_double();
  return share > 0.25 ? offset_repeats : share > 0.15 ? 2 * offset_repeats : 4 * offset_repeats;
}

Series sweep_retention(MeasureContext& context, const SetAside& set_aside, bool hinted) {
  const Bytes most = context.device().max_set_aside;
  const Bytes line = known_line(context, l2::cache);
  std::vector<double> sizes = geometric(most / 16, scaled(most, 1.5), 1.3, line);
  if (hinted && set_aside.grant > 0_B) {
    for (const double size : geometric(scaled(set_aside.grant, 0.9), scaled(set_aside.grant, 1.15), 1.05, line))
      sizes.push_back(size);
  }
  const TrialAt at = at_varied_offsets(context, [&](double size, Bytes offset) {
    const Ring table{.offset = offset, .footprint = to_bytes(size), .stride = line, .seed = context.seed()};
    return read_then_stream(context, table, Hint::plain, set_aside.request, hinted ? std::optional{1.0} : std::nullopt);
  });
  // A table that outgrows its set-aside has few hits to count. One far beyond it, or well within it, decides nothing.
  const double grant = std::max(set_aside.grant.as_double(), smallest_grant(context.curve(grants)));
  std::vector<double> deciding = sizes;
  const bool gives_figures = hinted && set_aside.named;
  std::erase_if(deciding, [&](double size) { return !gives_figures || size < 0.8 * grant || size > 3 * grant; });
  Series series = sweep(context, hinted ? size_text(set_aside.request) + " requested" : "no window", deciding,
                        std::ref(at), {first_offsets});

  // Where the pages matter, as they do to a small set-aside, the median needs more of them.
  std::vector<double> scattered;
  for (const Point& point : series.points) {
    if (std::ranges::max(point.samples) > alike_at_every_offset * std::ranges::min(point.samples))
      scattered.push_back(point.x);
  }
  extend(context, series, scattered, std::ref(at), {scattered_repeats(grant, most)});
  extend(context, series, sizes, at, {hinted && set_aside.request == most ? deciding_repeats : 0});
  tag_series(series, set_aside, hinted_flag, hinted);
  return series;
}

void measure(MeasureContext& context) {
  context.require_set_aside();
  sweep_grants(context);
  Curve curve = retention.with();
  const std::vector<SetAside> set_asides = set_asides_to_try(context);
  for (const SetAside& set_aside : set_asides) curve.series.push_back(sweep_retention(context, set_aside, true));
  curve.series.push_back(sweep_retention(context, set_asides.back(), false));
  context.keep(std::move(curve));
}

// The smallest grant, if every other is a multiple of it. The largest may be cut short by the limit.
Figure step_of(const Curve& curve, Bytes most) {
  const double smallest = smallest_grant(curve);
  const bool regular = smallest > 0 && std::ranges::all_of(points_of(curve), [&](const Point& point) {
                         return std::fmod(median(point), smallest) == 0 || median(point) == most.as_double();
                       });
  if (!regular) throw Unknown{"the grants are not multiples of one step"};
  return reported(smallest);
}

// Tables that outgrow a set-aside all keep about as many bytes, and the largest of such readings would be the luckiest.
double mean_of_the_best(std::vector<double> readings) {
  constexpr double tied = 0.94;
  if (readings.empty()) return 0;
  const double best = std::ranges::max(readings);
  std::erase_if(readings, [&](double reading) { return reading < tied * best; });
  return std::reduce(readings.begin(), readings.end()) / static_cast<double>(readings.size());
}

Figure most_retained(const Series& by_size, const RetentionScale& scale) {
  // The noise is in the misses: a table that is nearly whole has little, and a small share of a large one is mostly
  // noise times its size.
  constexpr double nearly_whole = 0.9;
  constexpr double least_share = 1.0 / 3;
  double of_whole = 0;
  std::vector<double> of_outgrown;
  Interval interval;
  for (const Point& point : by_size.points) {
    const Figure rate = scale.hit_rate(point, point.x);
    if (rate.value < least_share && &point != &by_size.points.front()) continue;
    if (rate.value >= nearly_whole) {
      of_whole = std::max(of_whole, rate.value * point.x);
    } else {
      of_outgrown.push_back(rate.value * point.x);
    }
    interval = {std::max(interval.low, std::floor(rate.interval.low * point.x)),
                std::max(interval.high, std::ceil(rate.interval.high * point.x))};
  }
  const double most = std::round(std::max(of_whole, mean_of_the_best(of_outgrown)));
  return estimate(most, {std::min(interval.low, most), interval.high});
}

void infer(InferContext& context) {
  const Bytes most = context.device().max_set_aside;
  const auto from_window = [&](const FigureKey& key, Bytes request, const std::function<Figure(const Series&)>& read) {
    context.infer(key, retention,
                  [&](const Curve& curve) { return read(tagged_series(curve, request, hinted_flag, true)); });
  };
  const auto bytes_retained = [&](const Series& series) { return most_retained(series, retention_scale(context)); };

  context.infer(step, grants, [&](const Curve& curve) { return step_of(curve, most); });
  from_window(max_retained, most, bytes_retained);
  from_window(latency, most, [](const Series& series) { return typical(series.points.at(0)); });
  for (const Request request : named_requests) {
    const Bytes size = size_of(request, context.device());
    from_window(retained(request), size, [&](const Series& series) {
      const Figure kept = bytes_retained(series);
      return request == Request::largest ? kept : with_margin(kept, std::round(small_among_pages * kept.value));
    });
    from_window(granted(request), size,
                [](const Series& series) { return reported(parameter(series, grant_parameter)); });
  }
}

}  // namespace

Figure RetentionScale::hit_rate(const Point& timed, double table_bytes) const {
  return analysis::hit_rate(timed, hit + tlb.at(table_bytes), miss + tlb.at(table_bytes));
}

// A persisting line lives in its home partition alone, so its latency lies between the near and the far plateau's.
// Tables well within the largest set-aside give it, unless they are slower than any hit, and so were partly evicted.
RetentionScale retention_scale(const InferContext& context) {
  const Curve& curve = context.curve(retention);
  const Bytes most = context.device().max_set_aside;
  const TlbShare tlb = context.tlb_share(l2::footprint);
  std::vector<double> small_tables;
  for (const Point& point : tagged_series(curve, most, hinted_flag, true).points) {
    if (point.x <= most.as_double() / 2) small_tables.push_back(median(point) - tlb.at(point.x));
  }
  std::vector<double> evicted_tables;
  for (const Point& point : tagged_series(curve, most, hinted_flag, false).points) {
    evicted_tables.push_back(median(point) - tlb.at(point.x));
  }
  constexpr double slowest_sm = 1.1;      // against the median SM
  context.require(l2::cache.capacity());  // or a far plateau may have gone unseen
  const FigureKey slowest_plateau = context.has_value(l2::far_latency) ? l2::far_latency : l2::cache.latency();
  const double slowest_hit = slowest_sm * context.figure(slowest_plateau).value;
  return {.hit = std::min(typical(small_tables).value, slowest_hit), .miss = typical(evicted_tables).value, .tlb = tlb};
}

const Experiment experiment{.name = "persisting",
                            .summary = "set-asides: what is granted, and what survives a stream",
                            .needs = {&l2::experiment},
                            .curves = {grants, retention},
                            .figures = {step, max_retained, latency, granted.all, retained.all},
                            .placeholders = {placeholder("request", named_requests)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::persisting
