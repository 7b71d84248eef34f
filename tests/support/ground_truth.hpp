#pragma once

#include <map>
#include <string>

#include "tests/support/gpu_model.hpp"

namespace cacheprobe::sim {

// The largest footprint at which a settled walk, with one node in each line, misses at most 2% of the time.
Bytes true_capacity(const CacheGeometry& geometry);

// The right value of each figure that the model settles, by name. It uses neither the probes nor the fitter.
std::map<std::string, double> ground_truth(const GpuModel& model);

}  // namespace cacheprobe::sim
