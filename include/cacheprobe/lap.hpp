#pragma once

#include "cacheprobe/race.hpp"

namespace cacheprobe {

// A launch's time in nanoseconds, and where another run would find it.
struct Lap {
  double time = 0;
  Interval interval{};

  [[nodiscard]] bool ties_with(const Lap& other) const { return interval.overlaps(other.interval); }
};

// A race uses it to choose what to time again, as a probe uses the edge finder.
Lap lap_of(const Entrant& entrant);

}  // namespace cacheprobe
