#pragma once

#include "cli/command.hpp"

namespace cacheprobe::cli {

// Each is defined in the file of its name, and listed in commands.cpp.
Command devices_command();
Command fit_command();
Command probe_command();

}  // namespace cacheprobe::cli
