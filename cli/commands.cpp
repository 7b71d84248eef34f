#include "cli/commands.hpp"

namespace cacheprobe::cli {

std::vector<Command> all_commands() { return {fit_command()}; }

}  // namespace cacheprobe::cli
