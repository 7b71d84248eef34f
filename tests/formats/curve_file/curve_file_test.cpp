#include "formats/read/curve_file/curve_file.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "cacheprobe/errors.hpp"
#include "cacheprobe/formats.hpp"
#include "formats/print/levels/level_grid.hpp"
#include "formats/read/sheet/sheet.hpp"

namespace cacheprobe {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct Form {
  std::string name{};
  std::string text{};
  CurveHints hints{};
};

void PrintTo(const Form& form, std::ostream* stream) { *stream << form.name; }

const std::vector<Point> three_points{{512, {33.5}}, {2048, {34}}, {1048576, {1250.25}}};

// Each holds `three_points`.
const std::vector<Form> forms{
    {"Plain", "bytes,cycles\n512,33.5\n2048,34\n1048576,1250.25\n"},
    {"NoHeadings", "512,33.5\n2048,34\n1048576,1250.25"},
    {"NoHeadingsSwappedAndUnsorted", "34 2048\n1250.25 1048576\n33.5 512\n"},
    {"Swapped", "latency,size\n33.5,512\n34,2048\n1250.25,1048576\n"},
    {"Windows", "\ufeffSize (KiB),Latency\r\n0.5,33.5\r\n2,34\r\n1024,1250.25\r\n"},
    {"RowNamesOfR", "\"kib\",\"ns\"\n\"1\",0.5,33.5\n\"2\",2,34\n\"3\",1024,1250.25\n"},
    {"PrintedDataFrame", "    kib       ns\n0   0.5     33.5\n1     2       34\n2  1024  1250.25\n"},
    {"OldMac", "bytes,cycles\r512,33.5\r2048,34\r1048576,1250.25\r"},
    {"German",
     "sep=;\nGr\xf6\xdf"
     "e [B];Zyklen\n512;33,5\n2.048;34\n1.048.576;1.250,25\n"},
    {"French", "taille;latence\n512;33,5\n2\u202f048;34\n1\u00a0048\u00a0576;1 250,25\n"},
    {"Indian", "size\tlatency\n512\t33.5\n2,048\t34\n10,48,576\t1,250.25\n"},
    {"QuotedThousands", "size,latency\n512,33.5\n\"2,048\",34\n\"1,048,576\",\"1,250.25\"\n"},
    {"QuotedDecimalCommas", "size,latency\n512,\"33,5\"\n2048,34\n1048576,\"1250,25\"\n"},
    {"SpacesAndDecimalCommas", "512 33,5\n2048 34\n1048576 1250,25\n"},
    {"AlignedWithTabs", "512\t\t33.5\n2048\t\t34\n1048576\t1250.25\n"},
    {"Exponents", "size,latency\n5.12E+02,3.35e1\n2.048E+03,34\n1.048576e6,1250.25\n"},
    {"UnitsInCells", "33.5ns,512 B\n34 ns,2K\n1.25025 us,1 MiB\n"},
    {"UnitsInSomeCells", "size,latency\n512,33.5\n2K,34\n1M,1250.25\n"},
    {"UnitsInSpacedCells", "0.5 KiB 33.5 cycles\n2 KiB 34 cycles\n1 MiB 1250.25 cycles\n"},
    {"UnitsInASecondRow", "Size,Latency\n(KiB),(cycles)\n0.5,33.5\n2,34\n1024,1250.25\n"},
    {"HeadingOfTwoLines", "\"Size\n(kB)\",\"Latency\n(ns)\"\n0.5,33.5\n2,34\n1024,1250.25\n"},
    {"CamelCase", "meanLatency,arraySizeKiB\n33.5,0.5\n34,2\n1250.25,1024\n"},
    {"Microseconds", "bytes,time (\u00b5s)\n512,0.0335\n2048,0.034\n1048576,1.25025\n"},
    {"WideBrackets", "Size\uff08KiB\uff09,Latency\n0.5,33.5\n2,34\n1024,1250.25\n"},
    {"SpacedHeadings", "Array size (KiB) Mean latency (ns)\n0.5 33.5\n2 34\n1024 1250.25\n"},
    {"TitleGapsAndFooter",
     "Run 3, card 2,\n,,\n,size,latency\n,512,33.5\n\n,2048,34\n,1048576,1250.25\nAverage,,439\nby me\n"},
    {"Comments", "# it's \"new\n# bytes cycles\n512 33.5\n# 1024 99\n2048 34\n1048576 1250.25\n"},
    {"HeadingsRepeated", "bytes,cycles\n512,33.5\nbytes,cycles\n2048,34\n1048576,1250.25\n"},
    {"OtherColumns",
     "#,stride_bytes,size,latency_min,latency\n1,64,512,9,33.5\n2,64,2048,9,34\n3,64,1048576,9,1250.25\n"},
    {"NumbersInRemarks", "size,latency,note\n512,33.5,a 1 2\n2048,34,a 1 2\n1048576,1250.25,a 1 2\n"},
    {"MarkdownTable", "| size | latency |\n|---|---|\n| 512 | 33.5 |\n| 2048 | 34 |\n| 1048576 | 1250.25 |\n"},
    {"MarkdownMarks", "| size | ns |\n| `512` | 33.5 |\n| **2 KiB** | ~34 |\n| 1048576 | **1250.25** |\n"},
    {"Hexadecimal", "0x200 33.5\n0x800 34\n0X100000 1250.25\n"},
    {"BesideAnAddress", "0x7f3a00000000 512 33.5\n0x7f3a00001000 2048 34\n0x7f3a00002000 1048576 1250.25\n"},
    {"PowersOfTwo", "size,ns\n2^9,33.5\n2**11,34\n2^20,1250.25\n"},
    {"SpreadInTheCell", "size,latency\n512,33.5\u00b10.1\n2048,34 +/- 2 ns\n1048576,1.25025 \u00b1 0.1 us\n"},
    {"SpreadBeforeTheUnit", "512 B 33.5 \u00b1 0.1 ns\n2 KB 34 \u00b1 0.2 ns\n1 MB 1.25025 \u00b1 0.1 us\n"},
    {"OneSizeInThreeUnits", "# N (bytes)  (KiB)  (MiB)  cycles\n512 0 0 33.5\n2048 2 0 34\n1048576 1024 1 1250.25\n"},
    {"GpuBenches",
     "clock: 1700 1700 \n 9 1700 0.5 7.1 33.5 1 1 1\n 9 1700 2 7.2 34 1 1 1\n 9 1700 1024 99 1250.25 1 1 1\n"},
    {"TimedLoads",
     "512,900,33,34,33,34,33,34,33,34\n2048,34,34,34,34,34\n1048576,34.25,1554,1554,1554.5,1554.5,1600\n"},
    {"PrefixApart", "Size (K bytes),ns\n0.5,33.5\n2,34\n1024,1250.25\n"},
    {"PrefixApartInASecondRow", "Size,Latency\nkilo-bytes,ns\n0.5,33.5\n2,34\n1024,1250.25\n"},
    {"AnotherSizeInTheHeading", "size at 4 MB pages (KiB),ns\n0.5,33.5\n2,34\n1024,1250.25\n"},
    {"FloatsByTheFlagAlone", "size,ns\n128,33.5\n512,34\n256K,1250.25\n", {.size_unit = "4B"}},
    {"Floats", "size (floats),ns\n128,33.5\n512,34\n256K,1250.25\n", {.size_unit = "4B"}},
    {"FloatsWithUnitsInCells", "float array size,ns\n512 B,33.5\n2 KiB,34\n1 MiB,1250.25\n"},
    {"BytesBesideCounts",
     "array size (ints),log2 size,bytes,ns\n128,9,512,33.5\n512,11,2048,34\n262144,20,1048576,1250.25\n"},
    {"LogarithmicSteps", "log2 steps (bytes),ns\n512,33.5\n2048,34\n1048576,1250.25\n"},
    {"SampleSize", "bytes,sample size,ns\n512,4096,33.5\n2048,4096,34\n1048576,4096,1250.25\n"},
    {"AccentAfterWhatLooksLikeAUnit", "Ti\u00e7a,ns\n512,33.5\n2048,34\n1048576,1250.25\n"},
    {"QuotedKeys", "\"KB: 0.5\",\"t: 33.5\"\n\"KB: 2\",\"t: 34\"\n\"KB: 1024\",\"t: 1250.25\"\n"},
    {"LatencyAtASize", "latency at 512 B: 33.5\nlatency at 2 KB: 34\nlatency at 1 MB: 1250.25\n"},
    {"StrayQuote", "bytes,cycles\n512,33.5\n\"2048,34\n1048576,1250.25\n"},
    {"MissingValues", "bytes,cycles\n256,NaN\n512,33.5\n1024,-nan\n2048,34\n4096,null\n1048576,1250.25\n"},
    {"PunctuationAfterUnits", "0.5 KB: 33.5 ns,\n2KB; 34 ns/load\n(1 MB) 1.25025 us.\n"},
    {"UnitsInTheirOwnCells", "size,unit,value,unit\n0.5,KB,33.5,ns\n2,KB,34,ns\n1,MB,1.25025,us\n"},
    {"Keys", "n=9 kb=  0.5 cycles=33.5\nn=9 kb=    2 cycles=34\nn=9 kb=1024 cycles=1250.25\n"},
    {"KeysThatAreUnits", "size: 512 ns: 33.5\nsize: 2048 ns: 34\nsize: 1048576 ns: 1250.25\n"},
    {"KeysAndUnits", "size: 0.5 KB: 33.5 ns\nsize: 2 KB: 34 ns\nsize: 1024 KB: 1250.25 ns\n"},
    {"JsonLines", "{\"ns\":33.5,\"kib\":0.5}\n{\"ns\":34,\"kib\":2}\n{\"ns\":1250.25,\"kib\":1024}\n"},
    {"JsonRecords",
     R"({"size": 9, "rows": [{"bytes": 512, "t": {"ns": 33.5}}, {"bytes": 2048, "t": {"ns": 34}}, {"bytes": 1048576, "t": {"ns": 1250.25}}, {"bytes": 4096, "t": {"ns": NaN}}]})"},
    {"JsonColumns", R"({"caches": [1, 2], "sizes": ["512 B", "2 KiB", "1 MiB"], "latencies": [33.5, 34, 1250.25]})"},
    {"JsonPairs", "[[512, 33.5], [2048, 34], [1048576, 1250.25]]"},
    {"JsonRepeats", R"([{"kib": 0.5, "ns": [33, 34]}, {"kib": 2, "ns": [34]}, {"kib": 1024, "ns": [1250.25]}])"},
    {"JsonListsOfTwoKinds",
     R"({"a": [{"bytes": 8, "GB/s": 9}], "b": [{"bytes": 512, "ns": 33.5}, {"bytes": 2048, "ns": 34}, {"bytes": 1048576, "ns": 1250.25}]})"},
    {"BlanksInsideCells", "os,size,ns\nv 3 May 2,512,33.5\nv 3 May 2,2048,34\nv 3 May 2,1048576,1250.25\n"},
    {"CommentsAfterNumbers", "#bytes ns\n512 33.5 # n=8 1/3\n2048 34 # n=32 2/3\n1048576 1250.25 # n=64 3/3\n"},
    {"PatternManyToALine", "512,33.5 2048,34 1048576,1250.25", {.pattern = R"((\d+),([\d.]+))"}},
    {"PatternStaysWithinLines", "title\n512 33.5\n2048 34\n1048576 1250.25\n", {.pattern = R"((\S+)\s+(\S+))"}},
    {"PatternAnchored", "512 33.5 1 2\r\n2048 34 1 2\r\n1048576 1250.25 1 2\r\n", {.pattern = R"(^(\d+) (\S+) .*2$)"}},
    {"PatternBlanksCrossLines",
     "n 512\nt 33.5\nn 2048\nt 34\nn 1048576\nt 1250.25",
     {.pattern = R"(n (\d+)\s+t (.*))"}},
    {"ColoursAndNoBreakSpaces", "KB:\u00a00.5 t: 33.5\n\x1b[1;32mKB: 2\x1b[0m t: 34\nKB: 1024 t: 1250.25\n"},
    {"RateBesideLatency", "512B 90 GB/s 33.5 ns\n2KB 80 GB/s 34 ns\n1MB 9 GB/s 1250.25 ns\n"},
    {"TitleAboveUnits", "Latency in KB, try 2\nbytes,cycles\n512,33.5\n2048,34\n1048576,1250.25\n"},
    {"LinesBelowTheirHeadings", "KiB,ns\n9,9\n0.5,33.5\n2,34\n1024,1250.25\n9,9\n", {.lines = "3-5"}},
    {"LinesToTheEnd", "1,2\n512,33.5\n2048,34\n1048576,1250.25\n", {.lines = "2-"}},
    {"PatternKeepsUnits", "a_0.5KB/33.5\nnoise\na_2KB/34\na_1MB/1.25025us\n", {.pattern = R"(_([\d.]+)\w+?/([\d.]+))"}},
    {"PatternKeepsKeys", "KB 0.5 t 33.5\nKB 2 t 34\nKB 1024 t 1250.25\n", {.pattern = R"(KB (\S+) t (\S+))"}},
    {"PatternTakesWholeNumbers", "x512 33.5\nx2048 34\nx1048576 1250.25\n", {.pattern = R"(.*(\d+)\s(\d+))"}},
    {"PatternOverTwoLines", "n 512\nt 33.5\nn 2048\nt 34\nn 1048576\nt 1250.25\n", {.pattern = R"(n (\d+)\nt (.*))"}},
    {"PatternWithLatencyFirst", "33.5@512\n34@2048\n1250.25@1048576\n", {.size_column = "2", .pattern = "(.*)@(.*)"}},
    {"PatternThatMatchesHeadings", "a,b\n512,33.5\n2048,34\n1048576,1250.25\n", {.pattern = "(.*),(.*)"}},
    {"ColumnsByFlag", "a,b,c\n7,33.5,0.5\n7,34,2\n7,1250.25,1024\n", {"C", "2", "kb"}},
    {"FlagOverHeading", "size (MiB),latency\n0.5,33.5\n2,34\n1024,1250.25\n", {.size_unit = "KiB"}},
};

class CurveForms : public testing::TestWithParam<Form> {};

TEST_P(CurveForms, GiveTheSamePoints) {
  const Curve curve = parse_curve(GetParam().text, "curve.csv", GetParam().hints).curve;
  ASSERT_EQ(curve.series.size(), 1);
  ASSERT_EQ(curve.series[0].points.size(), three_points.size());
  for (std::size_t i = 0; i < three_points.size(); ++i) {
    EXPECT_EQ(curve.series[0].points[i].x, three_points[i].x);
    EXPECT_DOUBLE_EQ(median(curve.series[0].points[i]), median(three_points[i]));
  }
}

INSTANTIATE_TEST_SUITE_P(CurveFile, CurveForms, testing::ValuesIn(forms),
                         [](const auto& form) { return form.param.name; });

std::vector<Point> points_of(const std::string& text, const CurveHints& hints = {}) {
  return parse_curve(text, "curve.csv", hints).curve.series.at(0).points;
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (; times > 0; --times) all += text;
  return all;
}

TEST(CurveFile, TakesTheLikelierOfTwoLatencies) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> rivals{
      {"cycles",
       {"latency variance", "latency_var", "latencyStdErr", "Latency standard deviation (cycles)", "latency_ci95",
        "latency IQR", "latency MAD", "latency jitter", "latency_p90", "maximum latency"}},
      {"mean", {"\u00b1 (ns)", "sem (cycles)", "min latency", "time (ms)"}},
      {"min latency (cycles)", {"time (ms)", "mean time (us)", "time (s)", "total cycles", "elapsed (ns)"}},
      {"min (ns)", {"time (ms)"}},
      {"latency", {"latency cv", "latency std dev", "latency range"}},
      {"ld.cv latency (cycles)", {"time (ms)"}},
      {"elapsed cycles per load", {"time (ms)"}},
      {"wall latency (ns)", {"time (ms)"}},
      {"time (ns)", {"min (ns)", "time (ms)"}},
  };
  for (const auto& [latency, others] : rivals) {
    for (const std::string& other : others) {
      const std::string text = std::string{"bytes,"}.append(other).append(",").append(latency).append("\n512,2,30\n");
      EXPECT_EQ(points_of(text), (std::vector<Point>{{512, {30}}})) << text;
    }
  }
}

