#include "advice/check/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "advice/check/bounds.hpp"
#include "advice/check/impossible.hpp"
#include "cacheprobe/analysis.hpp"
#include "experiments/sizes/carveouts.hpp"
#include "experiments/sizes/first_caches.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/shared.hpp"
#include "experiments/throughput/bandwidth.hpp"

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

}  // namespace cacheprobe::check
