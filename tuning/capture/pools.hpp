#pragma once

// An allocator such as PyTorch's carves buffers from a pool, and nothing tells where one of them ends.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tuning/capture/launch.hpp"

namespace cacheprobe::capture {

// The whole pieces of a pool from just before each pointer, for a halo, to `reach` bytes after it.
inline std::vector<Span> parts_near(const std::vector<std::uint64_t>& pointers, Span pool, std::uint64_t reach) {
  std::vector<Span> parts;
  for (const std::uint64_t pointer : pointers) {
    const std::uint64_t piece = pointer - (pointer - pool.start) % piece_size;
    parts.push_back({piece == pool.start ? piece : piece - piece_size, std::min(pool.end, piece + piece_size + reach)});
  }
  return merged(parts);
}

// The launch with only those parts of each pool. A pool is an allocation that an argument points into past its start.
// `reach` is a multiple of piece_size.
inline Launch narrowed(const Launch& whole, std::uint64_t reach) {
  const std::vector<Argument> arguments = whole.words_in_arguments();
  Launch launch = whole;
  launch.regions.clear();
  for (const Region& region : whole.regions) {
    std::vector<std::uint64_t> pointers;
    for (const Argument& argument : arguments) {
      if (region.span.holds(argument.word)) pointers.push_back(argument.word);
    }
    const bool is_pool = region.symbol.empty() && !pointers.empty() && std::ranges::max(pointers) > region.span.start;
    if (!is_pool) {
      launch.regions.push_back(region);
      continue;
    }
    launch.pools.push_back(region.span);
    for (const Span part : parts_near(pointers, region.span, reach)) launch.regions.push_back({part});
  }
  std::erase_if(launch.pieces, [&](const Piece& piece) { return launch.region_at(piece.span.start) == nullptr; });
  return launch;
}

}  // namespace cacheprobe::capture
