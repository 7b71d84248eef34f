#include <fmt/format.h>

#include <algorithm>

#include "advice/check/impossible.hpp"
#include "plots/pages/html.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

std::vector<std::string> run_warnings(const Run& run, const Table& table) {
  std::vector<std::string> warnings = table.conditions.warnings;
  // `probe` warns of each of these, but a run that the library's user put together may not.
  for (const ExperimentRecord& record : run.experiments) {
    const auto tells_of_it = [&](const std::string& warning) { return warning.ends_with(record.reason); };
    if (!record.settled() && (record.reason.empty() || std::ranges::none_of(warnings, tells_of_it)))
      warnings.push_back(fmt::format("{}: {}. {}", record.name, name_of(record.ending), capitalised(record.reason)));
  }
  Cautions cautions;
  for (const auto& [name, figure] : table.figures) cautions.add(&figure);
  if (!cautions.legend().empty()) warnings.push_back(cautions.legend());
  if (table.conditions.partial || run.curves.empty())
    warnings.emplace_back("This run is partial: not every experiment finished.");
  return warnings;
}

std::string verdict(std::string_view css_class, std::string_view heading, std::string_view explanation,
                    const std::vector<std::string>& reasons) {
  return fmt::format("<div id=\"warnings\" class=\"verdict {}\"><p><b>{}</b> {}</p>\n{}</div>\n", css_class, heading,
                     explanation, list_html(reasons, "reasons"));
}

}  // namespace

std::string verdict_html(const Run& run, const Table& table) {
  const std::vector<std::string> warnings = run_warnings(run, table);
  if (std::vector<std::string> faults = check::impossibilities(run, table); !faults.empty()) {
    faults.insert(faults.end(), warnings.begin(), warnings.end());
    return verdict("bad", "Do not trust this run.", "It has values that no GPU could give:", faults);
  }
  if (warnings.empty())
    return verdict("good", "This run can be trusted.", "It is complete, undisturbed, and has no warnings.", {});
  return verdict("doubtful", "Use this run with care.",
                 run.disturbed() ? "Other work on the GPU disturbed it, so measure again on an idle GPU." : "",
                 warnings);
}

}  // namespace cacheprobe::plots
