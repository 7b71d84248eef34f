#include <fmt/core.h>

#include "cacheprobe/compare.hpp"
#include "cacheprobe/formats.hpp"
#include "formats/escape.hpp"
#include "formats/layout.hpp"
#include "formats/numbers.hpp"
#include "formats/table_parts.hpp"

namespace cacheprobe {
namespace {

// One fault moves many figures; people need only the largest.
constexpr std::size_t most_deviations_shown = 5;

bool for_people(Format format) { return format == Format::text || format == Format::markdown; }

std::string paragraph(std::string_view text, Format format) {
  return format == Format::text ? wrapped(text) : markdown_text(text) + "\n";
}

std::string comparison_json(std::span<const FigureComparison> comparisons, std::span<const Table> tables,
                            std::span<const std::string> sources) {
  std::vector<Json> runs;
  runs.reserve(tables.size());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    runs.push_back(Json::object({{"run", sources[i]}, {"gpu", tables[i].device.name}}));
  }
  Json::Members figures;
  for (const FigureComparison& comparison : comparisons) {
    std::vector<Json> items;
    items.reserve(tables.size());
    for (const auto& figure : comparison.figures) items.push_back(figure ? figure_json(*figure) : Json{});
    figures.emplace_back(comparison.name, Json::object({{"differs", comparison.differs}, {"runs", Json::list(items)}}));
  }
  return Json::object({{"runs", Json::list(runs)}, {"figures", Json::object(figures)}}).document();
}

Grid legend(std::span<const Table> tables, std::span<const std::string> sources) {
  Grid grid{.columns = {{"", "Run"}, {"", "GPU"}, {"", "Measured"}, {"", "From"}}};
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const Table& table = tables[i];
    grid.rows.push_back(
        {{std::to_string(i + 1)}, {gpu_text(table.device)}, {date_text(table.conditions)}, {sources[i]}});
  }
  return grid;
}

Grid comparison_grid(std::span<const FigureComparison> comparisons, std::size_t runs) {
  Grid grid{.columns = {{"figure", "Figure"}}};
  for (std::size_t run = 1; run <= runs; ++run) {
    grid.columns.insert(grid.columns.end(), {{fmt::format("status_{}", run)},
                                             {fmt::format("value_{}", run), fmt::format("Run {}", run), true},
                                             {fmt::format("low_{}", run)},
                                             {fmt::format("high_{}", run)}});
  }
  grid.columns.insert(grid.columns.end(), {{"unit"}, {"differs", "Differs"}});
  for (const FigureComparison& comparison : comparisons) {
    std::vector<Cell> row{{comparison.name}};
    std::string unit;
    for (const auto& figure : comparison.figures) {
      const std::vector<Cell> cells = figure ? figure_cells(*figure) : std::vector<Cell>(4);
      row.insert(row.end(), cells.begin(), cells.end());
      if (figure && figure->has_value()) unit = name_of(figure->unit);
    }
    row.insert(row.end(), {Cell{unit}, Cell{comparison.differs, comparison.differs ? "*" : " "}});
    grid.rows.push_back(std::move(row));
  }
  return grid;
}

Cell quantity_cell(double value, Unit unit) { return {rounded(value), quantity_text(value, unit)}; }

Grid outlier_grid(const Fleet& fleet, std::span<const Table> tables, std::span<const std::string> sources,
                  Format format) {
  Grid grid{.name = "outliers",
            .columns = {{"run", "Run"},
                        {"gpu"},
                        {"figure", "Figure"},
                        {"value", "Value", true},
                        {"typical", "Typical", true},
                        {"unit"}}};
  for (const auto& [index, deviations] : fleet.outliers) {
    const std::size_t shown =
        for_people(format) ? std::min(deviations.size(), most_deviations_shown) : deviations.size();
    for (const Deviation& deviation : std::span(deviations).first(shown)) {
      grid.rows.push_back({{sources[index]},
                           {tables[index].device.name},
                           {deviation.figure},
                           quantity_cell(deviation.value, deviation.unit),
                           quantity_cell(deviation.typical, deviation.unit),
                           {std::string(name_of(deviation.unit))}});
    }
    if (shown < deviations.size()) {
      grid.rows.push_back({{sources[index]}, {}, {fmt::format("and {} more", deviations.size() - shown)}, {}, {}, {}});
    }
  }
  return grid;
}

}  // namespace

std::string render(std::span<const FigureComparison> figures, std::span<const Table> tables,
                   std::span<const std::string> sources, Format format) {
  if (format == Format::json) return comparison_json(figures, tables, sources);
  std::string rows = render(comparison_grid(figures, tables.size()), format);
  if (!for_people(format)) return rows;
  const auto differing = std::ranges::count(figures, true, &FigureComparison::differs);
  return render(legend(tables, sources), format) + '\n' + rows + '\n' +
         paragraph(fmt::format("Figures that differ by more than their intervals, marked *: {}.", differing), format);
}

std::string render(const Fleet& fleet, std::span<const Table> tables, std::span<const std::string> sources,
                   Format format) {
  const Grid grid = outlier_grid(fleet, tables, sources, format);
  if (!for_people(format)) return render(grid, format);
  const std::size_t judged = tables.size() - fleet.alone.size();
  if (fleet.outliers.empty()) return fmt::format("None of {} runs stands out from those of its model.\n", judged);
  return fmt::format("{} of {} runs {} out:\n\n{}", fleet.outliers.size(), judged,
                     fleet.outliers.size() == 1 ? "stands" : "stand", render(grid, format));
}

}  // namespace cacheprobe
