#include "probes/cuda/driver/aliased_memory.hpp"

#include <cuda.h>
#include <dlfcn.h>

#include "probes/cuda/driver/check.hpp"

namespace cacheprobe::cuda {
namespace {

// The CUDA runtime has loaded the driver's library already.
template <typename Function, typename... Arguments>
bool driver_accepts(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  void* const address = library == nullptr ? nullptr : dlsym(library, name);
  return address != nullptr && reinterpret_cast<Function*>(address)(arguments...) == CUDA_SUCCESS;
}

#define CACHEPROBE_DRIVER_ACCEPTS(function, ...) driver_accepts<decltype(function)>(#function, __VA_ARGS__)

}  // namespace

std::unique_ptr<AliasedMemory> AliasedMemory::map(Bytes size, Bytes span) {
  constexpr unsigned long long no_flags = 0;
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  check(cudaGetDevice(&properties.location.id));

  auto memory = std::make_unique<AliasedMemory>();
  if (!CACHEPROBE_DRIVER_ACCEPTS(cuMemCreate, &memory->allocation_, size.count, &properties, no_flags) ||
      !CACHEPROBE_DRIVER_ACCEPTS(cuMemAddressReserve, &memory->start_, span.count, size.count, CUdeviceptr{}, no_flags))
    return nullptr;
  memory->reserved_ = span;
  for (; memory->mapped_ < span; memory->mapped_ = memory->mapped_ + size) {
    if (!CACHEPROBE_DRIVER_ACCEPTS(cuMemMap, memory->start_ + memory->mapped_.count, size.count, std::size_t{},
                                   memory->allocation_, no_flags))
      return nullptr;
  }
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  if (!CACHEPROBE_DRIVER_ACCEPTS(cuMemSetAccess, memory->start_, span.count, &access, std::size_t{1})) return nullptr;
  return memory;
}

AliasedMemory::~AliasedMemory() {
  if (mapped_ > 0_B) CACHEPROBE_DRIVER_ACCEPTS(cuMemUnmap, start_, mapped_.count);
  if (reserved_ > 0_B) CACHEPROBE_DRIVER_ACCEPTS(cuMemAddressFree, start_, reserved_.count);
  if (allocation_ != 0) CACHEPROBE_DRIVER_ACCEPTS(cuMemRelease, allocation_);
}

}  // namespace cacheprobe::cuda
