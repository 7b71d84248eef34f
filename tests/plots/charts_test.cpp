#include "plots/charts/charts.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/print/summary/overview.hpp"
#include "plots/charts/plot_names.hpp"
#include "tests/plots/drawn_run.hpp"

namespace cacheprobe::plots {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::UnorderedElementsAre;

Plot plot_named(const DrawnRun& drawn, std::string_view name) {
  const std::vector<Plot> all = run_plots(drawn.run, drawn.table);
  return all.at(static_cast<std::size_t>(std::ranges::find(all, name, &Plot::name) - all.begin()));
}

Chart chart_named(const DrawnRun& drawn, std::string_view name) { return plot_named(drawn, name).charts.front(); }

std::vector<std::string> labels(const Chart& chart) {
  std::vector<std::string> lines;
  for (const Note& note : chart.notes) lines.insert(lines.end(), note.lines.begin(), note.lines.end());
  return lines;
}

std::vector<double> uprights(const Chart& chart) {
  std::vector<double> places;
  for (const Rule& rule : chart.rules) {
    if (rule.dashed) places.push_back(rule.from.x);
  }
  return places;
}

TEST(Overview, LabelsEveryLevelOfEveryPath) {
  const Chart chart = chart_named(DrawnRun(), "overview");
  EXPECT_EQ(chart.traces.size(), 6U);
  EXPECT_THAT(labels(chart),
              IsSupersetOf({"Constant L1: 2 KiB", "Constant L1.5", "L1: 96 KiB", "Read-only: 96 KiB", "Texture: 96 KiB",
                            "Shared memory", "L2, near: 3 MiB", "L2, whole: 6 MiB", "DRAM", "600 cycles"}));
}

TEST(Overview, LabelsALevelWhoseLatencyIsAMedianOverOtherSms) {
  DrawnRun drawn;
  drawn.set("l2.latency", Unit::cycles, 214, "l2.by_sm");
  EXPECT_THAT(labels(chart_named(drawn, "overview")), IsSupersetOf({"L2, near: 3 MiB", "214 cycles"}));
  const Chart chart = chart_named(drawn, "l2.footprint");
  EXPECT_THAT(labels(chart), Contains("L2, near: 214 cycles"));
  EXPECT_EQ(plateau_rule(chart.traces.front(), 214).to.x, 3 * 1024 * 1024);
}

TEST(Overview, GivesALooseCapacityWithItsInterval) {
  DrawnRun drawn;
  drawn.table.figures["constant_l15.capacity"] = Figure::measured(Unit::bytes, 131072, {98304, 147456});
  const Chart chart = chart_named(drawn, "overview");
  EXPECT_THAT(chart.notes.at(1).lines, ElementsAre("Constant L1.5: 128 KiB", "(96 KiB to 144 KiB)", "90 cycles"));
  EXPECT_EQ(chart.notes.at(1).anchor.x, 131072);
  drawn.table.figures["constant_l15.capacity"].interval = {122880, 139264};
  EXPECT_THAT(labels(chart_named(drawn, "overview")), Contains("(120 KiB to 136 KiB)"));
}

TEST(Overview, CallsAnUnpartitionedL2JustThat) {
  DrawnRun drawn;
  drawn.table.figures["l2.far_latency"] = Figure::unsupported("one partition");
  drawn.table.figures["l2.near_capacity"] = Figure::unsupported("one partition");
  EXPECT_THAT(labels(chart_named(drawn, "overview")), Contains("L2: 6 MiB"));
}

TEST(CacheChart, MarksLevelCapacityAndInterval) {
  const Chart chart = chart_named(DrawnRun(), "l1.footprint");
  EXPECT_THAT(labels(chart), UnorderedElementsAre("L1: 33 cycles", "Capacity 96 KiB", "(96 KiB to 102 KiB)"));
  EXPECT_THAT(uprights(chart), ElementsAre(96 * 1024));
  EXPECT_EQ(chart.patches.at(0).x, (Interval{96 * 1024, 102 * 1024}));
}

TEST(CacheChart, DrawsNoEdgeForABoundOrAnUnresolvedFigure) {
  DrawnRun drawn;
  drawn.table.figures["l1.capacity"].status = Status::at_least;
  drawn.table.figures["texture.capacity"].status = Status::unresolved;
  EXPECT_THAT(uprights(chart_named(drawn, "l1.footprint")), IsEmpty());
  EXPECT_THAT(labels(chart_named(drawn, "l1.footprint")), Contains("Capacity at least 96 KiB"));
  EXPECT_THAT(labels(chart_named(drawn, "texture.footprint")), ElementsAre("Texture: 88 cycles"));
}

TEST(CacheChart, TakesNoDifferenceForALevel) {
  DrawnRun drawn;
  drawn.set("l1.miss_penalty", Unit::cycles, 167, "l1.footprint");
  EXPECT_EQ(labels(chart_named(drawn, "l1.footprint")), labels(chart_named(DrawnRun(), "l1.footprint")));
}

TEST(FitChart, SaysThatALastLevelIsStillRising) {
  Chart chart = curve_chart(*DrawnRun().run.find_curve("l1.footprint"));
  const std::vector<Level> levels{
      {.latency = 33, .span = {1024, 98304}, .edge = Edge{.onset = 98304, .interval = {98304, 98304}}},
      {.latency = 200, .span = {3e5, 3e5}, .plateau = false}};
  mark_levels(chart, levels);
  EXPECT_THAT(labels(chart), UnorderedElementsAre("33 cycles", "Capacity 96 KiB", "Still rising at 200 cycles"));
}

TEST(Carveouts, GiveTheL1LeftByEach) {
  DrawnRun drawn;
  const std::vector<Point> points = drawn.run.find_curve("l1.footprint")->series.front().points;
  drawn.add("l1.carveout", {.unit = Unit::bytes}, DrawnRun::cycles(),
            {{"none", {{"carveout", 0}}, points},
             {"some", {{"carveout", 65536}}, points},
             {"all", {{"carveout", 102400}}, points}});
  drawn.set("l1.carveout_0KiB.capacity", Unit::bytes, 98304, "l1.carveout");
  drawn.set("l1.carveout_64KiB.capacity", Unit::bytes, 32768, "l1.carveout");
  EXPECT_THAT(uprights(chart_named(drawn, "l1.carveout")), ElementsAre(98304, 32768));
  const Chart usable = chart_named(drawn, "carveouts");
  EXPECT_THAT(usable.y.axis.categories, ElementsAre("0 B", "64 KiB"));
  EXPECT_THAT(labels(usable), ElementsAre("96 KiB", "32 KiB"));
}

TEST(Carveouts, OfNoWholeKiBFindTheFigureThatTheAnalysisNames) {
  DrawnRun drawn;
  const std::vector<Point> points = drawn.run.find_curve("l1.footprint")->series.front().points;
  drawn.add("l1.carveout", {.unit = Unit::bytes}, DrawnRun::cycles(),
            {{"odd", {{"carveout", 8960}}, points}, {"damaged", {{"carveout", -1}}, points}});
  drawn.set("l1.carveout_8KiB.capacity", Unit::bytes, 32768, "l1.carveout");
  EXPECT_THAT(labels(chart_named(drawn, "carveouts")), ElementsAre("32 KiB"));
}

TEST(SmMap, PlacesEachSmByItsIdAndLeavesGapsEmpty) {
  const Chart map = chart_named(DrawnRun(), "l2.map");
  ASSERT_EQ(map.patches.size(), 4U);
  EXPECT_EQ(map.patches.back().text, "214");
  EXPECT_TRUE(map.patches.back().x.holds(4) && map.patches.back().y.holds(1));
}

TEST(SmMap, HasAColumnForEachGpc) {
  DrawnRun drawn;
  drawn.run.device.sm_ids = {0, 1, 2, 3, 4, 14};
  drawn.add("gpc.counter_steps", {}, DrawnRun::cycles(), {{.points = {{1, {5}}, {3, {1e6}}}}});
  drawn.add("gpc.by_sm", {}, {}, {{.points = {{0, {0}}, {1, {1}}, {2, {0}}, {3, {1}}, {4, {0}}, {14, {1}}}}});
  const Chart map = chart_named(drawn, "l2.map");
  EXPECT_THAT(map.x.axis.categories, ElementsAre("0", "1"));
  EXPECT_EQ(map.patches.back().text, "214");
  EXPECT_TRUE(map.patches.back().x.holds(1) && map.patches.back().y.holds(2));
}

TEST(DefaultChart, GivesEachSeriesALaneInItsCategory) {
  const Chart chart = chart_named(DrawnRun(), "hints");
  const Dot once = chart.traces.at(0).dots.at(1);
  const Dot twice = chart.traces.at(1).dots.at(0);
  EXPECT_EQ(once.at.x, 0.95);
  EXPECT_EQ(once.spread, (Interval{0.9, 1}));
  EXPECT_LT(once.at.y, twice.at.y);
  EXPECT_EQ(chart.y.describe(once.at.y), "cs");
  EXPECT_EQ(chart.y.describe(twice.at.y), "cs");
}

TEST(DefaultChart, ThinsAHugeCurveButKeepsItsSpike) {
  Curve curve{.series = {{}}};
  for (int x = 0; x < 100'000; ++x)
    curve.series.front().points.push_back({static_cast<double>(x), {x == 54'321 ? 900.0 : 30.0}});
  const std::vector<Dot> dots = curve_chart(curve).traces.front().dots;
  EXPECT_LE(dots.size(), 1502U);
  EXPECT_EQ(std::ranges::count(dots, 900, [](const Dot& dot) { return dot.at.y; }), 1);
  EXPECT_EQ(dots.back().at.x, 99'999);
}

TEST(RunPlots, WarnOfDisturbanceOnlyWhereItStruck) {
  DrawnRun drawn;
  drawn.run.curves.front().experiment = "busy";
  drawn.run.experiments.push_back({.name = "busy", .ending = Ending::disturbed});
  EXPECT_NE(plot_named(drawn, "constant.footprint").warning, "");
  EXPECT_NE(plot_named(drawn, "overview").warning, "");
  EXPECT_EQ(plot_named(drawn, "l1.footprint").warning, "");
}

TEST(RunPlots, MarkADoubtedFigureWhereverItIsDrawnAndSayWhy) {
  DrawnRun drawn;
  drawn.set("l2.latency", Unit::cycles, 214, "l2.by_sm");
  drawn.table.figures["l2.latency"].reason = drawn.table.figures["l1.capacity"].reason = "it drifted";
  for (const auto& [plot, label] : {std::pair{"overview", "L1: ~96 KiB"},
                                    {"l1.footprint", "Capacity ~96 KiB"},
                                    {"l2.footprint", "L2, near: ~214 cycles"}}) {
    EXPECT_THAT(labels(chart_named(drawn, plot)), Contains(label));
    EXPECT_EQ(plot_named(drawn, plot).warning, "Where marked ~, it drifted.");
  }
  EXPECT_EQ(plot_named(drawn, "texture.footprint").warning, "");
}

TEST(RunPlots, WithNoFigureCarryTheirExperimentsCaution) {
  DrawnRun drawn;
  drawn.run.experiments.front().caution = "it drifted";
  for (const char* plot : {"hints", "l2.map"}) EXPECT_EQ(plot_named(drawn, plot).warning, "Caution: it drifted.");
  ExperimentRecord& record = drawn.run.experiments.front();
  record = {.name = record.name, .ending = Ending::failed, .reason = "interrupted", .caution = "under MPS"};
  EXPECT_EQ(plot_named(drawn, "hints").warning, "Caution: under MPS.");
}

TEST(RunPlots, HaveNamesThatAreSafeAndDistinct) {
  std::vector<Plot> all{
      {.name = "l1.line"}, {.name = "../l1.line"}, {.name = "l1.line-2"}, {.name = "|-rm `x`"}, {.name = ".."}};
  settle_names(all);
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &Plot::name);
  EXPECT_THAT(names, ElementsAre("l1.line", "l1.line-2", "l1.line-2-2", "rm-x", "curve"));
}

}  // namespace
}  // namespace cacheprobe::plots
