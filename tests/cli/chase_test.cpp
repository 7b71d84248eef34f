#include "tests/cli/simulated_machine.hpp"

namespace cacheprobe {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using ChaseCommand = SimulatedMachine;

TEST_F(ChaseCommand, GivesACurveThatFitReadsToTheSameLevels) {
  const Outcome outcome = with_cards("sound", R"(
    cacheprobe chase --path constant --footprint 1KiB:4KiB --out swept > replaced &&
    cacheprobe chase --path L1 --footprint 1KiB:2MiB --out swept --format csv > chased &&
    cacheprobe fit swept/curves/chase.csv --format csv | cut -d, -f2 | diff - <(cut -d, -f2 chased) && ls swept && wc -l < chased)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("chase.gp\n"), HasSubstr("\n4\n"))) << "L1, L2 and DRAM";
}

TEST_F(ChaseCommand, AUsersFileInThePlotsPlaceStopsItBeforeItWritesTheCurve) {
  for (const std::string name : {"chase.gp", "chase.svg", "chase.png"}) {
    const Outcome outcome = with_cards("sound", "rm -rf o; mkdir o; echo mine > o/" + name +
                                                    "; cacheprobe chase --path l1 --footprint 1KiB:4KiB --out o");
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_THAT(entries("o"), testing::ElementsAre(name));
  }
}

TEST_F(ChaseCommand, ALargerCarveOutMovesTheEdge) {
  const auto edge = [&](const std::string& flags) {
    return std::stod(with_cards("sound", "cacheprobe chase --path l1 --footprint 512B:24KiB --format csv " + flags +
                                             " | sed -n 2p | cut -d, -f2")
                         .out);
  };
  EXPECT_NEAR(edge("") - edge("--carveout 4KiB"), 3 * 1024, 256);
}

TEST_F(ChaseCommand, WarnsThatAWideStrideOverstatesCapacities) {
  const std::string chase = "cacheprobe chase --path l1 --footprint 1KiB:96KiB --stride ";
  EXPECT_THAT(with_cards("sound", chase + "512").err, HasSubstr("skips lines"));
  EXPECT_THAT(with_cards("sound", chase + "128").err, testing::Not(HasSubstr("skips lines")));
}

TEST_F(ChaseCommand, RefusesImpossibleParametersWithTheLimit) {
  for (const auto& [flags, message] :
       {std::pair{"--path l3 --footprint 1KiB:2KiB", "constant, shared, l1"},
        {"--path l1 --footprint 1KiB:2KiB --stride ''", "--stride: the value is empty"},
        {"--path l1 --footprint 1KiB", "1KiB:1MiB"},
        {"--path l1 --footprint 2KiB:1KiB", "larger than A"},
        {"--path l1 --footprint 0:1KiB", "at least the stride, 128 B"},
        {"--path l1 --footprint 1KiB:2KiB --stride 12", "multiple of 8 B"},
        {"--path l2 --footprint 1KiB:1GiB --stride 8", "at most 128 MiB"},
        {"--path l2 --footprint 1KiB:1GiB", "free memory"},
        {"--path constant --footprint 1KiB:65KiB", "constant memory"},
        {"--path shared --footprint 1KiB:2KiB --carveout 4KiB", "does not go with"},
        {"--path l1 --footprint 1KiB:2KiB --carveout 3KiB", "must be 1 KiB, 2 KiB, 4 KiB"}}) {
    const Outcome outcome = with_cards("sound", std::string{"cacheprobe chase --out refused "} + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(*this / "refused"));
}

}  // namespace
}  // namespace cacheprobe
