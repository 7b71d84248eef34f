// The kernels themselves are in probes/cuda/banks/, with the banks that they read.

#include "experiments/structure/constant_ways_kernel.hpp"

#include <array>

#include "probes/cuda/banks/bank_kernel.hpp"
#include "probes/cuda/launch/device_buffer.hpp"
#include "probes/cuda/launch/kernel_registration.hpp"

namespace cacheprobe::experiments::constant_ways {
namespace {

using namespace cuda;

class CudaTurnsKernel final : public TurnsKernel {
 public:
  explicit CudaTurnsKernel(Card& card) : card_(&card) {
    for (std::size_t i = 0; i < modules_.size(); ++i) {
      streams_.at(i) = make_cuda_stream();
      load_now(modules_.at(i).turns_kernel);
    }
  }

  std::optional<std::vector<double>> take_turns(const Turns& turns) override {
    const auto kernels = static_cast<std::uint32_t>(modules_.size());
    const auto filled = static_cast<std::uint32_t>(turns.filled.size());
    const auto timed = static_cast<std::uint32_t>(turns.timed.size());
    std::vector<std::uint32_t> offsets = turns.filled;
    offsets.insert(offsets.end(), turns.timed.begin(), turns.timed.end());
    offsets_.upload(offsets);
    cycles_.assign(kernels * offsets.size());
    jobs_.assign(kernels, {0, 0, static_cast<std::uint32_t>(turns.sm), JobState::waiting});
    barrier_.assign(1);
    check(cudaDeviceSynchronize());  // the streams do not wait for those copies

    for (std::uint32_t i = 0; i < kernels; ++i) {
      card_->launch({.kernel = modules_.at(i).turns_kernel,
                     .grid = bank_blocks_per_sm * card_->sm_count(),
                     .threads = 1,
                     .stream = streams_.at(i).get()},
                    TurnsArguments{jobs_.on_gpu(i), barrier_.on_gpu(), offsets_.on_gpu(),
                                   cycles_.on_gpu(i * offsets.size()), filled, timed, i, kernels});
    }
    check(cudaDeviceSynchronize());
    for (const Job& job : jobs_.download()) {
      if (job.state != JobState::finished) return std::nullopt;
    }
    const std::vector<std::uint32_t> cycles = cycles_.download();
    std::vector<double> loads;
    for (std::size_t i = 0; i < cycles.size(); ++i) {
      if (i % offsets.size() >= filled) loads.push_back(cycles[i]);
    }
    return loads;
  }

 private:
  Card* card_;
  std::array<BankModule, most_bank_walks> modules_{bank_module_0(), bank_module_1(), bank_module_2(), bank_module_3()};
  std::array<CudaStream, most_bank_walks> streams_;
  DeviceBuffer<std::uint32_t> offsets_;
  DeviceBuffer<std::uint32_t> cycles_;
  DeviceBuffer<Job> jobs_;
  DeviceBuffer<BankBarrier> barrier_;
};

const KernelRegistration<TurnsKernel, CudaTurnsKernel> registration;

}  // namespace
}  // namespace cacheprobe::experiments::constant_ways
