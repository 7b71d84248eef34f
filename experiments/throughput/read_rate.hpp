#pragma once

#include "experiments/throughput/read_kernel.hpp"
#include "probes/kernels/launch_rates.hpp"

namespace cacheprobe::experiments {

// The bytes that the threads receive per nanosecond, or if the reads are scattered, their number.
inline Point read_rate(probes::Prober& prober, double x, const Reads& reads,
                       Nanoseconds launch = probes::usual_launch) {
  auto& kernel = prober.kernel<ReadKernel>();
  const Bytes per_round = prober.device().sm_count() * reads.in_flight_per_sm();
  return launch_rate(
      prober, x,
      {.time = [&](std::uint32_t rounds, int repeats) { return kernel.time_reads(reads, rounds, repeats); },
       .per_round = per_round.as_double() / (reads.scattered ? reads.width.as_double() : 1),
       .launch = launch});
}

}  // namespace cacheprobe::experiments
