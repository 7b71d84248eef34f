#pragma once

#include <map>
#include <string>

#include "tests/support/gpu_model.hpp"

namespace cacheprobe::sim {

// The largest footprint at which a settled walk, with one node in each line, misses at most 2% of the time.
Bytes true_capacity(const CacheGeometry& geometry);

// The right value of each figure that the model settles, by name. It uses neither the probes nor the fitter.
// With stray lines, the L2's first edge depends on the offset that it is swept from.
std::map<std::string, double> ground_truth(const GpuModel& model, Bytes first_edge_offset = {});

}  // namespace cacheprobe::sim
