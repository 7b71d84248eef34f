#include "tests/cli/stored_runs.hpp"

namespace cacheprobe {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Compare = StoredRuns;

TEST_F(Compare, SetsFiguresSideBySideAndMarksDifferences) {
  const std::string text = succeeds("cacheprobe compare first second --out both");
  EXPECT_THAT(text, ContainsRegex("\n2 +Example A10 +2026-01-31 +second\n"));
  EXPECT_THAT(text, ContainsRegex("\nl1.capacity +96 KiB +48 KiB +\\*\n"));
  EXPECT_THAT(text, ContainsRegex("\nl1.latency +30 cycles +30 cycles\n"));
  EXPECT_THAT(read("both/l1.footprint.svg"), testing::AllOf(HasSubstr("first"), HasSubstr("second")));
  EXPECT_THAT(succeeds("cacheprobe compare first second --differences"), Not(HasSubstr("l1.latency ")));
  EXPECT_THAT(succeeds("cacheprobe compare first second --format json"),
              ContainsRegex("\"l1.capacity\": \\{\n +\"differs\": true"));
  EXPECT_THAT(succeeds("cacheprobe compare first second --format csv"),
              ContainsRegex("\nl1.capacity,measured,98304,.*,bytes,true\n"));
}

TEST_F(Compare, ListsTheCardsThatStandOutAmongMany) {
  for (const char* card : {"card,1", "card,2", "card,3", "card,4"}) store(example_run(), card);
  EXPECT_EQ(succeeds("cacheprobe compare card* --check"), "None of 4 runs stands out from those of its model.\n");
  store(example_run("Example GPU", 48_KiB), "card,5");
  const std::string text = succeeds("cacheprobe compare card*");
  EXPECT_THAT(text, ContainsRegex("^1 of 5 runs stands out:.*\ncard,5 +l1.capacity +48 KiB +96 KiB\n"));
  EXPECT_THAT(text, Not(HasSubstr("card,4")));
  const Outcome checked = shell("cacheprobe compare card* first --check --format json");
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.out,
              HasSubstr(R"({"run": "card,5", "gpu": "Example GPU", "figure": "l1.capacity", "value": 49152,)"));
  EXPECT_THAT(checked.err, HasSubstr("Not judged: first"));
  EXPECT_THAT(succeeds("cacheprobe compare card* --side-by-side"), HasSubstr("Run 5"));
}

TEST_F(Compare, RefusesWhatItCannotJudge) {
  fails("cacheprobe compare first", 2, "two runs or more");
  fails("cacheprobe compare first second --check", 2, "no two runs are of one model");
  fails("cacheprobe compare first first --check --differences", 2, "--check lists outliers");
  fails("cacheprobe compare first missing", 2, "'missing' is not a file");
}

}  // namespace
}  // namespace cacheprobe
