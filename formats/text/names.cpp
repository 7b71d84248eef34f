#include "formats/text/names.hpp"

#include <fmt/format.h>

#include "cacheprobe/errors.hpp"
#include "formats/text/grid.hpp"
#include "wording/suggestion.hpp"

namespace cacheprobe {

Format parse_table_format(std::string_view name) {
  if (const auto format = named<Format>(name)) return *format;
  constexpr auto names = names_of(Format{});
  throw InputError(fmt::format(
      "there is no format '{}'{}use text, json, csv or markdown (or header, latex or bibtex, for table, report and "
      "probe)",
      name, suggestion(name, {names.begin(), names.end()})));
}

void require_grid_format(Format format) {
  if (format < Format::header) return;
  throw InputError(
      fmt::format("this command writes no {}: only `table`, `report` and `probe` do; use text, json, csv or markdown",
                  names_of(format).at(static_cast<std::size_t>(format))));
}

Format parse_format(std::string_view name) {
  const Format format = parse_table_format(name);
  require_grid_format(format);
  return format;
}

}  // namespace cacheprobe
