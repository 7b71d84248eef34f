#pragma once

// The TLB's reach where the driver will not map an allocation many times, and in runs of release 0.1. A ring is spread
// over real memory, which seldom spans enough to show more than a lower bound.

#include "cacheprobe/table.hpp"
#include "experiments/curves.hpp"
#include "experiments/measure_context.hpp"

namespace cacheprobe::experiments::tlb {

Series sweep_real_memory(MeasureContext& context);
Figure reach_in_real_memory(const Curves& curves, const std::vector<Point>& by_span);

}  // namespace cacheprobe::experiments::tlb
