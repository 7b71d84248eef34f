#include "tests/cli/simulated_machine.hpp"

namespace cacheprobe {
namespace {

using testing::HasSubstr;
using TryOnACard = SimulatedMachine;

TEST_F(TryOnACard, RacesOnTheChosenCard) {
  const Outcome outcome = with_cards("taken sound", "cacheprobe try --table 1KiB --device 1 --format json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr(R"("best": [)"), HasSubstr(R"("name": "shared")")));
}

TEST_F(TryOnACard, AnErrorOrAClosedStdoutIsStatus1) {
  EXPECT_EQ(with_cards("erring", "cacheprobe try --table 1KiB").status, 1);
  EXPECT_EQ(with_cards("sound", "cacheprobe try --table 1KiB >&-").status, 1);
}

TEST_F(TryOnACard, AMistakeIsFoundBeforeTheCardIsOpened) {
  EXPECT_EQ(with_cards("taken", "cacheprobe try --table 1KiB").status, 3);
  for (const std::string flags : {"--format header", "--distinct 4x", "--reuse ''"}) {
    EXPECT_EQ(with_cards("taken", "cacheprobe try --table 1KiB " + flags).status, 2) << flags;
  }
}

}  // namespace
}  // namespace cacheprobe
