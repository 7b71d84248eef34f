#include "advice/check/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "advice/check/bounds.hpp"
#include "advice/check/impossible.hpp"
#include "analysis/compare/compare.hpp"
#include "cacheprobe/analysis.hpp"
#include "experiments/nominal.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/first_caches.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::check {
namespace {

Finding doubt_about_run(std::string reason) { return {.result = Result::in_doubt, .reason = std::move(reason)}; }

// Why the run cannot show that its card is normal, whatever its figures are.
std::vector<Finding> doubts_about(const Run& run, const Table& table) {
  using namespace experiments;
  std::map<std::string, std::vector<std::string>> spoilt_by_reason;
  for (const ExperimentRecord& record : run.experiments) {
    if (record.ending == Ending::disturbed || record.ending == Ending::failed)
      spoilt_by_reason[record.reason].push_back(record.name);
  }
  std::vector<Finding> doubts;
  doubts.reserve(spoilt_by_reason.size() + 1);
  for (const auto& [reason, names] : spoilt_by_reason) {
    doubts.push_back(doubt_about_run(fmt::format("{} gave no result: {}", fmt::join(names, ", "), reason)));
  }
  std::vector<std::string> lacking;
  for (const FigureKey& key :
       {l1::cache.latency(), l2::cache.latency(), l2::dram_latency, bandwidth::read(l1::cache), bandwidth::dram_read}) {
    if (!table.value(key.name())) lacking.push_back(key.name());
  }
  if (!lacking.empty())
    doubts.push_back(doubt_about_run(fmt::format("the run has no value for {}", fmt::join(lacking, ", "))));
  return doubts;
}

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

std::vector<std::string> needed_experiments() {
  using namespace experiments;
  std::vector<std::string> names;
  for (const Experiment* experiment :
       {&constant::experiment, &l1::experiment, &read_only::experiment, &texture::experiment, &shared::experiment,
        &l2::experiment, &carveouts::experiment, &bandwidth::experiment}) {
    names.emplace_back(experiment->name);
  }
  return names;
}

std::vector<std::string> compared_figures() {
  using namespace experiments;
  std::vector<FigureKey> keys{nominal::sm_count, nominal::memory_bus_bits, nominal::l2_size};
  for (const Cache& cache : {constant::l1, l1::cache, read_only::cache, texture::cache, l2::cache}) {
    keys.insert(keys.end(), {cache.capacity(), cache.latency(), bandwidth::read(cache)});
  }
  keys.insert(keys.end(),
              {shared::memory.latency(), bandwidth::read(shared::memory), l2::near_capacity, l2::far_latency,
               bandwidth::l2_write, l2::dram_latency, bandwidth::dram_read, bandwidth::dram_write});
  std::vector<std::string> names{sm_clock_figure};
  for (const FigureKey& key : keys) names.push_back(key.name());
  return names;
}

CardReport check_card(std::string card, const Run& run, const std::optional<Run>& recorded) {
  CardReport report{std::move(card), analyse(run)};
  std::vector<Finding>& findings = report.findings;
  for (const std::string& fault : impossibilities(run, report.table)) {
    findings.push_back({.result = Result::deviates, .reason = "physically impossible: " + fault});
  }
  if (!findings.empty()) return report;  // its other figures mean nothing
  for (const std::vector<Finding>& more : {doubts_about(run, report.table), against_specification(run, report.table),
                                           against_recorded(run, report.table, recorded)}) {
    findings.insert(findings.end(), more.begin(), more.end());
  }
  return report;
}

CardReport unmeasured_card(std::string card, std::string gpu_name, std::string reason) {
  return {std::move(card), {.device = {.name = std::move(gpu_name)}}, {doubt_about_run(std::move(reason))}};
}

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
