#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tests/support/simulated_l2.hpp"

namespace cacheprobe::sim {

// The caches of the SM that runs a launch, and everything behind them. It has no noise.
class Hierarchy {
 public:
  explicit Hierarchy(GpuModel model);

  [[nodiscard]] const GpuModel& model() const { return model_; }
  [[nodiscard]] std::uint32_t sm() const { return sm_; }
  [[nodiscard]] std::uint32_t partition() const { return partition_; }
  [[nodiscard]] double clock_mhz() const { return model_.clock_mhz * clock_share_; }
  [[nodiscard]] L2& l2() { return l2_; }
  // Loads so far that did not hit in the first cache that they asked.
  [[nodiscard]] std::uint64_t misses() const { return misses_; }

  // DRAM keeps its own pace, so it takes fewer cycles of a slower clock.
  void set_clock_share(double share) { clock_share_ = share; }

  // Applies a trial's settings, and starts its first launch.
  void begin(std::uint32_t sm, const Trial& trial);
  void relaunch();

  // Addresses as the SM's caches see them. Constant memory has a space of its own, with the banks end to end.
  [[nodiscard]] std::uint64_t address_of(Path path, Bytes offset) const;
  [[nodiscard]] std::uint64_t bank_address(std::size_t bank) const;

  // The host copies a ring to the GPU.
  void upload(Path path, const Ring& ring);
  // Another process fills L2 with its own data.
  void yield_to_neighbour();

  // The first cache on a path from global memory, for that warp.
  [[nodiscard]] Cache& l1(Path path, std::uint32_t warp);

  // The cycles that one lane's load takes.
  double load(Path path, std::uint32_t warp, std::uint64_t address);
  // The same through the constant L1 of any SM in this one's group.
  double load_constant(Cache& constant_l1, std::uint64_t address);
  // How many turns a warp's load takes: one for each constant address, each line, or each word in the busiest bank.
  [[nodiscard]] std::uint32_t turns(Path path, std::span<const std::uint64_t> addresses);

  // The time that the narrowest part of the GPU needs for that much work.
  [[nodiscard]] Nanoseconds bottleneck(double sm_cycles, const Traffic& traffic) const;

 private:
  double beyond_sm(Access access);

  GpuModel model_;
  L2 l2_;
  std::vector<Cache> l1_;
  std::optional<Cache> texture_;
  Cache constant_l1_;
  Cache constant_l15_;
  std::optional<Cache> tlb_;
  // In L2's address space these follow global memory.
  std::uint64_t banks_start_;
  std::uint64_t neighbour_start_;
  std::uint64_t array_start_;
  std::uint32_t sm_ = 0;
  std::uint32_t partition_ = 0;
  double l2_latency_ = 0;
  double clock_share_ = 1;
  std::uint64_t misses_ = 0;
};

}  // namespace cacheprobe::sim
