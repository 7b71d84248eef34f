#pragma once

// Edges other than those of one footprint curve.

#include <optional>
#include <span>

#include "cacheprobe/curve.hpp"

namespace cacheprobe::analysis {

// A smaller rise than this share of the lowest latency is not a cache's doing.
constexpr double least_contrast = 0.15;

// The stride at which latency, having risen in proportion to it, stops rising. Strides double.
std::optional<double> find_saturation(std::span<const Point> by_stride);
// The same where the latency of a hit is known, so that the first stride may be the answer.
std::optional<double> find_saturation(std::span<const Point> by_stride, double hit);

// The widest stride at which an overflowing footprint still misses as much as at any. Strides double.
std::optional<double> find_line(std::span<const Point> by_stride);

// The last x before latency jumps for good; none if it never does.
std::optional<double> find_most_that_fit(std::span<const Point> points);

}  // namespace cacheprobe::analysis
