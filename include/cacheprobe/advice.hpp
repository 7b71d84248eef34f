#pragma once

#include <string>
#include <vector>

#include "cacheprobe/grid.hpp"
#include "cacheprobe/lap.hpp"
#include "cacheprobe/race.hpp"

namespace cacheprobe {

// A placement, by the simplest of its variants that is as fast as any.
struct Standing {
  Contender contender{};
  Lap lap{};
  double gain = 1;  // over its plain variant
  bool best = false;
  bool near_control = false;
};

// A pure function of a Race.
struct Advice {
  std::vector<Standing> standings{};  // the best first, then by time
  Standing control{};
  Standing choice{};  // of the best, the easiest to use
  std::string verdict{};
  std::string reason{};
  std::vector<std::string> cautions{};
  std::string cuda{};  // selects the choice
};

Advice advise(const Race& race);

// "plain", "cs loads", "cs loads, cs stores, 18.75 MiB set aside".
std::string variant_text(const Contender& contender);

// Declarations that compile as they stand.
std::string cuda_lines(const Lookups& lookups, const Contender& contender, const Device& device);

std::string render(const Race& race, const Advice& advice, Format format);

}  // namespace cacheprobe
