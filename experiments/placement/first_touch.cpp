#include "experiments/placement/first_touch.hpp"

#include <algorithm>
#include <cmath>

#include "experiments/sizes/first_caches.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/toolbox.hpp"
#include "probes/chase/short_walks.hpp"

namespace cacheprobe::experiments::first_touch {
namespace {

constexpr std::array paths{Path::constant, Path::l1, Path::read_only, Path::texture};
constexpr const char* evicted_state = "evicted";
constexpr const char* copied_state = "after a copy";
constexpr const char* launched_state = "after a launch";
constexpr const char* warm_state = "warm";
constexpr const char* window_state = "after setting a window";

// Far enough apart that no path prefetches one node with another.
constexpr Bytes stride = 256_B;

Series time_first_reads(MeasureContext& context, Path path, Bytes footprint, Axis& axis) {
  using Steps = std::vector<Step>;
  const Bytes span = lies_in_global_memory(path) ? warm_instructions(path, footprint).ring.end() : 0_B;
  const auto read = [&](const Ring& ring) { return laps(path, ring, 1); };
  Series series{name_of(path)};
  const auto after = [&](const char* state, ShortWalk walk, const std::function<Steps(const Ring&)>& set_up) {
    walk.span = span;
    walk.steps_at = [&](Bytes offset) {
      const Ring ring{offset, footprint, stride, Order::shuffled, context.seed()};
      Steps steps = set_up(ring);
      steps.insert(steps.end(), {warm_instructions(path, ring.end()), read(ring)});
      return steps;
    };
    series.points.push_back(time_short_walk(context, category_on(axis, state), walk));
  };
  const auto nothing = [](const Ring&) { return Steps{}; };
  after(evicted_state, {}, nothing);
  after(copied_state, {}, [&](const Ring& ring) { return Steps{Upload{path, ring}}; });
  after(launched_state, {.flushed = false}, [&](const Ring& ring) { return Steps{read(ring), Relaunch{}}; });
  after(warm_state, {.flushed = false}, [&](const Ring& ring) { return Steps{read(ring)}; });
  if (path != Path::constant && context.device().no_set_aside_reason.empty())
    after(window_state, {.windowed = true}, nothing);
  return series;
}

void measure(MeasureContext& context) {
  const Bytes table = table_size(context.device(), known(context, l1::cache).capacity);
  Curve curve = by_state.with();
  for (const Path path : paths) {
    curve.series.push_back(time_first_reads(context, path, table, curve.x));
  }
  context.keep(std::move(curve));
}

// The read from which a path wins, if its first costs `extra` more than its rival's and each later one `saving` less.
Figure break_even(const Figure& extra, const Figure& saving) {
  if (saving.interval.low <= 0) throw Unknown{"its warm reads are no faster, so reuse does not help it"};
  const auto reads = [](double cost, double gain) { return 1 + std::ceil(std::max(0.0, cost) / gain); };
  return estimate(reads(extra.value, saving.value),
                  {reads(extra.interval.low, saving.interval.high), reads(extra.interval.high, saving.interval.low)});
}

// Which L2 slices serve a read depends on the physical pages. A constant bank cannot move to other pages within a run,
// so its interval takes the spread that global memory shows among them.
Figure first_read(const Curve& curve, Path path, const char* state) {
  Figure read = typical(point_at(curve, name_of(path), state));
  // How much of a copy stays in the L2, and in which partition, differs from run to run by up to this share.
  constexpr double among_copies = 0.07;
  if (state == std::string_view{copied_state}) read = analysis::with_relative_margin(read, among_copies);
  if (lies_in_global_memory(path) || state == std::string_view{warm_state}) return read;
  const std::vector<double>& among_pages = point_at(curve, name_of(Path::l1), state).samples;
  return analysis::with_margin(read, quantile(among_pages, 0.9) - quantile(among_pages, 0.1));
}

Figure l15_miss_penalty(const InferContext& context) {
  const Figure& hit = context.figure(constant::l15.latency());
  Figure penalty = difference(context.figure(constant_first_read), hit);
  if (penalty.value < hit.value / 4) throw Unknown{"the L1.5 keeps its data from one launch to the next"};
  return penalty;
}

void infer(InferContext& context) {
  const auto read = [&](const FigureKey& key, Path path, const char* state, const std::string& obstacle = {}) {
    context.infer_unless(obstacle, key, by_state, [&](const Curve& curve) { return first_read(curve, path, state); });
  };
  read(constant_first_read, Path::constant, launched_state);
  // Where one chase cannot overflow the L1.5, the first read in a launch shows what a miss costs.
  if (!context.has_value(constant::l15.miss_penalty())) {
    context.infer(constant::l15.miss_penalty(), by_state, [&](const Curve&) { return l15_miss_penalty(context); });
  }
  for (const Cache& cache : first_caches) {
    const Path path = cache.path;
    read(evicted(path), path, evicted_state);
    read(after_copy(path), path, copied_state);
    read(after_launch(path), path, launched_state);
    read(warm(path), path, warm_state);
    if (path != Path::constant) read(after_window(path), path, window_state, context.device().no_set_aside_reason);
    context.infer(pays_at_reuse(path), by_state, [&](const Curve&) {
      const Figure& from_l2 = context.figure(l2::cache.latency());
      return break_even(difference(context.figure(after_launch(path)), from_l2),
                        difference(from_l2, context.figure(cache.latency())));
    });
  }
  context.infer(constant_beats_global, by_state, [&](const Curve&) {
    return break_even(difference(context.figure(after_launch(Path::constant)), context.figure(after_launch(Path::l1))),
                      difference(context.figure(l1::cache.latency()), context.figure(constant::l1.latency())));
  });
}

}  // namespace

Bytes table_size(const Device& device, Bytes l1_capacity) {
  return round_down(std::min(device.constant_bank, l1_capacity) / 3, stride);
}

const Experiment experiment{.name = "first_touch",
                            .summary = "the first read after a copy, a launch or a window",
                            .needs = {&constant::experiment, &l1::experiment, &l2::experiment},
                            .curves = {by_state},
                            .figures = {evicted.all, after_copy.all, after_launch.all, after_window.all, warm.all,
                                        pays_at_reuse.all, constant_beats_global, constant_first_read},
                            .placeholders = {placeholder("path", paths)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::first_touch
