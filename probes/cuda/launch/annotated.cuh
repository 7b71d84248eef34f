#pragma once

// The real cuda::annotated_ptr. Its header refuses targets before Volta, where probes do not ask for it.
// It takes nvcc three seconds to parse, so few .cu files should include this.

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700

namespace cacheprobe::cuda {

template <typename Value>
__device__ __forceinline__ Value* persisting(Value* pointer) {
  return pointer;
}

template <typename Value>
__device__ __forceinline__ Value* streaming(Value* pointer) {
  return pointer;
}

__device__ __forceinline__ void prefetch_persisting(const uint4* /*item*/) {}

}  // namespace cacheprobe::cuda

#else

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"  // in CUDA 12.0's own headers
#include <cuda/annotated_ptr>
#pragma GCC diagnostic pop

namespace cacheprobe::cuda {

template <typename Value>
__device__ __forceinline__ auto persisting(Value* pointer) {
  return ::cuda::annotated_ptr<Value, ::cuda::access_property::persisting>{pointer};
}

template <typename Value>
__device__ __forceinline__ auto streaming(Value* pointer) {
  return ::cuda::annotated_ptr<Value, ::cuda::access_property::streaming>{pointer};
}

__device__ __forceinline__ void prefetch_persisting(const uint4* item) {
  ::cuda::apply_access_property(item, sizeof(uint4), ::cuda::access_property::persisting{});
}

}  // namespace cacheprobe::cuda

#endif
