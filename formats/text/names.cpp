#include "formats/text/names.hpp"

#include <fmt/format.h>

#include "cacheprobe/errors.hpp"
#include "formats/text/grid.hpp"

namespace cacheprobe {

Format parse_format(std::string_view name) {
  if (const auto format = named<Format>(name)) return *format;
  throw InputError(fmt::format(
      "there is no format '{}'; use text, json, csv or markdown (or header, for table, report and probe)", name));
}

}  // namespace cacheprobe
