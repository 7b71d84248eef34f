#pragma once

#include <map>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::l2_partitions {

// Memory is physically contiguous within a page of this size, and no further.
constexpr Bytes page = 2_MiB;

// For each SM's id, the cycles that each address took.
using LatenciesBySm = std::map<int, std::vector<double>>;

class HomeKernel : public ExperimentKernel {
 public:
  // One thread on each SM times an atomic at each offset within one page, and keeps the quickest of a few tries. The
  // timer's own cost is included.
  virtual LatenciesBySm time_atomics(const std::vector<std::uint32_t>& offsets) = 0;
};

}  // namespace cacheprobe::experiments::l2_partitions
