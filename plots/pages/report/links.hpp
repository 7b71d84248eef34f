#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "cacheprobe/table.hpp"
#include "plots/charts/chart.hpp"

namespace cacheprobe::plots {

// Links text to the plots of a report. The text is escaped, and stays unlinked if the report lacks the curve.
class Links {
 public:
  Links(std::span<const Plot> plots, const Table& table);

  // The link's text is the plot's title.
  [[nodiscard]] std::string to_curve(std::string_view curve) const;
  // Pointing at it shows the figure's interval.
  [[nodiscard]] std::string to_figure(std::string_view figure, std::string_view text) const;

 private:
  std::map<std::string, const Plot*, std::less<>> by_curve_;
  const Table* table_;
};

}  // namespace cacheprobe::plots
