#include <fmt/format.h>

#include <algorithm>

#include "advice/check/boards.hpp"
#include "advice/check/limit.hpp"
#include "experiments/nominal.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::check::specified {
namespace {

constexpr int volta = 7;

// Healthy cards may be set well below their peak clock: published A100 curves were taken at 82% of it.
constexpr double usual_share_of_clock = 0.8;
constexpr double least_share_of_clock = 0.6;
// A T4's base clock is 585 of 1,590 MHz, and an L4's 795 of 2,040.
constexpr double base_share_of_clock = 0.35;

// An SM of an H100 reads 98% of its peak. From Volta on, DRAM reads 90% to 96% of its own: so do an H100 and an H200,
// an A100, a V100 and an RTX 4090 (github.com/krrishnarraj/clpeak), a T1000 (github.com/caps-tum/mt4g), and an RTX 3090
// and 5090 (github.com/Don-Chad/ninfer-3090/pull/17).
constexpr double least_share_of_peak = 0.7;

Limit share_of(double share, double peak, Unit unit, std::string_view what) {
  return {.bound = share * peak,
          .typical = peak,
          .source = fmt::format("{} of {}, {}", percent_text(share), what, quantity_text(peak, unit))};
}

// HBM has room of its own for ECC, and a desktop's GeForce comes with ECC off.
double least_share_of_dram(const Device& device) {
  // A GTX 1080 reads 74% (clpeak). No measurement gives what ECC on GDDR, a laptop's power saving or a CPU may take.
  constexpr double with_overheads = 0.6;
  const bool is_plain = device.compute_major >= volta && !is_integrated(device) && !is_laptop(device) &&
                        (has_hbm(device) || comes_in_variants(device));
  return is_plain ? least_share_of_peak : with_overheads;
}

bool has_known_rates(const Device& device) {
  return device.compute_major >= volta && device.compute_major <= newest_known_major;
}

double sm_width(bool is_full) { return is_full ? full_bytes_per_cycle : full_bytes_per_cycle / 2; }

double shared_width(const Device& device) { return sm_width(device.compute_capability() != "7.5"); }

// The clock is read between kernels. Where a card throttles, shared memory's rate shows the clock while they run.
double mhz_under_load(const Card& card) {
  const Device& device = card.device();
  const auto rate = card.table.value(experiments::bandwidth::read(experiments::shared::memory).name());
  if (!rate || !was_throttled(card) || !has_known_rates(device)) return card.clock_mhz();
  return std::min(card.clock_mhz(), 1e3 * *rate / (shared_width(device) * static_cast<double>(device.sm_count())));
}

// SMs on a slow clock cannot keep DRAM or the link busy, and under a power cap it may fall further while they try.
double share_kept_busy(const Card& card) {
  const double enough_mhz = (is_at_usual_cap(card) ? 1 : usual_share_of_clock) * card.device().peak_sm_clock_mhz;
  return enough_mhz > 0 ? std::min(1.0, mhz_under_load(card) / enough_mhz) : 1;
}

Limit dram_rate(const Card& card, const experiments::FigureKey& key, double share) {
  // What L2 keeps of the sweep adds a little to DRAM's rate.
  constexpr double most_share_of_peak = 1.05;
  const Device& device = card.device();
  if (device.mig_slice) return no_limit("a MIG slice has only a part of the memory system");
  if (is_jetson(device)) return no_limit("the driver misreports the memory that this GPU shares with the CPU");
  // A GB10's driver gives the rate of transfers: 8,533 MHz on 256 bits, for a documented 273 GB/s.
  const double mhz =
      is_integrated(device) ? device.peak_memory_clock_mhz / 2 : card.table.value(memory_clock_figure).value_or(0);
  const double peak = dram_peak(device, mhz);
  if (peak <= 0) return no_limit("the driver gives no memory clock or bus width");
  if (card.table.value(key.name()).value_or(0) > most_share_of_peak * peak) {
    return no_limit(fmt::format("it exceeds the driver's peak of {}, so the memory is overclocked or misreported",
                                quantity_text(peak, key.unit)));
  }
  return share_of(share * share_kept_busy(card), peak, key.unit, "the peak that the bus width and memory clock give");
}

// NVIDIA's GA102 whitepaper gives 128 bytes per cycle for its shared memory, and 64 for Turing's. Its L1 reads 64
// (github.com/YKTian-x2b/AmpereArchViaMicroBenchMark), and Ada and GeForce Blackwell are taken to do no worse.
Limit sm_rate(const Card& card, double width) {
  const Device& device = card.device();
  if (!has_known_rates(device))
    return no_limit("this release knows no rate for compute capability " + device.compute_capability());
  // The clock is read between kernels, and a power cap may lower it while they run.
  const double mhz = is_at_usual_cap(card) ? std::min(card.clock_mhz(), base_share_of_clock * device.peak_sm_clock_mhz)
                                           : card.clock_mhz();
  return share_of(least_share_of_peak, width * static_cast<double>(device.sm_count()) * mhz / 1e3,
                  Unit::gigabytes_per_second,
                  fmt::format("{} bytes per cycle on each of {} SMs", number_text(width), device.sm_count()));
}

}  // namespace

