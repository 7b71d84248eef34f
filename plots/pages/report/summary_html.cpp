#include <fmt/format.h>

#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/sizes/l2_all_sms.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "plots/pages/html.hpp"
#include "plots/pages/report/parts.hpp"
#include "wording/figures.hpp"

namespace cacheprobe::plots {
namespace {

using namespace experiments;

struct KeyFigure {
  std::string_view title{};
  FigureKey amount;
  FigureKey latency;
};

// A partitioned L2 keeps a copy of shared data in each partition, so its whole size would promise too much.
KeyFigure l2_to_plan_on(const Table& table) {
  if (table.valued(l2_all_sms::capacity.name()) != nullptr)
    return {"L2, if all SMs read the same data", l2_all_sms::capacity, l2::cache.latency()};
  if (table.l2_is_partitioned()) return {"L2, near partition", l2::near_capacity, l2::cache.latency()};
  return {"L2", l2::cache.capacity(), l2::cache.latency()};
}

}  // namespace

std::string key_figures_html(const Table& table, const Links& links) {
  const std::string_view l1_title = table.device.carveouts.empty() ? "L1" : "L1, with no shared memory in use";
  std::string tiles;
  for (const KeyFigure& key : {KeyFigure{"Constant L1", constant::l1.capacity(), constant::l1.latency()},
                               KeyFigure{l1_title, l1::cache.capacity(), l1::cache.latency()}, l2_to_plan_on(table),
                               KeyFigure{"DRAM reads", bandwidth::dram_read, l2::dram_latency}}) {
    const Figure* amount = table.valued(key.amount.name());
    if (amount == nullptr) continue;
    const Figure* latency = table.valued(key.latency.name());
    tiles += fmt::format("<div><dt>{}</dt><dd><b>{}</b> {}</dd></div>\n", key.title,
                         links.to_figure(key.amount.name(), figure_text(*amount)),
                         latency == nullptr ? "" : links.to_figure(key.latency.name(), figure_text(*latency)));
  }
  return tiles.empty() ? "" : fmt::format("<dl class=\"key-figures\">\n{}</dl>\n", tiles);
}

std::string summary_table_html(const Overview& summary, const Links& links) {
  std::vector<std::vector<NumberCell>> rows;
  for (const std::vector<Overview::Entry>& entries : summary.rows) {
    std::vector<NumberCell>& row = rows.emplace_back();
    for (const Overview::Entry& entry : entries) row.push_back({entry.text, entry.figure});
  }
  return number_table_html(summary.columns, rows, links);
}

}  // namespace cacheprobe::plots
