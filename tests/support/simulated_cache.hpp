#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tests/support/gpu_model.hpp"

namespace cacheprobe::sim {

// How long an access asks a cache to keep its line.
enum class Keep : std::uint8_t {
  briefly,
  normally,
  persisting,
  if_reused,  // briefly at the first touch, normally from the second
  never,      // a miss takes no line
};

// Bytes that lie within one line of the cache that is asked for them.
struct Access {
  std::uint64_t address = 0;
  std::uint64_t size = 1;
  Keep keep = Keep::normally;
};

// A sectored, set-associative cache. An access costs the same whatever the number of ways.
class Cache {
 public:
  // Runs of 2^`index_shift` neighbouring lines go to the same set.
  Cache(const CacheGeometry& geometry, std::uint32_t seed, std::uint32_t index_shift = 0);

  [[nodiscard]] const CacheGeometry& geometry() const { return geometry_; }

  // Whether it hit. A miss brings whole fetches.
  bool read(Access access);
  // Whether the bytes were there. Only sectors that are written whole become valid.
  bool write(Access access);
  void drop(std::uint64_t address);

  // What a miss on `access` asks of the next level.
  [[nodiscard]] Access fetch_for(Access access) const;

  void empty() { empty(geometry_.sets, geometry_.ways); }
  void empty(std::uint32_t sets, std::uint32_t ways);
  // Makes every persisting line a normal one, and limits how many a set may hold from now on.
  void reserve_persisting(std::uint32_t ways);

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  // A way of a set. It is in one of the set's queues, each a circle that runs from its oldest line to its newest.
  struct Slot {
    std::uint32_t line = none;
    std::uint32_t valid_sectors = 0;
    std::uint32_t older = 0;
    std::uint32_t newer = 0;
    std::uint32_t set = 0;
    Keep queue = Keep::briefly;
  };

  struct Set {
    std::array<std::uint32_t, 3> oldest_slots{none, none, none};  // a queue for each of the first three of Keep
    std::uint32_t persisting = 0;

    std::uint32_t& oldest(Keep queue) { return oldest_slots[static_cast<std::size_t>(queue)]; }
  };

  [[nodiscard]] std::uint32_t line_of(std::uint64_t address) const;
  [[nodiscard]] std::uint32_t last_slot_of(std::uint32_t line) const;
  [[nodiscard]] bool holds(std::uint32_t slot, std::uint32_t line) const;
  [[nodiscard]] std::uint32_t sectors(std::uint64_t from, std::uint64_t to) const;
  [[nodiscard]] std::uint32_t set_of(std::uint32_t line) const;
  std::uint32_t tree_victim(std::uint32_t set);
  void point_tree_away(std::uint32_t slot);
  std::uint32_t victim(std::uint32_t set, Keep keep);
  std::uint32_t allocate(std::uint32_t line, std::uint32_t last_slot, Keep keep);
  void touch(std::uint32_t slot, Keep keep);
  void make_newest(std::uint32_t slot, Keep queue);

  CacheGeometry geometry_;
  int line_shift_;
  int sector_shift_;
  std::uint32_t index_shift_;
  std::uint32_t stray_below_;  // of a scrambled index
  std::uint32_t draws_;
  std::uint32_t persisting_ways_ = 0;
  std::vector<Slot> slots_;
  std::vector<Set> sets_;
  std::vector<std::uint32_t> last_slots_;  // by line
  std::vector<std::uint8_t> tree_;         // by set, and by node from 1: which child was used less recently
  bool untouched_ = false;
};

}  // namespace cacheprobe::sim
