#include "cli/misspellings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cacheprobe/errors.hpp"
#include "wording/suggestion.hpp"

namespace cacheprobe::cli {

const Command& command_named(const std::string& name, const std::vector<Command>& commands) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw InputError{fmt::format("there is no command '{}'{}see `cacheprobe help`", name, suggestion(name, names))};
}

void require_known_options(std::span<const std::string> words, const Command& command) {
  std::vector<std::string> names{"--help"};
  for (const Option& option : command.options) {
    if (option.name.starts_with("--")) names.push_back(option.name);
  }
  for (const std::string& word : words) {
    if (word == "--") return;
    const std::string name = word.substr(0, word.find('='));
    if (!name.starts_with("--") || std::ranges::count(names, name) > 0) continue;
    throw InputError{fmt::format("`{0}` has no option {1}{2}see `cacheprobe {0} --help`", command.name, name,
                                 suggestion(name, names))};
  }
}

}  // namespace cacheprobe::cli
