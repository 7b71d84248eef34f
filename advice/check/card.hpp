#pragma once

// The little that the judge needs of a run, so that thousands fit in memory.

#include <map>
#include <string>
#include <vector>

#include "cacheprobe/run.hpp"
#include "cacheprobe/table.hpp"

namespace cacheprobe::check {

// Figures that only a Card's table has.
inline constexpr const char* sm_clock_figure = "run.sm_clock_mhz";
inline constexpr const char* memory_clock_figure = "run.memory_clock_mhz";
inline constexpr const char* slowest_sm_figure = "l2.by_sm";

struct Card {
  std::string name{};  // "GPU 0 at PCI 0000:3B:00.0", or a run's path
  Table table{};
  std::map<int, double> l2_latency_by_sm{};
  double usual_sm_latency = 0;            // of the SMs that are not slow
  std::vector<std::string> impossible{};  // what no GPU could give
  std::vector<std::string> doubts{};      // why the run cannot show that its card is normal, whatever its figures

  [[nodiscard]] const Device& device() const { return table.device; }
  [[nodiscard]] const NvmlReport& nvml() const { return table.conditions.nvml; }
  [[nodiscard]] double clock_mhz() const { return table.value(sm_clock_figure).value_or(0); }
  // Whether its figures are fit to be a standard for other cards.
  [[nodiscard]] bool is_sound() const { return impossible.empty() && doubts.empty(); }
};

// The experiments whose figures are judged, by the names that ProbeOptions::only takes.
std::vector<std::string> needed_experiments();

Card card_of(std::string name, const Run& run);

// For a card that gave no run.
Card unmeasured_card(std::string name, std::string gpu_name, std::string reason);

}  // namespace cacheprobe::check
