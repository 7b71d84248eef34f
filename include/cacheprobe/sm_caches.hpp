#pragma once

#include <array>
#include <string>

#include "cacheprobe/trial.hpp"

namespace cacheprobe {

// A cache within the SM, and where its plateau is.
struct SmCache {
  const char* name;
  const char* title;
  const char* experiment;  // its curve is "<experiment>.footprint"
  std::size_t level;
  Path path;

  [[nodiscard]] std::string footprint_curve() const { return std::string{experiment} + ".footprint"; }
  [[nodiscard]] std::string key(const std::string& property) const { return name + ("." + property); }
};

constexpr SmCache constant_l1{"constant_l1", "Constant L1", "constant", 0, Path::constant};
constexpr SmCache constant_l15{"constant_l15", "Constant L1.5", "constant", 1, Path::constant};
constexpr SmCache l1_cache{"l1", "L1", "l1", 0, Path::l1};
constexpr SmCache read_only_cache{"read_only", "Read-only path", "read_only", 0, Path::read_only};
constexpr SmCache texture_cache{"texture", "Texture", "texture", 0, Path::texture};

// The first cache on each path, the smallest first.
inline constexpr std::array first_caches{constant_l1, l1_cache, read_only_cache, texture_cache};

}  // namespace cacheprobe