TEST(CurveFile, ANumberInAHeadingIsNeitherItsUnitNorHidesIt) {
  for (const std::string heading : {"size (1KB stride)", "size (stride = 1 KiB)", "size (<= 8MB)", "sm 0 bytes"})
    EXPECT_EQ(points_of(heading + ",cycles\n256,30\n4096,30\n")[0].x, 256) << heading;
  for (const std::string heading : {"size gpu 0 (KB)", "test 2 (KB)", "size / 1 KiB", "size (1KB)"})
    EXPECT_EQ(points_of(heading + ",cycles\n256,30\n4096,30\n")[0].x, 256 * 1024) << heading;
  EXPECT_EQ(points_of("size per warp,stride (B),latency\n256,64,30\n4096,64,30\n")[0].x, 256);
}

TEST(CurveFile, AWordThatOnlyMayMeanASpreadRefusesNoColumn) {
  for (const std::string heading :
       {"latency_dev0", "dev latency", "latency_cv", "latency (std::chrono ns)", "SE0 latency"})
    EXPECT_EQ(points_of("bytes," + heading + "\n512,30\n"), (std::vector<Point>{{512, {30}}})) << heading;
}

TEST(CurveFile, CountsNeedTheSizeOfOne) {
  for (const std::string heading : {"size (floats)", "elements", "array length", "size (K words)", "size (uint32)",
                                    "size (4 KiB pages)", "size (32B)", "size (4 KiB)", "size (x 64 B)",
                                    "size (64 B chunks)", "bytes / 1024", "bytes (x1000)", "size (bits)"}) {
    const std::string text = heading + ",cycles\n256,30\n4096,30\n";
    EXPECT_THAT([&] { points_of(text); }, testing::ThrowsMessage<InputError>(HasSubstr("--size-unit 4B"))) << heading;
    EXPECT_EQ(points_of(text, {.size_unit = "8"})[0].x, 2048) << heading;
  }
}

