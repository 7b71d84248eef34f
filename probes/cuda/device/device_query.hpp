#pragma once

#include <cuda_runtime.h>

#include <string>

#include "cacheprobe/device.hpp"

namespace cacheprobe::cuda {

cudaDeviceProp properties_of(int index);
std::string pci_bus_id(int index);

// What the driver says of the GPU in use.
Device query_device(int index, const cudaDeviceProp& properties, bool mig_slice);

}  // namespace cacheprobe::cuda
