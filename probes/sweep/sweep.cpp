#include "probes/sweep/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "analysis/fit/levels.hpp"
#include "analysis/transformed.hpp"

namespace cacheprobe::probes {
namespace {

// Samples this close would not move an edge, which is a rise of 2% of the way to the next plateau.
constexpr double agreement = 0.01;
constexpr std::size_t most_tie_breakers = 3;
constexpr int most_refinements = 6;

// Nobody tiles for the midpoint of a ramp, so it can be coarser than the onset.
constexpr double half_miss_coarseness = 4;

// The median of so many needs no help against an outlier.
constexpr int extra_repeats_without_ties = 5;

bool settled(const Point& point, std::size_t least_repeats, std::size_t most_repeats) {
  if (point.samples.size() >= most_repeats) return true;
  const double middle = median(point);
  const auto agreeing = std::ranges::count_if(
      point.samples, [&](double sample) { return std::abs(sample - middle) <= agreement / 2 * middle; });
  return static_cast<std::size_t>(agreeing) >= least_repeats;
}

Sampler trial_sampler(Prober& prober, const TrialAt& trial_at, const Reading& reading) {
  return [&prober, trial_at, reading](const std::vector<double>& xs) {
    const std::vector<Trial> trials = transformed(xs, std::cref(trial_at));
    const std::vector<StepTimings> timings = prober.run(trials);
    std::vector<double> samples;
    samples.reserve(xs.size());
    for (std::size_t i = 0; i < trials.size(); ++i) samples.push_back(reading(trials[i], timings[i]));
    return samples;
  };
}

void divide(Interval range, double precision, const Refinement& refinement, std::vector<double>& xs) {
  const double width = range.high - range.low;
  if (width <= precision * range.low) return;
  const int parts =
      std::min(refinement.points_per_round + 1, static_cast<int>(std::ceil(width / (precision * range.low))));
  for (int part = 1; part < parts; ++part) {
    xs.push_back(round_up(to_bytes(range.low + width * part / parts), refinement.step).as_double());
  }
}

}  // namespace

std::vector<double> geometric(Bytes low, Bytes high, double ratio, Bytes step) {
  std::vector<double> sizes;
  const double half_step = std::sqrt(ratio);
  Bytes size = std::max(step, round_down(low, step));
  while (scaled(size, half_step) < high) {
    sizes.push_back(size.as_double());
    size = std::max(size + step, round_down(scaled(size, ratio), step));
  }
  sizes.push_back(std::max(step, round_down(high, step)).as_double());
  return sizes;
}

std::vector<double> doublings(Bytes low, Bytes high) {
  std::vector<double> sizes;
  for (Bytes size = low; size <= high; size = 2 * size) sizes.push_back(size.as_double());
  return sizes;
}

std::vector<double> evenly(double first, double last, double step) {
  std::vector<double> values;
  const int count = static_cast<int>(std::floor((last - first) / step)) + 1;
  values.reserve(static_cast<std::size_t>(std::max(count, 0)));
  for (int i = 0; i < count; ++i) values.push_back(first + i * step);
  return values;
}

void sample(Prober& prober, Series& series, std::vector<double> xs, const Sampler& sampler, Repeats repeats) {
  std::vector<Point>& points = series.points;
  const auto place_of = [&](double x) { return std::ranges::lower_bound(points, x, {}, &Point::x); };
  std::ranges::sort(xs);
  xs.erase(std::unique(xs.begin(), xs.end()), xs.end());
  for (const double x : xs) {
    if (!std::ranges::binary_search(points, x, {}, &Point::x)) points.insert(place_of(x), Point{x});
  }

  const auto least = static_cast<std::size_t>(prober.least_repeats()) + static_cast<std::size_t>(repeats.extra);
  const std::size_t most =
      least + (repeats.break_ties && repeats.extra < extra_repeats_without_ties ? most_tie_breakers : 0);
  std::erase_if(xs, [&](double x) { return place_of(x)->samples.size() >= least; });
  for (std::size_t wanted = least; !xs.empty(); wanted = prober.ran_side_by_side() ? most : least) {
    // Each point gets the samples that it lacks, or else one more to break a tie. Side by side, all the tie-breakers
    // together take no longer than one.
    std::vector<double> batch;
    for (std::size_t repeat = 0; repeat < wanted; ++repeat) {
      std::ranges::copy_if(xs, std::back_inserter(batch),
                           [&](double x) { return repeat == 0 || place_of(x)->samples.size() + repeat < wanted; });
    }
    const std::vector<double> samples = sampler(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) place_of(batch[i])->samples.push_back(samples[i]);
    std::erase_if(xs, [&](double x) { return settled(*place_of(x), least, most); });
  }
}

double last_latency(const Trial& /*trial*/, const StepTimings& timings) { return timings.back().per_load.count; }

double last_bandwidth(const Trial& trial, const StepTimings& timings) {
  const auto& stream = std::get<Stream>(trial.steps.back());
  return stream.size.as_double() * stream.passes / std::max(timings.back().elapsed.count, 1.0);
}

Series sweep(Prober& prober, std::string label, std::vector<double> xs, const TrialAt& trial_at,
             const Sampling& sampling) {
  Series series{std::move(label)};
  extend(prober, series, std::move(xs), trial_at, sampling);
  return series;
}

void extend(Prober& prober, Series& series, std::vector<double> xs, const TrialAt& trial_at, const Sampling& sampling) {
  sample(prober, series, std::move(xs), trial_sampler(prober, trial_at, sampling.reading),
         {sampling.extra_repeats, sampling.break_ties});
}

double category_on(Axis& axis, const std::string& name) {
  if (std::ranges::count(axis.categories, name) == 0) axis.categories.push_back(name);
  return static_cast<double>(std::ranges::find(axis.categories, name) - axis.categories.begin());
}

Series sweep_cases(Prober& prober, std::string label, Axis& axis, std::span<const Case> cases,
                   const Sampling& sampling) {
  const std::vector<double> xs = transformed(cases, [&](const Case& one) { return category_on(axis, one.name); });
  const TrialAt at = [&](double x) {
    return std::ranges::find(cases, axis.categories[static_cast<std::size_t>(x)], &Case::name)->trial();
  };
  return sweep(prober, std::move(label), xs, at, sampling);
}

void refine(Prober& prober, Series& series, const TrialAt& trial_at, const Refinement& refinement) {
  refine(prober, series, trial_sampler(prober, trial_at, last_latency), refinement);
}

void refine(Prober& prober, Series& series, const Sampler& sampler, const Refinement& refinement) {
  const double precision = refinement.precision / (prober.thorough() ? 4 : 1);
  for (int round = 0; round < most_refinements; ++round) {
    const std::vector<Level> levels = refinement.tlb.levels(series.points);
    std::vector<double> xs;
    for (std::size_t i = 0; i < std::min(levels.size(), refinement.edges); ++i) {
      const std::optional<Edge>& edge = levels[i].edge;
      if (!edge) continue;
      // Noise can widen the interval, but only the gap after the onset can move it.
      const auto next = std::ranges::upper_bound(series.points, edge->onset, {}, &Point::x);
      const bool gap_is_wide =
          next != series.points.end() && next->x > (1 + 2 * precision) * edge->onset + refinement.step.as_double();
      divide(gap_is_wide ? Interval{edge->onset, next->x} : edge->interval, precision, refinement, xs);
      divide(edge->half_miss_interval, half_miss_coarseness * precision, refinement, xs);
    }
    const std::size_t before = series.points.size();
    sample(prober, series, xs, sampler);
    if (series.points.size() == before) return;
  }
}

}  // namespace cacheprobe::probes
