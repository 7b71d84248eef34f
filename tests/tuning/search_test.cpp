#include "tuning/search/search.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "tests/tuning/fake_subject.hpp"

namespace cacheprobe::tuning::testing {
namespace {

Candidate chosen(FakeSubject subject) { return search(subject).choice().candidate; }

FakeSubject warm_and_flushed(double warm, double flushed) {
  FakeSubject subject = taking({0, 0});
  subject.planned.conditions = {Condition::warm, Condition::flushed};
  subject.microseconds = [=](const Candidate& candidate, Condition condition) {
    return candidate[0] == 0 ? 100 : condition == Condition::warm ? warm : flushed;
  };
  return subject;
}

TEST(TieRule, AGainMustBeWorthMaking) {
  EXPECT_EQ(chosen(taking({193.2, 192.6, 188.8})), Candidate{0});
  EXPECT_EQ(chosen(taking({100, 97})), Candidate{0});
  EXPECT_EQ(chosen(taking({100, 95})), Candidate{1});
}

TEST(TieRule, TheSimplestOfThoseThatTieWins) {
  EXPECT_EQ(chosen(taking({100, 70, 50.5, 50})), Candidate{2});
  EXPECT_EQ(chosen(taking({100, 70, 52, 50})), Candidate{3});
}

TEST(TieRule, ATieWithTheFastestIsNoReasonToRecommendWhatGainsTooLittle) {
  EXPECT_EQ(chosen(taking({100, 97, 95.5})), Candidate{2});
}

TEST(TieRule, AStandInMayAskForMore) {
  const auto among = [](const std::vector<double>& times) {
    FakeSubject subject = taking(times);
    subject.planned = {.tie = 1.05, .worthwhile = 1.1};
    return chosen(subject);
  };
  EXPECT_EQ(among({100, 93}), Candidate{0});
  EXPECT_EQ(among({100, 52, 50}), Candidate{1});
}

TEST(TieRule, ADifferenceBelowTheTimersResolutionIsNone) {
  FakeSubject subject = taking({4, 3.5});
  subject.planned.resolution = 1000;
  EXPECT_EQ(chosen(subject), Candidate{0});
}

TEST(TieRule, NoiseAloneRecommendsNothingAndHidesNoClearGain) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random{seed};
    for (const std::size_t winner : {0U, 5U}) {
      FakeSubject subject = taking(std::vector<double>(12));
      subject.microseconds = [&](const Candidate& candidate, Condition) {
        return (winner != 0 && candidate[0] == winner ? 80 : 100) * std::uniform_real_distribution{0.95, 1.05}(random);
      };
      EXPECT_EQ(chosen(subject), Candidate{winner}) << seed;
    }
  }
}

TEST(TieRule, ADriftOfAllTimesNeitherMakesNorHidesAGain) {
  for (const double factor : {1.0, 0.92}) {
    FakeSubject subject = taking({0, 0});
    double drift = 1;
    subject.microseconds = [&](const Candidate& candidate, Condition) {
      return (candidate[0] == 0 ? 100 : 100 * factor) * (drift *= 0.99);
    };
    EXPECT_EQ(chosen(subject), Candidate{factor < 1 ? 1U : 0U});
  }
}

TEST(TieRule, AWinnerIsConfirmedAfreshAndReportedWithThoseTimes) {
  for (const double later : {100.0, 80.0}) {
    FakeSubject subject = taking({0, 0});
    subject.microseconds = [&](const Candidate& candidate, Condition) {
      return candidate[0] == 0 ? 100 : subject.timings[candidate] <= 6 ? 50 : later;
    };
    const Ranking ranking = search(subject);
    EXPECT_DOUBLE_EQ(ranking.gain(), 100 / later);
  }
}

TEST(TieRule, TheFastestHasItsHeadToHeadThoughSimplerOnesLoseTheirs) {
  FakeSubject subject = taking({100, 95, 95, 94});
  // The screening and the finals take six timings, so the first two lose their gain just when they meet the baseline.
  subject.microseconds = [&](const Candidate& candidate, Condition) {
    if (candidate[0] == 0 || (candidate[0] < 3 && subject.timings[candidate] > 6)) return 100.0;
    return candidate[0] == 3 ? 94.0 : 95.0;
  };
  EXPECT_EQ(search(subject).choice().candidate, Candidate{3});
}

TEST(TieRule, ASimplerTieWinsIfTheBaselinesFreshTimeMakesItWorthwhile) {
  FakeSubject subject = taking({0, 0, 0});
  subject.microseconds = [&](const Candidate& candidate, Condition) {
    return std::array{subject.timings[Candidate{2}] <= 6 ? 100.0 : 102.0, 96.5, 96.0}.at(candidate[0]);
  };
  EXPECT_EQ(search(subject).choice().candidate, Candidate{1});
}

TEST(Conditions, AChangeMustGainInOneAndNotLoseInTheOther) {
  EXPECT_EQ(chosen(warm_and_flushed(80, 101)), Candidate{1});
  EXPECT_EQ(chosen(warm_and_flushed(100, 80)), Candidate{1});
  EXPECT_EQ(chosen(warm_and_flushed(60, 105)), Candidate{0});
}

TEST(Conditions, ASubjectCanAskForAGainInBoth) {
  for (const double flushed : {101.0, 90.0}) {
    FakeSubject subject = warm_and_flushed(80, flushed);
    subject.in_all = true;
    const Ranking ranking = search(subject);
    EXPECT_EQ(ranking.chosen, flushed < 100 ? 1U : 0U);
    EXPECT_EQ(ranking.entries[1].objection, flushed < 100 ? Objection::none : Objection::one_condition);
  }
}

