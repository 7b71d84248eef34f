#include "advice/shared_memory/l1_beside_shared.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cacheprobe/errors.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/l1.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

constexpr int ampere_major = 8;

// Rounded, a size just past a limit would read the same as the limit.
std::string unrounded_size_text(Bytes size) {
  return size.count % (1_KiB).count == 0 ? fmt::format("{} KiB", size / 1_KiB) : fmt::format("{} B", size.count);
}

Bytes shared_needed_per_sm(const Device& device, SharedMemoryUse use) {
  if (use.blocks_per_sm < 1 || use.blocks_per_sm > most_blocks_per_sm(device)) {
    throw InputError(
        fmt::format("the number of blocks per SM must be from 1 to {} on this GPU", most_blocks_per_sm(device)));
  }
  if (use.per_block > device.shared_per_block) {
    throw InputError(fmt::format("{} of shared memory does not fit: a block can use at most {} on this GPU",
                                 unrounded_size_text(use.per_block), unrounded_size_text(device.shared_per_block)));
  }
  const Bytes reserved = reserved_shared_per_block(device);
  const Bytes each = round_up(use.per_block + reserved, shared_allocation_unit(device));
  const Bytes needed = std::uint64_t{use.blocks_per_sm} * each;
  if (needed > device.shared_per_sm) {
    throw InputError(fmt::format(
        "{} blocks of {} do not fit: they need {} of shared memory{}, and an SM has {}; use at most {} per SM",
        use.blocks_per_sm, unrounded_size_text(use.per_block), unrounded_size_text(needed),
        reserved == 0_B ? "" : " with the " + size_text(reserved) + " per block that the driver reserves",
        unrounded_size_text(device.shared_per_sm), device.shared_per_sm / each));
  }
  return needed;
}

}  // namespace

// As in the toolkit's cuda_occupancy.h.
std::uint32_t most_blocks_per_sm(const Device& device) {
  const std::string capability = device.compute_capability();
  if (capability == "8.9" || capability == "10.1" || capability == "11.0" || device.compute_major == 12) return 24;
  return capability == "7.5" || (device.compute_major == ampere_major && device.compute_minor > 0) ? 16 : 32;
}

// The first is the Programming Guide's, and the second that of the toolkit's occupancy calculator.
Bytes reserved_shared_per_block(const Device& device) { return device.compute_major >= ampere_major ? 1_KiB : 0_B; }
Bytes shared_allocation_unit(const Device& device) { return device.compute_major >= ampere_major ? 128_B : 256_B; }

L1BesideShared l1_beside_shared(const Table& table, SharedMemoryUse use) {
  const std::vector<Bytes>& carveouts = table.device.carveouts;
  L1BesideShared result{.needed_per_sm = shared_needed_per_sm(table.device, use)};
  experiments::FigureKey key = experiments::l1::cache.capacity();
  if (!carveouts.empty()) {
    const auto smallest = std::ranges::lower_bound(carveouts, result.needed_per_sm);
    result.carveout = smallest == carveouts.end() ? table.device.shared_per_sm : *smallest;
    key = experiments::carveouts::l1_capacity(*result.carveout);
  }
  const Figure* figure = table.find(key.name());
  result.capacity = figure != nullptr ? *figure : Figure::unresolved("the run has no " + key.name());
  return result;
}

}  // namespace cacheprobe
