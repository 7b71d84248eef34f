// What a kernel's own way of reading costs it of DRAM's bandwidth.

#include "experiments/throughput/dram_access.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "experiments/throughput/bandwidth.hpp"
#include "experiments/throughput/read_rate.hpp"
#include "experiments/toolbox.hpp"

namespace cacheprobe::experiments::dram_access {
namespace {

constexpr Bytes word = 4_B;
constexpr Bytes vector = 16_B;
constexpr Bytes widest_span = 1_GiB;
constexpr std::array lane_strides{4_B, 8_B, 16_B, 32_B, 64_B, 128_B, 256_B};
constexpr const char* words = "4-byte reads";
constexpr const char* width_parameter = "width";

// Near the peak, a percent of bandwidth is a tenth more bytes in flight, so the points that give the figure take
// longer.
constexpr Nanoseconds long_launch = 3 * usual_launch;

// With a span this many times the L2, a launch finds nothing of the one before it there.
constexpr std::uint64_t least_l2s = 4;

// The most first, in one block or in two. A card with little bandwidth for each SM is saturated by a few warps.
std::vector<std::uint32_t> thread_counts(const Device& device, bool fine) {
  std::vector<std::uint32_t> counts{128, 256, 512, 1024, 2048};
  if (fine) counts.insert(counts.end(), {32, 64, 96, 192, 384, 640, 768, 1280, 1536});
  counts.push_back(static_cast<std::uint32_t>(device.threads_per_sm));
  std::erase_if(counts, [&](std::uint32_t count) { return std::cmp_greater(count, device.threads_per_sm); });
  std::ranges::sort(counts, std::greater{});
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  return counts;
}

Series sweep_threads(MeasureContext& context, Reads reads) {
  Series series{std::to_string(reads.depth) + " × " + size_text(reads.width) + " per thread",
                {{width_parameter, reads.width.as_double()}}};
  constexpr double near_the_peak = 0.85;
  bool deciding = reads.width == vector;
  for (const std::uint32_t threads : thread_counts(context.device(), reads.width == vector)) {
    reads.threads_per_sm = threads;
    const double in_flight = reads.in_flight_per_sm().as_double();
    series.points.insert(series.points.begin(),
                         read_rate(context, in_flight, reads, deciding ? long_launch : usual_launch));
    deciding = deciding && median(series.points.front()) >= near_the_peak * median(series.points.back());
  }
  return series;
}

void measure(MeasureContext& context) {
  const Device& device = context.device();
  context.require_memory(Bytes{std::bit_ceil(least_l2s * device.l2_size.count)});
  const Bytes span{
      std::bit_floor(std::min(std::max(widest_span, 2 * least_l2s * device.l2_size), context.memory()).count)};
  context.kernel<ReadKernel>().fill(Source::dram, span);

  Curve in_flight = by_bytes_in_flight.with();
  for (const Bytes width : {vector, word}) {
    for (const std::uint32_t depth : {4U, 1U})
      in_flight.series.push_back(sweep_threads(context, {.span = span, .width = width, .depth = depth}));
  }
  context.keep(std::move(in_flight));

  Reads reads{.span = span, .threads_per_sm = static_cast<std::uint32_t>(device.threads_per_sm), .width = word};
  Series strided{words};
  for (const Bytes stride : lane_strides) {
    reads.lane_stride = stride;
    strided.points.push_back(read_rate(context, stride.as_double(), reads));
  }
  context.keep(by_lane_stride.with({strided}));

  reads.scattered = true;
  Series scattered{words};
  for (reads.span = std::min(span, widest_span); 32 * reads.span > device.l2_size; reads.span = reads.span / 4)
    scattered.points.insert(scattered.points.begin(), read_rate(context, reads.span.as_double(), reads));
  context.keep(by_span.with({scattered}));
}

// Where the series first reaches the rate; none if it starts above it or never does.
std::optional<double> crossing(const Series& series, double rate) {
  const auto enough = std::ranges::find_if(series.points, [&](const Point& point) { return median(point) >= rate; });
  if (enough == series.points.end() || enough == series.points.begin()) return std::nullopt;
  const Point& too_few = *std::prev(enough);
  const double way = (rate - median(too_few)) / (median(*enough) - median(too_few));
  return std::round(too_few.x * std::pow(enough->x / too_few.x, way));
}

// Few threads with several loads each need more bytes than many threads with one. The figure must do for both.
double bytes_for(const std::vector<Series>& shapes, double rate) {
  std::optional<double> most;
  for (const Series& series : shapes) most = std::max(most, crossing(series, rate));
  if (!most) throw Unknown{"the sweep does not cross that bandwidth"};
  // A shape that runs out of threads before it reaches the rate needs more than it ever had.
  for (const Series& series : shapes) {
    const auto enough = [&](const Point& point) { return median(point) >= rate; };
    if (std::ranges::none_of(series.points, enough))
      most = std::max(*most, series.points.back().x + vector.as_double());
  }
  return *most;
}

Figure bytes_to_saturate(const InferContext& context, const Curve& curve) {
  constexpr double rate_error = 0.01;
  // These launches are short, so their start and end cost a few percent that the long ones of `bandwidth` do not pay.
  // The target is therefore a share of this curve's own peak, which must be close to that figure.
  constexpr Interval like_dram{0.9, 1.05};
  std::vector<Series> shapes = curve.series;
  std::erase_if(shapes, [](const Series& series) { return parameter(series, width_parameter) != vector.as_double(); });
  double peak = 0;
  for (const Series& series : shapes) {
    for (const Point& point : series.points) peak = std::max(peak, median(point));
  }
  if (!like_dram.holds(peak / context.figure(bandwidth::dram_read).value))
    throw Unknown{"these reads did not level off at DRAM's bandwidth"};
  return estimate(bytes_for(shapes, saturated * peak), {bytes_for(shapes, (saturated - rate_error) * peak),
                                                        bytes_for(shapes, (saturated + rate_error) * peak)});
}

// A read from DRAM moves at least a sector, so a rate that implies more than DRAM's bandwidth was helped by a cache.
Figure from_dram(const InferContext& context, const Figure& rate, double moved_per_unit) {
  constexpr double with_some_hits = 1.25;
  if (rate.value * moved_per_unit > with_some_hits * context.figure(bandwidth::dram_read).value)
    throw Unknown{"the reads were too fast to have come from DRAM"};
  return rate;
}

Figure random_read_rate(const InferContext& context, const Curve& curve) {
  constexpr double as_good_as_widest = 16;  // times the L2: so few hit that a wider span would change little
  const Point& widest = points_of(curve).back();
  if (widest.x < std::min(widest_span.as_double(), as_good_as_widest * context.device().l2_size.as_double()))
    throw Unknown{"less than 1 GiB of GPU memory was free"};
  return from_dram(context, typical(widest), narrowest_line.as_double());
}

void infer(InferContext& context) {
  context.infer(bytes_in_flight, by_bytes_in_flight, bytes_to_saturate);
  for (const Bytes stride : lane_strides) {
    context.infer(strided_bandwidth(stride), by_lane_stride, [&](const Curve& curve) {
      return from_dram(context, typical_at(words, stride.as_double())(curve),
                       static_cast<double>(std::min(stride, narrowest_line) / word));
    });
  }
  context.infer(random_reads, by_span, random_read_rate);
}

}  // namespace

const Experiment experiment{.name = "dram_access",
                            .summary = "DRAM's bandwidth with few loads in flight, and with strided or scattered reads",
                            .needs = {&bandwidth::experiment},
                            .curves = {by_bytes_in_flight, by_lane_stride, by_span},
                            .figures = {bytes_in_flight, strided_bandwidth.all, random_reads},
                            .placeholders = {placeholder("stride", lane_strides)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::dram_access
