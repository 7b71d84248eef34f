#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <typeindex>
#include <vector>

#include "cacheprobe/device.hpp"
#include "cacheprobe/experiment_kernel.hpp"
#include "cacheprobe/lookups.hpp"
#include "cacheprobe/run.hpp"
#include "cacheprobe/trial.hpp"

namespace cacheprobe {

// The state of the GPU at one moment.
struct Health {
  double sm_clock_mhz = 0;               // measured
  double stolen_share = 0;               // of a few milliseconds, the part in which the GPU did other work
  double longest_launch_ms = 0;          // so far
  std::optional<int> other_processes{};  // from NVML, at the start; none if it does not say
  std::uint64_t clock_events = 0;        // from NVML: its bits for what holds the clock back
  bool shared_at_once = false;           // under MPS, where other work leaves no gaps to be seen
};

// All that a probe may ask of a GPU. Each call checks that its work was done and throws if not, and puts back any
// setting that it changed.
class Gpu {
 public:
  Gpu() = default;
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  virtual ~Gpu() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  [[nodiscard]] virtual Software software() const = 0;

  // The global memory that a trial, or a table with its streams, may span.
  [[nodiscard]] virtual Bytes memory() const = 0;

  virtual Health health() = 0;

  // Ask straight after work: an idle card slows its memory and its link.
  [[nodiscard]] virtual NvmlReport nvml_report() const { return {}; }

  // One result for each trial. Trials are independent of each other.
  virtual std::vector<TrialResult> run(std::span<const Trial> trials) = 0;

  // The slowest latency on the first walk's SM while all of them run at once; none if they could not be made to.
  virtual std::optional<Cycles> run_together(std::span<const BankWalk> walks) = 0;

  // The time of each of `repeats` launches, after one to warm up. The variant must be able to hold the table.
  virtual std::vector<Nanoseconds> time_lookups(const Lookups& lookups, const Variant& variant, int repeats) = 0;

  // The set-aside that the driver grants for a request.
  virtual Bytes granted_set_aside(Bytes request) = 0;

  // This GPU's implementation of an interface derived from ExperimentKernel; null if it has none.
  template <typename Interface>
  Interface* kernel() {
    return static_cast<Interface*>(find_kernel(typeid(Interface)));
  }

 protected:
  virtual ExperimentKernel* find_kernel(std::type_index /*interface*/) { return nullptr; }
};

}  // namespace cacheprobe
