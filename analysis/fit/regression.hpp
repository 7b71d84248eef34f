#pragma once

#include "analysis/fit/profile.hpp"

namespace cacheprobe::fit {

// Latency as a straight line over octaves.
struct Line {
  double centre = 0;  // an octave
  double latency = 0;
  double slope = 0;
  double scatter = 0;         // the standard deviation of samples about the line
  double standard_error = 0;  // of the latency at the centre

  [[nodiscard]] double at(double octave) const { return latency + (slope * (octave - centre)); }
};

// Outliers do not pull the line, and a densely sampled part counts for no more than its width.
Line fit_line(Stretch stretch);

}  // namespace cacheprobe::fit
