#pragma once

#include "cli/command.hpp"

namespace cacheprobe::cli {

// Each is defined in the file of its name, and listed in commands.cpp.

}  // namespace cacheprobe::cli
