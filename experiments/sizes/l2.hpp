#pragma once

#include <cstdint>
#include <optional>

#include "analysis/fit/levels.hpp"
#include "cacheprobe/table.hpp"
#include "experiments/sizes/cache.hpp"

namespace cacheprobe::experiments {

class Curves;

namespace l2 {

inline constexpr CurveKey settling{
    "l2.settling",
    "L2: laps until a ring is resident",
    "A ring of a quarter of the L2 is read again and again after a flush. If the second lap is already as fast as "
    "the last, one lap is enough to warm every other chase through L2.",
    {"Lap"},
    latency_axis};
inline constexpr CurveKey tlb_control{
    "l2.tlb_control",
    "L2: the TLB's share of latency",
    "A few lines, which always hit in the L2, are spread over each span that the L2's sweeps cover. Any rise is the "
    "cost of TLB misses, and is taken out of those sweeps before their edges are read.",
    {"Span", Unit::bytes, true},
    latency_axis};
inline constexpr CurveKey footprint{
    .pattern = "l2.footprint",
    .title = "L2 and DRAM: latency against footprint",
    .caption =
        "One SM chases pointers with loads that bypass L1. A partitioned L2 shows two plateaus before DRAM's: "
        "the SM's own partition, and the whole L2.",
    .x = footprint_axis,
    .y = latency_axis,
    .tlb_control = &tlb_control};
inline constexpr CurveKey plateaus{
    "l2.plateaus", "L2 and DRAM: latency from a spread of SMs",
    "Latency beyond the SM depends on where the SM lies on the chip. Each plateau is timed from several SMs, and the "
    "table gives the median.",
    sm_axis, latency_axis};
inline constexpr const char* near_series = "near";

inline constexpr Cache cache{"l2", "L2", Path::l2, footprint};

inline constexpr FigureKey near_capacity{l2_near_capacity_name, Unit::bytes,
                                         "The capacity of an SM's own partition; only on a partitioned L2",
                                         "Near capacity"};
inline constexpr FigureKey far_latency{
    "l2.far_latency", Unit::cycles, "The latency of a hit once data outgrows that partition; only on a partitioned L2"};
inline constexpr FigureKey dram_latency{"dram.latency", Unit::cycles, "The latency of a load that misses in L2"};

extern const Experiment experiment;

// The plateaus of the footprint curve, told apart with the help of the driver's nominal size.
struct Plateaus {
  Level near{};
  std::optional<Level> far{};   // on a partitioned L2
  std::optional<Level> dram{};  // if the sweep left the L2
};
Plateaus plateaus_of(const Curves& curves);

// The offset from which consecutive pages fill the nearest L2's sets most evenly.
Bytes even_start(const Curves& curves);

// The laps after which a ring that fits has pushed everything else out of its way in the L2.
std::uint32_t warm_laps(const Curves& curves);

}  // namespace l2
}  // namespace cacheprobe::experiments
