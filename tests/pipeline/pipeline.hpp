#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "cacheprobe/analysis.hpp"
#include "cacheprobe/probes.hpp"
#include "tests/support/accuracy_score.hpp"
#include "tests/support/gpu_shapes.hpp"
#include "tests/support/ground_truth.hpp"
#include "tests/support/simulated_gpu.hpp"

namespace cacheprobe::sim {

inline GpuModel small() { return shape("four_sms"); }

inline Run run_on(const GpuModel& model, const ProbeOptions& options) {
  SimulatedGpu gpu(model);
  return probe(gpu, options);
}

inline Table table_of(const GpuModel& model, std::vector<std::string> experiments) {
  return analyse(run_on(model, {.only = std::move(experiments)}));
}

inline Status status_of(const Table& table, const std::string& name) { return table.figures.at(name).status; }

// Throws, with the reason, unless the figure was measured.
inline double measured(const Table& table, const std::string& name) {
  const Figure& figure = table.figures.at(name);
  if (figure.status != Status::measured) throw std::runtime_error(name + " was not measured: " + figure.reason);
  return figure.value;
}

inline testing::Matcher<double> close_to(double right, double share = 0.03) {
  return testing::DoubleNear(right, share * right);
}
inline testing::Matcher<double> close_to(Bytes right, double share = 0.03) {
  return close_to(right.as_double(), share);
}

inline Score score_of(const Table& table, const GpuModel& model) {
  Score score;
  score.add(table, ground_truth(model));
  return score;
}

inline void expect_nothing_wrong(const Table& table, const GpuModel& model) {
  EXPECT_THAT(score_of(table, model).never_wrong.tally.failures, testing::IsEmpty());
}

}  // namespace cacheprobe::sim
