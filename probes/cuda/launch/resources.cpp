#include "probes/cuda/launch/resources.hpp"

#include "cacheprobe/errors.hpp"
#include "wording/text.hpp"

namespace cacheprobe::cuda {
namespace {

TextureObject texture_over(const cudaResourceDesc& resource) {
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return TextureObject{texture};
}

}  // namespace

DeviceMemory allocate(Bytes size) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, size.count));
  return DeviceMemory{memory};
}

PinnedMemory allocate_pinned(Bytes size) {
  void* memory = nullptr;
  if (!succeeded(cudaHostAlloc(&memory, size.count, cudaHostAllocMapped)))
    throw GpuFullError{"the system refused to pin " + size_text(size) + " of host memory"};
  return PinnedMemory{memory};
}

CudaStream make_cuda_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return CudaStream{stream};
}

CudaArray make_array(Bytes texel, std::size_t width, std::size_t height) {
  const cudaChannelFormatDesc format = placement::texel_format(texel.count);
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &format, width, height));
  return CudaArray{array};
}

TextureObject make_texture(const CudaArray& array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array.get();
  return texture_over(resource);
}

TextureObject make_texture(void* data, Bytes size, Bytes texel) {
  return texture_over(placement::linear_resource(data, size.count, texel.count));
}

}  // namespace cacheprobe::cuda
