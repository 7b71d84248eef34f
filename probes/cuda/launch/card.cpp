#include "probes/cuda/launch/card.hpp"

#include <algorithm>

namespace cacheprobe::cuda {

Card::Card(Device device, Bytes reserved_shared, DeviceMemory arena, Bytes arena_size)
    : device_(std::move(device)),
      reserved_shared_(reserved_shared),
      arena_size_(arena_size),
      arena_(std::move(arena)) {}

void Card::launch_with(const LaunchConfig& config, void* argument) const {
  cudaLaunchConfig_t cuda_config{};
  cuda_config.gridDim = config.grid;
  cuda_config.blockDim = dim3{config.threads};
  cuda_config.dynamicSmemBytes = config.dynamic_shared.count;
  cuda_config.stream = config.stream;
  cudaLaunchAttribute attribute{};
  if (config.window) {
    attribute.id = cudaLaunchAttributeAccessPolicyWindow;
    attribute.val.accessPolicyWindow = {arena(config.window->offset), config.window->size.count,
                                        static_cast<float>(config.window->hit_ratio), cudaAccessPropertyPersisting,
                                        cudaAccessPropertyStreaming};
    cuda_config.attrs = &attribute;
    cuda_config.numAttrs = 1;
  }
  check(cudaLaunchKernelExC(&cuda_config, config.kernel, &argument));
}

LaunchConfig Card::config_for_one_sm(const void* kernel) const {
  return {.kernel = kernel, .grid = full_wave_blocks(kernel, block_threads, 0_B, sm_count())};
}

LaunchConfig Card::config_for_each_sm(const void* kernel, std::uint32_t threads) const {
  set_carveout(kernel, device_.shared_per_block);
  return {.kernel = kernel, .grid = sm_count(), .threads = threads, .dynamic_shared = device_.shared_per_block};
}

void Card::set_carveout(const void* kernel, Bytes shared) const {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared.count)));
  const auto carveout = std::ranges::lower_bound(device_.carveouts, shared == 0_B ? shared : shared + reserved_shared_);
  if (carveout == device_.carveouts.end()) return;
  // The driver rounds the percentage up to a carve-out, so round it down here.
  const auto percent = static_cast<int>(100 * *carveout / device_.shared_per_sm);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent));
}

Bytes Card::max_shared_per_block(Bytes carveout) const {
  return std::min(carveout - std::min(carveout, reserved_shared_), device_.shared_per_block);
}

void Card::track_longest_launch(std::span<const LaunchRecord> records) {
  for (const LaunchRecord& record : records) longest_launch_ = std::max(longest_launch_, record.elapsed());
}

void load_now(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
}

std::uint32_t full_wave_blocks(const void* kernel, std::uint32_t threads, Bytes dynamic_shared,
                               std::uint32_t sm_count) {
  int blocks_per_sm = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, static_cast<int>(threads),
                                                      dynamic_shared.count));
  return static_cast<std::uint32_t>(blocks_per_sm) * sm_count;
}

}  // namespace cacheprobe::cuda
