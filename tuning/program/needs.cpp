#include "tuning/program/needs.hpp"

#include <fmt/format.h>

#include "cacheprobe/curve.hpp"
#include "tuning/program/changes.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe::tune {
namespace {

constexpr double harmless = 1.05;
// Fewer requests for each sector than this leave a cache nothing to save.
constexpr double least_rereading = 1.05;
// With fewer than this, a kernel may lose more by its writes in flight than by its rereads.
constexpr double clear_rereading = 2;
// A reread that misses L2 costs at most about this many times a sector of a stream, so few cannot explain a large loss.
constexpr double scattered_cost = 3;
constexpr std::uint64_t l2_steps = 10;
constexpr double least_l2_range = 1.2;
// Each step's time is the median of this many passes over all steps, so that a drift does not look like a need. A
// kernel of over this many nanoseconds gets one.
constexpr int sweep_passes = 3;
constexpr double longest_repeated = 20e6;
// Within this factor of DRAM's time, the rest is starting and ending.
constexpr double bound_by_dram = 1.2;

template <class Time>
void time_steps(std::vector<Step>& steps, double Step::* result, double rough, Time time) {
  std::vector<std::vector<double>> times(steps.size());
  for (int pass = 0; pass < (rough > longest_repeated ? 1 : sweep_passes); ++pass) {
    for (std::size_t i = 0; i < steps.size(); ++i) times[i].push_back(time(steps[i]));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i].*result = median(times[i]);
}

// Local memory goes through both caches too, and is not recorded.
bool has_unseen_traffic(const Study& study) { return !study.touched || study.card.local_per_thread > 0; }

// None without PTX.
std::optional<replay::Variant> bypassing_variant(const Study& study, replay::Replay& replay, PtxFiles& files) {
  std::vector<Change> changes;
  for (const Buffer& buffer : study.buffers) {
    if (const auto hinting = study.code ? bypassing_l1(study, buffer) : std::nullopt)
      changes.push_back({.what = *hinting});
  }
  std::optional<ptx::Draft> draft;
  replay::Variant variant = apply(changes, study, draft);
  if (!draft) return std::nullopt;
  variant.ptx = files.save(*draft);
  return replay.assemble({variant.ptx}).front().empty() ? std::optional{variant} : std::nullopt;
}

// A smaller carve-out than its blocks need would cost the kernel blocks, and not give it L1.
Sweep sweep_l1(const Study& study, double rough, replay::Replay& replay, PtxFiles& files) {
  const replay::Card& card = study.card;
  const std::uint64_t own =
      card.blocks_per_sm * (card.static_shared + study.launch.dynamic_shared + card.reserved_shared);
  Sweep sweep;
  for (const std::uint64_t carveout : card.carveouts) {
    if (carveout >= own) sweep.steps.push_back({carveout, replay.l1_left(percent_for(carveout, card))});
  }
  if (sweep.steps.size() < 2) return {};
  const auto time_of = [&](replay::Variant variant) {
    return [&, variant](const Step& step) mutable {
      variant.carveout = percent_for(step.taken, card);
      return replay.time(variant, {}).front();
    };
  };
  time_steps(sweep.steps, &Step::time, rough, time_of(study.baseline));
  if (&sweep.least_harmless() == &sweep.steps.back()) return sweep;
  // Loads in flight hold lines of L1 too. If the kernel is as fast with loads that never hit, that is all it loses.
  if (const auto bypassing = bypassing_variant(study, replay, files)) {
    time_steps(sweep.steps, &Step::bypassing_time, rough, time_of(*bypassing));
    sweep.reuse = sweep.steps.front().bypassing_time > harmless * sweep.steps.front().time ? Reuse::some : Reuse::none;
  }
  if (study.reuse() < least_rereading) sweep.reuse = Reuse::none;
  if (sweep.reuse == Reuse::none && has_unseen_traffic(study)) sweep.reuse = Reuse::unknown;
  return sweep;
}

// L2 is flushed, or what one launch left for the next would count as a need.
Sweep sweep_l2(const Study& study, double rough, double bytes_per_ns, replay::Replay& replay) {
  Sweep sweep;
  for (std::uint64_t i = 0; i <= l2_steps && study.card.max_set_aside > 0; ++i) {
    const std::uint64_t taken = study.card.max_set_aside * i / l2_steps;
    const std::uint64_t left = replay.l2_left(taken);
    if (sweep.steps.empty() || left < sweep.steps.back().left) sweep.steps.push_back({taken, left});
  }
  // Under MPS, the set-aside does not move.
  if (sweep.steps.size() < 2 ||
      static_cast<double>(sweep.steps.front().left) < least_l2_range * static_cast<double>(sweep.steps.back().left))
    return {};
  replay::Variant variant = study.baseline;
  variant.window = {};
  time_steps(sweep.steps, &Step::time, rough,
             [&](const Step& step) { return replay.time(variant, {true, 1, step.taken}).front(); });
  sweep.stream_slowdown = bytes_per_ns / replay.dram_bytes_per_ns(sweep.steps.back().taken);
  if (has_unseen_traffic(study)) return sweep;
  const double reuse = study.overall_reuse();
  const double loss = sweep.steps.back().time / sweep.steps.front().time - 1;
  if (reuse >= clear_rereading) {
    sweep.reuse = Reuse::some;
  } else if (reuse < least_rereading || loss > scattered_cost * (reuse - 1)) {
    sweep.reuse = Reuse::none;
  }
  return sweep;
}

bool loses_like_a_stream(const Sweep& sweep) {
  return sweep.steps.back().time <= harmless * sweep.stream_slowdown * sweep.steps.front().time;
}

std::string loss_text(const Sweep& sweep) {
  const Step& last = sweep.steps.back();
  return fmt::format("with {} it takes {} as long", capacity_text(last.left),
                     times_text(last.time / sweep.steps.front().time));
}

}  // namespace

