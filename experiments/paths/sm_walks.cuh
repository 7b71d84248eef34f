#pragma once

#include <span>

#include "experiments/paths/sm_walks.hpp"
#include "probes/cuda/batch/walk_checks.hpp"

namespace cacheprobe::experiments {

// A walk as its thread records it.
struct SmRecord {
  cuda::LaneRecord lane;
  std::uint32_t sm;
};

// Throws unless each block's walk ended on `last_node(block)`.
template <typename LastNode>
SmWalks checked_walks(std::span<const SmRecord> records, std::uint32_t links, LastNode last_node) {
  std::vector<SmWalk> walks;
  for (const SmRecord& record : records) {
    cuda::verify_final_node(record.lane.node, last_node(walks.size()));
    if (cuda::was_briefly_preempted(record.lane, 1)) return std::nullopt;
    walks.push_back({static_cast<int>(record.sm), Cycles{static_cast<double>(record.lane.cycles) / links}});
  }
  return walks;
}

}  // namespace cacheprobe::experiments
