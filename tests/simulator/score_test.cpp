#include <gtest/gtest.h>

#include "tests/support/accuracy_score.hpp"

namespace cacheprobe::sim {
namespace {

Score score_of(const std::string& name, const Figure& figure, const std::map<std::string, double>& truth) {
  Score score;
  score.add({.figures = {{name, figure}}}, truth);
  return score;
}

Figure measured(double value) { return Figure::measured(Unit::bytes, value, {value - 1, value + 1}); }

TEST(Score, GradesACapacityByItsDistanceFromTheTruth) {
  const auto goals_met = [](const Figure& figure) {
    const Score score = score_of("l1.capacity", figure, {{"l1.capacity", 1000}});
    return std::vector{score.capacities.met(), score.intervals.met(), score.never_wrong.met()};
  };
  EXPECT_EQ(goals_met(measured(1001)), (std::vector{true, true, true}));
  EXPECT_EQ(goals_met(measured(1020)), (std::vector{true, false, true}));
  EXPECT_EQ(goals_met(measured(960)), (std::vector{false, false, true}));
  EXPECT_EQ(goals_met(measured(840)), (std::vector{false, false, false}));
}

TEST(Score, AnUnresolvedOrAbsentFigureMissesButIsNotWrong) {
  const Score score = score_of("l1.line", Figure::unresolved("noise"), {{"l1.line", 128}, {"l1.sector", 32}});
  EXPECT_EQ(score.widths.tally.failures.size(), 2U);
  EXPECT_TRUE(score.never_wrong.tally.failures.empty());
}

TEST(Score, AFalseBoundAndAnInventedLevelAreWrong) {
  const Figure bound = Figure::at_least(Unit::bytes, 2000, "no rise");
  EXPECT_TRUE(score_of("tlb.reach", bound, {{"tlb.reach", 4000}}).never_wrong.met());
  EXPECT_EQ(score_of("tlb.reach", bound, {{"tlb.reach", 1000}}).never_wrong.tally.failures.size(), 1U);
  EXPECT_EQ(score_of("l2.near_capacity", measured(1000), {}).never_wrong.tally.failures.size(), 1U);
}

}  // namespace
}  // namespace cacheprobe::sim
