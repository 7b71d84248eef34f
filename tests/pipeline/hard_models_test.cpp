// Random models on which a figure is easily wrong: slow settling behind wide lines (259, 402), an L1.5 line that the
// constant L1 masks (231), two disturbed repeats that happen to agree (468, 661), and equal parts of
// constant banks that all collide (2425).

#include <gtest/gtest.h>

#include "cacheprobe/analysis.hpp"
#include "tests/support/gpu_shapes.hpp"
#include "tests/support/ground_truth.hpp"
#include "tests/support/scored_run.hpp"

namespace cacheprobe::sim {
namespace {

TEST(HardModels, AFigureIsRightOrUnresolved) {
  for (const std::uint32_t seed : {231U, 259U, 402U, 468U, 661U, 2425U}) {
    const GpuModel model = random_shape(seed);
    const Table table = analyse(scored_run(model));
    const auto truth = ground_truth(model);
    for (const char* name : {"l2.capacity", "l2.line", "constant_l15.line", "constant_l15.capacity", "shared.banks"}) {
      EXPECT_NEAR(table.value(name).value_or(truth.at(name)), truth.at(name), 0.15 * truth.at(name)) << seed << name;
    }
  }
}

}  // namespace
}  // namespace cacheprobe::sim
