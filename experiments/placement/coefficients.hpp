#pragma once

#include <array>

#include "experiments/experiment.hpp"

namespace cacheprobe::experiments::coefficients {

inline constexpr std::array table_sizes{256_B, 1_KiB, 2_KiB, 4_KiB, 8_KiB, 32_KiB};

// The largest that have figures at compile-time offsets, and in the kernel's parameters.
inline constexpr Bytes largest_fixed = 4_KiB;
inline constexpr Bytes largest_parameter = 2_KiB;

inline constexpr CurveFamily<IndexKind> by_size{
    {"coefficients.<index>", "Coefficients at a <index> index",
     "Every thread goes through a table of floats in order, with one FMA for each. A fixed index is a compile-time "
     "offset, as in an unrolled loop, and a uniform one is a loop's counter.",
     table_size_axis, throughput_axis}};

inline constexpr FigureFamily<IndexKind, Bytes, Placement> lookups{
    {"coefficients.<index>.<size>.<placement>", Unit::lookups_per_ns,
     "The whole GPU's rate of FMAs with coefficients from that placement. The index 'fixed' has sizes up to 4KiB, and "
     "the placement 'parameter' up to 2KiB"}};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::coefficients
