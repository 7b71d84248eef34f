#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/curve_file/words.hpp"
#include "formats/text/sizes.hpp"
#include "formats/text/trimmed.hpp"
#include "wording/escape.hpp"
#include "wording/text.hpp"

namespace cacheprobe::curve_file {
namespace {

// No number with its unit is longer, so a long cell costs nothing.
constexpr std::size_t longest_number = 80;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Digits are grouped in threes, or India's twos and a last three, by the other mark, an apostrophe or any space.
std::string number_syntax(char mark, char other_mark) {
  return fmt::format(R"((-|\+|{2})?(\d*|[1-9]\d?\d?({0}\d\d\d?)*{0}\d\d\d)([{1}]\d*)?([eE][-+]?\d+)?)",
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

// Nearly every cell is bare digits, perhaps with a point. Three digits after the point might be a group of thousands,
// so they are left to the full syntax.
std::optional<Number> read_plain(std::string_view cell) {
  const auto* const point = std::ranges::find_if_not(cell, is_digit);
  const bool whole = point == cell.end();
  if (!whole && (*point != '.' || cell.end() - point == 4 || !std::all_of(point + 1, cell.end(), is_digit))) return {};
  double value = 0;
  if (cell.ends_with('.') || std::from_chars(cell.begin(), cell.end(), value).ec != std::errc{}) return {};
  return Number{value, whole ? std::optional{value} : std::nullopt};
}

std::string_view without_punctuation(std::string_view word) {
  word = word.substr(0, word.find_last_not_of(".,;:!|)]}>=-/*`\"") + 1);
  return trimmed(word.substr(word.starts_with('(') || word.starts_with('[') ? 1 : 0));
}

// Words end at blanks, and within "size=4", "4,stride" and "(4", but not within "12:00", "1,024" or quotes.
Texts words_in(std::string_view line) {
  static const RE2 joint(R"(([,;])([^\d\s])|(\D[=:>])(\d)|[(\[]([\d ]))", RE2::Latin1);
  static const RE2 word(R"re(\s*(?:"([^":=]*)"|"?(\S+)))re", RE2::Latin1);
  std::string spaced{line};
  RE2::GlobalReplace(&spaced, joint, R"(\1\3 \2\4\5)");
  Texts words;
  std::string quoted, bare;
  for (re2::StringPiece rest(spaced); RE2::Consume(&rest, word, &quoted, &bare);) {
    const std::string_view text = trimmed(quoted += bare);
    if (text.find_first_not_of(",;\"") != text.npos) words.emplace_back(text);
  }
  return words;
}

// In "size: 4096 cycles: 30" the word "cycles" names the next number. In "size: 4 KB: 30 cycles", "KB" is a unit.
bool names_next_number(const Texts& words, std::size_t i) {
  if (i < 2 || i + 1 == words.size() || !words[i].ends_with(words[i - 2].back())) return false;
  const auto next = read_number(words[i + 1]);
  const bool has_unit = next && (!next->unit.empty() || (i + 2 < words.size() && is_unit(words[i + 2])));
  return words[i].ends_with('=') || (words[i].ends_with(':') && !has_unit);
}

}  // namespace

std::optional<Number> read_number(std::string_view cell) {
  if (cell.size() > longest_number) return std::nullopt;
  if (const auto plain = read_plain(cell)) return plain;
  // A spreadsheet's mark for a number kept as text, Markdown's for bold and for code, and "about".
  cell.remove_prefix(std::min(cell.find_first_not_of("'*`~"), cell.size()));
  if (const auto value = read_binary(cell)) return Number{value, value};
  std::string_view figures{cell.begin(), std::find_if(cell.rbegin(), cell.rend(), is_digit).base()};
  if (figures.empty()) return std::nullopt;
  const std::string_view unit = without_punctuation(trimmed(cell.substr(figures.size())));
  if (!unit.empty() && !is_unit(unit)) return std::nullopt;
  for (const std::string_view sign : plus_or_minus) figures = trimmed(figures.substr(0, figures.find(sign)));
  const auto time = unit.empty() ? LatencyUnit{} : latency_unit(unit);
  const double multiple = time ? time->multiple : size_unit(unit).value_or(1_B).as_double();
  const Number number{read_with(figures, '.', multiple), read_with(figures, ',', multiple), unit};
  return number.with_point || number.with_comma ? std::optional{number} : std::nullopt;
}

std::optional<double> value_of(std::string_view cell) {
  const Number number = read_number(cell).value_or(Number{});
  return number.with_point ? number.with_point : number.with_comma;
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

Texts split_words(std::string_view line) {
  const Texts words = words_in(line);
  Texts cells;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool after_number = i > 0 && is_digit(words[i - 1].back()) && is_unit(words[i]) && read_number(cells.back());
    if (after_number && !names_next_number(words, i)) {
      cells.back() += " " + words[i];
      // The unit of "33.5 +- 0.2 ns" is both numbers'.
      const bool spread = cells.size() > 2 && std::ranges::count(plus_or_minus, cells.end()[-2]) > 0;
      if (spread && is_digit(cells.end()[-3].back())) cells.end()[-3] += " " + words[i];
    } else {
      cells.push_back(words[i]);
    }
  }
  return cells;
}

std::string label_after(std::span<const std::string> words) {
  static const RE2 ends_label(R"(^\W*\d|/\d|[,;]$)", RE2::Latin1);
  std::string label;
  for (auto word = words.rbegin(); word != words.rend() && label.size() < longest_heading; ++word) {
    if (RE2::PartialMatch(*word, ends_label)) break;
    if (size_rank(label) > 0 && latency_rank(*word) > 0) break;  // "latency at size 4096"
    if (std::ranges::any_of(*word, is_alphanumeric)) label = label.empty() ? *word : *word + " " + label;
  }
  return printable(label.substr(0, longest_heading));
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return "'" + std::string{text.substr(0, longest)} + (text.size() > longest ? "...'" : "'");
}

}  // namespace cacheprobe::curve_file
