#include "probes/health/gpu_state.hpp"

#include <algorithm>
#include <cmath>

namespace cacheprobe::probes {
namespace {

// Latencies beyond the SM are fixed in time rather than in cycles, so they move with the clock.
constexpr double steady_clock = 0.03;

// A display takes a few hundredths of the GPU's time, and a process that computes takes about half.
constexpr double busy_share = 0.2;

// Work that is timed from outside loses as much as is taken, and leaves no other sign of it.
constexpr double noticeable_share = 0.05;

// One frame of a display can fill a look, but only a busy neighbour fills several in a row.
constexpr int most_looks = 3;

}  // namespace

bool busy(const Health& health) { return health.stolen_share > busy_share; }

bool lost_time(const Health& health) { return health.stolen_share > noticeable_share; }

Health look_at(Gpu& gpu) {
  Health health = gpu.health();
  for (int looks = 1; looks < most_looks && lost_time(health); ++looks) {
    const double least_stolen = health.stolen_share;
    health = gpu.health();
    health.stolen_share = std::min(health.stolen_share, least_stolen);
  }
  return health;
}

bool drifted(double from_mhz, double to_mhz) { return std::abs(to_mhz - from_mhz) > steady_clock * from_mhz; }

}  // namespace cacheprobe::probes
