#include <fmt/format.h>

#include <algorithm>

#include "advice/check/impossible.hpp"
#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "experiments/throughput/gather.hpp"
#include "formats/print/summary/cache_levels.hpp"
#include "plots/pages/html.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/figures.hpp"
#include "wording/text.hpp"

namespace cacheprobe::plots {
namespace {

using namespace experiments;

struct KeyFigure {
  std::string_view title{};
  FigureKey amount;
  FigureKey aside;
  std::string_view after_aside{};
};

// A size that holds only while the kernel does nothing else would promise too much.
KeyFigure l2_to_plan_on(const Table& table) {
  if (table.valued(gather::capacity_beside_stream.name()) != nullptr)
    return {"L2 for a table that all SMs read", l2_for_all_sms(table), gather::capacity_beside_stream,
            " beside a stream"};
  return {"L2 for a table, at best", l2_for_all_sms(table), l2::cache.latency()};
}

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

std::string key_figures_html(const Table& table, const Links& links) {
  const std::string_view l1_title = table.device.carveouts.empty() ? "L1" : "L1, with no shared memory in use";
  std::string tiles;
  for (const KeyFigure& key : {KeyFigure{"Constant L1", constant::l1.capacity(), constant::l1.latency()},
                               KeyFigure{l1_title, l1::cache.capacity(), l1::cache.latency()}, l2_to_plan_on(table),
                               KeyFigure{"DRAM reads", bandwidth::dram_read, l2::dram_latency}}) {
    const std::string amount = links.to_value(key.amount.name());
    if (amount.empty()) continue;
    tiles += fmt::format("<div><dt>{}</dt><dd><b>{}</b> {}</dd></div>\n", key.title, amount,
                         links.to_value(key.aside.name(), key.after_aside));
  }
  return tiles.empty() ? "" : fmt::format("<dl class=\"key-figures\">\n{}</dl>\n", tiles);
}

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
