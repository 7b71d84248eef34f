// From plan to table, on models of real cards and on random ones.

#include <array>
#include <string_view>

#include "experiments/curves.hpp"
#include "experiments/sizes/l2.hpp"
#include "tests/pipeline/pipeline.hpp"
#include "tests/support/scored_run.hpp"

namespace cacheprobe::sim {
namespace {

using testing::IsEmpty;

// Where a published curve leaves a plateau, as shares of the L2's nominal size.
struct PublishedEdge {
  std::string_view shape;
  const char* figure;
  double share;
};
constexpr std::array<PublishedEdge, 9> published_edges{{{"volta", "l2.capacity", 0.99},
                                                        {"volta", "l2.half_miss", 1.03},
                                                        {"a100", "l2.near_capacity", 0.46},
                                                        {"a100", "l2.capacity", 0.95},
                                                        {"sm_86", "l2.capacity", 0.92},
                                                        {"sm_86", "l2.half_miss", 1.01},
                                                        {"ada", "l2.capacity", 0.97},
                                                        {"ada", "l2.half_miss", 1.09},
                                                        {"blackwell", "l2.near_capacity", 0.47}}};

void expect_published_edges(const Table& table, const GpuModel& model) {
  for (const PublishedEdge& edge : published_edges) {
    if (edge.shape != model.name) continue;
    EXPECT_THAT(measured(table, edge.figure) / model.l2_size().as_double(), close_to(edge.share, 0.05)) << edge.figure;
  }
}

class NamedShape : public testing::TestWithParam<std::string> {};

TEST_P(NamedShape, GivesItsGeometry) {
  const GpuModel model = shape(GetParam());
  const cacheprobe::Run run = scored_run(model);
  const Table table = analyse(run);
  expect_published_edges(table, model);
  auto truth = ground_truth(model, experiments::l2::even_start(experiments::Curves{run}));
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

class WholeProbe : public testing::TestWithParam<std::string> {};

// Most experiments take time in proportion to the L2, so it and the TLB's pages are scaled down further.
TEST_P(WholeProbe, FindsTheL2AndStatesNothingWrong) {
  constexpr std::uint32_t parts = 4;
  GpuModel model = shape(GetParam());
  model.l2.sets /= parts;
  if (model.tlb) model.tlb->line = model.tlb->sector = model.tlb->fetch = model.tlb->line / parts;
  // The experiments on L1 count on its misses hitting in the near L2, as on any real card.
  model.l1.sets = 39;
  model.carveouts = {1_KiB, 4_KiB, 12_KiB};
  model.shared_per_sm = model.carveouts.back();
  const Table table = table_of(model, {});
  EXPECT_THAT(table.conditions.warnings, IsEmpty());
  EXPECT_THAT(measured(table, "l2.capacity"), close_to(ground_truth(model).at("l2.capacity"), 0.05));
  expect_nothing_wrong(table, model);
}

// The tests of features take an Ampere through the whole probe.
INSTANTIATE_TEST_SUITE_P(Pipeline, WholeProbe, testing::Values("volta", "ada", "blackwell"),
                         [](const auto& info) { return info.param; });

// Seeds that the probes were tuned on; `make accuracy` scores others.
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
