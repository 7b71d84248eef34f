#include "tests/cli/stored_runs.hpp"

namespace cacheprobe {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using ExplainCommand = StoredRuns;
using TryCommand = StoredRuns;

TEST_F(ExplainCommand, SaysWhatAShortRunCannotSettle) {
  EXPECT_THAT(succeeds("cacheprobe explain first --format json"),
              AllOf(HasSubstr(R"("number": 11,)"), HasSubstr("This run cannot say"), HasSubstr(R"("settled": false)")));
  fails("cacheprobe explain nowhere", 2, "nowhere");
}

TEST_F(ExplainCommand, ReportWritesTheSameAnswersAndShowsOnlySettledOnes) {
  EXPECT_THAT(succeeds("PATH=/nowhere cacheprobe report first --out first"), Not(HasSubstr("cannot say")));
  EXPECT_THAT(read("first/answers.md"), testing::EndsWith(succeeds("cacheprobe explain first --format markdown")));
  EXPECT_THAT(read("first/report.html"), HasSubstr("How large is the constant cache?"));
}

TEST_F(ExplainCommand, ReportShowsVerdictsUnderTheTableInTextAlone) {
  const std::string report = "PATH=/nowhere cacheprobe report h100 --out h100-report";
  EXPECT_THAT(succeeds(report), AllOf(HasSubstr("\n 2. My table has outgrown"),
                                      HasSubstr("\n    Use plain global loads"), Not(HasSubstr("Persistence acts"))));
  EXPECT_THAT(read("h100-report/answers.md"), HasSubstr("Persistence acts"));
  EXPECT_EQ(succeeds(report + " --format json"), succeeds("cacheprobe table h100 --format json"));
}

// With no GPU in sight, opening one would end in status 3.
TEST_F(TryCommand, RefusesBadInputBeforeItOpensAGpu) {
  const std::string command = "CUDA_VISIBLE_DEVICES= cacheprobe try ";
  fails(command + "--table 1K", 3, "cacheprobe: ");
  fails(command, 2, "--table is required");
  fails(command + "--table big", 2, "--table: 'big' is not a size");
  fails(command + "--table 2GiB", 2, "--table takes at most 1 GiB");
  fails(command + "--table 1K --element 6", 2, "--element takes 1, 2 or a multiple of 4");
  fails(command + "--table 1K --distinct 2.5", 2, "--distinct takes a whole number");
  fails(command + "--table 1K --reuse inf", 2, "--reuse takes");
  fails(command + "--table 1K --reuse ''", 2, "--reuse");
  fails(command + "--table 1K --order diagonal", 2, "sequential, random or column");
  fails(command + "--table 1K --stream-out 3GiB", 2, "--stream-out takes at most 2 GiB");
  fails(command + "--table 1K --format header", 2, "only `table`");
}

}  // namespace
}  // namespace cacheprobe
