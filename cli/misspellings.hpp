#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace cacheprobe::cli {

// Throws InputError, with the likely command, if there is none of this name.
const Command& command_named(const std::string& name, const std::vector<Command>& commands);

// Throws InputError, with the likely option, if one of the words is an option that the command does not have.
void require_known_options(std::span<const std::string> words, const Command& command);

}  // namespace cacheprobe::cli
