#pragma once

#include <optional>
#include <span>

#include "cacheprobe/device.hpp"
#include "probes/cuda/launch/launch_record.hpp"
#include "probes/cuda/launch/limits.hpp"
#include "probes/cuda/launch/resources.hpp"

namespace cacheprobe::cuda {

struct LaunchConfig {
  const void* kernel = nullptr;
  dim3 grid{};
  std::uint32_t threads = block_threads;
  Bytes dynamic_shared{};
  std::optional<Window> window{};  // its offset is within the arena
  cudaStream_t stream = nullptr;
};

// The open GPU, as the runners share it: its properties, its one large allocation (the arena), and the way to launch.
// Every kernel takes one argument and is launched by its address, so that host code needs no nvcc.
class Card {
 public:
  Card(Device device, Bytes reserved_shared, DeviceMemory arena, Bytes arena_size);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Bytes arena_size() const { return arena_size_; }
  [[nodiscard]] char* arena(Bytes offset = {}) const { return static_cast<char*>(arena_.get()) + offset.count; }
  [[nodiscard]] char* aligned_arena(Bytes alignment) const {
    const Bytes start{reinterpret_cast<std::uint64_t>(arena_.get())};
    return arena(round_up(start, alignment) - start);
  }
  [[nodiscard]] std::uint32_t sm_count() const { return static_cast<std::uint32_t>(device_.sm_count()); }

  template <typename Argument>
  void launch(const LaunchConfig& config, Argument argument) const {
    launch_with(config, static_cast<void*>(&argument));
  }

  // For a kernel that calls takes_job (job.cuh): its blocks reach every SM.
  template <typename Argument>
  void launch_for_one_sm(void (*kernel)(Argument), Argument argument) const {
    launch(config_for_one_sm(reinterpret_cast<const void*>(kernel)), argument);
  }

  // One block on each SM: it takes all the shared memory that a block may have, which leaves no room for a second.
  [[nodiscard]] LaunchConfig config_for_each_sm(const void* kernel, std::uint32_t threads = 1) const;

  // Selects the smallest shared memory carve-out in which one block of the kernel has `shared` bytes.
  void set_carveout(const void* kernel, Bytes shared) const;

  // The most shared memory that one block can have in a carve-out.
  [[nodiscard]] Bytes max_shared_per_block(Bytes carveout) const;

  void track_longest_launch(std::span<const LaunchRecord> records);
  [[nodiscard]] Nanoseconds longest_launch() const { return longest_launch_; }

  // The pause between two launches that is no sign of other work.
  [[nodiscard]] std::uint64_t idle_gap_ns() const { return idle_gap_ns_; }
  void set_idle_gap_ns(std::uint64_t gap) { idle_gap_ns_ = gap; }

 private:
  [[nodiscard]] LaunchConfig config_for_one_sm(const void* kernel) const;
  void launch_with(const LaunchConfig& config, void* argument) const;

  Device device_;
  Bytes reserved_shared_;  // by the driver, for each block
  Bytes arena_size_;
  DeviceMemory arena_;
  Nanoseconds longest_launch_;
  std::uint64_t idle_gap_ns_ = 0;
};

// Loading a kernel at its first launch would put a pause into a trial, and wait for any kernel that waits for this one.
void load_now(const void* kernel);

// Enough blocks for the first wave to reach every SM.
std::uint32_t full_wave_blocks(const void* kernel, std::uint32_t threads, Bytes dynamic_shared, std::uint32_t sm_count);

}  // namespace cacheprobe::cuda
