#include "tuning/table/benchmark.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "analysis/transformed.hpp"
#include "cacheprobe/errors.hpp"
#include "probes/health/gpu_state.hpp"
#include "probes/lookups/lookup_shape.hpp"
#include "probes/lookups/obstacles.hpp"
#include "tuning/search/search.hpp"
#include "wording/series_names.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

using tuning::Candidate;

// By how much of a program must change, and last the control. Not constant_uniform: that is `constant` at a uniform
// index.
constexpr std::array placements{Placement::global,        Placement::read_only,  Placement::constant,
                                Placement::parameter,     Placement::annotated,  Placement::shared,
                                Placement::shared_padded, Placement::registers,  Placement::persisting,
                                Placement::texture,       Placement::texture_2d, Placement::none};
constexpr std::array stream_loads{Hint::plain, Hint::cs, Hint::cg};

enum TableChoice : std::uint8_t { placement_choice, load_choice, store_choice, set_aside_choice };

// Nanoseconds, for setting up a variant, beside filling its table and stream.
constexpr double call_overhead = 0.5e6;

// These times are of the lookups alone, and a real kernel keeps little of a small difference: 3% to 13% from
// annotated_ptr here became 1% in examples/flat_field.cu.
constexpr double stand_in_tie = 1.05;
constexpr double stand_in_gain = 1.10;

// No hint makes up this factor: it can at best turn a miss to DRAM into a hit in L2.
constexpr double most_gain_from_hints = 8;

// If the control takes this share of a placement's time, the table's loads are the smaller part of it.
constexpr double near_control_share = 0.7;

// With no stream, a table below this share of L2 stays there unaided.
constexpr double safe_l2_share = 0.25;

// A list is the whole of a launch's lookups. But a table that stays in the SM is as warm the next time round, and
// going round again gives a better timing.
double wanted_batches(const Job& job, const Device& device, double most) {
  const Lookups& lookups = job.lookups;
  const auto batches = [](double count) { return std::max(1.0, std::ceil(count / lookups_per_batch)); };
  const std::uint64_t elements = lookups.table / lookups.element;
  if (job.reuse) return batches(static_cast<double>(elements) * *job.reuse);
  return lookups.indices.count > 0 && !stays_on_chip(lookups, device) ? batches(lookups.indices.count) : most;
}

// A benchmark with its lookups sized for this GPU, and no candidate yet.
Benchmark plan_benchmark(const Gpu& gpu, const Job& job) {
  check_job(job);
  Benchmark benchmark{.device = gpu.device(), .job = job, .lookups = job.lookups};
  Lookups& lookups = benchmark.lookups;
  if (lookups.shared_in_use > benchmark.device.shared_per_block) {
    throw InputError{"--shared-in-use takes at most " + size_text(benchmark.device.shared_per_block) +
                     ", which is all that a block can have on this GPU"};
  }
  const auto most = static_cast<double>(most_batches(lookups, benchmark.device.sm_count()));
  double wanted = wanted_batches(job, benchmark.device, most);
  // Where the index is uniform, all of a block's warps do the same batch.
  if (lookups.index != IndexKind::lane) wanted = std::ceil(wanted / block_warps) * block_warps;
  lookups.batches = static_cast<std::uint32_t>(std::min(wanted, most));
  benchmark.share = lookups.batches / wanted;
  lookups.stream_in = round_up(scaled(lookups.stream_in, benchmark.share), widest_load);
  lookups.stream_out = round_up(scaled(lookups.stream_out, benchmark.share), widest_load);
  if (memory_needed(lookups) > gpu.memory()) {
    throw InputError{"the table and streams need " + size_text(memory_needed(lookups)) + ", but the GPU can spare " +
                     size_text(gpu.memory()) + "; make them smaller, or end other programs that use it"};
  }
  return benchmark;
}

// The set-asides, as granted, that could serve the table better than the default does.
std::vector<Bytes> set_asides_worth_trying(Gpu& gpu, const Lookups& lookups) {
  const Device& device = gpu.device();
  const Bytes table = held_size(lookups);
  const bool threatened = lookups.has_stream() || table > scaled(device.l2_size, safe_l2_share);
  std::vector<Bytes> grants;
  if (!threatened || !device.no_set_aside_reason.empty()) return grants;
  // A set-aside protects a little less than its size, so try one with room to spare as well.
  for (const Bytes request : {table, 2 * table}) {
    const Bytes grant = gpu.granted_set_aside(std::min(request, device.max_set_aside));
    if (grant != device.default_set_aside && (grants.empty() || grant != grants.back())) grants.push_back(grant);
  }
  return grants;
}

class TableSubject final : public tuning::Subject {
 public:
  TableSubject(Gpu& gpu, const Benchmark& benchmark) : gpu_(&gpu), benchmark_(&benchmark) {}