TEST(CurveFile, RepeatsInARowAreNotMt4gsBytesAndCycles) {
  for (const char* text :
       {"1,15.0,15.1,15.2,15.3,15.4\n2,15.0,15.1,15.2,15.3,15.4\n", "128,15,15,15,15,15\n256,15,15,15,15,15\n"}) {
    EXPECT_THAT([&] { points_of(text); }, testing::ThrowsMessage<InputError>(HasSubstr("give --size-unit")));
    EXPECT_EQ(parse_curve(text, "", {.size_unit = "KiB"}).latency_unit, "");
  }
  const std::string loads = repeated(",38", 24) + "\n";
  EXPECT_EQ(parse_curve("1024" + loads + "1536" + loads, "").latency_unit, "cycles");
}

TEST(CurveFile, DoubtsTheTimesOfWholeWalks) {
  for (const char* text : {"KiB,time (ms)\n1,7\n2,7\n", "KiB,time\n1,3\n2,6\n1024,3072\n2048,6144\n"}) {
    EXPECT_THAT(parse_curve(text, "").warnings, Contains(HasSubstr("whole walks"))) << text;
  }
}

TEST(CurveFile, DoubtsWhatItHadToGuess) {
  const std::vector<Form> doubts{
      {"named as a total", "bytes,total_cycles\n4096,3000\n8192,3000\n"},
      {"may be a count", "N,ns\n4096,3\n8192,3\n"},
      {"rises within the first 2 KiB", "Region,ns\n128,20\n256,20\n1024,90\n65536,300\n"},
      {"averaged disagree", "4096 3 3 3 3 3\n8192 3 3 9 9 9\n"},
  };
  for (const Form& doubt : doubts) {
    EXPECT_THAT(parse_curve(doubt.text, "").warnings, testing::ElementsAre(HasSubstr(doubt.name)));
    EXPECT_THAT(parse_curve(doubt.text, "", {"1", "2", "B"}).warnings, testing::IsEmpty());
  }
}

