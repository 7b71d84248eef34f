#pragma once

#include <string>
#include <string_view>

#include "cacheprobe/formats.hpp"
#include "cli/command.hpp"

namespace cacheprobe::cli {

// The --format option of a command that prints results. `name` should start as "text".
Option format_option(std::string& name);
// The same for a command that prints a run's table, which has more formats.
Option table_format_option(std::string& name);

// Both throw InputError for a name that is no format's. The first also refuses the formats that only a run's table has.
Format parse_format(std::string_view name);
Format parse_table_format(std::string_view name);

}  // namespace cacheprobe::cli
