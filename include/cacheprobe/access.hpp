#pragma once

// The ways in which a kernel can access memory. Kernels include this, so it uses no container: those slow nvcc down.

#include <cstddef>
#include <cstdint>

#include "cacheprobe/ring.hpp"

namespace cacheprobe {

constexpr std::uint32_t warp_lanes = 32;
constexpr std::uint32_t block_warps = 32;
constexpr std::size_t most_steps_a_launch = 8;
constexpr std::size_t most_bank_walks = 4;

// The route of a walk's loads. Constant, shared and 2D texture memory are each an address space of their own.
enum class Path : std::uint8_t {
  constant,
  shared,
  l1,  // a plain load
  read_only,
  texture,
  texture_2d,  // an array with rows of `texture_row` bytes
  l2,          // ld.cg, which L1 does not keep
  annotated,   // through cuda::annotated_ptr<…, persisting>; L1 keeps it too
};

constexpr bool lies_in_global_memory(Path path) {
  return path != Path::constant && path != Path::shared && path != Path::texture_2d;
}

// The bytes of a node that hold its link.
constexpr Bytes link_size(Path path) {
  return path == Path::constant || path == Path::shared ? 4_B : Ring::pointer_size;
}

constexpr Bytes texture_row{256};
constexpr Bytes texture_2d_size = 64_KiB;
constexpr Bytes most_linear_texture = 512_MiB;  // 2^27 words, the limit of the oldest cards

// The instruction with which a stream reads or writes.
enum class Hint : std::uint8_t {
  plain,
  read_only,
  cg,
  cs,
  lu,
  cv,
  no_allocate,          // L1::no_allocate
  evict_first,          // L1::evict_first
  annotated_streaming,  // this and the next two need L2 hints
  annotated_persisting,
  apply_persisting,  // cuda::apply_access_property: a prefetch into L2
  store,
  store_cg,
  store_cs,
  store_wt,
  store_no_allocate,
  store_streaming,  // through cuda::annotated_ptr; needs L2 hints
};

enum class AccessKind : std::uint8_t { load, prefetch, store, invalid };

// `invalid` for a number that is no Hint. A Hint that is missing here is a compiler warning.
constexpr AccessKind kind_of(Hint hint) {
  switch (hint) {
    case Hint::plain:
    case Hint::read_only:
    case Hint::cg:
    case Hint::cs:
    case Hint::lu:
    case Hint::cv:
    case Hint::no_allocate:
    case Hint::evict_first:
    case Hint::annotated_streaming:
    case Hint::annotated_persisting:
      return AccessKind::load;
    case Hint::apply_persisting:
      return AccessKind::prefetch;
    case Hint::store:
    case Hint::store_cg:
    case Hint::store_cs:
    case Hint::store_wt:
    case Hint::store_no_allocate:
    case Hint::store_streaming:
      return AccessKind::store;
  }
  return AccessKind::invalid;
}

constexpr bool is_store(Hint hint) { return kind_of(hint) == AccessKind::store; }
constexpr bool needs_l2_hints(Hint hint) {
  return hint == Hint::annotated_streaming || hint == Hint::annotated_persisting || hint == Hint::apply_persisting ||
         hint == Hint::store_streaming;
}

// An access-policy window: `hit_ratio` of the range is persisting, and the rest streaming.
struct Window {
  Bytes offset{};
  Bytes size{};
  double hit_ratio = 1;
};

}  // namespace cacheprobe