// Twenty sizes, of which the first `hits` are fast.
std::string table_with_edge(int hits, double fast = 30) {
  std::string text;
  for (int i = 0; i < 20; ++i) text += fmt::format("{} {}\n", 4096LL << i, i < hits ? fast : 10 * fast);
  return text;
}

TEST(CurveFile, TablesThatDifferAreCurvesOfTheirOwn) {
  for (const std::string& second : {table_with_edge(12), table_with_edge(5, 36)}) {
    for (const char* gap : {"\n", "# H100\n", "bytes ns\n"}) {
      const std::string text = "bytes ns\n" + table_with_edge(5) + gap + second;
      const Curve curve = parse_curve(text, "").curve;
      ASSERT_EQ(curve.series.size(), 2);
      EXPECT_EQ(curve.series[1].label, "lines 23-42");
      EXPECT_EQ(curve.series[0].points[0].samples, std::vector<double>{30});
      EXPECT_EQ(parse_curve(text, "", {.series_column = "none"}).curve.series.size(), 1);
    }
  }
}

TEST(CurveFile, TablesThatAgreeAreRepeats) {
  const auto same = parse_curve(table_with_edge(5) + "\n" + table_with_edge(5, 31), "");
  EXPECT_EQ(same.curve.series.size(), 1);
  EXPECT_THAT(same.warnings, testing::IsEmpty());
  const auto one_off = parse_curve(table_with_edge(5) + "\n" + table_with_edge(6), "");
  EXPECT_EQ(one_off.curve.series.size(), 1);
  EXPECT_THAT(one_off.warnings, Contains(HasSubstr("rows of one size disagree")));
}

