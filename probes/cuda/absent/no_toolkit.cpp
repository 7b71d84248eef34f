// Linked in place of probes/cuda/ where there is no CUDA Toolkit, so that the commands that need no GPU still work.
#include "cacheprobe/cuda.hpp"
#include "cacheprobe/errors.hpp"

namespace cacheprobe {
namespace {

constexpr const char* no_toolkit =
    "this cacheprobe was built without the CUDA Toolkit, so it cannot use a GPU: install CUDA 12 or 13, put nvcc on "
    "PATH and run make again";

}  // namespace

std::vector<GpuSummary> list_gpus() { throw NoGpuError(no_toolkit); }

GpuIdentity identify_gpu(int /*index*/) { throw NoGpuError(no_toolkit); }

std::unique_ptr<Gpu> open_gpu(int /*index*/, Bytes /*memory*/) { throw NoGpuError(no_toolkit); }

}  // namespace cacheprobe
