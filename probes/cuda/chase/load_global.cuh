#pragma once

#include "cacheprobe/access.hpp"

namespace cacheprobe::cuda {

// Some cards before Volta use L1 only when asked. Later ones order an ld.ca, which makes it slower than a plain load.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
constexpr bool l1_needs_ld_ca = true;
#else
constexpr bool l1_needs_ld_ca = false;
#endif

template <Path GlobalPath>
__device__ __forceinline__ std::uint64_t load_global(std::uint64_t address) {
  if constexpr (GlobalPath == Path::l1 && l1_needs_ld_ca) {
    asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(address));
  } else if constexpr (GlobalPath == Path::l1) {
    asm volatile("ld.global.u64 %0, [%0];" : "+l"(address));
  } else if constexpr (GlobalPath == Path::read_only) {
    asm volatile("ld.global.nc.u64 %0, [%0];" : "+l"(address));
  } else {
    static_assert(GlobalPath == Path::l2);
    asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(address));
  }
  return address;
}

}  // namespace cacheprobe::cuda