TEST(Combining, FindsTheGainsAmongManyChoicesAndMakesNoOtherChange) {
  FakeSubject subject;
  subject.offered.assign(20, choice_of("buffer", 4));
  subject.microseconds = [](const Candidate& c, Condition) {
    return 100 * (c[3] >= 2 ? 0.8 : 1) * (c[11] == 4 ? 0.7 : 1) * (c[19] == 1 ? 0.9 : 1) * (c[0] == 1 ? 0.995 : 1);
  };
  Candidate best(20);
  best[3] = 2;
  best[11] = 4;
  best[19] = 1;
  EXPECT_EQ(chosen(subject), best);
}

TEST(Combining, DropsChangesThatGainAloneButAddNothing) {
  FakeSubject subject;
  subject.offered.assign(6, choice_of("buffer", 1));
  subject.microseconds = [](const Candidate& c, Condition) {
    return (c[0] == 1 ? 70 : 100) * (c[1] + c[2] + c[3] + c[4] + c[5] > 0 ? 0.8 : 1);
  };
  const Candidate choice = chosen(subject);
  EXPECT_EQ(choice[0], 1U);
  EXPECT_EQ(std::ranges::count(choice, 1U), 2);
}

TEST(Combining, GoesRoundOptionsThatCannotBeCombined) {
  FakeSubject subject;
  subject.offered.assign(2, choice_of("buffer", 2));
  subject.obstacle_to = [](const Candidate& c) { return c == Candidate{1, 1} ? "no room" : ""; };
  subject.microseconds = [](const Candidate& c, Condition) {
    return 100 * std::array{1.0, 0.5, 0.55}[c[0]] * std::array{1.0, 0.6, 0.9}[c[1]];
  };
  EXPECT_EQ(chosen(subject), (Candidate{2, 1}));
}

TEST(Combining, TriesWhatTheSubjectSuggestsThoughEachPartLosesAlone) {
  FakeSubject subject;
  subject.offered.assign(3, choice_of("buffer", 1));
  subject.suggested = {{1, 1, 1}};
  subject.microseconds = [](const Candidate& c, Condition) {
    return c[0] + c[1] == 2 ? 50 : c[0] + c[1] == 1 ? 150 : 100;
  };
  EXPECT_EQ(chosen(subject), (Candidate{1, 1, 0}));
}

TEST(Faults, WhatDiffersFailsOrIsSkippedIsReportedAndNeverChosen) {
  FakeSubject subject = taking({100, 10, 10, 10, 10, 80});
  subject.check_faults = {{{1}, {Fate::differs, "element 3"}}, {{2}, {Fate::failed, "a fault"}}};
  subject.obstacle_to = [](const Candidate& c) { return c[0] == 3 ? "too large" : ""; };
  subject.fails_at_timing[{4}] = 9;  // in its head-to-head
  const Ranking ranking = search(subject);
  EXPECT_EQ(ranking.choice().candidate, Candidate{5});
  std::vector<std::string> reasons;
  reasons.reserve(ranking.entries.size());
  for (const Entry& entry : ranking.entries) reasons.push_back(entry.reason);
  EXPECT_THAT(reasons, ::testing::ElementsAre("", "element 3", "a fault", "too large", "it hung", ""));
  EXPECT_TRUE(ranking.any_failed());
}

TEST(Faults, ALeaderThatIsRuledOutLaterHidesNoOtherGain) {
  FakeSubject subject;
  subject.offered = {choice_of("order", 2), choice_of("table", 1), choice_of("other", 1)};
  subject.microseconds = [](const Candidate& c, Condition) {
    return c[0] != 0 ? 50 : c[1] != 0 && c[2] == 0 ? 80 : 100;
  };
  subject.suggested = {{0, 1, 1}};
  subject.obstacle_to = [&](const Candidate& c) { return c[0] != 0 && subject.timings[{2, 0, 0}] > 0 ? "unsafe" : ""; };
  EXPECT_EQ(search(subject).choice().candidate, (Candidate{0, 1, 0}));
}

TEST(Faults, ABaselineThatFailsEndsTheSearch) {
  FakeSubject subject = taking({100, 50});
  subject.check_faults = {{{0}, {Fate::failed, "a fault"}}};
  EXPECT_THROW(search(subject), BaselineFailure);
}

TEST(Budget, AHopelessCandidateRunsOnce) {
  FakeSubject subject = taking({100, 1e6});
  EXPECT_EQ(search(subject).entries[1].time(), 1e9);
  EXPECT_EQ(subject.timings[{1}], 0);
}

TEST(Budget, WhenTimeRunsOutEachChoiceHasTriedItsLikeliestOption) {
  FakeSubject subject;
  subject.offered.assign(3, choice_of("buffer", 20));
  subject.planned.singles_budget = 2e6;
  subject.microseconds = [](const Candidate& c, Condition) { return c[2] == 1 ? 50 : 100; };
  const Ranking ranking = search(subject);
  EXPECT_EQ(ranking.choice().candidate, (Candidate{0, 0, 1}));
  EXPECT_EQ(ranking.untried + ranking.entries.size(), 61U);
  EXPECT_GT(ranking.untried, 50U);
}

TEST(Yardstick, IsTimedButNeverChosen) {
  FakeSubject subject = taking({100, 10, 80});
  subject.offered[0].options[1].yardstick = true;
  const Ranking ranking = search(subject);
  EXPECT_EQ(ranking.choice().candidate, Candidate{2});
  EXPECT_EQ(ranking.rows().back().entry.time(), 10e3);
}

}  // namespace
}  // namespace cacheprobe::tuning::testing