  [[nodiscard]] std::vector<tuning::Choice> choices() const override {
    std::vector<tuning::Choice> all{
        {"table"}, {"loads", {{"plain"}}, true}, {"stores", {{"plain"}}, true}, {"set-aside", {{"default"}}, true}};
    for (int effort = 0; const Placement placement : placements) {
      all[placement_choice].options.push_back(
          {.name = name_of(placement), .effort = effort++, .yardstick = placement == Placement::none});
    }
    if (benchmark_->lookups.stream_in > 0_B) all[load_choice].options = {{"plain"}, {"cs loads"}, {"cg loads"}};
    if (benchmark_->lookups.stream_out > 0_B) all[store_choice].options.push_back({"cs stores"});
    for (const Bytes size : benchmark_->set_asides) {
      all[set_aside_choice].options.push_back({.name = size_text(size) + " set aside", .alone = false});
    }
    return all;
  }

  // With CUDA's start, a benchmark ends within two seconds. The GPU's timer may step by a microsecond.
  [[nodiscard]] tuning::Plan plan() const override {
    return {.resolution = 1000,
            .tie = stand_in_tie,
            .worthwhile = stand_in_gain,
            .combining_budget = 400e6,
            .finals_budget = 300e6,
            .most_budget_growth = 1};
  }

  [[nodiscard]] std::string obstacle(const Candidate& candidate) const override {
    const Variant variant = benchmark_->variant_of(candidate);
    if (variant.set_aside && !persists(variant.placement)) return "no line persists";
    return variant.placement == Placement::none ? ""
                                                : why_not(variant.placement, benchmark_->lookups, benchmark_->device);
  }

  // Every setting with every placement that has hope. The placements take turns, in case time runs out.
  [[nodiscard]] std::vector<Candidate> combinations(std::span<const tuning::Entry> singles) const override {
    std::vector<const tuning::Entry*> timed;
    double lead = singles.front().time();
    for (const tuning::Entry& single : singles) {
      if (single.fate != tuning::Fate::timed) continue;
      timed.push_back(&single);
      if (!single.yardstick) lead = std::min(lead, single.time());
    }
    const std::vector<tuning::Choice> offered = choices();
    std::vector<Candidate> all;
    for (const auto& [load, store] : {std::pair{0U, 0U}, {1U, 1U}, {1U, 0U}, {0U, 1U}, {2U, 0U}}) {
      if (load >= offered[load_choice].options.size() || store >= offered[store_choice].options.size()) continue;
      for (const tuning::Entry* single : timed) {
        if (single->time() > most_gain_from_hints * lead) continue;
        for (std::size_t set_aside = 0; set_aside <= benchmark_->set_asides.size(); ++set_aside) {
          all.push_back({single->candidate[placement_choice], load, store, set_aside});
        }
      }
    }
    return all;
  }

  tuning::Outcome check(const Candidate& candidate) override {
    try {
      return time(candidate, tuning::Condition::warm, 1);
    } catch (const std::runtime_error& error) {
      // The others may lack something of their own, such as memory for an array. These cannot.
      const Placement placement = benchmark_->variant_of(candidate).placement;
      if (placement == Placement::global || placement == Placement::none) throw;
      return {tuning::Fate::failed, error.what()};
    }
  }

  // Each launch's checksum is checked.
  tuning::Outcome time(const Candidate& candidate, tuning::Condition /*condition*/, int samples) override {
    const auto times = gpu_->time_lookups(benchmark_->lookups, benchmark_->variant_of(candidate), samples);
    tuning::Outcome outcome{.times = transformed(times, &Nanoseconds::count)};
    // Filling and warming up each take about as long as a launch.
    spent_ += call_overhead + (samples + 2) * std::ranges::min(outcome.times);
    return outcome;
  }

  [[nodiscard]] double spent() const override { return spent_; }

 private:
  Gpu* gpu_;
  const Benchmark* benchmark_;
  double spent_ = 0;
};

}  // namespace

Variant Benchmark::variant_of(const Candidate& candidate) const {
  const std::size_t set_aside = candidate[set_aside_choice];
  return {placements.at(candidate[placement_choice]), stream_loads.at(candidate[load_choice]),
          candidate[store_choice] == 0 ? Hint::store : Hint::store_cs,
          set_aside == 0 ? std::nullopt : std::optional{set_asides.at(set_aside - 1)}};
}

std::optional<tuning::Entry> Benchmark::standing(Placement placement) const {
  for (const tuning::Row& row : ranking.rows()) {
    if (row.entry.fate == tuning::Fate::timed && variant_of(row.entry.candidate).placement == placement)
      return row.entry;
  }
  return std::nullopt;
}

bool Benchmark::near_control(const tuning::Entry& entry) const {
  double control = std::numeric_limits<double>::infinity();
  for (const tuning::Entry& other : ranking.entries) {
    if (other.yardstick) control = std::min(control, other.timings.front().interval.high);
  }
  return !entry.yardstick && control >= near_control_share * entry.time();
}

Benchmark run_benchmark(Gpu& gpu, const Job& job) {
  Benchmark benchmark = plan_benchmark(gpu, job);
  probes::warm_up(gpu);
  const Health health = probes::look_at(gpu);
  benchmark.disturbed = probes::busy(health);
  benchmark.shared_at_once = health.shared_at_once;
  benchmark.set_asides = set_asides_worth_trying(gpu, benchmark.lookups);
  TableSubject subject{gpu, benchmark};
  benchmark.ranking = tuning::search(subject);
  return benchmark;
}

}  // namespace cacheprobe
