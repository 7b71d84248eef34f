#include <gmock/gmock.h>

#include <bit>
#include <functional>

#include "tuning/capture/command.hpp"
#include "tuning/capture/pools.hpp"
#include "tuning/capture/tally.hpp"
#include "tuning/program/naming.hpp"
#include "tuning/replay/grid_widths.hpp"

namespace cacheprobe::capture {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Launched {
  double time = 100;
  std::uint32_t blocks = 1;
  std::size_t version = 0;
};

// The index of the launch that is kept in the end, and how many were captured.
std::pair<std::size_t, int> kept_of(std::size_t count, const std::function<Launched(std::size_t)>& launch_at) {
  const std::array<char, 4> versions{};
  Tally tally;
  std::pair<std::size_t, int> kept{count, 0};
  for (std::size_t i = 0; i < count; ++i) {
    const auto [time, blocks, version] = launch_at(i);
    const Shape shape{{blocks, 1, 1}, {128, 1, 1}};
    const bool captures = tally.launching(shape, &versions.at(version)) != Tally::Wish::none;
    tally.finished(shape, time, false);
    kept.second += captures ? 1 : 0;
    if (!captures || !tally.prefers(time, &versions.at(version))) continue;
    tally.keep(time, &versions.at(version));
    kept.first = i;
  }
  return kept;
}

TEST(TypicalLaunch, IsTheFirstOnlyIfThereIsNoOther) {
  const auto alike = [](std::size_t) { return Launched{}; };
  EXPECT_EQ(kept_of(1, alike), std::pair(0UL, 1));
  EXPECT_EQ(kept_of(2, alike), std::pair(1UL, 2));
  EXPECT_EQ(kept_of(10'000, alike), std::pair(1UL, 2));
  EXPECT_GT(kept_of(100, [](std::size_t i) { return Launched{i == 0 ? 300.0 : 100.0}; }).first, 0U);
}

TEST(TypicalLaunch, IsOneOfThoseThatTakeMostOfTheTime) {
  const auto rarely_large = [](std::size_t i) { return i % 10 == 7 ? Launched{5000, 64} : Launched{}; };
  EXPECT_EQ(kept_of(1000, rarely_large).first % 10, 7U);
  const auto [kept, captures] = kept_of(1000, [](std::size_t i) { return Launched{100.0 + static_cast<double>(i)}; });
  EXPECT_GT(kept, 400U);
  EXPECT_LT(captures, 20);
}

TEST(TypicalLaunch, IsOfTheVersionThatAnAutotunerEndsOn) {
  const auto autotuned = [](std::size_t i) {
    const std::size_t version = i < 400 ? i / 100 : 1;
    return Launched{version == 1 ? 100.0 : 180.0, 1, version};
  };
  EXPECT_EQ(autotuned(kept_of(403, autotuned).first).version, 1U);
}

// The watcher passes over a large launch only if its kernel would not be judged even after this much growth.
TEST(TypicalLaunch, IsWishedForAgainBeforeTheLaunchesHaveGrownByTheStatedFactor) {
  Tally tally;
  double last_wish = 1;
  for (int launch = 1; launch <= 10'000; ++launch) {
    if (tally.launching({{1, 1, 1}, {128, 1, 1}}, &tally) != Tally::Wish::none) last_wish = launch;
    ASSERT_LE(launch, Tally::growth_between_looks * last_wish);
  }
}

std::vector<std::uint32_t> widths_of(const std::vector<std::function<std::uint64_t(std::uint64_t)>>& sites) {
  constexpr std::uint32_t blocks = 600;
  std::vector<std::vector<std::uint64_t>> starts;
  for (const auto& offset_of : sites) {
    starts.emplace_back();
    for (std::uint64_t block = 0; block < blocks; ++block) starts.back().push_back((1U << 30U) + offset_of(block));
  }
  return replay::likely_widths(std::vector<replay::BlockStarts>(starts.begin(), starts.end()), blocks);
}

TEST(GridWidths, AreWhereAddressesStartAgainOrLieARowApart) {
  const auto stream = [](std::uint64_t block) { return block * 512; };
  EXPECT_THAT(widths_of({[](std::uint64_t block) { return block % 24 * 512; }}), ElementsAre(24));
  EXPECT_THAT(widths_of({[](std::uint64_t block) { return block / 30 * 4096; }, stream}), ElementsAre(30));
  EXPECT_THAT(widths_of({stream, [](std::uint64_t block) { return (block + 50) * 512 + 4; }}), ElementsAre(50));
  EXPECT_THAT(widths_of({stream}), IsEmpty());
  EXPECT_THAT(widths_of({[](std::uint64_t block) { return block % 7 * 512; }}), IsEmpty());
}

TEST(ParameterNames, ComeFromTheDefinitionOrNotAtAll) {
  const std::string source = R"(__global__ void blur(float*, int);
template <int n> __global__ void __launch_bounds__(256) blur(const Pair<int, float>* __restrict__ in,  // a, b
                                                             float out[], /* rows, */ int size = f(1, 2)) {
  out[0] = 1;
}
void caller() { blur(x, y, z); })";
  EXPECT_THAT(tune::parameter_names_in(source, "blur", 4, 3), ElementsAre("in", "out", "size"));
  EXPECT_THAT(tune::parameter_names_in(source, "blur", 4, 2), IsEmpty());
  EXPECT_THAT(tune::parameter_names_in(source, "blur", 1, 2), IsEmpty());
  EXPECT_THAT(tune::parameter_names_in(source, "sharpen", 4, 3), IsEmpty());
  EXPECT_EQ(tune::short_name("_ZN7filters4blurILi3EEEvPf"), "blur");
}

// In pieces, the regions that are kept of an allocation of 1,000, where arguments point into the pieces given.
std::vector<std::pair<std::uint64_t, std::uint64_t>> kept_near(const std::vector<double>& places) {
  constexpr std::uint64_t start = 1ULL << 40U;
  Launch whole{.regions = {{{start, start + 1000 * piece_size}}}};
  for (std::uint64_t at = start; at < whole.regions[0].span.end; at += piece_size)
    whole.pieces.push_back({{at, at + piece_size}});
  for (const double place : places) {
    const std::uint64_t pointer = start + static_cast<std::uint64_t>(place * piece_size);
    whole.parameters.push_back({whole.arguments.size(), whole.arguments.size() + 8});
    whole.arguments.append(std::bit_cast<std::array<char, 8>>(pointer).data(), 8);
  }
  const Launch part = narrowed(whole, 10 * piece_size);
  EXPECT_EQ(part.pieces.size() * piece_size, part.memory_size());
  EXPECT_EQ(part.pools.size(), part.memory_size() < whole.memory_size() ? 1U : 0U);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> kept;
  kept.reserve(part.regions.size());
  for (const auto& [span, symbol] : part.regions)
    kept.emplace_back((span.start - start) / piece_size, (span.end - start) / piece_size);
  return kept;
}

TEST(Pools, AreKeptOnlyNearTheArguments) {
  using testing::Pair;
  EXPECT_THAT(kept_near({0}), ElementsAre(Pair(0, 1000)));
  EXPECT_THAT(kept_near({0.5, 0}), ElementsAre(Pair(0, 11)));
  EXPECT_THAT(kept_near({995, 100.25, 108}), ElementsAre(Pair(99, 119), Pair(994, 1000)));
}

// A script plays the injected library's part.
TEST(Rehearsals, AreAnsweredWhileTheCommandRuns) {
  const std::string script = R"(
    cd "$CACHEPROBE_TUNE_FOLDER"
    for launch in short enough; do
      touch $launch
      until ln -s "$PWD/$launch" rehearsal 2> /dev/null; do sleep 0.01; done
      while [ -e $launch ]; do sleep 0.01; done
    done
    [ -e enough.passed ] && [ ! -e short.passed ])";
  const process::ScratchFolder folder;
  const auto rehearsal = [](const std::filesystem::path& launch) { return launch.filename() == "enough"; };
  EXPECT_TRUE(run_command({{"timeout", "300", "sh", "-c", script}}, {"library"}, folder, rehearsal, {}).exit.ok());
}

TEST(Wire, ALaunchReadsBackWholeOrNotAtAll) {
  const Launch launch{.symbol = "a b\n",
                      .grid = {1, 2, 3},
                      .window = {{1, UINT64_MAX}, 0.1},
                      .arguments = {"\0\xff", 2},
                      .regions = {{{4, 8}, "table"}}};
  const std::string line = wire::pack(launch);
  const auto read = wire::Reader{line}.take<Launch>();
  EXPECT_THAT(std::tie(read.symbol, read.grid, read.carveout, read.window.span.end, read.window.hit_ratio,
                       read.arguments, read.regions.at(0).symbol),
              testing::FieldsAre(launch.symbol, launch.grid, -1, UINT64_MAX, 0.1, launch.arguments, "table"));
  EXPECT_EQ(line.find('\n'), std::string::npos);
  for (std::size_t length = 0; length < line.size(); ++length)
    EXPECT_THROW(wire::Reader{line.substr(0, length)}.take<Launch>(), std::runtime_error) << length;
}

}  // namespace
}  // namespace cacheprobe::capture
