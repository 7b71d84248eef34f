#include "tests/support/simulated_streams.hpp"

#include <algorithm>

namespace cacheprobe::sim {
namespace {

// Later passes find the caches as this one did, so they are taken to cost the same.
constexpr std::uint32_t most_simulated_passes = 4;

bool bypasses_l1(Hint hint) {
  return hint == Hint::cg || hint == Hint::cv || hint == Hint::apply_persisting || hint == Hint::store_cg;
}

bool evicts_first(Hint hint) {
  return hint == Hint::cs || hint == Hint::lu || hint == Hint::evict_first || hint == Hint::store_cs;
}

bool takes_no_line(Hint hint) { return hint == Hint::no_allocate || hint == Hint::store_no_allocate; }

Keep keep_in_l1(Hint hint, const CacheGeometry& l1) {
  if (takes_no_line(hint)) return Keep::never;
  if (evicts_first(hint)) return Keep::briefly;
  return l1.resists_streams ? Keep::if_reused : Keep::normally;
}

Keep keep_in_l2(Hint hint, const CacheGeometry& l2) {
  if (hint == Hint::annotated_persisting || hint == Hint::apply_persisting) return Keep::persisting;
  if (evicts_first(hint) || takes_no_line(hint) || needs_l2_hints(hint)) return Keep::briefly;
  return l2.resists_streams ? Keep::if_reused : Keep::normally;
}

// Passes on to L2 what the first SM's L1 did not serve, and the like from the other SMs.
void reach_l2(Hierarchy& hierarchy, const Stream& stream, Access access, std::uint64_t share, std::uint64_t end) {
  const GpuModel& model = hierarchy.model();
  const auto send = [&](std::uint32_t partition, std::uint64_t address) {
    if (address >= end) return;
    const Access part{address, std::min(access.size, end - address), access.keep};
    if (is_store(stream.hint)) {
      hierarchy.l2().write(partition, part);
    } else {
      hierarchy.l2().read(partition, part);
    }
  };
  if (stream.readers == Readers::this_sm) {
    send(hierarchy.partition(), access.address);
  } else if (stream.readers != Readers::whole_gpu) {
    for (std::uint32_t partition = 0; partition < model.l2_partitions; ++partition) send(partition, access.address);
  } else {
    for (std::uint32_t sm = 0; sm < model.sm_count; ++sm) send(model.partition_of(sm), access.address + sm * share);
  }
}

Work one_pass(Hierarchy& hierarchy, const Stream& stream) {
  const GpuModel& model = hierarchy.model();
  const Path path = stream.hint == Hint::read_only ? Path::read_only : Path::l1;
  const CacheGeometry& l1 = hierarchy.l1(path, 0).geometry();
  const Bytes piece = bypasses_l1(stream.hint) ? model.l2.line : l1.line;
  const std::uint64_t sharers = stream.readers == Readers::whole_gpu ? model.sm_count : 1;
  const std::uint64_t share = (round_up(stream.size, sharers * std::max(piece, model.l2.line)) / sharers).count;
  const std::uint64_t start = hierarchy.address_of(path, stream.offset);
  const std::uint64_t end = start + stream.size.count;
  const Keep in_l1 = keep_in_l1(stream.hint, l1);
  const Keep in_l2 = keep_in_l2(stream.hint, model.l2);

  hierarchy.l2().take_traffic();
  const std::uint64_t share_end = std::min(end, start + share);
  for (std::uint64_t address = start, size = 0; address < share_end; address += size) {
    size = std::min(piece.count - address % piece.count, share_end - address);
    Cache& cache = hierarchy.l1(path, static_cast<std::uint32_t>((address - start) / piece.count));
    for (std::uint32_t touch = 0; touch < stream.touches; ++touch) {
      if (!bypasses_l1(stream.hint)) {
        if (is_store(stream.hint)) {
          cache.write({address, size, in_l1});
        } else if (cache.read({address, size, in_l1})) {
          continue;
        }
      }
      reach_l2(hierarchy, stream, {address, size, in_l2}, share, end);
    }
  }

  const auto bytes_per_sm = static_cast<double>((share_end - start) * stream.touches);
  Work work{bytes_per_sm / model.bandwidth.l1_per_sm, hierarchy.l2().take_traffic()};
  if (stream.readers == Readers::every_sm) {
    // One SM went for each partition, and the others hit behind it.
    const double sms_per_partition = static_cast<double>(model.sm_count) / model.l2_partitions;
    work.traffic.l2_read *= sms_per_partition;
    work.traffic.l2_written *= sms_per_partition;
  }
  return work;
}

}  // namespace

void Work::add(const Work& other, double times) {
  sm_cycles += times * other.sm_cycles;
  traffic.l2_read += times * other.traffic.l2_read;
  traffic.l2_written += times * other.traffic.l2_written;
  traffic.dram_read += times * other.traffic.dram_read;
  traffic.dram_written += times * other.traffic.dram_written;
}

Work stream(Hierarchy& hierarchy, const Stream& stream) {
  Work total;
  const std::uint32_t simulated = std::min(stream.passes, most_simulated_passes);
  for (std::uint32_t pass = 1; pass <= simulated; ++pass) {
    total.add(one_pass(hierarchy, stream), pass == simulated ? stream.passes - simulated + 1 : 1);
  }
  return total;
}

}  // namespace cacheprobe::sim
