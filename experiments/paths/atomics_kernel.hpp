#pragma once

#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::atomics {

constexpr std::uint32_t most_shared_counters = 4096;

// In each round, this many threads on every SM add one to a counter that they draw at random.
constexpr std::uint32_t adding_threads = 1024;

// Of 32 bits each. In shared memory, each SM has a copy of its own.
struct Counters {
  bool shared = false;
  bool floats = false;
  std::uint32_t count = 1;
};

class AddKernel : public ExperimentKernel {
 public:
  // The time of each of `repeats` launches, after one to warm up. The adds return nothing to their threads.
  virtual std::vector<Nanoseconds> time_adds(const Counters& counters, std::uint32_t rounds, int repeats) = 0;
};

}  // namespace cacheprobe::experiments::atomics
