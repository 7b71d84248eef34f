#pragma once

// What the driver says. Where this build cannot run on this machine, these throw NoGpuError with the fix.

#include <cuda_runtime.h>

#include <string>

#include "cacheprobe/device.hpp"

namespace cacheprobe::cuda {

int driver_version();         // 13000 for CUDA 13.0
int count_gpus();             // at least one
void require_gpu(int index);  // throws InputError if there is no such GPU

std::string arch_of(const cudaDeviceProp& properties);
cudaDeviceProp properties_of(int index);
std::string pci_bus_id(int index);

// These two ask about the GPU in use.
Software query_software(const cudaDeviceProp& properties);
Device query_device(int index, const cudaDeviceProp& properties, bool mig_slice);

}  // namespace cacheprobe::cuda
