#pragma once

// Which sets and slices a range maps to depends on its physical pages. Where that moves a figure, each point is
// measured at many offsets, the same ones in every run.

#include <functional>
#include <string>

#include "probes/sweep/sweep.hpp"

namespace cacheprobe::probes {

using TrialAtOffset = std::function<Trial(double x, Bytes offset)>;

// Enough extra repeats for the median over offsets to be steady.
constexpr int offset_repeats = 9;

// Offsets are multiples of the GPU's page.
constexpr Bytes offset_step = 2_MiB;

// It leaves room for a trial's tables and a flush.
Bytes largest_offset(const Prober& prober);

// Consecutive pages fill the L2's sets evenly only if they start at the right one, and elsewhere a few sets overflow
// early. This gives the offset at which an edge, seen at offset 0 between two latencies, comes latest.
Bytes roomiest_offset(Prober& prober, const Edge& edge, Interval plateaus, const analysis::TlbShare& tlb,
                      const TrialAtOffset& trial_at);

// Gives each repeat of a point the next offset, as far as memory allows.
TrialAt at_varied_offsets(const Prober& prober, TrialAtOffset trial_at);
Case at_varied_offsets(const Prober& prober, std::string name, std::function<Trial(Bytes offset)> trial_at);

}  // namespace cacheprobe::probes