TEST(CurveFile, TablesThatDifferUnderCommentsAreCurves) {
  const auto curves = [](const std::string& word, int second_edge) {
    const std::string text = "# " + word + " 1\n" + table_with_edge(5) + "# " + word + " 2\n";
    return parse_curve(text + table_with_edge(second_edge), "").curve.series.size();
  };
  EXPECT_EQ(curves("stride", 6), 2);
  EXPECT_EQ(curves("stride", 5), 1);
  EXPECT_EQ(curves("run", 6), 1);
}

TEST(CurveFile, RunsThatCannotBeRepeatsAreCurves) {
  std::string text = "run,KiB,ns\n";
  for (int size = 1; size <= 12; ++size) {
    text += fmt::format("0,{0},{1}\n1,{0},{2}\n", size, size > 4 ? 90 : 30, size > 8 ? 90 : 30);
  }
  EXPECT_EQ(parse_curve(text, "").curve.series.size(), 2);
}

TEST(CurveFile, SizesAreNotTakenAsBytesWhereJsonNamesAnotherUnit) {
  for (const char* text : {R"({"unit": "KiB", "rows": [{"size": 128, "ns": 3}, {"size": 4096, "ns": 9}]})",
                           R"([{"in": "KiB", "size": 128, "ns": 3}, {"in": "KiB", "size": 4096, "ns": 9}])"}) {
    EXPECT_THAT([&] { points_of(text); }, testing::ThrowsMessage<InputError>(HasSubstr("give --size-unit"))) << text;
  }
}

TEST(CurveFile, TablesWithTitlesOfTheirOwnAreCurvesEvenIfTheyAgree) {
  const std::string text = "stride=64\n" + table_with_edge(5) + "\nstride=128\n" + table_with_edge(5);
  EXPECT_EQ(parse_curve(text, "").curve.series.size(), 2);
  EXPECT_EQ(parse_curve("one thread\n" + table_with_edge(5), "").curve.series.size(), 1);
}

TEST(CurveFile, AFewSweepsThatDifferAreCurvesWithNothingBetweenThem) {
  EXPECT_EQ(parse_curve(table_with_edge(5) + table_with_edge(7), "").curve.series.size(), 2);
  EXPECT_EQ(parse_curve(repeated(table_with_edge(5), 9) + table_with_edge(7), "").curve.series.size(), 1);
}

TEST(CurveFile, ManySweepsThatDifferAreNotPooledIntoALevelThatNoneHas) {
  EXPECT_EQ(parse_curve(repeated(table_with_edge(5) + table_with_edge(7), 3), "").curve.series.size(), 6);
}

// Two sweeps, told apart by the first column, whose edges are one size apart.
std::string near_sweeps(const std::string& heading, int sizes, int second_offset = 0, double second_factor = 1) {
  std::string text = heading + ",bytes,ns\n";
  for (const int second : {0, 1}) {
    for (int i = 1; i <= sizes; ++i) {
      const double latency = (i <= sizes / 2 + second ? 30 : 200) * (second == 1 ? second_factor : 1);
      text += fmt::format("{},{},{}\n", second, (4096 * i) + (second * second_offset), latency);
    }
  }
  return text;
}

TEST(CurveFile, NoColumnThatPartsCurvesIsIgnored) {
  for (const std::string& text : {near_sweeps("mode", 40), near_sweeps("clock (MHz)", 40), near_sweeps("mode", 3000),
                                  near_sweeps("card", 40, 64, 2)}) {
    const ImportedCurve read = parse_curve(text, "");
    EXPECT_EQ(read.curve.series.size(), 2) << text.substr(0, 40);
    EXPECT_THAT(read.notes[0], HasSubstr("a curve per value of column 1"));
  }
  EXPECT_EQ(parse_curve(near_sweeps("run", 40), "").curve.series.size(), 1);
}

