#include "analysis/compare/compare.hpp"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/example_run.hpp"

namespace cacheprobe {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Figure cycles(double value, double margin = 0.5) {
  Figure figure = Figure::measured(Unit::cycles, value, {value - margin, value + margin});
  figure.role = Role::main_latency;
  return figure;
}

bool differ(const Figure& one, const Figure& other) {
  return side_by_side(std::vector<Table>{{.figures = {{"f", one}}}, {.figures = {{"f", other}}}}).at(0).differs;
}

// Cards of one model, whose measured figures scatter by 1% though each claims to be exact.
std::vector<Table> healthy_fleet(std::size_t cards) {
  std::mt19937 random(1);
  std::normal_distribution noise(1.0, 0.01);
  std::vector<Table> tables(cards, example_table());
  for (Table& table : tables) {
    for (auto& [name, figure] : table.figures) {
      if (figure.status != Status::measured) continue;
      figure.value *= noise(random);
      figure.interval = {figure.value, figure.value};
    }
  }
  return tables;
}

std::vector<std::string> findings(const std::vector<Table>& tables) {
  std::vector<std::string> found;
  for (const Outlier& outlier : find_outliers(tables).outliers) {
    for (const Deviation& deviation : outlier.deviations)
      found.push_back(std::to_string(outlier.index) + " " + deviation.figure);
  }
  return found;
}

TEST(SideBySide, MarksOnlyWhatTheIntervalsCannotExplain) {
  EXPECT_FALSE(differ(cycles(30), cycles(31)));
  EXPECT_TRUE(differ(cycles(30), cycles(31.1)));
  EXPECT_FALSE(differ(cycles(30), Figure::unresolved("noise")));
  EXPECT_FALSE(differ(cycles(30), Figure::at_least(Unit::cycles, 10, "")));
  EXPECT_TRUE(differ(cycles(30), Figure::at_least(Unit::cycles, 40, "")));
  EXPECT_FALSE(differ(Figure::at_least(Unit::cycles, 10, ""), Figure::at_least(Unit::cycles, 40, "")));
  EXPECT_TRUE(differ(Figure::reported(Unit::count, 130), Figure::reported(Unit::count, 132)));
}

TEST(SideBySide, KeepsAFigureThatOneRunLacks) {
  const auto rows = side_by_side(std::vector<Table>{{}, {.figures = {{"f", cycles(1)}}}});
  EXPECT_THAT(rows.at(0).figures, ElementsAre(std::nullopt, cycles(1)));
}

TEST(Outliers, NoiseAloneGivesNone) {
  for (const std::size_t cards : {2UL, 3UL, 8UL, 300UL})
    EXPECT_THAT(findings(healthy_fleet(cards)), IsEmpty()) << cards;
}

TEST(Outliers, FindsASlowASmallAThrottledAndAnUnfinishedCard) {
  auto tables = healthy_fleet(20);
  tables[3].figures["dram.latency"] = cycles(690);
  tables[3].figures["l2.latency"] = cycles(400);
  tables[5].figures["l2.nominal_size"].value *= 0.97;
  tables[7].conditions.sm_clock_mhz = 1400;
  std::erase_if(tables[9].figures, [](const auto& entry) { return entry.first.starts_with("persisting"); });
  tables[15].figures["dram.latency"] = Figure::unresolved("no plateau");
  tables[11].figures["l1.ways"] = Figure::unresolved("one figure alone");
  tables[13].figures["dram.latency"] = cycles(690, 100);
  EXPECT_THAT(findings(tables), ElementsAre("3 l2.latency", "3 dram.latency", "5 l2.nominal_size", "7 run.sm_clock_mhz",
                                            "9 run.resolved_figures", "15 dram.latency"));
}

TEST(Outliers, AMissingLatencyComesBeforeAnyThatIsOff) {
  auto tables = healthy_fleet(8);
  tables[2].figures["l1.latency"] = cycles(3000);
  tables[2].figures["l2.latency"] = Figure::unresolved("no plateau");
  EXPECT_THAT(findings(tables), ElementsAre("2 l2.latency", "2 l1.latency"));
}

TEST(Outliers, AFigureThatScattersOnEveryCardAccusesNone) {
  auto tables = healthy_fleet(10);
  for (std::size_t i = 0; i < tables.size(); ++i)
    tables[i].figures["dram.latency"] = cycles(500 + 20 * static_cast<double>(i));
  EXPECT_THAT(findings(tables), IsEmpty());
}

TEST(Outliers, NamesTheSlowCardsAndNeverTheHealthyOne) {
  for (const std::size_t cards : {2UL, 3UL, 4UL}) {
    auto tables = healthy_fleet(cards);
    std::vector<std::string> slow;
    for (std::size_t i = 1; i < cards; ++i) {
      tables[i].figures["dram.latency"] = cycles(900);
      slow.push_back(std::to_string(i) + " dram.latency");
      EXPECT_EQ(findings(tables), slow) << cards;
    }
  }
}

TEST(Outliers, OneGoodCardAmongManySlowOnesIsMentionedButNotAccused) {
  auto tables = healthy_fleet(8);
  tables[6].figures["dram.latency"] = cycles(400);
  EXPECT_THAT(findings(tables), IsEmpty());
  EXPECT_THAT(find_outliers(tables).leaders, ElementsAre(testing::Field(&Outlier::index, 6)));
}

TEST(Outliers, AThrottledCardsFewerCyclesDoNotAccuseTheOther) {
  auto tables = healthy_fleet(2);
  tables[1].conditions.sm_clock_mhz = 1000;
  tables[1].figures["dram.latency"] = cycles(290);
  EXPECT_THAT(findings(tables), ElementsAre("1 run.sm_clock_mhz"));
}

TEST(Outliers, AZeroOrADoubtfulFigureSetsNoStandard) {
  auto tables = healthy_fleet(3);
  tables[1].figures["dram.latency"] = cycles(0);
  tables[2].figures["l2.read_bandwidth"] = Figure::measured(Unit::gigabytes_per_second, 9000, {9000, 9000});
  tables[2].figures["l2.read_bandwidth"].reason = "the clock drifted";
  EXPECT_THAT(findings(tables), ElementsAre("1 dram.latency"));
}

// Which SMs are disabled differs from chip to chip.
TEST(Outliers, AHarmlessDifferenceAccusesNone) {
  auto tables = healthy_fleet(4);
  for (Table& table : tables) table.figures["constant_l15.shared_by_sms"] = Figure::measured(Unit::count, 12, {12, 12});
  tables[0].figures["constant_l15.shared_by_sms"] = Figure::measured(Unit::count, 16, {16, 16});
  EXPECT_THAT(findings(tables), IsEmpty());
}

TEST(Outliers, JudgesEachModelByItsOwn) {
  auto tables = healthy_fleet(5);
  tables[4].device.mig_slice = true;
  tables[4].figures["dram.latency"] = cycles(900);
  EXPECT_THAT(findings(tables), IsEmpty());
  EXPECT_THAT(find_outliers(tables).alone, ElementsAre(4));
  EXPECT_TRUE(is_fleet(tables));
  tables[0].device.name = "Another";
  EXPECT_FALSE(is_fleet(tables));
}

}  // namespace
}  // namespace cacheprobe
