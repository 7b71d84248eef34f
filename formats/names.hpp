#pragma once

#include <array>
#include <string_view>

#include "cacheprobe/grid.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe {

// What files and flags call each enumerator, in the order of its declaration.
constexpr auto names_of(Unit /*kind*/) {
  return std::to_array<std::string_view>({"bytes", "cycles", "GB/s", "lookups/ns", "count", "share", "MHz"});
}
constexpr auto names_of(Status /*kind*/) {
  return std::to_array<std::string_view>({"measured", "at_least", "reported", "unresolved", "unsupported"});
}
constexpr auto names_of(Ending /*kind*/) {
  return std::to_array<std::string_view>({"done", "unsupported", "skipped", "disturbed", "failed"});
}
constexpr auto names_of(Format /*kind*/) {
  return std::to_array<std::string_view>({"text", "json", "csv", "markdown", "header"});
}

template <typename Enum>
std::optional<Enum> named(std::string_view name) {
  constexpr auto names = names_of(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace cacheprobe
