#include <algorithm>
#include <set>

#include "cacheprobe/formats.hpp"
#include "formats/print/text/grid.hpp"
#include "formats/print/text/numbers.hpp"
#include "formats/store/files/folder_names.hpp"
#include "wording/names.hpp"
#include "wording/text.hpp"

namespace cacheprobe {
namespace {

std::string heading(const Axis& axis) {
  return replaced(slug(axis.name + " " + std::string(name_of(axis.unit))), "-", "_");
}

}  // namespace

std::string curve_csv(const Curve& curve) {
  const bool categorical = !curve.x.categories.empty();
  std::set<std::string> parameters;
  for (const Series& series : curve.series) {
    for (const auto& parameter : series.parameters) parameters.insert(parameter.first);
  }

  Grid grid{.columns = {{heading(curve.x)}, {heading(curve.y)}, {"min"}, {"max"}, {"repeats"}, {"series"}}};
  if (categorical) grid.columns.push_back({"category"});
  for (const std::string& name : parameters) grid.columns.push_back({name});

  for (const Series& series : curve.series) {
    for (const Point& point : series.points) {
      const auto [least, most] = std::ranges::minmax(point.samples);
      std::vector<Cell> row{
          {point.x},     {rounded(median(point))}, {least}, {most}, {static_cast<double>(point.samples.size())},
          {series.label}};
      if (categorical) row.push_back({curve.x.categories.at(static_cast<std::size_t>(point.x))});
      for (const std::string& name : parameters) {
        const auto found = series.parameters.find(name);
        Cell& cell = row.emplace_back();
        if (found != series.parameters.end()) cell.value = found->second;
      }
      grid.rows.push_back(std::move(row));
    }
  }
  return render(grid, Format::csv);
}

}  // namespace cacheprobe
