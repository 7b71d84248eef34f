#pragma once

// The whole GPU reads memory that no cache holds, in a chosen pattern.

#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments {

enum class Source : std::uint8_t { dram, pinned_host };

// A fill writes i times this to word i, which toggles the bus as real data does and is cheap to check.
constexpr std::uint32_t fill_word_step = 0x9E3779B1U;

struct Reads {
  Source source = Source::dram;
  Bytes span{};  // a power of two; each launch goes on where the one before it stopped
  std::uint32_t threads_per_sm = 0;
  Bytes width = 16_B;       // of one thread's load: 4 or 16
  std::uint32_t depth = 4;  // independent loads that a thread issues together, in one round: 1 or 4; 1 from the host
  Bytes lane_stride = width;
  bool scattered = false;  // each load goes to a random address instead; only with a width of 4 and a depth of 4

  [[nodiscard]] constexpr Bytes in_flight_per_sm() const { return std::uint64_t{threads_per_sm} * depth * width; }
};

class ReadKernel : public ExperimentKernel {
 public:
  // Writes the words by which the reads of that memory are verified.
  virtual void fill(Source source, Bytes span) = 0;

  // The time of each of `repeats` launches, after one to warm up.
  virtual std::vector<Nanoseconds> time_reads(const Reads& reads, std::uint32_t rounds, int repeats) = 0;
};

}  // namespace cacheprobe::experiments
