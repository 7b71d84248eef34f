#include "cli/commands.hpp"

namespace cacheprobe::cli {

std::vector<Command> all_commands() {
  return {probe_command(), try_command(),     devices_command(), table_command(), explain_command(), report_command(),
          fit_command(),   compare_command(), publish_command(), site_command(),  list_command()};
}

}  // namespace cacheprobe::cli
