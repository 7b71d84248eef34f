#pragma once

// A run's samples share one set of physical pages, one temperature and one clock, so they agree better than runs do.

#include "cacheprobe/table.hpp"

namespace cacheprobe::analysis {

// Reaches at least this far to either side of its value, but not below zero unless the value does.
Figure with_margin(Figure figure, double margin);
Figure with_relative_margin(const Figure& figure, double share_of_value);

// Widens a measured figure's interval to cover another run on the same card. It needs the figure's unit.
Figure covering_a_repeat(Figure figure);

}  // namespace cacheprobe::analysis
