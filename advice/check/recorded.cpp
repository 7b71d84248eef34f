// Bounds from the catalogue's run of the same model.

#include <cmath>

#include "advice/check/bounds.hpp"
#include "analysis/compare/compare.hpp"
#include "analysis/compare/models.hpp"
#include "cacheprobe/analysis.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::check {
namespace {

// One run shows nothing of how healthy cards scatter. Two H100s differ by 3%, and makers' boards by more in their
// clocks.
constexpr double most_loss = 0.15;
// Some names cover cards with different memory, and on GDDR switching ECC on takes a sixteenth of it.
constexpr double same_memory = 0.05;

// Empty if it can.
std::string why_it_cannot_vouch(const Run& run, const std::optional<Run>& recorded) {
  if (!recorded) return "there is no recorded run of this model";
  const Device& other = recorded->device;
  if (run.curves == recorded->curves && run.device == other &&
      run.conditions.sm_clock_mhz == recorded->conditions.sm_clock_mhz) {
    return "this is the recorded run of its model, and it cannot vouch for itself";
  }
  if (std::abs(run.device.memory.as_double() - other.memory.as_double()) > same_memory * other.memory.as_double()) {
    return "the recorded card of this name has " + size_text(other.memory) + " of memory, and this one " +
           size_text(run.device.memory);
  }
  if (!same_hardware(run.device, other) && !looks_cut_down(run.device, other)) {
    return "the recorded card of this name is another model, with " + hardware_text(other, {&run.device, 1});
  }
  return "";
}

// At most 1, and 1 if either is unknown.
double share_of_recorded(double own, double recorded) { return own > 0 && own < recorded ? own / recorded : 1; }

// Laptops sell one model at several clocks, which the driver reports as their peaks. And a slow clock is one deviation,
// not one more for every cache that runs on it.
double expected_share(const std::string& name, Unit unit, const Table& table, const Table& standard) {
  if (name == sm_clock_figure)
    return share_of_recorded(table.device.peak_sm_clock_mhz, standard.device.peak_sm_clock_mhz);
  if (name == experiments::bandwidth::dram_read.name() || name == experiments::bandwidth::dram_write.name())
    return share_of_recorded(table.device.peak_memory_clock_mhz, standard.device.peak_memory_clock_mhz);
  if (unit != Unit::gigabytes_per_second) return 1;
  return share_of_recorded(table.conditions.sm_clock_mhz, standard.conditions.sm_clock_mhz);
}

Bounds bounds_from(const std::string& name, const Figure& figure, const Table& table, const Table& standard) {
  Bounds bounds{.source = "the recorded run has " + figure_text(figure)};
  if (figure.status == Status::reported) {
    bounds.least = figure.value;
    if (looks_cut_down(table.device, standard.device)) bounds.source += ", unless it is another model with this name";
  } else if (worse_way(figure) == Worse::higher) {
    bounds.most = (1 + most_loss) *
                  latency_at_clock(figure.value, standard.conditions.sm_clock_mhz, table.conditions.sm_clock_mhz);
  } else {
    const double value = figure.unit == Unit::bytes ? range_of(figure).low : figure.value;
    bounds.least = (1 - most_loss) * value * expected_share(name, figure.unit, table, standard);
  }
  return bounds;
}

}  // namespace

std::vector<Finding> against_recorded(const Run& run, const Table& table, const std::optional<Run>& recorded) {
  if (const std::string why = why_it_cannot_vouch(run, recorded); !recorded || !why.empty()) {
    return {not_checked(Basis::recorded_run, "", why)};
  }
  Table standard = analyse(*recorded);
  standard.figures[sm_clock_figure] = sm_clock_of(standard);
  std::vector<Finding> findings;
  for (const std::string& name : compared_figures()) {
    const Figure* figure = standard.valued(name);
    if (figure == nullptr) continue;
    findings.push_back(hold_to(table, name, Basis::recorded_run, bounds_from(name, *figure, table, standard)));
  }
  return findings;
}

}  // namespace cacheprobe::check
