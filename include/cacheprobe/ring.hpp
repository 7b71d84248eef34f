#pragma once

#include <cstdint>

#include "cacheprobe/units.hpp"

namespace cacheprobe {

// Scrambles 32 bits, one to one.
constexpr std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16U)) * 0x9E3779B1U;
  bits = (bits ^ (bits >> 15U)) * 0x85EBCA77U;
  return bits ^ (bits >> 16U);
}

enum class Order : std::uint8_t {
  sequential,
  shuffled,
  scattered,  // sequential, but each node lies anywhere in its stride, so that no stride favours some sets
};

// One cycle through a node in every `stride` bytes of `footprint`. The node at any position follows from the seed
// alone, so the GPU links all nodes at once and the host knows where a walk must end.
struct Ring {
  static constexpr Bytes pointer_size{8};

  Bytes offset{};  // within the trial's own memory
  Bytes footprint{};
  Bytes stride{};  // a multiple of 8; of 4 in constant and shared memory
  Order order = Order::shuffled;
  std::uint32_t seed = 0;

  [[nodiscard]] constexpr std::uint32_t nodes() const {
    return static_cast<std::uint32_t>(round_up(footprint, stride) / stride);
  }
  [[nodiscard]] constexpr Bytes end() const { return offset + nodes() * stride; }

  // Where the node visited at `position` lies. Positions wrap round.
  [[nodiscard]] constexpr Bytes address_at(std::uint64_t position) const {
    const std::uint32_t count = nodes();
    const auto place = static_cast<std::uint32_t>(position % count);
    const std::uint32_t node = order == Order::shuffled ? shuffle(place, count) : place;
    const Bytes start = offset + node * stride;
    if (order != Order::scattered) return start;
    return start + (scramble(node + scramble(seed)) % (stride / pointer_size)) * pointer_size;
  }

  friend constexpr bool operator==(const Ring&, const Ring&) = default;

 private:
  // A keyed one-to-one map of the next power of two, repeated until it lands below `count`.
  [[nodiscard]] constexpr std::uint32_t shuffle(std::uint32_t place, std::uint32_t count) const {
    std::uint32_t bits = 1;
    while ((std::uint64_t{1} << bits) < count) ++bits;
    const auto mask = static_cast<std::uint32_t>((std::uint64_t{1} << bits) - 1);
    const std::uint32_t key = scramble(seed + 1);
    do {
      for (std::uint32_t round = 0; round < 4; ++round) {
        place = (place * 0x2C9277B5U + (key >> (4 * round))) & mask;
        place ^= place >> ((bits + 1) / 2);
      }
    } while (place >= count);
    return place;
  }
};

}  // namespace cacheprobe
