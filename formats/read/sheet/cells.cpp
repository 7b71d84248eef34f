#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/print/text/sizes.hpp"
#include "formats/print/text/trimmed.hpp"
#include "formats/read/sheet/words.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::sheets {
namespace {

// No number with its unit is longer, so a long cell costs nothing.
constexpr std::size_t longest_number = 80;

// Digits are grouped in threes, or India's twos and a last three, by the other mark, an apostrophe or any space. Those
// before an exponent are not, so "1.024e3" has one reading.
std::string number_syntax(char mark, char other_mark) {
  return fmt::format(R"((-|\+|{2})?(\d*([{1}]\d*)?([eE][-+]?\d+)?|[1-9]\d?\d?({0}\d\d\d?)*{0}\d\d\d([{1}]\d*)?))",
                     fmt::format("([{} '_\xa0]|\u00a0|\u202f|\u2009|\u2019)", other_mark), mark, "\u2212");
}

std::optional<double> read_with(std::string_view figures, char mark, double multiple) {
  static const RE2 with_point(number_syntax('.', ','), RE2::Latin1);
  static const RE2 with_comma(number_syntax(',', '.'), RE2::Latin1);
  if (!RE2::FullMatch({figures.data(), figures.size()}, mark == '.' ? with_point : with_comma)) return std::nullopt;
  std::string plain = figures.starts_with("\u2212") ? "-" : "";
  for (const char letter : figures) {
    if (letter == mark || letter == '-' || is_alphanumeric(letter)) plain += letter == mark ? '.' : letter;
  }
  double value = 0;
  const auto result = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  return result.ec == std::errc{} && std::isfinite(value * multiple) ? std::optional{value * multiple} : std::nullopt;
}

// Sizes are also written as "0x8000" and "2^15". An address has more digits.
std::optional<double> read_binary(std::string_view figures) {
  static const RE2 hexadecimal(R"(0[xX]([[:xdigit:]]{1,9}):?)"), power(R"(2(?:\^|\*\*)(\d\d?):?)");
  const re2::StringPiece text(figures.data(), figures.size());
  long long value = 0;
  if (text.starts_with("0") && RE2::FullMatch(text, hexadecimal, RE2::Hex(&value))) return static_cast<double>(value);
  return text.starts_with("2") && RE2::FullMatch(text, power, &value) ? std::optional{std::exp2(value)} : std::nullopt;
}

// Nearly every cell is as printf writes it. Three digits after the point might be a group of thousands, so they are
// left to the full syntax.
std::optional<double> read_plain(std::string_view cell) {
  if (cell.empty() || !is_digit(cell.front()) || !is_digit(cell.back())) return std::nullopt;
  if (cell.size() > 4 && cell[cell.size() - 4] == '.') return std::nullopt;
  double value = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
  return error == std::errc{} && end == cell.end() ? std::optional{value} : std::nullopt;
}

std::string_view without_punctuation(std::string_view word) {
  word = word.substr(0, word.find_last_not_of(".,;:!|)]}>=-/*`\"") + 1);
  return trimmed(word.substr(word.starts_with('(') || word.starts_with('[') ? 1 : 0));
}

}  // namespace

std::optional<Number> read_number(std::string_view cell, Marks marks) {
  if (cell.size() > longest_number) return std::nullopt;
  const bool fits_first_mark = marks[0] == '.' || cell.find('.') == cell.npos;
  if (const auto value = read_plain(cell); value && fits_first_mark) return Number{*value};
  // A spreadsheet's mark for a number kept as text, Markdown's for bold and for code, and "about".
  cell.remove_prefix(std::min(cell.find_first_not_of("'*`~"), cell.size()));
  if (const auto value = read_binary(cell)) return Number{*value};
  std::string_view figures{cell.begin(), std::find_if(cell.rbegin(), cell.rend(), is_digit).base()};
  if (figures.empty()) return std::nullopt;
  const std::string_view unit = without_punctuation(trimmed(cell.substr(figures.size())));
  if (!unit.empty() && !is_unit(unit)) return std::nullopt;
  for (const std::string_view sign : plus_or_minus) figures = trimmed(figures.substr(0, figures.find(sign)));
  const auto time = unit.empty() ? LatencyUnit{} : latency_unit(unit);
  const double multiple = time ? time->multiple : size_unit(unit).value_or(1_B).as_double();
  for (const char mark : marks) {
    if (const auto value = read_with(figures, mark, multiple)) return Number{*value, unit};
  }
  return std::nullopt;
}

std::optional<LatencyUnit> latency_unit(std::string_view word) {
  const std::string name = lower_case(word.substr(0, word.find('/')));
  if (is_among(name, "cycles cycle cyc cy clocks clks clk ticks")) return LatencyUnit{"cycles"};
  if (is_among(name, "ns nsec nsecs nanosec nanoseconds")) return LatencyUnit{"ns"};
  if (is_among(name, "us usec usecs microseconds \u00b5s \u03bcs")) return LatencyUnit{"ns", 1e3};
  if (is_among(name, "ms msec milliseconds")) return LatencyUnit{"ns", 1e6};
  return name == "ps" ? std::optional{LatencyUnit{"ns", 1e-3}} : std::nullopt;
}

// "GB/s" is one too, though neither a size's nor a latency's.
bool is_unit(std::string_view word) {
  word = without_punctuation(word.substr(0, longest_number));
  return size_unit(word.substr(0, word.find('/'))) || latency_unit(word);
}

}  // namespace cacheprobe::sheets
