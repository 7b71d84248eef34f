#pragma once

#include <string>
#include <vector>

#include "plots/charts/chart.hpp"

namespace cacheprobe::plots {

struct DataBlock {
  std::string name{};
  std::vector<std::vector<double>> rows{};
};

// A plot in gnuplot's language. The data goes between the two runs of commands.
struct Script {
  std::string opening{};
  std::vector<DataBlock> data{};
  std::string drawing{};
};

// Commands for gnuplot's canvas, which take pixels from its top left.
struct Canvas {
  double width = 0;
  double height = 0;

  // "screen 0.25,0.5".
  [[nodiscard]] std::string at(Spot pixel) const;
  [[nodiscard]] std::string margins(Spot top_left, Spot bottom_right) const;
  [[nodiscard]] std::string text(Spot pixel, std::string_view words, std::string_view options) const;
};

std::string line_options(const Style& style);
std::string marker_options(const Style& style);

// Appends the commands and data of a chart whose axes enclose `width` pixels from `top_left`.
void add_chart(Script& script, const Chart& chart, const Canvas& canvas, Spot top_left, double width);

Script script_for(const Plot& plot);

}  // namespace cacheprobe::plots
