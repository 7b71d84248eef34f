#pragma once

#include <cstdint>
#include <optional>

#include "cacheprobe/access.hpp"

namespace cacheprobe {

enum class Placement : std::uint8_t {
  none,  // the control: all the index arithmetic and the streams, but no lookup
  constant,
  constant_uniform,  // an index that the compiler knows to be uniform, so the same in a whole block; distinct == 1
  global,
  read_only,
  texture,
  texture_2d,
  shared,
  persisting,     // global loads under an access-policy window
  annotated,      // global loads through cuda::annotated_ptr<…, persisting>
  parameter,      // in the kernel's parameters
  registers,      // an element in each lane of a warp, read by shuffle
  shared_padded,  // shared memory, with a gap of one element after every 32
};

constexpr bool persists(Placement placement) {
  return placement == Placement::persisting || placement == Placement::annotated;
}

enum class LookupOrder : std::uint8_t { sequential, random, column };

// What the compiler knows about an index: nothing, that it is the same in all of a warp's lanes, or its value.
enum class IndexKind : std::uint8_t { lane, uniform, fixed };

// Element numbers in host memory. Consecutive ones go to consecutive lanes.
struct IndexList {
  const std::uint32_t* first = nullptr;
  std::uint32_t count = 0;
  std::uint64_t hash = 0;  // of the numbers, so that a GPU can tell whether it has them already

  friend constexpr bool operator==(const IndexList&, const IndexList&) = default;
};

// A warp makes this many lookups in each lane from one computed index, so that memory is timed and not arithmetic.
constexpr std::uint32_t loads_per_batch = 16;
constexpr std::uint32_t lookups_per_batch = loads_per_batch * warp_lanes;

// Each warp does at most this many batches in a launch, which keeps constant memory under 100 ms. Wide elements need
// fewer.
constexpr std::uint32_t most_batches_per_warp = 128;

// A kernel's use of a table, on the whole GPU with one block of 32 warps on each SM.
struct Lookups {
  Bytes table{};
  Bytes element{4};            // 1, 2 or a multiple of 4, up to 1 KiB
  std::uint32_t distinct = 1;  // addresses among a warp's lanes: 1 to 32
  LookupOrder order = LookupOrder::random;
  std::uint32_t batches = 0;  // in all, dealt out to the warps
  Bytes stream_in{};          // read once, evenly among the lookups
  Bytes stream_out{};
  Bytes shared_in_use{};  // on each SM, besides the table
  IndexKind index = IndexKind::lane;
  IndexList indices{};  // if there are any, they take the place of `distinct` and `order`

  [[nodiscard]] constexpr double count() const { return static_cast<double>(batches) * lookups_per_batch; }
  [[nodiscard]] constexpr bool has_stream() const { return stream_in + stream_out > 0_B; }
  friend constexpr bool operator==(const Lookups&, const Lookups&) = default;
};

// One way to serve those lookups.
struct Variant {
  Placement placement = Placement::global;
  Hint stream_load = Hint::plain;    // or cg, cs
  Hint stream_store = Hint::store;   // or store_cs
  std::optional<Bytes> set_aside{};  // the default if none
};

}  // namespace cacheprobe
