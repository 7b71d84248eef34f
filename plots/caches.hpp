#pragma once

#include <string_view>
#include <vector>

#include "cacheprobe/table.hpp"

namespace cacheprobe::plots {

// A plateau of the hierarchy: the curve that shows it, and the figures that describe it. They may come from other
// curves.
struct CacheLevel {
  std::string_view name{};
  std::string_view curve{};
  std::string_view latency{};
  std::string_view capacity{};
};

// From the SM outwards. A partitioned L2 is two levels.
inline std::vector<CacheLevel> cache_levels(const Table& table) {
  std::vector<CacheLevel> levels{
      {"Constant L1", "constant.footprint", "constant_l1.latency", "constant_l1.capacity"},
      {"Constant L1.5", "constant.footprint", "constant_l15.latency", "constant_l15.capacity"},
      {"L1", "l1.footprint", "l1.latency", "l1.capacity"},
      {"Read-only", "read_only.footprint", "read_only.latency", "read_only.capacity"},
      {"Texture", "texture.footprint", "texture.latency", "texture.capacity"},
      {"Shared memory", "shared.footprint", "shared.latency", ""}};
  if (!table.l2_is_partitioned()) {
    levels.push_back({"L2", "l2.footprint", "l2.latency", "l2.capacity"});
  } else {
    levels.push_back({"L2, near", "l2.footprint", "l2.latency", "l2.near_capacity"});
    levels.push_back({"L2, whole", "l2.footprint", "l2.far_latency", "l2.capacity"});
  }
  levels.push_back({"DRAM", "l2.footprint", "dram.latency", ""});
  return levels;
}

}  // namespace cacheprobe::plots
