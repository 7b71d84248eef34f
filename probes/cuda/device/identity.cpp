#include <future>
#include <string_view>

#include "cacheprobe/cuda.hpp"
#include "probes/cuda/device/device_query.hpp"
#include "probes/cuda/driver/error_messages.hpp"
#include "probes/cuda/driver/nvml.hpp"
#include "probes/cuda/driver/optional_queries.hpp"

namespace cacheprobe {

std::vector<GpuSummary> list_gpus() {
  std::vector<GpuSummary> gpus;
  for (int index = 0, count = cuda::count_gpus(); index < count; ++index) {
    const cudaDeviceProp properties = cuda::properties_of(index);
    gpus.push_back({index, static_cast<const char*>(properties.name), cuda::arch_of(properties),
                    properties.multiProcessorCount, Bytes{properties.totalGlobalMem}, cuda::pci_bus_id(index),
                    cuda::under_mps(index)});
  }
  return gpus;
}

GpuIdentity identify_gpu(int index) {
  // NVML and CUDA are each slow to start. The driver's release belongs to no one card.
  auto release = std::async(std::launch::async, [] { return cuda::Nvml{""}.driver_version(); });
  cuda::require_gpu(index);
  const cudaDeviceProp properties = cuda::properties_of(index);

  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string uuid;
  for (const char byte : properties.uuid.bytes) {
    uuid += {hex_digits[static_cast<unsigned char>(byte) / 16], hex_digits[static_cast<unsigned char>(byte) % 16]};
  }
  return {.name = static_cast<const char*>(properties.name),
          .uuid = uuid,
          .sm_count = properties.multiProcessorCount,
          .driver = release.get().value_or("CUDA " + cuda::version_text(cuda::driver_version())),
          .arch = CACHEPROBE_ARCH};
}

}  // namespace cacheprobe
