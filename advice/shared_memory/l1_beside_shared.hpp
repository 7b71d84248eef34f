#pragma once

// How much L1 a kernel has left beside its own shared memory.

#include <cstdint>
#include <optional>

#include "cacheprobe/table.hpp"

namespace cacheprobe {

// The most blocks that can be resident on one SM.
std::uint32_t most_blocks_per_sm(const Device& device);

struct SharedMemoryUse {
  Bytes per_block{};  // static and dynamic together
  std::uint32_t blocks_per_sm = 1;
};

// The shared memory that the driver keeps for itself in each block, even in one that uses none.
Bytes reserved_shared_per_block(const Device& device);
// A block's shared memory, with that reservation, is rounded up to a multiple of this.
Bytes shared_allocation_unit(const Device& device);

struct L1BesideShared {
  Bytes needed_per_sm{};            // by all the blocks, with the driver's reservation
  std::optional<Bytes> carveout{};  // the smallest that holds them; none where L1 and shared memory are separate
  Figure capacity{};                // L1's at that carve-out, which may be unresolved
};

// Throws InputError if the blocks do not fit on one SM.
L1BesideShared l1_beside_shared(const Table& table, SharedMemoryUse use);

}  // namespace cacheprobe