TEST(CurveFile, AColumnThatFollowsFromTheSizePartsNothing) {
  std::string text = "stride,pages,bytes,latency\n";
  for (const int stride : {64, 128, 256, 512}) {
    for (int i = 0; i < 8; ++i) text += fmt::format("{},{},{},{}\n", stride, 1 << i, 4096 << i, 2 + i);
  }
  EXPECT_EQ(parse_curve(text, "").curve.series.size(), 4);
}

TEST(CurveFile, JsonListsAreCurvesUnderTheirKeysOrTheirOwnersFields) {
  const std::string rows = R"([{"kib": 1, "ns": 3}, {"kib": 2, "ns": 3}, {"kib": 4, "ns": 9}])";
  for (const std::string& text : {fmt::format(R"({{"A": {0}, "B": {0}}})", rows),
                                  fmt::format(R"([{{"gpu": "A", "rows": {0}}}, {{"gpu": "B", "rows": {0}}}])", rows)}) {
    const Curve curve = parse_curve(text, "").curve;
    ASSERT_EQ(curve.series.size(), 2) << text;
    EXPECT_EQ(curve.series[1].label, "B");
  }
}

TEST(CurveFile, RowsOfOneSizeAreItsRepeats) {
  EXPECT_EQ(points_of("bytes,cycles\n2048,35\n512,33\n2048,34\n"), (std::vector<Point>{{512, {33}}, {2048, {34, 35}}}));
}

TEST(CurveFile, ThreeDigitsAfterAMarkAreReadByWhatIsPlausible) {
  const std::vector<Point> expected{{512, {28.044}}, {2048, {103.125}}};
  EXPECT_EQ(points_of("bytes;cycles\n512;28.044\n2.048;103.125\n"), expected);
  EXPECT_EQ(points_of("bytes\tcycles\n512\t28,044\n2,048\t103,125\n"), expected);
  EXPECT_EQ(points_of("KiB\tcycles\n512\t250\n1.024\t1.100\n").back(), (Point{1048576, {1100}}));
}

TEST(CurveFile, DigitsBeforeAnExponentAreNoThousands) {
  EXPECT_EQ(points_of("bytes,ns\n\"2,048E+03\",\"3,350E+01\"\n"), (std::vector<Point>{{2048, {33.5}}}));
}

TEST(CurveFile, TheDecimalFlagSettlesTheRest) {
  const std::string text = "size (KiB);cycles\n1,024;33\n2,048;34\n";
  EXPECT_THAT([&] { points_of(text); }, testing::ThrowsMessage<InputError>(HasSubstr("--decimal")));
  EXPECT_EQ(points_of(text, {.decimal = "point"})[0].x, 1024 * 1024);
  EXPECT_EQ(points_of(text, {.decimal = "comma"})[0].x, 1049);
}

TEST(CurveFile, ReadsOurOwnCurves) {
  const Curve ours{.x = {"footprint", Unit::bytes},
                   .y = {"latency", Unit::cycles},
                   .series = {{"8 KiB shared", {{"carveout", 8192}}, three_points},
                              {"16 KiB, shared", {{"carveout", 16384}}, {{512, {40}}, {4096, {41}}}}}};
  const ImportedCurve imported = parse_curve(curve_csv(ours), "l1.carveout.csv");
  EXPECT_EQ(imported.latency_unit, "cycles");
  ASSERT_EQ(imported.curve.series.size(), 2);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(imported.curve.series[i].label, ours.series[i].label);
    EXPECT_EQ(imported.curve.series[i].points, ours.series[i].points);
  }
}

TEST(CurveFile, LabelsOverTheSameSizesAreSeries) {
  const std::string two = "gpu,bytes,ns\nA,1,5\nA,2,5\nA,4,5\nB,1,9\nB,2,9\nB,4,9\n";
  EXPECT_EQ(parse_curve(two, "").curve.series.size(), 2);
  const std::string one = "level,bytes,ns\nL1,1,5\nL1,2,5\nL1,4,5\nL2,8,9\nL2,16,9\nL2,32,9\n";
  EXPECT_EQ(parse_curve(one, "").curve.series.size(), 1);
}

// Two sweeps, each twice over, with the first's edge at 4 KiB and the second's at 32 KiB.
std::string two_sweeps(const std::string& headings) {
  std::string text = headings + "\n";
  for (const int setting : {1, 8}) {
    for (const int repeat : {0, 1}) {
      for (int size = 1024; size <= 131072; size *= 2) {
        text += fmt::format("{},{},{},{}\n", setting, repeat, size, size <= 4096 * setting ? 30 : 200);
      }
    }
  }
  return text;
}

