#include "probes/cuda/device/device_query.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "cacheprobe/errors.hpp"
#include "cacheprobe/version.hpp"
#include "probes/cuda/chase/trial_kernels.hpp"
#include "probes/cuda/device/carveouts.hpp"
#include "probes/cuda/device/query_kernels.hpp"
#include "probes/cuda/driver/error_messages.hpp"
#include "probes/cuda/driver/missing_features.hpp"
#include "probes/cuda/driver/optional_queries.hpp"
#include "probes/cuda/launch/card.hpp"
#include "probes/cuda/launch/device_buffer.hpp"

namespace cacheprobe::cuda {
namespace {

// Zero if the driver does not say.
double peak_clock_mhz(cudaDeviceAttr kilohertz, int index) {
  return query_attribute(kilohertz, index).value_or(0) / 1000.0;
}

std::vector<int> enumerate_sm_ids(std::uint32_t sm_count) {
  constexpr int most_launches = 8;
  const std::uint32_t blocks = full_wave_blocks(sm_id_kernel(), block_threads, {}, sm_count);
  DeviceBuffer<std::uint32_t> block_sm_ids;
  block_sm_ids.assign(blocks);
  std::set<int> ids;
  for (int launch = 0; launch < most_launches && ids.size() < sm_count; ++launch) {
    std::uint32_t* first = block_sm_ids.on_gpu(0);
    void* argument = static_cast<void*>(&first);
    check(cudaLaunchKernel(sm_id_kernel(), dim3{blocks}, dim3{block_threads}, &argument, 0, nullptr));
    for (const std::uint32_t id : block_sm_ids.download()) ids.insert(static_cast<int>(id));
  }
  return {ids.begin(), ids.end()};
}

std::string why_set_aside_is_refused(const Device& device) {
  // What cannot be read could not be put back.
  if (!query_limit(cudaLimitPersistingL2CacheSize)) return "the driver does not report the set-aside";
  const cudaError_t error = cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, device.default_set_aside.count);
  return succeeded(error) ? "" : std::string{"the driver refuses a set-aside: "} + cudaGetErrorString(error);
}

cudaFuncAttributes kernel_attributes(const cudaDeviceProp& properties) {
  cudaFuncAttributes attributes{};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, trial_kernel());
  if (is_wrong_arch(error)) throw NoGpuError{wrong_arch_message(CACHEPROBE_ARCH, arch_of(properties))};
  check(error);
  return attributes;
}

}  // namespace

int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version));
  return version;
}

int count_gpus() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorInsufficientDriver) throw NoGpuError{old_driver_message(driver_version(), CUDART_VERSION)};
  if (error != cudaSuccess) {
    throw NoGpuError{fatal_error_message(error).value_or(std::string{"CUDA cannot start ("} +
                                                         cudaGetErrorString(error) + "): check that nvidia-smi works")};
  }
  if (count == 0) check(cudaErrorNoDevice);
  return count;
}

void require_gpu(int index) {
  const int count = count_gpus();
  if (index < 0 || index >= count) throw InputError{bad_index_message(index, count)};
}

std::string arch_of(const cudaDeviceProp& properties) {
  return "sm_" + std::to_string(10 * properties.major + properties.minor);
}

cudaDeviceProp properties_of(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  return properties;
}

std::string pci_bus_id(int index) {
  std::array<char, 32> id{};
  check(cudaDeviceGetPCIBusId(id.data(), static_cast<int>(id.size()), index));
  return id.data();
}

Software query_software(const cudaDeviceProp& properties) {
  const cudaFuncAttributes attributes = kernel_attributes(properties);
  return {.program_version = CACHEPROBE_VERSION,
          .arch = CACHEPROBE_ARCH,
          .kernel_arch = "sm_" + std::to_string(attributes.ptxVersion),
          .through_ptx = attributes.binaryVersion != attributes.ptxVersion,
          .toolkit = version_text(CUDART_VERSION),
          .driver = "CUDA " + version_text(driver_version())};
}

Device query_device(int index, const cudaDeviceProp& properties, bool mig_slice) {
  Device device{
      .name = static_cast<const char*>(properties.name),
      .compute_major = properties.major,
      .compute_minor = properties.minor,
      .mig_slice = mig_slice,
      .sm_ids = enumerate_sm_ids(static_cast<std::uint32_t>(properties.multiProcessorCount)),
      .peak_sm_clock_mhz = peak_clock_mhz(cudaDevAttrClockRate, index),
      .peak_memory_clock_mhz = peak_clock_mhz(cudaDevAttrMemoryClockRate, index),
      .memory_bus_bits = properties.memoryBusWidth,
      .registers_per_sm = properties.regsPerMultiprocessor,
      .threads_per_sm = properties.maxThreadsPerMultiProcessor,
      .threads_per_block = properties.maxThreadsPerBlock,
      .memory = Bytes{properties.totalGlobalMem},
      .l2_size = to_bytes(properties.l2CacheSize),
      .l2_fetch_limit = query_limit(cudaLimitMaxL2FetchGranularity).value_or(0_B),
      .constant_bank = Bytes{properties.totalConstMem},
      .shared_per_sm = Bytes{properties.sharedMemPerMultiprocessor},
      .shared_per_block = Bytes{std::max(properties.sharedMemPerBlockOptin, properties.sharedMemPerBlock)},
      .carveouts = carveouts_of(properties.major, properties.minor, Bytes{properties.sharedMemPerMultiprocessor}),
      .default_set_aside = query_limit(cudaLimitPersistingL2CacheSize).value_or(0_B),
      .max_set_aside = to_bytes(properties.persistingL2CacheMaxSize),
      .max_window = to_bytes(properties.accessPolicyMaxWindowSize),
      .no_l2_hints_reason = why_no_l2_hints(properties.major, kernel_attributes(properties).ptxVersion)};
  device.no_set_aside_reason = why_no_set_aside(device, under_mps(index));
  if (device.no_set_aside_reason.empty()) device.no_set_aside_reason = why_set_aside_is_refused(device);
  return device;
}

}  // namespace cacheprobe::cuda
