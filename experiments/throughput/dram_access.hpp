#pragma once

#include "experiments/experiment.hpp"

namespace cacheprobe::experiments::dram_access {

inline constexpr CurveKey by_bytes_in_flight{
    "dram.bytes_in_flight",
    "DRAM: bandwidth against bytes in flight",
    "Bytes in flight are the threads per SM, times the width of a load, times the independent loads of each thread. "
    "Bandwidth follows that product until DRAM is saturated.",
    {"Bytes in flight per SM", Unit::bytes, true},
    read_bandwidth_axis};
inline constexpr CurveKey by_lane_stride{
    "dram.lane_stride",
    "DRAM: useful bandwidth against the stride between lanes",
    "Each thread reads 4 bytes, and only those are counted. Useful bandwidth halves with each doubling of the stride, "
    "until every lane needs a fetch of its own.",
    {"Stride between lanes", Unit::bytes, true},
    {"Useful bandwidth", Unit::gigabytes_per_second, true}};
inline constexpr CurveKey by_span{
    "dram.random_reads",
    "Scattered reads against the span",
    "Every thread reads 4 bytes at random addresses within the span. The rate falls as the span outgrows the L2.",
    {"Span", Unit::bytes, true},
    {"Reads", Unit::operations_per_ns, true}};

inline constexpr double saturated = 0.95;  // of the peak, which the rate nears only slowly
inline constexpr FigureKey bytes_in_flight{
    "dram.bytes_in_flight", Unit::bytes,
    "The bytes that each SM must have in flight, in 16-byte loads, to reach 95% of DRAM's read bandwidth"};
inline constexpr FigureFamily<Bytes> strided_bandwidth{
    {"dram.lane_stride_<stride>.read_bandwidth", Unit::gigabytes_per_second,
     "The useful bandwidth of 4-byte reads from DRAM, with that stride between a warp's lanes"}};
inline constexpr FigureKey random_reads{"dram.random_reads", Unit::operations_per_ns,
                                        "The whole GPU's rate of 4-byte reads at random addresses within 1 GiB"};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::dram_access