TEST(CurveFile, ASecondParameterGivesACurveForEachValue) {
  for (const char* headings : {"threads,run,bytes,ns", "foo,bar,bytes,ns"}) {
    const ImportedCurve read = parse_curve(two_sweeps(headings), "");
    ASSERT_EQ(read.curve.series.size(), 2) << headings;
    EXPECT_EQ(read.curve.series[1].label, "8");
    EXPECT_EQ(read.curve.series[1].points[4], (Point{16384, {30, 30}}));
    EXPECT_THAT(read.notes[0], HasSubstr("a curve per value of column 1"));
  }
}

TEST(CurveFile, TheSeriesFlagAddsAColumnOrPoolsAll) {
  const std::string text = two_sweeps("threads,run,bytes,ns");
  EXPECT_EQ(parse_curve(text, "", {.series_column = "run"}).curve.series.at(1).label, "1, 1");
  const ImportedCurve pooled = parse_curve(text, "", {.series_column = "none"});
  EXPECT_EQ(pooled.curve.series.size(), 1);
  EXPECT_THAT(pooled.warnings, Contains(HasSubstr("disagree")));
  const CurveHints by_group{.series_column = "1", .pattern = R"((\d+),\d,(\d+),(\d+))"};
  EXPECT_EQ(parse_curve(text, "", by_group).curve.series.at(1).points.at(4), (Point{16384, {30, 30}}));
}

TEST(CurveFile, ASettingIsOneSeriesHoweverItIsWritten) {
  const std::string text = "stride\tbytes\tns\n2,048\t512\t3\n2048.0\t4,096\t3\n";
  const Curve curve = parse_curve(text, "", {.series_column = "stride"}).curve;
  ASSERT_EQ(curve.series.size(), 1);
  EXPECT_EQ(curve.series[0].label, "2048");
}

TEST(CurveFile, DoubtsFiguresThatFall) {
  EXPECT_THAT(parse_curve("1024 90\n2048 90\n4096 20\n8192 20\n", "").warnings, Contains(HasSubstr("bandwidth")));
}

// A backtracking engine would never finish the first, and would overflow its stack on the second.
TEST(CurveFile, NoPatternHangsOnALongLine) {
  const std::string text = repeated("a", sheets::longest_line.count) + "\n512=30\n";
  for (const char* pattern : {R"(^(?:a+)*(\d+)=(\d+))", R"((?:a|b)*?(\d+)=(\d+))"}) {
    EXPECT_EQ(points_of(text, {.size_unit = "B", .pattern = pattern}), (std::vector<Point>{{512, {30}}}));
  }
}

TEST(CurveFile, SaysWhatItLeftOutOrDoubts) {
  const auto read = parse_curve("stride size,ns\n512,5\n512,90\n1024,\n4096,5\n4096,99\nTotal,199\n", "");
  for (const char* note : {"taken as bytes", "no latency: 1, from line 4", "line 7"}) {
    EXPECT_THAT(read.notes, Contains(HasSubstr(note)));
  }
  EXPECT_THAT(read.warnings, testing::ElementsAre(HasSubstr("strides"), HasSubstr("disagree")));
}

