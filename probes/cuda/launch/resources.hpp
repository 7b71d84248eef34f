#pragma once

// Every CUDA resource has an owner that releases it.

#include <cuda_runtime.h>

#include <utility>

#include "cacheprobe/units.hpp"
#include "probes/cuda/driver/check.hpp"

namespace cacheprobe::cuda {

template <typename Handle, cudaError_t (*Release)(Handle)>
class Owner {
 public:
  Owner() = default;
  explicit Owner(Handle handle) : handle_(handle) {}
  Owner(const Owner&) = delete;
  Owner(Owner&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Owner& operator=(const Owner&) = delete;
  Owner& operator=(Owner&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owner() {
    if (handle_ != Handle{}) Release(handle_);
  }

  [[nodiscard]] Handle get() const { return handle_; }

 private:
  Handle handle_{};
};

using DeviceMemory = Owner<void*, cudaFree>;
using PinnedMemory = Owner<void*, cudaFreeHost>;
using CudaArray = Owner<cudaArray_t, cudaFreeArray>;
using TextureObject = Owner<cudaTextureObject_t, cudaDestroyTextureObject>;
using CudaStream = Owner<cudaStream_t, cudaStreamDestroy>;

DeviceMemory allocate(Bytes size);
PinnedMemory allocate_pinned(Bytes size);  // kernels can use the same pointer
CudaStream make_cuda_stream();

// Texels are 1, 2, 4, 8 or 16 bytes, all unsigned.
CudaArray make_array(Bytes texel, std::size_t width, std::size_t height);
TextureObject make_texture(const CudaArray& array);
TextureObject make_texture(void* data, Bytes size, Bytes texel);

}  // namespace cacheprobe::cuda
