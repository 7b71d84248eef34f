#include "formats/curve_file/headings.hpp"

#include <algorithm>
#include <initializer_list>
#include <ranges>

#include "cacheprobe/escape.hpp"
#include "cacheprobe/sizes.hpp"

namespace cacheprobe::curve_file {
namespace {

using Texts = std::vector<std::string>;

// Anything longer is prose.
constexpr std::size_t longest_heading = 200;
constexpr std::size_t longest_spaced_headings = 4'000;

bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

// "arraySizeKiB (1)" is array, size, kib and 1.
Texts words_of(std::string_view heading) {
  Texts words{""};
  for (std::size_t i = 0; i < heading.size(); ++i) {
    const char letter = heading[i];
    const bool in_word = is_alphanumeric(letter);
    const bool hump = letter >= 'A' && letter <= 'Z' && i > 0 && is_lower(heading[i - 1]) && !size_unit(words.back());
    if ((!in_word || hump) && !words.back().empty()) words.emplace_back();
    if (heading.substr(i).starts_with("\u00b5s") || heading.substr(i).starts_with("\u03bcs")) words.emplace_back("us");
    if (in_word) words.back() += lower_case({&letter, 1});
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool has_any(const Texts& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(words, wanted) != words.end();
}

bool is_only_a_unit(std::string_view heading) {
  const Texts words = words_of(heading.substr(0, longest_heading));
  return words.size() == 1 && is_unit(words[0]);
}

// Spaces part the words of a heading as well as the headings. Try wide gaps, then giving each unit to the word before.
Texts regroup(const Row& row, std::size_t columns) {
  if (row.cells.size() <= columns) return row.cells;
  if (row.text.size() > longest_spaced_headings) return {};
  Texts spaced;
  for (std::string_view rest = trimmed(row.text); !rest.empty() && spaced.size() <= columns;) {
    const std::string_view heading = rest.substr(0, std::min(rest.find("  "), rest.find('\t')));
    spaced.emplace_back(heading);
    rest = trimmed(rest.substr(heading.size()));
  }
  if (spaced.size() == columns) return spaced;

  Texts joined;
  bool has_unit = true;
  std::size_t surplus = row.cells.size() - columns;
  for (const std::string& word : row.cells) {
    const bool unit = is_only_a_unit(word);
    if (unit && !has_unit && surplus > 0) {
      joined.back() += " " + word;
      --surplus;
    } else {
      joined.push_back(word);
    }
    has_unit = unit;
  }
  if (joined.size() == columns) return joined;

  // "Array size (KiB) Mean latency (ns)": a heading ends with its unit.
  Texts phrases{""};
  for (const std::string& word : row.cells) {
    phrases.back() += (phrases.back().empty() ? "" : " ") + word;
    if (is_only_a_unit(word) && &word != &row.cells.back()) phrases.emplace_back();
  }
  return phrases.size() == columns ? phrases : Texts{};
}

// None if the row is a title or a remark.
Texts headings_in(const Row& row, const Sheet& sheet) {
  Texts cells = sheet.delimiter == ' ' ? regroup(row, sheet.numeric.size()) : row.cells;
  const auto named = std::ranges::count_if(cells, [](const auto& cell) { return !cell.empty() && !read_number(cell); });
  if (named < 2 || (sheet.delimiter == ' ' && cells.size() != sheet.numeric.size())) return {};
  cells.resize(sheet.numeric.size());
  for (std::string& cell : cells) cell = printable(cell.substr(0, longest_heading));
  return cells;
}

bool names_a_column(const std::string& heading) { return size_rank(heading) + latency_rank(heading) > 0; }

}  // namespace

std::vector<std::string> find_headings(const Sheet& sheet) {
  Texts found;
  for (const Row& row : sheet.preamble) {
    const Texts cells = headings_in(row, sheet);
    if (cells.empty()) continue;
    const auto unit_or_blank = [](const std::string& cell) { return cell.empty() || is_only_a_unit(cell); };
    if (!found.empty() && std::ranges::all_of(cells, unit_or_blank)) {
      for (std::size_t i = 0; i < cells.size(); ++i) found[i] += cells[i].empty() ? "" : " " + cells[i];
    } else if (std::ranges::count_if(cells, names_a_column) >=
               std::min(std::ranges::count_if(found, names_a_column), 2L)) {
      found = cells;
    }
  }
  found.resize(sheet.numeric.size());
  return found;
}

bool names_a_rate(std::string_view heading) {
  const Texts words = words_of(heading);
  return has_any(words, {"bandwidth", "throughput", "gbps"}) || (size_unit_in(heading) && has_any(words, {"s", "sec"}));
}

bool names_a_stride(std::string_view heading) { return has_any(words_of(heading), {"stride"}); }

int size_rank(std::string_view heading) {
  const Texts words = words_of(heading);
  if (has_any(words, {"latency"}) || names_a_rate(heading) || latency_unit_in(heading)) return 0;
  const bool has_unit = size_unit_in(heading).has_value();
  if (has_any(words, {"stride", "line", "block", "page", "step", "element", "carveout"})) return has_unit ? 1 : 0;
  if (has_any(words, {"size", "sizes", "footprint", "working", "workingset", "array", "buffer", "region"})) return 3;
  return has_unit ? 2 : 0;
}

int latency_rank(std::string_view heading) {
  const Texts words = words_of(heading);
  const auto unit = latency_unit_in(heading);
  const bool named = has_any(words, {"latency", "latencies", "lat"});
  const bool typical = has_any(words, {"median", "mean", "avg", "average"});
  if (size_rank(heading) > 0 || names_a_rate(heading) || !(named || unit || typical || has_any(words, {"time"})))
    return 0;
  if (has_any(words, {"min", "max", "std", "stdev", "stddev", "sd", "error", "total", "p5", "p95", "p99"})) return 1;
  // Cycles before nanoseconds, and those before the milliseconds that a whole walk takes.
  const int by_unit = !unit ? 0 : static_cast<int>(unit->base == "cycles") + static_cast<int>(unit->multiple == 1);
  return 2 + (named ? 8 : 0) + (2 * by_unit) + (typical ? 1 : 0);
}

std::optional<Bytes> size_unit_in(std::string_view heading) {
  const Texts words = words_of(heading);
  for (const std::string& word : words) {
    // One letter is a unit only at the end of a longer heading: "size (K)", but neither "k" nor "m array".
    if (word.size() == 1 && (words.size() == 1 || &word != &words.back())) continue;
    if (const auto unit = size_unit(word)) return unit;
  }
  return std::nullopt;
}

std::optional<LatencyUnit> latency_unit_in(std::string_view heading) {
  for (const std::string& word : words_of(heading)) {
    if (const auto unit = latency_unit(word)) return unit;
  }
  return std::nullopt;
}

}  // namespace cacheprobe::curve_file
