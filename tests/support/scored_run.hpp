#pragma once

#include "cacheprobe/run.hpp"
#include "tests/support/gpu_model.hpp"

namespace cacheprobe::sim {

// Runs the experiments whose figures have a ground truth. Those that stream the most run for one seed in ten.
Run scored_run(const GpuModel& model);

}  // namespace cacheprobe::sim
