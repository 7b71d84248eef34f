#pragma once

#include <string>
#include <vector>

namespace cacheprobe::cli {

// The indexes of the GPUs that --device names: a number, or "all".
std::vector<int> chosen_devices(const std::string& choice);

// For a --device that names one GPU. Throws InputError if it is negative.
void require_device_number(int device);

}  // namespace cacheprobe::cli
