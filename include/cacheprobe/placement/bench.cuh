#pragma once

// Runs one build at a time: once to check its outputs, or repeatedly to time it.

#include <chrono>

#include "cacheprobe/placement/first_builds.hpp"
#include "cacheprobe/placement/outputs.cuh"
#include "cacheprobe/placement/tables.cuh"

namespace cacheprobe::placement {

struct CompiledBuild {
  Build build{};
  void (*call)(const void* context, Launch launch, const Tables& tables) = nullptr;
};

// What the user's program has told its Tuner.
struct Subject {
  std::vector<OutputData> outputs;
  double tolerance = -1;  // none was set
  double lookups = 0;     // unknown
  bool reads_stream = false;
  bool writes_stream = false;
  Room room{};
  const void* bank = nullptr;
  HelperKernels kernels{};
  const void* context = nullptr;
  std::vector<CompiledBuild> builds;
};

// A compiled build, and what can change without compiling.
struct Selection {
  std::size_t build = 0;
  int persisting_table = -1;
  std::size_t set_aside = 0;
};

struct CheckedRun {
  double nanoseconds = 0;  // of a first launch, which may include loading the kernel
  KernelUse kernel{};      // of several kernels, the most registers, local and shared memory, and the fewest blocks
  std::vector<OutputDifference> outputs;
};

class Bench {
 public:
  Bench(const Subject& subject, Tables tables)
      : subject_(&subject), tables_(std::move(tables)), outputs_(subject.outputs, subject.kernels, stream_.get()) {}

  [[nodiscard]] const Tables& tables() const { return tables_; }

  // The first call's outputs are what later ones are compared with.
  CheckedRun check_outputs(const Selection& selection) {
    LaunchSettings settings = prepare(selection);
    outputs_.poison();
    CheckedRun run{sample(selection, settings, 1, false), {}, {}};
    if (settings.kernels.empty()) {
      throw std::runtime_error{
          "no kernel was given a table: write launch(kernel, grid, block, table, ...), not <<<>>>"};
    }
    run.kernel = settings.kernels.front();
    for (const KernelUse& use : settings.kernels) {
      if (use.registers > run.kernel.registers) run.kernel.registers = use.registers;
      if (use.local_bytes > run.kernel.local_bytes) run.kernel.local_bytes = use.local_bytes;
      if (use.shared > run.kernel.shared) run.kernel.shared = use.shared;
      if (use.blocks_per_sm < run.kernel.blocks_per_sm) run.kernel.blocks_per_sm = use.blocks_per_sm;
    }
    if (!std::exchange(has_expected_, true)) outputs_.keep_as_expected();
    run.outputs = outputs_.compare();
    return run;
  }

  // Nanoseconds for each call of the user's function, after a warm-up.
  std::vector<double> time(const Selection& selection, int samples, bool flush) {
    LaunchSettings settings = prepare(selection);
    double rough = sample(selection, settings, 1, flush);
    if (rough < sample_length) rough = sample(selection, settings, 1, flush);
    // Back-to-back launches share the events' cost, unless something has to happen between them.
    const double wanted = flush || outputs_.any_in_place() ? 1 : std::ceil(sample_length / rough);
    const int batch = wanted < most_in_batch ? static_cast<int>(wanted) : most_in_batch;
    std::vector<double> times(static_cast<std::size_t>(samples));
    for (double& each : times) each = sample(selection, settings, batch, flush);
    return times;
  }

  // Leaves the buffers as one run with plain loads would.
  void finish() { check_outputs({}); }

 private:
  // Two events add a few microseconds, which is under 1% of this many nanoseconds.
  static constexpr double sample_length = 400e3;
  static constexpr int most_in_batch = 32;
  // The delay lasts twice what the host last needed to queue the work, if the SM's clock is as fast as this.
  static constexpr double cycles_per_ns = 3;
  static constexpr double least_delay = 30e3;
  static constexpr double most_delay = 1e6;  // a function that waits for the GPU would make it grow without end
  // L2 is not strictly least-recently-used, so one L2's worth would leave lines behind.
  static constexpr std::size_t flush_factor = 4;

  LaunchSettings prepare(const Selection& selection) {
    Build build = subject_->builds.at(selection.build).build;
    if (selection.persisting_table >= 0) {
      build.place.at(static_cast<std::size_t>(selection.persisting_table)) = Place::persisting;
      build.set_aside = selection.set_aside;
    }
    LaunchSettings settings = tables_.prepare(build);
    settings.stream = stream_.get();
    tables_.fill_constant(build, subject_->bank, settings.stream);
    return settings;
  }

  void flush_l2() {
    if (!zeros_) {
      zero_bytes_ = flush_factor * device_attribute(cudaDevAttrL2CacheSize);
      zeros_ = allocate(zero_bytes_, "flushing L2");
      check(cudaMemsetAsync(zeros_.get(), 0, zero_bytes_, stream_.get()), "flushing L2 failed");
    }
    const auto blocks = static_cast<unsigned>(8 * device_attribute(cudaDevAttrMultiProcessorCount));
    launch_helper(subject_->kernels.evict, blocks, 256, stream_.get(), static_cast<uint4*>(zeros_.get()),
                  zero_bytes_ / sizeof(uint4));
  }

  double sample(const Selection& selection, LaunchSettings& settings, int batch, bool flush) {
    outputs_.restore();
    if (flush) flush_l2();
    const double delay = std::fmin(least_delay + 2 * batch * queueing_, most_delay);
    launch_helper(subject_->kernels.delay, 1, 1, stream_.get(), static_cast<long long>(delay * cycles_per_ns));
    const auto began = std::chrono::steady_clock::now();
    check(cudaEventRecord(start_.get(), stream_.get()), "recording an event failed");
    for (int i = 0; i < batch; ++i)
      subject_->builds[selection.build].call(subject_->context, Launch{settings}, tables_);
    const cudaError_t recorded = cudaEventRecord(stop_.get(), stream_.get());
    queueing_ = std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count() / batch;
    check(cudaDeviceSynchronize(), "the kernel faulted");
    check(recorded, "recording an event failed");
    check(cudaGetLastError(), "a CUDA call beside the launch failed");
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the events failed");
    return std::fmax(1e6 * milliseconds / batch, 1.0);
  }

  const Subject* subject_;
  Tables tables_;
  OwnedStream stream_ = make_stream();
  OwnedEvent start_ = make_event();
  OwnedEvent stop_ = make_event();
  Outputs outputs_;
  DeviceMemory zeros_;
  std::size_t zero_bytes_ = 0;
  double queueing_ = 0;  // nanoseconds, for one call
  bool has_expected_ = false;
};

}  // namespace cacheprobe::placement
