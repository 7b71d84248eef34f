#pragma once

// What a run records of the conditions in which it was measured.

#include "cacheprobe/gpu.hpp"
#include "cacheprobe/run.hpp"

namespace cacheprobe::experiments {

// Adds to the record's caution whatever may have moved its figures without voiding them.
void add_cautions(ExperimentRecord& record, const Health& before, const Health& after, bool briefly_preempted);

// Fills in the run's clock, its warnings and whether it is partial, from its experiments and the GPU's last state.
void sum_up(Run& run, const Health& health);

}  // namespace cacheprobe::experiments
