// A kernel that does nothing but read a table is rare. Most also read an input and write an output, which L2 keeps too.

#include "experiments/throughput/gather.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

#include "experiments/sizes/l2.hpp"
#include "experiments/throughput/gather_kernel.hpp"
#include "experiments/throughput/read_kernel.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::gather {
namespace {

constexpr const char* alone = "no stream";
constexpr const char* beside_plain = "beside a stream";
constexpr const char* beside_evict_first = "beside an evict-first stream";

// The tables that leave L2 nearly all of its room.
constexpr std::size_t small_tables = 3;

double small_tables_rate(const Series& series) {
  if (series.points.size() < small_tables) throw Unknown{"too few tables were measured"};
  return typical_across(std::span{series.points}.first(small_tables)).value;
}

Series sweep_tables(MeasureContext& context, const char* label, Gather gather, const std::vector<double>& sizes) {
  // The launch that warms up must turn the L2 over, and with no stream a launch is otherwise too short to time.
  const bool streams = gather.beside != Beside::nothing;
  const std::uint64_t gathered_l2s = streams ? 5 : 12;
  constexpr double past_the_edge = 0.88;  // of the small tables' rate
  const Bytes per_round = context.device().sm_count() * gathered_per_sm_and_round;
  auto rounds = static_cast<std::uint32_t>(gathered_l2s * context.device().l2_size / per_round + 1);
  const TimeLaunches launches = [&](int repeats) {
    return context.kernel<GatherKernel>().time_gathers(gather, rounds, repeats);
  };
  // With a small L2, that is only a few dozen steps of the timer.
  gather.table = to_bytes(sizes.front());
  const double trial = std::max(launches(1).front(), probes::timer_step).count;
  if (2 * trial < probes::usual_launch.count) rounds *= static_cast<std::uint32_t>(probes::usual_launch.count / trial);
  Series series{label};
  for (const double size : sizes) {
    gather.table = to_bytes(size);
    Point& point = series.points.emplace_back(Point{size});
    for (const Nanoseconds time : steady_times(launches, context.least_repeats() + deciding_repeats))
      point.samples.push_back((rounds * per_round).as_double() / std::max(time.count, 1.0));
    if (streams && series.points.size() > small_tables && median(point) < past_the_edge * small_tables_rate(series))
      break;
  }
  return series;
}

void measure(MeasureContext& context) {
  // A shorter stream, gone through again and again, might partly stay in the L2.
  constexpr std::uint64_t least_stream_l2s = 2;
  constexpr std::uint64_t most_stream_l2s = 6;
  const Bytes l2 = round_up(context.device().l2_size, row);
  const Bytes largest_table = 2 * l2;
  context.require_memory(largest_table + 2 * least_stream_l2s * l2);
  const Bytes input = std::min(most_stream_l2s * l2, round_down((context.memory() - largest_table) / 2, row));
  context.kernel<ReadKernel>().fill(Source::dram, largest_table + input);

  const std::vector<double> sizes = geometric(l2 / 64, largest_table, 1.26, row);
  const auto with = [&](Beside beside) { return Gather{{}, beside, largest_table, input}; };
  context.keep(by_table_size.with(
      {sweep_tables(context, alone, with(Beside::nothing), geometric(l2 / 12, largest_table, 1.5, row)),
       sweep_tables(context, beside_plain, with(Beside::plain_stream), sizes),
       sweep_tables(context, beside_evict_first, with(Beside::evict_first_stream), sizes)}));
}

// The size at which the rate falls below `rate` for good.
double size_at(const Series& series, double rate) {
  const auto points = series.points | std::views::reverse;
  const auto fast = std::ranges::find_if(points, [&](const Point& point) { return median(point) >= rate; });
  if (fast == points.begin() || fast == points.end()) throw Unknown{"the rate does not fall within the sweep"};
  const Point& slow = *std::prev(fast);
  return std::round(std::lerp(fast->x, slow.x, (median(*fast) - rate) / (median(*fast) - median(slow))));
}

// The rate falls so gently that noise moves any one crossing, so the size is the mean of those around 95%.
// The state of the L2 moves it from run to run, within their range.
Figure capacity_beside(const Series& series) {
  constexpr std::array speeds{0.97, 0.96, 0.95, 0.94, 0.93};
  const auto sizes =
      transformed(speeds, [&](double speed) { return size_at(series, speed * small_tables_rate(series)); });
  const double mean = std::round(std::reduce(sizes.begin(), sizes.end()) / speeds.size());
  return estimate(mean, {sizes.front(), sizes.back()});
}

// SMs often ask for the same row of a very small table at once, which is faster, and a table near the capacity
// overfills some sets.
Figure bandwidth_of(const InferContext& context, const Series& series) {
  constexpr Interval shares{0.25, 0.75};
  const double capacity = capacity_of(l2::plateaus_of(context).near).value;
  std::vector<Point> fitting = series.points;
  std::erase_if(fitting, [&](const Point& point) { return !shares.holds(point.x / capacity); });
  if (fitting.empty()) throw Unknown{"no table fits the L2"};
  return typical_across(fitting);
}

void infer(InferContext& context) {
  context.infer(read_bandwidth, by_table_size,
                [&](const Curve& curve) { return bandwidth_of(context, series_of(curve, alone)); });
  context.infer(capacity_beside_stream, by_table_size,
                [](const Curve& curve) { return capacity_beside(series_of(curve, beside_plain)); });
  context.infer(capacity_beside_evict_first, by_table_size,
                [](const Curve& curve) { return capacity_beside(series_of(curve, beside_evict_first)); });
}

}  // namespace

const Experiment experiment{.name = "gather",
                            .summary = "a table that all SMs read: L2's bandwidth, and its capacity beside a stream",
                            .needs = {&l2::experiment},
                            .curves = {by_table_size},
                            .figures = {read_bandwidth, capacity_beside_stream, capacity_beside_evict_first},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::gather
