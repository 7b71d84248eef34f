#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "analysis/compare/compare.hpp"
#include "analysis/compare/models.hpp"
#include "wording/figures.hpp"

namespace cacheprobe {
namespace {

// The fewest runs among which one can be odd and the rest still show a spread.
constexpr std::size_t smallest_fleet = 4;
// Healthy H100s differ by up to 7% in a rate, so cards that are closer than this are alike.
constexpr double measured_tolerance = 0.1;
// The driver's figures have no noise, but for the memory that each of its releases keeps back.
constexpr double reported_tolerance = 0.01;
// Near zero a ratio says nothing: one cycle is no different from two.
constexpr double least_cycles = 3;
// Hundreds of figures on hundreds of cards reach four standard deviations by chance. Six is nine median deviations.
constexpr double median_deviations = 9;
// A run may leave the odd figure unresolved. One that lacks this share of them was cut short or disturbed.
constexpr double most_figures_lacking = 0.1;

// A faulty card may show as a size or latency that cannot be read from its curves, where this share of cards have it.
constexpr double nearly_all = 0.75;

using Sample = std::map<std::size_t, Figure>;  // one figure, by the index of its table

// Cards with fewer parts than most of their name are more likely to be faulty than another model, and are judged with
// the others. That holds for a single card, and for up to a quarter of them all.
bool is_small_minority(std::size_t cards, std::size_t others) { return cards == 1 || 3 * cards <= others; }

std::vector<std::vector<std::size_t>> by_model(std::span<const Table> tables) {
  const std::vector<Device> devices = devices_of(tables);
  std::vector<std::vector<std::size_t>> groups = group_by_model(devices);
  for (std::vector<std::size_t>& few : groups) {
    const Device& card = devices[few[0]];
    const auto whole = std::ranges::find_if(groups, [&](const auto& group) {
      return is_small_minority(few.size(), group.size()) && devices[group[0]].name == card.name &&
             looks_cut_down(card, devices[group[0]]);
    });
    if (whole == groups.end()) continue;
    whole->insert(whole->end(), few.begin(), few.end());
    few.clear();
  }
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  return groups;
}

double tolerance(const Figure& typical, double spread) {
  if (typical.status == Status::reported) return reported_tolerance * std::abs(typical.value);
  const double least = typical.unit == Unit::cycles ? least_cycles : 0;
  return std::max({measured_tolerance * std::abs(typical.value), least, median_deviations * spread});
}

// The median deviation; zero where the cards are too few to show one.
double spread_of(const Sample& sample) {
  if (sample.size() < smallest_fleet) return 0;
  std::vector<double> values;
  values.reserve(sample.size());
  for (const auto& entry : sample) values.push_back(entry.second.value);
  std::ranges::sort(values);
  const double middle = values[values.size() / 2];
  for (double& value : values) value = std::abs(value - middle);
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];  // the lower median: half the cards may be faulty
}

// A fault only makes a card worse, and may strike most cards of a node. So the typical card is the best of up to
// four, and of more the one a quarter of the way down. A doubtful figure sets no standard.
std::optional<std::size_t> typical_card(const Sample& sample, Worse worse, std::span<const Table> tables) {
  std::vector<std::pair<double, std::size_t>> best_first;
  for (const auto& [index, figure] : sample) {
    if (figure.value <= 0 || has_warning(figure)) continue;
    const double clock = std::max(tables[index].conditions.sm_clock_mhz, 1.0);
    best_first.emplace_back(worse == Worse::higher ? figure.value / clock : -figure.value, index);
  }
  if (best_first.empty()) return std::nullopt;
  std::ranges::sort(best_first);
  return best_first[(best_first.size() - 1) / 4].second;
}

using DeviationsByRun = std::map<std::size_t, std::vector<Deviation>>;
struct Deviations {
  DeviationsByRun worse{};
  DeviationsByRun better{};
};

bool is_main(const Figure& figure) { return figure.role == Role::main_capacity || figure.role == Role::main_latency; }

void judge(const std::string& name, const Sample& sample, std::span<const Table> tables,
           const std::vector<std::size_t>& members, Deviations& deviations) {
  const Worse worse = worse_way(sample.begin()->second);
  if (sample.size() < 2 || worse == Worse::neither) return;
  const std::optional<std::size_t> typical_index = typical_card(sample, worse, tables);
  if (!typical_index) return;
  const Figure& typical = sample.at(*typical_index);
  if (is_main(typical) && static_cast<double>(sample.size()) >= nearly_all * static_cast<double>(members.size())) {
    for (const std::size_t index : members) {
      if (!sample.contains(index)) deviations.worse[index].push_back({name, typical.unit, std::nullopt, typical.value});
    }
  }

  const double spread = spread_of(sample);
  const auto is_behind = [&](std::size_t card, std::size_t other) {
    const double value = sample.at(card).value;
    Figure standard = sample.at(other);
    if (worse == Worse::lower) return standard.value - value > tolerance(standard, spread);
    standard.value =
        latency_at_clock(standard.value, tables[other].conditions.sm_clock_mhz, tables[card].conditions.sm_clock_mhz);
    return value - standard.value > tolerance(standard, spread);
  };
  for (const auto& [index, figure] : sample) {
    if (range_of(figure).overlaps(range_of(typical))) continue;
    const Deviation deviation{name, figure.unit, figure.value, typical.value};
    if (figure.value <= 0 || is_behind(index, *typical_index)) {
      deviations.worse[index].push_back(deviation);
    } else if (is_behind(*typical_index, index)) {
      deviations.better[index].push_back(deviation);
    }
  }
}

void judge_model(std::span<const Table> tables, const std::vector<std::size_t>& members, Deviations& deviations) {
  std::map<std::string, Sample> samples;
  std::map<std::size_t, double> resolved;
  for (const std::size_t index : members) {
    for (const auto& [name, figure] : tables[index].figures) {
      if (figure.has_value()) samples[name].emplace(index, figure);
      resolved[index] += figure.has_value() ? 1 : 0;
    }
    // A throttled card takes as many cycles as any other.
    if (const Figure clock = sm_clock_of(tables[index]); clock.has_value())
      samples[sm_clock_figure].emplace(index, clock);
  }
  for (const auto& [name, sample] : samples) judge(name, sample, tables, members, deviations);

  std::vector<double> counts;
  counts.reserve(members.size());
  for (const std::size_t index : members) counts.push_back(resolved[index]);
  std::ranges::sort(counts);
  const double usual = counts[counts.size() / 2];
  for (const std::size_t index : members) {
    if (resolved[index] < (1 - most_figures_lacking) * usual) {
      deviations.worse[index].push_back({"run.resolved_figures", Unit::count, resolved[index], usual});
    }
  }
}

// A size or latency that only this card lacks outranks any that is merely off.
double relative_size(const Deviation& deviation) {
  if (!deviation.value) return std::numeric_limits<double>::infinity();
  return std::abs(*deviation.value - deviation.typical) /
         std::max(std::abs(*deviation.value), std::abs(deviation.typical));
}

std::vector<Outlier> largest_first(DeviationsByRun found) {
  std::vector<Outlier> outliers;
  for (auto& [index, deviations] : found) {
    std::ranges::sort(deviations, std::ranges::greater{}, relative_size);
    outliers.push_back({index, std::move(deviations)});
  }
  return outliers;
}

}  // namespace

bool is_fleet(std::span<const Table> tables) {
  return std::ranges::any_of(by_model(tables), [](const auto& members) { return members.size() >= smallest_fleet; });
}

Fleet find_outliers(std::span<const Table> tables) {
  Fleet fleet;
  Deviations deviations;
  for (const std::vector<std::size_t>& members : by_model(tables)) {
    if (members.size() == 1) fleet.alone.push_back(members[0]);
    judge_model(tables, members, deviations);
  }
  fleet.outliers = largest_first(std::move(deviations.worse));
  fleet.leaders = largest_first(std::move(deviations.better));
  return fleet;
}

}  // namespace cacheprobe
