#include "probes/chase/short_walks.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "probes/chase/steps.hpp"
#include "probes/sweep/offsets.hpp"

namespace cacheprobe::probes {
namespace {

constexpr std::uint64_t short_walk_repeats = 70;

// A flush takes longer than several walks, so one serves this many tables. More would seldom fit between two frames.
constexpr std::uint64_t most_tables_per_trial = 12;

}  // namespace

Point time_short_walk(Prober& prober, double x, const ShortWalk& walk) {
  const Bytes pitch = round_up(walk.span, offset_step);
  const std::uint64_t places = walk.span == 0_B ? 1 : (largest_offset(prober) / pitch) + 1;
  std::uint64_t tables = std::min(places, most_tables_per_trial);
  if (walk.windowed) tables = std::clamp<std::uint64_t>(prober.device().max_window / pitch, 1, tables);
  const Bytes covered = (tables - 1) * pitch + walk.span;

  const std::uint64_t repeats = static_cast<std::uint64_t>(prober.least_repeats()) + short_walk_repeats;
  std::vector<Trial> trials;
  std::vector<std::pair<std::size_t, std::size_t>> timed;  // trials and their steps
  while (timed.size() < repeats) {
    const Bytes first = (trials.size() % (places / tables)) * tables * pitch;
    Trial trial;
    if (walk.flushed) trial.steps.emplace_back(flush_l2(prober, first + covered));
    if (walk.windowed) trial.window = Window{.offset = first, .size = covered};
    for (std::uint64_t table = 0; table < tables; ++table) {
      if (table > 0) trial.steps.emplace_back(Relaunch{});
      std::ranges::move(walk.steps_at(first + table * pitch), std::back_inserter(trial.steps));
      timed.emplace_back(trials.size(), trial.steps.size() - 1);
    }
    trials.push_back(std::move(trial));
  }

  const std::vector<StepTimings> timings = prober.run(std::move(trials));
  Point point{x};
  for (const auto& [trial, step] : timed) point.samples.push_back(timings[trial][step].per_load.count);
  return point;
}

}  // namespace cacheprobe::probes
