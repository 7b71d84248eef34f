#include <algorithm>

#include "probes/experiments.hpp"
#include "probes/known.hpp"
#include "probes/steps.hpp"
#include "probes/sweep.hpp"

namespace cacheprobe::probes {
namespace {

// Far enough apart that no path prefetches one node with another.
constexpr Bytes stride = 256_B;

Series time_first_reads(Lab& lab, Path path, Bytes footprint, Axis& axis) {
  const Ring ring{.footprint = footprint, .stride = stride, .seed = lab.seed()};
  const Walk primer = prime(path, ring.end());
  const Walk read = laps(path, ring, 1);
  const Stream flush = flush_l2(lab, primer.ring.end());
  const auto after = [&](std::vector<Step> steps, std::optional<Window> window = {}) {
    steps.insert(steps.end(), {primer, read});
    return [trial = Trial{.steps = std::move(steps), .window = window}] { return trial; };
  };
  std::vector<Case> cases{{"evicted", after({flush})},
                          {"after a copy", after({flush, Upload{path, ring}})},
                          {"after a launch", after({read, Relaunch{}})},
                          {"warm", after({read})}};
  if (path != Path::constant && lab.device().no_set_aside_reason.empty()) {
    cases.push_back({"after setting a window", after({flush}, Window{.size = ring.end()})});
  }
  return sweep_cases(lab, name_of(path), axis, cases);
}

}  // namespace

void probe_first_touch(Lab& lab) {
  const MoreRepeats repeats = lab.more_repeats(short_walk_repeats);
  const Bytes footprint = round_down(std::min(lab.device().constant_bank, known(lab, l1_cache).capacity) / 3, stride);
  Curve curve{.name = "first_touch.latency",
              .title = "The first read",
              .caption =
                  "Each line of a small table is read once, in each state. Set against the plateaus, the latency "
                  "tells which cache, if any, held the data.",
              .x = {"State"},
              .y = latency_axis()};
  for (const Path path : {Path::constant, Path::l1, Path::read_only, Path::texture}) {
    curve.series.push_back(time_first_reads(lab, path, footprint, curve.x));
  }
  lab.keep(std::move(curve));
}

}  // namespace cacheprobe::probes
