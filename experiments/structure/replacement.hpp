#pragma once

#include "experiments/sizes/cache.hpp"

namespace cacheprobe::experiments::replacement {

inline constexpr CurveKey patterns{
    "replacement.patterns",
    "Replacement",
    "Under LRU, data that is read again just before new data arrives still hits, while reused data after a scan, and "
    "a cycle of 1.5 times the cache, both miss. Other policies differ on at least one.",
    {"Pattern"},
    latency_axis};

inline constexpr FigureFamily<Cache> lru{
    {"<cache>.lru", Unit::count, "1 if the least recently used line is evicted; 0 for pseudo-LRU or any other policy"}};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::replacement
