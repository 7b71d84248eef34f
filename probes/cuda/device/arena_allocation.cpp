#include "probes/cuda/device/arena_allocation.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "cacheprobe/errors.hpp"
#include "wording/text.hpp"

namespace cacheprobe::cuda {
namespace {

constexpr Bytes left_free = 48_MiB;  // for kernels, records and arrays
constexpr Bytes least_arena = 8_MiB;
constexpr Bytes arena_step = 2_MiB;  // the GPU's page

// Device memory cannot be swapped out, so on an integrated GPU the system keeps the other half.
constexpr double most_of_host_memory = 0.5;

// Gives up at most a quarter of what there is, and comes down from 32 GiB in under thirty tries.
constexpr double retry_share = 0.75;

// Null if there is not that much.
DeviceMemory try_to_allocate(Bytes size) {
  void* memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, size.count);
  if (succeeded(error)) return DeviceMemory{memory};
  if (error != cudaErrorMemoryAllocation) check(error);
  return {};
}

Bytes memory_on_offer(std::optional<Bytes> shared_with_host) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  // On an integrated GPU, CUDA counts the page cache as used.
  return shared_with_host ? scaled(std::max(Bytes{free}, *shared_with_host), most_of_host_memory) : Bytes{free};
}

}  // namespace

Bytes available_host_memory(std::istream& meminfo) {
  std::string key;
  for (std::uint64_t count = 0; meminfo >> key >> count;) {
    if (key == "MemAvailable:") return count * 1_KiB;
    meminfo.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return 0_B;
}

ArenaAllocation allocate_arena(Bytes wanted, std::optional<Bytes> shared_with_host) {
  const Bytes offered = memory_on_offer(shared_with_host);
  if (offered < left_free + least_arena) {
    throw NoGpuError{"the GPU has only " + size_text(offered) + " free: end other programs that use it"};
  }
  // CUDA does not promise that what it calls free can be allocated.
  DeviceMemory held_back;
  for (Bytes size = std::min(round_up(wanted, arena_step), round_down(offered - left_free, arena_step));
       size >= least_arena; size = round_down(scaled(size, retry_share), arena_step)) {
    if (DeviceMemory memory = try_to_allocate(size); memory.get() != nullptr) return {std::move(memory), size};
    // As the driver's figure was wrong, only holding the rest makes sure that it is left.
    if (held_back.get() == nullptr) held_back = try_to_allocate(left_free);
    if (held_back.get() == nullptr) break;
  }
  throw GpuFullError{"the GPU has " + size_text(offered) + " free, but cannot allocate " +
                     size_text(left_free + least_arena) + ": end other programs that use it"};
}

}  // namespace cacheprobe::cuda
