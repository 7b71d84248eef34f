#include "tests/gpu/card.hpp"

namespace cacheprobe {
namespace {

class Survival : public OnCard {
 protected:
  void SetUp() override {
    if (!device().no_set_aside_reason.empty()) GTEST_SKIP() << device().no_set_aside_reason;
  }

  [[nodiscard]] double after_stream(Hint hint, bool window) const {
    const Ring table{.footprint = round_down(device().l2_size / 6, 4_KiB), .stride = 128_B};
    const Walk lap{.path = Path::l2, .ring = table, .loads = table.nodes() / block_warps, .warps = block_warps};
    const Stream flush{.offset = table.end(), .size = 6 * device().l2_size};
    Stream stream = flush;
    stream.hint = hint;
    Trial trial{.steps = {flush, lap, stream, lap}};
    if (window) {
      trial.set_aside = device().max_set_aside;
      trial.window = Window{.size = table.end()};
    }
    return latency(trial);
  }
};

TEST_F(Survival, ATableOutlivesAStreamReadWithCs) {
  const double evicted = after_stream(Hint::plain, false);
  EXPECT_LT(after_stream(Hint::cs, false), 0.75 * evicted);
}

TEST_F(Survival, ATableUnderAWindowOutlivesAPlainStream) {
  const double evicted = after_stream(Hint::plain, false);
  EXPECT_LT(after_stream(Hint::plain, true), 0.75 * evicted);
}

// Table and stream share one launch here, so a profiler's hit rates can confirm it: docs/performance.md has the
// command.
TEST_F(Survival, LookupsBesideAStreamGainFromCs) {
  const Lookups lookups{
      .table = round_down(device().l2_size / 3, 1_KiB),
      .distinct = 4,
      .batches = static_cast<std::uint32_t>(device().sm_count()) * block_warps * most_batches_per_warp,
      .stream_in = round_down(gpu().memory() / 2, 1_MiB)};
  const auto time = [&](const Contender& contender) { return gpu().time_lookups(lookups, contender, 1).at(0).count; };
  const double plain = time({.placement = Placement::global});
  EXPECT_LT(time({.placement = Placement::global, .stream_load = Hint::cs}), plain);
  EXPECT_GT(time({.placement = Placement::persisting, .set_aside = device().max_set_aside}), 0);
}

}  // namespace
}  // namespace cacheprobe
