#pragma once

#include <optional>
#include <vector>

#include "tests/support/simulated_cache.hpp"

namespace cacheprobe::sim {

// Where the slowest part of a read came from.
struct Served {
  bool far = false;
  bool dram = false;
};

// Bytes moved.
struct Traffic {
  double l2_read = 0;
  double l2_written = 0;
  double dram_read = 0;
  double dram_written = 0;
};

// The L2 with DRAM behind it. Each line has a home partition, and a reader's own partition keeps a copy. So one SM
// hits nearby up to the size of one partition, and finds the far half of its lines up to the size of both.
class L2 {
 public:
  explicit L2(const GpuModel& model);

  // Nothing persists after this.
  void configure(std::uint32_t set_aside_ways, std::optional<Window> window);

  // An access may span lines.
  Served read(std::uint32_t partition, Access access);
  void write(std::uint32_t partition, Access access);
  // A copy from the host reaches each line's home alone.
  void upload(std::uint64_t address, Bytes size);

  // The traffic since the last call.
  Traffic take_traffic();

  [[nodiscard]] std::uint32_t home_of(std::uint64_t address) const;

 private:
  [[nodiscard]] Keep under_window(Access access) const;
  template <typename Visit>
  void for_each_line(Access access, Visit visit) const;

  std::vector<Cache> partitions_;
  std::uint64_t line_;
  int line_shift_;
  std::optional<Window> window_;
  Traffic traffic_;
};

}  // namespace cacheprobe::sim
