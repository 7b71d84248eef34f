#include <fmt/core.h>

#include "cacheprobe/compare.hpp"
#include "cacheprobe/formats.hpp"
#include "formats/layout.hpp"
#include "formats/numbers.hpp"

namespace cacheprobe {
namespace {

// One fault moves many figures; people need only the largest.
constexpr std::size_t most_deviations_shown = 5;

Cell quantity_cell(std::optional<double> value, Unit unit) {
  if (!value) return {.text = "unresolved"};
  return {rounded(*value), quantity_text(*value, unit)};
}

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