Limit sm_clock(const Card& card) {
  // Where NVML names a fault, no setting need be allowed for.
  constexpr double held_back_below = 0.9;
  const double peak = card.device().peak_sm_clock_mhz;
  if (peak <= 0) return no_limit("the driver gives no peak clock");
  double share = is_low_power(card) && !is_integrated(card.device()) ? base_share_of_clock : least_share_of_clock;
  if (was_held_back_by_fault(card)) share = held_back_below;
  Limit limit = share_of(share, peak, Unit::megahertz, "the driver's peak");
  limit.certain = !is_jetson(card.device());
  return limit;
}

Limit memory_clock(const Card& card) {
  // A GeForce lowers it a little for CUDA, and a laptop more. The next power state down about halves it.
  constexpr double least_share = 0.7;
  if (card.nvml().memory_clock_mhz <= 0) return no_limit("the run has only its peak, and no reading from NVML");
  return share_of(least_share, card.device().peak_memory_clock_mhz, Unit::megahertz, "the driver's peak");
}

Limit l2_capacity(const Card& card) {
  // An H200 shows 98% of the driver's size. This leaves room for the softer edges in published curves of other cards.
  constexpr double least_share = 0.7;
  if (card.device().mig_slice) return no_limit("the driver's size may not be that of a MIG slice");
  return share_of(least_share, card.device().l2_size.as_double(), Unit::bytes, "the driver's size");
}

Limit dram_read(const Card& card) {
  return dram_rate(card, experiments::bandwidth::dram_read, least_share_of_dram(card.device()));
}

Limit dram_write(const Card& card) {
  constexpr double write_allowance = 0.05;  // of the peak: an H200 writes that much slower than it reads
  return dram_rate(card, experiments::bandwidth::dram_write, least_share_of_dram(card.device()) - write_allowance);
}

Limit l1_capacity(const Card& card) {
  // Turing and Hopper keep 5 to 7 KiB of L1 back, and from Ampere on a carve-out of 0 takes 8 KiB.
  constexpr Bytes most_kept_back = 16_KiB;
  constexpr double least_share = 0.85;
  const std::vector<Bytes>& carveouts = card.device().carveouts;
  if (carveouts.empty()) return no_limit("before Volta, a thread may see only a part of the documented L1");
  const std::optional<double> size = card.table.value(experiments::nominal::l1_size.name());
  if (!size) return no_limit("this release does not know its documented size");
  return share_of(least_share, std::max(0.0, *size - (carveouts.front() + most_kept_back).as_double()), Unit::bytes,
                  "what NVIDIA's documented size leaves for data");
}

Limit l1_read(const Card& card) {
  const Device& device = card.device();
  return sm_rate(
      card, sm_width(device.compute_major < newest_known_major && device.compute_minor == 0 && !is_integrated(device)));
}

Limit shared_read(const Card& card) { return sm_rate(card, shared_width(card.device())); }

Limit slowest_sm(const Card& card) {
  // On Hopper the furthest SM takes 8% longer. Other chips have not been measured, and may spread far more.
  constexpr double widest_spread = 1.6;
  return share_of(widest_spread, card.usual_sm_latency, Unit::cycles, "the latency of the card's faster SMs");
}

Limit host_read(const Card& card) {
  // An H100 reads 73% to 81% of its link's rate.
  constexpr double least_share_of_link = 0.5;
  // Many slots are wired with half their lanes, so half the link is no fault. A laptop may have fewer still.
  constexpr double least_share_of_full_link = 0.3;
  const NvmlReport& nvml = card.nvml();
  const double rate = link_rate(nvml.link_generation, nvml.link_width);
  const double full = is_laptop(card.device()) ? 0 : link_rate(nvml.max_link_generation, nvml.max_link_width);
  if (card.device().mig_slice) return no_limit("MIG slices share the link");
  if (rate <= 0) return no_limit("the run has no PCIe link from NVML");
  const double busy = share_kept_busy(card);
  if (least_share_of_full_link * full > least_share_of_link * rate)
    return share_of(busy * least_share_of_full_link, full, Unit::gigabytes_per_second, "the full link's rate");
  return share_of(busy * least_share_of_link, rate, Unit::gigabytes_per_second, "the link's rate");
}

}  // namespace cacheprobe::check::specified
