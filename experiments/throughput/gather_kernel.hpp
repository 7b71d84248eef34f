#pragma once

// Every warp reads random rows of one table through L2, as an embedding lookup does, and may stream beside it.

#include <vector>

#include "cacheprobe/experiment_kernel.hpp"

namespace cacheprobe::experiments::gather {

// One load by a warp.
constexpr Bytes row = warp_lanes * 16_B;

// In a round, each warp reads this many rows. A stream then reads half as many bytes, and writes as many as it reads.
constexpr std::uint32_t rows_per_round = 4;
constexpr std::uint32_t streamed_rows_per_round = rows_per_round / 2;
constexpr Bytes gathered_per_sm_and_round = block_warps * rows_per_round * row;

enum class Beside : std::uint8_t { nothing, plain_stream, evict_first_stream };

// The table starts the arena, and it and the input hold the words that ReadKernel::fill writes.
struct Gather {
  Bytes table{};  // all sizes are multiples of a row
  Beside beside = Beside::nothing;
  Bytes input_offset{};  // the output follows the input
  Bytes input_size{};    // each launch goes on where the one before it stopped
};

class GatherKernel : public ExperimentKernel {
 public:
  // The time of each of `repeats` launches, after one to warm up.
  virtual std::vector<Nanoseconds> time_gathers(const Gather& gather, std::uint32_t rounds, int repeats) = 0;
};

}  // namespace cacheprobe::experiments::gather
