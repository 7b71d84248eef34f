#include "probes/cuda/lookups/lookup_runner.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include "probes/chase/arithmetic.hpp"
#include "probes/cuda/chase/trial_kernels.hpp"
#include "probes/cuda/launch/persisting_state.hpp"
#include "probes/cuda/stream/store_pattern.hpp"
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

// The table's words are linear in their index, so a batch's sum follows from its first element. `firsts` is the sum of
// those, from strided_reference_kernel().
LookupChecksums strided_checksums(const Lookups& lookups, std::uint32_t firsts) {
  const StridedPattern pattern{lookups};
  const auto element_bytes = static_cast<std::uint32_t>(lookups.element.count);
  const std::uint32_t words = element_bytes / 4;
  std::uint32_t ahead = 0;  // the sum of a batch's word indexes, less those of its first element
  for (std::uint32_t i = 0; i < loads_per_batch * words; ++i) {
    ahead += i / words * spacing_elements(pattern.spacing, element_bytes) * words + i % words;
  }
  return {.control = firsts,
          .table = pattern_word(firsts * words * loads_per_batch * words + lookups.batches * warp_lanes * ahead)};
}

LookupChecksums broadcast_checksums(const LookupPlan& plan) {
  constexpr std::uint32_t one_count = loads_per_batch * (loads_per_batch + 1) / 2;
  const auto words = static_cast<std::uint32_t>(std::max<std::uint64_t>(1, plan.piece / 4_B));
  return {.control = plan.groups * warp_lanes, .table = plan.groups * warp_lanes * words * one_count};
}

CudaArray fold_into_array(const char* table, Bytes element, const StridedPattern& pattern) {
  const Bytes texel = piece_size(element);
  const std::uint32_t width = row_elements(pattern.spacing);
  const std::size_t row = width * element.count;
  const std::uint32_t rows = divide_up(pattern.elements, width);
  const std::uint32_t bands = divide_up(rows, band_rows);
  const std::uint32_t height = std::min(rows, band_rows);
  CudaArray array = make_array(texel, bands * row / texel.count, height);
  for (std::size_t band = 0; band < bands; ++band) {
    const std::size_t first_row = band * band_rows;
    check(cudaMemcpy2DToArray(array.get(), band * row, 0, table + first_row * row, row, row,
                              std::min<std::size_t>(height, rows - first_row), cudaMemcpyDeviceToDevice));
  }
  return array;
}

// What a kernel reads the table through, beside global memory. It must outlive the launches.
struct PlacedTable {
  CudaArray array{};
  TextureObject texture{};
};

// Copies the table that `arguments` points to into its placement, and completes the arguments.
PlacedTable place_table(const Lookups& lookups, Placement placement, const LookupPlan& plan,
                        ArgumentsWithTable& arguments) {
  const Bytes size = round_up(held_size(lookups), widest_load);
  PlacedTable placed;
  if (placement == Placement::constant || placement == Placement::constant_uniform) {
    check(cudaMemcpyToSymbol(plan.entry.bank, arguments.table, size.count, 0, cudaMemcpyDeviceToDevice));
  } else if (placement == Placement::parameter) {
    check(cudaMemcpy(static_cast<void*>(arguments.copy), arguments.table, size.count, cudaMemcpyDeviceToHost));
  } else if (placement == Placement::texture) {
    placed.texture = make_texture(const_cast<void*>(arguments.table), size, plan.piece);
  } else if (placement == Placement::texture_2d) {
    placed.array = fold_into_array(static_cast<const char*>(arguments.table), lookups.element, arguments.strided);
    placed.texture = make_texture(placed.array);
  }
  arguments.texture = placed.texture.get();
  return placed;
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
  const LaunchRecord sums = records_.download()[reference];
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
  if (plan.entry.kernel == nullptr) throw std::logic_error{"there is no kernel for these lookups in that placement"};
  ArgumentsWithTable arguments{arguments_for(lookups, variant, plan), {}};
  const std::size_t launches = first_timed + static_cast<std::size_t>(repeats);
  records_.assign(launches);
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
  persisting.prepare(variant.set_aside, persists(placement));
  if (placement == Placement::persisting) {
    const Bytes size = std::min(held, device.max_window);
    config.window =
        Window{.size = size, .hit_ratio = std::min(1.0, current_set_aside().as_double() / size.as_double())};
  }
  for (std::size_t i = warm_up; i < launches; ++i) {
    arguments.record = records_.on_gpu(i);
    card_->launch(config, arguments);
  }
  const LookupChecksums expected = checksums_for(lookups, plan, static_cast<const LookupArguments&>(arguments));
  const std::vector<LaunchRecord> records = records_.download();
  card_->track_longest_launch(records);

  std::vector<Nanoseconds> times;
  for (const LaunchRecord& record : std::span{records}.subspan(first_timed)) {
    if (record.checksum != plan.warps_per_group * (placement == Placement::none ? expected.control : expected.table) ||
        record.stream_checksum != pattern_sum(round_down(lookups.stream_in, widest_load))) {
      throw std::runtime_error{"lookups gave the wrong checksum, so their timing is void"};
    }
    times.push_back(record.elapsed());
  }
  return times;
}

}  // namespace cacheprobe::cuda
