#include "tests/support/simulated_l2.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace cacheprobe::sim {
namespace {

// Only the line at home counts against the set-aside.
Access as_copy(Access access) {
  if (access.keep == Keep::persisting) access.keep = Keep::normally;
  return access;
}

}  // namespace

L2::L2(const GpuModel& model) : line_(model.l2.line.count), line_shift_(std::countr_zero(line_)) {
  for (std::uint32_t partition = 0; partition < model.l2_partitions; ++partition) {
    partitions_.emplace_back(model.l2, model.seed + partition, model.l2_partitions - 1);
  }
}

void L2::configure(std::uint32_t set_aside_ways, std::optional<Window> window) {
  for (Cache& partition : partitions_) partition.reserve_persisting(set_aside_ways);
  window_ = window;
}

// Of two neighbouring lines, which share a set, each partition is home to one.
std::uint32_t L2::home_of(std::uint64_t address) const {
  if (partitions_.size() == 1) return 0;
  const auto line = static_cast<std::uint32_t>(address >> line_shift_);
  return (line ^ scramble(line / 2)) & 1U;
}

inline Keep L2::under_window(Access access) const {
  if (!window_ || access.address - window_->offset.count >= window_->size.count) return access.keep;
  const std::uint32_t draw = scramble(~static_cast<std::uint32_t>(access.address >> line_shift_));
  return draw <= window_->hit_ratio * UINT32_MAX ? Keep::persisting : Keep::briefly;
}

template <typename Visit>
void L2::for_each_line(Access access, Visit visit) const {
  const std::uint64_t end = access.address + access.size;
  for (; access.address < end; access.address += access.size) {
    access.size = std::min(end, (access.address | (line_ - 1)) + 1) - access.address;
    visit(Access{access.address, access.size, under_window(access)}, home_of(access.address));
  }
}

Served L2::read(std::uint32_t partition, Access access) {
  Served served;
  traffic_.l2_read += static_cast<double>(access.size);
  for_each_line(access, [&](Access part, std::uint32_t home) {
    if (home != partition && partitions_[partition].read(as_copy(part))) {
      if (part.keep == Keep::persisting) partitions_[home].read(part);
      return;
    }
    served.far |= home != partition;
    if (partitions_[home].read(part)) return;
    served.dram = true;
    traffic_.dram_read += static_cast<double>(partitions_[home].fetch_for(part).size);
  });
  return served;
}

// What a store brings in goes out to DRAM sooner or later, so it is charged at once.
void L2::write(std::uint32_t partition, Access access) {
  traffic_.l2_written += static_cast<double>(access.size);
  for_each_line(access, [&](Access part, std::uint32_t home) {
    if (home != partition) partitions_[partition].write(as_copy(part));
    if (!partitions_[home].write(part)) traffic_.dram_written += static_cast<double>(part.size);
  });
}

void L2::upload(std::uint64_t address, Bytes size) {
  for_each_line({address, size.count}, [&](Access part, std::uint32_t home) {
    partitions_[home].write({part.address, part.size});
    if (partitions_.size() > 1) partitions_[1 - home].drop(part.address);
  });
}

Traffic L2::take_traffic() { return std::exchange(traffic_, {}); }

}  // namespace cacheprobe::sim
