#pragma once

#include "experiments/experiment.hpp"

namespace cacheprobe::experiments::persisting_routes {

enum class Route : std::uint8_t { window, annotated_ptr, apply_access_property };

constexpr auto names_of(Route /*kind*/) {
  return std::to_array<std::string_view>({"window", "annotated_ptr", "apply_access_property"});
}

inline constexpr CurveKey by_route{
    "persisting.routes",
    "Ways to make data persist",
    "A table of half the largest set-aside is read by each route, and then a stream sweeps the L2. The lower the "
    "latency, the more of the table survived.",
    {"Route"},
    latency_axis};
inline constexpr CurveKey by_hit_ratio{
    "persisting.hit_ratio",
    "hitRatio for an oversized window",
    "The window is twice the set-aside, so at most half of it can persist. The lower the latency after a stream, the "
    "more of it did.",
    {"hitRatio", Unit::share},
    latency_axis};

inline constexpr FigureFamily<Route> kept{
    {"persisting.<route>.kept", Unit::share, "The L2 hit rate after a stream, of a table made persisting that way"}};
inline constexpr FigureFamily<Route> kept_without_set_aside{
    {"persisting.<route>.kept_without_set_aside", Unit::share, "The same with a set-aside of 0"}};
inline constexpr FigureKey kept_without_hint{
    "persisting.no_hint.kept", Unit::share,
    "The control: the L2 hit rate after a stream, for a table with no hint, at the largest set-aside"};
inline constexpr FigureKey kept_at_full_ratio{
    "persisting.oversized.kept_at_full_ratio", Unit::share,
    "The hit rate after a stream, in a window of twice the set-aside with a hitRatio of 1"};
inline constexpr FigureKey kept_at_half_ratio{"persisting.oversized.kept_at_half_ratio", Unit::share,
                                              "The same with a hitRatio of 0.5"};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::persisting_routes
