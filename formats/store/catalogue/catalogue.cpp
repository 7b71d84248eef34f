#include "formats/store/catalogue/catalogue.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/compare/models.hpp"
#include "analysis/transformed.hpp"
#include "cacheprobe/formats.hpp"
#include "experiments/sizes/constant.hpp"
#include "experiments/sizes/l1.hpp"
#include "experiments/sizes/l2.hpp"
#include "experiments/throughput/bandwidth.hpp"
#include "formats/print/summary/cache_levels.hpp"
#include "formats/print/table/latency_units.hpp"
#include "formats/print/table/table.hpp"
#include "formats/print/text/grid.hpp"
#include "formats/print/text/layout.hpp"
#include "formats/print/text/numbers.hpp"
#include "wording/figures.hpp"

namespace cacheprobe {
namespace {

using namespace experiments;

struct IndexColumn {
  const char* title;
  FigureKey figure;
};
constexpr std::array index_columns{
    IndexColumn{"Constant L1", constant::l1.capacity()},
    IndexColumn{"L1", l1::cache.capacity()},
    IndexColumn{"L2", l2::cache.capacity()},
    IndexColumn{"L1 latency", l1::cache.latency()},
    IndexColumn{"L2 latency", l2::cache.latency()},
    IndexColumn{"DRAM latency", l2::dram_latency},
    IndexColumn{"DRAM reads", bandwidth::dram_read},
};

std::string index_page(const TablesByGpu& tables) {
  Grid grid{.columns = {{"", "GPU"}, {"", "Compute"}, {"", "SMs", true}}};
  for (const IndexColumn& column : index_columns) grid.columns.push_back({"", column.title, true});
  Cautions cautions;
  const auto labels = catalogue_labels(tables);
  for (const auto& [gpu, table] : tables) {
    const Device& device = table.device;
    std::vector<Cell> row{{.text = labels.at(gpu), .link = gpu + "/table.md"},
                          {device.compute_capability()},
                          {static_cast<double>(device.sm_count())}};
    for (const IndexColumn& column : index_columns) {
      const Figure* figure = table.find(column.figure.name());
      row.emplace_back().text = figure == nullptr ? "" : figure_text(*figure);
      cautions.add(figure);
    }
    grid.rows.push_back(std::move(row));
  }
  return fmt::format(
      "<!-- Written by `cacheprobe publish`. Keep notes of your own in another file. -->\n\n# Recorded GPUs\n\n{}\n"
      "Sizes are usable ones: the largest footprint before latency climbs. Each GPU's page has every figure with its\n"
      "interval, and its `run.json` has the curves behind them. [gpus.csv](gpus.csv) and [gpus.json](gpus.json) hold\n"
      "every figure of every GPU.\n\n{}\n",
      render(grid, Format::markdown) + footnote(cautions.legend(), Format::markdown), partitioned_l2_note);
}

std::string index_csv(const TablesByGpu& tables) {
  Grid all{.columns = figure_grid({}).columns};
  all.columns.insert(all.columns.begin(), {Column{"gpu"}, Column{"name"}});
  for (const char* key : {"ns", "ns_low", "ns_high", "compute_capability", "sms", "sm_clock_mhz", "date"})
    all.columns.push_back({key});
  for (const auto& [gpu, table] : tables) {
    for (std::vector<Cell>& row : figure_grid(table).rows) {
      const std::vector<Cell> time = figure_cells(
          in_nanoseconds(table, std::get<std::string>(row.front().value)).value_or(Figure::unresolved("")));
      row.insert(row.begin(), {Cell{gpu}, Cell{table.device.name}});
      row.insert(row.end(), time.begin() + 1, time.end());  // all but the status
      row.insert(row.end(),
                 {Cell{table.device.compute_capability()}, Cell{static_cast<double>(table.device.sm_count())},
                  Cell{rounded(table.conditions.sm_clock_mhz)}, Cell{date_text(table.conditions)}});
      all.rows.push_back(std::move(row));
    }
  }
  return render(all, Format::csv);
}

std::string index_json(const TablesByGpu& tables) {
  Json::Members gpus;
  for (const auto& [gpu, table] : tables) gpus.emplace_back(gpu, table_json(table));
  return Json::object({{"format_version", format_version}, {"gpus", Json::object(gpus)}}).document();
}

}  // namespace

Files catalogue_data_files(const TablesByGpu& tables) {
  return {{"gpus.csv", index_csv(tables)}, {"gpus.json", index_json(tables)}};
}

Files catalogue_files(const TablesByGpu& tables) {
  Files files = catalogue_data_files(tables);
  files.emplace("README.md", index_page(tables));
  for (const auto& [gpu, table] : tables) {
    for (auto& [file, content] : table_files(table)) files.emplace(gpu / file, std::move(content));
  }
  return files;
}

std::map<std::string, std::string> catalogue_labels(const TablesByGpu& tables) {
  const auto labels = model_labels(transformed(tables, [](const auto& entry) { return entry.second.device; }));
  std::map<std::string, std::string> by_gpu;
  for (const auto& entry : tables) by_gpu.emplace(entry.first, labels[by_gpu.size()]);
  return by_gpu;
}

}  // namespace cacheprobe
