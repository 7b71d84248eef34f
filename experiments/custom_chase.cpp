#include "experiments/custom_chase.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cacheprobe/errors.hpp"
#include "experiments/probe.hpp"
#include "experiments/toolbox.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe::experiments::custom_chase {
namespace {

// Four laps of this many take about a tenth of a second, well within a display's watchdog.
constexpr std::uint64_t most_nodes = 1U << 24U;

std::pair<Bytes, const char*> largest_footprint(Path path, const Gpu& gpu) {
  if (path == Path::constant) return {gpu.device().constant_bank, "one module's constant memory"};
  if (path == Path::shared) return {gpu.device().shared_per_block, "one block's shared memory"};
  if (path == Path::texture && most_linear_texture < gpu.memory()) return {most_linear_texture, "a linear texture"};
  return {gpu.memory(), "the GPU's free memory"};
}

// One thread would take too long over a ring far past the SM's own caches, so there the warps of a block share it.
Trial chase_ring(const Prober& prober, Path path, const Ring& ring) {
  constexpr std::uint32_t most_nodes_alone = 16384;
  constexpr std::uint64_t far_past_the_sm = 4;
  constexpr std::uint32_t warming_laps = 4;
  constexpr std::uint32_t timed_loads = 32768;
  if (ring.nodes() <= most_nodes_alone || ring.footprint <= far_past_the_sm * prober.device().shared_per_sm ||
      !lies_in_global_memory(path)) {
    Trial trial = warm_chase(path, ring);
    trial.side_by_side = false;  // other SMs would take a part of the L2, and differ in its latency
    return trial;
  }
  Walk timed = l2_sample(prober, ring, std::min(timed_loads, ring.nodes()));
  timed.path = path;
  return {.steps = {l2_laps(prober, ring, warming_laps), timed}};
}

void sweep_footprints(MeasureContext& context, const Parameters& parameters) {
  constexpr double least_points = 24;
  constexpr double coarsest_ratio = 1.15;
  const TrialAt at = [&](double footprint) {
    Trial trial = chase_ring(context, parameters.path,
                             {.footprint = to_bytes(footprint), .stride = parameters.stride, .seed = context.seed()});
    trial.carveout = parameters.carveout;
    return trial;
  };
  const Bytes smallest = round_up(parameters.smallest, parameters.stride);
  const Bytes largest = round_down(parameters.largest, parameters.stride);
  const double ratio = std::min(coarsest_ratio, std::pow(largest.as_double() / smallest.as_double(), 1 / least_points));
  Series series = sweep(context, name_of(parameters.path), geometric(smallest, largest, ratio, parameters.stride), at);
  refine(context, series, at, {.step = parameters.stride, .precision = 0.01, .points_per_round = 3, .edges = 4});
  series.parameters = {{"stride", parameters.stride.as_double()}};
  context.keep(
      {.name = "chase",
       .title = fmt::format("Pointer chase: {}, stride {}{}", name_of(parameters.path), size_text(parameters.stride),
                            parameters.carveout ? ", carve-out " + size_text(*parameters.carveout) : ""),
       .x = {"Footprint", Unit::bytes, true},
       .y = {"Latency", Unit::cycles},
       .series = {series}});
}

}  // namespace

void check(const Parameters& parameters) {
  const Bytes stride = parameters.stride;
  const Bytes link = link_size(parameters.path);
  if (stride == 0_B || stride.count % link.count != 0) {
    throw InputError{
        fmt::format("--stride must be a multiple of {}, the size of a pointer on this path", size_text(link))};
  }
  if (parameters.smallest < stride)
    throw InputError{fmt::format("the smallest footprint must be at least the stride, {}", size_text(stride))};
  if (parameters.smallest >= parameters.largest ||
      round_up(parameters.smallest, stride) >= round_down(parameters.largest, stride)) {
    throw InputError{
        fmt::format("in --footprint A:B, B must be larger than A by at least the stride, {}", size_text(stride))};
  }
  if (parameters.largest / stride > most_nodes) {
    throw InputError{
        fmt::format("a ring has at most {} nodes, so at this stride the footprint can be at most {}; widen "
                    "--stride to go further",
                    number_text(most_nodes), size_text(most_nodes * stride))};
  }
  if (parameters.carveout && parameters.path == Path::shared)
    throw InputError{"--carveout does not go with --path shared, where the footprint itself decides the carve-out"};
}

void check(const Parameters& parameters, const Gpu& gpu) {
  if (const auto [limit, what] = largest_footprint(parameters.path, gpu); parameters.largest > limit)
    throw InputError{fmt::format("the footprint can be at most {}, which is the size of {}", size_text(limit), what)};
  const std::vector<Bytes>& carveouts = gpu.device().carveouts;
  if (!parameters.carveout || std::ranges::count(carveouts, *parameters.carveout) > 0) return;
  if (carveouts.empty()) throw InputError{"this GPU has no carve-out: its L1 and shared memory are separate"};
  throw InputError{"on this GPU --carveout must be " + list_text(transformed(carveouts, size_text), "or")};
}

Run run(Gpu& gpu, const Parameters& parameters, const ProbeOptions& options) {
  const auto sweep = [&](MeasureContext& context) { sweep_footprints(context, parameters); };
  const Experiment chase{.name = "chase", .summary = {}, .curves = {}, .figures = {}, .measure = sweep, .infer = {}};
  return measure(gpu, options, {&chase});
}

}  // namespace cacheprobe::experiments::custom_chase
