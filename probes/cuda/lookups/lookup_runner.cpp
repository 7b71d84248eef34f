#include "probes/cuda/lookups/lookup_runner.hpp"

#include <algorithm>
#include <stdexcept>

#include "probes/chase/arithmetic.hpp"
#include "probes/cuda/chase/trial_kernels.hpp"
#include "probes/cuda/launch/persisting_state.hpp"
#include "probes/cuda/lookups/placed_table.hpp"
#include "probes/lookups/obstacles.hpp"

namespace cacheprobe::cuda {
namespace {

// The records of a call's launches.
enum Record : std::uint8_t { stream_fill, table_fill, reference, warm_up, first_timed };

StreamParams range_at(const Card& card, Bytes offset, Bytes size, Hint hint) {
  if (offset + size > card.arena_size())
    throw std::logic_error{"lookups span more memory than the GPU was opened with"};
  return {reinterpret_cast<uint4*>(card.arena(offset)), static_cast<std::uint32_t>(size / widest_load), 1, 1, 0, hint};
}

Bytes table_span(const Lookups& lookups) { return round_up(held_size(lookups), lookup_alignment); }

GatherPattern gather_pattern(const Lookups& lookups, const Device& device, bool padded) {
  return {lookups, stays_on_chip(lookups, device), padded};
}

LookupChecksums broadcast_checksums(const LookupPlan& plan) {
  constexpr std::uint32_t one_count = loads_per_batch * (loads_per_batch + 1) / 2;
  const auto words = static_cast<std::uint32_t>(std::max<std::uint64_t>(1, plan.piece / 4_B));
  return {.control = plan.groups * warp_lanes, .table = plan.groups * warp_lanes * words * one_count};
}

}  // namespace

const std::uint32_t* LookupRunner::on_gpu(const IndexList& indices) {
  if (indices.count > 0 && indices != uploaded_) {
    const Bytes size{indices.count * sizeof(std::uint32_t)};
    indices_ = allocate(size);
    check(cudaMemcpy(indices_.get(), indices.first, size.count, cudaMemcpyHostToDevice));
    uploaded_ = indices;
  }
  return static_cast<const std::uint32_t*>(indices_.get());
}

LookupArguments LookupRunner::arguments_for(const Lookups& lookups, const Variant& variant, const LookupPlan& plan) {
  const std::uint64_t threads = std::uint64_t{card_->sm_count()} * block_threads;
  const std::uint32_t per_warp = divide_up(std::uint64_t{plan.groups} * plan.warps_per_group, threads / warp_lanes);
  const std::uint32_t chunks =
      divide_up(std::max(lookups.stream_in, lookups.stream_out) / widest_load, threads * stream_depth);
  return {.strided = StridedPattern{lookups},
          .gather = gather_pattern(lookups, card_->device(), variant.placement == Placement::shared_padded),
          .table = card_->arena(),
          .indices = on_gpu(lookups.indices),
          .table_bytes = static_cast<std::uint32_t>(held_size(lookups).count),
          .piece_bytes = static_cast<std::uint32_t>(plan.piece.count),
          .groups = plan.groups,
          .segment_groups = divide_up(std::uint64_t{per_warp} << segment_fraction_bits, chunks + 1),
          .stream_chunks = chunks,
          .in = range_at(*card_, table_span(lookups), lookups.stream_in, variant.stream_load),
          .out = range_at(*card_, table_span(lookups) + round_up(lookups.stream_in, lookup_alignment),
                          lookups.stream_out, variant.stream_store)};
}

void LookupRunner::fill_memory(const Lookups& lookups, const LookupArguments& arguments) {
  const auto store_pattern = [&](StreamParams range, Record record) {
    range.hint = Hint::store;
    card_->launch({.kernel = stream_kernel(), .grid = card_->sm_count()},
                  StreamArguments{range, 1, records_.on_gpu(record)});
  };
  store_pattern(arguments.in, stream_fill);
  if (kernel_for(lookups) == LookupKernel::broadcast) {
    card_->launch({.kernel = counting_fill_kernel(), .grid = card_->sm_count()}, arguments);
  } else {
    store_pattern(range_at(*card_, 0_B, table_span(lookups), Hint::store), table_fill);
  }
}

LookupChecksums LookupRunner::checksums_for(Lookups lookups, const LookupPlan& plan, LookupArguments arguments) {
  const LookupKernel kernel = kernel_for(lookups);
  if (kernel == LookupKernel::broadcast) return broadcast_checksums(plan);
  lookups.batches = plan.groups;
  if (lookups == checksummed_) return checksums_;
  const bool strided = kernel == LookupKernel::strided;
  arguments.gather = gather_pattern(lookups, card_->device(), false);
  arguments.record = records_.on_gpu(reference);
  card_->launch({.kernel = strided ? strided_reference_kernel() : gather_reference_kernel(), .grid = card_->sm_count()},
                arguments);
  records_.download();
  const LaunchRecord& sums = records_[reference];
  checksums_ = strided ? strided_checksums(lookups, sums.checksum)
                       : LookupChecksums{.control = sums.stream_checksum, .table = sums.checksum};
  checksummed_ = lookups;
  return checksums_;
}

std::vector<Nanoseconds> LookupRunner::run(const Lookups& lookups, const Variant& variant, int repeats) {
  const Device& device = card_->device();
  const Placement placement = variant.placement;
  if (const std::string obstacle = why_not(placement, lookups, device); !obstacle.empty()) {
    throw std::invalid_argument{"the placement cannot serve these lookups: " + obstacle};
  }
  const LookupPlan plan = plan_lookups(lookups, placement);
  ArgumentsWithTable arguments{arguments_for(lookups, variant, plan), {}};
  records_.clear();
  records_.add({}, first_timed + static_cast<std::size_t>(repeats));
  records_.upload();
  fill_memory(lookups, arguments);
  const PlacedTable placed = place_table(lookups, placement, plan, arguments);

  const Bytes held = round_up(held_size(lookups), widest_load);
  LaunchConfig config{.kernel = plan.entry.kernel,
                      .grid = card_->sm_count() * plan.blocks_per_sm,
                      .threads = block_threads / plan.blocks_per_sm,
                      .dynamic_shared = (plan.blocks_per_sm > 1 ? 0_B : lookups.shared_in_use) +
                                        shared_size(held_size(lookups), lookups.element, placement)};
  card_->set_carveout(config.kernel, config.dynamic_shared);
  PersistingState persisting{device.default_set_aside};
  persisting.prepare(variant.set_aside, placement == Placement::persisting || placement == Placement::annotated);
  if (placement == Placement::persisting) {
    const Bytes size = std::min(held, device.max_window);
    config.window =
        Window{.size = size, .hit_ratio = std::min(1.0, current_set_aside().as_double() / size.as_double())};
  }
  for (std::size_t i = warm_up; i < records_.size(); ++i) {
    arguments.record = records_.on_gpu(i);
    card_->launch(config, arguments);
  }
  const LookupChecksums expected = checksums_for(lookups, plan, static_cast<const LookupArguments&>(arguments));
  records_.download();
  card_->track_longest_launch(records_.on_host());

  std::vector<Nanoseconds> times;
  for (std::size_t i = first_timed; i < records_.size(); ++i) {
    const LaunchRecord& record = records_[i];
    if (record.checksum != plan.warps_per_group * (placement == Placement::none ? expected.control : expected.table) ||
        record.stream_checksum != pattern_sum(round_down(lookups.stream_in, widest_load))) {
      throw std::runtime_error{"lookups gave the wrong checksum, so their timing is void"};
    }
    times.push_back(record.elapsed());
  }
  return times;
}

}  // namespace cacheprobe::cuda
