#pragma once

#include <array>
#include <span>

#include "cacheprobe/trial.hpp"
#include "probes/cuda/banks/bank_kernel.hpp"
#include "probes/cuda/launch/card.hpp"
#include "probes/cuda/launch/device_buffer.hpp"

namespace cacheprobe::cuda {

// Walks in several constant banks at once, each from a kernel of its own.
class BankRunner {
 public:
  explicit BankRunner(Card& card);

  std::optional<Cycles> run(std::span<const BankWalk> walks);

 private:
  struct Bank {
    BankModule module{};
    CudaStream stream{};
    Ring holds{};
  };

  Card* card_;
  std::array<Bank, most_bank_walks> banks_;
  DeviceBuffer<Job> jobs_;
  DeviceBuffer<LaneRecord> lanes_;
  DeviceBuffer<BankBarrier> barrier_;
  DeviceBuffer<LaunchRecord> records_;
};

}  // namespace cacheprobe::cuda
