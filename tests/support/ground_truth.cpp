#include "tests/support/ground_truth.hpp"

#include <algorithm>
#include <functional>

#include "cacheprobe/curve.hpp"
#include "tests/support/simulated_walks.hpp"

namespace cacheprobe::sim {
namespace {

using Truth = std::map<std::string, double>;

// Of the way from one plateau to the next: the definition of a capacity.
constexpr double onset_share = 0.02;

// The caches start empty, so nothing stale has to be worn out of them first.
constexpr std::uint32_t unmeasured_laps = 4;
// Enough to count a share of 2% to a tenth of itself under random replacement.
constexpr std::uint32_t least_timed_loads = 10'000;

std::uint32_t measured_laps(const Ring& ring) { return 1 + least_timed_loads / ring.nodes(); }

// `climbed` gives the share of the way to the next plateau, and grows with the footprint.
Bytes find_onset(Bytes nominal, Bytes line, const std::function<double(const Ring&)>& climbed) {
  std::uint64_t flat = nominal / line / 2;
  std::uint64_t risen = nominal / line * 2;
  while (risen - flat > 1) {
    const std::uint64_t middle = (flat + risen) / 2;
    (climbed({.footprint = middle * line, .stride = line}) > onset_share ? risen : flat) = middle;
  }
  return flat * line;
}

Bytes l2_onset(GpuModel model, Bytes offset, Bytes nominal, double plateau, double next_plateau) {
  model.tlb.reset();
  model.latency.l2_spread = 0;
  return find_onset(nominal, model.l2.line, [&](Ring ring) {
    ring.offset = offset;
    Hierarchy hierarchy(model);
    const Route route = route_of(hierarchy, Path::l2, ring);
    walk(hierarchy, {.path = Path::l2, .ring = ring, .loads = unmeasured_laps * ring.nodes()}, route);
    const StepTiming settled =
        walk(hierarchy, {.path = Path::l2, .ring = ring, .loads = measured_laps(ring) * ring.nodes()}, route);
    return (settled.per_load.count - plateau) / (next_plateau - plateau);
  });
}

void add_cache(Truth& truth, const std::string& name, const CacheGeometry& geometry, double latency) {
  truth[name + ".capacity"] = true_capacity(geometry).as_double();
  truth[name + ".latency"] = latency;
  truth[name + ".line"] = geometry.line.as_double();
  truth[name + ".sector"] = geometry.sector.as_double();
  truth[name + ".ways"] = geometry.ways;
  truth[name + ".sets"] = geometry.sets;
}

void add_sm(Truth& truth, const GpuModel& model) {
  const Latencies& latency = model.latency;
  add_cache(truth, "constant_l1", model.constant_l1, latency.constant_l1);
  add_cache(truth, "constant_l15", model.constant_l15, latency.constant_l15);
  for (const auto& [name, path] :
       {std::pair{"l1", Path::l1}, {"read_only", Path::read_only}, {"texture", Path::texture}}) {
    add_cache(truth, name, model.uses_texture_cache(path) ? *model.texture : model.l1, model.hit_latency(path));
  }
  for (const Bytes carveout : model.carveouts) {
    truth["l1.carveout_" + std::to_string(carveout / 1_KiB) + "KiB.capacity"] =
        true_capacity(model.l1_at(carveout)).as_double();
  }
  truth["constant_l15.fetch"] = model.constant_l15.fetch.as_double();
  truth["constant_l1.miss_penalty"] = latency.constant_l15 - latency.constant_l1;
  truth["constant_l1.cycles_per_extra_address"] = latency.extra_constant_address;
  truth["shared.latency"] = latency.shared;
  truth["shared.banks"] = model.shared_banks;
  truth["shared.cycles_per_conflict"] = latency.bank_conflict;
  for (std::uint32_t sm = 0; sm < model.sm_count; ++sm) {
    truth["constant_l15.shared_by_sms"] += model.constant_group_of(sm) == model.constant_group_of(0) ? 1 : 0;
  }
}

void add_beyond_sm(Truth& truth, const GpuModel& model, Bytes first_edge_offset) {
  const Latencies& latency = model.latency;
  std::vector<double> by_sm(model.sm_count);
  for (std::uint32_t sm = 0; sm < model.sm_count; ++sm) by_sm[sm] = model.l2_latency_of(sm);
  const double near = median(by_sm);
  truth["l2.latency"] = near;
  truth["l2.latency_fastest_sm"] = std::ranges::min(by_sm);
  truth["l2.latency_slowest_sm"] = std::ranges::max(by_sm);
  truth["l2.line"] = model.l2.line.as_double();
  truth["l2.sector"] = model.l2.sector.as_double();
  truth["l2.ways"] = model.l2.ways;
  truth["l2.partitions"] = model.l2_partitions;
  truth["l2.slices"] = model.l2_partitions * model.l2_slices;
  truth["l2.sets"] = model.l2_partitions * model.l2.sets;
  truth["gpc.count"] = std::min(model.gpcs, model.sm_count / 2);
  truth["dram.fetch"] = model.l2.fetch.as_double();

  // Cycles above a near hit. On the far plateau half of the lines hit far away, and the others miss at home.
  const bool split = model.l2_partitions > 1;
  const double last_plateau = split ? (latency.far_partition + latency.dram) / 2 : 0;
  const double dram = latency.dram + (split ? latency.far_partition / 2 : 0);
  truth["dram.latency"] = near + dram;
  truth["l2.capacity"] =
      l2_onset(model, split ? 0_B : first_edge_offset, model.l2_size(), latency.l2 + last_plateau, latency.l2 + dram)
          .as_double();
  if (split) {
    truth["l2.far_latency"] = near + last_plateau;
    truth["l2.near_capacity"] =
        l2_onset(model, first_edge_offset, model.l2.size(), latency.l2, latency.l2 + last_plateau).as_double();
  }
  if (model.tlb) {
    // A TLB whose miss adds only a few percent is a first level.
    constexpr double least_last_miss = 0.1;
    const std::string level = latency.tlb_miss >= least_last_miss * latency.l2 ? "tlb" : "tlb_l1";
    truth[level + ".reach"] = model.tlb->size().as_double();
    truth[level + ".miss_penalty"] = latency.tlb_miss;
  }
  if (model.max_set_aside_ways > 0) {
    truth["persisting.step"] = model.set_aside_step().as_double();
    truth["persisting.max_retained"] = (model.max_set_aside_ways * model.set_aside_step()).as_double();
  }
}

// Yes is 1 and no is 0.
void add_behaviour(Truth& truth, const GpuModel& model) {
  const auto is_lru = [](const CacheGeometry& cache) { return cache.replacement == Replacement::lru ? 1 : 0; };
  truth["constant_l1.lru"] = is_lru(model.constant_l1);
  truth["l1.lru"] = is_lru(model.l1);
  truth["l2.lru"] = is_lru(model.l2);
  truth["l1.stores_allocate"] = model.l1.write_allocate ? 1 : 0;
  truth["l2.stores_allocate"] = model.l2.write_allocate ? 1 : 0;

  const bool read_only_apart = model.uses_texture_cache(Path::read_only);
  const bool texture_apart = model.uses_texture_cache(Path::texture);
  truth["constant_l1.per_sm"] = 1;
  truth["l1.per_sm"] = model.l1_copies;
  truth["read_only.per_sm"] = read_only_apart ? 1 : model.l1_copies;
  truth["texture.per_sm"] = texture_apart ? 1 : model.l1_copies;
  for (const char* other : {"l1", "read_only", "texture"}) truth[std::string("sharing.constant_l1.") + other] = 0;
  truth["sharing.l1.read_only"] = read_only_apart ? 0 : 1;
  truth["sharing.l1.texture"] = texture_apart ? 0 : 1;
  truth["sharing.read_only.texture"] = read_only_apart == texture_apart ? 1 : 0;
}

void add_bandwidths(Truth& truth, const GpuModel& model) {
  const double to_gigabytes_per_second = model.sm_count * model.clock_mhz / 1000;
  truth["l2.read_bandwidth"] = model.bandwidth.l2_read_per_sm * to_gigabytes_per_second;
  truth["l2.write_bandwidth"] = model.bandwidth.l2_write_per_sm * to_gigabytes_per_second;
  truth["dram.read_bandwidth"] = model.bandwidth.dram_read_per_sm * to_gigabytes_per_second;
  truth["dram.write_bandwidth"] = model.bandwidth.dram_write_per_sm * to_gigabytes_per_second;
}

}  // namespace

Bytes true_capacity(const CacheGeometry& geometry) {
  return find_onset(geometry.size(), geometry.line, [&](const Ring& ring) {
    Cache cache(geometry, 1);
    std::vector<std::uint64_t> route(ring.nodes());
    for (std::size_t position = 0; position < route.size(); ++position)
      route[position] = ring.address_at(position).count;
    double misses = 0;
    for (std::uint32_t lap = 0; lap < unmeasured_laps + measured_laps(ring); ++lap) {
      for (const std::uint64_t address : route) misses += !cache.read({address}) && lap >= unmeasured_laps ? 1 : 0;
    }
    return misses / (measured_laps(ring) * ring.nodes());
  });
}

Truth ground_truth(const GpuModel& model, Bytes first_edge_offset) {
  Truth truth;
  add_sm(truth, model);
  add_beyond_sm(truth, model, first_edge_offset);
  add_behaviour(truth, model);
  add_bandwidths(truth, model);
  return truth;
}

}  // namespace cacheprobe::sim
