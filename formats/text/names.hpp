#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "cacheprobe/formats.hpp"
#include "wording/figures.hpp"

namespace cacheprobe {

// What flags call each format, in the order of its declaration.
constexpr auto names_of(Format /*kind*/) {
  return std::to_array<std::string_view>({"text", "json", "csv", "markdown", "header", "latex", "bibtex"});
}

// Both throw InputError for a name that is no format's. The first also refuses the formats that only a run's table has.
Format parse_format(std::string_view name);
Format parse_table_format(std::string_view name);

// Throws InputError for a header, LaTeX and BibTeX.
void require_grid_format(Format format);

template <typename Enum>
std::optional<Enum> named(std::string_view name) {
  constexpr auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace cacheprobe
