#pragma once

#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe {

// Every figure that the run's curves support, and a reason for each that they do not.
Table analyse(const Run& run);

}  // namespace cacheprobe
