#pragma once

// A run's plots and figures, arranged for reading: by topic, then by experiment, then by curve. The arrangement follows
// from the experiments' declarations, so a new experiment needs no code here.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/table.hpp"
#include "plots/charts/chart.hpp"

namespace cacheprobe::plots {

// Figures that one sentence describes, such as the L1's capacity at each carve-out.
struct FigureGroup {
  std::string_view meaning{};
  std::vector<std::string> names{};
};

// The plots of one curve, and the figures that were read from it. Figures with no curve have no plots.
struct Exhibit {
  std::vector<const Plot*> plots{};
  std::vector<FigureGroup> figures{};
};

struct Section {
  std::string name{};  // of its experiment
  std::string title{};
  std::vector<Exhibit> exhibits{};
};

struct Chapter {
  std::string name{};
  std::string title{};
  std::string summary{};
  std::vector<Section> sections{};
};

// Holds each figure once, and each plot that has a source. Nothing in it is empty.
std::vector<Chapter> outline_of(std::span<const Plot> plots, const Table& table);

}  // namespace cacheprobe::plots
