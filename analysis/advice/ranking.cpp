#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "analysis/advice/words.hpp"

namespace cacheprobe {
namespace {

// If the control takes this share of a placement's time, the table's loads are the smaller part of it.
constexpr double near_control_share = 0.7;

int settings_of(const Contender& contender) {
  return static_cast<int>(contender.stream_load != Hint::plain) +
         static_cast<int>(contender.stream_store != Hint::store) + static_cast<int>(contender.set_aside.has_value());
}

// How much of a program must change.
int effort_of(Placement placement) {
  constexpr std::array easiest_first{Placement::global,    Placement::read_only, Placement::constant,
                                     Placement::annotated, Placement::shared,    Placement::persisting,
                                     Placement::texture,   Placement::texture_2d};
  return static_cast<int>(std::ranges::find(easiest_first, placement) - easiest_first.begin());
}

double time_of(const Standing& standing) { return standing.lap.time; }

// The simplest of the variants that tie with the lap. Their first is the plain one.
Standing simplest_at(const std::vector<Standing>& variants, const Lap& lap) {
  Standing simplest = std::ranges::min(variants, {}, [&](const Standing& variant) {
    return std::tuple{!variant.lap.ties_with(lap), settings_of(variant.contender),
                      variant.contender.stream_load == Hint::cg, variant.contender.set_aside};
  });
  simplest.gain = variants.front().lap.time / simplest.lap.time;
  return simplest;
}

Lap fastest_of(const std::vector<Standing>& variants) { return std::ranges::min(variants, {}, time_of).lap; }

}  // namespace

Advice advise(const Race& race) {
  std::map<Placement, std::vector<Standing>> variants;
  for (const Entrant& entrant : race.entrants) {
    variants[entrant.contender.placement].push_back({entrant.contender, lap_of(entrant)});
  }
  const std::vector<Standing>& controls = variants.at(Placement::none);
  Advice advice{.control = simplest_at(controls, fastest_of(controls))};
  variants.erase(Placement::none);

  Lap lead = fastest_of(variants.at(Placement::global));
  for (const auto& [placement, own] : variants) lead = std::ranges::min(lead, fastest_of(own), {}, &Lap::time);
  for (const auto& [placement, own] : variants) {
    const bool best = fastest_of(own).ties_with(lead);
    Standing standing = simplest_at(own, best ? lead : fastest_of(own));
    standing.best = best;
    standing.near_control = advice.control.lap.interval.high >= near_control_share * standing.lap.time;
    advice.standings.push_back(standing);
  }
  std::ranges::sort(advice.standings, {},
                    [](const Standing& s) { return std::tuple{!s.best, s.lap.time, s.contender.placement}; });
  advice.choice = std::ranges::min(
      advice.standings, {}, [](const Standing& s) { return std::pair{!s.best, effort_of(s.contender.placement)}; });

  advice.verdict = analysis::verdict_of(advice);
  advice.reason = analysis::reason_of(race, advice);
  advice.cautions = analysis::cautions_of(race, advice);
  advice.cuda = cuda_lines(race.job.lookups, advice.choice.contender, race.device);
  return advice;
}

}  // namespace cacheprobe
