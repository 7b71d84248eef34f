#pragma once

// The kernels behind the search for eviction sets. They read lists of lines on one SM, and time every load.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::eviction_sets {

// Offsets in bytes, into global memory or into the kernel's own constant array.
using Lines = std::vector<std::uint32_t>;

// A replay keeps its list in shared memory, where it takes no line of the cache under test. This many loads need 4 KiB.
constexpr std::uint32_t longest_replay = 512;

// Eight times the constant L1 of every card so far.
constexpr Bytes constant_array = 16_KiB;

struct Reader {
  Path path{};  // constant, l1 or l2
  int sm = 0;
  std::uint32_t slowest_hit = 0;  // in cycles, with the timer's own cost; a slower load is a miss
};

// One thread reads the lines in order, lap after lap, until a whole lap hits. The SM's own caches start empty.
struct Replay {
  Lines lines{};
  std::uint32_t most_laps = 1;
};

struct ReplayedLoad {
  std::uint16_t cycles = 0;           // in the last lap
  std::uint16_t last_missed_lap = 0;  // counted from 1; 0 if it never missed
};

struct Replayed {
  std::vector<ReplayedLoad> loads{};
  std::uint32_t fewest_misses = 0;  // in any one lap
};

struct ScreenLaps {
  std::uint32_t warming = 0;
  std::uint32_t timed = 0;
};

// Where a result is missing, other work on the GPU interrupted its launch.
class ConflictKernel : public ExperimentKernel {
 public:
  // Writes the words by which the loads of the first `span` bytes are verified.
  virtual void prepare(Path path, Bytes span) = 0;

  // Reads a pool of any length in global memory, and gives the lines that missed in any timed lap.
  virtual std::optional<Lines> screen(const Reader& reader, const Lines& pool, ScreenLaps laps) = 0;

  // Each has a launch of its own.
  virtual std::vector<std::optional<Replayed>> replay(const Reader& reader, std::span<const Replay> replays) = 0;
};

}  // namespace cacheprobe::experiments::eviction_sets
