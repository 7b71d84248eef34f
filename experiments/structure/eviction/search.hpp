#pragma once

// Finds lines that share a set, without knowing the index function or the replacement policy.
//
// Lines "fit" if a whole lap over them hits. One line more than a set's ways can never fit, under any policy. A
// conflict is a list of lines that does not fit, while it does without any one of them: a target and a minimal eviction
// set.

#include <cstddef>
#include <vector>

#include "experiments/structure/eviction/line_reader.hpp"

namespace cacheprobe::experiments::eviction_sets {

// The cost of checking a conflict grows with the square of its size.
constexpr std::size_t most_ways = 64;

// Each number is the fewest misses in any lap of one replay.
struct Conflict {
  Lines lines{};
  std::vector<double> whole{};        // repeats
  std::vector<double> without_one{};  // for each line
  std::vector<double> prefixes{};     // of one line, two lines and so on, up to all but two
};

// Up to `wanted` conflicts that share no line.
std::vector<Conflict> find_conflicts(LineReader& reader, std::size_t wanted);

}  // namespace cacheprobe::experiments::eviction_sets
