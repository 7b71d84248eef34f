#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "plots/gnuplot/plots.hpp"
#include "plots/pages/pages.hpp"
#include "tests/plots/drawn_run.hpp"

// What needs a browser is in tests/browser/.
namespace cacheprobe::plots {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

int count(const std::string& page, std::string_view text) {
  int found = 0;
  for (auto at = page.find(text); at != std::string::npos; at = page.find(text, at + 1)) ++found;
  return found;
}

TEST(Report, HasItsPartsInOrder) {
  DrawnRun drawn;
  drawn.table.conditions.warnings = {"the clock drifted"};
  const std::vector<Answer> answers{{.number = 1, .question = "How large?", .text = "No evidence."}};
  const std::string page = report_page(drawn.run, drawn.table, answers);
  std::size_t at = 0;
  for (const char* part :
       {"the clock drifted", R"(id="summary")", R"(id="hierarchy")", "How large?", R"(id="plot-overview")",
        R"(id="figure-l1.capacity")", R"(id="downloads")", "1500 MHz, measured"}) {
    at = page.find(part, at);
    ASSERT_NE(at, std::string::npos) << part;
  }
}

TEST(Report, DrawsEveryCurveAndListsEveryFigureOnce) {
  const DrawnRun drawn;
  const std::string page = report_page(drawn.run, drawn.table, {});
  for (const Curve& curve : drawn.run.curves) EXPECT_EQ(count(page, "<figure id=\"plot-" + curve.name + '"'), 1);
  for (const auto& [name, figure] : drawn.table.figures) {
    EXPECT_EQ(count(page, "id=\"figure-" + name + '"'), 1) << name;
  }
  EXPECT_THAT(page, AllOf(Not(HasSubstr("http:")), Not(HasSubstr("https:")), Not(HasSubstr("src="))));
}

TEST(Report, CallsPathsOneCacheOnlyOnEvidence) {
  DrawnRun drawn;
  drawn.set("sharing.l1.read_only", Unit::count, 0, "hints");
  EXPECT_THAT(report_page(drawn.run, drawn.table, {}), Not(HasSubstr("one cache")));
  drawn.set("sharing.l1.texture", Unit::count, 1, "hints");
  EXPECT_THAT(report_page(drawn.run, drawn.table, {}), HasSubstr("; L1 and texture are <a"));
}

TEST(Report, OfARunWithNoCurveLinksToNone) {
  const std::string page = report_page({}, DrawnRun().table, {});
  EXPECT_THAT(page, AllOf(HasSubstr("96 KiB"), Not(HasSubstr("href=\"#plot-"))));
}

TEST(Pages, GiveADoubtedFigureItsMarkItsIntervalAndItsCaution) {
  DrawnRun drawn;
  drawn.table.figures["l1.capacity"].reason = "it drifted";
  const TablesByGpu gpus{{"gpu", drawn.table}};
  const std::string report = report_page(drawn.run, drawn.table, {});
  for (const std::string& page : {report, site_index(gpus)}) {
    EXPECT_THAT(page, AllOf(HasSubstr(R"(title="96 KiB to 102 KiB; it drifted">~96 KiB<)"),
                            HasSubstr("Where marked ~, it drifted.")));
  }
  EXPECT_THAT(report, HasSubstr(">96 KiB to 102 KiB; it drifted<"));
}

TEST(Site, SaysThatAPartitionedL2sSizeAndLatencyDoNotGoTogether) {
  const TablesByGpu gpus{{"gpu", DrawnRun().table}};
  EXPECT_THAT(site_index(gpus), HasSubstr("its size is that of the whole, but its latency"));
}

TEST(Pages, KeepHostileNamesAsText) {
  const DrawnRun drawn = hostile_run();
  const std::vector<Answer> answers{{.question = hostile,
                                     .text = hostile,
                                     .curves = {hostile},
                                     .table = {hostile, {hostile, hostile}, {{hostile, hostile}}}}};
  const TablesByGpu gpus{{hostile, drawn.table}};
  for (const std::string& page : {report_page(drawn.run, drawn.table, answers), site_index(gpus)}) {
    EXPECT_EQ(count(page, "<script"), 1);
    EXPECT_THAT(page, HasSubstr("&#60;script&#62;window.pwned"));
    for (const char* raw : {"<img", "+1 \"", "'q'", "\xff", "; &amp;", "href=\".."})
      EXPECT_EQ(count(page, raw), 0) << raw;
  }
}

}  // namespace
}  // namespace cacheprobe::plots
