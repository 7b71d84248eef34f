#pragma once

#include <vector>

#include "analysis/fit/profile.hpp"

namespace cacheprobe::fit {

// The stretches over which latency holds or only drifts, each a real step above the one before. None if the whole
// profile is a climb.
std::vector<Stretch> find_plateaus(Stretch profile);

// Whether latency leaves the last plateau for good before the profile ends.
bool ends_climbing(Stretch profile, Stretch last_plateau);

// The widest part of a plateau over which latency is steady: past the tail of the edge below, and before any drift.
Stretch steadiest_part(Stretch plateau);

}  // namespace cacheprobe::fit
