// Which files count as cacheprobe's own, and what becomes of those that are out of date.

#include <csignal>

#include "tests/cli/simulated_machine.hpp"

namespace cacheprobe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Replacing : public SimulatedMachine {
 protected:
  void fake_gnuplot(const std::string& script) const {
    succeeds("mkdir -p bin; printf '#!/bin/sh\\n%s\\n' '" + script + "' >bin/gnuplot; chmod +x bin/gnuplot");
  }
};

TEST_F(Replacing, TakesOverTheFirstReleasesOutput) {
  std::filesystem::copy("tests/cli/release-0.1.0", *this / "old", std::filesystem::copy_options::recursive);
  std::filesystem::copy("tests/formats/format-1", *this / "run");
  succeeds(R"(cp -r old new; cp run/run.json new/catalogue/example-gpu
              cacheprobe report run --out new/report; cacheprobe report run --out fresh/report
              cacheprobe publish --rebuild --to new/catalogue; cacheprobe publish run --to fresh/catalogue
              cacheprobe site --from new/catalogue --out new/site; cacheprobe site --from new/catalogue --out fresh/site
              for folder in report catalogue site; do diff -r fresh/$folder new/$folder >&2; done
              cacheprobe publish first; cacheprobe site --from data --out old/site)");
  EXPECT_THAT(entries("old/site"), ElementsAre(".nojekyll", "example-a100", "gpus.csv", "gpus.json", "index.html"));
  EXPECT_EQ(with_cards("sound", "cacheprobe probe --only shared --out old/report").status, 0);
}

TEST_F(Replacing, SparesEditsAndLookalikes) {
  succeeds("cacheprobe report first --out ours; echo 'plot sin(x)' | gnuplot -e 'set terminal svg' - >sine.svg");
  for (const auto& [file, edit] : std::vector<std::pair<std::string, std::string>>{
           {"plots/overview.gp", "sed -i 's/lw 1/lw 2/'"},
           {"report.html", "sed -i 's/Example/Our/'"},
           {"answers.md", "echo 'My note' >>"},
           {"table.md", "echo 'My note' >>"},
           {"table.csv", "sed -i '2s/$/,checked/'"},
           {"table.csv", "printf 'figure,status,value\\na,b,1\\n' >"},
           {"table.json", R"(echo '{"format_version": 1, "gpu": "mine", "figures": {}}' >)"},
           {"curves/l1.footprint.csv", "printf 'footprint_bytes,latency_cycles\\n1,2\\n' >"},
           {"plots/overview.svg", "cp sine.svg"},
           {"plots/overview.png", "cp ours/plots/example.hints.png"}}) {
    fails("rm -rf out; cp -r ours out; " + edit + " out/" + file + "; PATH=/nowhere cacheprobe report first --out out",
          2, "out/" + file + " was not written by cacheprobe, or was edited");
  }
  fails("cacheprobe publish first; cp ours/report.html ours/index.html; cacheprobe site --from data --out ours", 2,
        "ours/index.html was not written");
}

TEST_F(Replacing, AcceptsTheLineEndingsThatGitGives) {
  succeeds(R"(cacheprobe publish first; cp -r data before; sed -i 's/$/\r/' data/*.* data/*/table.*
              cacheprobe publish --rebuild; diff -r before data)");
}

TEST_F(Replacing, KeepsGoodPicturesWhenGnuplotIsMissingOrFails) {
  succeeds("cacheprobe report first --out out; cp -r out before");
  EXPECT_EQ(with_cards("sound", "cacheprobe report first --out out").status, 0);
  succeeds("diff -r before out");
  fake_gnuplot("echo half >overview.svg; exit 1");
  EXPECT_EQ(with_cards("sound", "cacheprobe report first --out out").status, 1);
  succeeds("diff -r before out");
}

TEST_F(Replacing, MovesPicturesOfOtherDataOutOfTheWay) {
  succeeds("cacheprobe report first --out out; cp -r out before; cp second/run.json out");
  EXPECT_THAT(with_cards("sound", "cacheprobe report out --out out").err, HasSubstr("moved to out/plots/earlier"));
  EXPECT_THAT(entries("out/plots"), ElementsAre("earlier", "example.hints.gp", "l1.footprint.gp", "overview.gp"));
  succeeds("diff -r before/plots out/plots/earlier");
  // Pictures that the user draws from the scripts are ours to replace.
  succeeds("(cd out/plots; gnuplot *.gp); cp first/run.json out; cacheprobe report out --out out");
  succeeds("diff -r -x earlier before out");
}

TEST_F(Replacing, ASignalStopsAGnuplotThatHangs) {
  fake_gnuplot("kill -TERM $PPID; exec /bin/sleep 1000");
  EXPECT_EQ(with_cards("sound", "cacheprobe report first --out first").status, 128 + SIGTERM);
  EXPECT_THAT(entries("first"), ElementsAre("run.json"));
}

TEST_F(Replacing, ASiteDropsOnlyItsOwnReportsOfRemovedGpus) {
  store(example_run("Third"), "third");
  succeeds(R"(for run in first second third; do cacheprobe publish $run; done; cacheprobe site --from data --out out
              cp -r out/third out/archive; echo mine >out/third/notes.txt; rm -r data/third data/example-a10
              cacheprobe site --from data --out out)");
  EXPECT_THAT(entries("out"),
              ElementsAre(".nojekyll", "archive", "example-a100", "gpus.csv", "gpus.json", "index.html", "third"));
  EXPECT_THAT(entries("out/third"), ElementsAre("notes.txt"));
  EXPECT_THAT(entries("out/archive"), ElementsAre("compare.js", "report.html", "run.json"));
}

TEST_F(Replacing, GpusWithNoAsciiLettersGetAFolderEachAndKeepTheOneTheyHave) {
  store(example_run("显卡"), "data/gpu");
  store(example_run("图形"), "other");
  succeeds("cacheprobe publish other");
  fails("cacheprobe publish data/gpu", 2, "data/gpu/run.json already holds");
  EXPECT_THAT(entries("data"), ElementsAre("README.md", "gpu", testing::StartsWith("gpu-"), "gpus.csv", "gpus.json"));
}

TEST_F(Replacing, PublishTidiesUpAfterOneThatWasKilled) {
  with_cards("sound", "DISK_FAULT='rename 7 KILL' cacheprobe publish first");
  ASSERT_THAT(entries("data/example-a100"), ElementsAre("table.csv", "table.json", "table.md"));
  succeeds("cacheprobe publish first; cacheprobe publish first --to fresh; diff -r fresh data");
}

TEST_F(Replacing, RunningOutOfMemoryIsSaidInWords) {
  for (const std::string call : {"write", "rename"}) {  // nothing can be thrown out of the second
    const Outcome outcome = with_cards("sound", "DISK_FAULT='" + call + " 4 memory' cacheprobe publish first");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("cacheprobe: out of memory;"), Not(HasSubstr("bad_alloc"))));
    EXPECT_FALSE(std::filesystem::exists(*this / "data/example-a100/run.json"));
  }
}

}  // namespace
}  // namespace cacheprobe
