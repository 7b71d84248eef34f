#include <gmock/gmock.h>

#include "cacheprobe/formats.hpp"
#include "formats/store/catalogue/catalogue.hpp"
#include "formats/store/files/files.hpp"
#include "tests/support/example_run.hpp"
#include "tests/support/scratch.hpp"

namespace cacheprobe {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(TableText, IsOneScreen) {
  EXPECT_EQ(render(example_table(), Format::text), R"(Example GPU (compute capability 8.6, 4 SMs)
Measured 2026-01-31 at 2000 MHz in 4.2 s; sm_75 through PTX, CUDA 12.9

Cache             Usable  Nominal   Line  Sector  Cycles    ns  Read GB/s
Constant L1        2 KiB
Constant L1.5  >= 64 KiB               ?
L1                96 KiB           128 B    32 B    33.1  16.6
Read-only         96 KiB
Texture              n/a
Shared                                                23  11.5
L2, near          19 MiB                             200   100       5000
L2, whole         38 MiB   40 MiB                    400   200
DRAM                                                 600   300

Plan on                                             Size
L2 for a table that all SMs read, at best         18 MiB
L2 for persisting data, at the largest set-aside  29 MiB
L1 beside 100 KiB of shared memory                20 KiB

Also: 64 B per DRAM fetch.
Usable is where latency starts to climb. ?: unresolved. n/a: unsupported.
)");
}

TEST(TableText, SaysWhatL2KeepsBesideAStream) {
  Table table = example_table();
  table.figures["l2.read_bandwidth_all_sms"] = Figure::measured(Unit::gigabytes_per_second, 4500, {4400, 4600});
  table.figures["l2.capacity_beside_stream"] = Figure::measured(Unit::bytes, 3 << 20, {2 << 20, 4 << 20});
  EXPECT_THAT(render(table, Format::text), testing::AllOf(testing::ContainsRegex("at best +18 MiB +4500\n"),
                                                          testing::ContainsRegex("beside a 1:1 stream +about 3 MiB\n"),
                                                          HasSubstr("A 1:1 stream moves one byte")));
}

TEST(TableText, TellsTheConstantL15FromWhatOneModuleCanRead) {
  Table table = example_table();
  table.figures["device.constant_bank"] = Figure::reported(Unit::bytes, 65536);
  table.figures["constant_l15.capacity"] = Figure::measured(Unit::bytes, 131072, {131072, 131072});
  EXPECT_THAT(render(table, Format::text), testing::AllOf(testing::ContainsRegex("\nConstant L1.5 +128 KiB "),
                                                          testing::ContainsRegex("in one module +64 KiB\n")));
}

TEST(TableText, AnL2OfOnePartHasOneRow) {
  Table table = example_table();
  table.figures["l2.near_capacity"] = table.figures["l2.capacity_all_sms"] = Figure::unsupported("one partition");
  const std::string text = render(table, Format::text);
  EXPECT_THAT(text, testing::ContainsRegex("\nL2 +38 MiB +40 MiB +200 +100 +5000\n"));
  EXPECT_THAT(text, testing::ContainsRegex("at best +38 MiB\n"));
  EXPECT_THAT(text, Not(HasSubstr("near")));
}

TEST(TableText, SaysWhatLimitsTheRun) {
  Table table = example_table();
  table.device.mig_slice = table.conditions.partial = true;
  table.conditions.warnings = {"the clock drifted"};
  table.conditions.sm_clock_mhz = 0;
  table.figures["l2.latency"].reason = "it was repeated";
  table.figures["persisting.max_retained"] = Figure::unsupported("needs a whole GPU");
  for (const Format format : {Format::text, Format::markdown}) {
    const std::string text = render(table, format);
    for (const char* said : {"a MIG slice", "is partial", "~200", "~, it was repeated", "the clock drifted",
                             "unsupported: needs a whole GPU"}) {
      EXPECT_THAT(text, HasSubstr(said));
    }
    EXPECT_THAT(text, Not(HasSubstr("inf")));
  }
}

TEST(TableJson, GivesEachStatusItsOwnKeys) {
  const std::string json = render(example_table(), Format::json);
  for (
      const char* line : {
          R"("format_version": 1,)",
          R"("gpu": {"name": "Example GPU", "compute_capability": "8.6", "sm_count": 4,)",
          R"("run": {"seconds": 4.25, "sm_clock_mhz": 2000, "warnings": [],)",
          R"("l1.capacity": {"status": "measured", "value": 98304, "low": 98304, "high": 99328, "unit": "bytes", "curve": "l1.footprint"})",
          R"("l1.latency": {"status": "measured", "value": 33.1235, "low": 32.7922, "high": 33.4547, "unit": "cycles"})",
          R"({"status": "at_least", "value": 65536, "unit": "bytes", "reason": "no rise within the sweep"})",
          R"("l2.nominal_size": {"status": "reported", "value": 41943040, "unit": "bytes"})",
          R"("constant_l15.line": {"status": "unresolved", "reason": "too noisy"})",
          R"("texture.capacity": {"status": "unsupported", "reason": "no texture unit"})",
      }) {
    EXPECT_THAT(json, HasSubstr(line));
  }
}

TEST(TableCsv, HasARowForEachFigure) {
  const std::string csv = render(example_table(), Format::csv);
  EXPECT_THAT(csv, testing::StartsWith("figure,status,value,low,high,unit,curve,reason\n"));
  EXPECT_THAT(csv, HasSubstr("\nl1.capacity,measured,98304,98304,99328,bytes,l1.footprint,\n"));
  EXPECT_THAT(csv, HasSubstr("\nconstant_l15.line,unresolved,,,,,,too noisy\n"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), example_table().figures.size() + 1);
}

TEST(TableMarkdown, FollowsTheSummaryWithEveryInterval) {
  const std::string page = render(example_table(), Format::markdown);
  EXPECT_THAT(page, HasSubstr("| L1 | 96 KiB |  | 128 B | 32 B | 33.1 | 16.6 |  |\n"));
  EXPECT_THAT(page, HasSubstr("| l1.capacity | 96 KiB | 96 KiB to 97 KiB |\n"));
  EXPECT_THAT(page, HasSubstr("| constant_l15.capacity | at least 64 KiB | no rise within the sweep |\n"));
}

TEST(CatalogueIndex, SaysThatAPartitionedL2sSizeAndLatencyDoNotGoTogether) {
  EXPECT_THAT(catalogue_files({{"gpu", example_table()}}).at("README.md"),
              HasSubstr("its size is that of the whole, but its latency"));
}

TEST(Table, HostileTextStaysText) {
  Table table = example_table();
  table.device.name = table.software.toolkit = table.conditions.started = hostile_text;
  table.conditions.warnings = {hostile_text};
  table.figures["persisting.max_retained"] = Figure::unsupported(hostile_text);
  for (const Format format : {Format::text, Format::json, Format::csv, Format::markdown, Format::header}) {
    EXPECT_THAT(render(table, format), Not(HasSubstr("\x1b")));
  }
  EXPECT_THAT(render(table, Format::markdown), Not(testing::ContainsRegex("<script|[^\\]`|[^\\]\\[")));
  EXPECT_THAT(render(table, Format::csv), HasSubstr(",\"'=1+1"));
}

TEST(TableHeader, CompilesAndHoldsTheFigures) {
  Table table = example_table();
  table.device.name = hostile_text;
  table.figures["l1_line"] = table.figures["2d \\"] = Figure::reported(Unit::count, 1.5);
  table.figures["odd\n#error"] = Figure::unresolved(hostile_text);
  table.figures["l1.capacity"].reason = hostile_text;
  const Scratch scratch;
  write_file(scratch / "gpu.hpp", render(table, Format::header));
  write_file(scratch / "use.cpp", R"(
    #include <cstdio>
    #include "gpu.hpp"
    namespace cacheprobe::gpu { int constant_l15_capacity, constant_l15_line; }  // a bound and no value define neither
    using namespace cacheprobe::gpu;
    static_assert(l1_capacity == 98304 && l1_line == 128 && constant_l15_capacity_at_least == 65536);
    static_assert(l1_latency == 33.1235 && streaming_cs_l2_kept == 0.5 && sm_count == 4);
    char tile[l1_capacity / l1_ways];
    int main() { std::fputs(name, stdout); })");
  const Outcome outcome =
      scratch.shell("${CXX:-g++} -std=c++17 -Wall -Wextra -Wpedantic -Werror use.cpp -o use && ./use");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, hostile_text);
}

}  // namespace
}  // namespace cacheprobe
