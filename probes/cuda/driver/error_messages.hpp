#pragma once

// What can be wrong with the machine or the build, each as one message with its fix.

#include <cuda_runtime.h>

#include <string>

namespace cacheprobe::cuda {

// CUDA writes 13.0 as 13000.
inline std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

inline std::string old_driver_message(int driver_version, int runtime_version) {
  if (driver_version == 0) return "no NVIDIA driver was found: install one, or run this on a machine with a GPU";
  return "the NVIDIA driver supports CUDA " + version_text(driver_version) + ", but this program was built with CUDA " +
         version_text(runtime_version) + ": update the driver, or build with an older toolkit";
}

constexpr bool is_wrong_arch(cudaError_t error) {
  return error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion ||
         error == cudaErrorInvalidDeviceFunction;
}

inline std::string wrong_arch_message(const std::string& built_arch, const std::string& card_arch) {
  return "this program was built with ARCH=" + built_arch + ", which the driver cannot run on this " + card_arch +
         " card: run `make probe ARCH=" + card_arch + "`";
}

inline std::string bad_index_message(int index, int count) {
  return "there is no GPU " + std::to_string(index) + ": choose " +
         (count == 1 ? "GPU 0, the only one here" : "one of GPUs 0 to " + std::to_string(count - 1));
}

}  // namespace cacheprobe::cuda
