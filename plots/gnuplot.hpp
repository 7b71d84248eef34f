#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/plots.hpp"
#include "plots/chart.hpp"

namespace cacheprobe::plots {

// A string of gnuplot's language in which nothing is run, expanded or able to end the string.
std::string gnuplot_string(std::string_view text);

// Writes NAME.gp into the folder, which it creates, and returns the file.
std::filesystem::path write_script(const Plot& plot, const std::filesystem::path& folder);

// Runs scripts that lie in one folder, on every core.
Plotted draw(std::vector<std::filesystem::path> scripts);

}  // namespace cacheprobe::plots
