// Bounds that hold for a model that was never recorded. docs/check.md gives the measurements behind them.

#include <fmt/format.h>

#include "advice/check/bounds.hpp"
#include "advice/check/peaks.hpp"
#include "analysis/compare/compare.hpp"
#include "experiments/nominal.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::check {
namespace {

constexpr Basis specified = Basis::specification;
constexpr int volta = 7;

// From Volta on, cards read 90% to 96% of the peak, and an SM of an H100 98% of its own.
constexpr double least_share_of_peak = 0.7;
// A GTX 1080 reads 74%. On GDDR, ECC takes a part of the bandwidth, and a run does not say whether it was on.
constexpr double least_share_with_overheads = 0.6;
// Writes are slower than reads: by 5% of the peak on an H200.
constexpr double write_allowance = 0.05;
// What L2 keeps of the sweep adds a little to DRAM's rate.
constexpr double most_share_of_peak = 1.05;
// Data-centre cards may be set well below their peak clock: published A100 curves were taken at 82% of it.
constexpr double least_share_of_clock = 0.6;
// An H200 shows 98% of the driver's size. This leaves room for the softer edges in published curves of other cards.
constexpr double least_share_of_l2 = 0.7;
constexpr double most_share_of_size = 1.25;
// Turing and Hopper keep 5 to 7 KiB of L1 back, and from Ampere on a carve-out of 0 takes 8 KiB.
constexpr Bytes most_l1_kept_back = 16_KiB;
constexpr double least_share_of_l1 = 0.85;

Finding sm_clock(const Table& table) {
  const double peak = table.device.peak_sm_clock_mhz;
  if (is_integrated(table.device)) return not_checked(specified, sm_clock_figure, "it depends on the power mode");
  if (peak <= 0) return not_checked(specified, sm_clock_figure, "the driver gives no peak clock");
  return hold_to(table, sm_clock_figure, specified,
                 {.least = least_share_of_clock * peak,
                  .source = fmt::format("{} of the driver's peak, {}", percent_text(least_share_of_clock),
                                        quantity_text(peak, Unit::megahertz))});
}

// HBM has room of its own for ECC, and a GeForce comes with ECC off.
bool reaches_dram_peak(const Device& device) {
  constexpr int narrowest_hbm_bus = 1024;
  return device.compute_major >= volta &&
         (device.memory_bus_bits >= narrowest_hbm_bus || device.name.find("GeForce") != std::string::npos);
}

Finding dram_bandwidth(const Table& table, const std::string& name, double share) {
  if (const std::string why = why_no_dram_peak(table.device); !why.empty()) return not_checked(specified, name, why);
  const double peak = dram_peak(table.device);
  const std::string peak_text = quantity_text(peak, Unit::gigabytes_per_second);
  if (table.value(name).value_or(0) > most_share_of_peak * peak) {
    return not_checked(
        specified, name,
        fmt::format("it exceeds the driver's peak of {}, so the memory is overclocked or misreported", peak_text));
  }
  return hold_to(
      table, name, specified,
      {.least = share * peak,
       .source = fmt::format("{} of the {} that the bus width and memory clock give", percent_text(share), peak_text)});
}

Finding sm_bandwidth(const Run& run, const Table& table, const experiments::Cache& cache) {
  const Device& device = table.device;
  const std::string name = experiments::bandwidth::read(cache).name();
  if (device.compute_major < volta || device.compute_major > newest_known_major) {
    return not_checked(specified, name,
                       "this release knows no rate for compute capability " + device.compute_capability());
  }
  // Turing's path is half as wide. Outside the data-centre chips, L1 is not known to use more than half either.
  const bool data_centre =
      device.compute_major < newest_known_major && device.compute_minor == 0 && !is_integrated(device);
  const bool full_width = cache.path == Path::shared ? device.compute_capability() != "7.5" : data_centre;
  const double width = full_width ? full_bytes_per_cycle : full_bytes_per_cycle / 2;
  return hold_to(table, name, specified,
                 {.least = least_share_of_peak * width * one_byte_per_cycle(run),
                  .source = fmt::format("{} of {} bytes per cycle on each of {} SMs", percent_text(least_share_of_peak),
                                        number_text(width), device.sm_count())});
}

Finding l2_capacity(const Table& table) {
  const std::string name = experiments::l2::cache.capacity().name();
  const Bytes size = table.device.l2_size;
  if (table.device.mig_slice) return not_checked(specified, name, "the driver's size may not be that of a MIG slice");
  return hold_to(table, name, specified,
                 {least_share_of_l2 * size.as_double(), most_share_of_size * size.as_double(),
                  "the driver gives " + size_text(size)});
}

Finding l1_capacity(const Table& table, const std::string& name, Bytes carveout) {
  const Figure* nominal = table.find(experiments::nominal::l1_size.name());
  if (nominal == nullptr || !nominal->has_value()) {
    return not_checked(specified, name, nominal == nullptr ? "no size is documented" : nominal->reason);
  }
  const double room = nominal->value - carveout.as_double();
  return hold_to(table, name, specified,
                 {std::max(0.0, least_share_of_l1 * (room - most_l1_kept_back.as_double())), most_share_of_size * room,
                  fmt::format("NVIDIA documents {}, less {} of shared memory",
                              quantity_text(nominal->value, Unit::bytes), size_text(carveout))});
}

}  // namespace

std::vector<Finding> against_specification(const Run& run, const Table& table) {
  using namespace experiments;
  const double read_share = reaches_dram_peak(table.device) ? least_share_of_peak : least_share_with_overheads;
  std::vector<Finding> findings{sm_clock(table),
                                dram_bandwidth(table, bandwidth::dram_read.name(), read_share),
                                dram_bandwidth(table, bandwidth::dram_write.name(), read_share - write_allowance),
                                sm_bandwidth(run, table, l1::cache),
                                sm_bandwidth(run, table, shared::memory),
                                l2_capacity(table)};
  const std::vector<Bytes>& sizes = table.device.carveouts;
  const std::string whole_l1 = l1::cache.capacity().name();
  findings.push_back(sizes.empty() ? not_checked(specified, whole_l1,
                                                 "before Volta, a thread may see only a part of the documented L1")
                                   : l1_capacity(table, whole_l1, sizes.front()));
  for (const Bytes size : sizes) findings.push_back(l1_capacity(table, carveouts::l1_capacity(size).name(), size));
  return findings;
}

}  // namespace cacheprobe::check
