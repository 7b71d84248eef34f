#include "tests/gpu/squares_kernel.hpp"

#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::cuda {
namespace {

__global__ void store_squares(std::uint32_t* squares) { squares[threadIdx.x] = threadIdx.x * threadIdx.x; }

class CudaSquaresKernel final : public SquaresKernel {
 public:
  explicit CudaSquaresKernel(Card& card) : card_(&card) {}

  std::vector<std::uint32_t> squares(std::uint32_t count) override {
    buffer_.assign(count);
    card_->launch({.kernel = reinterpret_cast<const void*>(store_squares), .threads = count}, buffer_.on_gpu());
    return buffer_.download();
  }

 private:
  Card* card_;
  DeviceBuffer<std::uint32_t> buffer_;
};

const KernelRegistration<SquaresKernel, CudaSquaresKernel> registration;

}  // namespace
}  // namespace cacheprobe::cuda
