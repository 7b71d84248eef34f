#pragma once

#include "cacheprobe/gpu.hpp"
#include "probes/kernels/kernel_table.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gpu_contract.hpp"
#include "tests/support/simulated_hierarchy.hpp"

namespace cacheprobe::sim {

// A Gpu that sends every access through model caches, and then adds the model's noise and faults.
class SimulatedGpu : public Gpu {
 public:
  explicit SimulatedGpu(const GpuModel& model = {});

  [[nodiscard]] const Device& device() const override { return contract_.device; }
  [[nodiscard]] Software software() const override;
  [[nodiscard]] Bytes memory() const override { return contract_.memory; }
  Health health() override;
  std::vector<TrialResult> run(std::span<const Trial> trials) override;
  std::optional<Cycles> run_together(std::span<const BankWalk> walks) override;
  std::vector<Nanoseconds> time_lookups(const Lookups& lookups, const Variant& variant, int repeats) override;
  Bytes granted_set_aside(Bytes request) override;

  // Measuring calls so far: the count that the model's faults go by.
  [[nodiscard]] std::uint64_t calls() const { return calls_; }
  [[nodiscard]] std::uint64_t health_readings() const { return health_readings_; }

  // Makes kernel<Interface>() give a `Model`, constructed from this GPU on first use.
  template <typename Interface, typename Model>
  void supply() {
    experiment_kernels_.add(KernelFactory<SimulatedGpu>::of<Interface, Model>());
  }

  // For such a model: the caches, the start of a measuring call (which may throw a fault), and what befalls its
  // timings.
  Hierarchy& hierarchy() { return hierarchy_; }
  [[nodiscard]] const GpuModel& model() const { return hierarchy_.model(); }
  [[nodiscard]] std::uint32_t number_of(int sm_id) const;
  void begin_call();
  double noise();
  double slowdown();
  bool interrupts();
  std::vector<Nanoseconds> time_launches(Nanoseconds undisturbed, int repeats);

 protected:
  ExperimentKernel* find_kernel(std::type_index interface) override {
    return experiment_kernels_.find(interface, *this);
  }

 private:
  [[nodiscard]] const Neighbour* busy_neighbour() const;
  void set_clock();
  void draw_frames(const Display& display, const Trial& trial, TrialResult& result);
  TrialResult run_one(const Trial& trial, std::uint32_t sm);

  Hierarchy hierarchy_;
  Contract contract_;
  Dice dice_;
  std::uint64_t calls_ = 0;
  std::uint64_t health_readings_ = 0;
  double clock_share_ = 1;
  KernelTable<SimulatedGpu> experiment_kernels_;
};

}  // namespace cacheprobe::sim
