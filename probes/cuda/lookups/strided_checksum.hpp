#pragma once

#include "probes/cuda/stream/store_pattern.hpp"
#include "probes/lookups/strided_pattern.hpp"

namespace cacheprobe::cuda {

struct LookupChecksums {
  std::uint32_t control = 0;  // of every lane's first element in every batch
  std::uint32_t table = 0;    // of every word looked up
};

// The table's words are linear in their index, so a batch's sum follows from its first element. `firsts` is the sum of
// those, from strided_reference_kernel().
inline LookupChecksums strided_checksums(const Lookups& lookups, std::uint32_t firsts) {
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

}  // namespace cacheprobe::cuda
