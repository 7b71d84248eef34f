#include "tests/support/simulated_streams.hpp"

#include <algorithm>
#include <bit>
#include <vector>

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

// An SM that takes part in a stream, and how far its share lies beyond the first SM's.
struct Reader {
  std::uint32_t partition = 0;
  std::uint64_t ahead = 0;
};

// Only the first SM's L1 is simulated. What it does not serve, each of these asks of L2.
std::vector<Reader> readers_of(const Hierarchy& hierarchy, Readers who, std::uint64_t share) {
  const GpuModel& model = hierarchy.model();
  if (who == Readers::this_sm) return {{hierarchy.partition()}};
  std::vector<Reader> readers;
  if (who == Readers::whole_gpu) {
    for (std::uint32_t sm = 0; sm < model.sm_count; ++sm) readers.push_back({model.partition_of(sm), sm * share});
  } else {
    for (std::uint32_t partition = 0; partition < model.l2_partitions; ++partition) readers.push_back({partition});
  }
  return readers;
}

// The tests spend half of their time here. Flattened, it keeps an Access in registers.
[[gnu::flatten]] Work one_pass(Hierarchy& hierarchy, const Stream& stream) {
  const GpuModel& model = hierarchy.model();
  const Path path = stream.hint == Hint::read_only ? Path::read_only : Path::l1;
  const CacheGeometry& l1 = hierarchy.l1(path, 0).geometry();
  const bool through_l1 = !bypasses_l1(stream.hint);
  const bool stores = is_store(stream.hint);
  const Bytes piece = through_l1 ? l1.line : model.l2.line;
  const std::uint64_t sharers = stream.readers == Readers::whole_gpu ? model.sm_count : 1;
  const std::uint64_t share = (round_up(stream.size, sharers * std::max(piece, model.l2.line)) / sharers).count;
  const std::uint64_t start = hierarchy.address_of(path, stream.offset);
  const std::uint64_t end = start + stream.size.count;
  const Keep in_l1 = keep_in_l1(stream.hint, l1);
  const Keep in_l2 = keep_in_l2(stream.hint, model.l2);
  const std::vector<Reader> readers = readers_of(hierarchy, stream.readers, share);
  const int piece_shift = std::countr_zero(piece.count);

  hierarchy.l2().take_traffic();
  const std::uint64_t share_end = std::min(end, start + share);
  for (std::uint64_t address = start, size = 0; address < share_end; address += size) {
    size = std::min((address | (piece.count - 1)) + 1, share_end) - address;
    for (std::uint32_t touch = 0; touch < stream.touches; ++touch) {
      if (through_l1) {
        Cache& cache = hierarchy.l1(path, static_cast<std::uint32_t>((address - start) >> piece_shift));
        if (stores) {
          cache.write({address, size, in_l1});
        } else if (cache.read({address, size, in_l1})) {
          continue;
        }
      }
      for (const auto [partition, ahead] : readers) {
        if (address + ahead >= end) break;
        const Access part{address + ahead, std::min(size, end - address - ahead), in_l2};
        if (stores) {
          hierarchy.l2().write(partition, part);
        } else {
          hierarchy.l2().read(partition, part);
        }
      }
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
