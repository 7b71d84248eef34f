#include "formats/print/summary/overview.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "experiments/nominal.hpp"
#include "experiments/placement/persisting.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/fills.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/sizes/tlb.hpp"
#include "experiments/structure/gpcs.hpp"
#include "experiments/structure/l2_slices.hpp"
#include "experiments/throughput/gather.hpp"
#include "formats/print/summary/cache_levels.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

using namespace experiments;

constexpr std::string_view unresolved_mark = "?";
constexpr std::string_view unsupported_mark = "n/a";

std::string_view lead_of(const Figure& figure) {
  if (figure.status == Status::at_least) return ">= ";
  if (has_warning(figure)) return warning_mark;
  return figure.unit == Unit::bytes && is_loose(figure) ? "about " : "";
}

// Sizes carry their unit; the other columns have it in their title.
Overview::Entry entry(const Table& table, const std::string& name, double scale = 1) {
  const Figure* figure = table.find(name);
  if (figure == nullptr || scale == 0) return {};
  if (!figure->has_value()) {
    return {std::string(figure->status == Status::unresolved ? unresolved_mark : unsupported_mark), name};
  }
  const auto text = [&](double value) {
    return quantity_text(scale * value, figure->unit == Unit::bytes ? Unit::bytes : Unit::count);
  };
  const std::string lead{lead_of(*figure)};
  if (figure->status != Status::measured) return {lead + text(figure->value), name};
  return {lead + text(figure->value), name, text(figure->interval.low), text(figure->interval.high)};
}

Overview::Part caches_part(const Table& table) {
  Overview::Part part{.columns = {"Cache", "Usable", "Nominal", "Line", "Sector", "Cycles", "ns", "Read GB/s"}};
  for (const CacheLevel& level : cache_levels(table)) {
    const Overview::Row row{{level.name == shared::memory.title ? "Shared" : std::string{level.name}},
                            entry(table, level.capacity),
                            entry(table, level.nominal_size),
                            entry(table, level.line),
                            entry(table, level.sector),
                            entry(table, level.latency),
                            entry(table, level.latency, table.cycle_time(level.latency).count),
                            entry(table, level.read_bandwidth)};
    if (std::ranges::any_of(row, [](const auto& cell) { return !cell.figure.empty(); })) part.rows.push_back(row);
  }
  return part;
}

// A cache's size promises more than most kernels get. Each row names the use for which its size holds.
Overview::Part plan_part(const Table& table) {
  Overview::Part part{.columns = {"Plan on", "Size", "Read GB/s"}};
  const auto add = [&](std::string use, const FigureKey& size, const std::string& rate = "") {
    if (table.valued(size.name()) == nullptr) return;
    const bool has_rate = table.valued(rate) != nullptr;
    part.rows.push_back({{std::move(use)}, entry(table, size.name()), entry(table, has_rate ? rate : "")});
  };
  add("L2 for a table that all SMs read, at best", l2_for_all_sms(table), gather::read_bandwidth.name());
  add("L2 for that table beside a 1:1 stream", gather::capacity_beside_stream);
  add("L2 for that table if the stream uses __ldcs, __stcs", gather::capacity_beside_evict_first);
  add("L2 for persisting data, at the largest set-aside", persisting::max_retained);
  if (const std::vector<Bytes>& all = table.device.carveouts; all.size() > 1)
    add("L1 beside " + size_text(all.back()) + " of shared memory", carveouts::l1_capacity(all.back()));
  add("Constant memory in one module", nominal::constant_bank);
  if (std::ranges::all_of(part.rows, [](const Overview::Row& row) { return row.back().text.empty(); })) {
    part.columns.pop_back();
    for (Overview::Row& row : part.rows) row.pop_back();
  }
  return part;
}

std::string title(const Device& device) {
  return fmt::format("{} ({}compute capability {}, {} SMs)", device.name,
                     device.mig_slice ? "a MIG slice, not the whole GPU; " : "", device.compute_capability(),
                     device.sm_count());
}

std::string conditions_line(const Table& table) {
  const Conditions& conditions = table.conditions;
  const Software& software = table.software;
  return fmt::format("Measured {} at {} MHz in {} s{}; {}{}, CUDA {}", date_text(conditions),
                     number_text(conditions.sm_clock_mhz), number_text(conditions.seconds, 1),
                     conditions.serial ? ", serially" : "", software.kernel_arch,
                     software.through_ptx ? " through PTX" : "", software.toolkit);
}

// For figures that fit none of the summary's columns. Adds their cautions.
std::string other_figures(const Table& table, Cautions& cautions) {
  std::vector<std::string> phrases;
  for (const auto& [key, wording] : {std::pair<FigureKey, const char*>{gpcs::count, "{} GPCs"},
                                     {l2_slices::count, "{} L2 slices"},
                                     {fills::dram_fetch, "{} per DRAM fetch"},
                                     {tlb::reach, "a TLB reach of {}"}}) {
    const Figure* figure = table.valued(key.name());
    if (figure != nullptr) phrases.push_back(fmt::format(fmt::runtime(wording), figure_text(*figure)));
    cautions.add(figure);
  }
  return fmt::to_string(fmt::join(phrases, ", "));
}

std::vector<std::string> overview_notes(const Table& table, Cautions& cautions) {
  std::vector<std::string> notes;
  if (table.valued(gather::capacity_beside_stream.name()) != nullptr) {
    notes.emplace_back(
        "A 1:1 stream moves one byte, in or out, for each byte read from the table. Beside it, a larger table slows "
        "the kernel by over 5%.");
  }
  const Figure* retained = table.find(persisting::max_retained.name());
  if (retained != nullptr && retained->status == Status::unsupported) {
    notes.push_back(fmt::format("Persisting L2 is unsupported: {}.", retained->reason));
  }
  if (table.valued(nominal::l1_size.name()) != nullptr) {
    notes.push_back(fmt::format("L1's nominal size is NVIDIA's documented one{}.",
                                table.device.carveouts.empty() ? "" : ", and includes shared memory"));
  }
  if (const std::string others = other_figures(table, cautions); !others.empty())
    notes.push_back("Also: " + others + ".");
  return notes;
}

std::string legend(const Overview::Part& caches) {
  const auto shows = [&](std::string_view mark) {
    return std::ranges::any_of(
        caches.rows, [&](const auto& row) { return std::ranges::count(row, mark, &Overview::Entry::text) > 0; });
  };
  return fmt::format("Usable is where latency starts to climb.{}{}", shows(unresolved_mark) ? " ?: unresolved." : "",
                     shows(unsupported_mark) ? " n/a: unsupported." : "");
}

}  // namespace

Overview overview(const Table& table) {
  Cautions cautions;
  Overview summary{.title = title(table.device),
                   .conditions = conditions_line(table),
                   .parts = {caches_part(table)},
                   .notes = overview_notes(table, cautions),
                   .warnings = table.conditions.warnings};
  if (Overview::Part plan = plan_part(table); !plan.rows.empty()) summary.parts.push_back(std::move(plan));
  for (const Overview::Part& part : summary.parts) {
    for (const Overview::Row& row : part.rows) {
      for (const Overview::Entry& cell : row) cautions.add(table.find(cell.figure));
    }
  }
  summary.notes.push_back(legend(summary.parts.front()));
  if (!cautions.warning().empty()) summary.warnings.push_back(cautions.warning());
  if (table.conditions.partial) summary.warnings.emplace_back("this run is partial: not every experiment finished");
  return summary;
}

}  // namespace cacheprobe
