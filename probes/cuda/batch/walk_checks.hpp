#pragma once

// Whether a walk's timing counts.

#include <stdexcept>

#include "probes/cuda/batch/lane_record.hpp"

namespace cacheprobe::cuda {

inline void verify_final_node(std::uint64_t reached, std::uint64_t expected) {
  if (reached != expected) throw std::runtime_error{"a walk ended on the wrong node, so its timing is void"};
}

// Many times what a chunk's loads take even from DRAM, and a fifth of a switch to another process and back.
constexpr std::uint32_t longest_own_pause = 128'000;

constexpr bool was_briefly_preempted(const LaneRecord& lane, std::uint32_t lanes) {
  return lane.slowest_chunk > lanes * longest_own_pause;
}

// Over half a millisecond, which nothing but other work explains.
constexpr bool was_interrupted(const LaneRecord& lane) { return lane.slowest_chunk > 1'280'000; }

}  // namespace cacheprobe::cuda
