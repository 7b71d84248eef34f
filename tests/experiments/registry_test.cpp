#include "experiments/registry.hpp"

#include <fnmatch.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "experiments/nominal.hpp"
#include "experiments/placement/streams.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/structure/ways.hpp"
#include "experiments/throughput/divergence.hpp"
#include "tests/support/recorded_run.hpp"

namespace cacheprobe::experiments {
namespace {

// Whether `name` is the declared one with its placeholders filled: by a listed value, or by anything if none is listed.
bool is_instance(const std::string& name, const std::string& declared, const std::vector<Placeholder>& placeholders) {
  const std::size_t open = declared.find('<');
  if (open == std::string::npos) return fnmatch(declared.c_str(), name.c_str(), 0) == 0;
  const std::size_t close = declared.find('>');
  const auto listed = std::ranges::find(placeholders, declared.substr(open + 1, close - open - 1), &Placeholder::name);
  const auto values = listed == placeholders.end() ? std::vector<std::string>{"*"} : listed->values;
  return std::ranges::any_of(values, [&](const std::string& value) {
    return is_instance(name, declared.substr(0, open) + value + declared.substr(close + 1), placeholders);
  });
}

TEST(Keys, FillTheirPlaceholdersInOrder) {
  EXPECT_EQ(streams::l2_kept(Hint::cs).name(), "streaming.cs.l2_kept");
  EXPECT_EQ(streams::l2_kept.all.name(), "streaming.<hint>.l2_kept");
  EXPECT_EQ(carveouts::l1_capacity(0_B).name(), "l1.carveout_0KiB.capacity");
  EXPECT_EQ(divergence::lookups(divergence::column, Placement::none, 4).name(), "lookups.column.control.distinct_4");
  EXPECT_EQ(ways::by_stride(l2::cache).with().title, "L2: stride at which nodes collide");
}

TEST(Registry, NamesEachExperimentOnceAndAfterThoseItNeeds) {
  std::set<std::string_view> earlier;
  for (const Experiment* experiment : registry()) {
    for (const Experiment* need : experiment->needs) EXPECT_TRUE(earlier.contains(need->name)) << experiment->name;
    EXPECT_TRUE(earlier.insert(experiment->name).second) << experiment->name;
  }
}

TEST(Registry, EveryFigureIsDeclaredOnceAndEveryDeclarationGivesAFigure) {
  const Table& table = h100_table();
  std::map<std::string, int> declarations;
  const auto count = [&](const FigureKey& key, const std::vector<Placeholder>& placeholders) {
    const std::string declared = key.name();
    bool used = false;
    for (const auto& [name, figure] : table.figures) {
      if (name.front() != declared.front() && declared.front() != '<') continue;
      if (!is_instance(name, declared, placeholders)) continue;
      used = true;
      ++declarations[name];
    }
    EXPECT_TRUE(used) << declared;
  };
  for (const FigureKey& key : nominal::figures) count(key, {});
  for (const Experiment* experiment : registry()) {
    for (const FigureKey& key : experiment->figures) count(key, experiment->placeholders);
  }
  for (const auto& [name, figure] : table.figures) EXPECT_EQ(declarations[name], 1) << name;
}

TEST(Registry, EveryCurveIsDeclaredByTheExperimentThatMeasuredIt) {
  for (const Curve& curve : h100_run().curves) {
    const auto source = std::ranges::find(registry(), curve.experiment, &Experiment::name);
    ASSERT_NE(source, registry().end()) << curve.name;
    const auto declares = [&](const CurveKey& key) {
      return is_instance(curve.name, key.name(), (*source)->placeholders) && key.x.unit == curve.x.unit &&
             key.y.unit == curve.y.unit;
    };
    EXPECT_EQ(std::ranges::count_if((*source)->curves, declares), 1) << curve.name;
  }
}

}  // namespace
}  // namespace cacheprobe::experiments
