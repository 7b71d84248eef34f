#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cacheprobe/units.hpp"

// What a cell says (cells.cpp), the words of a line (words.cpp), and what a heading says about its column
// (meanings.cpp).
namespace cacheprobe::sheets {

using Texts = std::vector<std::string>;

// Anything longer is prose.
inline constexpr std::size_t longest_heading = 200;

inline constexpr std::array<std::string_view, 3> plus_or_minus{"\u00b1", "+/-", "+-"};

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

struct Number {
  double value = 0;         // times its unit, if it has one: in bytes, cycles or ns
  std::string_view unit{};  // part of the cell
};

struct LatencyUnit {
  std::string_view base{};  // "cycles" or "ns"
  double multiple = 1;
};

// "33.5", "1,024 KiB:" or "3,3e1 ns/load". None unless the cell is a finite number, alone or before a unit. The decimal
// mark is the first of `marks` that fits. That is enough to judge a column by, and the whole column then settles it.
using Marks = std::string_view;
std::optional<Number> read_number(std::string_view cell, Marks marks = ".,");
std::optional<LatencyUnit> latency_unit(std::string_view word);
bool is_unit(std::string_view word);

Texts split_words(std::string_view line);                     // at blanks; "32 KiB" is one cell, and "size=32" is two
std::string label_after(std::span<const std::string> words);  // those after the last number, which name the next
std::string excerpt(std::string_view text);                   // for a message: in quotes, and cut short

bool is_among(std::string_view word, std::string_view list);  // spaces separate its words

// `phrases` is a literal regular expression for whole words, in lower case. Digits may follow, so "ci95" mentions ci.
bool mentions(std::string_view heading, const char* phrases);
inline constexpr const char* a_setting = "stride|threads?|warps|chains|carveout";
inline constexpr const char* a_repeat = "runs?|reps?|repeats?|repetition|trial|samples?|iter(ation)?s?|round|seed";
inline constexpr const char* a_total = "total|sum|cumulative";

// How surely a heading names the size, or the latency: the higher the surer, and 0 if it does not.
int size_rank(std::string_view heading);
int latency_rank(std::string_view heading);

bool names_a_rate(std::string_view heading);
bool names_a_spread(std::string_view heading);
bool names_a_count(std::string_view heading);  // "size (floats)", "4 KiB pages"
bool names_a_logarithm(std::string_view heading);
bool is_only_a_unit(std::string_view heading);
std::optional<Bytes> size_unit_in(std::string_view heading);
std::optional<LatencyUnit> latency_unit_in(std::string_view heading);

}  // namespace cacheprobe::sheets
