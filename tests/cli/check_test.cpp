#include "tests/cli/simulated_machine.hpp"

namespace cacheprobe {
namespace {

using testing::HasSubstr;
using CheckCommand = SimulatedMachine;

TEST_F(CheckCommand, NamesAStoredRunByItsPathAndSaysWhatWasNotChecked) {
  const std::string text = succeeds("cacheprobe check h200");
  EXPECT_THAT(text, HasSubstr("nvidia-h200/run.json (NVIDIA H200): normal\n"));
  EXPECT_THAT(text, testing::ContainsRegex("Not checked:.*vouch"));
  EXPECT_THAT(succeeds("mkdir none; cacheprobe check h200 --against none --format csv"),
              HasSubstr(",normal,not_checked,recorded_run,,,,,,there is no recorded run of this model\n"));
  EXPECT_THAT(succeeds("cacheprobe check h200 --all --format markdown"), HasSubstr("- **Normal:** l2.capacity is "));
}

TEST_F(CheckCommand, APartialRunIsNotCalledNormal) {
  const Outcome outcome = shell("cacheprobe check first --format json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              HasSubstr(R"({"card": "first/run.json", "gpu": "Example A100", "verdict": "inconclusive"})"));
}

TEST_F(CheckCommand, MeasuresEachCardAndNamesThoseThatAreNotNormal) {
  const Outcome outcome = with_cards("sound slow broken busy", "cacheprobe check --device all");
  EXPECT_EQ(outcome.status, 1);
  for (const char* said :
       {"GPU 0 at PCI 0000:00:00.0 (four_sms): normal\n", "GPU 1 at PCI 0000:01:00.0 (four_sms): NOT NORMAL\n",
        "l2.read_bandwidth is ", "GPU 2 at PCI 0000:02:00.0 (four_sms): inconclusive\n", "does not answer",
        "GPU 3 at PCI 0000:03:00.0 (four_sms): inconclusive\n", "1 of 4 cards is normal."}) {
    EXPECT_THAT(outcome.out, HasSubstr(said));
  }
  EXPECT_EQ(with_cards("broken sound", "cacheprobe check --device 1").status, 0);
  EXPECT_EQ(with_cards("taken", "cacheprobe check").status, 3);
}

TEST_F(CheckCommand, RefusesBadUsage) {
  fails("cacheprobe check first --device 0", 2, "but not both");
  fails("cacheprobe check first --against missing", 2, "'missing' is not a folder");
  fails("cacheprobe check missing", 2, "'missing' is not a file");
  fails("cacheprobe check --device two", 2, "--device takes a GPU's number");
  fails("cacheprobe check --format header", 2, "writes no header");
  fails("cacheprobe check --format xml", 2, "there is no format 'xml'");
}

}  // namespace
}  // namespace cacheprobe
