// One table in constant memory, in global memory and persisting, on both sides of the bank's limit.

#include "experiments/placement/beyond_constant.hpp"

#include <algorithm>

#include "experiments/sizes/l1.hpp"
#include "experiments/toolbox.hpp"
#include "probes/lookups/lookup_rates.hpp"
#include "probes/lookups/lookup_shape.hpp"

namespace cacheprobe::experiments::beyond_constant {
namespace {

constexpr std::array sizes{Size::one_bank, Size::two_banks};
constexpr std::array placements{Placement::constant, Placement::global, Placement::annotated, Placement::persisting};
constexpr const char* after_stream = " after a stream";
constexpr const char* beside_stream = " beside a stream";

// A table lies in one physical page, and what a stream does to it differs between pages by up to this share.
constexpr double among_pages = 0.03;

std::string obstacle_to(Placement placement, const Device& device) {
  return persists(placement) ? device.no_set_aside_reason : "";
}

std::vector<double> table_sizes(const Device& device, Placement placement) {
  return doublings(device.constant_bank / 2, (placement == Placement::constant ? 1 : 4) * device.constant_bank);
}

std::optional<Bytes> set_aside_for(const Device& device, Placement placement, Bytes table) {
  if (!persists(placement)) return std::nullopt;
  return std::min(std::max(table, device.default_set_aside), device.max_set_aside);
}

Series sweep_latency(MeasureContext& context, Placement placement, bool with_stream) {
  const Path path = placement == Placement::constant    ? Path::constant
                    : placement == Placement::annotated ? Path::annotated
                                                        : Path::l1;
  const Bytes line = known_line(context, l1::cache);
  const TrialAt at = [&](double size) {
    const Ring table{.footprint = to_bytes(size), .stride = line, .seed = context.seed()};
    Trial trial = warm_chase(path, table);
    if (with_stream) {
      const Stream flush = flush_l2(context, table.end());
      trial.steps = {flush, laps(path, table, 1), flush, laps(path, table, 1)};
    }
    trial.set_aside = set_aside_for(context.device(), placement, table.end());
    if (placement == Placement::persisting) trial.window = Window{.size = table.end()};
    return trial;
  };
  return sweep(context, name_of(placement) + (with_stream ? after_stream : ""),
               table_sizes(context.device(), placement), at);
}

Series sweep_throughput(MeasureContext& context, Placement placement, bool with_stream) {
  const Device& device = context.device();
  Series series{name_of(placement) + (with_stream ? beside_stream : "")};
  for (const double size : table_sizes(device, placement)) {
    const Lookups work{.table = to_bytes(size),
                       .batches = usual_batches(device),
                       .stream_in = with_stream ? round_down(2 * device.l2_size, 16_B) : 0_B};
    context.require_memory(memory_needed(work));
    const Variant variant{.placement = placement, .set_aside = set_aside_for(device, placement, work.table)};
    series.points.push_back(lookup_rate(context, size, work, variant));
  }
  return series;
}

void measure(MeasureContext& context) {
  context.require_memory(to_bytes(table_sizes(context.device(), Placement::global).back()));
  Curve latencies = latency_by_size.with();
  Curve rates = throughput_by_size.with();
  for (const bool with_stream : {false, true}) {
    for (const Placement placement : placements) {
      if (!obstacle_to(placement, context.device()).empty()) continue;
      latencies.series.push_back(sweep_latency(context, placement, with_stream));
      rates.series.push_back(sweep_throughput(context, placement, with_stream));
    }
  }
  context.keep(std::move(latencies));
  context.keep(std::move(rates));
}

void infer(InferContext& context) {
  for (const Placement placement : placements) {
    for (const Size size : sizes) {
      if (size == Size::two_banks && placement == Placement::constant) continue;
      const double table = size_of(size, context.device()).as_double();
      const auto read = [&](const FigureFamily<Size, Placement>& figure, const CurveKey& source, const char* suffix,
                            double margin = 0) {
        const auto at_size = typical_at(name_of(placement) + suffix, table);
        context.infer_unless(obstacle_to(placement, context.device()), figure(size, placement), source,
                             [&](const Curve& curve) { return with_relative_margin(at_size(curve), margin); });
      };
      read(latency, latency_by_size, "");
      read(latency_after_stream, latency_by_size, after_stream, among_pages);
      read(lookups, throughput_by_size, "");
      read(lookups_beside_stream, throughput_by_size, beside_stream, among_pages);
    }
  }
}

}  // namespace

const Experiment experiment{.name = "beyond_constant",
                            .summary = "one table in constant, global and persisting memory, across 64 KiB",
                            .needs = {&l1::experiment},
                            .curves = {latency_by_size, throughput_by_size},
                            .figures = {latency.all, latency_after_stream.all, lookups.all, lookups_beside_stream.all},
                            .placeholders = {placeholder("size", sizes), placeholder("placement", placements)},
                            .measure = measure,
                            .infer = infer};

}  // namespace cacheprobe::experiments::beyond_constant