std::string capacity_text(std::uint64_t bytes) {
  const Bytes unit = bytes >= (1U << 20U) ? 1_MiB : 1_KiB;
  return size_text(round_down(Bytes{bytes} + unit / 2, unit));
}

const Step& Sweep::least_harmless() const {
  return *std::find_if(steps.rbegin(), steps.rend(),
                       [&](const Step& step) { return step.time <= harmless * steps.front().time; });
}

std::optional<std::uint64_t> Sweep::needed() const {
  if (steps.empty() || reuse == Reuse::none || &least_harmless() == &steps.back()) return std::nullopt;
  if (reuse == Reuse::unknown && loses_like_a_stream(*this)) return std::nullopt;
  return least_harmless().left;
}

Needs measure_needs(const Study& study, double time, replay::Replay& replay, PtxFiles& files) {
  const double bytes_per_ns = replay.dram_bytes_per_ns(0);
  Needs needs{sweep_l1(study, time, replay, files), sweep_l2(study, time, bytes_per_ns, replay), bytes_per_ns};
  if (study.touched) {
    // What it writes last may stay in L2.
    const std::uint64_t written = sector_size * study.touched->sectors_written;
    needs.dram_bytes = sector_size * study.touched->sectors_read + written - std::min(written, study.card.l2);
  }
  return needs;
}

std::string l1_text(const Sweep& sweep, const Study& study) {
  if (sweep.steps.empty()) {
    return study.card.carveouts.empty() ? "L1 cannot be taken away on this card."
                                        : "Its own shared memory leaves no L1 to take away.";
  }
  const Step& least = sweep.least_harmless();
  const std::uint64_t reserved = std::min(least.taken, study.card.reserved_shared * study.card.blocks_per_sm);
  const std::string room = least.taken == reserved ? "Any more shared memory costs time."
                                                   : "You can use up to " + capacity_text(least.taken - reserved) +
                                                         " of shared memory per SM at no cost.";
  if (&least == &sweep.steps.back())
    return fmt::format("It needs no more L1 than the least there can be, {}. {}", capacity_text(least.left), room);
  if (sweep.reuse == Reuse::none) {
    return fmt::format("It gains nothing from hits in L1, but below {} too few loads can be in flight: {}. {}",
                       capacity_text(least.left), loss_text(sweep), room);
  }
  return fmt::format("It needs {} of L1{}: {}. {}", capacity_text(least.left),
                     sweep.reuse == Reuse::some ? "" : ", for data that it reuses or for loads in flight",
                     loss_text(sweep), room);
}

std::string l2_text(const Sweep& sweep) {
  if (sweep.steps.empty()) return "L2 cannot be taken away here, since that needs a set-aside.";
  const Step& least = sweep.least_harmless();
  if (sweep.reuse == Reuse::none) {
    return "It reuses too little to need L2" +
           (&least == &sweep.steps.back()
                ? "."
                : ", though reads and writes in flight take lines too: " + loss_text(sweep) + ".");
  }
  if (&least == &sweep.steps.back())
    return "Less L2 costs it nothing, down to the least that can be tried, " + capacity_text(least.left) + ".";
  if (!sweep.needed())
    return "It shows no need for L2: " + loss_text(sweep) + ", but so does a stream that reuses nothing.";
  const char* const doubt =
      loses_like_a_stream(sweep)
          ? " A stream that reuses nothing loses as much there, so the cause may be too few lines for loads in flight."
      : sweep.reuse == Reuse::unknown ? " That may be for reads and writes in flight, and not for reuse."
                                      : "";
  return fmt::format("It needs {} {} of L2, counted as data that all SMs read: {}.{}",
                     &least == &sweep.steps.front() ? "all" : "about", capacity_text(least.left), loss_text(sweep),
                     doubt);
}

std::string dram_text(const Needs& needs, double flushed_time) {
  if (!needs.dram_bytes) return "";
  const double least = static_cast<double>(*needs.dram_bytes) / needs.dram_bytes_per_ns;
  const std::string lead = fmt::format(
      "Its {} need at least {} microseconds at this card's {} GB/s from DRAM, and with L2 flushed it takes {}",
      size_text(Bytes{*needs.dram_bytes}),
      number_text(least / 1e3, least < 1e3   ? 3
                               : least < 1e5 ? 1
                                             : 0),
      number_text(needs.dram_bytes_per_ns), number_text(flushed_time / 1e3, flushed_time < 1e5 ? 1 : 0));
  return lead + (flushed_time <= bound_by_dram * least ? ", so only moving fewer bytes can gain much." : ".");
}

}  // namespace cacheprobe::tune
