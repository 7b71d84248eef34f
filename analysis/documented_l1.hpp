#pragma once

#include "cacheprobe/table.hpp"

namespace cacheprobe::analysis {

// The size that NVIDIA documents for L1, which the driver does not give. It is only shown beside the measured size:
// nothing may plan a sweep or infer a figure from it.
Figure documented_l1_size(const Device& device);

}  // namespace cacheprobe::analysis
