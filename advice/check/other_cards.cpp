// Compares the cards of one model with each other.
#include <fmt/format.h>

#include <algorithm>

#include "advice/check/bounds.hpp"
#include "analysis/compare/compare.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::check {
namespace {

// Whether its figures are fit to be a standard for other cards.
bool is_sound(const CardReport& report) {
  return std::ranges::count(report.findings, Basis::run, &Finding::basis) == 0;
}

Table compared_part(const Table& table) {
  Table part{table.device, table.software, table.conditions};
  for (const std::string& name : compared_figures()) {
    if (const Figure* figure = table.valued(name)) part.figures.emplace(name, *figure);
  }
  return part;
}

Finding behind_others(const Deviation& deviation, const Table& table) {
  const Figure* figure = table.find(deviation.figure);
  const bool warned = figure != nullptr && has_warning(*figure);
  return {.result = warned ? Result::in_doubt : Result::deviates,
          .basis = Basis::other_cards,
          .figure = deviation.figure,
          .unit = deviation.unit,
          .value = deviation.value,
          .reason = fmt::format("{} is typical of the other cards{}", quantity_text(deviation.typical, deviation.unit),
                                warned ? "; but " + figure->reason : "")};
}

}  // namespace

void compare_cards(std::span<CardReport> reports) {
  std::vector<CardReport*> sound;
  std::vector<Table> tables;
  for (CardReport& report : reports) {
    if (!is_sound(report)) continue;
    sound.push_back(&report);
    tables.push_back(compared_part(report.table));
  }
  const Fleet fleet = find_outliers(tables);
  const std::vector<std::string> compared = compared_figures();
  for (const auto& [index, deviations] : fleet.outliers) {
    for (const Deviation& deviation : deviations) {
      // A figure that is merely missing is no fault of the card.
      if (!deviation.value || std::ranges::count(compared, deviation.figure) == 0) continue;
      sound[index]->findings.push_back(behind_others(deviation, tables[index]));
    }
  }
  for (std::size_t i = 0; i < sound.size(); ++i) {
    std::vector<Finding>& findings = sound[i]->findings;
    if (std::ranges::count(fleet.alone, i) > 0 || std::ranges::count(findings, Basis::other_cards, &Finding::basis) > 0)
      continue;
    findings.push_back({.result = Result::normal,
                        .basis = Basis::other_cards,
                        .reason = "it keeps up with the other cards of its model"});
  }
}

}  // namespace cacheprobe::check
