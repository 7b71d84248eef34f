#pragma once

// Whether a walk's timing counts.

#include <stdexcept>

#include "probes/cuda/kernels.hpp"

namespace cacheprobe::cuda {

inline void require_end(std::uint64_t reached, std::uint64_t expected) {
  if (reached != expected) throw std::runtime_error{"a walk ended on the wrong node, so its timing is void"};
}

// No chunk of a walk comes near this unless the GPU was given to other work: it allows 2,500 cycles a load.
constexpr bool was_interrupted(const LaneRecord& lane) { return lane.slowest_chunk > loads_per_chunk * 2500; }

}  // namespace cacheprobe::cuda
