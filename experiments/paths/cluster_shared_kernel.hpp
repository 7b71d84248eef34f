#pragma once

#include <vector>

#include "cacheprobe/experiment_kernel.hpp"
#include "experiments/paths/sm_walks.hpp"

namespace cacheprobe::experiments::cluster_shared {

constexpr int first_arch_with_clusters = 90;

// What each block reads in one round of `time_reads`.
constexpr Bytes read_per_round = 64_KiB;

// Each block has an SM to itself, and reads the shared memory of the next block of its cluster. In a cluster of one
// that is its own. The kernels must have been built for an architecture that has clusters.
class ClusterKernel : public ExperimentKernel {
 public:
  // The SMs that clusters of this size can occupy at once; zero if no such cluster fits.
  virtual std::uint32_t sms_reached(std::uint32_t cluster_size) = 0;

  // One thread of each block chases pointers.
  virtual SmWalks chase(std::uint32_t cluster_size) = 0;

  // All threads read 16 bytes at a time. The time of each of `repeats` launches, after one to warm up.
  virtual std::vector<Nanoseconds> time_reads(std::uint32_t cluster_size, std::uint32_t rounds, int repeats) = 0;
};

}  // namespace cacheprobe::experiments::cluster_shared
