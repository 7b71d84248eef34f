#pragma once

// Which trials share a launch, and where in the arena and on which SM each one runs.

#include <span>
#include <vector>

#include "cacheprobe/device.hpp"
#include "cacheprobe/trial.hpp"

namespace cacheprobe::cuda {

struct Seat {
  std::size_t trial = 0;
  int sm = 0;
  Bytes base{};
};

// Several trials only if each is a single launch.
using Sitting = std::vector<Seat>;

// Throws std::logic_error if a trial spans more than the arena.
std::vector<Sitting> schedule(std::span<const Trial> trials, const Device& device, Bytes arena_size);

// At 1,000 cycles a load and 1 GHz, this many take 66 ms.
constexpr std::uint32_t most_l2_loads_a_launch = 65536;

// A range that every SM reads is slow enough to need a launch for each pass.
constexpr std::uint32_t launches_of(const Stream& stream) {
  return stream.readers == Readers::every_sm ? stream.passes : 1;
}

// A long walk through L2 as pieces short enough for a launch each; any other walk as itself.
std::vector<Walk> split_for_watchdog(const Walk& walk);

}  // namespace cacheprobe::cuda
