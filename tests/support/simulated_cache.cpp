#include "tests/support/simulated_cache.hpp"

#include <bit>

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

inline Cache::Slot* Cache::find(std::uint64_t address) {
  const std::uint64_t line = address >> line_shift_;
  if (line >= slot_of_.size() || slot_of_[line] >= slots_.size()) return nullptr;
  Slot& slot = slots_[slot_of_[line]];
  return slot.line == line ? &slot : nullptr;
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

inline Cache::Slot& Cache::head(std::uint32_t set, Keep queue) {
  return slots_[geometry_.sets * geometry_.ways + set * queues_per_set + static_cast<std::uint32_t>(queue)];
}

inline std::uint32_t Cache::index_of(const Slot& slot) const {
  return static_cast<std::uint32_t>(&slot - slots_.data());
}

inline void Cache::move_behind(Slot& slot, Keep queue, std::uint32_t older) {
  const std::uint32_t index = index_of(slot);
  if (slot.queue == Keep::persisting) --persisting_[slot.set];
  if (queue == Keep::persisting) ++persisting_[slot.set];
  slot.queue = queue;
  if (older == index) return;
  slots_[slot.older].newer = slot.newer;
  slots_[slot.newer].older = slot.older;
  slot.older = older;
  slot.newer = slots_[older].newer;
  slots_[slot.newer].older = index;
  slots_[older].newer = index;
}

inline void Cache::make_newest(Slot& slot, Keep queue) { move_behind(slot, queue, head(slot.set, queue).older); }

Cache::Slot& Cache::tree_victim(std::uint32_t set) {
  const std::uint32_t first = set * geometry_.ways;
  std::uint32_t node = 1;
  while (node < geometry_.ways) node = 2 * node + tree_[first + node];
  return slots_[first + node - geometry_.ways];
}

void Cache::point_tree_away(const Slot& slot) {
  const std::uint32_t first = slot.set * geometry_.ways;
  for (std::uint32_t node = geometry_.ways + index_of(slot) - first; node > 1; node /= 2)
    tree_[first + node / 2] = node % 2 == 0 ? 1 : 0;
}

inline void Cache::touch(Slot& slot, Keep keep) {
  if (geometry_.replacement == Replacement::pseudo_lru) point_tree_away(slot);
  const bool age_is_moot = geometry_.replacement == Replacement::random && keep == Keep::normally && slot.queue == keep;
  if (keep == Keep::never || age_is_moot) return;
  if (slot.queue == Keep::persisting) {
    keep = Keep::persisting;
  } else if (keep == Keep::if_reused || (keep == Keep::persisting && persisting_ways_ == 0)) {
    keep = Keep::normally;
  } else if (keep == Keep::persisting && persisting_[slot.set] == persisting_ways_) {
    make_newest(slots_[head(slot.set, Keep::persisting).newer], Keep::normally);
  }
  make_newest(slot, keep);
}

inline Cache::Slot& Cache::victim(std::uint32_t set, Keep keep) {
  const bool set_aside_full = keep == Keep::persisting && persisting_ways_ > 0 && persisting_[set] == persisting_ways_;
  if (set_aside_full || persisting_[set] == geometry_.ways) return slots_[head(set, Keep::persisting).newer];
  Slot& brief = head(set, Keep::briefly);
  if (brief.newer != index_of(brief)) return slots_[brief.newer];
  if (geometry_.replacement == Replacement::lru) return slots_[head(set, Keep::normally).newer];
  if (geometry_.replacement == Replacement::pseudo_lru) return tree_victim(set);
  while (true) {
    Slot& drawn = slots_[set * geometry_.ways + scramble(++draws_) % geometry_.ways];
    if (drawn.queue != Keep::persisting) return drawn;
  }
}

inline Cache::Slot& Cache::allocate(Access access) {
  const auto line = static_cast<std::uint32_t>(access.address >> line_shift_);
  Slot& slot = victim(set_of(line), access.keep);
  if (line >= slot_of_.size()) slot_of_.resize(std::size_t{line} + line / 4 + 1);
  slot_of_[line] = index_of(slot);
  slot.line = line;
  slot.valid_sectors = 0;
  touch(slot, access.keep == Keep::if_reused ? Keep::briefly : access.keep);
  untouched_ = false;
  return slot;
}

Access Cache::fetch_for(Access access) const {
  const std::uint64_t within_fetch = geometry_.fetch.count - 1;
  const std::uint64_t from = access.address & ~within_fetch;
  return {from, ((access.address + access.size + within_fetch) & ~within_fetch) - from, access.keep};
}

bool Cache::read(Access access) {
  Slot* slot = find(access.address);
  if (slot != nullptr) {
    touch(*slot, access.keep);
    if ((sectors(access.address, access.address + access.size) & ~slot->valid_sectors) == 0) return true;
  } else if (access.keep == Keep::never) {
    return false;
  } else {
    slot = &allocate(access);
  }
  const Access fetched = fetch_for(access);
  slot->valid_sectors |= sectors(fetched.address, fetched.address + fetched.size);
  return false;
}

bool Cache::write(Access access) {
  Slot* slot = find(access.address);
  if (slot != nullptr) {
    touch(*slot, access.keep);
  } else if (!geometry_.write_allocate || access.keep == Keep::never) {
    return false;
  } else {
    slot = &allocate(access);
  }
  const bool present = (sectors(access.address, access.address + access.size) & ~slot->valid_sectors) == 0;
  const std::uint64_t within_sector = geometry_.sector.count - 1;
  const std::uint64_t from = (access.address + within_sector) & ~within_sector;
  const std::uint64_t to = (access.address + access.size) & ~within_sector;
  if (from < to) slot->valid_sectors |= sectors(from, to);
  return present;
}

void Cache::drop(std::uint64_t address) {
  Slot* slot = find(address);
  if (slot == nullptr) return;
  slot->line = no_line;
  move_behind(*slot, Keep::briefly, index_of(head(slot->set, Keep::briefly)));
}

// Empty ways wait at the old end of the queue that is evicted first.
void Cache::empty(std::uint32_t sets, std::uint32_t ways) {
  if (untouched_ && sets == geometry_.sets && ways == geometry_.ways) return;
  untouched_ = true;
  geometry_.sets = sets;
  geometry_.ways = ways;
  slots_.resize(std::size_t{geometry_.sets} * (ways + queues_per_set));
  persisting_.assign(geometry_.sets, 0);
  if (geometry_.replacement == Replacement::pseudo_lru) tree_.assign(slots_.size(), 0);
  for (std::uint32_t index = 0; index < slots_.size(); ++index) slots_[index] = {.older = index, .newer = index};
  for (std::uint32_t index = 0; index < geometry_.sets * ways; ++index) {
    slots_[index].set = index / ways;
    make_newest(slots_[index], Keep::briefly);
  }
}

void Cache::reserve_persisting(std::uint32_t ways) {
  persisting_ways_ = ways;
  for (std::uint32_t set = 0; set < geometry_.sets; ++set) {
    while (persisting_[set] > 0) make_newest(slots_[head(set, Keep::persisting).newer], Keep::normally);
  }
}

}  // namespace cacheprobe::sim
