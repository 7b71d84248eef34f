#pragma once

// Figures as plain text for people, worded alike in tables, answers, plots and pages.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/table.hpp"
#include "wording/names.hpp"

namespace cacheprobe {

// For people: "241 KiB", "33.1 cycles", "97%".
std::string quantity_text(double value, Unit unit);
// "241 KiB", "~241 KiB" with a caution, "at least 64 KiB", "unresolved".
std::string figure_text(const Figure& figure);
// "241 KiB to 242 KiB"; empty unless the figure was measured.
std::string interval_text(const Figure& figure);

// All that qualifies the value: its interval and any caution, why it is a bound or missing, or who reported it.
std::string figure_note(const Figure& figure);

// Whether its interval is so wide that the value alone would mislead.
bool is_loose(const Figure& figure);

// Whether it was measured with a caution, such as a drifting clock. Its value never appears without a sign of that.
bool has_warning(const Figure& figure);
inline constexpr std::string_view warning_mark = "~";

// The cautions of the figures that a table, a plot or an answer shows, each once.
class Cautions {
 public:
  void add(const Figure* figure);  // which may be null, or have no caution
  void add(const Cautions& others);

  // Both are empty if there are none. The first explains marked values: "Where marked ~, the clock drifted."
  [[nodiscard]] std::string legend() const;
  [[nodiscard]] std::string sentence() const;
  // The legend for a list of warnings, with no capital and no full stop.
  [[nodiscard]] std::string warning() const;

 private:
  std::set<std::string> reasons_;
};

// "Caution: the clock drifted."
std::string caution_text(std::string_view reason);

// Its name, and that it is a MIG slice if it is.
std::string gpu_text(const Device& device);
// "2026-01-31".
std::string date_text(const Conditions& conditions);

}  // namespace cacheprobe
