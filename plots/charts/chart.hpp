#pragma once

#include <string>
#include <vector>

#include "plots/charts/scale.hpp"
#include "plots/charts/style.hpp"
#include "wording/figures.hpp"

// What a plot shows, in the units of its axes. gnuplot's scripts and the page's SVG are both drawn from it.
namespace cacheprobe::plots {

struct Spot {
  double x = 0;
  double y = 0;
};

struct Dot {
  Spot at{};
  Interval spread{};  // of the repeats, along the measured axis
};

struct Trace {
  std::string label{};
  Style style{};
  std::vector<Dot> dots{};
};

struct Rule {
  Spot from{};
  Spot to{};
  std::string_view colour = ink;
  double width = 1;
  bool dashed = false;
  bool faint = false;
};

struct Patch {
  Interval x{};
  Interval y{};
  std::string colour{};
  std::string text{};  // at its centre
  std::string_view text_colour = ink;
};

// A label, which goes wherever there is room near its anchor.
struct Note {
  Spot anchor{};
  std::vector<std::string> lines{};

  bool leader = true;  // a line from the anchor
};

struct Chart {
  std::string title{};  // shown where a plot has several
  Scale x{};
  Scale y{};
  bool sideways = false;  // categories down the side, and the measured axis across
  bool joined = true;     // a line through each trace's dots
  bool grid = true;
  double height = 320;  // of the area within the axes
  std::vector<Patch> patches{};
  std::vector<Rule> rules{};
  std::vector<Trace> traces{};
  std::vector<Note> notes{};  // the first get the best places
  Cautions cautions{};        // of the figures in its labels
};

struct Plot {
  std::string name{};  // of its files, and of its place in the page
  std::string title{};
  std::string subtitle{};
  std::string caption{};
  std::string warning{};
  const Curve* curve = nullptr;   // if it shows just one, point for point
  const Curve* source = nullptr;  // that curve, or the one that it sums up
  std::vector<Chart> charts{};
  double width = 720;
  std::size_t columns = 1;
};

}  // namespace cacheprobe::plots
