#pragma once

// The names by which probes label their series and the analysis finds them.

#include <array>
#include <string>

#include "cacheprobe/device.hpp"
#include "cacheprobe/lookups.hpp"

namespace cacheprobe {

inline std::string name_of(Path path) {
  constexpr std::array names{"constant", "shared",     "global", "read_only",
                             "texture",  "texture_2d", "l2",     "annotated_ptr"};
  return names.at(static_cast<std::size_t>(path));
}

inline std::string name_of(Placement placement) {
  constexpr std::array names{"control", "constant",   "constant_uniform", "global",     "read_only",
                             "texture", "texture_2d", "shared",           "persisting", "annotated_ptr"};
  return names.at(static_cast<std::size_t>(placement));
}

inline std::string name_of(Hint hint) {
  constexpr std::array names{"default",
                             "read_only",
                             "cg",
                             "cs",
                             "lu",
                             "cv",
                             "no_allocate",
                             "evict_first",
                             "streaming",
                             "persisting",
                             "apply_persisting",
                             "store",
                             "store_cg",
                             "store_cs",
                             "store_wt",
                             "store_no_allocate",
                             "store_streaming"};
  return names.at(static_cast<std::size_t>(hint));
}

// The hints with which one might read or write data that is used once.
inline constexpr std::array stream_hints{Hint::plain,
                                         Hint::read_only,
                                         Hint::cg,
                                         Hint::cs,
                                         Hint::lu,
                                         Hint::cv,
                                         Hint::no_allocate,
                                         Hint::evict_first,
                                         Hint::annotated_streaming,
                                         Hint::store,
                                         Hint::store_cg,
                                         Hint::store_cs,
                                         Hint::store_wt,
                                         Hint::store_no_allocate,
                                         Hint::store_streaming};

// Why kernels cannot use a hint on this card with this build; empty if they can.
inline std::string why_unsupported(Hint hint, const Device& device, const Software& software) {
  if (needs_l2_hints(hint)) return device.no_l2_hints_reason;
  const bool l1_hint = hint == Hint::no_allocate || hint == Hint::evict_first || hint == Hint::store_no_allocate;
  const bool before_volta = software.kernel_arch.size() == 5 && software.kernel_arch < "sm_70";
  return l1_hint && before_volta ? "needs kernels for sm_70 or later" : "";
}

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

// Categories that stand for the two ends of a scale from "all hits" to "all misses".
constexpr const char* all_hit = "undisturbed";
constexpr const char* all_miss = "cold";

}  // namespace cacheprobe
