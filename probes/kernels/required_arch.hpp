#pragma once

#include <string>

#include "cacheprobe/device.hpp"

namespace cacheprobe::probes {

// Why instructions that came with `first_arch` (90 for sm_90) cannot run, and the fix. Empty if they can. A new card
// lacks them too if it runs the PTX of a build for an older one.
std::string why_not_arch(int first_arch, const Device& device, const Software& software);

// Ends an experiment as unsupported, for that reason.
void require_arch(int first_arch, const Device& device, const Software& software);

}  // namespace cacheprobe::probes
