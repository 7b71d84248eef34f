#include "tests/support/accuracy_score.hpp"

#include <array>
#include <cmath>

#include "wording/text.hpp"

namespace cacheprobe::sim {
namespace {

constexpr double close_share = 0.03;
constexpr double wrong_share = 0.15;
constexpr double rounding_share = 1e-9;

// A model without the feature has no truth for these, and any measured value is wrong.
constexpr std::array optional_figures{"l2.near_capacity", "l2.far_latency", "tlb.reach", "tlb_l1.reach",
                                      "persisting.max_retained"};

bool is_width(const std::string& name) {
  // The constant L1.5 is seen only through the constant L1, so its widths need only not be wrong.
  if (name.starts_with("constant_l15.")) return false;
  return name.ends_with(".line") || name.ends_with(".sector") || name.ends_with(".fetch");
}

std::string describe(const Figure& figure) {
  if (!figure.has_value()) return "has no value (" + figure.reason + ")";
  if (figure.status == Status::at_least) return "is at least " + number_text(figure.value, 2);
  return "is " + number_text(figure.value, 2) + " [" + number_text(figure.interval.low, 2) + ", " +
         number_text(figure.interval.high, 2) + "]";
}

void count(Goal& goal, bool passed, const std::string& finding) {
  if (passed) {
    ++goal.tally.passed;
  } else {
    goal.tally.failures.push_back(finding);
  }
}

}  // namespace

void Score::add(const Table& table, const std::map<std::string, double>& truth) {
  const Figure absent = Figure::unresolved("not in the table");
  for (const auto& [name, right] : truth) {
    const Figure& figure = table.figures.contains(name) ? table.figures.at(name) : absent;
    const std::string finding =
        table.device.name + ": " + name + " " + describe(figure) + ", truth " + number_text(right, 2);
    const bool measured = figure.status == Status::measured;
    const double error = figure.value == right ? 0 : figure.value / right - 1;
    const bool capacity = name.ends_with("capacity");

    if (is_width(name)) count(widths, measured && figure.value == right, finding);
    if (capacity) count(capacities, measured && std::abs(error) <= close_share, finding);
    if (measured && (capacity || name.ends_with("latency"))) {
      count(intervals, figure.interval.overlaps({right * (1 - rounding_share), right * (1 + rounding_share)}), finding);
    }
    if (measured) count(never_wrong, std::abs(error) <= wrong_share, finding);
    if (figure.status == Status::at_least) count(never_wrong, error <= wrong_share, finding);
  }
  for (const char* name : optional_figures) {
    const Figure* figure = table.find(name);
    if (truth.contains(name) || figure == nullptr || figure->status != Status::measured) continue;
    count(never_wrong, false, table.device.name + ": " + name + " " + describe(*figure) + ", but there is none");
  }
}

}  // namespace cacheprobe::sim
