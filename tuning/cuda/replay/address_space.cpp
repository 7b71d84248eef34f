#include "tuning/cuda/replay/address_space.hpp"

#include "tuning/replay/trace_layout.hpp"

namespace cacheprobe::replay {
namespace {

// The driver hands out addresses in blocks of this size.
constexpr std::uint64_t reservation_unit = 32U << 20U;

// In whole units, the launch's regions and these spans.
std::vector<capture::Span> covering(const capture::Launch& launch, std::vector<capture::Span> spans,
                                    std::uint64_t unit) {
  for (const capture::Region& region : launch.regions) spans.push_back(region.span);
  for (capture::Span& span : spans) span = {span.start / unit * unit, (span.end + unit - 1) / unit * unit};
  return capture::merged(spans);
}

}  // namespace

std::vector<capture::Span> pages_of(const capture::Launch& launch) { return covering(launch, {}, 1U << page_bits); }

// With all of each pool, so that an access to what was left out faults, and cannot meet a buffer of ours.
void reserve_addresses(const capture::Launch& launch) {
  for (const capture::Span run : covering(launch, launch.pools, reservation_unit)) {
    CUdeviceptr granted = 0;
    CHECKED(cuMemAddressReserve, &granted, run.size(), 0, run.start, 0);
    if (granted != run.start) throw AddressesInUse{"the driver would not put its memory at the addresses that it had"};
  }
}

void map_memory(const capture::Launch& launch, CUdevice device) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  for (const capture::Span run : pages_of(launch)) {
    CUmemGenericAllocationHandle memory = 0;
    CHECKED(cuMemCreate, &memory, run.size(), &properties, 0);
    CHECKED(cuMemMap, run.start, run.size(), 0, memory, 0);
    CHECKED(cuMemSetAccess, run.start, run.size(), &access, 1);
  }
}

}  // namespace cacheprobe::replay
