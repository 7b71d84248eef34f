#include "probes/lookups/obstacles.hpp"

#include <algorithm>

#include "probes/lookups/lookup_shape.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

constexpr std::uint64_t most_linear_texels = most_linear_texture / 4_B;

std::string beyond(Bytes size, Bytes limit, const std::string& before, const std::string& after = "") {
  return size > limit ? before + size_text(limit) + after : "";
}

std::string why_not_in_shared(Bytes size, const Lookups& lookups, const Device& device) {
  const Bytes taken = std::min(round_up(lookups.shared_in_use, widest_load), device.shared_per_block);
  return beyond(size, device.shared_per_block - taken, "a block has only ",
                taken == 0_B ? " of shared memory" : " of shared memory left");
}

// Padding moves elements that are a multiple of 32 apart into different banks, which matters only at a regular stride.
std::string why_padding_cannot_help(const Lookups& lookups) {
  const bool regular = lookups.indices.count > 0 || (lookups.order == LookupOrder::column && lookups.distinct > 1);
  if (!regular) return "padding helps only with a list of indices, or with column order and several addresses per warp";
  if (!is_row(lookups.element) && lookups.table / lookups.element > warp_lanes) return "";
  return "padding helps only a table of over 32 elements, each of at most 64 bytes";
}

}  // namespace

std::string why_not(Placement placement, const Lookups& lookups, const Device& device) {
  // The pattern may pad a small table or leave out a ragged end. The user's kernel must hold all of it.
  const Bytes size = std::max(lookups.table, held_size(lookups));
  const LookupKernel kernel = kernel_for(lookups);
  switch (placement) {
    case Placement::none:
    case Placement::global:
    case Placement::read_only:
      return "";
    case Placement::constant_uniform:
      if (kernel != LookupKernel::strided || lookups.distinct > 1) return "it needs one address per warp";
      [[fallthrough]];
    case Placement::constant:
      return beyond(size, device.constant_bank, "constant memory holds at most ");
    case Placement::parameter:
      return beyond(size, largest_parameter_table,
                    "this test keeps to the 4 KiB of parameters that every GPU allows, of which a table can use ");
    case Placement::shared_padded:
      if (std::string why = why_padding_cannot_help(lookups); !why.empty()) return why;
      [[fallthrough]];
    case Placement::shared:
      return why_not_in_shared(shared_size(size, lookups.element, placement), lookups, device);
    case Placement::registers:
      if (kernel == LookupKernel::broadcast) return "a shuffle is for an index that differs between lanes";
      return lookups.table / lookups.element <= warp_lanes && pieces_per_element(lookups.element) == 1
                 ? ""
                 : "a warp holds at most 32 elements of 1, 2, 4, 8 or 16 bytes";
    case Placement::texture:
      return beyond(size, most_linear_texels * piece_size(lookups.element), "a linear texture is sure to hold only ",
                    " of such elements");
    case Placement::texture_2d:
      return kernel == LookupKernel::strided ? ""
                                             : "it needs a matrix of over 32 elements of 4, 8, 16 or 32 bytes, and "
                                               "neither a list of indices nor a uniform loop";
    case Placement::persisting:
      return device.no_set_aside_reason;
    case Placement::annotated:
      return device.no_l2_hints_reason;
  }
  return "";
}

}  // namespace cacheprobe
