#pragma once

// How an answer reads figures, sets them side by side, and words them.

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/readings/unknown.hpp"
#include "experiments/keys.hpp"
#include "wording/figures.hpp"
#include "wording/phrases.hpp"

namespace cacheprobe::advice {

using analysis::Unknown;
using experiments::FigureKey;

// The figures that one statement or table rests on. It notes their curves and cautions.
class Evidence {
 public:
  explicit Evidence(const Table& table) : table_(&table) {}

  [[nodiscard]] const Device& device() const { return table_->device; }
  [[nodiscard]] const std::vector<std::string>& curves() const { return curves_; }
  [[nodiscard]] const Cautions& cautions() const { return cautions_; }

  // These throw Unknown, with the table's reason, if the figure has no value. Only the second accepts "at least".
  Figure operator[](const FigureKey& key);
  Figure or_bound(const FigureKey& key);

  // For what an answer can do without. It gives nothing where the first above would throw.
  std::optional<Figure> find(const FigureKey& key);

 private:
  const Table* table_;
  std::vector<std::string> curves_;
  Cautions cautions_;
};

// Equivalent if their intervals meet, or they differ by too little to act on.
std::weak_ordering compare(const Figure& a, const Figure& b);

enum class Source : std::uint8_t { sm, l2, dram };

// The level that serves a load of this latency, on a path whose loads take `hit` from within the SM.
Source source_of(Evidence& evidence, const Figure& latency, const Figure& hit);

// "7,496", "8.2".
std::string amount(const Figure& figure);
// "28 cycles", "241 KiB", "97%", "7,496 lookups/ns".
std::string with_unit(const Figure& figure);
// The same, or "at least 64 KiB", or "96 KiB to 144 KiB" if it is known no better.
std::string with_range(const Figure& figure);

// For two rates: "2.4 times as fast", "as fast", "19% slower" or "5.3 times slower".
std::string speed(const Figure& rate, const Figure& other);
// "2.4 times as fast as plain loads", "19% slower than plain loads".
std::string speed_against(const Figure& rate, const Figure& other, std::string_view other_name);

// What a table shows for a figure that the run lacks.
inline constexpr const char* no_value = "-";

// A table's cell, with the figure's unit or, where the caption gives that, without.
std::string cell(Evidence& evidence, const FigureKey& key);
std::string bare_cell(Evidence& evidence, const FigureKey& key);

}  // namespace cacheprobe::advice
