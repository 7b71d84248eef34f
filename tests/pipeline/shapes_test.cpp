// From plan to table, on models of real cards and on random ones.

#include "tests/pipeline/pipeline.hpp"
#include "tests/support/scored_run.hpp"

namespace cacheprobe::sim {
namespace {

using testing::IsEmpty;

class NamedShape : public testing::TestWithParam<std::string> {};

TEST_P(NamedShape, GivesItsGeometry) {
  const GpuModel model = shape(GetParam());
  const Table table = analyse(scored_run(model));
  auto truth = ground_truth(model);
  if (!model.runs_kernels_together) truth.erase("constant_l15.capacity");
  Score score;
  score.add(table, truth);
  EXPECT_THAT(table.conditions.warnings, IsEmpty());
  EXPECT_THAT(score.widths.tally.failures, IsEmpty());
  EXPECT_THAT(score.capacities.tally.failures, IsEmpty());
  EXPECT_THAT(score.never_wrong.tally.failures, IsEmpty());
  for (const auto& [name, right] : truth) {
    if (name.ends_with("latency")) {
      EXPECT_THAT(measured(table, name), close_to(right)) << name;
    }
  }
}

std::vector<std::string> shape_names() {
  std::vector<std::string> names;
  for (const GpuModel& model : named_shapes()) names.push_back(model.name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Pipeline, NamedShape, testing::ValuesIn(shape_names()),
                         [](const auto& info) { return info.param; });

// The first of the models that `make accuracy` scores.
TEST(RandomShapes, MeetTheAccuracyGoals) {
  Score score;
  for (std::uint32_t seed = 1; seed <= 15; ++seed) {
    const GpuModel model = random_shape(seed);
    score.add(analyse(scored_run(model)), ground_truth(model));
  }
  for (const Goal* goal : score.goals()) {
    EXPECT_TRUE(goal->met()) << goal->text << ": " << testing::PrintToString(goal->tally.failures);
  }
}

}  // namespace
}  // namespace cacheprobe::sim
