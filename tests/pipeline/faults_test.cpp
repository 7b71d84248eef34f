// Busy, failing and small GPUs: a figure is right, or says why there is none.

#include "tests/pipeline/pipeline.hpp"

namespace cacheprobe::sim {
namespace {

using testing::Contains;
using testing::HasSubstr;

const ProbeOptions core{.only = {"constant", "l1", "l2", "fills", "bandwidth"}};

GpuModel with(const Faults& faults) {
  GpuModel model = shape("four_sms");
  model.faults = faults;
  return model;
}

// The first call of an experiment in a run without faults.
std::uint64_t first_call_of(const std::string& experiment) {
  SimulatedGpu gpu(with({}));
  ProbeOptions options = core;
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

void expect_core_measured(const Table& table, const GpuModel& model) {
  const auto truth = ground_truth(model);
  for (const char* name :
       {"constant_l1.capacity", "l1.capacity", "l2.capacity", "dram.latency", "dram.read_bandwidth"}) {
    EXPECT_THAT(measured(table, name), close_to(truth.at(name))) << name;
  }
}

TEST(Disturbance, InterruptedTrialsAreRepeatedAndOutliersIgnored) {
  GpuModel model = with({.interrupted_share = 0.1});
  model.noise.outliers = 0.05;
  const cacheprobe::Run run = run_on(model, core);
  EXPECT_FALSE(run.disturbed());
  expect_core_measured(analyse(run), model);
}

TEST(Disturbance, AnExperimentThatANeighbourCutIntoIsRepeated) {
  const GpuModel model = with({.neighbour = Neighbour{.during = {first_call_of("l2") + 1, 8}, .interrupted_share = 1}});
  const cacheprobe::Run run = run_on(model, core);
  EXPECT_FALSE(run.disturbed());
  expect_core_measured(analyse(run), model);
}

TEST(Disturbance, ANeighbourThatStaysSpoilsOnlyWhatItTouched) {
  const Neighbour unseen{.during = {first_call_of("bandwidth")}, .interrupted_share = 0, .seen_by_nvml = false};
  const GpuModel model = with({.neighbour = unseen});
  const cacheprobe::Run run = run_on(model, core);
  const Table table = analyse(run);
  EXPECT_TRUE(run.disturbed());
  EXPECT_THAT(run.conditions.warnings, Contains(HasSubstr("bandwidth")));
  EXPECT_THAT(table.figures.at("dram.read_bandwidth").reason, HasSubstr("disturbed"));
  EXPECT_EQ(measured(table, "l1.line"), 128);
  expect_nothing_wrong(table, model);
}

TEST(Disturbance, ABusyGpuGivesNoMeasuredFigure) {
  const Table table = analyse(run_on(with({.neighbour = Neighbour{}}), {}));
  EXPECT_THAT(table.conditions.warnings, Contains(HasSubstr("other process")));
  for (const auto& [name, figure] : table.figures) EXPECT_NE(figure.status, Status::measured) << name;
}

TEST(Disturbance, ADriftingClockIsReportedAndTheResultsKept) {
  const GpuModel model = with({.drift = ClockDrift{.loss_per_call = 0.002, .floor = 0.8}});
  const Table table = analyse(run_on(model, {.only = {"constant", "l1", "l2"}}));
  EXPECT_THAT(table.conditions.warnings, Contains(HasSubstr("clock drifted")));
  EXPECT_THAT(measured(table, "l1.capacity"), close_to(model.l1.size()));
  EXPECT_THAT(measured(table, "l2.capacity"), close_to(model.l2_size()));
}

TEST(NothingLost, AnErrorEndsOneExperimentAndNotTheRun) {
  const GpuModel model = with({.errors = Calls{first_call_of("l1") + 1, 1}});
  const cacheprobe::Run run = run_on(model, core);
  const Table table = analyse(run);
  EXPECT_EQ(run.find_experiment("l1")->ending, Ending::failed);
  EXPECT_THAT(table.figures.at("l1.capacity").reason, HasSubstr("fell off the bus"));
  EXPECT_EQ(measured(table, "constant_l1.line"), 64);
  EXPECT_EQ(measured(table, "l2.line"), 128);
}

TEST(NothingLost, AGpuThatFailsAtAnyCallLeavesAPartialRunWithNothingWrong) {
  std::size_t curves = 0;
  const std::uint64_t last = first_call_of("bandwidth");
  for (std::uint64_t call = 0; call <= last; call += last / 6) {
    const GpuModel model = with({.errors = Calls{call}});
    const cacheprobe::Run run = run_on(model, core);
    EXPECT_NE(run.experiments.back().ending, Ending::done) << call;
    EXPECT_GE(run.curves.size(), curves) << call;
    curves = run.curves.size();
    expect_nothing_wrong(analyse(run), model);
  }
  EXPECT_GT(curves, 8U);
}

TEST(NothingLost, ARequestToStopKeepsEveryFinishedCurve) {
  SimulatedGpu gpu(with({}));
  const std::uint64_t stop_at = first_call_of("l1") + 1;
  const cacheprobe::Run run = probe(gpu, {.stop_requested = [&] { return gpu.calls() >= stop_at; }});
  EXPECT_EQ(gpu.calls(), stop_at);
  EXPECT_TRUE(run.conditions.partial);
  EXPECT_EQ(run.experiments.back().ending, Ending::failed);
  EXPECT_EQ(measured(analyse(run), "constant_l1.capacity"), 2048);
}

TEST(SmallMemory, WhatFitsIsMeasuredAndTheRestIsNamed) {
  for (const double l2s : {0.5, 2.5, 5.0}) {
    SCOPED_TRACE(l2s);
    GpuModel model = with({});
    model.memory = round_down(scaled(model.l2_size(), l2s), 4_KiB);
    const cacheprobe::Run run = run_on(model, {});
    for (const ExperimentRecord& record : run.experiments)
      EXPECT_NE(record.ending, Ending::failed) << record.name << ": " << record.reason;
    const Table table = analyse(run);
    EXPECT_THAT(measured(table, "l1.capacity"), close_to(model.l1.size()));
    EXPECT_EQ(status_of(table, "dram.read_bandwidth"), Status::unresolved);
    expect_nothing_wrong(table, model);
    if (l2s < 3) {
      EXPECT_TRUE(run.conditions.partial);
      EXPECT_THAT(run.conditions.warnings, Contains(HasSubstr("of GPU memory")));
    }
  }
}

}  // namespace
}  // namespace cacheprobe::sim
