#include "tests/support/simulated_hierarchy.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace cacheprobe::sim {
namespace {

constexpr std::uint32_t schedulers_per_sm = 4;
constexpr std::uint64_t bank_word = 4;
// Allocations start on a boundary that is wider than any line or page.
constexpr Bytes alignment = 256_KiB;

// An array is stored in tiles, so that a line holds parts of several rows.
std::uint64_t tiled(Bytes offset) {
  constexpr std::uint64_t tile_width = 32;
  constexpr std::uint64_t tile_rows = 4;
  const std::uint64_t row = offset / texture_row;
  const std::uint64_t column = offset.count % texture_row.count;
  return (row - row % tile_rows) * texture_row.count + (column - column % tile_width) * tile_rows +
         row % tile_rows * tile_width + column % tile_width;
}

}  // namespace

Hierarchy::Hierarchy(GpuModel model)
    : model_(std::move(model)),
      l2_(model_),
      l1_(model_.l1_copies, Cache(model_.l1, model_.seed)),
      constant_l1_(model_.constant_l1, model_.seed),
      constant_l15_(model_.constant_l15, model_.seed),
      banks_start_(round_up(model_.usable_memory(), alignment).count),
      neighbour_start_(banks_start_ + round_up(Bytes{bank_address(most_bank_walks)}, alignment).count),
      array_start_(neighbour_start_ + round_up(model_.l2_size(), alignment).count) {
  if (model_.texture) texture_.emplace(*model_.texture, model_.seed);
  if (model_.tlb) tlb_.emplace(*model_.tlb, model_.seed);
  begin(0, {});
}

void Hierarchy::begin(std::uint32_t sm, const Trial& trial) {
  sm_ = sm;
  partition_ = model_.partition_of(sm);
  l2_latency_ = model_.l2_latency_of(sm);
  l2_.configure(model_.set_aside_ways(trial.set_aside), trial.window);
  const CacheGeometry left = model_.l1_at(trial.carveout);
  for (Cache& copy : l1_) copy.empty(left.sets, left.ways);
  relaunch();
}

void Hierarchy::relaunch() {
  for (Cache& copy : l1_) copy.empty();
  if (texture_) texture_->empty();
  constant_l1_.empty();
  constant_l15_.empty();
}

std::uint64_t Hierarchy::bank_address(std::size_t bank) const { return bank * model_.constant_bank.count; }

std::uint64_t Hierarchy::address_of(Path path, Bytes offset) const {
  return path == Path::texture_2d ? array_start_ + tiled(offset) : offset.count;
}

void Hierarchy::upload(Path path, const Ring& ring) {
  if (path == Path::shared) return;
  l2_.upload((path == Path::constant ? banks_start_ : 0) + address_of(path, ring.offset), ring.end() - ring.offset);
}

void Hierarchy::yield_to_neighbour() { l2_.upload(neighbour_start_, model_.l2_size()); }

Cache& Hierarchy::l1(Path path, std::uint32_t warp) {
  if (texture_ && model_.uses_texture_cache(path)) return *texture_;
  return l1_[warp % schedulers_per_sm * model_.l1_copies / schedulers_per_sm];
}

// Flattened, as is the next, so that an Access stays in registers.
[[gnu::flatten]] inline double Hierarchy::beyond_sm(Access access) {
  const Latencies& latency = model_.latency;
  const bool translated = !tlb_ || tlb_->read({access.address});
  const Served served = l2_.read(partition_, access);
  if (!translated || served.far || served.dram) ++misses_;
  return l2_latency_ + (translated ? 0 : latency.tlb_miss) + (served.far ? latency.far_partition : 0) +
         (served.dram ? latency.dram * clock_share_ : 0);
}

[[gnu::noinline]] double Hierarchy::load_constant(Cache& constant_l1, std::uint64_t address) {
  if (constant_l1.read({address})) return model_.latency.constant_l1;
  ++misses_;
  const Access wanted = constant_l1.fetch_for({address});
  if (constant_l15_.read(wanted)) return model_.latency.constant_l15;
  Access fetched = constant_l15_.fetch_for(wanted);
  fetched.address += banks_start_;
  return model_.latency.constant_l1 + beyond_sm(fetched);
}

[[gnu::flatten]] double Hierarchy::load(Path path, std::uint32_t warp, std::uint64_t address) {
  if (path == Path::l2) return beyond_sm({address});
  if (path == Path::constant) return load_constant(constant_l1_, address);
  const double hit = model_.hit_latency(path);
  if (path == Path::shared) return hit;
  Cache& cache = l1(path, warp);
  if (cache.read({address})) return hit;
  ++misses_;
  const Keep keep = path == Path::annotated ? Keep::persisting : Keep::normally;
  return hit - model_.latency.l1 + beyond_sm(cache.fetch_for({address, 1, keep}));
}

std::uint32_t Hierarchy::turns(Path path, std::span<const std::uint64_t> addresses) {
  const bool by_word = path == Path::constant || path == Path::shared;
  const std::uint64_t grain = by_word ? bank_word : l1(path, 0).geometry().line.count;
  const std::uint64_t banks = path == Path::shared ? model_.shared_banks : 1;
  // Sorting by bank and then by word puts each bank's distinct words side by side.
  std::array<std::pair<std::uint64_t, std::uint64_t>, warp_lanes> lanes{};
  const auto end = std::ranges::transform(addresses, lanes.begin(), [&](std::uint64_t address) {
                     return std::pair{address / grain % banks, address / grain};
                   }).out;
  std::sort(lanes.begin(), end);
  const std::span distinct(lanes.begin(), std::unique(lanes.begin(), end));
  std::uint32_t most = 0;
  for (std::uint32_t index = 0, in_bank = 0; index < distinct.size(); ++index) {
    in_bank = index > 0 && distinct[index].first == distinct[index - 1].first ? in_bank + 1 : 1;
    most = std::max(most, in_bank);
  }
  return most;
}

Nanoseconds Hierarchy::bottleneck(double sm_cycles, const Traffic& traffic) const {
  const Bandwidths& rate = model_.bandwidth;
  const double l2 = traffic.l2_read / rate.l2_read_per_sm + traffic.l2_written / rate.l2_write_per_sm;
  const double dram = traffic.dram_read / rate.dram_read_per_sm + traffic.dram_written / rate.dram_write_per_sm;
  const double cycles = std::max({sm_cycles, l2 / model_.sm_count, clock_share_ * dram / model_.sm_count});
  return to_nanoseconds(Cycles{cycles}, clock_mhz());
}

}  // namespace cacheprobe::sim
