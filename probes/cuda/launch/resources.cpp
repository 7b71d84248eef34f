#include "probes/cuda/launch/resources.hpp"

#include <algorithm>

#include "cacheprobe/errors.hpp"
#include "wording/text.hpp"

namespace cacheprobe::cuda {
namespace {

cudaChannelFormatDesc texel_format(Bytes texel) {
  const auto bits = [&](Bytes from) { return texel > from ? 8 * static_cast<int>(std::min(texel, 4_B).count) : 0; };
  return {bits(0_B), bits(4_B), bits(8_B), bits(12_B), cudaChannelFormatKindUnsigned};
}

TextureObject make_texture(const cudaResourceDesc& resource) {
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
  const cudaChannelFormatDesc format = texel_format(texel);
  cudaArray_t array = nullptr;
  check(cudaMallocArray(&array, &format, width, height));
  return CudaArray{array};
}

TextureObject make_texture(const CudaArray& array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array.get();
  return make_texture(resource);
}

TextureObject make_texture(void* data, Bytes size, Bytes texel) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {data, texel_format(texel), size.count};
  return make_texture(resource);
}

}  // namespace cacheprobe::cuda
