#pragma once

#include "experiments/experiment.hpp"
#include "experiments/sizes/l2.hpp"

namespace cacheprobe::experiments::l2_all_sms {

inline constexpr CurveKey footprint{
    .pattern = "l2.all_sms",
    .title = "L2 when all SMs read the same data",
    .caption =
        "Every SM reads the whole footprint, and then one SM times a sample of it. Latency rises where the copies that "
        "the L2's partitions keep no longer fit.",
    .x = footprint_axis,
    .y = latency_axis,
    .tlb_control = &l2::tlb_control};

inline constexpr FigureKey capacity{"l2.capacity_all_sms", Unit::bytes,
                                    "L2's capacity for data that every SM reads, on the best physical pages",
                                    "Capacity"};

extern const Experiment experiment;

}  // namespace cacheprobe::experiments::l2_all_sms
