#include "cli/commands.hpp"

namespace cacheprobe::cli {

std::vector<Command> all_commands() { return {probe_command(), devices_command(), fit_command()}; }

}  // namespace cacheprobe::cli
