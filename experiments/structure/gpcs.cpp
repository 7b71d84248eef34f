// The cycle counters of a GPC's SMs agree with each other, and lie far from those of any other GPC.

#include "experiments/structure/gpcs.hpp"

#include <algorithm>
#include <map>

#include "experiments/structure/gpcs_kernel.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::gpcs {
namespace {

// SMs see the instant up to a few hundred cycles apart. Separate counters differ by tens of thousands or far more.
constexpr Interval unclear_step{1'500, 6'000};

void add_sample(Series& series, double x, double sample) {
  auto place = std::ranges::lower_bound(series.points, x, {}, &Point::x);
  if (place == series.points.end() || place->x != x) place = series.points.insert(place, Point{x});
  place->samples.push_back(sample);
}

void add_readings(std::vector<Counter> readings, Series& sorted, Series& groups) {
  std::ranges::sort(readings, {}, &Counter::cycles);
  std::map<int, std::size_t> leaders{{readings.front().sm, 0}};  // by SM: where its group starts in the readings
  for (std::size_t i = 1; i < readings.size(); ++i) {
    const auto step = static_cast<double>(readings[i].cycles - readings[i - 1].cycles);
    add_sample(sorted, static_cast<double>(i), std::max(step, 1.0));  // the axis is logarithmic
    leaders[readings[i].sm] = step > unclear_step.low ? i : leaders[readings[i - 1].sm];
  }
  std::map<std::size_t, double> numbers;
  for (const auto& [sm, leader] : leaders)
    add_sample(groups, sm, numbers.try_emplace(leader, static_cast<double>(numbers.size())).first->second);
}

void measure(MeasureContext& context) {
  auto& kernel = context.kernel<CounterKernel>();
  Series sorted{"step"};
  Series groups{"GPC"};
  for (int repeat = 0; repeat < context.least_repeats() + deciding_repeats; ++repeat) {
    const auto counters = first_result(context, [&] { return kernel.read_counters(); });
    if (!counters) return;
    add_readings(*counters, sorted, groups);
  }
  context.keep(steps.with({sorted}));
  context.keep(by_sm.with({groups}));
}

// CUDA promises nothing about these counters, so groups that do not look like GPCs are not called that.
void check_sizes(const Groups& groups) {
  constexpr double sms_per_tpc = 2;
  constexpr double two_merged = 1.5;  // of the usual size
  const auto sizes = transformed(groups, [](const std::vector<int>& sms) { return static_cast<double>(sms.size()); });
  if (groups.size() < 2) throw Unknown{"all SMs' cycle counters agree, so there is one GPC or they do not show them"};
  if (median(sizes) <= sms_per_tpc) throw Unknown{"the cycle counters agree only within an SM or a pair of them"};
  if (std::ranges::max(sizes) > two_merged * median(sizes)) throw Unknown{"two GPCs' cycle counters seem to agree"};
}

void infer(InferContext& context) {
  context.infer(count, by_sm, [&](const Curve&) { return exactly(static_cast<double>(groups_of(context).size())); });
}

}  // namespace

Groups groups_of(const Curves& curves) {
  if (curves.find_undisturbed(by_sm) == nullptr) throw Unknown{"the run does not show the GPCs"};
  for (const Point& step : points_of(curves.curve(steps))) {
    if (unclear_step.holds(median(step))) throw Unknown{"some SMs' cycle counters neither agree nor differ clearly"};
  }
  std::map<double, std::vector<int>> by_number;
  for (const Point& sm : points_of(curves.curve(by_sm))) {
    const auto id = std::ranges::find(curves.device().sm_ids, sm.x);
    if (id == curves.device().sm_ids.end()) throw Unknown{"the curve has an SM that the card lacks"};
    if (std::ranges::min(sm.samples) != std::ranges::max(sm.samples)) throw Unknown{"the repeats give other groups"};
    by_number[sm.samples.front()].push_back(*id);
  }
  Groups groups;
  for (auto& [number, sms] : by_number) groups.push_back(std::move(sms));
  check_sizes(groups);
  return groups;
}

const Experiment experiment{.name = "gpcs",
                            .summary = "the GPCs, and the SMs in each",
                            .curves = {by_sm, steps},
                            .figures = {count},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::gpcs
