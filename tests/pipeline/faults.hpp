#pragma once

#include "tests/pipeline/pipeline.hpp"

namespace cacheprobe::sim {

inline ProbeOptions core() { return {.only = {"constant", "l1", "l2", "fills", "bandwidth"}}; }

inline GpuModel with(const Faults& faults) {
  GpuModel model = shape("four_sms");
  model.faults = faults;
  return model;
}

// The first call of an experiment in a run without faults.
inline std::uint64_t first_call_of(const std::string& experiment) {
  SimulatedGpu gpu(with({}));
  ProbeOptions options = core();
  std::uint64_t first = 0;
  bool reached = false;
  options.on_progress = [&](const ExperimentRecord& record, std::size_t, std::size_t) {
    reached = record.name == experiment;
    if (!reached) first = gpu.calls();
  };
  options.stop_requested = [&] { return reached; };
  probe(gpu, options);
  return first;
}

inline void expect_core_measured(const Table& table, const GpuModel& model) {
  const auto truth = ground_truth(model);
  for (const char* name :
       {"constant_l1.capacity", "l1.capacity", "l2.capacity", "dram.latency", "dram.read_bandwidth"}) {
    EXPECT_THAT(measured(table, name), close_to(truth.at(name))) << name;
  }
}

}  // namespace cacheprobe::sim
