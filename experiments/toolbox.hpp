#pragma once

// What an experiment's source works with.

#include "analysis/readings/edges.hpp"
#include "analysis/readings/readings.hpp"
#include "analysis/readings/repeat_margin.hpp"
#include "analysis/transformed.hpp"
#include "experiments/infer_context.hpp"
#include "experiments/measure_context.hpp"
#include "experiments/sizes/cache_readings.hpp"
#include "probes/chase/steps.hpp"
#include "probes/kernels/launch_rates.hpp"
#include "probes/sweep/offsets.hpp"
#include "probes/sweep/sweep.hpp"
#include "wording/text.hpp"

namespace cacheprobe::experiments {

using namespace analysis;
using namespace probes;

}  // namespace cacheprobe::experiments