TEST(CurveFile, AFaultNamesTheFileTheLineAndTheCause) {
  const std::string head = "bytes,cycles\n512,33\n";
  const std::vector<Form> faults{
      {"curve.csv: it is empty", "\n\n"},
      {"curve.csv: line 1: no line has a size and a latency", "bytes,cycles\n"},
      {"line 2: column 2 has 'fast'", "bytes,cycles\n512,fast\n1024,33\n2048,33\n"},
      {"line 3: column 2 has 'inf'", head + "1024,inf\n2048,33\n"},
      {"line 3: column 2 has '1e999'", head + "1024,1e999\n2048,33\n"},
      {"line 4: column 1 has '2O48'", head + "1024,33\n2O48,33\n"},
      {"line 3: column 1 has 'next run'", head + "next run\n2048,33\n"},
      {"line 3: column 2 has '9 ns' where a latency in cycles", head + "1024,9 ns\n2048,33\n"},
      {"line 3: column 1 has '#REF!'", head + "#REF!,33\n"},
      {"column 2 ('GB/s') is a rate", "bytes,GB/s\n512,900\n1024,400\n"},
      {"column 2 ('stride') is a setting", "bytes,stride,latency\n512,32,\n1024,32,\n"},
      {"column 2 ('iterations') is a setting", "bytes,iterations\n512,900\n1024,400\n"},
      {"is a rate", "bytes,throughput_lookups_ns\n512,900\n1024,400\n"},
      {"line 3: a size of -4 bytes", head + "-4,33\n"},
      {"line 3: a latency of 0", head + "1024,0\n"},
      {"line 3: the latency here is no number with a decimal point", "bytes;ns\n512;3.5\n1024;3,5\n"},
      {"this is not plain text", std::string{'1', 0, ',', 0, '2', 0}},
      {"line 2: a latency of 0", "bytes,ns\n512,0\n1024,30\n2048,30\n"},
      {"record 2: column 2 has 'slow'", R"([{"bytes": 512, "ns": 3}, {"bytes": 1024, "ns": "slow"}])"},
      {"parse error at line 3", "[{\n\"bytes\": 512,\n}]"},
      {"nested more than 32 deep", repeated("[", 100) + repeated("]", 100)},
      {"line 1: a match runs from here past another size",
       "n 512\nfailed\nn 2048\nt 34\n",
       {.pattern = R"((?s)n (\d+).*?t (\S+))"}},
      {"line 2: column 1 ('size') has sizes of 256 to 512 with no unit", "size,ns\n256,5\n512,5\n1 MiB,5\n"},
      {"name it with --size-column", "Latency (ns), by size in KiB\n1,5\n32,5\n1024,60\n32768,99\n1048576,99\n"},
      {"line 1: longer than 1 MiB", repeated("a", sheets::longest_line.count + 1)},
      {"give --size-unit", "size,latency\n1,33\n64,33\n4096,250\n"},
      {"name it with --size-column", "1,512,33\n2,1024,33\n"},
      {"name it with --size-column", "40,33\n20,39\n50,31\n"},
      {"name it with --latency-column", "bytes,L1 latency,L2 latency\n512,33,250\n"},
      {"--size-column 'depth' matches no column", head, {.size_column = "depth"}},
      {"name the same column", head, {"2", "cycles"}},
      {"--size-unit 'miles'", head, {.size_unit = "miles"}},
      {"--size-unit '0B'", head, {.size_unit = "0B"}},
      {"line 2: column 1 ('log2(bytes)') holds logarithms; add a column", "log2(bytes),cycles\n10,30\n11,30\n"},
      {"holds logarithms", "size (2^n),cycles\n10,30\n11,30\n", {.size_unit = "B"}},
      {"column 2 ('latency variance') is a spread", "bytes,latency variance\n512,2\n"},
      {"name it with --latency-column", "bytes,min latency (ns),time (ns)\n512,30,3000\n"},
      {"name it with --latency-column", "bytes,dev_latency_ns,host_latency_ns\n512,30,90\n"},
      {"name it with --latency-column", "bytes,total cycles,latency dev\n512,3000,2\n"},
      {"--lines '9-3' is no range", head, {.lines = "9-3"}},
      {"--lines '0-3' is no range", head, {.lines = "0-3"}},
      {"starts after the last line, 2", head, {.lines = "3-4"}},
      {"is no regular expression", head, {.pattern = "(a"}},
      {"is no regular expression", head, {.pattern = R"((a)(b)\1)"}},
      {"needs two groups", head, {.pattern = R"((\d+(\.\d+)?),(\d+))"}},
      {"is too large", head, {.pattern = "(.{900})(.)"}},
      {"matches nothing", head, {.pattern = "(x)(y)"}},
      {"--series-column 'gpu' matches no column", head, {.series_column = "gpu"}},
      {"--size-unit 4B", "256 floats: 30 ns\n4096 floats: 30 ns\n"},
      {"give --size-unit", "Working set in KB against ns per load\n256 30\n4096 30\n"},
      {"give --size-unit", "# sizes in KB\n256 30\n4096 30\n"},
      {"name it with --size-column", "iterations,ns\n90000,30\n4096,300\n"},
      {"name it with --latency-column", "bytes,8,16,32,64,128\n512,3,3,3,3,3\n4096,3,3,3,9,9\n"},
      {"--decimal 'dot'", head, {.decimal = "dot"}},
      {"line 1000001: more than 1000000 lines", repeated("1,2\n", most_curve_lines + 1)},
      {"line 1: more than 100000 columns", repeated("1,", sheets::most_columns + 1)},
  };
  for (const Form& fault : faults) {
    EXPECT_THAT([&] { points_of(fault.text, fault.hints); }, testing::ThrowsMessage<InputError>(HasSubstr(fault.name)));
  }
}

TEST(CurveFile, RefusesTooManySeries) {
  std::string text = "bytes,cycles,series\n";
  for (std::size_t i = 0; i <= most_curve_series; ++i) text += "512,33,s" + std::to_string(i) + "\n";
  EXPECT_THAT([&] { points_of(text); },
              testing::ThrowsMessage<InputError>(HasSubstr("line 102: more than 100 series")));
}

TEST(LevelGrid, ALatencyInSecondsKeepsItsDigits) {
  const std::vector<std::vector<Level>> levels{{{.latency = 3.25e-8}}};
  EXPECT_THAT(render(level_grid({}, levels), Format::text), HasSubstr(" 0.0000000325 "));
}

TEST(LevelGrid, HasARowForEachLevelOfEachSeries) {
  const ImportedCurve imported{.curve = {.series = {{"=a"}, {"b"}}}, .latency_unit = "ns"};
  const std::vector<std::vector<Level>> levels{
      {{.latency = 33, .latency_interval = {32, 34}, .edge = Edge{2048, {2048, 2112}, 2300.4}},
       {.latency = 99, .latency_interval = {90, 99}, .plateau = false}},
      {{.latency = 5, .latency_interval = {5, 5}}}};
  EXPECT_EQ(render(level_grid(imported, levels), Format::csv),
            "latency,capacity,low,high,half_miss,latency_low,latency_high,latency_unit,plateau,series\n"
            "33,2048,2048,2112,2300,32,34,ns,true,'=a\n"
            "99,,,,,90,99,ns,false,'=a\n"
            "5,,,,,5,5,ns,true,b\n");
}

}  // namespace
}  // namespace cacheprobe
