#pragma once

#include <cuda_runtime.h>

#include "cacheprobe/device.hpp"

namespace cacheprobe::cuda {

// Throws NoGpuError unless there is at least one.
int count_gpus();

bool under_mps(int index);
cudaDeviceProp properties_of(int index);
std::string arch_of(const cudaDeviceProp& properties);

// These two ask about the GPU in use. The first throws NoGpuError if it cannot run this build's kernels.
Software survey_software(const cudaDeviceProp& properties);
Device survey_device(int index, const cudaDeviceProp& properties, bool mig_slice);

}  // namespace cacheprobe::cuda
