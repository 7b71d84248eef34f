#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>

#include "cacheprobe/cuda.hpp"
#include "probes/cuda/banks/bank_runner.hpp"
#include "probes/cuda/chase/trial_runner.hpp"
#include "probes/cuda/device/arena_allocation.hpp"
#include "probes/cuda/device/device_query.hpp"
#include "probes/cuda/device/idle_gap.hpp"
#include "probes/cuda/device/query_kernels.hpp"
#include "probes/cuda/driver/missing_features.hpp"
#include "probes/cuda/driver/nvml.hpp"
#include "probes/cuda/driver/optional_queries.hpp"
#include "probes/cuda/launch/kernel_registration.hpp"
#include "probes/cuda/launch/persisting_state.hpp"
#include "probes/cuda/lookups/lookup_runner.hpp"
#include "probes/health/look_length.hpp"

namespace cacheprobe {
namespace cuda {
namespace {

constexpr Bytes default_arena = 1280_MiB;  // a table beside a stream of 1 GiB
constexpr std::uint64_t arena_l2s = 8;

ArenaAllocation arena_for(const cudaDeviceProp& properties, Bytes wanted) {
  std::optional<Bytes> shared_with_host;
  if (properties.integrated != 0) {
    std::ifstream meminfo{"/proc/meminfo"};
    shared_with_host = available_host_memory(meminfo);
  }
  return allocate_arena(std::max({default_arena, arena_l2s * to_bytes(properties.l2CacheSize), wanted}),
                        shared_with_host);
}

// WSL2 reaches the GPU through this device. Elsewhere launches are microseconds apart, and a neighbour that is busy at
// start-up could only make a calibration worse.
bool under_wsl2() {
  std::error_code unreadable;
  return std::filesystem::exists("/dev/dxg", unreadable);
}

class CudaGpu final : public Gpu {
 public:
  CudaGpu(int index, const Device& device, Software software, Nvml nvml, Bytes reserved_shared, ArenaAllocation arena)
      : software_(std::move(software)),
        nvml_(std::move(nvml)),
        card_(device, reserved_shared, std::move(arena.memory), arena.size),
        trials_(card_),
        lookups_(card_),
        under_mps_(under_mps(index)) {
    // Process ids may be another namespace's, so count instead: one of them is this process.
    if (const auto processes = nvml_.compute_processes()) other_processes_ = std::max(0, *processes - 1);
    if (under_wsl2()) card_.set_idle_gap_ns(measure_idle_gap_ns(card_));
    if (other_processes_.value_or(0) > 0) look_length_.expect_other_work();
    for (const KernelFactory<Card>& factory : registered_kernels()) experiment_kernels_.add(factory);
  }

  [[nodiscard]] const Device& device() const override { return card_.device(); }
  [[nodiscard]] Software software() const override { return software_; }
  [[nodiscard]] Bytes memory() const override { return card_.arena_size(); }

  Health health() override {
    if (!sample_clocks()) sample_clocks();
    const auto running = static_cast<double>(std::max<std::uint64_t>(clock_sample_.running_ns, 1));
    const auto preempted = static_cast<double>(clock_sample_.preempted_ns);
    return {.sm_clock_mhz = 1e3 * static_cast<double>(clock_sample_.cycles) / running,
            .stolen_share = preempted / (running + preempted),
            .longest_launch_ms = card_.longest_launch().count / 1e6,
            .other_processes = other_processes_,
            .clock_events = nvml_.clock_events(),
            .shared_at_once = under_mps_};
  }

  [[nodiscard]] NvmlReport nvml_report() const override { return nvml_.report(); }

  std::vector<TrialResult> run(std::span<const Trial> trials) override {
    std::vector<TrialResult> results = trials_.run(trials);
    for (const TrialResult& result : results) look_length_.after_work(result.interrupted || result.briefly_preempted);
    return results;
  }

  std::optional<Cycles> run_together(std::span<const BankWalk> walks) override {
    look_length_.after_work();
    if (!banks_) banks_.emplace(card_);
    return banks_->run(walks);
  }

  std::vector<Nanoseconds> time_lookups(const Lookups& lookups, const Variant& variant, int repeats) override {
    look_length_.after_work();
    return lookups_.run(lookups, variant, repeats);
  }

  Bytes granted_set_aside(Bytes request) override {
    PersistingState persisting{device().default_set_aside};
    persisting.prepare(request, false);
    return current_set_aside();
  }

 protected:
  ExperimentKernel* find_kernel(std::type_index interface) override {
    look_length_.after_work();
    return experiment_kernels_.find(interface, card_);
  }

 private:
  // False if the sample was too brief to judge by.
  bool sample_clocks() {
    const Nanoseconds length = look_length_.next();
    const auto start = std::chrono::steady_clock::now();
    sample_on_gpu_.assign(1, {static_cast<std::uint64_t>(length.count), 0, 0, 0});
    card_.launch({.kernel = clock_sample_kernel(), .threads = 1}, sample_on_gpu_.on_gpu());
    clock_sample_ = sample_on_gpu_.download().front();
    const std::chrono::duration<double, std::nano> round_trip = std::chrono::steady_clock::now() - start;
    return look_length_.after_look(length, clock_sample_.preempted_ns > 0,
                                   Nanoseconds{round_trip.count() - length.count});
  }

  Software software_;
  Nvml nvml_;
  Card card_;
  TrialRunner trials_;
  LookupRunner lookups_;
  bool under_mps_;
  std::optional<BankRunner> banks_;
  DeviceBuffer<ClockSample> sample_on_gpu_;
  ClockSample clock_sample_{};
  probes::LookLength look_length_;
  std::optional<int> other_processes_;
  KernelTable<Card> experiment_kernels_;  // after the card, which they use until they are destroyed
};

}  // namespace
}  // namespace cuda

std::unique_ptr<Gpu> open_gpu(int index, Bytes memory) {
  cuda::require_gpu(index);
  // NVML and the CUDA context are each slow to start.
  auto starting = std::async(std::launch::async, [id = cuda::pci_bus_id(index)] { return cuda::Nvml{id}; });
  cuda::check(cudaSetDevice(index));
  const cudaDeviceProp properties = cuda::properties_of(index);
  Software software = cuda::query_software(properties);
  cuda::Nvml nvml = starting.get();
  if (const auto version = nvml.driver_version()) software.driver = *version + " (" + software.driver + ")";
  const bool mig_slice =
      nvml.mig_enabled().value_or(cuda::names_a_mig_slice(static_cast<const char*>(properties.name)));
  const Device device = cuda::query_device(index, properties, mig_slice);
  return std::make_unique<cuda::CudaGpu>(index, device, std::move(software), std::move(nvml),
                                         Bytes{properties.reservedSharedMemPerBlock},
                                         cuda::arena_for(properties, memory));
}

}  // namespace cacheprobe
