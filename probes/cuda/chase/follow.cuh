#pragma once

// One load on each path, from a node to its successor. The node is the very operand that the instruction takes.

#include "probes/cuda/chase/load_global.cuh"
#include "probes/cuda/launch/annotated.cuh"

namespace cacheprobe::cuda {

template <Path GlobalPath>
struct FollowPointer {
  __device__ __forceinline__ std::uint64_t operator()(std::uint64_t node) const {
    if constexpr (GlobalPath == Path::annotated) {
      return *persisting(static_cast<const std::uint64_t*>(__cvta_global_to_generic(node)));
    } else {
      return load_global<GlobalPath>(node);
    }
  }
};

struct FollowShared {
  __device__ __forceinline__ std::uint32_t operator()(std::uint32_t node) const {
    asm volatile("ld.shared.u32 %0, [%0];" : "+r"(node)::"memory");
    return node;
  }
};

struct FollowTexture {
  cudaTextureObject_t texture;

  __device__ __forceinline__ std::uint32_t operator()(std::uint32_t node) const {
    return tex1Dfetch<std::uint32_t>(texture, static_cast<int>(node));
  }
};

// tex2D takes only floats, and converting them would be timed too.
__device__ __forceinline__ uint4 fetch_2d(cudaTextureObject_t texture, std::uint32_t x, std::uint32_t y) {
  uint4 texel;
  asm volatile("tex.2d.v4.u32.s32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
               : "=r"(texel.x), "=r"(texel.y), "=r"(texel.z), "=r"(texel.w)
               : "l"(texture), "r"(x), "r"(y));
  return texel;
}

// A node holds x in its low half and y in its high half.
struct FollowTexture2d {
  cudaTextureObject_t texture;

  __device__ __forceinline__ std::uint64_t operator()(std::uint64_t node) const {
    const uint4 texel = fetch_2d(texture, static_cast<std::uint32_t>(node), static_cast<std::uint32_t>(node >> 32U));
    std::uint64_t next = 0;
    asm("mov.b64 %0, {%1, %2};" : "=l"(next) : "r"(texel.x), "r"(texel.y));
    return next;
  }
};

}  // namespace cacheprobe::cuda
