#include "tests/support/simulated_cache.hpp"

#include <bit>
#include <utility>

namespace cacheprobe::sim {

Cache::Cache(const CacheGeometry& geometry, std::uint32_t seed, std::uint32_t index_shift)
    : geometry_(geometry),
      line_shift_(std::countr_zero(geometry.line.count)),
      sector_shift_(std::countr_zero(geometry.sector.count)),
      index_shift_(index_shift),
      stray_below_(static_cast<std::uint32_t>(geometry.stray_lines * UINT32_MAX)),
      draws_(scramble(seed)) {
  empty();
}

inline std::uint32_t Cache::line_of(std::uint64_t address) const {
  return static_cast<std::uint32_t>(address >> line_shift_);
}

inline std::uint32_t Cache::last_slot_of(std::uint32_t line) const {
  return line < last_slots_.size() ? last_slots_[line] : none;
}

inline bool Cache::holds(std::uint32_t slot, std::uint32_t line) const {
  return slot != none && slots_[slot].line == line;
}

// A bit for each sector that has a byte in [from, to).
inline std::uint32_t Cache::sectors(std::uint64_t from, std::uint64_t to) const {
  const std::uint64_t within_line = geometry_.line.count - 1;
  const std::uint64_t first = (from & within_line) >> sector_shift_;
  const std::uint64_t last = ((to - 1) & within_line) >> sector_shift_;
  return static_cast<std::uint32_t>((std::uint64_t{2} << last) - (std::uint64_t{1} << first));
}

// As in hardware, the hash spreads a contiguous range evenly, and scatters a strided one.
inline std::uint32_t Cache::set_of(std::uint32_t line) const {
  const std::uint32_t index = line >> index_shift_;
  if (stray_below_ > 0 && scramble(~index) < stray_below_) return scramble(index) % geometry_.sets;
  const std::uint32_t turn = geometry_.hashed ? scramble(index / geometry_.sets) >> 8U : 0;
  return (index + turn) % geometry_.sets;
}

inline void Cache::make_newest(std::uint32_t slot, Keep queue) {
  Slot& moved = slots_[slot];
  Set& set = sets_[moved.set];
  std::uint32_t& oldest_before = set.oldest(moved.queue);
  if (oldest_before == slot) {
    // Streams and rings take the oldest line nearly every time, and then the circle only has to turn.
    oldest_before = moved.newer;
    if (moved.queue == queue) return;
    if (moved.newer == slot) oldest_before = none;
  }
  slots_[moved.older].newer = moved.newer;
  slots_[moved.newer].older = moved.older;
  if (moved.queue == Keep::persisting) --set.persisting;
  if (queue == Keep::persisting) ++set.persisting;
  moved.queue = queue;
  std::uint32_t& oldest = set.oldest(queue);
  if (oldest == none) {
    oldest = moved.older = moved.newer = slot;
    return;
  }
  moved.newer = oldest;
  moved.older = std::exchange(slots_[oldest].older, slot);
  slots_[moved.older].newer = slot;
}

std::uint32_t Cache::tree_victim(std::uint32_t set) {
  const std::uint32_t first = set * geometry_.ways;
  std::uint32_t node = 1;
  while (node < geometry_.ways) node = 2 * node + tree_[first + node];
  return first + node - geometry_.ways;
}

void Cache::point_tree_away(std::uint32_t slot) {
  const std::uint32_t first = slots_[slot].set * geometry_.ways;
  for (std::uint32_t node = geometry_.ways + slot - first; node > 1; node /= 2)
    tree_[first + node / 2] = node % 2 == 0 ? 1 : 0;
}

inline void Cache::touch(std::uint32_t slot, Keep keep) {
  if (geometry_.replacement == Replacement::pseudo_lru) point_tree_away(slot);
  const Keep queue = slots_[slot].queue;
  const bool age_is_moot = geometry_.replacement == Replacement::random && keep == Keep::normally && queue == keep;
  if (keep == Keep::never || age_is_moot) return;
  if (queue == Keep::persisting) {
    keep = Keep::persisting;
  } else if (keep == Keep::if_reused || (keep == Keep::persisting && persisting_ways_ == 0)) {
    keep = Keep::normally;
  } else if (Set& set = sets_[slots_[slot].set]; keep == Keep::persisting && set.persisting == persisting_ways_) {
    make_newest(set.oldest(Keep::persisting), Keep::normally);
  }
  make_newest(slot, keep);
}

inline std::uint32_t Cache::victim(std::uint32_t set, Keep keep) {
  Set& queues = sets_[set];
  const bool set_aside_full = keep == Keep::persisting && persisting_ways_ > 0 && queues.persisting == persisting_ways_;
  if (set_aside_full || queues.persisting == geometry_.ways) return queues.oldest(Keep::persisting);
  if (queues.oldest(Keep::briefly) != none) return queues.oldest(Keep::briefly);
  if (geometry_.replacement == Replacement::lru) return queues.oldest(Keep::normally);
  if (geometry_.replacement == Replacement::pseudo_lru) return tree_victim(set);
  while (true) {
    const std::uint32_t drawn = set * geometry_.ways + scramble(++draws_) % geometry_.ways;
    if (slots_[drawn].queue != Keep::persisting) return drawn;
  }
}

inline std::uint32_t Cache::allocate(std::uint32_t line, std::uint32_t last_slot, Keep keep) {
  if (line >= last_slots_.size()) last_slots_.resize(std::size_t{line} + line / 4 + 1, none);
  // A line goes back to the set that it left, which saves the hash and its divisions.
  const std::uint32_t slot = victim(last_slot == none ? set_of(line) : slots_[last_slot].set, keep);
  last_slots_[line] = slot;
  slots_[slot].line = line;
  slots_[slot].valid_sectors = 0;
  touch(slot, keep == Keep::if_reused ? Keep::briefly : keep);
  untouched_ = false;
  return slot;
}

Access Cache::fetch_for(Access access) const {
  const std::uint64_t within_fetch = geometry_.fetch.count - 1;
  const std::uint64_t from = access.address & ~within_fetch;
  return {from, ((access.address + access.size + within_fetch) & ~within_fetch) - from, access.keep};
}

bool Cache::read(Access access) {
  const std::uint32_t line = line_of(access.address);
  std::uint32_t slot = last_slot_of(line);
  if (holds(slot, line)) {
    touch(slot, access.keep);
    if ((sectors(access.address, access.address + access.size) & ~slots_[slot].valid_sectors) == 0) return true;
  } else if (access.keep == Keep::never) {
    return false;
  } else {
    slot = allocate(line, slot, access.keep);
  }
  const Access fetched = fetch_for(access);
  slots_[slot].valid_sectors |= sectors(fetched.address, fetched.address + fetched.size);
  return false;
}

bool Cache::write(Access access) {
  const std::uint32_t line = line_of(access.address);
  std::uint32_t slot = last_slot_of(line);
  if (holds(slot, line)) {
    touch(slot, access.keep);
  } else if (!geometry_.write_allocate || access.keep == Keep::never) {
    return false;
  } else {
    slot = allocate(line, slot, access.keep);
  }
  std::uint32_t& valid_sectors = slots_[slot].valid_sectors;
  const bool present = (sectors(access.address, access.address + access.size) & ~valid_sectors) == 0;
  const std::uint64_t within_sector = geometry_.sector.count - 1;
  const std::uint64_t from = (access.address + within_sector) & ~within_sector;
  const std::uint64_t to = (access.address + access.size) & ~within_sector;
  if (from < to) valid_sectors |= sectors(from, to);
  return present;
}

void Cache::drop(std::uint64_t address) {
  const std::uint32_t line = line_of(address);
  const std::uint32_t slot = last_slot_of(line);
  if (!holds(slot, line)) return;
  slots_[slot].line = none;
  make_newest(slot, Keep::briefly);
  sets_[slots_[slot].set].oldest(Keep::briefly) = slot;
}

// Empty ways wait at the old end of the queue that is evicted first.
void Cache::empty(std::uint32_t sets, std::uint32_t ways) {
  const bool same_shape = sets == geometry_.sets && ways == geometry_.ways;
  if (untouched_ && same_shape) return;
  if (!same_shape) last_slots_.clear();
  untouched_ = true;
  geometry_.sets = sets;
  geometry_.ways = ways;
  slots_.resize(std::size_t{sets} * ways);
  sets_.assign(sets, {});
  if (geometry_.replacement == Replacement::pseudo_lru) tree_.assign(slots_.size(), 0);
  for (std::uint32_t set = 0; set < sets && ways > 0; ++set) {
    const std::uint32_t first = set * ways;
    const std::uint32_t last = first + ways - 1;
    sets_[set].oldest(Keep::briefly) = first;
    for (std::uint32_t slot = first; slot <= last; ++slot) {
      slots_[slot] = {.older = slot == first ? last : slot - 1, .newer = slot == last ? first : slot + 1, .set = set};
    }
  }
}

void Cache::reserve_persisting(std::uint32_t ways) {
  persisting_ways_ = ways;
  for (Set& set : sets_) {
    while (set.persisting > 0) make_newest(set.oldest(Keep::persisting), Keep::normally);
  }
}

}  // namespace cacheprobe::sim
